"""Pieces of code as a model should see them: as text, never as line numbers."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from covergen_core.api import Definition, Document, Edit, Mutant, Target

GAP = "..."
_WHOLE_UP_TO = 150
_HEAD_LINES = 12
_MARK, _NO_MARK = ">>> ", "    "


def lines_of(document: Document, lines: range) -> list[str]:
    return document.text.split("\n")[lines.start - 1 : lines.stop - 1]


def marked(document: Document, target: Target, whole: range, uncovered: Collection[int]) -> str:
    """The target in its definition. Of a very long one, only the head and the target's own part."""
    shown = set(whole) if len(whole) <= _WHOLE_UP_TO else {*whole[:_HEAD_LINES], *target.lines}
    rows: list[str] = []
    for number, text in zip(whole, lines_of(document, whole), strict=False):
        if number in shown:
            rows.append(f"{_MARK if number in uncovered else _NO_MARK}{text}".rstrip())
        elif rows[-1:] != [_NO_MARK + GAP]:
            rows.append(_NO_MARK + GAP)
    return "\n".join(rows)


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


def as_diff(document: Document, mutant: Mutant) -> str:
    """`document` may have gained tests since the mutant was made, so its span is checked."""
    shown = mutant.shown or mutant.replacement
    if document.data[mutant.start : mutant.end] != mutant.original.encode("utf-8", "replace"):
        old, new = mutant.original.split("\n"), shown.split("\n")
    else:
        span = range(mutant.line, document.line_at(mutant.end) + 1)
        old = lines_of(document, span)
        after = document.edited([Edit(mutant.start, mutant.end, shown)]).split("\n")
        new = after[span.start - 1 : span.start + shown.count("\n")]
    rows = [
        *(f"- {row.strip()}" for row in old[:4]),
        *(f"+ {row.strip()}" for row in new[:4] if row.strip()),
    ]
    return "\n".join(rows) + "\n"


def abridged(
    document: Document, definition: Definition, members: Sequence[Definition], most: int
) -> str:
    """A long class keeps its fields and constructor, and the first line of each other method."""
    text = document.text.split("\n")
    lines = list(definition.lines)
    if len(lines) > most:
        hidden = {
            n for m in members if not m.constructor for n in m.lines[_signature_length(text, m) :]
        }
        lines = [number for number in lines if number not in hidden]
    if len(lines) > most:
        kept = {
            n
            for m in members
            for n in m.lines[: most // 2 if m.constructor else _signature_length(text, m)]
        }
        lines = [n for index, n in enumerate(lines) if index < most // 3 or n in kept]
    rows = [text[number - 1] for number in lines if text[number - 1].strip()]
    return "\n".join(rows[:most] + [GAP] * (len(rows) > most))


def _signature_length(text: Sequence[str], member: Definition) -> int:
    """Up to the line that names it, past any decorators."""
    return next((i for i, n in enumerate(member.lines, 1) if member.name in text[n - 1]), 1)


def trimmed(output: str, most: int) -> str:
    """The start of an error says what failed, and its end says where."""
    if len(output) <= most:
        return output
    return f"{output[: most * 2 // 3]}\n{GAP}\n{output[-most // 3 :]}"


def fenced(text: str, label: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}{label}\n{text.rstrip()}\n{fence}"
