"""Plants bugs until a test has shown that it checks a result, or has had every chance to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from covergen_core.api import Assertion, Mutant
from covergen_core.gate.model import Rejection, Trial
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.mutation.score import SIDE_EFFECTS, killed, missed, weakness
from covergen_core.gate.mutation.sites import Function
from covergen_core.gate.shapes import checks_a_value, is_vague
from covergen_core.mutation.selection import TOP_LEVEL, describe, shows_output, spread

_MOST_FUNCTIONS = 10
_MOST_CONTROLS = 3
_FURTHER_CHANCES = 10
"""The least number of mutants, beyond the sample, that a test meets before it is called weak."""
_ATTEMPTS_PER_MUTANT_WANTED = 4
_LOOK_AHEAD = 24


class MutantSearch:
    def __init__(
        self, runner: MutantRunner, functions: Sequence[Function], assertions: Sequence[Assertion]
    ) -> None:
        self._runner = runner
        self._functions = functions
        self._settings = runner.harness.repo.settings.mutation
        self._further = max(_FURTHER_CHANCES, 2 * self._settings.max_mutants)
        self._vague = is_vague(assertions)
        self._checks_values = checks_a_value(assertions)
        self._trials: dict[Mutant, Trial] = {}

    @property
    def trials(self) -> tuple[Trial, ...]:
        return tuple(self._trials.values())

    def run(self, *, sample: bool = False) -> Rejection | None:
        """With `sample`, it plants `max_mutants` even after a decisive kill, for the score."""
        self._search([f.on_new_lines for f in self._functions if f.on_new_lines], sample)
        if not any(trial.tried for trial in self.trials):
            # Lines such as `continue` take no bug, so use the other lines that ran around them.
            around = [f for f in self._functions if f.has_new_lines] or self._functions
            self._search([f.on_run_lines for f in around], sample)
        if self._weakness() and self._misses_only_side_effects():
            # The result of a call such as `validate(x)` is the error that the callee raises.
            errors = (m for f in self._functions for m in f.on_run_lines if m.role == "error")
            self._plant(errors, self._further, self._is_proven)
        for trial in self.trials:
            if trial.outcome == "timeout" and shows_output(trial.mutant) and self._weakness():
                # A busy machine must not cost a test its kill.
                self._trials[trial.mutant] = self._runner.trial(trial.mutant, patient=True)
        return self._weakness() or self._unchecked_direct_result()

    def require_one_of(self, mutants: Sequence[Mutant]) -> Rejection | None:
        self._plant(mutants, len(mutants), lambda: False)
        if killed(self.trials):
            return None
        return Rejection("weak_assertions", f"like the suite, it misses {describe(mutants[0])}")

    def needs_bugs_on_disk(self) -> bool:
        """Whether the bugs of some function went unnoticed only because they never ran."""
        unnoticed = {t.mutant for t in self.trials if not t.noticed}
        suspects = [f for f in self._functions if unnoticed.intersection(f.on_run_lines)]
        return any(
            self._runner.runs_only_on_disk(f.on_run_lines) for f in suspects[:_MOST_CONTROLS]
        )

    def _search(self, by_function: Sequence[Sequence[Mutant]], sample: bool) -> None:
        for mutants in by_function[:_MOST_FUNCTIONS]:
            order = spread(mutants)
            self._plant(order, self._settings.max_mutants, lambda: not sample and self._is_proven())
            self._plant(filter(shows_output, order), self._further, self._has_killed_an_output)
            if not killed(self.trials) and not self._outputs():
                self._plant(order, self._further, lambda: bool(killed(self.trials)))
            if self._checks_values and self._misses_only_side_effects():
                self._plant(order, self._further, self._is_proven)
            if self._is_proven() and (self._has_killed_an_output() or not self._vague):
                return

    def _plant(self, mutants: Iterable[Mutant], wanted: int, done: Callable[[], bool]) -> None:
        """A mutant that crashes, hangs or does not build is replaced by the next."""
        untried = [mutant for mutant in mutants if mutant not in self._trials]
        queue = untried[: wanted * _ATTEMPTS_PER_MUTANT_WANTED]
        for index, mutant in enumerate(queue):
            if wanted <= 0 or done():
                return
            trial = self._runner.trial(mutant, queue[index : index + _LOOK_AHEAD])
            self._trials[mutant] = trial
            wanted -= trial.tried

    def _unchecked_direct_result(self) -> Rejection | None:
        """A changed value deep inside can trip a "no error" check, which proves nothing.

        So a test with only vague assertions must notice a change in the result of a function that
        it calls itself.
        """
        if not (self._vague and self._settings.min_killed):
            return None
        direct = [f for f in self._functions if f.called_directly and f.symbol != TOP_LEVEL]
        outputs = [m for f in direct[:_MOST_FUNCTIONS] for m in f.on_run_lines if shows_output(m)]

        def own() -> list[Trial]:
            return [self._trials[mutant] for mutant in outputs if mutant in self._trials]

        self._plant(spread(outputs), self._further, lambda: bool(killed(own())))
        if not killed(own()) and any(trial.tried for trial in own()):
            return missed(self.trials, own())
        return None

    def _weakness(self) -> Rejection | None:
        return weakness(self.trials, self._settings, checks_values=self._checks_values)

    def _is_proven(self) -> bool:
        return not self._weakness()

    def _outputs(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.tried and shows_output(trial.mutant)]

    def _has_killed_an_output(self) -> bool:
        return bool(killed(self._outputs()))

    def _misses_only_side_effects(self) -> bool:
        operators = {trial.mutant.operator for trial in self._outputs()}
        return bool(operators) and operators <= set(SIDE_EFFECTS) and not killed(self._outputs())
