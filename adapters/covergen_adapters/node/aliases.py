"""Imports by an alias, such as `@/lib/cart`.

An alias may be set in tsconfig.json, package.json or any runner's or bundler's config, so it is
read from how a spec uses it.
"""

from __future__ import annotations

import posixpath
import re

from covergen_adapters.languages.javascript.imports import module_key
from covergen_adapters.languages.javascript.package import Package
from covergen_core.api import Project

_MODULE = re.compile(r"""(?:\bfrom\s*|\b(?:require|import)\(\s*)['"]([^'"\n]+)['"]""")


def aliased(project: Project, source: str, sample: str, text: str) -> tuple[str, str] | None:
    """The source's alias less its extension, and an import like it, if the spec `sample` would."""
    wanted, inside = module_key(source), "" if project.cwd == "." else f"{project.cwd}/"
    modules = {module_key(file) for file in project.files if file.startswith(inside)}
    package, subject = Package.at(project.folder), posixpath.basename(sample).partition(".")[0]
    votes: list[tuple[str, tuple[str, str] | None]] = []
    for written in _MODULE.findall(text):
        if written.startswith("."):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(sample), written))
            votes.append((module_key(path), None))
            continue
        alias, slash, rest = module_key(written).partition("/")
        name = f"{alias}/{rest.partition('/')[0]}" if re.match(r"@\w", alias) else alias
        if not slash or package.declares(name) or package.installed(name):
            continue
        found = [module for module in modules if f"/{module}".endswith(f"/{rest}")]
        # Of several files that it could be, the one nearest the top.
        module = min(found, key=lambda each: (each.count("/"), each), default="")
        if module and wanted.startswith(root := module.removesuffix(rest)):
            whole = posixpath.splitext(source)[0] if written.count(".") else wanted
            votes.append((module, (f"{alias}/{whole.removeprefix(root)}", written)))
    for deciding in (
        [vote for module, vote in votes if module == wanted],
        [vote for module, vote in votes if posixpath.basename(module) == subject],
        [vote for _, vote in votes],
    ):
        if deciding:
            aliases = list(filter(None, deciding))
            return aliases[0] if 2 * len(aliases) > len(deciding) else None
    return None
