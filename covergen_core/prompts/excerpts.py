"""Pieces of code as a model should see them: as text, never as line numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from covergen_core.api import Definition, Document, Mutant, Target
from covergen_core.mutation.selection import as_diff
from covergen_core.prompts.outline import (
    code_in,
    headers_around,
    prose_lines,
    rows_of,
    with_comment_above,
)

GAP = "..."
_WHOLE_UP_TO = 200
_HEAD_LINES = 12
_COMMENT_LINES = 20
_LINE_CHARACTERS = 400
_LINES_AROUND = 4


@dataclass(frozen=True)
class DefinitionSite:
    path: str
    definition: Definition


@dataclass(frozen=True)
class Section:
    title: str
    code: str
    helper: DefinitionSite | None = None
    """What it shows, where that is a helper of tests."""


def lines_of(document: Document, lines: range) -> list[str]:
    return list(rows_of(document)[lines.start : lines.stop])


def excerpt(
    document: Document, numbers: Iterable[int], margin: Callable[[int], str] = lambda number: ""
) -> str:
    """These lines, with a gap shown wherever code is left out between them."""
    text, prose = rows_of(document), prose_lines(document)
    rows: list[str] = []
    last = None
    for number in sorted(n for n in set(numbers) if n < len(text)):
        skipped = range(last + 1 if last else number, number)
        if any(text[n].strip() and n not in prose for n in skipped):
            rows.append(margin(0) + GAP)
        elif blanks := sum(not text[n].strip() for n in skipped):
            rows += [""] * min(blanks, 2)
        line = text[number]
        short = line if len(line) <= _LINE_CHARACTERS else line[:_LINE_CHARACTERS] + GAP
        rows.append(f"{margin(number)}{short}".rstrip())
        last = number
    return "\n".join(rows)


def marked(document: Document, target: Target, whole: range, helpers: Sequence[range] = ()) -> str:
    """The target where it stands. Of a very long definition, the head and the target's own part."""
    shown = set(whole) if len(whole) <= _WHOLE_UP_TO else {*whole[:_HEAD_LINES], *target.lines}
    shown.update(with_comment_above(document, whole[:1], _COMMENT_LINES))
    shown.update(
        headers_around(document, whole.start), headers_around(document, target.lines.start)
    )
    for each in helpers:
        shown.update(code_in(document, each), headers_around(document, each.start))
    marks = {line: "??? " for line, _ in target.untaken} | dict.fromkeys(target.uncovered, ">>> ")
    return excerpt(document, shown, lambda number: marks.get(number, "    "))


def branches_in_words(document: Document, untaken: Sequence[tuple[int, str]]) -> list[str]:
    """Some tools name a branch by the line that it goes to; others only number it."""
    text = document.text.split("\n")
    said = []
    for line, name in untaken:
        start, label = f"`{text[line - 1].strip()}`", name.partition(",")[2]
        jump = re.search(r"line (\d+)", label)
        if jump and int(jump[1]) <= len(text):
            said.append(f"from {start} straight to `{text[int(jump[1]) - 1].strip()}`")
        elif label and not re.search(r"\d", label):
            said.append(f"at {start}: {label}")
        else:
            said.append(f"at {start}, one way is never taken: try each outcome of its condition")
    return list(dict.fromkeys(said))


def bug_diff(document: Document, mutant: Mutant) -> str:
    """With no indentation, which would only cost tokens."""
    return "".join(
        f"{row[:1]} {row[1:].strip()}\n" for row in as_diff(document, mutant).split("\n")
    )


def abridged(
    document: Document,
    whole: range,
    members: Sequence[Definition],
    most: int,
    focus: Collection[int] = (),
    known: Collection[int] = (),
) -> str:
    """Code without its prose. A long class keeps its fields, constructor and signatures.

    Whatever else is cut, the lines in `focus` stay, with the way to them. Of the members
    that start on `known` lines, the signature is enough.
    """
    lines = code_in(document, whole)
    bodies = {m: m.lines[len(signature(document, m.name, m.lines)) :] for m in members}
    if len(lines) <= most:
        if again := {n for m in members if m.lines.start in known for n in bodies[m]}:
            return _part(document, [n for n in lines if n not in again], lines[-1])
        return "\n".join(rows_of(document)[number] for number in lines)
    near = (range(n - _LINES_AROUND, n + _LINES_AROUND + 1) for n in sorted(focus))
    wanted = [h for n in sorted(focus) for h in (n, *headers_around(document, n))]
    wanted += [number for span in near for number in span]
    wanted += [n for each in members if each.constructor for n in each.lines][: most // 2]
    own, inside = set(lines), set().union(*bodies.values())
    first = (n for n in (lines[0], *wanted, *(n for n in lines if n not in inside)) if n in own)
    return _part(document, [*dict.fromkeys(first)][:most], lines[-1])


def _part(document: Document, kept: Collection[int], last: int) -> str:
    return excerpt(document, kept) + ("" if last in kept else f"\n{GAP}")


def signature(document: Document, name: str, lines: range) -> range:
    """Up to the line that names it, past any decorators."""
    text = rows_of(document)
    return lines[: next((i for i, n in enumerate(lines, 1) if name in text[n]), 1)]


def trimmed(output: str, most: int) -> str:
    """The start of an error says what failed, and its end says where."""
    if len(output) <= most:
        return output
    return f"{output[: most * 2 // 3]}\n{GAP}\n{output[-most // 3 :]}"


def fenced(text: str, label: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}{label}\n{text.rstrip()}\n{fence}"
