"""Reads a reply: its code, its requests for definitions, and its doubts about the source."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from covergen_core.api import Language
from covergen_core.syntax.text import split_lines

# A model that loops sends one huge line or thousands of them, so every pattern here reads one
# line, from its start, and never goes back over it.
_OPENING = re.compile(r"( {0,3}+)(`{3,}+|~{3,}+)[ \t]*+([\w+#-]*+)[^`]*+")
_SENTENCE_START = re.compile(r"[A-Z][a-z']*+[,!.]?+(?! *+=)")
_THREE_WORDS = re.compile(r"( [a-z`]++){3}")
_NEED = re.compile(r"[ \t*`]*+NEED:(.++)")
_NAME = re.compile(r'"[^"]{1,200}+"|[\w.:#$?!/@\[\]-]++')
_UNREACHABLE = re.compile(r"[ \t*`]*+UNREACHABLE[^\w:]*+:(?:[ \t*]|`(?!\S))*+(.*+)")
_DOUBT = re.compile(r"[ \t*#/-]*+POSSIBLE BUG[^\w:]*+:[ \t*]*+(.*+)", re.IGNORECASE)
_MOST_DOUBTS = 10
_LONGEST_DOUBT = 1000


@dataclass(frozen=True)
class Answer:
    code: str
    needs: tuple[str, ...]
    possible_bugs: tuple[str, ...]
    unreachable: str | None = None
    """Why the model holds that no test can run the code."""


def read_reply(
    reply: str, language: Language, has_cases: Callable[[str], bool] = lambda code: True
) -> Answer:
    """Of several blocks, the test is the longest with cases: another may quote the source."""
    text = reply.removeprefix("\ufeff").replace("\r\n", "\n")
    if text.lstrip().startswith("<think>") and "</think>" in text:
        text = text.partition("</think>")[2]
    rows = split_lines(text)
    names = (name.rstrip(".:#$") for said in _said(_NEED, rows) for name in _NAME.findall(said))
    needs = tuple(dict.fromkeys(name for name in names if name.strip("?!/-[]")))
    doubts = dict.fromkeys(said[:_LONGEST_DOUBT] for said in _said(_DOUBT, rows) if said)
    rows = [row for row in rows if not _DOUBT.match(row)]
    labels = {"", language.name, *language.fences, *(each[1:] for each in language.extensions)}
    given_up = next(_said(_UNREACHABLE, rows), None)
    blocks = [
        (label, body)
        for label, body in _fenced_blocks(rows)
        if not (_NEED.match(body) or _UNREACHABLE.match(body))
    ]
    if blocks:
        ours = [body for label, body in blocks if label in labels] or [body for _, body in blocks]
        codes = dict.fromkeys(map(textwrap.dedent, ours))
        code = max(codes, key=lambda each: (has_cases(each), len(each)))
    else:
        code = "" if needs or given_up is not None else _without_prose(rows)
    return Answer(code if code.strip() else "", needs, (*doubts,)[:_MOST_DOUBTS], given_up)


def _said(label: re.Pattern[str], rows: Sequence[str]) -> Iterator[str]:
    """What follows the label, on each line that starts with it."""
    return (found[1].strip() for row in rows if (found := label.match(row)))


def _fenced_blocks(rows: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each block's label and text. A reply that was cut off leaves its last block open."""
    left = iter(rows)
    for row in left:
        if row.endswith("\n") and (opening := _OPENING.fullmatch(row)):
            fence, body = opening[1] + opening[2], []
            for inner in left:
                if inner.startswith(fence) and not inner.strip().strip("`~"):
                    break
                body.append(inner)
            yield opening[3].lower(), "".join(body)


def _without_prose(rows: Sequence[str]) -> str:
    """Bare code, less any sentences before and after it."""
    code = [i for i, row in enumerate(rows) if row.strip() and not _is_sentence(row.rstrip())]
    return "".join(rows[code[0] : code[-1] + 1]) if code else ""


def _is_sentence(row: str) -> bool:
    start = _SENTENCE_START.match(row)
    if not start or any(mark in row for mark in ";{}"):
        return False
    rest = row[start.end() :]
    is_closed = row.endswith((".", ":", "!", "?")) and (len(rest) <= 1 or rest.startswith(" "))
    return is_closed or _THREE_WORDS.match(rest) is not None
