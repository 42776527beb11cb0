"""Whether a folder is a package for a runner, and where its sources are."""

from __future__ import annotations

from pathlib import Path

from covergen_adapters.languages.javascript.package import Package, read_json
from covergen_adapters.node.evidence import (
    Commands,
    evidence_of,
    has_specs,
    is_package,
    test_script,
)
from covergen_adapters.node.globs import EXTENSIONS
from covergen_adapters.node.validators import validators
from covergen_core.api import Detection, Unsupported

_SOURCE_FOLDERS = ("app", "pages", "components", "hooks", "utils", "server")
_ENDINGS = {f".{ending}" for ending in EXTENSIONS.strip("{}").split(",")}
_NEEDS = {"browser": "a browser", "end-to-end": "a running application", "tool": "its own tool"}
_CUSTOM = "The `custom` runner can drive it, given a command that writes lcov and JUnit XML."
_NAME_IT = "If one of covergen's runners fits, add an entry with `runner`. Otherwise try `custom`."


def detection(
    runner: str, folder: Path, commands: Commands, *, has_projects: bool = False
) -> Detection | None:
    """The claim of `runner`, if the evidence is for it. `has_projects`: it can run its members."""
    package = Package.at(folder)
    found = evidence_of(package, commands)
    if found is None or found.runner != runner:
        return None
    # Nx, Turborepo and their kin start each member's tests in the member's own folder.
    runs_members = found.is_scripted or not (test_script(package) or package.find("nx.json"))
    return Detection(
        confidence=found.confidence,
        reason=found.reason,
        sources=_sources(package, with_members=runs_members),
        validate=validators(package),
        includes_nested=has_projects and runs_members,
        root=_root(package),
    )


def untested(folder: Path, commands: Commands) -> Detection | None:
    """A claim to a package that has no tests, and has chosen no runner."""
    package = Package.at(folder)
    if not package.manifest or test_script(package) or evidence_of(package, commands):
        return None
    if has_specs(package):
        return None
    return Detection(
        confidence=1,
        reason="it has no tests yet, and every Node has this runner",
        sources=_sources(package, with_members=True),
        validate=validators(package),
        root=_root(package),
    )


def unsupported(folder: Path, commands: Commands) -> Unsupported | None:
    """Why no built-in runner has the package, for when none claims it."""
    package = Package.at(folder)
    if not is_package(folder):
        return None
    runner, confidence = None, 2
    if found := evidence_of(package, commands):
        if found.confidence == 1:
            return None if found.kind == "built-in" else _held_by_unsupported(package, found.runner)
        runner, confidence, reason, fix = found.runner, found.confidence, found.reason, _CUSTOM
        if found.kind == "built-in":
            confidence, fix = 2, f"Add an entry with `runner: {runner}`."
        elif found.kind != "node":
            reason += f", which needs {_NEEDS[found.kind]}"
            fix = "Unit tests under a runner that covergen has would give it an entry."
    elif has_specs(package):
        reason, fix = "nothing says what runs its tests", _NAME_IT
        if script := test_script(package):
            reason = f"scripts.test, `{script[:60]}`, starts no runner that covergen knows"
    elif package.members or (folder / "nx.json").is_file():
        confidence, reason, fix = 1, "the top of other packages, with no tests of its own", ""
    elif package.manifest.keys() & {"name", "scripts"} or (folder / "project.json").is_file():
        confidence, reason = 1, "it has no tests, and names no runner"
        fix = "To start some, add an entry with `runner`."
    else:
        return None  # Such a package.json only says whether its folder holds modules.
    return Unsupported(
        language="javascript", confidence=confidence, runner=runner, reason=reason, fix=fix
    )


def _held_by_unsupported(package: Package, runner: str) -> Unsupported | None:
    if not (package.manifest.get("name") and has_specs(package)):
        return None
    reason = f"the package above it runs its tests with {runner}"
    return Unsupported(language="javascript", confidence=1, runner=runner, reason=reason)


def _root(package: Package) -> Path | None:
    """Lerna and Nx hold packages together without the package manager's workspaces."""
    tool = package.find("nx.json", "lerna.json")
    return package.workspace_root or (
        tool.parent if tool and tool.parent != package.folder else None
    )


def _sources(package: Package, *, with_members: bool) -> tuple[str, ...]:
    folder = package.folder
    members = [glob for glob in package.members if glob[:1] not in ("", "!", ".", "/")]
    nested = [
        f"{glob}/{name}"
        for glob in (members if with_members else ())
        if (name := next((n for n in ("src", "lib") if any(folder.glob(f"{glob}/{n}"))), None))
    ]
    # The `src` of a native module holds Rust or C, and its JavaScript lies beside that.
    own = [name for name in ("src", "source") if _may_hold_code(folder / name)]
    if own:
        own += [name for name in _SOURCE_FOLDERS if (folder / name).is_dir()]
        own += ["lib"] if _is_written_by_hand(folder / "lib", package) else []
    return tuple(f"{name}/**/*.{EXTENSIONS}" for name in (*own, *nested))


def _may_hold_code(folder: Path) -> bool:
    return any(file.suffix in _ENDINGS for file in folder.rglob("*.*"))


def _is_written_by_hand(folder: Path, package: Package) -> bool:
    """Beside `src`, a `lib` is build output as soon as anything could have built it."""
    compiles = "build" in package.scripts or read_json(package.folder / "tsconfig.json")
    return folder.is_dir() and not compiles
