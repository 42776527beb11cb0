"""What a project's files say about where its code and specs are."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import read
from covergen_core.api import Detection, Project, SpecContext, Tools

_REQUIRE = re.compile(r"(?m)^require(?:_relative)?\b.*$")


def detect(folder: Path) -> Detection | None:
    manifests = [*folder.glob("*.gemspec"), *(f for f in [folder / "Gemfile"] if f.is_file())]
    declared = "".join(map(read, manifests))
    named = (
        (folder / ".rspec").is_file()
        or re.search(r"""["']rspec[\w-]*["']""", declared)
        or any(folder.glob("spec/**/*_spec.rb"))
    )
    if not named and not manifests:
        return None
    code = [name for name in ("lib", "app") if any(folder.glob(f"{name}/**/*.rb"))]
    loose = [] if code or not named else [f for f in ("src/**/*.rb", "*.rb") if any(folder.glob(f))]
    if not code and not loose:
        return None  # A Gemfile alone may only serve a documentation site or a release tool.
    validate = (
        (("bundle", "exec") if (folder / "Gemfile").is_file() else ()) + tool
        for settings, tool in (
            (".rubocop.yml", ("rubocop", "--cache", "false")),
            (".standard.yml", ("standardrb", "--cache", "false")),
        )
        # Bundler runs only what is in the bundle.
        if (folder / settings).is_file()
        and (tool[0].removesuffix("rb") in declared or not manifests)
    )
    return Detection(
        confidence=3 if named else 2,
        sources=(*(f"{name}/**/*.rb" for name in code), *loose),
        validate=tuple(validate),
    )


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
        lines = _REQUIRE.findall(read(project.root / spec))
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
    path = project.from_cwd(source).removesuffix(".rb")
    if helper == "rails_helper" and path.startswith("app/"):
        return lines
    if not path.startswith("lib/"):
        relative = posixpath.relpath(f"/{source}", posixpath.dirname(f"/{spec}"))
        return [*lines, f'require_relative "{relative.removesuffix(".rb")}"']
    loaded = "".join(read(project.root / file) for file in helpers)
    feature = path.removeprefix("lib/")
    # A gem's inner files count on its entry file for their modules and dependencies.
    for name in dict.fromkeys((feature.split("/")[0], feature)):
        file = project.folder / f"lib/{name}.rb"
        if file.is_file() and not re.search(rf"""["'/]{re.escape(name)}(\.rb)?["']""", loaded):
            lines.append(f'require "{name}"')
        loaded += read(file)
    return lines
