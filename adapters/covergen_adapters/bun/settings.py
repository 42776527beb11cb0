"""How the project starts `bun test`, less the settings that would spoil a partial run."""

from __future__ import annotations

import json
import posixpath
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import Any

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.languages.javascript.runtimes import bun_program
from covergen_adapters.node.globs import EXTENSIONS
from covergen_adapters.node.scripts import Invocation, invoked, scripted
from covergen_core.api import CovergenError, Project, Tools

SPECS = (f"**/*{{.,_}}{{test,spec}}.{EXTENSIONS}",)

_BUN_TEST = re.compile(r"\bbun(?: --bun)? test(?!\S)")
_MARK = "bun-test"
_DROPPED_FLAGS = (
    *("--watch", "--hot", "--coverage", "--reporter", "--dots", "--bail", "--retry", "--seed"),
    *("--rerun-each", "--randomize", "--update-snapshots", "-u", "--only", "--todo", "--changed"),
    *("--shard", "--timings", "--update-timings", "--config", "-c"),
)
_VALUED_FLAGS = (
    *("--preload", "-r", "--require", "--import", "--timeout", "--env-file", "--conditions", "-t"),
    *("--test-name-pattern", "--max-concurrency", "--path-ignore-patterns", "--environment", "-c"),
    *("--coverage-reporter", "--coverage-dir", "--reporter", "--reporter-outfile", "--retry", "-d"),
    *("--rerun-each", "--seed", "--shard", "--timings", "--config", "--tsconfig-override"),
    *("--define", "--globals"),
)
_DROPPED_KEYS = frozenset(
    {"coverage", "coverageThreshold", "coverageReporter", "coverageDir", "reporter"}
    | {"bail", "retry", "rerunEach", "randomize", "seed"}
)


@dataclass(frozen=True)
class Launch:
    command: tuple[str, ...]
    """Up to and including `test`."""
    flags: tuple[str, ...]
    filters: tuple[str, ...]
    """The paths, or parts of paths, to which the project limits its suite."""
    env: Mapping[str, str]
    bunfig: Mapping[str, Any]

    @property
    def root(self) -> str:
        return posixpath.normpath(str(self.bunfig.get("test", {}).get("root", ".")))

    def expanded_filters(self, folder: Path) -> list[str]:
        """The filters as a shell would hand them to bun."""
        words = []
        for part in self.filters:
            found = glob(part, root_dir=folder, recursive=True) if "*" in part else []
            words += sorted(found) or [part]
        return words

    def runs(self, path: str, tools: Tools) -> bool:
        """Whether the suite takes in this file, named from the package's folder."""
        if path.startswith(".") or not tools.matches(path, SPECS):
            return False
        ignored = self.bunfig.get("test", {}).get("pathIgnorePatterns", [])
        if tools.matches(path, [ignored] if isinstance(ignored, str) else ignored):
            return False
        filters = [part.removeprefix("./") for part in self.filters]
        named = any(part in path or part == "." or tools.matches(path, [part]) for part in filters)
        return named if filters else self.root == "." or path.startswith(f"{self.root}/")


def scripted_test(package: Package) -> Invocation | None:
    """The `bun test` in the package's test script."""
    return scripted(_scripts(package), _MARK)


def launch_of(project: Project) -> Launch:
    package = Package.at(project.folder)
    command, start = [bun_program(project), "test"], scripted_test(package) or Invocation()
    if given := list(project.options.get("command") or ()):
        if "test" in given and given[given.index("test") - 1] not in ("run", "npm", "pnpm", "yarn"):
            end = given.index("test") + 1
            command, start = given[:end], Invocation(tuple(given[end:]))
        else:
            inner = invoked(given, _scripts(package), _MARK)
            command, start = (command, inner) if inner else (given, Invocation())
    flags, filters = _split(start.args)
    named = (flag.partition("=")[2] for flag in flags if flag.startswith(("--config=", "-c=")))
    bunfig = _read_bunfig(project.folder / next(named, "bunfig.toml"))
    kept = [flag for flag in flags if not _is_dropped(flag.partition("=")[0])]
    return Launch(tuple(command), tuple(kept), tuple(filters), start.env, bunfig)


def _read_bunfig(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.is_file() else {}
    except (OSError, ValueError) as error:
        raise CovergenError(f"{file} cannot be read: {error}", "Mend it, then run again.") from None


def bunfig_flags(launch: Launch, out: Path, preload: str | None) -> list[str]:
    """Flags for a bunfig with no thresholds, retries or reports, and with `preload` first."""
    test = {k: v for k, v in launch.bunfig.get("test", {}).items() if k not in _DROPPED_KEYS}
    flags = []
    if preload and (own := test.get("preload")):
        test["preload"] = [preload, *([own] if isinstance(own, str) else own)]
    elif preload:
        flags.append(f"--preload={preload}")
    if launch.bunfig:
        settings = {**launch.bunfig, "test": test}
        lines = (f"{_toml(key)} = {_toml(value)}\n" for key, value in settings.items())
        (out / "bunfig.toml").write_text("".join(lines), encoding="utf-8")
        flags.append(f"--config={out / 'bunfig.toml'}")
    return flags


def _scripts(package: Package) -> dict[str, str]:
    """With `bun test` as one word, so that it is not taken for a call of the script `test`."""
    return {name: _BUN_TEST.sub(_MARK, script) for name, script in package.scripts.items()}


def _split(args: Sequence[str]) -> tuple[list[str], list[str]]:
    """The flags, each as one word, and the other arguments."""
    flags, filters, pending = [], [], list(args)
    while pending:
        word = pending.pop(0)
        if word in _VALUED_FLAGS and pending:
            flags.append(f"{word}={pending.pop(0)}")
        elif word.startswith("-"):
            flags.append(word)
        elif not word.isdecimal():  # The count in `--bail 3`.
            filters.append(word)
    return flags, filters


def _is_dropped(flag: str) -> bool:
    return flag in _DROPPED_FLAGS or flag.startswith(("--coverage-", "--reporter-"))


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)
