"""Finds the project's own Python, without running it or any package manager."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from covergen_adapters.languages.advice import in_package
from covergen_adapters.languages.python.settings import pyproject
from covergen_core.api import Project

_VENV_NAMES = (".venv", "venv", "env", ".env")
_MANAGERS = ("uv", "poetry", "pdm", "pipenv")


def interpreter(project: Project) -> str:
    """The Python that runs the project's tests."""
    if project.foreign_toolchain:
        return "python"
    found = _named_by_command(project) or next(_environments(project), None)
    return str(found or _on_path("python3", project) or "python3")


def command(project: Project, module: str) -> list[str]:
    """The start of the command that runs `module`, or the one that the config gives."""
    given: list[str] = list(project.options.get("command") or ())
    if not given:
        return [interpreter(project), "-m", module]
    if project.foreign_toolchain:
        return given
    # `uv run` and its kin only choose the environment, which is on PATH already, and might sync it.
    is_managed = given[0] in _MANAGERS and given[1:2] == ["run"] and len(given) > 2
    if is_managed and not given[2].startswith("-") and next(_environments(project), None):
        return given[2:]
    return given


def prefixes(project: Project) -> list[Path]:
    """The interpreter's environment, and the installation that it was made from."""
    python = Path(interpreter(project))
    if not python.is_absolute():
        return []
    found = [python.parent.parent]
    while python.is_symlink() and len(found) < 10:  # Each link on the way has to stay in sight.
        python = Path(os.path.normpath(python.parent / python.readlink()))
        found.append(python.parent.parent)
    config = found[0] / "pyvenv.cfg"
    if config.is_file() and (
        home := re.search(r"^home *= *(.+)$", config.read_text("utf-8"), re.M)
    ):
        found.append(Path(home[1]).parent)
    found += [folder.resolve() for folder in found]
    return [folder for folder in dict.fromkeys(found) if folder not in (Path("/"), Path.home())]


def site_packages(project: Project) -> list[Path]:
    return [folder for top in prefixes(project)[:1] for folder in top.glob("lib/*/*-packages")]


def user_base(project: Project) -> Path | None:
    """Where `pip install --user` puts packages, if this interpreter looks there."""
    base = Path(os.environ.get("PYTHONUSERBASE") or Path.home() / ".local")
    isolated = any((top / "pyvenv.cfg").is_file() for top in prefixes(project)[:1])
    return base if not isolated and any(base.glob("lib/python*/site-packages")) else None


def install_command(project: Project, package: str) -> str:
    python = interpreter(project)
    for folder in _up_to_root(project):
        for lock, add in (
            ("uv.lock", "uv add --dev"),
            ("poetry.lock", "poetry add --group dev"),
            ("pdm.lock", "pdm add --dev"),
            ("Pipfile", "pipenv install --dev"),
        ):
            if (folder / lock).is_file():
                return in_package(project, f"{add} {package}")
    config = Path(python).parent.parent / "pyvenv.cfg"
    if config.is_file() and re.search(r"^uv *=", config.read_text("utf-8"), re.MULTILINE):
        return f"uv pip install --python {python} {package}"
    return f"{python} -m pip install {package}"


def _named_by_command(project: Project) -> Path | None:
    program = next(iter(project.options.get("command") or ()), "")
    if "/" in program:
        path = Path(os.path.normpath(project.folder / program))
    elif re.fullmatch(r"(python|pypy)\d\.[\d.]+t?", program):
        own = next(_environments(project), None)
        return own if own and own.with_name(program).exists() else _on_path(program, project)
    else:
        return None
    python = path if path.name.startswith(("python", "pypy")) else path.with_name("python")
    return python if python.exists() else None


def _environments(project: Project) -> Iterator[Path]:
    """The interpreters of the environments that the project may use, likeliest first."""
    folders = _up_to_root(project)
    for folder in _environment_folders(folders):
        if (python := folder / "bin" / "python").exists():
            yield python


def _environment_folders(folders: list[Path]) -> Iterator[Path]:
    if chosen := os.environ.get("UV_PROJECT_ENVIRONMENT"):
        yield folders[-1] / chosen
    for folder in folders:
        yield from (folder / name for name in _VENV_NAMES)
    for folder in folders:
        if (folder / "poetry.lock").is_file():
            yield from _poetry_environments(folder)
    if active := os.environ.get("VIRTUAL_ENV"):
        yield Path(active)
    yield from sorted(config.parent for config in folders[0].glob("*/pyvenv.cfg"))
    for folder in folders[-1].parents:  # A member of a uv workspace shares the one at its top.
        if "workspace" in pyproject(folder, "tool", "uv"):
            yield folder / ".venv"


def _poetry_environments(folder: Path) -> list[Path]:
    """Poetry names an environment after a hash of the project's path."""
    digest = hashlib.sha256(os.fsencode(folder.resolve())).digest()
    tag = base64.urlsafe_b64encode(digest).decode()[:8]
    caches = (os.environ.get("XDG_CACHE_HOME") or "~/.cache", "~/Library/Caches")
    homes = [os.environ.get("POETRY_CACHE_DIR"), *(f"{cache}/pypoetry" for cache in caches)]
    stores = [os.environ.get("POETRY_VIRTUALENVS_PATH"), *(f"{h}/virtualenvs" for h in homes if h)]
    found = [env for s in stores if s for env in Path(s).expanduser().glob(f"*-{tag}-py*")]
    return sorted(found, key=lambda env: env.stat().st_mtime, reverse=True)


def _on_path(program: str, project: Project) -> Path | None:
    """A version manager's shim needs the real home folder, so look past it."""
    found = shutil.which(program)
    if not found or Path(found).parent.name != "shims":
        return Path(found).absolute() if found else None
    manager = Path(found).parent.parent
    for version in _pinned_versions(project, manager):
        for store in ("versions", "installs/python"):
            exact = manager / store / version
            releases = sorted((manager / store).glob(f"{version}.*"), key=_release, reverse=True)
            for top in (exact, *releases):
                if (top / "bin" / program).exists():
                    return top / "bin" / program
    others = [entry for entry in os.get_exec_path() if Path(entry).name != "shims"]
    return Path(shutil.which(program, path=os.pathsep.join(others)) or found)


def _pinned_versions(project: Project, manager: Path) -> Iterator[str]:
    yield from filter(None, os.environ.get("PYENV_VERSION", "").split(":"))
    folders = (project.folder, *project.folder.parents, Path.home())
    files = [folder / name for folder in folders for name in (".python-version", ".tool-versions")]
    for file in (*files, manager / "version"):
        if file.is_file():
            line = r"^python +(\S+)" if file.name == ".tool-versions" else r"^([\w.-]+)"
            yield from re.findall(line, file.read_text("utf-8", "replace"), re.MULTILINE)


def _release(folder: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", folder.name)]


def _up_to_root(project: Project) -> list[Path]:
    folder = Path(os.path.normpath(project.folder))
    return [f for f in (folder, *folder.parents) if f.is_relative_to(project.root)] or [folder]
