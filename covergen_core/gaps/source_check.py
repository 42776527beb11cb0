"""Checks a report against the source: which lines are not code, and whether it is stale."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from covergen_core.api import CovergenError
from covergen_core.coverage.checksums import LineChecksums

if TYPE_CHECKING:
    from covergen_core.api import Language
    from covergen_core.plugins import Plugins
    from covergen_core.syntax.document import ParsedDocument

ParseSource = Callable[[str, str], "tuple[Language, ParsedDocument] | None"]
"""Parses a path's text, or gives None where no installed language reads it."""

# Parsing is slow beside reading a report, so it is done only where a listed line may be a comment.
_MAY_START_A_COMMENT = frozenset(["", "#", "/", "-", ";", "%"])
_MAY_OPEN_A_BLOCK = re.compile(r"/\*|^=begin", re.MULTILINE)
_PLAIN_COMMENT = re.compile(r"\s*(?://|#(?:\s|$))")
_FORMATS_THAT_LIST_SPANS = ("go",)


@dataclass(frozen=True, slots=True)
class ReportOrigin:
    """A report that names a file."""

    report: Path
    format: str
    made: float
    checksums: LineChecksums | None


def parser_of(plugins: Callable[[], Plugins]) -> ParseSource:
    """The plugins are loaded on first use."""

    def parse_source(path: str, text: str) -> tuple[Language, ParsedDocument] | None:
        from covergen_core.syntax.document import parse

        for language in plugins().languages.values():
            if path.endswith(language.extensions):
                try:
                    return language, parse(language, path, text)
                except CovergenError:  # Its grammar is not installed.
                    break
        return None

    return parse_source


def idle_lines(
    path: str, text: str, rows: Sequence[str], listed: Collection[int], parse: ParseSource
) -> set[int]:
    """The listed lines that are blank or hold only a comment."""
    starts = {line: rows[line - 1].lstrip()[:1] for line in listed if line <= len(rows)}
    doubtful = {line for line, start in starts.items() if start in _MAY_START_A_COMMENT}
    blank = {line for line in doubtful if not starts[line]}
    if "/*" in text or "=begin" in text:
        doubtful.update(line for line in _after_an_opener(text) if line in starts)
    if doubtful == blank:
        return blank
    if parsed := parse(path, "\n".join(rows)):
        from covergen_core.syntax.document import code_lines

        return blank | (doubtful - code_lines(parsed[1]))
    return blank | doubtful.intersection(_plain_comments(rows))


def misfit(
    file: Path,
    rows: Sequence[str],
    listed: Collection[int],
    idle: Collection[int],
    origins: Sequence[ReportOrigin],
) -> str | None:
    """Why the reports cannot be of the source as it is now."""
    if (last := max(listed, default=0)) > len(rows) + (not rows):
        return f"has {len(rows)} lines, but line {last} is listed"
    # Some tools list every line of a file or a block, so for them an idle line proves nothing.
    lists_idle_lines = bool(idle) and len(listed) < len(rows)
    for origin in origins:
        if origin.checksums and (line := origin.checksums.first_changed(rows)):
            return f"does not have the checksum that {origin.report} gives for line {line}"
        if (
            lists_idle_lines
            and origin.format not in _FORMATS_THAT_LIST_SPANS
            and file.stat().st_mtime > origin.made
        ):
            return f"changed after {origin.report} was written, and line {min(idle)} is no code now"
    return None


def _after_an_opener(text: str) -> Iterator[int]:
    """The lines that a block comment would hold, if every opener were one."""
    line, counted_to, open_until = 1, 0, 0
    for opener in _MAY_OPEN_A_BLOCK.finditer(text):
        if opener.start() >= open_until or opener[0] != "/*":
            end = text.find("*/" if opener[0] == "/*" else "\n=end", opener.end())
            open_until = len(text) if end < 0 else end + 1
            line += text.count("\n", counted_to, opener.start())
            counted_to = opener.start()
            first = line + (opener[0] == "/*")
            yield from range(first, line + text.count("\n", counted_to, open_until) + 1)


def _plain_comments(rows: Sequence[str]) -> Iterator[int]:
    """With no grammar, only what nearly every language takes for a comment."""
    in_a_block = False
    for line, row in enumerate(rows, 1):
        if in_a_block or row.lstrip().startswith("/*"):
            _, end, after = row.partition("*/")
            in_a_block = not end
            if not after.strip():
                yield line
        elif _PLAIN_COMMENT.match(row):
            yield line
