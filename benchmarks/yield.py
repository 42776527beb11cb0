"""How many targets end in an accepted test, given a model's recorded replies to our prompts.

    python benchmarks/yield.py PROJECT... --recordings DIR [--pending DIR]

Each project's replies are in a folder of DIR that has the project's name. With --pending, every
prompt that has no reply yet is written out: answer those and run again, until none is left.
The projects are not changed.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from covergen_core.api import Check, CovergenError, Reply, Request, Target
from covergen_core.cli.progress import showing_progress
from covergen_core.config.load import load_config
from covergen_core.config.schema import SegmentSettings
from covergen_core.gate.model import Verdict
from covergen_core.generators.command import transcript
from covergen_core.generators.recording import Recording
from covergen_core.loop.budget import Budget
from covergen_core.loop.job import Job, choose_targets, measured
from covergen_core.loop.repo_run import RepoRun
from covergen_core.plugins import Plugins
from covergen_core.repo.repo import Repo

CHARACTERS_A_TOKEN = 3.5
PENDING = ".prompt.txt"


@dataclass
class Trial:
    """One target: what was asked and answered, and how it ended."""

    answered: list[tuple[Request, Reply]] = field(default_factory=list)
    waiting: Request | None = None
    verdict: Verdict | None = None
    superseded: bool = True
    """Whether another target's test covered all of its lines first."""

    @property
    def accepted(self) -> bool:
        return self.verdict is not None and self.verdict.accepted

    @property
    def outcome(self) -> str:
        if self.superseded:
            return "covered by another target's test"
        if self.waiting:
            return f"waiting for reply {self.waiting.turn + 1}"
        if self.verdict is None:
            return "no candidate"
        why = f": {self.verdict.reason}" if self.verdict.reason else ""
        return f"{self.verdict.status} at reply {len(self.answered)}{why}"


class WatchedReplay:
    concurrency = 1
    converses = True

    def __init__(self, recording: Recording, trials: dict[Target, Trial]) -> None:
        self._recording, self._trials = recording, trials

    def check(self) -> list[Check]:
        return []

    def reply(self, request: Request) -> Reply:
        reply, trial = self._recording.read(request), self._trials[request.target]
        if reply is None:
            trial.waiting = request
            return Reply(text="")
        trial.answered.append((request, reply))
        return reply


def replay(root: Path, recording: Recording, options: argparse.Namespace) -> dict[Target, Trial]:
    plugins = Plugins()
    config = load_config(config_file=None, root=root, runner=None, sources=(), plugins=plugins)
    # With the project's own state, a reply that an earlier trial rejected would be frozen.
    with tempfile.TemporaryDirectory() as state:
        segments = SegmentSettings(max_per_file=options.per_file)
        changes = {"state_dir": state, "segments": segments, "repos": config.repos[:1]}
        config = config.model_copy(update=changes)
        with Repo(config, config.repos[0], plugins, jobs=options.jobs) as repo:
            job, baseline = measured(repo, Job(limit=options.files))
            trials = {target: Trial() for target in choose_targets(repo, job, baseline.coverage)}
            run = RepoRun(repo, baseline, Budget(max_tokens=0, max_minutes=0, prices={}))
            run.work_on(list(trials), "replay", WatchedReplay(recording, trials))
            run.finish()
    for attempt in run.attempts:
        trial = trials[attempt.target]
        trial.superseded = False
        trial.verdict = (
            run.ledger.verdicts[attempt.candidate] if attempt.candidate else attempt.verdict
        )
    return trials


def write_pending(folder: Path, recording: Recording, trials: list[Trial]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob(f"*{PENDING}"):
        stale.unlink()
    for request in (trial.waiting for trial in trials if trial.waiting and not trial.superseded):
        reply = recording.file_for(request)
        reply.parent.mkdir(parents=True, exist_ok=True)
        (folder / "system.txt").write_text(request.system + "\n", encoding="utf-8")
        name = reply.relative_to(recording.folder).with_suffix("").as_posix().replace("/", "--")
        head = f"The system prompt is in system.txt. Write the next reply to: {reply}\n\n"
        (folder / f"{name}{PENDING}").write_text(head + transcript(request.messages), "utf-8")


def summary(name: str, everything: list[Trial]) -> str:
    trials = [trial for trial in everything if not trial.superseded]
    accepted = [trial for trial in trials if trial.accepted]
    first = [trial for trial in accepted if trial.answered[-1][0].round == 0]
    rows = [
        f"{name}: {len(trials)} targets, and {len(everything) - len(trials)} that others covered",
        f"  waiting for a reply    {sum(trial.waiting is not None for trial in trials)}",
        f"  first-round yield      {share(len(first), len(trials))}",
        f"  final yield            {share(len(accepted), len(trials))}",
    ]
    exchanges = [each for trial in everything for each in trial.answered]
    if accepted:
        tokens = sum(tokens_of(*each) for each in exchanges) / len(accepted)
        counted = all(reply.usage.total for _, reply in exchanges)
        note = "" if counted else f" (estimated, at {CHARACTERS_A_TOKEN} characters a token)"
        rows.append(f"  tokens a kept test     {tokens:,.0f}{note}")
    requests = [request for request, _ in exchanges]
    requests += [trial.waiting for trial in everything if trial.waiting]
    for label, later in (("first prompts", False), ("later prompts", True)):
        if shares := [cacheable(each) for each in requests if bool(each.turn) == later]:
            spread = f"{min(shares):.0%} to {max(shares):.0%}"
            median = statistics.median(shares)
            rows.append(f"  cacheable, {label}  median {median:.0%} of characters ({spread})")
    return "\n".join(rows)


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "no targets"


def length_of(request: Request) -> int:
    return len(request.system) + sum(len(each.text) for each in request.messages)


def tokens_of(request: Request, reply: Reply) -> float:
    return reply.usage.total or (length_of(request) + len(reply.text)) / CHARACTERS_A_TOKEN


def cacheable(request: Request) -> float:
    """The share of it with which an earlier request began too."""
    sent_before = len(request.system) + sum(len(each.text) for each in request.messages[:-2])
    return sent_before / length_of(request)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--recordings", type=Path, required=True)
    parser.add_argument("--pending", type=Path, help="where to write the unanswered prompts")
    parser.add_argument("--files", type=int, default=4, help="the best-ranked files of a project")
    parser.add_argument("--per-file", type=int, default=5, help="the largest gaps of a file")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    results: dict[str, list[Trial]] = {}
    for root in map(Path.resolve, options.projects):
        recording = Recording(options.recordings.absolute() / root.name)
        with showing_progress("warning"):
            trials = replay(root, recording, options)
        for target, trial in trials.items():
            print(f"{root.name} {target.source} {target.symbol}: {trial.outcome}", flush=True)
        results[root.name] = list(trials.values())
        if options.pending:
            write_pending(options.pending / root.name, recording, results[root.name])
    results["all"] = [trial for trials in results.values() for trial in trials]
    print("", *(summary(name, trials) for name, trials in results.items()), sep="\n")


if __name__ == "__main__":
    try:
        main()
    except CovergenError as error:
        sys.exit(str(error))
