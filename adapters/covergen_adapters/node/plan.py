"""A run's request in the form that the drivers read. `driver/plan.cjs` is the other end."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from covergen_adapters.node.names import name_filter
from covergen_core.api import RunRequest, Workspace

DRIVER = Path(__file__).with_name("driver")
REPORT = "report.json"
COVERAGE = "coverage"


def plan_of(workspace: Workspace, request: RunRequest) -> dict[str, Any]:
    def seen(path: str) -> str:
        return workspace.visible(workspace.root / path)

    mutant = None
    if request.mutant and request.mutated:
        text = request.mutated.read_text(encoding="utf-8")
        mutant = {"file": seen(request.mutant.source), "text": text}
    # A runner takes one name filter for all specs, so with several each needs its own as well.
    several = request.selection if len(request.selection) > 1 else ()
    # Transforms are cached by path, so they outlive only a copy that stands at the project's own.
    at_own_path = workspace.visible(workspace.root) == str(workspace.project.root)
    return {
        "report": workspace.visible(request.out / REPORT),
        "coverage": workspace.visible(request.out / COVERAGE),
        "cache": workspace.visible(workspace.cache if at_own_path else workspace.scratch),
        "specs": [seen(part.spec) for part in request.selection],
        "names": name_filter(request.selection),
        "only": {seen(part.spec): name_filter([part]) for part in several if part.cases},
        "first": {seen(part.spec): name_filter([part]) or "" for part in request.first},
        "measure": [seen(source) for source in request.measure],
        "mutant": mutant,
        "seed": request.variation % 2**31,
    }


def plan_variable(workspace: Workspace, request: RunRequest) -> dict[str, str]:
    """Write the plan for a cold run, and return the variable that names it."""
    file = request.out / "plan.json"
    file.write_text(json.dumps(plan_of(workspace, request)), encoding="utf-8")
    return {"COVERGEN_PLAN": workspace.visible(file)}


def lcov_of(request: RunRequest) -> str | None:
    report = request.out / COVERAGE / "lcov.info"
    return report.read_text(encoding="utf-8") if report.is_file() else None
