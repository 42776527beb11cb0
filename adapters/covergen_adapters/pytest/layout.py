"""Where the project's code is imported from, and where pytest looks for its tests."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from covergen_adapters.languages.python import interpreter
from covergen_adapters.languages.python.settings import read
from covergen_adapters.pytest.settings import pytest_words
from covergen_core.api import CovergenError, Project, SpecContext, Tools

_SPEC_NAMES = ["test_*.py", "*_test.py"]
_NOT_ENTERED = ["*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv"]


def import_roots(project: Project) -> list[Path]:
    """The folders that must lead `sys.path`, so that no installed copy of the code is loaded."""
    folder = project.folder
    roots = [folder / name for name in ("src", "lib") if _is_root(folder / name)]
    installed = interpreter.site_packages(project)
    for site in installed:
        roots += (path for path in _editable_roots(site) if path.is_relative_to(project.root))
    for package in _top_packages(project):
        if any((site / package.name).is_dir() for site in installed):
            roots.append(project.root / package.parent)
    return [root for root in dict.fromkeys([*roots, folder]) if "site-packages" not in root.parts]


def outside_roots(project: Project) -> list[Path]:
    """Other projects that are installed in editable mode."""
    found = (path for site in interpreter.site_packages(project) for path in _editable_roots(site))
    return [path for path in found if not path.is_relative_to(project.root)]


def package_globs(folder: Path, package: str) -> list[str]:
    """As `--cov` takes it: a folder, or the dotted name of a package or module."""
    dotted = package.replace(".", "/")
    for place in (posixpath.normpath(package), dotted, f"src/{dotted}", f"lib/{dotted}"):
        if place.startswith(("/", "../")):
            continue
        if (folder / place).is_dir():
            return [f"{place}/**".removeprefix("./")]
        if (folder / f"{place}.py").is_file():
            return [f"{place}.py"]
    raise CovergenError(
        f"`pytest.package` is '{package}', which is no folder or module in {folder}.",
        "Name the package to measure, such as src/shop, or remove the key.",
    )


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
    conftests = (str(folder / "conftest.py") for folder in PurePosixPath(spec).parents)
    return SpecContext(
        import_hint=_import_line(module_name(project, source)),
        support_files=tuple(file for file in conftests if (project.root / file).is_file()),
    )


def module_name(project: Project, source: str) -> str:
    path = project.root / source
    extra = [project.folder / entry for entry in pytest_words(project.folder, "pythonpath")]
    roots = [root for root in (*import_roots(project), *extra) if path.is_relative_to(root)]
    root = max(roots, key=lambda root: len(root.parts), default=path.parent)
    parts = path.relative_to(root).with_suffix("").parts
    if root.name in ("src", "lib") and _imported_through(project, root.name):
        parts = (root.name, *parts)
    elif (root / "__init__.py").is_file() and parts == ("__init__",):
        parts = (root.name,)
    return ".".join(parts).removesuffix(".__init__")


def _import_line(module: str) -> str:
    return f"import {module}" if all(map(str.isidentifier, module.split("."))) else ""


def _imported_through(project: Project, folder: str) -> bool:
    """Whether the existing tests write `src.` in front of the package's name."""
    tests = [f for f in project.files if "test_" in f and re.search(r"(^|/)test_[^/]*\.py$", f)]
    pattern = re.compile(rf"^(from|import) {folder}\b", re.MULTILINE)
    return any(pattern.search(read(project.root / file)) for file in tests[:20])


def _importable(project: Project, source: str, path: PurePosixPath) -> PurePosixPath:
    """Outside packages, pytest cannot import two specs with one file name."""
    if (project.folder / path.parent / "__init__.py").is_file():
        return path
    own = project.from_root(str(path))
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


def _is_root(folder: Path) -> bool:
    if not folder.is_dir() or not any(any(folder.glob(f"{d}*.py")) for d in ("", "*/", "*/*/")):
        return False
    return not (folder / "__init__.py").is_file()


def _top_packages(project: Project) -> list[PurePosixPath]:
    packages = {PurePosixPath(f).parent for f in project.files if f.endswith("/__init__.py")}
    tops = (package for package in sorted(packages) if package.parent not in packages)
    own = {source.rpartition("/")[0] for source in project.sources}
    return [top for top in tops if str(top) in own or top.parent.name == "src"]


def _editable_roots(site: Path) -> Iterator[Path]:
    for file in sorted(site.glob("*.pth")):
        yield from (Path(line) for line in read(file).splitlines() if line.startswith("/"))
    for file in sorted(site.glob("_*editable*.py")):
        for name, target in re.findall(r"'(\w+)'[:,] '(/[^']+)'", read(file)):
            path = Path(target.removesuffix("/__init__.py"))
            if path.stem == name:
                yield path.parent
