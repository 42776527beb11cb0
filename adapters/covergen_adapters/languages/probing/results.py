"""Which results deserve a case of their own, whatever lines they ran."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from covergen_core.api import Call, Observation

# Far from the negative numbers that a language makes of its lines.
_TRUE, _FALSE, _SOMETHING = range(-(10**12), -(10**12) + 3)
_NOTHING = re.compile(r"""|0(\.0)?|""|''|None|nil|null|undefined|\[\]|\{\}|(set)?\(\)""")


def with_sort(seen: Observation, call: Call, result: str) -> Observation:
    """Marks a yes, a no, and a result that is neither empty nor just one of the arguments."""
    if seen.kind != "returned" or _NOTHING.fullmatch(result):
        return seen
    sort = {"true": _TRUE, "false": _FALSE}.get(result.lower(), _SOMETHING)
    if sort == _SOMETHING and result.strip("\"'") in _plain_values(call):
        return seen
    return replace(seen, lines=seen.lines | {sort})


def _plain_values(call: Call) -> Iterator[str]:
    for value in filter(None, call):
        yield from _plain_values(value.parts) if value.parts else [str(value.data)]
