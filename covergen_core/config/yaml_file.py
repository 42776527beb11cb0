"""From the bytes of covergen.yaml to YAML nodes, which still know their lines."""

from __future__ import annotations

import re
from pathlib import Path

import yaml

from covergen_core.api import CovergenError
from covergen_core.encoding import text_of

MAX_BYTES = 1_000_000
MAX_DEPTH = 30
MAX_VALUES = 200_000
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
# What a line that YAML refuses most likely has wrong, and the cure.
_CAUSES = (
    (r"\t", "It has a tab.", "Indent with spaces: YAML allows no tabs there."),
    (r"^(<{7}|={7}|>{7})", "It is the mark of a merge conflict.", "Resolve the conflict."),
    (r"^```", "It is a Markdown fence.", "Keep only what stands between the fences."),
    (r"\u00a0", "It has a no-break space.", "Use plain spaces."),
    (r"[:\-\[,] *\*", "A value that starts with * is an alias.", "Put globs in quotes."),
    (r": +\{\w+\}\S", "A value that starts with { is a block.", "Put templates in quotes."),
    (r'"[^"]*\\', "A backslash in double quotes is an escape.", "Write paths with /."),
)


class ConfigError(CovergenError):
    def __init__(self, file: Path, line: int, problem: str, fix: str) -> None:
        super().__init__(f"{file}, line {line}: {problem}", fix)


def read_yaml(file: Path) -> yaml.Node | None:
    """None for a file with nothing in it."""
    text = _text_of(file)
    try:
        _check_limits(file, text)
        documents = [node for node in yaml.compose_all(text, _Loader) if node and node.value != ""]
    except yaml.MarkedYAMLError as error:
        raise _explained(file, text, error) from None
    except yaml.YAMLError:
        control = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, control.start() if control else 0) + 1
        raise ConfigError(file, line, "there is a control character.", "Remove it.") from None
    if len(documents) > 1:
        line = documents[1].start_mark.line + 1
        raise ConfigError(file, line, "a second YAML document starts.", "Remove the --- above it.")
    return documents[0] if documents else None


def _text_of(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise CovergenError(
            f"The config file {file} cannot be read: {error.strerror}.",
            "Correct the path, or write a config with `covergen init`.",
        ) from None
    if len(data) > MAX_BYTES:
        raise CovergenError(
            f"{file} is too large: the limit for a config is {MAX_BYTES // 1_000_000} MB.",
            "Check that it is the right file.",
        )
    return re.sub(r"\r+\n?", "\n", text_of(data)).replace("\ufeff", "").rstrip("\x1a")


def _check_limits(file: Path, text: str) -> None:
    """Measure the document as if its aliases were expanded, without expanding them."""
    anchored: dict[str | None, tuple[int, int]] = {}  # The values in each, and its depth.
    opened: list[tuple[str | None, int]] = []  # Each open collection, and the values before it.
    deepest = [0]
    values = 0
    for event in yaml.parse(text, _Loader):
        line = event.start_mark.line + 1 if event.start_mark else 1
        values += 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            deepest.append(0)
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, before), depth = opened.pop(), deepest.pop() + 1
            anchored[anchor] = (values - before, depth)
            deepest[-1] = max(deepest[-1], depth)
        elif isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in opened):
                raise ConfigError(file, line, "an alias refers to itself.", "Write the value out.")
            size, depth = anchored.get(event.anchor, (0, 0))
            values += size
            deepest[-1] = max(deepest[-1], depth)
        if len(opened) + deepest[-1] > MAX_DEPTH:
            problem = f"the nesting is over the limit of {MAX_DEPTH} levels."
            raise ConfigError(file, line, problem, "Check that it is the right file.")
        if values > MAX_VALUES:
            problem = f"with aliases expanded, the file is over the limit of {MAX_VALUES:,} values."
            raise ConfigError(file, line, problem, "Use fewer aliases inside other aliases.")


def _explained(file: Path, text: str, error: yaml.MarkedYAMLError) -> ConfigError:
    rows = text.split("\n")
    marks = [mark.line for mark in (error.problem_mark, error.context_mark) if mark] or [0]
    # A missing separator is often noticed only on the next line.
    for index in (*marks, max(marks[0] - 1, 0)):
        for pattern, cause, fix in _CAUSES:
            if index < len(rows) and re.search(pattern, rows[index]):
                return ConfigError(file, index + 1, f"this is not valid YAML. {cause}", fix)
    started = f" {error.context} from line {marks[-1] + 1}" if error.context else ""
    return ConfigError(
        file,
        marks[0] + 1,
        f"this is not valid YAML: {error.problem}{started}.",
        "Check the indentation, quotes and brackets there.",
    )
