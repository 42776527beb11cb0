"""Where the project's code is imported from, and under which names."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePosixPath

from covergen_adapters.languages.python import interpreter
from covergen_adapters.languages.python.settings import read
from covergen_core.api import CovergenError, Project, SpecContext

_PUBLIC = re.compile(r"^(?:class|def|async def) ([A-Za-z]\w*)", re.MULTILINE)
_NAMES_IN_A_HINT = 5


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


def package_globs(folder: Path, package: str, runner: str) -> list[str]:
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
        f"`{runner}.package` is '{package}', which is no folder or module in {folder}.",
        "Name the package to measure, such as src/shop, or remove the key.",
    )


def module_name(project: Project, source: str, extra: Sequence[Path] = ()) -> str:
    """`extra` are the folders that the runner itself puts on `sys.path`."""
    path = project.root / source
    roots = [root for root in (*import_roots(project), *extra) if path.is_relative_to(root)]
    root = max(roots, key=lambda root: len(root.parts), default=path.parent)
    parts = path.relative_to(root).with_suffix("").parts
    if root.name in ("src", "lib") and _imported_through(project, root.name):
        parts = (root.name, *parts)
    elif (root / "__init__.py").is_file() and parts == ("__init__",):
        parts = (root.name,)
    return ".".join(parts).removesuffix(".__init__")


def spec_context(
    project: Project, source: str, spec: str, module: str, support: Sequence[str] = ()
) -> SpecContext:
    if not all(map(str.isidentifier, module.split("."))):
        return SpecContext(support_files=tuple(support))
    hint = _relative_import(project, source, spec, module) or f"import {module}"
    return SpecContext(import_hint=hint, support_files=tuple(support), module=module)


def _relative_import(project: Project, source: str, spec: str, module: str) -> str:
    """Where the spec, or for a new one those beside it, reach the code by relative imports."""
    folder, path = PurePosixPath(spec).parent, PurePosixPath(source).with_suffix("")
    path = path.parent if path.name == "__init__" else path
    top = PurePosixPath(*path.parts[: len(path.parts) - module.count(".")])
    if not folder.is_relative_to(top):
        return ""
    beside = (file for file in project.files if file.startswith(f"{folder}/test"))
    sample = read(project.root / spec) or "".join(read(project.root / f) for f in islice(beside, 5))
    steps = PurePosixPath(posixpath.relpath(path, folder)).parts
    dots = "." * (1 + steps.count(".."))
    names = _PUBLIC.findall(read(project.root / source))[:_NAMES_IN_A_HINT]
    if not (names and re.search(rf"^from {re.escape(dots[:2])}", sample, re.MULTILINE)):
        return ""
    return f"from {dots}{'.'.join(s for s in steps if s != '..')} import {', '.join(names)}"


def _imported_through(project: Project, folder: str) -> bool:
    """Whether the existing tests write `src.` in front of the package's name."""
    tests = [f for f in project.files if "test_" in f and re.search(r"(^|/)test_[^/]*\.py$", f)]
    pattern = re.compile(rf"^(from|import) {folder}\b", re.MULTILINE)
    return any(pattern.search(read(project.root / file)) for file in tests[:20])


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
