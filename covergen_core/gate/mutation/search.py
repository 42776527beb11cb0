"""Step 4: it catches a bug planted on the lines that it newly covers.

Not every kill shows that a test checks a result: `is not None` kills `return None`. So where the
lines have an output mutant, a change of value and not of kind, one of those must be killed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from covergen_core.api import Mutant
from covergen_core.config.schema import MutationSettings
from covergen_core.gate.echoes import sole_result, unchecked_work
from covergen_core.gate.model import Rejection, Trial
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.mutation.sites import Function
from covergen_core.mutation.selection import TOP_LEVEL, describe, shows_output, spread

MOST_FUNCTIONS = 10
_ATTEMPTS_PER_MUTANT_WANTED = 4
_LOOK_AHEAD = 24


class MutantSearch:
    """Plants bugs until the cases have shown their worth, or every chance is spent."""

    def __init__(
        self,
        bench: MutantRunner,
        functions: Sequence[Function],
        *,
        vague: bool,
        expected: set[str] | None,
    ) -> None:
        """`expected` is as `echoes.expected_beyond_given` gives it."""
        self._expected = expected
        self._bench = bench
        self._settings: MutationSettings = bench.harness.repo.settings.mutation
        self._functions = functions
        self._vague = vague
        self._trials: dict[Mutant, Trial] = {}

    @property
    def trials(self) -> tuple[Trial, ...]:
        return tuple(self._trials.values())

    def run(self, *, sample: bool = True) -> Rejection | None:
        """With `sample`, the first function gets its `max_mutants` even after a decisive kill."""
        gained = [f for f in self._functions if f.on_new_lines][:MOST_FUNCTIONS]
        self._hunt([f.on_new_lines for f in gained], sample)
        if not any(trial.tried for trial in self.trials):
            # Lines such as `continue` take no bug, so look at what else ran around them.
            around = [f for f in self._functions if f.has_new_lines] or list(self._functions)
            self._hunt([f.on_run_lines for f in around[:MOST_FUNCTIONS]], sample)
        if self._fault():
            self._retry_time_outs()
        return self._fault() or self._check_direct_results()

    def try_only(self, mutants: Sequence[Mutant]) -> None:
        self._plant(mutants, len(mutants), lambda: False)

    def _hunt(self, groups: Sequence[Sequence[Mutant]], sample: bool) -> None:
        wanted = self._settings.max_mutants
        for group in groups:
            order = spread(group)
            self._plant(order, wanted, lambda: not sample and not self._fault())
            self._plant(filter(shows_output, order), 2 * wanted, self._output_killed)
            if not self._output_tried():
                self._plant(order, wanted, lambda: bool(self._kills()))
            if self._unchecked_work(group):
                self._plant(order, 2 * wanted, lambda: not sole_result(self._kills()))
            if not self._fault() and (self._output_killed() or not self._vague):
                return

    def _plant(self, mutants: Iterable[Mutant], wanted: int, done: Callable[[], bool]) -> None:
        """A mutant that crashes, hangs or does not build is replaced by the next."""
        queue = [m for m in mutants if m not in self._trials][
            : wanted * _ATTEMPTS_PER_MUTANT_WANTED
        ]
        for index, mutant in enumerate(queue):
            if wanted <= 0 or done():
                return
            trial = self._bench.trial(mutant, queue[index : index + _LOOK_AHEAD])
            self._trials[mutant] = trial
            wanted -= trial.tried

    def _retry_time_outs(self) -> None:
        """A busy machine must not cost a test its kill."""
        if not self._bench.harness.repo.harnesses.is_shared:
            return
        for trial in self.trials:
            if trial.outcome == "timeout" and shows_output(trial.mutant) and self._fault():
                self._trials[trial.mutant] = self._bench.trial(trial.mutant, patient=True)

    def _check_direct_results(self) -> Rejection | None:
        """A changed value deep inside can trip a "no error" check, which proves nothing.

        So a test with only vague assertions must notice a change where it looks: in the result
        of a function that it calls itself.
        """
        if not self._vague or not self._settings.min_killed:
            return None
        direct = [f for f in self._functions if f.called_directly and f.symbol != TOP_LEVEL]
        outputs = [m for f in direct[:MOST_FUNCTIONS] for m in f.on_run_lines if shows_output(m)]

        def outcomes() -> set[str]:
            return {self._trials[m].outcome for m in outputs if m in self._trials}

        self._plant(spread(outputs), 2 * self._settings.max_mutants, lambda: "killed" in outcomes())
        if "survived" in outcomes() and "killed" not in outcomes():
            return self._missed(outputs)
        return None

    def _fault(self) -> Rejection | None:
        tried = [trial for trial in self.trials if trial.tried]
        kills, settings = len(self._kills()), self._settings
        if not tried:
            return Rejection("weak_assertions", self._why_none_tried())
        if settings.min_killed and self._output_tried() and not self._output_killed():
            return self._missed([t.mutant for t in tried if shows_output(t.mutant)])
        if kills < min(settings.min_killed, len(tried)) or kills < settings.min_killed_ratio * len(
            tried
        ):
            return self._missed([trial.mutant for trial in tried])
        survivors = [trial.mutant for trial in tried if trial.outcome == "survived"]
        if work := self._unchecked_work(survivors):
            missed = self._missed(work).reason
            return Rejection("weak_assertions", f"it checks only what passes through; {missed}")
        return None

    def _unchecked_work(self, unnoticed: Sequence[Mutant]) -> list[Mutant]:
        if not self._settings.min_killed:
            return []
        return unchecked_work(
            self._bench.harness.document, self._kills(), unnoticed, self._expected
        )

    def _missed(self, mutants: Sequence[Mutant]) -> Rejection:
        trials = (self._trials.get(mutant) for mutant in mutants)
        survivor = next(trial for trial in trials if trial and trial.outcome == "survived")
        tried, kills = sum(trial.tried for trial in self.trials), len(self._kills())
        verdict = f"it catches {kills} of {tried} planted bugs"
        if kills and shows_output(survivor.mutant) and not self._output_killed():
            verdict += ", but no changed result"
        place = f"{survivor.mutant.source}:{survivor.line}"
        reason = f"{verdict}: it still passes with {describe(survivor.mutant)} at {place}"
        return Rejection("weak_assertions", reason)

    def _why_none_tried(self) -> str:
        outcomes = {trial.outcome for trial in self.trials}
        if "timeout" in outcomes:
            return "no planted bug could be judged in time; raise mutation.timeout_ms if it is low"
        if "crashed" in outcomes:
            return "every planted bug crashed the code, so nothing shows that it checks a result"
        return (
            "no bug can be planted on the lines that it runs; allow_no_mutants accepts such tests"
        )

    def _kills(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.outcome == "killed"]

    def _output_tried(self) -> bool:
        return any(trial.tried and shows_output(trial.mutant) for trial in self.trials)

    def _output_killed(self) -> bool:
        return any(shows_output(trial.mutant) for trial in self._kills())
