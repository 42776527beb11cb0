"""Runs cases against one mutant, and says whether a failure was a kill."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from covergen_core.api import CovergenError, Document, Language, Mutant, RunResult, Selection
from covergen_core.gate.model import MutantOutcome, Trial
from covergen_core.gate.results import is_failure, results_by_case
from covergen_core.repo.harness import CANARY, Harness, Plan
from covergen_core.syntax.text import line_map

_SLOWDOWN = 5
_LEAST_WARM_SECONDS = 2.0
_LEAST_COLD_SECONDS = 10.0
_PATIENCE = 3
_NOT_CODE = ")]} covergen canary ({[\n"


@lru_cache(maxsize=16)
def _reflects(language: Language, spec: Document) -> bool:
    return language.reflects(spec)


@dataclass(frozen=True)
class MutantRunner:
    """Staged cases that are known to pass, and how long they take."""

    harness: Harness
    selections: tuple[Selection, ...]
    seconds: float
    warm: bool
    on_disk: bool = False
    """For cases that run the source in another process, which sees only what is in its file."""
    env: Mapping[str, str] = field(default_factory=dict)

    def trial(
        self, mutant: Mutant, upcoming: Sequence[Mutant] = (), *, patient: bool = False
    ) -> Trial:
        """A `patient` trial has the machine to itself, and more time."""
        plan = replace(
            self._plan(_PATIENCE if patient else 1), upcoming=tuple(upcoming), alone=patient
        )
        outcome, killers = self._outcome(self._run(plan, mutant), mutant)
        if outcome == "survived" and mutant.tripwire is not None:
            wired = replace(mutant, replacement=mutant.tripwire, tripwire=None)
            if self._outcome(self._run(plan, wired), wired)[0] == "survived":
                outcome = "unviable"  # No value that it could change ever came by.
        if outcome == "killed" and self._can_read_mutants():
            killers -= self._reading_the_source(plan, mutant)
            outcome = "killed" if killers else "survived"
        if outcome in ("killed", "crashed"):
            self.harness.proven_sources.add(mutant.source)
        return Trial(mutant, self.users_line(mutant), outcome, killers)

    def prove_loaded(self, source: str) -> None:
        """Before mutants count as survivors, show that the cases load the file they went into."""
        if source not in self.harness.proven_sources and not self.loads(source):
            raise CovergenError(
                f"The tests still pass with {source} broken, so they load it from somewhere else "
                "(an installed copy, a build folder or a cache) or ignore its errors.",
                "Make the tests import the sources under the root, or try --sandbox bubblewrap.",
            )
        self.harness.proven_sources.add(source)

    def loads(self, source: str) -> bool:
        document = self.harness.document(source)
        canary = Mutant(
            source=source,
            line=1,
            operator=CANARY,
            start=0,
            end=len(document.data),
            original=document.text,
            replacement=_NOT_CODE,
        )
        return self._outcome(self._run(self._plan(_PATIENCE), canary), canary)[0] != "survived"

    def users_line(self, mutant: Mutant) -> int:
        if mutant.source not in self.harness.staged:
            return mutant.line
        staged = self.harness.document(mutant.source).text
        return line_map(staged, self.harness.repo.text(mutant.source)).get(mutant.line, mutant.line)

    def _can_read_mutants(self) -> bool:
        repo, specs = self.harness.repo, (each.spec for each in self.selections)
        if self.on_disk or not repo.runner.plants_mutants:
            return True
        return any(_reflects(repo.language, self.harness.document(spec)) for spec in specs)

    def _plan(self, patience: int) -> Plan:
        most = self.harness.repo.settings.mutation.timeout_ms / 1000
        cold = _SLOWDOWN * self.seconds + _LEAST_COLD_SECONDS
        usual = _SLOWDOWN * self.seconds + _LEAST_WARM_SECONDS
        return Plan(
            selection=self.selections,
            timeout=min(most, patience * usual),
            cold_timeout=min(most, patience * (cold if self.warm else usual)),
            env=self.env,
            cold=self.on_disk or bool(self.env),
            on_disk=self.on_disk,
        )

    def _run(self, plan: Plan, mutant: Mutant) -> RunResult:
        self.harness.workspace.reset_home()
        return self.harness.run(replace(plan, mutant=mutant)).result

    def _outcome(self, result: RunResult, mutant: Mutant) -> tuple[MutantOutcome, frozenset[str]]:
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
        if not results or any(map(is_failure, results)):
            return "crashed", frozenset()
        others_fail = any(map(is_failure, result.cases))
        return "crashed" if result.exit_code and not others_fail else "survived", frozenset()

    def _reading_the_source(self, plan: Plan, mutant: Mutant) -> frozenset[str]:
        """The cases that also fail when the same span is rewritten to no effect."""
        text = mutant.control or self.harness.repo.language.control(mutant)
        control = replace(mutant, replacement=text, tripwire=None)
        return self._outcome(self._run(plan, control), control)[1]
