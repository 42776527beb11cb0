"""Measures an accepted test against more bugs than the gate needed, to compare two replies."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from covergen_core.api import Mutant, Target
from covergen_core.gate.existing.case_inventory import is_clean, run_afresh, runner_for
from covergen_core.gate.model import Trial
from covergen_core.gate.mutation.sites import functions_run_by
from covergen_core.loop.attempt import Attempt
from covergen_core.mutation.selection import sites_of, spread
from covergen_core.repo.repo import Repo

_MOST_BUGS = 24


def missed_bugs(attempt: Attempt) -> list[Mutant]:
    trials = attempt.verdict.trials if attempt.verdict else ()
    survivors = (trial for trial in trials if trial.outcome == "survived")
    return [t.mutant for t in survivors if _is_shown(attempt.target, t.mutant.source, t.line)]


def with_more_trials(repo: Repo, attempt: Attempt, wanted: Collection[Trial] = ()) -> Attempt:
    """Of the `wanted` bugs, or else of more on the new lines of its target."""
    candidate, verdict = attempt.candidate, attempt.verdict
    if not (candidate and verdict and verdict.trials):
        return attempt
    with repo.harnesses.borrow() as harness:
        harness.stage(candidate.files)
        if wanted:
            ids = {trial.mutant.id for trial in wanted if trial.tried}
            documents = map(harness.document, sorted({trial.mutant.source for trial in wanted}))
            sites = (site for each in documents for site in sites_of(repo.language, each))
            mutants = [site.mutant for site in sites if site.mutant.id in ids]
        else:
            functions = functions_run_by(harness, candidate, verdict.ran, verdict.gain)
            own = (
                each.on_new_lines
                for each in functions
                if any(_is_shown(attempt.target, m.source, m.line) for m in each.on_new_lines)
            )
            mutants = spread(mutant for each in own for mutant in each)[:_MOST_BUGS]
        known = {trial.mutant.id for trial in verdict.trials}
        left = [mutant for mutant in mutants if mutant.id not in known]
        if not (left and is_clean(control := run_afresh(harness, candidate.selection))):
            return attempt
        runner = runner_for(harness, candidate.selection, control)
        runner = runner.on_disk() if runner.runs_only_on_disk(left) else runner
        more = [runner.trial(mutant, left[index:]) for index, mutant in enumerate(left)]
    return replace(attempt, verdict=replace(verdict, trials=(*verdict.trials, *more)))


def is_stronger(new: Attempt, old: Attempt) -> bool:
    """It loses no line and no kill on balance, and gains one or the other."""
    if not (new.verdict and new.verdict.accepted and old.verdict):
        return False
    shared = {trial.mutant.id for trial in old.verdict.trials if trial.tried}
    kills = sum(t.outcome == "killed" for t in new.verdict.trials if t.mutant.id in shared)
    gains = kills - old.verdict.killed, new.verdict.gain.line_count - old.verdict.gain.line_count
    return min(gains) >= 0 and max(gains) > 0


def _is_shown(target: Target, source: str, line: int) -> bool:
    """A bug in code that the model has not seen is a riddle, and another target's business."""
    return source == target.source and (line in target.lines or line in target.uncovered)
