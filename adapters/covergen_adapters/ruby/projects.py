"""What Ruby projects have in common, whichever runner they use."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from covergen_adapters.languages.ruby.toolchain import read
from covergen_core.api import Project

NOT_SOURCES = ("{spec,test,features,vendor,config,db}/**", "lib/generators/**/templates/**")
DEPENDENCIES = ("vendor/bundle", "vendor/gems", ".bundle", "node_modules")
# The last four are what Rails writes as it boots: its SQLite test database, and a secret.
CACHES = (
    *("*.log", ".byebug_history"),
    *("test.sqlite3*", "*_test.sqlite3*", "development_secret.txt", "local_secret.txt"),
)
CARRIED = ("**/Gemfile.lock", "**/gems.locked", "**/.ruby-version")

_REQUIRE = re.compile(r"(?m)^require(?:_relative)?\b.*$")


def own_requires(project: Project, spec: str) -> list[str]:
    return _REQUIRE.findall(read(project.root / spec))


def require_relative(path: str, spec: str) -> str:
    relative = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{spec}"))
    return f'require_relative "{relative.removesuffix(".rb")}"'


def source_requires(project: Project, source: str, spec: str, helpers: Sequence[str]) -> list[str]:
    """What a new spec must load to reach the source, less what the helpers load for it."""
    path = project.from_cwd(source).removesuffix(".rb")
    if not path.startswith("lib/"):
        return [require_relative(source, spec)]
    loaded = "".join(read(project.root / file) for file in helpers)
    feature, lines = path.removeprefix("lib/"), []
    # A gem's inner files count on its entry file for their modules and dependencies.
    for name in dict.fromkeys((feature.split("/")[0], feature)):
        file = project.folder / f"lib/{name}.rb"
        if file.is_file() and not re.search(rf"""["'/]{re.escape(name)}(\.rb)?["']""", loaded):
            lines.append(f'require "{name}"')
        loaded += read(file)
    return lines
