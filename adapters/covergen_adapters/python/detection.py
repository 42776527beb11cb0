"""Recognises a Python package, and which of its files are the product."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from covergen_adapters.languages.python.settings import pyproject, read
from covergen_adapters.python import evidence
from covergen_adapters.python.pytest_settings import pytest_settings
from covergen_adapters.python.validators import validators
from covergen_core.api import Detection

_ALEMBIC = "script.py.mako"
_VARIABLE = re.compile(r"""\b(?:getenv|environ|env|config)(?:\.\w+)?[(\[]\s*["']([A-Z]\w+)["']""")
_OF_THE_MACHINE = {"DJANGO_SETTINGS_MODULE", "HOME", "PATH", "PWD", "PYTHONPATH", "TMPDIR", "USER"}
_NOT_THE_PRODUCT = {
    *("test", "tests", "testing", "doc", "docs", "example", "examples", "samples", "demo"),
    *("bench", "benchmark", "benchmarks", "scripts", "tools", "bin", "build", "dist"),
    *("node_modules", "vendor", "third_party", "site-packages", "notebooks"),
}


def detect(
    folder: Path, commands: Sequence[Sequence[str]] = (), runner: str = "pytest"
) -> Detection | None:
    """A runner that the evidence is against still gives its sources, for `--runner`."""
    has_manifest = evidence.has_manifest(folder)
    is_configured = pytest_settings(folder) is not None
    if not (has_manifest or is_configured or any(folder.glob("*.py")) or _is_bare_project(folder)):
        return None
    sources = _sources(folder)
    if not sources or any((above / _ALEMBIC).is_file() for above in (folder, folder.parent)):
        return None
    found = evidence.weigh(folder, commands) or evidence.Evidence("pytest", "", is_named=False)
    is_django = found.runner == "django" and evidence.has_manage(folder)
    is_package = has_manifest or is_configured or is_django
    if found.runner != runner:
        found = evidence.Evidence(found.runner, "")
    top = (is_django and evidence.manifest_above(folder)) or folder.absolute()
    return Detection(
        confidence=0 if found.runner != runner else 2 + found.is_named if is_package else 1,
        sources=sources,
        exclude=_migrations(folder) if has_manifest else (),
        validate=validators(folder, commands) if is_package else (),
        root=((has_manifest or is_django) and _workspace_top(top))
        or (None if top.samefile(folder) else top),
        reason=found.reason,
        variables=_variables(folder) if evidence.has_manage(folder) else (),
        command=("python", *found.program) if found.program else (),
    )


def _is_bare_project(folder: Path) -> bool:
    """A package beside its tests, with no manifest."""
    return any(any((folder / name).glob("*.py")) for name in ("tests", "test"))


def _sources(folder: Path) -> tuple[str, ...]:
    if any((folder / "src").rglob("*.py")):
        return ("src/**/*.py",)
    children = [
        child
        for child in sorted(folder.iterdir())
        if child.is_dir()
        and child.name.isidentifier()
        and child.name not in _NOT_THE_PRODUCT
        and not (evidence.stands_apart(child) or (child / _ALEMBIC).is_file())
    ]
    holding = [c for c in children if any(any(c.glob(f"{d}*.py")) for d in ("", "*/", "*/*/"))]
    loose = ("*.py",) if any(folder.glob("*.py")) else ()
    return (*(f"{child.name}/**/*.py" for child in holding), *loose)


def _variables(folder: Path) -> tuple[str, ...]:
    """Those that Django's settings read, which may choose the database."""
    files = (file for glob in ("*/*settings*.py", "*/settings/*.py") for file in folder.glob(glob))
    names = {name for file in files for name in _VARIABLE.findall(read(file))}
    return ("DJANGO_SETTINGS_MODULE", *sorted(names - _OF_THE_MACHINE))


def _migrations(folder: Path) -> tuple[str, ...]:
    """Alembic's folder may have any name, but it always holds this template."""
    found = (file for depth in (2, 3, 4) for file in folder.glob("[!.]*/" * depth + _ALEMBIC))
    return tuple(sorted(f"{file.parent.relative_to(folder).as_posix()}/**" for file in found))


def _workspace_top(folder: Path) -> Path | None:
    for above in folder.absolute().parents:
        members = pyproject(above, "tool", "uv", "workspace").get("members", ())
        if any(folder.absolute().relative_to(above).match(member) for member in members):
            return above
    return None
