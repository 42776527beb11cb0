"""Test-name filters, as JavaScript regular expressions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from covergen_core.api import Case, Selection

_SYNTAX = re.compile(r"[\\^$.*+?()[\]{}|/]")
_SEPARATOR = re.compile(r"\\? \\?>\\? ")


def escaped(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", text).replace("\n", r"\n").replace("\r", r"\r")


def case_pattern(case: Case) -> str:
    """Matches the case's full name, whether a runner joins titles with a space or with ` > `."""
    return _SEPARATOR.sub("(?: > | )", case.pattern or escaped(case.name))


def name_filter(selection: Sequence[Selection]) -> str | None:
    """One filter for all the selected cases; None if some spec is wanted whole."""
    if not selection or not all(part.cases for part in selection):
        return None
    patterns = dict.fromkeys(case_pattern(case) for part in selection for case in part.cases)
    return f"^ ?(?:{'|'.join(patterns)})$"
