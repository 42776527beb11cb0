"""Runs cases against one mutant, and says whether a failure was a kill."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from covergen_core.api import CovergenError, Document, Language, Mutant, Selection
from covergen_core.gate.model import MutantOutcome, Trial
from covergen_core.gate.results import is_failure, results_by_case
from covergen_core.mutation.selection import shows_output
from covergen_core.repo.harness import CANARY, Harness, Plan
from covergen_core.syntax.text import line_map

NOT_CODE = ")]} covergen canary ({[\n"

_SLOWDOWN = 5
_LEAST_WARM_SECONDS = 2.0
_LEAST_COLD_SECONDS = 10.0
_PATIENCE = 3
_PROBES = 2


@dataclass(frozen=True)
class MutantRunner:
    """Staged cases that are known to pass, and how long they take."""

    harness: Harness
    selections: tuple[Selection, ...]
    seconds: float
    warm: bool
    writes_files: bool = False
    """Whether mutants go into the workspace's files, even if the runner can plant them unseen."""
    env: Mapping[str, str] = field(default_factory=dict)
    _trials: dict[Mutant, Trial] = field(default_factory=dict, init=False)
    _seen_to_run: set[Mutant] = field(default_factory=set, init=False)

    def on_disk(self) -> MutantRunner:
        return replace(self, writes_files=True)

    def trial(
        self, mutant: Mutant, upcoming: Sequence[Mutant] = (), *, patient: bool = False
    ) -> Trial:
        """A `patient` trial runs again, with the machine to itself and more time."""
        if patient or mutant not in self._trials:
            plan = self._plan(_PATIENCE if patient else 1)
            self._trials[mutant] = self._try(
                mutant, replace(plan, upcoming=tuple(upcoming), alone=patient)
            )
        return self._trials[mutant]

    def killers(self, mutant: Mutant, upcoming: Sequence[Mutant] = ()) -> frozenset[str]:
        """Those of its trial, without the run that tells a survivor from a bug that cannot show."""
        if mutant in self._trials:
            return self._trials[mutant].killers
        plan = replace(self._plan(1), upcoming=tuple(upcoming))
        outcome, cases = self._outcome(mutant, plan)
        if outcome != "killed":
            return frozenset()
        return cases - self._reading_the_source(mutant, plan)

    def runs_only_on_disk(self, mutants: Sequence[Mutant]) -> bool:
        """The control for survivors, given the mutants on the lines that ran of one function.

        A child process, or a decorator that recompiles a function from its source, never sees a
        bug that was planted in memory.
        """
        if self.writes_files or not self.harness.repo.runner.plants_mutants:
            return False
        if self._seen_to_run.intersection(mutants):
            return False
        probes = sorted(mutants, key=lambda m: (m.tripwire is None, not shows_output(m)))[:_PROBES]
        if not probes or self._sees_run(probes):
            return False
        return self.on_disk()._sees_run(probes) or not self._loads(probes[0].source)

    def prove_loaded(self, source: str) -> None:
        """Before a test is blamed for survivors, show that it loads the file that holds them."""
        if source not in self.harness.proven_sources and not self._loads(source):
            raise CovergenError(
                f"The tests still pass with {source} broken, so they load it from somewhere else "
                "(an installed copy, a build folder or a cache) or ignore its errors.",
                "Make the tests import the sources under the root, or try --sandbox bubblewrap.",
            )

    def _loads(self, source: str) -> bool:
        document = self.harness.document(source)
        canary = Mutant(
            source=source,
            line=1,
            operator=CANARY,
            start=0,
            end=len(document.data),
            original=document.text,
            replacement=NOT_CODE,
        )
        if loads := self._outcome(canary, self._plan(_PATIENCE))[0] != "survived":
            self.harness.proven_sources.add(source)
        return loads

    def _sees_run(self, mutants: Sequence[Mutant]) -> bool:
        return any(self.trial(mutant).mutant in self._seen_to_run for mutant in mutants)

    def _try(self, mutant: Mutant, plan: Plan) -> Trial:
        outcome, killers = self._outcome(mutant, plan)
        ran = outcome in ("killed", "crashed")
        if outcome == "survived" and mutant.tripwire is not None:
            ran = self._outcome(_rewritten(mutant, mutant.tripwire), plan)[0] != "survived"
            if not ran:
                outcome = "unviable"  # The code met no value that this mutant could change.
        if outcome == "killed":
            killers -= self._reading_the_source(mutant, plan)
            ran, outcome = bool(killers), "killed" if killers else "survived"
        if ran:
            self._seen_to_run.add(mutant)
            self.harness.proven_sources.add(mutant.source)
        killers = killers if outcome == "killed" else frozenset()
        return Trial(mutant, self._line_in_users_file(mutant), outcome, killers)

    def failing(self, mutant: Mutant, upcoming: Sequence[Mutant] = ()) -> frozenset[str]:
        """The cases that fail with it in two runs, by a check or by an error alike."""
        first = self._outcome(mutant, replace(self._plan(1), upcoming=tuple(upcoming)))[1]
        again = replace(self._plan(_PATIENCE), alone=True)
        both = first and first & self._outcome(mutant, again)[1]
        return both and both - self._reading_the_source(mutant, again)

    def _reading_the_source(self, mutant: Mutant, plan: Plan) -> frozenset[str]:
        """A case that also fails after a harmless rewrite only checks the source's text."""
        if not self._can_read_mutants():
            return frozenset()
        harmless = mutant.control or self.harness.repo.language.control(mutant)
        outcome, cases = self._outcome(_rewritten(mutant, harmless), plan)
        return cases if outcome == "killed" else frozenset()

    def _outcome(self, mutant: Mutant, plan: Plan) -> tuple[MutantOutcome, frozenset[str]]:
        """With the cases that killed it, or else those that crashed."""
        self.harness.workspace.reset_home()
        result = self.harness.run(replace(plan, mutant=mutant)).result
        counts = ("failed", "wrong_error") if mutant.role == "error" else ("failed",)
        by_case = {
            name: results
            for selection in self.selections
            for name, results in results_by_case(
                result, selection, self.harness.written_cases(selection.spec)
            ).items()
        }
        results = [each for results in by_case.values() for each in results]
        if result.timed_out:
            return "timeout", frozenset()
        if killers := {n for n, rs in by_case.items() if any(r.outcome in counts for r in rs)}:
            return "killed", frozenset(killers)
        if result.broken and not results:
            return "unviable", frozenset()
        failing = {name for name, each in by_case.items() if any(map(is_failure, each))}
        if failing or not results:
            return "crashed", frozenset(failing)
        others_fail = any(map(is_failure, result.cases))
        return "crashed" if result.exit_code and not others_fail else "survived", frozenset()

    def _plan(self, patience: int) -> Plan:
        most = self.harness.repo.settings.mutation.timeout_ms / 1000
        cold = _SLOWDOWN * self.seconds + _LEAST_COLD_SECONDS
        usual = _SLOWDOWN * self.seconds + _LEAST_WARM_SECONDS
        return Plan(
            selection=self.selections,
            timeout=min(most, patience * usual),
            cold_timeout=min(most, patience * (cold if self.warm else usual)),
            env=self.env,
            cold=self.writes_files or bool(self.env),
            on_disk=self.writes_files,
        )

    def _can_read_mutants(self) -> bool:
        repo, specs = self.harness.repo, (each.spec for each in self.selections)
        if self.writes_files or not repo.runner.plants_mutants:
            return True
        return any(_reflects(repo.language, self.harness.document(spec)) for spec in specs)

    def _line_in_users_file(self, mutant: Mutant) -> int:
        if mutant.source not in self.harness.staged:
            return mutant.line
        staged = self.harness.document(mutant.source).text
        return line_map(staged, self.harness.repo.text(mutant.source)).get(mutant.line, mutant.line)


def _rewritten(mutant: Mutant, replacement: str) -> Mutant:
    return replace(mutant, replacement=replacement, tripwire=None)


@lru_cache(maxsize=16)
def _reflects(language: Language, spec: Document) -> bool:
    return language.reflects(spec)
