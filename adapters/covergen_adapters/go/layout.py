"""Recognising a Go project, and where its specs are and go."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from covergen_adapters.languages.go.project.constraints import is_built, tags_of
from covergen_adapters.languages.go.project.modules import (
    Modules,
    folder_of,
    nearest,
    read,
    replaced_folders,
    used_folders,
)
from covergen_adapters.languages.go.tree import constraint_of, package_of
from covergen_core.api import Detection, Project, SpecContext

_SUPPORT_FILES = 3
_RUNS_THE_LINTERS = re.compile(r"^ golangci-lint |golangci-lint run ")


def detect(folder: Path, commands: Sequence[Sequence[str]] = ()) -> Detection | None:
    is_work = (folder / "go.work").is_file()
    if not is_work and not (folder / "go.mod").is_file():
        return None
    work = nearest(folder, "go.work")
    members = used_folders(work) if work else []
    needed = [work, *members] if work and (is_work or folder in members) else []
    root = Path(os.path.commonpath([folder, *needed, *replaced_folders(folder)]))
    modules = (file.parent for file in folder.glob("*/**/go.mod")) if is_work else ()
    others = [module.relative_to(folder).as_posix() for module in modules if module not in members]
    return Detection(
        confidence=3,
        reason="it has go.work" if is_work else "it has go.mod",
        sources=("**/*.go",),
        exclude=(
            "**/{example,examples,_examples}/**",
            *(f"{other}/**" for other in sorted(others)),
        ),
        validate=tuple(_validators(folder, commands)),
        includes_nested=is_work,
        root=root if root != folder else None,
    )


def _validators(folder: Path, commands: Sequence[Sequence[str]]) -> Iterator[tuple[str, ...]]:
    lines = [f" {' '.join(words)} " for words in commands]
    if any("gofmt " in line or " go fmt " in line for line in lines):
        # gofmt exits with 0 even when it finds a difference.
        yield ("sh", "-c", '! gofmt -d "$@" | grep .', "gofmt", "{files}")
    if any(" go vet " in line for line in lines):
        yield ("go", "vet", "{folders}")
    above = (folder, *folder.parents)
    top = next((at for at, each in enumerate(above) if (each / ".git").exists()), 0)
    has_settings = any(any(each.glob(".golangci.*")) for each in above[: top + 1])
    if has_settings or any(_RUNS_THE_LINTERS.search(line) for line in lines):
        yield ("golangci-lint", "run", "{folders}")


def find_specs(project: Project) -> list[str]:
    tags, modules = tags_of(project), Modules.of(project)
    return [
        path
        for path in project.files
        if path.endswith("_test.go")
        and is_built(project.from_cwd(path), read(project.root / path), tags)
        and modules.holding(folder_of(path))
    ]


def place_spec(project: Project, source: str, proposed: str) -> str | None:
    """Go runs only `_test.go` files, and none that a build constraint leaves out."""
    stem, tags = source.removesuffix(".go"), tags_of(project)
    for spec in (proposed, f"{stem}_test.go", f"{stem}_unit_test.go"):
        text = read(project.root / spec)
        if spec.endswith("_test.go") and is_built(project.from_cwd(spec), text, tags):
            return spec
    return None


def spec_context(project: Project, source: str, spec: str) -> SpecContext:
    package = package_of(read(project.root / source))
    folder = folder_of(spec)
    neighbours = {
        path: read(project.root / path)
        for path in project.files
        if path.endswith("_test.go") and folder_of(path) == folder
    }
    beside = folder == folder_of(source)
    usual = package if beside else posixpath.basename(folder).replace("-", "_") + "_test"
    written = package_of(neighbours.get(spec, "")) or usual
    hint = f"package {written}"
    if written != package or not beside:
        hint += f'\n\nimport "{Modules.of(project).import_path(folder_of(source))}"'
    helpers = [
        path
        for path, text in neighbours.items()
        if path != spec and package_of(text) == written and not constraint_of(text)
        if any(
            sign in text
            for sign in (".Helper()", "func TestMain(", "\ntype fake", "\ntype stub", "RunSpecs(")
        )
    ]
    return SpecContext(import_hint=hint, support_files=tuple(helpers[:_SUPPORT_FILES]))
