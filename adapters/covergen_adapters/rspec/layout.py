"""What a project's files say about where its code and specs are."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import read
from covergen_adapters.ruby.projects import own_requires, source_requires
from covergen_core.api import Project, SpecContext, Tools


def _option(project: Project, *names: str) -> list[str]:
    """The values that .rspec gives an option."""
    pattern = rf"""(?<!\S)(?:{"|".join(names)})[ =]+["']?([^"'\s]+)"""
    return re.findall(pattern, read(project.folder / ".rspec"))


def _spec_folder(project: Project) -> str:
    return posixpath.normpath([*_option(project, "--default-path"), "spec"][0])


def find_specs(project: Project, tools: Tools) -> list[str]:
    folder = _spec_folder(project)

    def globs(values: list[str]) -> list[str]:
        split = (g for value in values for g in re.split(r",(?![^{]*\})", value))
        return [each for g in split for each in (g.removeprefix("./"), f"{folder}/{g}")]

    wanted = globs(_option(project, "--pattern", "-P")) or [f"{folder}/**/*_spec.rb"]
    unwanted = globs(_option(project, "--exclude-pattern"))
    return [
        path
        for path in project.files
        if path.endswith(".rb")
        and tools.matches(project.from_cwd(path), wanted)
        and not tools.matches(project.from_cwd(path), unwanted)
    ]


def place_spec(project: Project, proposed: str) -> str | None:
    """RSpec looks in one folder, which mirrors lib/ unless the project keeps a spec/lib/."""
    folder, path = _spec_folder(project), project.from_cwd(proposed)
    if not path.startswith("spec/") or proposed in project.files:
        return None
    inner = path.removeprefix("spec/")
    if not (project.folder / folder / "lib").is_dir() and not (project.folder / "app").is_dir():
        inner = inner.removeprefix("lib/")
    return project.from_root(f"{folder}/{inner}")


def spec_context(project: Project, source: str, spec: str) -> SpecContext:
    folder = project.from_root(_spec_folder(project))
    helpers = [f"{folder}/{name}.rb" for name in ("rails_helper", "spec_helper")]
    helpers = [helper for helper in helpers if helper in project.files]
    shared = (f"{folder}/support/", f"{folder}/factories")
    support = [path for path in project.files if path.startswith(shared) and path.endswith(".rb")]
    if spec in project.files:
        lines = own_requires(project, spec)
    else:
        lines = _requires(project, source, spec, helpers)
    return SpecContext(import_hint="\n".join(lines), support_files=(*helpers, *support))


def _requires(project: Project, source: str, spec: str, helpers: list[str]) -> list[str]:
    """What a new spec must load, less what .rspec and the helper load for it."""
    helper = Path(helpers[0]).stem if helpers else None
    lines = (
        [f'require "{helper}"']
        if helper and helper not in _option(project, "--require", "-r")
        else []
    )
    if helper == "rails_helper" and project.from_cwd(source).startswith("app/"):
        return lines
    return [*lines, *source_requires(project, source, spec, helpers)]
