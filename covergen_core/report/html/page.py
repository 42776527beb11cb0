"""What a page shows, whichever command made it, and its rendering."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from jinja2 import Environment, StrictUndefined

from covergen_core.coverage.model import Totals
from covergen_core.report.wording import counted
from covergen_core.syntax.inert import printable_lines

Tone = Literal["good", "bad", "warn", "plain"]


@dataclass(frozen=True)
class Figure:
    label: str
    value: str
    note: str = ""
    was: str = ""


@dataclass(frozen=True)
class CoverageChange:
    """Coverage, and what it was before, where a command can change it."""

    now: Totals
    before: Totals | None = None

    @property
    def uncovered(self) -> int:
        return self.now.total - self.now.covered

    @property
    def kept_pct(self) -> float:
        return min(self.now.pct, (self.before or self.now).pct)


@dataclass(frozen=True)
class RepoRow:
    name: str
    note: str
    change: CoverageChange | None


@dataclass(frozen=True)
class Step:
    label: str
    left: int
    fell: int = 0
    note: str = ""


@dataclass(frozen=True)
class BugRow:
    place: str
    link: str | None
    outcome: str
    original: str
    replacement: str | None
    """None where the statement was removed."""


@dataclass(frozen=True, kw_only=True)
class TestCard:
    name: str
    place: str
    status: str
    tone: Tone
    text: str
    bugs: Sequence[BugRow]
    summary: str = ""
    remarks: Sequence[str] = ()
    output: str = ""


@dataclass(frozen=True, kw_only=True)
class FileRow:
    id: str
    name: str
    change: CoverageChange
    gained: int
    text: str | None
    marks: str = ""
    """A letter a line: `n`ewly covered, `c`overed, `u`ncovered, `p`artly taken, or a dot."""
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Page:
    command: str
    title: str
    facts: Sequence[str]
    figures: Sequence[Figure]
    notices: Sequence[str] = ()
    repos: Sequence[RepoRow] = ()
    steps_title: str = ""
    steps: Sequence[Step] = ()
    tests: Sequence[TestCard] = ()
    file_count: int = 0
    files: Iterable[FileRow] = ()
    """Made as they are written, so that no more than one source is held."""
    compares: bool = False


def render(page: Page) -> Iterator[str]:
    """Only our own style and script may run, and nothing may be fetched."""
    style, script, template = (
        files(__package__).joinpath(name).read_text("utf-8")
        for name in ("page.css", "page.js", "page.html.j2")
    )
    environment = Environment(
        autoescape=True,
        finalize=_inert,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, shown=printable_lines, percent=percent)
    return environment.from_string(template).generate(
        page=page, style=style, script=script, script_hash=_hash(script)
    )


def percent(total: Totals) -> str:
    """Never 100% while a line is uncovered, nor 0% while one is covered."""
    if total.covered in (0, total.total):
        return f"{total.pct:.0f}%"
    return f"{min(max(total.pct, 0.1), 99.9):.1f}%"


def _inert(value: object) -> object:
    """Our own style and script are marked safe, and stay as they are."""
    return printable_lines(value) if type(value) is str else value


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
