"""The work behind each tool. One call runs at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from covergen_core.agent.answers import gaps_answer, gate_answer
from covergen_core.agent.live import LiveRepo
from covergen_core.api import Check, CovergenError
from covergen_core.check.change_check import check_change
from covergen_core.config.schema import Gain, RepoConfig
from covergen_core.execution.environment.access_policy import uses_services
from covergen_core.gaps.from_reports import gaps_from_reports
from covergen_core.gaps.from_suite import joined, refuse_failing
from covergen_core.gaps.model import Gaps
from covergen_core.gaps.source_check import parser_of
from covergen_core.gaps.unlisted import SourceScope
from covergen_core.gate.existing.gating import BaselineSource, gate_changed_cases, gate_files
from covergen_core.loop.readiness import is_ready, suite_checks
from covergen_core.plugins import Plugins
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.changes import changed_lines, read_changes
from covergen_core.repo.collection import is_in_doubt
from covergen_core.repo.locating import locate
from covergen_core.repo.preflight import preflight
from covergen_core.repo.repo import Repo
from covergen_core.report.check_text import summary_lines
from covergen_core.report.from_ledger import gate_result
from covergen_core.report.terminal import check_lines
from covergen_core.report.wording import counted

_RELATED_ONLY = "Verified with the related specs only. `covergen gate` runs the whole suite too."


@dataclass(frozen=True, kw_only=True)
class ProjectSetup:
    """The project as the command line describes it now. The config may change between calls."""

    root: Path
    """Every path in a call or an answer is from here."""
    plugins: Plugins
    repos: Callable[[], Sequence[RepoConfig]]
    scope: Callable[[], SourceScope]
    open: Callable[[RepoConfig], Repo]
    reports: Sequence[Path] = ()


class ToolSession:
    def __init__(self, serve: Callable[[Gain | None], ProjectSetup]) -> None:
        self._serve = serve
        self._live: dict[str, LiveRepo] = {}

    def is_read_only(self) -> bool:
        """Not where mutants go into live files or reach services, nor where that is unknown."""
        try:
            return not any(map(uses_services, self._serve(None).repos()))
        except CovergenError:
            return False

    def gaps(
        self,
        *,
        paths: Sequence[str],
        changed_since: str | None,
        coverage: Sequence[str],
        branches: bool,
        allow_failing: bool,
        full: bool,
        offset: int,
        limit: int,
    ) -> list[str]:
        setup, notes = self._serve(None), list[str]()
        wanted = [_inside(setup.root, path) for path in paths]
        parse = parser_of(lambda: setup.plugins)
        if coverage:
            reports = [_inside(setup.root, path) for path in coverage]
            scope = setup.scope()
            changes = read_changes(scope.root, changed_since) if changed_since else None
            found = gaps_from_reports(reports, scope, lambda: setup.plugins, changes)
        else:
            parts = []
            for settings in _holding(wanted, setup.repos()):
                with self._opened(setup, settings) as (live, repo):
                    is_source = repo.sources.__contains__
                    lines = changed_since and changed_lines(repo.root, changed_since, is_source)
                    if changed_since and not lines:
                        continue
                    baseline = live.baseline(full=full, lines_only=not branches)
                refuse_failing(repo, baseline, allow_failing, "allow_failing=true")
                notes += _basis(repo, baseline)
                part = Gaps(repo.root, baseline.coverage)
                parts.append(
                    part.changed(lines, changed_since) if changed_since and lines else part
                )
            found = joined(setup.root, parts, changed_since)
        shown = _confined(found, setup.root, wanted)
        return gaps_answer(shown, parse, branches=branches, offset=offset, limit=limit) + notes

    def gate(
        self, *, files: Sequence[str], changed_since: str | None, gain: Gain | None
    ) -> list[str]:
        if bool(files) == bool(changed_since):
            raise CovergenError("There is nothing to judge.", "Give `files` or `changed_since`.")
        setup, results = self._serve(gain), []
        paths, repos = [_inside(setup.root, file) for file in files], setup.repos()
        work = locate(paths, repos, setup.plugins) if paths else [(each, []) for each in repos]
        for settings, specs in work:
            with self._opened(setup, settings) as (live, repo):
                measuring = BaselineSource(start=live.start(), verifies_related_only=True)
                if changed_since:
                    ledger = gate_changed_cases(repo, changed_since, measuring)
                else:
                    ledger = gate_files(repo, specs, measuring)
                if ledger:
                    results.append(gate_result(ledger, 0, by_case=bool(changed_since)))
        if not results:
            return [f"No case was added or changed since {changed_since}."]
        return [*gate_answer(results, setup.root), _RELATED_ONLY]

    def check(self, *, changed_since: str | None) -> list[str]:
        served = self._serve(None)

        @contextmanager
        def opened(settings: RepoConfig) -> Iterator[Repo]:
            with self._opened(served, settings) as (_, repo):
                yield repo

        return list(summary_lines(check_change(served.repos(), opened, changed_since)))

    def preflight(self, *, deep: bool) -> list[str]:
        setup, answer = self._serve(None), []
        for settings in setup.repos():
            checks = self._checks(setup, settings, deep=deep)
            state = "ready" if is_ready(checks) else "not ready"
            answer += [f"{settings.name} ({settings.runner}): {state}", *check_lines(checks)]
        return answer

    def close(self) -> None:
        """End the runners. What was measured is kept."""
        with ExitStack() as stack:
            for live in self._live.values():
                stack.callback(live.close)

    def _checks(self, setup: ProjectSetup, settings: RepoConfig, *, deep: bool) -> list[Check]:
        checks: list[Check] = []
        try:
            # A repo of its own, since the open one remembers the tools that it found.
            with setup.open(settings) as repo:
                checks += preflight(repo)
                must_run = is_ready(checks) and (deep or is_in_doubt(repo))
            if must_run:
                with self._opened(setup, settings) as (live, _):
                    checks += suite_checks(repo, live.baseline(full=True))
        except CovergenError as error:
            checks.append(Check("set-up", False, error.problem, error.fix))
        return checks

    @contextmanager
    def _opened(self, setup: ProjectSetup, settings: RepoConfig) -> Iterator[tuple[LiveRepo, Repo]]:
        live = self._live.setdefault(settings.name, LiveRepo(setup.reports))
        try:
            yield live, live.catch_up(setup.open(settings))
        except BaseException:
            live.close()  # The agent may install what was missing, so look again next time.
            raise
        live.release_tree()


def _inside(root: Path, given: str) -> Path:
    """Links are followed first, and what is outside gets one answer whether it exists or not."""
    path = None if "\0" in given else Path(os.path.realpath(root / given))
    if path is None or not path.is_relative_to(root):
        raise CovergenError(f"{given!r} is outside the root.", f"Give a path inside {root}.")
    if not path.exists():
        raise CovergenError(f"There is no {given!r} in {root}.", "Give its path from there.")
    return path


def _holding(paths: Sequence[Path], repos: Sequence[RepoConfig]) -> Iterator[RepoConfig]:
    for repo in repos:
        folder = (repo.root / repo.cwd).resolve()
        if not paths or any(p.is_relative_to(folder) or folder.is_relative_to(p) for p in paths):
            yield repo


def _confined(gaps: Gaps, root: Path, wanted: Sequence[Path]) -> Gaps:
    """Only the wanted files, and no code from a link that leads out of the root."""
    if gaps.root != root:
        here = {p: f for p, f in gaps.coverage.items() if p not in gaps.missing}
        gaps = joined(root, [replace(gaps, coverage=here)], gaps.since)
    real = {path: Path(os.path.realpath(root / path)) for path in gaps.coverage}
    kept = {
        path: file
        for path, file in gaps.coverage.items()
        if not wanted or any(map(real[path].is_relative_to, wanted))
    }
    outside = {path for path in kept if not real[path].is_relative_to(root)}
    return replace(gaps, coverage=kept, missing=gaps.missing | outside)


def _basis(repo: Repo, baseline: Baseline) -> list[str]:
    if not baseline.specs_rerun:
        return []
    ran = counted(baseline.specs_rerun, "affected spec")
    return [f"{repo.name}: an earlier run, brought up to date by {ran}. full=true runs the suite."]
