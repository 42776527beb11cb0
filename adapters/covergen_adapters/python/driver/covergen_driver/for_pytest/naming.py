"""What pytest's items are called."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import pytest

from ..job import JOB
from ..selecting import Place


def spec_of(node: Any) -> str:
    return _spec_at(str(getattr(node, "path", None) or node.fspath))


def name_of(item: Any) -> str:
    chain = item.listchain()
    files = [index for index, node in enumerate(chain) if isinstance(node, pytest.File)]
    inside = chain[files[-1] + 1 :] if files else []
    return " > ".join(node.name for node in inside if node.name != "()") or str(item.name)


def place_of(item: Any) -> Place:
    return Place(spec_of(item), name_of(item), item.listchain())


@lru_cache(maxsize=None)
def _spec_at(path: str) -> str:
    return JOB.relative(path) or path
