"""One copy of a fixture, with the one baseline and workspace that its scenarios share."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

from covergen_core.api import MergeError, Target
from covergen_core.config.schema import GateSettings, MutationSettings
from covergen_core.gate.judge import Gate
from covergen_core.gate.ledger import Ledger
from covergen_core.gate.model import Assembly, Candidate, Rejection, Verdict
from covergen_core.index.baselines import measure_baseline
from covergen_core.loop.spec_merger import SpecMerger
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Plan, Run
from covergen_core.repo.repo import Repo
from covergen_core.targets.placement import Placement
from covergen_core.testing.hook_monitor import MonitoredAdapter, summary
from covergen_core.testing.manifest import Fixture
from covergen_core.testing.results import Nonconformance

# The least that still takes a candidate through every check.
GATE = GateSettings(k=2, confirm_runs=1, timeout_ms=300_000, baseline_timeout_ms=600_000)
MUTATION = MutationSettings(max_mutants=1)
QUICK: dict[str, Any] = {
    "gate": GATE.model_copy(update={"k": 1, "confirm_runs": 0}),
    "mutation": MUTATION.model_copy(update={"enabled": False}),
}
"""For scenarios that are about something else than repeats and mutants."""

Snapshot = dict[str, tuple[int, int, int]]


class KitSession:
    def __init__(self, repo: Repo, adapter: MonitoredAdapter, fixture: Fixture) -> None:
        self.repo = repo
        self.adapter = adapter
        self.fixture = fixture
        self.kit = fixture.manifest
        self.merger = SpecMerger(repo)
        self.before = self.snapshot()
        self._candidates: dict[str, Candidate] = {}
        self._verdicts: dict[str, Verdict] = {}

    @cached_property
    def baseline(self) -> Baseline:
        return measure_baseline(self.repo, refresh=True, save=False)

    @cached_property
    def gate(self) -> Gate:
        return Gate(self.repo, self.baseline)

    def candidate(self, name: str, text: str = "") -> Candidate:
        """`kit/<name>.txt` or `text`, tidied and merged as a generator's reply is."""
        if name not in self._candidates:
            source, spec = self.kit.source, self.kit.spec
            if name == "good_new":
                source = self.kit.unloaded
                spec = Placement(self.repo).spec_for(source)
            target = Target(source=source, symbol="", spec=spec, lines=range(0), uncovered=())
            try:
                test = self.merger.tidied(target, text or self.fixture.text(name))
                self._candidates[name] = self.merger.candidate(test)
            except Rejection as rejection:
                problem = f"kit/{name}.txt never reached the gate: {rejection.reason}."
                raise Nonconformance("Language.merge and Language.cases", problem) from None
        return self._candidates[name]

    def assemble(self, *names: str) -> Assembly:
        try:
            return self.merger.assemble([self.candidate(name) for name in names])
        except MergeError as error:
            problem = f"The candidates {', '.join(names)} cannot share a spec: {error}"
            raise Nonconformance("Language.merge", problem) from error

    def verdict(self, name: str) -> Verdict:
        """From the checks that a candidate faces alone."""
        if name not in self._verdicts:
            self._verdicts[name] = self.judge(name)
        return self._verdicts[name]

    def judge(self, name: str) -> Verdict:
        return self.gate.judge(self.candidate(name), self.baseline.coverage)

    def verified(self, names: Sequence[str]) -> list[Verdict]:
        """From those checks, then confirmation and the suite."""
        ledger = Ledger(self.gate)
        for name in names:
            ledger.enter(self.candidate(name), self.verdict(name))
        ledger.verify(self.merger.assemble, None)
        return [ledger.verdicts[self.candidate(name)] for name in names]

    def run(self, files: Files, **plan: Any) -> Run:
        with self.repo.harnesses.borrow() as harness:
            harness.stage(files)
            return harness.run(replace(Plan(timeout=GATE.timeout_ms / 1000), **plan))

    @contextmanager
    def settings(self, **changes: Any) -> Iterator[None]:
        usual = self.gate
        self.gate = Gate(self.repo.with_settings(**changes), self.baseline)
        try:
            yield
        finally:
            self.gate = usual

    @contextmanager
    def reopened(self, files: Files, **gate: Any) -> Iterator[Repo]:
        """The project as a command finds it once the user has saved `files`."""
        old = self.repo
        old.close_workspaces()
        with ExitStack() as undo:
            for path, data in files.items():
                file = old.root / path
                for folder in reversed([each for each in file.parents if not each.exists()]):
                    folder.mkdir()
                    undo.callback(folder.rmdir)
                if file.exists():
                    stat = file.stat()
                    undo.callback(os.utime, file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
                    undo.callback(file.write_bytes, file.read_bytes())
                else:
                    undo.callback(file.unlink)
                file.write_bytes(data or b"")
            changes = QUICK | {"gate": QUICK["gate"].model_copy(update=gate)}
            settings = old.settings.model_copy(update=changes)
            yield undo.enter_context(Repo(old.config, settings, old.plugins, jobs=1, cold=True))

    def last_cold_run(self) -> str:
        result = self.adapter.last.get("run")
        return summary(result) if result else ""

    def snapshot(self) -> Snapshot:
        """Every file of the project, installed dependencies included."""
        root = self.repo.root
        state = root / self.repo.config.state_dir
        facts = ((path, path.lstat()) for path in root.rglob("*") if not path.is_relative_to(state))
        return {
            path.relative_to(root).as_posix(): (
                (stat.st_mode, 0, 0)
                if path.is_dir()
                else (stat.st_mode, stat.st_size, stat.st_mtime_ns)
            )
            for path, stat in facts
        }
