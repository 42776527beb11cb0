"""Finds Ruby, Bundler and the installed gems."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path

from covergen_core.api import Environment, Project

_MANAGERS = {
    "RBENV_ROOT": ".rbenv",
    "ASDF_DATA_DIR": ".asdf",
    "MISE_DATA_DIR": ".local/share/mise",
    "rvm_path": ".rvm",
}
_INHERITED = (
    *("GEM_HOME", "GEM_PATH", "RBENV_VERSION", "ASDF_DIR", "ASDF_RUBY_VERSION", "MY_RUBY_HOME"),
    *("MISE_RUBY_VERSION", "BUNDLE_PATH", "BUNDLE_WITH", "BUNDLE_WITHOUT", "BUNDLE_APP_CONFIG"),
)
_FIXED = {
    "BUNDLE_AUTO_INSTALL": "false",
    # Spring would run specs in a process of its own, and Bootsnap would load cached bytecode.
    "DISABLE_SPRING": "1",
    "DISABLE_BOOTSNAP": "1",
    "DISABLE_BOOTSNAP_COMPILE_CACHE": "1",
}


def gemfile(project: Project) -> Path | None:
    """The nearest one within the root, as Bundler finds it."""
    folders = [project.folder, *project.folder.parents]
    inside = (folder for folder in folders if folder.is_relative_to(project.root))
    files = (folder / name for folder in inside for name in ("Gemfile", "gems.rb"))
    return next((file for file in files if file.is_file()), None)


def ruby_command(project: Project) -> list[str]:
    """A Ruby that sees the gems that the specs do."""
    program = next(iter(project.options.get("command") or ()), "")
    uses_gemfile = not program or program.startswith("bin/")
    is_bundled = Path(program).name.startswith("bundle") or (uses_gemfile and gemfile(project))
    return [bundler(project), "exec", "ruby"] if is_bundled else ["ruby"]


def can_fork() -> bool:
    """macOS's system libraries may not survive a fork."""
    return sys.platform == "linux"


def bundler(project: Project) -> str:
    """Debian may have only a versioned name, such as `bundle3.1`."""
    ruby = None if project.foreign_toolchain or shutil.which("bundle") else shutil.which("ruby")
    versioned = sorted(Path(ruby).parent.glob("bundle[0-9]*")) if ruby else []
    return versioned[-1].name if versioned else "bundle"


def environment(project: Project, *programs: str) -> Environment:
    """What Ruby, Bundler and any other `programs` on PATH need."""
    if project.foreign_toolchain:
        return _in_a_container(project)
    home = Path.home()
    variables = _home_settings(project, home)
    variables |= {name: os.environ[name] for name in _INHERITED if os.environ.get(name)}
    for name, default in _MANAGERS.items():
        if (folder := Path(os.environ.get(name) or home / default)).is_dir():
            variables[name] = str(folder)
    if user_gems := _user_gems(home):
        # An empty last entry keeps RubyGems' own folders.
        variables["GEM_PATH"] = os.pathsep.join(
            [*map(str, user_gems), variables.get("GEM_PATH", "")]
        )
    named = (Path(part) for value in variables.values() for part in value.split(os.pathsep))
    on_path = filter(None, map(shutil.which, ("ruby", "bundle", *programs)))
    prefixes = (Path(program).resolve().parent.parent for program in on_path)
    # Never all of ~/.gem or ~/.bundle, which hold credentials.
    readable = (
        folder
        for folder in (*named, *prefixes)
        if folder.is_absolute() and folder.is_dir() and not home.is_relative_to(folder)
        if folder not in (home / ".gem", home / ".bundle", home / ".local")
    )
    return Environment(variables=variables | _FIXED, readable=tuple(dict.fromkeys(readable)))


def _in_a_container(project: Project) -> Environment:
    """The stock image has no gems, so it borrows the user's gems, or uses `vendor/bundle`."""
    pinned = project.folder / ".ruby-version"
    found = pinned.is_file() and re.search(r"\d+\.\d+", pinned.read_text("utf-8", "replace"))
    image = f"ruby:{found[0] if found else 3}"
    homes = [*filter(None, [os.environ.get("GEM_HOME")]), *map(str, _user_gems(Path.home()))]
    if not (project.stock_image and homes):
        return Environment(variables=_FIXED, image=image)
    variables = _FIXED | {"GEM_PATH": os.pathsep.join([*homes, ""])}
    return Environment(variables=variables, readable=tuple(map(Path, homes)), image=image)


def _user_gems(home: Path) -> list[Path]:
    data = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share")
    return sorted([*home.glob(".gem/ruby/*"), *data.glob("gem/ruby/*")], reverse=True)


def _home_settings(project: Project, home: Path) -> dict[str, str]:
    """The few settings from files in the home folder that decide which Ruby and gems run."""
    found = re.findall(
        r'(?m)^(BUNDLE_(?:PATH|WITH|WITHOUT)): "?([^"\n]+)', read(home / ".bundle/config")
    )
    settings = {name: os.path.expanduser(value) for name, value in found}
    pinned = any((f / ".tool-versions").is_file() for f in (project.folder, project.root))
    if not pinned and (ruby := re.search(r"(?m)^ruby +(\S+)", read(home / ".tool-versions"))):
        settings["ASDF_RUBY_VERSION"] = ruby[1]
    return settings


def read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
