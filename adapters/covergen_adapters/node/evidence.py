"""Which runner a JavaScript package really uses, from the strongest sign that it gives."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from covergen_adapters.languages.javascript.package import Package, read_json

Commands = Sequence[Sequence[str]]

_MAIN_SCRIPTS = ("test", "test:unit", "test-unit", "unit", "test:run", "test:ci")
_OTHER_SCRIPT = re.compile(r"(.*[:_-])?(tests?|specs?|unit|e2e)([:_-].*)?|jest|vitest|mocha|karma")
_CALLS_SCRIPTS = re.compile(
    r"\b(npm|pnpm|yarn|bun run|run-[sp]|npm-run-all|concurrently|node --run)\b"
)
_RUNS_NOTHING = re.compile(
    r"^(echo|exit|true|rm|rimraf|cd)\b|\b(npm|pnpm|yarn|bun) (i|install|add)\b"
)
_SPEC = re.compile(r"((^|/)(tests?|specs?|__tests?__)(/.*)?|[._-](test|spec|cy))\.[cm]?[jt]sx?$")
_IMPORT = re.compile(r"""(?:\bfrom|\bimport|\brequire)[\s(]*['"]([^'"\s]+)['"]""")
_SPECS_READ = 40
_FOLDERS_SEARCHED = 2000


@dataclass(frozen=True)
class Evidence:
    runner: str
    reason: str
    confidence: int = 3
    is_scripted: bool = False
    """Whether a command of the package starts the runner in this very folder."""

    @property
    def kind(self) -> str:
        return str(_runners()[self.runner]["kind"])


def is_package(folder: Path) -> bool:
    """An Nx project needs no package.json."""
    has_project = "name" in read_json(folder / "project.json") and Package.at(folder).find(
        "nx.json"
    )
    return bool(Package.at(folder).manifest or has_project or any(folder.glob("vitest.config.*")))


def evidence_of(package: Package, commands: Commands) -> Evidence | None:
    """None if nothing names a runner. A package that leaves its tests to one above has 1."""
    if not is_package(package.folder):
        return None
    stated = [*_stated(package, commands)]
    if found := _first_unit(stated):
        return found
    hinted = [*_imported(package), *_declared(package)]
    own = _first_unit(hinted)
    above = None if test_script(package) else _inherited(package)
    if above and (own is None or own.runner == above.runner):
        return above
    # A runner that is only installed does not outweigh one that a script starts.
    if own and (own.confidence == 3 or not stated or has_specs(package, unit_only=True)):
        return own
    return next(iter((*stated, *hinted)), None) or _last_resort(package)


def test_script(package: Package) -> str | None:
    """The `test` script, unless it is a placeholder."""
    return package.scripts["test"] if any(reached(package, ["npm run test"])[1:]) else None


def has_specs(package: Package, *, unit_only: bool = False) -> bool:
    specs = _specs(package.folder)
    return any(not unit_only or not _imports(file) & {"@playwright/test"} for file in specs)


def reached(package: Package, lines: Iterable[str]) -> list[str]:
    """The simple commands in these lines, and in every script that they call."""
    scripts, pending, found = dict(package.scripts), list(lines), []
    while pending:
        for part in re.split(r"&&|[;|\n]", pending.pop(0)):
            command = " ".join(re.sub(r"""['"()]""", " ", part).split())
            if not command or _RUNS_NOTHING.search(command):
                continue
            found.append(command)
            if call := _CALLS_SCRIPTS.search(command):
                words = [w.removeprefix("npm:") for w in command[call.start() :].split()]
                called = [name for name in scripts if any(fnmatchcase(name, w) for w in words)]
                pending += map(scripts.pop, called)
    return found


@cache
def _runners() -> Mapping[str, Mapping[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("runners.toml").read_text("utf-8"))


def _first_unit(found: Iterable[Evidence]) -> Evidence | None:
    return next((each for each in found if each.kind != "end-to-end"), None)


def _stated(package: Package, commands: Commands) -> Iterator[Evidence]:
    """What the project says outright: in scripts, build targets, CI and settings files."""
    scripts = package.scripts
    targets = list(_targets(package))
    for name in (name for name in _MAIN_SCRIPTS if name in scripts):
        # `ng test` starts whatever the workspace's builder is.
        started = _started(package, [scripts[name]], f"scripts.{name}")
        yield from (each for each in started if not (each.runner == "angular" and targets))
    yield from targets
    others = [name for name in scripts if _OTHER_SCRIPT.fullmatch(name)]
    lesser = [e for name in others for e in _started(package, [scripts[name]], f"scripts.{name}")]
    yield from sorted(lesser, key=lambda each: list(_runners()).index(each.runner))
    yield from _started(package, map(" ".join, commands), "CI or a task file")
    for runner, signs in _runners().items():
        files = (file for glob in signs.get("configs", ()) for file in package.folder.glob(glob))
        if file := min(files, default=None):
            yield Evidence(runner, f"it has {file.name}")
        elif signs.get("key") in package.manifest:
            yield Evidence(runner, f"package.json configures {runner}")


def _started(package: Package, lines: Iterable[str], by: str) -> Iterator[Evidence]:
    commands = reached(package, lines)
    for runner, signs in _runners().items():
        program = signs.get("command", runner)
        # As a flag's value the word starts nothing: `--reporter tap`, `--types jest`.
        start = r"(?<!--reporter )(?<!--types )(?<!-R )(?<!\S)(\S*(node_modules|bin)/(\S*/)?)?"
        if any(re.search(rf"{start}({program})(\.[cm]?js|@\S+)?(?!\S)", c) for c in commands):
            yield Evidence(runner, f"{by} runs {runner}", is_scripted=True)


def _targets(package: Package) -> Iterator[Evidence]:
    """The test targets of an Nx project or an Angular workspace."""
    projects = [
        ("project.json", read_json(package.folder / "project.json")),
        ("package.json", package.manifest.get("nx")),
        *(
            ("angular.json", project)
            for project in _table(read_json(package.folder / "angular.json"), "projects").values()
        ),
    ]
    for file, project in projects:
        targets = _table(project, "targets") or _table(project, "architect")
        for name in filter(_OTHER_SCRIPT.fullmatch, sorted(targets, key=lambda n: n != "test")):
            target, by = _table(targets, name), f"the {name} target in {file}"
            executor = str(target.get("executor") or target.get("builder"))
            for runner, signs in _runners().items():
                if any(fnmatchcase(executor, glob) for glob in signs.get("executors", ())):
                    yield Evidence(runner, f"{by} runs {runner}", is_scripted=True)
            options = {**target, **_table(target, "options")}
            listed = [options.get("command"), *options.get("commands", ())]
            lines = [each.get("command") if isinstance(each, dict) else each for each in listed]
            yield from _started(package, (line for line in lines if isinstance(line, str)), by)


def _imported(package: Package) -> Iterator[Evidence]:
    """The runner that most specs import comes first."""
    imports = [_imports(file) for file in islice(_specs(package.folder), _SPECS_READ)]
    counts = {
        runner: sum(not each.isdisjoint(signs.get("imports", ())) for each in imports)
        for runner, signs in _runners().items()
    }
    for runner in sorted(filter(counts.get, counts), key=lambda runner: -counts[runner]):
        yield Evidence(runner, f"its specs import {runner}")


def _declared(package: Package, where: str = "package.json") -> Iterator[Evidence]:
    for runner, signs in _runners().items():
        if name := next(filter(package.declares, signs.get("packages", ())), None):
            yield Evidence(runner, f"{where} depends on {name}", confidence=2)


def _inherited(package: Package) -> Evidence | None:
    """The runner of the nearest package above whose own command takes in this folder's tests."""
    for above in map(Package.at, islice(package.upwards(), 1, None)):
        if (found := _first_unit(_stated(above, ()))) and found.is_scripted:
            reason = f"in {above.folder.name}, which holds it, {found.reason}"
            return replace(found, reason=reason, confidence=1, is_scripted=False)
    return None


def _last_resort(package: Package) -> Evidence | None:
    """Specs that import no runner use the globals of one that the workspace has."""
    top = package.workspace_root
    if top and has_specs(package) and not test_script(package):
        above = Package.at(top)
        signs = chain(_stated(above, ()), _declared(above, "the workspace"))
        if found := _first_unit(signs):
            return Evidence(found.runner, f"its workspace uses {found.runner}", confidence=2)
    uses_bun = package.manager == "bun" or (package.folder / "bunfig.toml").is_file()
    if uses_bun and not test_script(package) and (top is None or has_specs(package)):
        return Evidence("bun", "it uses bun, and names no other runner", confidence=2)
    return None


def _specs(top: Path) -> Iterator[Path]:
    """The package's own files that look like tests, whatever runs them."""
    for at, folders, files in islice(os.walk(top), _FOLDERS_SEARCHED):
        folders[:] = sorted(
            name
            for name in folders
            if name[0] != "."
            and name not in ("node_modules", "dist", "build", "target", "vendor", "fixtures")
            and "name" not in read_json(Path(at, name, "package.json"))
            and "name" not in read_json(Path(at, name, "project.json"))
        )
        paths = (Path(at, name) for name in sorted(files))
        yield from (path for path in paths if _SPEC.search(path.relative_to(top).as_posix()))


def _imports(file: Path) -> set[str]:
    return set(_IMPORT.findall(file.read_text("utf-8", "replace") if file.is_file() else ""))


def _table(holder: object, key: str) -> Mapping[str, Any]:
    table = holder.get(key) if isinstance(holder, Mapping) else None
    return table if isinstance(table, Mapping) else {}
