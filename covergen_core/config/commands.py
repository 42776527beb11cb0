"""The commands that a project's CI workflows, task files and test scripts run in each folder."""

from __future__ import annotations

import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping
from configparser import ConfigParser, Error
from contextlib import suppress
from pathlib import Path

import yaml

Words = tuple[str, ...]

_WORKFLOWS = (
    *(".github/workflows/*.y*ml", ".circleci/config.yml", ".buildkite/*.y*ml", ".gitlab-ci.yml"),
    *(".gitlab/ci/*.yml", ".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml"),
)
_SCRIPT_KEYS = ("run", "script", "command", "commands", "cmd", "cmds")
_FOLDER_KEYS = ("working-directory", "working_directory", "workingDirectory", "dir")
_TASK_FILES = ("Makefile", "makefile", "GNUmakefile", "justfile", "Justfile")
_TEST_SCRIPT = re.compile(r"(run[-_]?)?(tests?|ci|lint|check)(\.sh)?")
_SCRIPT_FOLDERS = ("bin", "script", "scripts")
_MATRIX_VALUE = re.compile(r"\$\{\{\s*matrix\.([\w-]+)\s*\}\}")
_TOOL_ACTION = re.compile(r"[\w-]+/([\w-]+)-action@.*")
"""By custom, an action of this name runs the tool that it is named after."""
_EXPRESSION = re.compile(r"\$\{\{.*?\}\}")


class ProjectCommands:
    """Reads the workflows of each repository once, however many folders are asked about."""

    def __init__(self) -> None:
        self._declared: dict[Path, Mapping[Path, list[Words]]] = {}

    def run_in(self, folder: Path) -> tuple[Words, ...]:
        """Each command that runs in `folder`, or that runs further up and names a path in it."""
        found: list[Words] = []
        folder = Path(os.path.abspath(folder))
        for above in (folder, *folder.parents):
            if above not in self._declared:
                self._declared[above] = _declared_in(above)
            found += self._declared[above].get(folder, ())
            if os.path.lexists(above / ".git"):
                break
        return tuple(dict.fromkeys(found))


def _declared_in(folder: Path) -> Mapping[Path, list[Words]]:
    """The commands in one folder's files, by the folder that each one concerns."""
    by_folder: dict[Path, list[Words]] = defaultdict(list)
    for start, script in _scripts(folder):
        cwd = Path(os.path.normpath(folder / start))
        for words in _split(script):
            if words[0] in ("cd", "pushd") and words[1:]:
                cwd = Path(os.path.normpath(cwd / words[1]))
                continue
            paths = (word.rpartition("=")[2] for word in words)
            named = [Path(os.path.normpath(cwd / path)) for path in paths if path]
            inner = {up for path in named for up in (path, *path.parents) if cwd in up.parents}
            for place in (cwd, *inner):
                by_folder[place].append(words)
    return by_folder


def _scripts(folder: Path) -> Iterator[tuple[str, str]]:
    """Each shell script, after the folder that it starts in."""
    names = _names(folder)
    workflows = (glob for glob in (*_WORKFLOWS, "Taskfile.yml") if glob.split("/")[0] in names)
    for file in (file for glob in workflows for file in sorted(folder.glob(glob))):
        with suppress(yaml.YAMLError, RecursionError):
            for document in yaml.load_all(_read(file), yaml.BaseLoader):
                yield from _steps(document, ".", {}, set())
    for name in sorted(names.intersection(_TASK_FILES)):
        recipes = (line for line in _read(folder / name).splitlines() if line[:1].isspace())
        yield from ((".", line.strip().lstrip("@-")) for line in recipes)
    if "tox.ini" in names:
        tox = ConfigParser(interpolation=None, strict=False)
        with suppress(Error):
            tox.read_string(_read(folder / "tox.ini"))
        yield from ((".", section.get("commands", "")) for section in tox.values())
    for inner in (folder, *(folder / name for name in _SCRIPT_FOLDERS if name in names)):
        for name in sorted(filter(_TEST_SCRIPT.fullmatch, _names(inner))):
            yield ".", _read(inner / name)


def _steps(
    node: object, start: str, matrix: Mapping[str, list[str]], seen: set[int]
) -> Iterator[tuple[str, str]]:
    """The scripts in a workflow. `seen` keeps YAML's aliases from multiplying the work."""
    if id(node) in seen or not isinstance(node, (dict, list)):
        return
    seen.add(id(node))
    if isinstance(node, dict):
        matrix = _matrix(_at(node, "strategy", "matrix")) or matrix
        tables = (node, _at(node, "defaults", "run"))
        named = (_at(table, key) for table in tables for key in _FOLDER_KEYS)
        # A folder such as CircleCI's `~/project` is the checkout itself.
        start = next((n for n in named if isinstance(n, str) and n[:1] not in "~/"), start)
        for value in (node.get(key) for key in _SCRIPT_KEYS):
            lines = value if isinstance(value, list) else [value]
            if script := "\n".join(line for line in lines if isinstance(line, str)):
                yield from _expanded(start, script, matrix)
        if tool := _TOOL_ACTION.fullmatch(str(node.get("uses"))):
            folder = _at(node, "with", "working-directory") or _at(node, "with", "workdir") or "."
            given = (_at(node, "with", key) or "" for key in ("args", "src"))
            script = " ".join(map(str, (tool[1], *given)))
            if "--version" not in script and _at(node, "with", "install-only") != "true":
                yield from _expanded(str(folder), script, matrix)
    for child in node.values() if isinstance(node, dict) else node:
        yield from _steps(child, start, matrix, seen)


def _matrix(node: object) -> dict[str, list[str]]:
    values: dict[str, list[str]] = defaultdict(list)
    included = _at(node, "include")
    for table in (node, *(included if isinstance(included, list) else ())):
        for key, value in table.items() if isinstance(table, dict) else ():
            listed = value if isinstance(value, list) else [value]
            values[key] += [each for each in listed if isinstance(each, str)]
    return values


def _expanded(
    start: str, script: str, matrix: Mapping[str, list[str]]
) -> Iterator[tuple[str, str]]:
    """A step once for each value of the first matrix variable that it uses."""
    used = _MATRIX_VALUE.search(f"{start} {script}")
    if not (used and matrix.get(used[1])):
        yield start, script
        return
    for value in dict.fromkeys(matrix[used[1]]):
        yield start.replace(used[0], value), script.replace(used[0], value)


def _split(script: str) -> Iterator[Words]:
    for line in _EXPRESSION.sub("$EXPRESSION", script).replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|")
        lexer.whitespace_split = True
        words: list[str] = []
        with suppress(ValueError):  # A quote that closes on a later line is no plain command.
            for word in (*lexer, ";"):
                if word.strip(";&|"):
                    words.append(word.lstrip("(") if not words else word)
                elif words:
                    yield tuple(words)
                    words = []


def _at(node: object, *keys: str) -> object:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _names(folder: Path) -> set[str]:
    try:
        return set(os.listdir(folder))
    except OSError:
        return set()


def _read(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", "replace") if file.is_file() else ""
    except OSError:
        return ""
