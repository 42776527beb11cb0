"""Everything that `preflight` looks at: the repo, its generator, and on request its suite."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from covergen_core.api import Check, CovergenError
from covergen_core.config.schema import RepoConfig
from covergen_core.coverage.model import totals
from covergen_core.generators.ping import generator_checks
from covergen_core.index.baselines import measure_baseline
from covergen_core.repo.baseline import WHOSE_FAULT, Baseline
from covergen_core.repo.collection import is_in_doubt, none_passes
from covergen_core.repo.preflight import preflight, validator_checks
from covergen_core.repo.repo import Repo


def readiness(
    open_repo: Callable[[], Repo], *, deep: bool, pings: dict[str, Check] | None = None
) -> list[Check]:
    checks: list[Check] = []
    try:
        with open_repo() as repo:
            checks += preflight(repo)
            checks += validator_checks(repo) if is_ready(checks) else []
            if is_ready(checks) and (deep or is_in_doubt(repo)):
                checks += suite_checks(repo, measure_baseline(repo, refresh=deep))
            name = repo.settings.generator or repo.config.generator
            checks += generator_checks(name, repo, pings)
            if name == "probe" and repo.language.prober() is None:
                cannot = f"it cannot call {repo.language.name} code"
                fix = "`gaps`, `gate` and `audit` work. For `run`, choose another generator."
                checks[-1] = Check("generator probe", False, cannot, fix, warning=True)
    except CovergenError as error:
        checks.append(Check("set-up", False, error.problem, error.fix))
    return checks


def is_ready(checks: Sequence[Check]) -> bool:
    return all(check.ok or check.warning for check in checks)


def readiness_json(found: Sequence[tuple[RepoConfig, Sequence[Check]]]) -> dict[str, Any]:
    repos = [
        {
            "repo": repo.name,
            "runner": repo.runner,
            "ready": is_ready(checks),
            "checks": [*map(asdict, checks)],
        }
        for repo, checks in found
    ]
    return {"version": 1, "ready": all(repo["ready"] for repo in repos), "repos": repos}


def suite_checks(repo: Repo, baseline: Baseline) -> list[Check]:
    covered = totals(baseline.coverage).pct
    said = f"{len(baseline.passed)} cases pass, and cover {covered:.1f}% of lines"
    checks = [Check("suite", True, said)]
    if not baseline.passed and (found := none_passes(repo)):
        checks = [Check("suite", False, *found)]
    if baseline.failing:
        failing = "; ".join(baseline.describe_failing())
        fix = f"They are left out of the evidence. {WHOSE_FAULT}"
        checks.append(Check("failing cases", False, failing, fix, warning=True))
    return checks
