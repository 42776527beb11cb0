"""How the project starts `node --test`, and which files that runs."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node.globs import EXTENSIONS
from covergen_adapters.node.scripts import Invocation, invoked, scripted
from covergen_core.api import Project, Tools

SPECS = (f"**/{{test,test-*,*.test,*-test,*_test}}.{EXTENSIONS}", f"**/test/**/*.{EXTENSIONS}")

_VALUED = re.compile(
    r"-[rC]|--(?:import|require|(?:experimental-)?loader|conditions|env-file(?:-if-exists)?"
    r"|disable-warning|watch-path|(?:experimental-)?test-(?:reporter(?:-destination)?|concurrency"
    r"|timeout|isolation|shard|(?:name|skip)-pattern|coverage-\w+|global-setup|rerun-failures))"
)
_DROPPED = re.compile(
    r"--(?:test|watch[\w-]*|experimental-test-coverage|enable-source-maps"
    r"|test-(?:reporter[\w-]*|coverage-\w+|only|shard|update-snapshots|rerun-failures))(?:=.*)?"
)
_LOADS_TYPESCRIPT = re.compile(r"tsx|ts-node|tsimp|jiti|swc|oxc|esbuild|ts-blank|-types\b")
_TYPESCRIPT = (".ts", ".mts", ".cts", ".tsx")


@dataclass(frozen=True)
class Launch:
    command: tuple[str, ...]
    """Up to and including `node`."""
    flags: tuple[str, ...]
    specs: tuple[str, ...]
    """Globs from the package's folder."""
    env: Mapping[str, str]

    @property
    def loads_typescript(self) -> bool:
        return bool(_LOADS_TYPESCRIPT.search(" ".join((*self.flags, *self.env.values()))))


def scripted_test(package: Package) -> Invocation | None:
    """The `node --test` or `tsx --test` in the package's test script."""
    return _start(None, package)


def launch_of(project: Project) -> Launch:
    package = Package.at(project.folder)
    given = list(project.options.get("command") or ())
    programs = [at for at, word in enumerate(given) if re.fullmatch(r"(.*/)?node(js|\d+)?", word)]
    if programs:
        end = programs[0] + 1
        command, start = given[:end], Invocation(tuple(given[end:]))
    elif found := _start(given or None, package):
        command, start = ["node"], found
    else:
        needs_tsx = package.declares("tsx") and any(map(is_typescript, project.files))
        command = given or ["node"]
        start = Invocation(("--import=tsx",) if needs_tsx and not given else ())
    flags, patterns = _split(start.args)
    specs = listed(project, "test_glob") or [
        glob for pattern in patterns for glob in _globs(project.folder, pattern)
    ]
    kept = (flag for flag in flags if not _DROPPED.fullmatch(flag))
    return Launch(tuple(command), tuple(kept), tuple(specs or SPECS), start.env)


def listed(project: Project, option: str) -> list[str]:
    value = project.options.get(option) or []
    return [value] if isinstance(value, str) else list(value)


def is_typescript(path: str) -> bool:
    return path.endswith(_TYPESCRIPT) and not re.search(r"\.d\.[cm]?ts$", path)


def is_spec(path: str, launch: Launch, tools: Tools) -> bool:
    declares_only = path.endswith(_TYPESCRIPT) and not is_typescript(path)
    return not path.startswith("../") and not declares_only and tools.matches(path, launch.specs)


def specs_in(folder: Path, launch: Launch, tools: Tools) -> Iterator[str]:
    """The specs on disk. Node 20 expands no globs, and finds no TypeScript by itself."""
    for current, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != "node_modules" and name[0] != ".")
        paths = (Path(current, name).relative_to(folder).as_posix() for name in sorted(files))
        yield from (path for path in paths if is_spec(path, launch, tools))


def instance(glob: str, stem: str) -> str:
    """A path that the glob matches: `spec/**/*.{js,mjs}` gives `spec/STEM.js`."""
    plain = re.sub(r"\{([^,}]*)[^}]*\}", r"\1", glob).replace("**/", "")
    return re.sub(r"\*+", lambda _: stem, plain)


def _start(command: Sequence[str] | None, package: Package) -> Invocation | None:
    # Only a `node` with `--test` counts: a script may start others first.
    scripts = {
        name: re.sub(r"\b(node|tsx)(?= (?:[^&|;]* )?--test(?!\S))", r"\1-test", script)
        for name, script in package.scripts.items()
    }
    for program, extra in (("node-test", ()), ("tsx-test", ("--import=tsx",))):
        if command is None:
            found = scripted(scripts, program)
        else:
            found = invoked([re.sub("^tsx$", "tsx-test", w) for w in command], scripts, program)
        if found:
            return Invocation((*extra, *found.args), found.env)
    return None


def _split(args: Sequence[str]) -> tuple[list[str], list[str]]:
    """The flags, each as one word, and the other arguments."""
    flags, patterns, pending = [], [], list(args)
    while pending:
        word = pending.pop(0)
        if _VALUED.fullmatch(word) and pending:
            flag = {"-r": "--require", "-C": "--conditions"}.get(word, word)
            flags.append(f"{flag}={pending.pop(0)}")
        elif word.startswith("-"):
            flags.append(word)
        elif re.search(r"[$`]", word):  # Only a shell knows what this lists.
            return flags, []
        else:
            patterns.append(word)
    return flags, patterns


def _globs(folder: Path, pattern: str) -> list[str]:
    pattern = posixpath.normpath(pattern)
    if not (folder / pattern).is_dir():
        return [pattern]
    if posixpath.basename(pattern) == "test":
        return [f"{pattern}/**/*.{EXTENSIONS}"]
    return [posixpath.normpath(f"{pattern}/{glob}") for glob in SPECS]
