"""Gaps of the repos of a config: from a run of their suites, or from given reports."""

from __future__ import annotations

import logging
import os
import posixpath
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from covergen_core.api import CovergenError
from covergen_core.config.globs import matches
from covergen_core.coverage.model import Coverage, merged
from covergen_core.gaps.model import Gaps
from covergen_core.gaps.unlisted import SourceScope

if TYPE_CHECKING:
    from covergen_core.config.schema import RepoConfig
    from covergen_core.plugins import Plugins
    from covergen_core.repo.baseline import Baseline
    from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)


def common_root(repos: Sequence[RepoConfig]) -> Path:
    """Where the repos have different roots, paths start at the folder that holds them all."""
    return Path(os.path.commonpath([repo.root for repo in repos]))


def suite_coverage(
    repo: Repo,
    *,
    allow_failing: bool = False,
    refresh: bool = False,
    related_to: Collection[str] | None = None,
) -> Coverage:
    """Run the suite, or only the specs related to some sources."""
    from covergen_core.index.baselines import measure_baseline, related_specs

    scope = None if related_to is None else related_specs(repo, related_to)
    if scope is not None:
        log.warning("%s: --fast ran only the %d related specs.", repo.name, len(scope))
    baseline = measure_baseline(repo, scope=scope, refresh=refresh, retry_failing=True)
    refuse_failing(repo, baseline, allow_failing, "--allow-failing")
    return baseline.coverage


def refuse_failing(repo: Repo, baseline: Baseline, allowed: bool, how_to_allow: str) -> None:
    from covergen_core.repo.baseline import WHOSE_FAULT

    if baseline.failing:
        failing = baseline.list_failing()
        problem = f"{repo.name}: the suite is failing, so its coverage may mislead.{failing}"
        if not allowed:
            raise CovergenError(problem, f"{WHOSE_FAULT}\nTo go on, pass {how_to_allow}.")
        log.warning("%s", problem)


def joined(root: Path, parts: Sequence[Gaps], since: str | None) -> Gaps:
    """The gaps of several repos, with paths from a folder that holds them all."""
    moved = (
        {posixpath.relpath(part.root / path, root): f for path, f in part.coverage.items()}
        for part in parts
    )
    return Gaps(root, merged(*moved), since=since)


def scope_of(repos: Sequence[RepoConfig], plugins: Plugins) -> SourceScope:
    """The sources of these repos, told by their globs alone."""
    root = common_root(repos)
    rules = []
    for repo in repos:
        adapter = plugins.adapter(repo.runner or "")
        runner = adapter.configured(repo.language, repo.runner_options)
        within = adapter.scope(repo.root / repo.cwd, repo.runner_options)
        folder = posixpath.relpath(repo.root / repo.cwd, root)
        unwanted = (*runner.specs, *runner.not_sources, *repo.exclude)
        rules.append((folder, repo.sources or runner.sources, within, unwanted))

    def is_source(path: str) -> bool:
        inside = (
            (path.removeprefix(f"{folder}/"), (wanted, within), unwanted)
            for folder, wanted, within, unwanted in rules
            if folder == "." or path.startswith(f"{folder}/")
        )
        return any(
            all(matches(name, globs) for globs in yes) and not matches(name, no)
            for name, yes, no in inside
        )

    return SourceScope(
        root=root,
        cwd=rules[0][0] if len(rules) == 1 else ".",
        is_source=is_source,
        knows_runners=True,
    )
