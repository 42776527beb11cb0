"""The main job for one repo: measure, choose, generate, gate and verify."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from covergen_core.api import Generator, Target
from covergen_core.config.schema import Config
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.gating import BaselineSource
from covergen_core.gate.existing.unpinned import unpinned_targets
from covergen_core.generators.factory import make_generator
from covergen_core.generators.notices import warn_if_unconfined, warn_of
from covergen_core.generators.recording import Recording
from covergen_core.generators.replay import Recorder
from covergen_core.index.baselines import measure_baseline, related_specs
from covergen_core.loop.attempt import Attempt
from covergen_core.loop.budget import Budget
from covergen_core.loop.regressions import joined
from covergen_core.loop.repo_run import RepoRun
from covergen_core.repo.baseline import Baseline, warn_of_failing
from covergen_core.repo.diff import EditedTarget, PackageDiff, read_diff
from covergen_core.repo.preflight import preflight, require, validator_checks
from covergen_core.repo.repo import Repo
from covergen_core.report.model import RepoResult
from covergen_core.targets.selection import TargetSelector, lines_of_symbols, require_sources

_FREE_GENERATOR = "probe"
_WHOLE_FUNCTION_LINES = 200


@dataclass(frozen=True, kw_only=True)
class Job:
    files: Sequence[str] = ()
    """The sources to test. None named means the best-ranked ones."""
    limit: int = 10
    only_lines: Mapping[str, Collection[int]] | None = None
    changed_since: str | None = None
    """A ref at which the code is a bug to catch."""
    symbols: Collection[str] = ()
    measuring: BaselineSource = field(default_factory=BaselineSource)
    record: Path | None = None
    on_attempt: Callable[[Attempt], None] = lambda attempt: None


def make_budget(
    config: Config,
    generators: Collection[str | None],
    max_tokens: int | None,
    max_minutes: float | None,
) -> Budget:
    if max_tokens is None:
        ceilings = [config.sweep.max_tokens_per_run]
        if "claude-code" in generators:
            ceilings.append(config.claude_code.max_tokens_per_sweep)
        max_tokens = min(filter(None, ceilings), default=0)
    minutes = config.sweep.max_minutes if max_minutes is None else max_minutes
    return Budget(max_tokens=max_tokens, max_minutes=minutes, prices=config.price_per_mtok)


def run_job(repo: Repo, job: Job, budget: Budget) -> RepoResult:
    generators = ready_generators(repo, job)
    job, baseline = measured(repo, job)
    run = RepoRun(repo, baseline, budget, job.on_attempt)
    notes: Sequence[str] = ()
    edited = edited_targets(repo, job, baseline)
    for name, generator in generators.items():
        if not budget.aborted_by:
            selector = make_selector(repo, job, run.ledger.known, converses=generator.converses)
            unproven = [each for each in edited if not run.has_proven(each)]
            targets = joined(unproven, _chosen(selector, job), converses=generator.converses)
            run.work_on(targets, name, generator)
            notes = selector.work_left
    result = run.finish()
    return concluded(replace(result, notes=(*result.notes, *notes)), generators, budget)


def ready_generators(repo: Repo, job: Job) -> dict[str, Generator]:
    """In the order in which they work. Their set-up is checked before the suite is run."""
    chosen = repo.settings.generator or repo.config.generator
    names = [_FREE_GENERATOR, chosen] if repo.config.probe_first else [chosen]
    generators = {
        name: make_generator(name, repo.config, repo.plugins, repo.root) for name in names
    }
    for name, generator in generators.items():
        require(checks := generator.check(), f"The generator '{name}'")
        warn_of(checks)
    warn_if_unconfined(repo)
    if job.record:
        redact = repo.workspaces.redact.for_replies(converses=generators[chosen].converses)
        generators[chosen] = Recorder(generators[chosen], job.record, redact)
    return generators


def measured(repo: Repo, job: Job) -> tuple[Job, Baseline]:
    """Under `--fast` the files are chosen first, since they decide which specs are measured."""
    require(preflight(repo), repo.name)
    require(validator_checks(repo), repo.name)
    require_sources(repo, job.files)
    if job.symbols:
        job = replace(
            job, only_lines=lines_of_symbols(repo, job.symbols, job.files, job.only_lines)
        )
    measuring = job.measuring

    def measure(scope: Sequence[str] | None) -> Baseline:
        return measure_baseline(
            repo, reports=measuring.reports, scope=scope, refresh=measuring.refresh
        )

    if measuring.fast and not job.files:
        targets = choose_targets(repo, job, measure(()).coverage)
        job = replace(job, files=tuple(dict.fromkeys(target.source for target in targets)))
    baseline = measure(related_specs(repo, job.files) if measuring.fast else None)
    warn_of_failing(repo, baseline)
    return job, baseline


def edited_targets(repo: Repo, job: Job, baseline: Baseline) -> list[EditedTarget]:
    if job.changed_since is None:
        return []
    diff = PackageDiff(repo, read_diff(repo.root, job.changed_since))
    found = unpinned_targets(repo, diff, baseline, job.files or repo.sources)
    if job.symbols:
        named = lines_of_symbols(repo, job.symbols, job.files, None)
        found = [each for each in found if each.lines.start in named.get(each.source, ())]
    sources = job.files or [*dict.fromkeys(each.source for each in found)][: job.limit]
    return [each for each in found if each.source in sources]


def choose_targets(
    repo: Repo, job: Job, coverage: Coverage, *, converses: bool = True
) -> list[Target]:
    return _chosen(make_selector(repo, job, coverage, converses=converses), job)


def _chosen(selector: TargetSelector, job: Job) -> list[Target]:
    return selector.in_files(job.files) if job.files else selector.best(job.limit)


def make_selector(
    repo: Repo,
    job: Job,
    coverage: Coverage,
    *,
    converses: bool,
    is_wanted: Callable[[Target], bool] = lambda target: True,
) -> TargetSelector:
    segments = repo.config.segments
    # The default caps are there to keep prompts short, and to spread tokens over files.
    capped = converses or "max_per_file" in segments.model_fields_set

    def max_lines(source: str) -> int:
        if "max_lines" in segments.model_fields_set:
            return segments.max_lines
        if not converses:
            return len(repo.text(source))
        # Replies that were recorded for the parts of a function are found only by those parts.
        folder = repo.config.folder / Path(repo.config.replay.dir or "").expanduser()
        replays = (repo.settings.generator or repo.config.generator) == "replay"
        in_parts = replays and Recording(folder).has_parts(repo.name, source)
        return segments.max_lines if in_parts else _WHOLE_FUNCTION_LINES

    return TargetSelector(
        repo,
        coverage,
        per_file=segments.max_per_file if capped else None,
        only_lines=job.only_lines,
        max_lines=max_lines,
        is_wanted=is_wanted,
        joins_helpers=converses,
    )


def concluded(
    result: RepoResult,
    generators: Collection[str],
    budget: Budget,
    *,
    idle: str = "No uncovered code was left to target.",
) -> RepoResult:
    """Say why a run ended early, or had nothing to do."""
    if fault := next((budget.fatal[name] for name in generators if name in budget.fatal), None):
        return replace(result, status="failed", reason=" ".join(str(fault).split("\n")))
    if not (result.targets_attempted or budget.ceiling_hit or budget.aborted_by):
        return replace(result, notes=(*result.notes, idle))
    return result
