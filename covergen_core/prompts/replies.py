"""Reads a reply: its code, its requests for definitions, and its doubts about the source."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from covergen_core.api import Language

_FENCED = re.compile(
    r"^(?P<indent> {0,3})(?P<fence>`{3,}|~{3,})[ \t]*(?P<label>[\w+#-]*)[^\n`]*\n"
    r"(?P<code>.*?)(?:^(?P=indent)(?P=fence)[`~]*[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_SENTENCE = re.compile(r"[A-Z][a-z']*[,!.]?(?! *=)(( [^;{}]*)?[.:!?]|( [a-z`]+){3,}[^;{}]*)\s*")
_NEED = re.compile(r"^[ \t*`]*NEED:(.+)$", re.MULTILINE)
_UNREACHABLE = re.compile(r"^[ \t*`]*UNREACHABLE\W*?:[ \t*`]*(.*)$", re.MULTILINE)
_DOUBT = re.compile(r"^[ \t*#/-]*POSSIBLE BUG\W*?:[ \t*]*(.+)\n?", re.MULTILINE | re.IGNORECASE)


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
    text = _THINKING.sub("", reply.removeprefix("\ufeff").replace("\r\n", "\n"))
    needs = tuple(
        name for line in _NEED.findall(text) for name in re.findall(r"[\w.:#$?!]*\w[?!]?", line)
    )
    doubts = tuple(doubt.strip() for doubt in _DOUBT.findall(text))
    text = _DOUBT.sub("", text)
    labels = {"", language.name, *language.fences, *(each[1:] for each in language.extensions)}
    given_up = _UNREACHABLE.search(text)
    blocks = [
        block
        for block in _FENCED.finditer(text)
        if not (_NEED.match(block["code"]) or _UNREACHABLE.match(block["code"]))
    ]
    if blocks:
        ours = [block for block in blocks if block["label"].lower() in labels] or blocks
        codes = [textwrap.dedent(block["code"]) for block in ours]
        code = max(codes, key=lambda each: (has_cases(each), len(each)))
    else:
        code = "" if needs or given_up else _without_prose(text)
    return Answer(code if code.strip() else "", needs, doubts, given_up and given_up[1].strip())


def _without_prose(text: str) -> str:
    """Bare code, less any sentences before and after it."""
    rows = text.splitlines(keepends=True)
    code = [i for i, row in enumerate(rows) if row.strip() and not _SENTENCE.fullmatch(row)]
    return "".join(rows[code[0] : code[-1] + 1]) if code else ""
