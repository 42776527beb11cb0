"""The flags that shape a test binary: coverage, and files replaced through an overlay."""

from __future__ import annotations

import hashlib
import json
import posixpath
import re
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path

from covergen_adapters.languages.go import ginkgo
from covergen_adapters.languages.go.cases import titles_of
from covergen_adapters.languages.go.project.constraints import is_built, tags_of
from covergen_adapters.languages.go.project.modules import Modules, folder_of, nearest, read
from covergen_adapters.languages.go.project.toolchain import packages_of
from covergen_adapters.languages.go.tree import package_of
from covergen_core.api import Edit, RunRequest, Tools, Workspace

_LONGEST_ARGUMENT = 50_000
_GENERICS = (1, 18)
_CLOCK = re.compile(r'(?<![\w."])time\.(Now|Since|Until)\b')


def package_argument(workspace: Workspace, folder: str) -> str:
    relative = workspace.project.from_cwd(folder)
    return relative if re.match(r"\.\.?(/|$)", relative) else f"./{relative}"


def binary_path(workspace: Workspace, folder: str, kind: str) -> Path:
    """The go command links nothing when the binary that it finds here is up to date."""
    return workspace.scratch / f"{kind}-{hashlib.sha256(folder.encode()).hexdigest()[:12]}.test"


def cover_flags(workspace: Workspace, request: RunRequest) -> list[str]:
    """A line is covered whichever package's test runs it."""
    if not request.measure:
        return []
    modules = Modules.of(workspace.project)
    folders = sorted({folder_of(source) for source in request.measure})
    packages = ",".join(filter(None, map(modules.import_path, folders)))
    if len(packages) > _LONGEST_ARGUMENT:
        packages = ",".join(packages_of(workspace.project))
    return [f"-coverpkg={packages}" if packages else "-cover"]


def overlay_flags(
    workspace: Workspace, files: Mapping[str, str], folder: Path, *compiler: str
) -> list[str]:
    """Build with these texts in place of the files on disk, which is all that a test can read."""
    if not files:
        return []
    replaced = {}
    for number, (path, text) in enumerate(files.items()):
        stand_in = folder / f"overlay-{number}.go"
        stand_in.write_bytes(text.encode("utf-8", "replace"))
        replaced[workspace.project.from_cwd(path)] = workspace.visible(stand_in)
    overlay = folder / "overlay.json"
    overlay.write_text(json.dumps({"Replace": replaced}), encoding="utf-8")
    flags = [f"-overlay={workspace.visible(overlay)}", "-vet=off"]
    modules = Modules.of(workspace.project)
    for package in sorted({folder_of(path) for path in files}):
        module = modules.holding(package)
        old = module is not None and module.version < _GENERICS
        if wanted := [*compiler, *["-lang=go1.18"] * old]:
            flags.append(f"-gcflags={modules.import_path(package)}={' '.join(wanted)}")
    return flags


def replaced_files(workspace: Workspace, request: RunRequest, tools: Tools) -> dict[str, str]:
    files = _moved_first(workspace, request, tools)
    if request.mutant and request.mutated:
        files[request.mutant.source] = read(request.mutated)
    if seconds := request.env.get("COVERGEN_SECONDS_LATER"):
        files |= _at_a_later_date(workspace, request, int(seconds))
    return files


def _at_a_later_date(workspace: Workspace, request: RunRequest, seconds: int) -> dict[str, str]:
    """Go asks the kernel for the time, so the project's own readings are moved in its text."""
    now = f"time.Now().Add({seconds} * time.Second)"
    moved = {
        "Now": f"(func() time.Time {{ return {now} }})",
        "Since": f"{now}.Sub",
        "Until": f"(func(t time.Time) time.Duration {{ return t.Sub({now}) }})",
    }
    paths = {*workspace.project.files, *(selection.spec for selection in request.selection)}
    texts = {path: read(workspace.root / path) for path in paths if path.endswith(".go")}
    return {
        path: _CLOCK.sub(lambda reading: moved[reading[1]], text)
        for path, text in texts.items()
        if _CLOCK.search(text) and "vendor" not in path.split("/")
    }


def embeds_source(workspace: Workspace, source: str) -> bool:
    """Whether a spec holds this source's text, which go:embed takes from the overlay too."""
    for folder in Path(source).parents:
        inner = Path(source).relative_to(folder).as_posix()
        for spec in (workspace.root / folder).glob("*_test.go"):
            patterns = " ".join(re.findall(r"(?m)^\s*//go:embed (.*)", read(spec))).split()
            names = (pattern.strip('"`').removeprefix("all:") for pattern in patterns)
            if any(fnmatch(inner, name) or inner.startswith(f"{name}/") for name in names):
                return True
    return False


def _moved_first(workspace: Workspace, request: RunRequest, tools: Tools) -> dict[str, str]:
    """Go runs tests in the order of their files, so these get a file whose name sorts first."""
    files: dict[str, str] = {}
    for number, selection in enumerate(request.first):
        text = files.get(selection.spec) or read(workspace.root / selection.spec)
        document, wanted = tools.parse(selection.spec, text), {c.titles for c in selection.cases}
        edits: list[Edit] = []
        callers = []
        if _has_priorities(workspace, selection.spec):
            edits += ginkgo.prioritised(document, wanted)
        for node in document.root.named_children:
            titles, name = titles_of(document, node), node.child_by_field_name("name")
            chosen = len(titles) == 1 and (not wanted or titles in wanted)
            if name and chosen and titles[0].startswith("Test"):
                edits.append(Edit(name.start_byte, name.start_byte, "covergen"))
                callers.append(f"func {titles[0]}(t *testing.T) {{ covergen{titles[0]}(t) }}\n")
        if callers and is_built(
            posixpath.basename(selection.spec), text, tags_of(workspace.project)
        ):
            ahead = posixpath.join(posixpath.dirname(selection.spec), f"0{number:04}_test.go")
            files[ahead] = f'package {package_of(text)}\nimport "testing"\n{"".join(callers)}'
        if edits:
            files[selection.spec] = document.edited(edits)
    return files


def _has_priorities(workspace: Workspace, spec: str) -> bool:
    """Ginkgo has had `SpecPriority` since 2.27."""
    module = nearest((workspace.root / spec).parent, "go.mod", workspace.root)
    wanted = re.search(rf"{ginkgo.MODULE} v2\.(\d+)", read(module / "go.mod") if module else "")
    return wanted is not None and int(wanted[1]) >= 27
