"""Files that a driver loads in place of the workspace's own: a mutant, or a rearranged spec."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

from covergen_adapters.languages.javascript.arranging import reordered, with_only
from covergen_core.api import Case, Document, RunRequest, Selection, Tools, Workspace

VARIABLE = "COVERGEN_STAND_INS"


def rearranged_specs(
    workspace: Workspace, request: RunRequest, tools: Tools, *, shuffles: bool
) -> dict[str, str]:
    """The text of each spec that must differ for the request's selection and order.

    `shuffles`: whether the runner can shuffle cases by itself.
    """
    first = {part.spec: part.cases for part in request.first}
    seed = 0 if shuffles and not first else request.variation
    parts = {part.spec: part for part in (*map(Selection, first), *request.selection)}
    texts = {}
    for spec, part in parts.items():
        file, ahead = workspace.root / spec, first.get(spec, ())
        if not (part.cases or ahead or seed) or not file.is_file():
            continue
        if text := _rearranged(tools.parse, part, file.read_bytes(), ahead, seed):
            texts[spec] = text
    return texts


def stand_ins(
    workspace: Workspace, request: RunRequest, specs: Mapping[str, str]
) -> dict[str, str]:
    """The variable that tells a driver what to load; empty where nothing is replaced."""
    files: dict[str, Path] = {}
    for number, (spec, text) in enumerate(specs.items()):
        files[spec] = request.out / f"spec-{number}.txt"
        files[spec].write_text(text, encoding="utf-8")
    if request.mutant and request.mutated:
        files[request.mutant.source] = request.mutated
    if not files:
        return {}
    table = {workspace.visible(workspace.root / p): workspace.visible(f) for p, f in files.items()}
    listing = request.out / "stand-ins.json"
    listing.write_text(json.dumps(table), encoding="utf-8")
    return {VARIABLE: str(listing)}


def is_selected(request: RunRequest, spec: str, name: str, line: int | None) -> bool:
    """A stand-in cannot leave out a case that another file declares, so results are sifted too."""
    parts = [part for part in request.selection if part.spec == spec]
    return (
        not all(part.cases for part in parts)
        or not parts
        or any(
            case.is_reported_as(name) or line in case.lines for part in parts for case in part.cases
        )
    )


@lru_cache(maxsize=32)
def _rearranged(
    parse: Callable[[str, bytes], Document],
    part: Selection,
    data: bytes,
    ahead: tuple[Case, ...],
    seed: int,
) -> str | None:
    """None where the spec is to run as it is."""
    document = parse(part.spec, data)
    if document.root.has_error:
        return None
    text = with_only(document, part.cases) if part.cases else document.text
    if ahead or seed:
        text = reordered(document.reparse(text), ahead, seed)
    return None if text == document.text else text
