"""From the blocks of a cover profile to lines."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from covergen_adapters.languages.go.project.modules import Modules
from covergen_adapters.languages.go.tree import is_generated
from covergen_core.api import RunRequest, Workspace

Block = tuple[int, ...]
"""The line and column of its start, and of its end."""

_BLOCK = re.compile(r"(.+):(\d+)\.(\d+),(\d+)\.(\d+) [1-9]\d* (\d+)")
_NO_CODE = re.compile(rb"(?>(?:[\s{}(),;]|else\b|/\*.*?\*/)*)(?://.*)?")


def lcov_of(workspace: Workspace, request: RunRequest) -> str | None:
    profiles = sorted(request.out.glob("*.cover"))
    counts: dict[str, dict[Block, int]] = defaultdict(lambda: defaultdict(int))
    for profile in profiles:
        with profile.open(encoding="utf-8", errors="replace") as lines:
            for found in filter(None, map(_BLOCK.match, lines)):
                counts[found[1]][tuple(map(int, found.group(2, 3, 4, 5)))] += int(found[6])
    modules, measured, records = Modules.of(workspace.project), set(request.measure), []
    for name, blocks in counts.items():
        path = modules.locate(name)
        if path is None or path not in measured:
            continue
        data = (workspace.root / path).read_bytes()
        if not is_generated(data.decode(errors="replace")):
            records.append(f"SF:{workspace.project.from_cwd(path)}")
            records += [f"DA:{line},{hits}" for line, hits in line_hits(data, blocks).items()]
            records.append("end_of_record")
    return "\n".join([*records, ""]) if profiles else None


def line_hits(source: bytes, blocks: Mapping[Block, int]) -> dict[int, int]:
    """A line counts for a block only where the block has code on it, not just a brace."""
    lines = source.split(b"\n")
    hits: dict[int, int] = {}
    for block, count in blocks.items():
        for number in _code_lines(lines, block):
            hits[number] = max(hits.get(number, 0), count)
    return dict(sorted(hits.items()))


def _code_lines(lines: list[bytes], block: Block) -> Iterator[int]:
    first, start, last, end = block
    for number in range(max(first, 1), min(last, len(lines)) + 1):
        part = lines[number - 1][: end - 1 if number == last else None]
        if not _NO_CODE.fullmatch(part[start - 1 if number == first else 0 :]):
            yield number
