"""Ranks sources by what a test is worth: uncovered logic and error paths, in code that matters."""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass

from covergen_core.api import CovergenError
from covergen_core.coverage.model import Coverage
from covergen_core.execution.git import git
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import imported_names, module_name
from covergen_core.targets.boilerplate import is_boilerplate, is_sideline

_RECENT_COMMITS = 300
_SIDELINE_SHARE = 0.2
_FAILURE = re.compile(r"\b(?:raise|throw|except|catch|rescue|panic|[eE]rr(?:or)?)\b")
_DECISION = re.compile(r"\b(?:if|for|while|case|match)\b")


@dataclass(frozen=True, kw_only=True)
class RankedFile:
    path: str
    uncovered: int
    """Lines, and where they count, untaken branches."""
    total: int
    branch_density: float
    churn: int
    importers: int
    error_share: float
    """Of the uncovered lines, those that raise or handle an error."""
    is_sideline: bool

    @property
    def weight(self) -> float:
        """The worth of one uncovered line. Logarithms keep a hub from drowning out the rest."""
        popularity = (1 + math.log1p(self.churn) / 2) * (1 + math.log1p(self.importers) / 2)
        logic = (1 + self.branch_density) * (1 + 2 * self.error_share)
        return logic * popularity * (_SIDELINE_SHARE if self.is_sideline else 1)

    @property
    def score(self) -> float:
        return self.uncovered * self.weight


def rank_files(repo: Codebase, coverage: Coverage) -> list[RankedFile]:
    """The sources with something left to cover that is worth a test, best first."""
    with_branches = repo.settings.gate.gain == "line_or_branch"
    imported: Counter[str] = Counter()
    decisions, error_shares = {}, {}
    for path in repo.project.sources:
        text = repo.text(path)
        imported.update(imported_names(text) - {module_name(repo.language, path)})
        decisions[path] = len(_DECISION.findall(text))
        if path in coverage and (uncovered := set(coverage[path].uncovered)):
            rows = (row for n, row in enumerate(text.split("\n"), 1) if n in uncovered)
            error_shares[path] = sum(bool(_FAILURE.search(row)) for row in rows) / len(uncovered)
    churn = _recent_changes(repo)
    ranked = [
        RankedFile(
            path=path,
            uncovered=left,
            total=len(file.lines),
            # Not every runner reports branches.
            branch_density=min(1.0, (len(file.branches) / 2 or decisions[path]) / len(file.lines)),
            churn=churn[path],
            importers=imported[module_name(repo.language, path)],
            error_share=error_shares.get(path, 0),
            is_sideline=is_sideline(repo.project.from_cwd(path)),
        )
        for path, file in coverage.items()
        if path in decisions and file.lines
        if (left := len(file.uncovered) + (len(file.untaken) if with_branches else 0))
        if not is_boilerplate(repo, path)
    ]
    return sorted(ranked, key=lambda file: (-file.score, file.path))


def _recent_changes(repo: Codebase) -> Counter[str]:
    """Counted in commits and not days, so that the same commit always ranks the same."""
    options = ("--format=", "--name-only", "--no-renames", "--relative", "-z")
    try:
        names = git(repo.root, "log", f"-{_RECENT_COMMITS}", *options)
    except CovergenError:
        return Counter()
    return Counter(name.strip("\n") for name in names.split("\0"))
