"""How a project starts its runner: the variables and flags in its `test` script."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

COVERAGE_TOOLS = ("nyc", "c8", "istanbul")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_VARIABLE = re.compile(r"\$\{\w+:?-(?P<default>[^{}]*)\}|\$\{?\w+\}?")
_WORKING_FOLDER = re.compile(r"\$(PWD\b|\{PWD\})|`pwd`")
_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_SCRIPT_RUNNERS = (*_MANAGERS, "run-s", "run-p", "npm-run-all")
_PASS_THROUGH = (*_MANAGERS, "npx", "pnpx", "exec", "run", "env", "cross-env", "export")
_QUIET_FLAGS = ("--no-install", "--no", "--silent", "-s", "--")
_TEST_SCRIPTS = ("test", "test:unit", "test-unit", "unit", "test:run", "test:ci")


@dataclass(frozen=True)
class Invocation:
    """One command that starts a program."""

    args: tuple[str, ...] = ()
    """What follows the program's name."""
    env: Mapping[str, str] = field(default_factory=dict)
    node_flags: tuple[str, ...] = ()
    """The flags in `node FLAGS path/to/program`."""
    wrapper: tuple[str, ...] = ()
    """The command of another tool that starts the program, such as `dotenv -e .env.test --`."""


def scripted(scripts: Mapping[str, str], program: str) -> Invocation | None:
    """How the project's test script, or a script that it calls, starts `program`."""
    names = (name for name in (*_TEST_SCRIPTS, program) if name in scripts)
    found = (invoked(["npm", "run", name], scripts, program) for name in names)
    return next(filter(None, found), None)


def invoked(
    words: Sequence[str], scripts: Mapping[str, str], program: str, seen: tuple[str, ...] = ()
) -> Invocation | None:
    """How a command starts `program`, directly or through the package's scripts."""
    env = _assignments(words)
    words = [word for word in words if not _ASSIGNMENT.match(word)]
    calls_scripts = any(word in _SCRIPT_RUNNERS for word in words[:2]) and "exec" not in words
    for at, word in enumerate(words):
        after = tuple(later for later in words[at + 1 :] if later != "--")
        if at and calls_scripts and word in scripts and word not in seen:
            if inner := _in_script(word, scripts, program, seen):
                extra = after if set(words[:2]) & set(_MANAGERS) else ()
                return replace(inner, args=inner.args + extra, env={**env, **inner.env})
        elif _is_program(word, program) and not _is_value(words[:at]):
            before = list(words[:at])
            node = before.index("node") if "node" in before else len(before)
            wrapped = any(w not in (*_PASS_THROUGH, *_QUIET_FLAGS) for w in before[:node])
            wrapper = tuple(before) if wrapped else ()
            return Invocation(after, env, tuple(before[node + 1 :]), wrapper)
    return None


def without_flags(
    args: Sequence[str], switches: Collection[str] = (), valued: Collection[str] = ()
) -> list[str]:
    """`args` less these flags, and less their `--no-flag` and `--flag.key` forms.

    A flag in `valued` takes the next word along, unless it is written `--flag=value`.
    """
    kept: list[str] = []
    pending = list(args)
    while pending:
        word = pending.pop(0)
        flag, has_value, _ = word.partition("=")
        name, dotted, _ = _plain(flag).partition(".")
        takes_value = name in map(_plain, valued)
        if not word.startswith("-") or not (takes_value or name in map(_plain, switches)):
            kept.append(word)
            continue
        follows = pending and not has_value and not pending[0].startswith("-")
        if follows and (takes_value or dotted or pending[0] in ("true", "false")):
            pending.pop(0)
    return kept


def flag_value(args: Sequence[str], *flags: str) -> str | None:
    for at, word in enumerate(args):
        flag, has_value, value = word.partition("=")
        if flag in flags:
            return value if has_value else next(iter(args[at + 1 :]), None)
    return None


def _is_program(word: str, program: str) -> bool:
    path = rf"(.*(node_modules|bin)/(.*/)?)?_?{re.escape(program)}(\.[cm]?js)?"
    return re.fullmatch(path, word) is not None


def _is_value(before: Sequence[str]) -> bool:
    """Whether the next word belongs to another tool's flag, as in `eslint --env mocha`."""
    tools = [word for word in before if word not in (*_PASS_THROUGH, *_QUIET_FLAGS)]
    is_flag = bool(tools) and before[-1] == tools[-1] and re.fullmatch(r"--\w[\w-]*", tools[-1])
    return bool(is_flag) and tools[0] not in ("node", *COVERAGE_TOOLS) and tools[0][0] != "-"


def _plain(flag: str) -> str:
    """One spelling for `--watch-all`, `--watchAll` and `--no-watchAll`."""
    if not flag.startswith("--"):
        return flag
    return flag.removeprefix("--no-").replace("-", "").lower()


def _in_script(
    name: str, scripts: Mapping[str, str], program: str, seen: tuple[str, ...]
) -> Invocation | None:
    """The first run of the program, unless a later one is the same with nothing to narrow it."""
    exported: dict[str, str] = {}
    best: Invocation | None = None
    for words in _commands(scripts[name]):
        if words[0] == "export":
            exported |= _assignments(words)
        elif (found := invoked(words, scripts, program, (*seen, name))) and (
            best is None or {w.lstrip("-") for w in found.args} < {w.lstrip("-") for w in best.args}
        ):
            best = replace(found, env={**exported, **found.env})
    return best


def _assignments(words: Sequence[str]) -> dict[str, str]:
    pairs = (word.split("=", 1) for word in words if _ASSIGNMENT.match(word))
    return {name: _expanded(value) for name, value in pairs}


def _expanded(value: str) -> str:
    """As with no variable set. The working folder stays relative, since the copy's differs."""
    return _VARIABLE.sub(r"\g<default>", _WORKING_FOLDER.sub(".", value)).strip()


def _commands(script: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(script, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words: list[str] = []
    try:
        for word in (*lexer, ";"):
            if word.strip("&|;<>()"):
                words.append(word)
            elif words:
                yield words[:-1] if word[0] == ">" and words[1:][-1:] == ["2"] else words
                words = []
    except ValueError:  # An unclosed quote: the shell would not run it either.
        return
