"""How many targets end in an accepted test, how strong those tests are, and what they cost.

    python benchmarks/yield.py CONFIG [--limit N | --file SOURCE...] [--record DIR] [--write]

It runs the config's first repo as `covergen run` would, with the config's generator: a model, or
`replay` for recorded replies. Then it plants every bug on the lines that each test newly covers.
The project is changed only by --write.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from covergen_core.api import CovergenError, Generator, Mutant, Reply, Request, Selection, Target
from covergen_core.cli.progress import showing_progress
from covergen_core.config.load import load_config
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.case_inventory import run_afresh, runner_for
from covergen_core.gate.model import Verdict
from covergen_core.gate.mutation.sites import functions_run_by
from covergen_core.loop.attempt import Attempt, AttemptJudge
from covergen_core.loop.budget import Budget
from covergen_core.loop.job import Job, choose_targets, measured, ready_generators
from covergen_core.loop.repo_run import RepoRun
from covergen_core.loop.spec_merger import GeneratedTest
from covergen_core.loop.write_tests import write_tests
from covergen_core.plugins import Plugins
from covergen_core.repo.codebase import Files
from covergen_core.repo.repo import Repo

CHARACTERS_A_TOKEN = 3.5

Key = tuple[str, str, int]
Outcomes = dict[Mutant, str]


def key_of(target: Target) -> Key:
    return target.source, target.symbol, target.lines.start


@dataclass
class Watched:
    """A generator, with what it was asked and the first accepted test of each target."""

    generator: Generator
    totals: Counter[str] = field(default_factory=Counter)
    first: dict[Key, Attempt] = field(default_factory=dict)
    needing: set[Key] = field(default_factory=set)

    def __getattr__(self, name: str) -> object:
        return getattr(self.generator, name)

    def reply(self, request: Request) -> Reply:
        reply, key = self.generator.reply(request), key_of(request.target)
        sent = len(request.system) + sum(len(each.text) for each in request.messages)
        repeated = len(request.system) + sum(len(each.text) for each in request.messages[:-2])
        tokens = reply.usage.total or round((sent + len(reply.text)) / CHARACTERS_A_TOKEN)
        self.totals["tokens"] += tokens
        self.totals["tokens that can be cached"] += round(repeated / CHARACTERS_A_TOKEN)
        if key in self.first:
            self.totals.update({"requests to strengthen": 1, "tokens to strengthen": tokens})
        elif request.turn > request.round:
            self.needing.add(key)
        return reply


@dataclass(frozen=True, kw_only=True)
class WatchedJudge(AttemptJudge):
    first: dict[Key, Attempt]

    def attempt(self, test: GeneratedTest, known: Coverage) -> Attempt:
        attempt = super().attempt(test, known)
        if attempt.verdict and attempt.verdict.accepted:
            self.first.setdefault(key_of(test.target), attempt)
        return attempt


def planted(repo: Repo, files: Files, cases: Selection, mutants: list[Mutant]) -> Outcomes:
    if not mutants:
        return {}
    with repo.harnesses.borrow() as harness:
        harness.stage(files)
        runner = runner_for(harness, cases, run_afresh(harness, cases))
        return {m: runner.trial(m, mutants[at:]).outcome for at, m in enumerate(mutants)}


def outcomes_of(repo: Repo, attempt: Attempt, mutants: list[Mutant]) -> Outcomes:
    assert attempt.candidate and attempt.verdict
    known: Outcomes = {trial.mutant: trial.outcome for trial in attempt.verdict.trials}
    left = [mutant for mutant in mutants if mutant not in known]
    known |= planted(repo, attempt.candidate.files, attempt.candidate.selection, left)
    return {mutant: known[mutant] for mutant in mutants}


def strength(run: RepoRun, attempt: Attempt, verdict: Verdict, first: Attempt) -> Counter[str]:
    """Of every bug on the test's new lines, how many it fails with, and its first form did."""
    assert attempt.candidate
    repo = run.repo
    with repo.harnesses.borrow() as harness:
        harness.stage(attempt.candidate.files)
        functions = functions_run_by(harness, attempt.candidate, verdict.ran, verdict.gain)
    mutants = [mutant for each in functions for mutant in each.on_new_lines]
    now = outcomes_of(repo, attempt, mutants)
    is_replaced = first.text != attempt.text
    before = outcomes_of(repo, first, mutants) if is_replaced else now
    counts = Counter({"tests replaced by a stronger one": int(is_replaced)})
    for when, outcomes in (("", now), (", before strengthening", before)):
        for outcome in outcomes.values():
            if outcome != "unviable":
                kind = {"killed": "caught", "survived": "missed"}.get(outcome, "that crash or hang")
                counts[f"bugs {kind}{when}"] += 1
    return counts


def trial(repo: Repo, job: Job, *, writes: bool) -> Counter[str]:
    name, generator = [*ready_generators(repo, job).items()][-1]
    watched = Watched(generator)
    with repo:
        job, baseline = measured(repo, job)
        run = RepoRun(repo, baseline, Budget(max_tokens=0, max_minutes=0, prices={}))
        judge = run.judge
        run.judge = WatchedJudge(judge.gate, judge.merger, judge.frozen, first=watched.first)
        run.work_on(choose_targets(repo, job, baseline.coverage), name, watched)  # type: ignore[arg-type]
        result, totals = run.finish(), watched.totals
        print("fileScore:", *(result.file_score or ["none"]), sep="  ", flush=True)
        totals.update(targets=len(run.attempts), accepted=len(result.accepted))
        for attempt in run.attempts:
            target, key = attempt.target, key_of(attempt.target)
            verdict = (
                run.ledger.verdicts[attempt.candidate] if attempt.candidate else attempt.verdict
            )
            said = f"{verdict.status} {verdict.reason or ''}" if verdict else "no candidate"
            counts = Counter({"targets with a NEED": int(key in watched.needing)})
            if verdict and verdict.accepted:
                counts += strength(run, attempt, verdict, watched.first[key])
            totals += counts
            print(f"{target.source} {target.symbol}: {said}", dict(+counts), flush=True)
    if writes:
        write_tests(repo, result)
    return totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("config", type=Path)
    parser.add_argument("--limit", type=int, default=4, help="the best-ranked files to take")
    parser.add_argument("--file", nargs="+", default=(), help="sources, from the repo's root")
    parser.add_argument("--record", type=Path, help="where to save the replies")
    parser.add_argument("--write", action="store_true", help="write the accepted tests")
    parser.add_argument("--jobs", type=int, default=1)
    options, plugins = parser.parse_args(), Plugins()
    config = load_config(
        config_file=options.config, root=None, runner=None, sources=(), plugins=plugins
    )
    job = Job(files=options.file, limit=options.limit, record=options.record)
    # With the project's own state, a reply that an earlier trial rejected would be frozen.
    with tempfile.TemporaryDirectory() as state, showing_progress("info"):
        config = config.model_copy(update={"state_dir": state, "repos": config.repos[:1]})
        repo = Repo(config, config.repos[0], plugins, jobs=options.jobs)
        totals = trial(repo, job, writes=options.write)
    print("", *(f"{count:>9,} {what}" for what, count in sorted(totals.items())), sep="\n")


if __name__ == "__main__":
    try:
        main()
    except CovergenError as error:
        sys.exit(str(error))
