"""The checks that one candidate faces alone. Survivors then face `together`."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from covergen_core.api import Assertion, Case, CovergenError, Selection
from covergen_core.coverage.model import Coverage
from covergen_core.gate.checks.assertions_run import cases_that_check_nothing
from covergen_core.gate.checks.passes import check_passes, time_limit
from covergen_core.gate.checks.pollution import check_home, littering, new_litter
from covergen_core.gate.checks.rules import check_rules, own_assertions, shape_fault
from covergen_core.gate.checks.validates import Validation
from covergen_core.gate.echoes import expected_beyond_given
from covergen_core.gate.gain import gain_over, raised, with_room
from covergen_core.gate.hosted import idle_on_a_service
from covergen_core.gate.model import Candidate, Gain, Rejection, Trial, Verdict
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.mutation.search import MutantSearch
from covergen_core.gate.mutation.sites import functions_run
from covergen_core.gate.repeats import check_repeats
from covergen_core.mutation.selection import describe, shows_output
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.harness import Files, Harness, Plan, Run
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import words

log = logging.getLogger(__name__)


class Gate:
    """`base` is how the tree differed when `baseline` was measured."""

    def __init__(self, repo: Repo, baseline: Baseline, base: Files | None = None) -> None:
        self.repo = repo
        self.baseline = baseline
        self.base = base or {}
        self.validation = Validation(self.base)
        self._specs_alone: dict[str, Run | None] = {}

    @property
    def lanes(self) -> int:
        """How many candidates it can judge at once."""
        return self.repo.harnesses.size

    def judge(self, candidate: Candidate, known: Coverage) -> Verdict:
        """`known` is the baseline's coverage, raised by the candidates accepted so far."""
        started, verdict = time.monotonic(), Verdict()
        try:
            with self.repo.harnesses.borrow() as harness:
                harness.stage(candidate.files)
                for verdict in self._checks(harness, candidate, known):  # noqa: B007
                    pass
        except Rejection as rejection:
            verdict = rejected(verdict, rejection)
        except CovergenError as error:
            verdict = replace(verdict, status="error", reason=" ".join(str(error).split("\n")))
        except OSError:
            raise
        except Exception as error:
            verdict = internal_error(error)
        return replace(verdict, seconds=time.monotonic() - started)

    def gain_of(self, candidate: Candidate, ran: Coverage, known: Coverage) -> Gain:
        alone = self._specs_alone.get(candidate.spec)
        if alone and alone.coverage:
            known = raised(known, alone.coverage)
        return gain_over(known, ran, self.repo.settings.gate.gain)

    def _checks(self, harness: Harness, candidate: Candidate, known: Coverage) -> Iterator[Verdict]:
        """Yields the evidence as it grows, so that a rejection carries all that came before."""
        spec = harness.document(candidate.spec)
        assertions = own_assertions(self.repo, candidate, spec)
        verdict = Verdict(assertions=tuple(dict.fromkeys(each.name for each in assertions)))
        yield verdict
        warnings = check_rules(self.repo, candidate, spec)

        passes = check_passes(harness, self.baseline, candidate, self._measured(candidate))
        yield (verdict := replace(verdict, ran=passes.ran, warnings=(*warnings, *passes.warnings)))

        check_home(harness, self.baseline, candidate, passes.ran)
        alone = self._spec_alone(harness, candidate)
        if litter := new_litter(
            self.baseline, set(passes.litter).difference(alone.litter if alone else ())
        ):
            raise littering(litter)

        yield (verdict := replace(verdict, gain=self.gain_of(candidate, passes.ran, known)))
        self._require_gain(candidate, verdict)

        self._require_reach(harness, candidate, assertions)
        shape = shape_fault(assertions, self.repo.settings.disable_rules)
        if self.repo.settings.mutation.enabled or candidate.must_catch:
            bench = MutantRunner(harness, (candidate.selection,), passes.seconds, passes.warm)
            trials, fault = self._plant_bugs(bench, candidate, verdict, assertions)
            yield (verdict := replace(verdict, trials=trials))
            if fault:
                raise Rejection(shape.status, f"{shape.reason}; {fault.reason}") if shape else fault
            idle = self._idle_cases(bench, candidate, trials, assertions)
            if idle and candidate.generated:
                raise Rejection("weak_assertions", f"`{idle[0]}` catches no planted bug", "", idle)
            said = (f"`{name}` caught no planted bug" for name in idle)
            yield replace(verdict, warnings=(*verdict.warnings, *said))
        elif shape:
            raise shape

        check_repeats(harness, self.baseline, candidate, passes)
        if fault := self.validation.fault(harness, [candidate.spec]):
            raise fault

    def _measured(self, candidate: Candidate) -> tuple[str, ...]:
        """Where a gain can be made, and the code that the candidate calls."""
        if not candidate.generated:
            return self.repo.project.sources
        room = with_room(self.baseline.coverage, self.repo.settings.gate.gain)
        return tuple(sorted({*room, *filter(None, [candidate.source])}))

    def _spec_alone(self, harness: Harness, candidate: Candidate) -> Run | None:
        """The spec's existing cases by themselves may run lines that the whole suite does not."""
        if candidate.spec not in self._specs_alone:
            run = None
            if not candidate.whole_file:
                harness.stage(self.base)
                if harness.written_cases(candidate.spec):
                    plan = Plan(
                        selection=(Selection(candidate.spec),),
                        measure=self._measured(candidate),
                        timeout=self.repo.settings.gate.baseline_timeout_ms / 1000,
                    )
                    run = harness.run(plan)
                harness.stage(candidate.files)
            self._specs_alone[candidate.spec] = run
        return self._specs_alone[candidate.spec]

    def _require_gain(self, candidate: Candidate, verdict: Verdict) -> None:
        if not any(file.covered for file in verdict.ran.values()):
            raise Rejection(
                "no_coverage_gain", "it runs no line that is left to cover in the sources"
            )
        if not (verdict.gain or candidate.must_catch or self.repo.settings.gate.gain == "optional"):
            raise Rejection("no_coverage_gain", "every line that it runs is already covered")

    def _require_reach(
        self, harness: Harness, candidate: Candidate, assertions: Sequence[Assertion]
    ) -> None:
        plan = Plan(timeout=time_limit(self.repo, self.baseline, candidate))
        idle = cases_that_check_nothing(harness, candidate, assertions, plan)
        if idle and (candidate.generated or len(idle) == len(candidate.cases)):
            reason = f"the assertions of `{idle[0]}` never run: no run enters their loop or branch"
            raise Rejection("weak_assertions", reason, "", idle)

    def _plant_bugs(
        self,
        bench: MutantRunner,
        candidate: Candidate,
        verdict: Verdict,
        assertions: Sequence[Assertion],
    ) -> tuple[tuple[Trial, ...], Rejection | None]:
        gain = Gain() if candidate.must_catch else verdict.gain
        hunt = self._hunt(bench, candidate, verdict.ran, gain, assertions)
        hunt.try_only(candidate.must_catch)
        if candidate.must_catch and not any(trial.outcome == "killed" for trial in hunt.trials):
            missed = describe(candidate.must_catch[0])
            return hunt.trials, Rejection("weak_assertions", f"like the suite, it misses {missed}")
        fault = hunt.run(sample=not candidate.must_catch)
        outcomes = {trial.outcome for trial in hunt.trials}
        if fault and "survived" in outcomes and not outcomes & {"killed", "crashed"}:
            source = next(trial.mutant.source for trial in hunt.trials if trial.tried)
            if self._runs_it_elsewhere(bench, candidate, source):
                bench = replace(bench, on_disk=True)
                return self._plant_bugs(bench, candidate, verdict, assertions)
            bench.prove_loaded(source)
        if outcomes <= {"unviable"} and self.repo.settings.allow_no_mutants:
            fault = shape_fault(list(assertions), self.repo.settings.disable_rules)
        return hunt.trials, fault or idle_on_a_service(bench, candidate.spec, hunt.trials)

    def _runs_it_elsewhere(self, bench: MutantRunner, candidate: Candidate, source: str) -> bool:
        effects = self.repo.language.effects(bench.harness.document(candidate.spec))
        return (
            self.repo.runner.plants_mutants
            and not bench.on_disk
            and any(effect.kind == "process" for effect in effects)
            and not bench.loads(source)
        )

    def _hunt(
        self,
        bench: MutantRunner,
        candidate: Candidate,
        ran: Coverage,
        gain: Gain,
        assertions: Sequence[Assertion],
    ) -> MutantSearch:
        spec = bench.harness.document(candidate.spec)
        lines = spec.text.split("\n")
        own = words("\n".join(text for at, text in enumerate(lines, 1) if candidate.owns(at)))
        functions = functions_run(
            bench.harness, ran, gain, own, (candidate.source, candidate.symbol)
        )
        vague = bool(assertions) and all(each.shape in ("vague", "constant") for each in assertions)
        # With no gain to vouch for, an edge case such as `price(80, 0) == 80` is a fair test.
        expected = expected_beyond_given(spec, assertions) if gain else None
        return MutantSearch(bench, functions, vague=vague, expected=expected)

    def _idle_cases(
        self,
        bench: MutantRunner,
        candidate: Candidate,
        trials: Sequence[Trial],
        assertions: Sequence[Assertion],
    ) -> list[str]:
        """The cases that ride along with good ones. A generated case gets a hunt of its own."""
        if len(candidate.cases) < 2 or not trials:
            return []
        proven = {name for trial in trials if shows_output(trial.mutant) for name in trial.killers}
        idle = []
        for case in candidate.cases:
            own = [each for each in assertions if each.line in case.lines]
            if case.name in proven:
                continue
            if candidate.generated:
                if not self._catches_alone(bench, candidate, case, own):
                    idle.append(case.name)
            elif shape_fault(own, []) and not any(case.name in trial.killers for trial in trials):
                idle.append(case.name)
        return idle

    def _catches_alone(
        self, bench: MutantRunner, candidate: Candidate, case: Case, assertions: Sequence[Assertion]
    ) -> bool:
        bench = replace(bench, selections=(Selection(candidate.spec, (case,)),))
        plan = Plan(
            selection=bench.selections,
            measure=self._measured(candidate),
            timeout=self.repo.settings.gate.timeout_ms / 1000,
        )
        bench.harness.workspace.reset_home()
        run = bench.harness.run(plan)
        if run.result.exit_code or run.result.timed_out:
            reason = f"`{case.name}` passes only after another case has run"
            raise Rejection("flaky", reason, run.result.output, [case.name])
        return not self._hunt(bench, candidate, run.coverage or {}, Gain(), assertions).run(
            sample=False
        )


def internal_error(error: Exception) -> Verdict:
    """A fault of ours or a plugin's with one candidate must not cost the others their verdicts."""
    log.debug("An internal error", exc_info=error)
    said = f"an internal error ({type(error).__name__}: {error}); --log-level debug shows where"
    return Verdict(status="error", reason=said)


def rejected(verdict: Verdict, rejection: Rejection) -> Verdict:
    return replace(
        verdict,
        status=rejection.status,
        reason=rejection.reason,
        detail=rejection.detail,
        bad_cases=rejection.bad_cases,
    )
