"""Lays code out as black and ruff would, and writes the imports that it needs."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

_BLACK, _PEP_8 = 88, 79
_INDENT = "    "
_MARKED = re.compile("\x01([\\w.]+):(\\w*)\x02")
_EXCUSED = re.compile("noqa|://")
STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_TOKEN = re.compile(rf"{STRING}|lambda [^:]*:|[()\[\]{{}},]")


def width_of(source: str) -> int:
    """A source whose lines come near PEP 8's limit, and never pass it, is held to it."""
    longest = max(len(row) for row in ("", *source.splitlines()) if not _EXCUSED.search(row))
    return _PEP_8 if _PEP_8 - 6 <= longest <= _PEP_8 else _BLACK


def with_names(code: str) -> str:
    """Each marked name as it is written where its import is at hand."""
    return _MARKED.sub(lambda match: match[2] or match[1], code)


def plain(code: str) -> str:
    """As a reader would write it."""
    return _double_quoted(with_names(code))


def module_from(statements: list[str], width: int) -> str:
    """A file of these lines, wrapped, under the imports that their marked names ask for."""
    text = "\n".join(statements)
    names: dict[tuple[str, str], str] = {}
    for module, name in dict.fromkeys(_MARKED.findall(text)):
        # pytest would collect a function of the project's whose name starts with `test`.
        is_free = name not in names.values() and not name.lower().startswith("test")
        alias = name if is_free else f"{module.rpartition('.')[2].strip('_')}_{name}"
        names[module, name] = alias if name else module
    text = _MARKED.sub(lambda match: names[match[1], match[2]], text)
    lines = (each for line in text.split("\n") for each in wrapped(_double_quoted(line), width))
    return "\n\n".join(_imports(names, width)) + "\n\n\n" + "\n".join(lines) + "\n"


def wrapped(line: str, width: int) -> list[str]:
    """Open the last bracket that lets the line fit: its items on one line, or else one each."""
    if len(line) <= width and not line.endswith((",])", ",],", ",]")):
        return [line]
    groups = [group for group in _groups(line) if line[group[0] + 1 : group[-1]]]
    if not groups:
        return _split_text(line, width)
    cuts = next((each for each in reversed(groups) if each[0] < width), groups[0])
    indent = line[: len(line) - len(line.lstrip())]
    head, body, tail = line[: cuts[0] + 1], line[cuts[0] + 1 : cuts[-1]], line[cuts[-1] :]
    items = [line[start + 1 : end].strip() for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007
    is_call = bool(re.search(r"[\w\])]$", head[:-1]))
    fits = len(indent + _INDENT + body) <= width and not body.endswith((",", ",]"))
    if (fits and is_call) or " for item in " in body or (is_call and head[-1] == "["):
        return [head, indent + _INDENT + body, indent + tail]
    inner = (each for item in items if item for each in wrapped(f"{indent}{_INDENT}{item},", width))
    return [head, *inner, indent + tail]


def _split_text(line: str, width: int) -> list[str]:
    """A long text on a line of its own, in pieces that end at a space or a slash."""
    found = re.fullmatch(rf"( +)(\w+=|assert [\w.]+ == )?([rb]?)({STRING})(,?)", line)
    if not found:
        return [line]
    indent, name, prefix, text, comma = found.groups("")
    inner, room = indent + _INDENT, width - len(indent) - len(_INDENT) - 4
    pieces = re.findall(rf".{{1,{room}}}(?:[ /]|$)|[^ ]+ ?", text[1:-1])
    lines = [f"{inner}{prefix}{text[0]}{piece}{text[0]}" for piece in pieces]
    is_better = pieces[1:] or name.startswith("assert")
    return [f"{indent}{name}(", *lines, f"{indent}){comma}"] if is_better else [line]


def _groups(line: str) -> Iterator[list[int]]:
    """For each outermost pair of brackets: where it opens, its commas, and where it closes."""
    depth, cuts = 0, []
    for token in _TOKEN.finditer(line):
        depth += token[0] in "([{"
        if depth == 1 and token[0] in "([{,)]}":
            cuts.append(token.start())
        if token[0] in ")]}":
            depth -= 1
            if not depth:
                yield cuts
                cuts = []


def _double_quoted(line: str) -> str:
    def requoted(match: re.Match[str]) -> str:
        return match[0] if '"' in match[0] else f'"{match[0][1:-1]}"'

    return re.sub(STRING, requoted, line)


def _imports(names: dict[tuple[str, str], str], width: int) -> Iterator[str]:
    """In three blocks: the standard library, the test framework, and the project."""
    blocks: dict[int, list[str]] = {}
    for module, is_from in sorted({(m, bool(n)) for m, n in names}, key=lambda e: (e[1], e[0])):
        top = module.partition(".")[0]
        block = 0 if top in sys.stdlib_module_names else 1 if top in ("pytest", "django") else 2
        taken = sorted(
            name if name == alias else f"{name} as {alias}"
            for (origin, name), alias in names.items()
            if origin == module and name
        )
        line = f"from {module} import {', '.join(taken)}" if is_from else f"import {module}"
        if len(line) > width and is_from:
            line = f"from {module} import (\n" + "".join(f"{_INDENT}{n},\n" for n in taken) + ")"
        blocks.setdefault(block, []).append(line)
    return ("\n".join(blocks[block]) for block in sorted(blocks))
