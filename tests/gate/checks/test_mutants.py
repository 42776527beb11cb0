"""Step 4 and the check of each case, against a fake harness."""

import pytest

from covergen_core.api import CovergenError
from covergen_core.config.schema import MutationSettings
from covergen_core.gate.policy import GATE, HARDEN, RUN
from covergen_core.mutation.enumeration import mutants_of
from support.fake_harness import FakeHarness

VALUE, VAGUE = 'assert price(20, "DEAL") == 15', 'assert price(20, "DEAL") is not None'
HANDLER = """
    def on_key(event, submit):
        if event.key == "Enter" and not event.repeat:
            event.prevent_default()
            submit(event)
"""


def spec(**cases):
    return "".join(f"def test_{name}():\n    {line}\n" for name, line in cases.items())


def catching(is_caught):
    """Every tripwire fires, as it does where the mutated code runs."""

    def outcome(plan, case):
        if plan.mutant and "tripwire" in plan.mutant.replacement:
            return "crashed"
        harmless = plan.mutant and plan.mutant.original in plan.mutant.replacement
        real = plan.mutant and (plan.mutant.tripwire or not harmless or not plan.on_disk)
        return "failed" if real and is_caught(plan.mutant, case) else "passed"

    return outcome


def only_logic(mutant, case):
    return mutant.role == "logic"


def test_kills_that_change_no_result_are_not_enough(tmp_path):
    verdict = FakeHarness(tmp_path, spec(a=VALUE), catching(only_logic)).judge()

    assert verdict.status == "weak_assertions"
    assert "but no changed result" in verdict.reason
    assert verdict.killed


def test_the_shape_names_a_rejection_but_never_overrules_a_kill(tmp_path):
    text = spec(a='helper(price(20, "DEAL"))')

    assert FakeHarness(tmp_path, text, catching(lambda *_: False)).judge().status == "tautological"
    assert FakeHarness(tmp_path, text).judge().status == "accepted"


def test_a_crash_is_no_kill(tmp_path):
    verdict = FakeHarness(
        tmp_path, outcome=lambda plan, case: "crashed" if plan.mutant else "passed"
    ).judge()

    assert (verdict.status, verdict.tried) == ("weak_assertions", 0)


def test_a_kill_that_timed_out_on_a_busy_machine_is_tried_again_alone(tmp_path):
    def outcome(plan, case):
        harness.result = {"timed_out": bool(plan.mutant and not plan.alone)}
        return "failed" if plan.mutant else "passed"

    harness = FakeHarness(tmp_path, outcome=outcome)

    assert harness.judge().status == "accepted"


@pytest.mark.parametrize(
    ("check", "status"),
    [("assert submit.call_count == 1", "accepted"), ("assert submit.called", "weak_assertions")],
)
def test_counting_calls_is_enough_where_it_catches_most_bugs(tmp_path, check, status):
    harness = FakeHarness(
        tmp_path, spec(a=check), catching(only_logic), source=HANDLER, ran=range(5), known=[1]
    )

    assert harness.judge().status == status


def test_counting_calls_is_not_enough_where_it_catches_few(tmp_path):
    removals = catching(lambda mutant, case: mutant.operator == "removed_statement")
    text = spec(a="assert submit.call_count == 1")
    harness = FakeHarness(tmp_path, text, removals, source=HANDLER, ran=range(5), known=[1])

    assert harness.judge().status == "weak_assertions"


def test_bugs_that_run_only_from_the_file_are_planted_there(tmp_path):
    on_disk = catching(lambda *_: True)
    harness = FakeHarness(
        tmp_path, outcome=lambda plan, case: on_disk(plan, case) if plan.on_disk else "passed"
    )

    assert harness.judge().status == "accepted"


def test_survivors_in_a_file_that_the_test_never_loads_are_an_error(tmp_path):
    harness = FakeHarness(tmp_path, outcome=lambda *_: "passed")
    unmutated = harness.run
    harness.run = lambda plan: unmutated(plan.__class__(**{**vars(plan), "mutant": None}))

    with pytest.raises(CovergenError, match="load it from somewhere else"):
        harness.judge()


def test_hardening_needs_one_of_the_missed_bugs_and_no_gain(tmp_path):
    def judged(is_caught):
        harness = FakeHarness(tmp_path, outcome=catching(is_caught), known=(1, 2, 3))
        bugs = mutants_of(harness.repo.language, harness.document("shop.py"))
        return harness.judge(HARDEN, missed_bugs=tuple(m for m in bugs if m.line == 2))

    assert judged(lambda mutant, case: True).status == "accepted"
    assert "like the suite" in judged(lambda mutant, case: mutant.line != 2).reason


def test_an_idle_case_is_dropped_from_a_reply_and_is_a_warning_in_a_file(tmp_path):
    outcome = catching(lambda mutant, case: case == "test_good")
    harness = FakeHarness(tmp_path, spec(good=VALUE, idle=VAGUE), outcome)

    assert harness.judge(RUN).bad_cases == {"test_idle"}
    assert harness.judge(GATE).warnings == ("`test_idle` caught no planted bug",)


@pytest.mark.parametrize(("check", "dropped"), [(VALUE, set()), (VAGUE, {"test_edge"})])
def test_a_case_that_alone_catches_a_bug_stays_if_it_checks_a_value(tmp_path, check, dropped):
    outcome = catching(lambda mutant, case: (mutant.original == "==") == (case == "test_edge"))
    few = MutationSettings(max_mutants=2)
    harness = FakeHarness(tmp_path, spec(good=VALUE, edge=check), outcome, mutation=few)

    assert harness.judge(RUN).bad_cases == dropped
