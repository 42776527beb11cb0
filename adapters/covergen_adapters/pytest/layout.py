"""Where pytest looks for the project's tests."""

from __future__ import annotations

import posixpath
import re
from fnmatch import fnmatch
from pathlib import PurePosixPath

from covergen_adapters.languages.python.conftests import conftests
from covergen_adapters.languages.python.packages import missing_inits
from covergen_adapters.python import imports
from covergen_adapters.python.pytest_settings import pytest_words
from covergen_core.api import Project, SpecContext, Tools

_SPEC_NAMES = ["test_*.py", "*_test.py"]
_NOT_ENTERED = ["*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv"]


def specs(project: Project, tools: Tools) -> list[str]:
    names = pytest_words(project.folder, "python_files") or _SPEC_NAMES
    avoided = pytest_words(project.folder, "norecursedirs") or _NOT_ENTERED
    places = _test_paths(project)
    globs = [glob for place in places for glob in (place, f"{place}/**")]
    found = []
    for file in project.files:
        if not file.endswith(".py"):
            continue
        path = PurePosixPath(project.from_cwd(file))
        named = any(path.match(name) for name in names) or str(path) in places
        hidden = any(fnmatch(part, glob) for part in path.parts[:-1] for glob in (*avoided, ".."))
        # With `python_files = *.py`, only the folder tells a spec from a source.
        is_test = "*.py" not in names or any("test" in part for part in path.parts)
        if named and is_test and not hidden and (not places or tools.matches(str(path), globs)):
            found.append(file)
    return [file for file in found if not f"/{file}".endswith(("/__init__.py", "/conftest.py"))]


def place_spec(project: Project, source: str, proposed: str) -> str:
    """Move and rename a new spec until pytest will collect it."""
    path = PurePosixPath(project.from_cwd(proposed))
    package = PurePosixPath(source).parent.name
    if source.endswith("__init__.py") and path.stem in ("test___init__", f"test_{package}"):
        above = path.parent.parent if path.parent.name == package else path.parent
        path = above / f"test_{package or 'init'}.py"
    places = [place for place in _test_paths(project) if not re.search(r"[*?]|\.\w+$", place)]
    if places and not any(path.is_relative_to(place) for place in places):
        place = next((place for place in places if "test" in place), places[0])
        path = PurePosixPath(place, *path.parts[1:] if len(path.parts) > 1 else path.parts)
    names = pytest_words(project.folder, "python_files") or _SPEC_NAMES
    if not any(path.match(name) for name in names):
        stem = path.stem.removeprefix("test_").removesuffix("_test")
        path = path.with_name(PurePosixPath(names[0]).name.replace("*", stem, 1))
    return project.from_root(str(_importable(project, source, path)))


def spec_context(project: Project, source: str, spec: str) -> SpecContext:
    module, fixtures = module_name(project, source), conftests(spec, project.files)
    return imports.spec_context(project, source, spec, module, fixtures)


def module_name(project: Project, source: str) -> str:
    extra = [project.folder / entry for entry in pytest_words(project.folder, "pythonpath")]
    return imports.module_name(project, source, extra)


def _importable(project: Project, source: str, path: PurePosixPath) -> PurePosixPath:
    """Outside packages, pytest cannot import two specs with one file name."""
    own = project.from_root(str(path))
    is_package = (project.folder / path.parent / "__init__.py").is_file()
    if is_package or missing_inits(own, project.files):
        return path
    stem = PurePosixPath(source).stem
    namesakes = [f for f in project.sources if PurePosixPath(f).stem == stem != "__init__"]
    taken = {posixpath.basename(file) for file in project.files if file != own}
    if path.name not in taken and namesakes[:1] in ([], [source]):
        return path
    qualified = module_name(project, source).replace(".", "_")
    subject = PurePosixPath(source).parent.name if stem == "__init__" else stem.lstrip("_")
    after_the_prefix = rf"^((?:test_?)?.*?){re.escape(subject)}"
    return path.with_stem(re.sub(after_the_prefix, lambda found: found[1] + qualified, path.stem))


def _test_paths(project: Project) -> list[str]:
    places = [posixpath.normpath(place) for place in pytest_words(project.folder, "testpaths")]
    return [] if "." in places else places
