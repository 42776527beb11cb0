"""Where a runner looks for specs, read from settings that may be code and so cannot be run here."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from wcmatch import glob as wcglob

from covergen_core.api import Project, Tools

_MICROMATCH = wcglob.GLOBSTAR | wcglob.DOTGLOB | wcglob.BRACE | wcglob.EXTGLOB
_BARE_GROUP = re.compile(r"(?<![?*+@!\\])\(")
_TEST_FOLDERS = ("test", "tests", "__tests__", "spec", "test/unit", "tests/unit")


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Folders are relative to the package; globs, to `base`."""

    base: str = "."
    roots: tuple[str, ...] = (".",)
    globs: tuple[str, ...] = ()
    regexes: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    """Globs."""
    ignored: tuple[str, ...] = ()
    """Regular expressions."""

    def includes(self, path: str, default: tuple[str, ...], tools: Tools) -> bool:
        """Whether the runner takes a path from the package's folder for a spec."""
        if all(posixpath.relpath(f"/{path}", f"/{root}").startswith("..") for root in self.roots):
            return False
        from_base = posixpath.relpath(f"/{path}", f"/{self.base}")
        negated = [glob[1:] for glob in self.globs if re.match(r"!(?!\()", glob)]
        if _any_glob((*self.excluded, *negated), from_base) or _any_regex(self.ignored, path):
            return False
        if self.globs or self.regexes:
            return _any_glob(self.globs, from_base) or _any_regex(self.regexes, path)
        return tools.matches(path, default)


def find_specs(
    project: Project, layout: Layout, default: tuple[str, ...], tools: Tools
) -> list[str] | None:
    if layout == Layout():
        return None
    scripts = (file for file in project.files if re.search(r"\.[cm]?[jt]sx?$", file))
    return [file for file in scripts if layout.includes(project.from_cwd(file), default, tools)]


def place_spec(
    project: Project,
    layout: Layout,
    default: tuple[str, ...],
    source: str,
    proposed: str,
    tools: Tools,
) -> str | None:
    """The most usual place for the source's spec that the runner looks in, if `proposed` is not."""
    if layout.includes(project.from_cwd(proposed), default, tools):
        return None
    places = (posixpath.normpath(place) for place in _places(project.from_cwd(source), layout))
    found = (project.from_root(p) for p in places if layout.includes(p, default, tools))
    return next((place for place in found if place not in project.sources), None)


def _places(source: str, layout: Layout) -> Iterator[str]:
    folder, name = posixpath.split(source)
    stem, own = posixpath.splitext(name)
    below = re.sub(r"^(src|lib|source)(/|$)", "", folder)
    fixed = (re.sub(r"(^|/)[^/]*[*?{(\[].*", "", glob) for glob in layout.globs)
    tops = (*(posixpath.join(layout.base, top) for top in fixed if top), *layout.roots)
    folders = [folder, posixpath.join(folder, "__tests__")]
    for top in (*(top for top in tops if top != "."), *_TEST_FOLDERS, "."):
        folders += [posixpath.join(top, below), top, posixpath.join(top, "__tests__", below)]
    for extension in dict.fromkeys((own, own.removesuffix("x"), ".ts", ".js", ".mjs")):
        for suffix in (".test", ".spec", "_test", "-test", ".unit.test", ""):
            yield from (posixpath.join(each, f"{stem}{suffix}{extension}") for each in folders)


def _any_glob(globs: tuple[str, ...], path: str) -> bool:
    """micromatch takes `(a|b)` for `@(a|b)`."""
    patterns = [_BARE_GROUP.sub("@(", glob.removeprefix("./")) for glob in globs]
    return wcglob.globmatch(path, patterns, flags=_MICROMATCH)


def _any_regex(regexes: tuple[str, ...], path: str) -> bool:
    return any(_search(regex, f"/{path}") for regex in regexes)


def _search(regex: str, text: str) -> bool:
    try:
        return re.search(regex, text) is not None
    except re.error:  # JavaScript knows syntax that Python does not.
        return False
