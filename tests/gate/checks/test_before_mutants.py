"""The checks from the static rules up to step 3, against a fake harness."""

from itertools import chain, repeat

import pytest

from covergen_core.api import CovergenError
from covergen_core.gate.policy import GATE, RUN
from support.fake_harness import SPEC, FakeHarness, catching_all


def spec(*lines, name="test_it"):
    return f"def {name}():\n" + "".join(f"    {line}\n" for line in lines)


DEAL = 'assert price(20, "DEAL") == 15'


def in_turn(*outcomes):
    """The last outcome repeats."""
    left = chain(outcomes, repeat(outcomes[-1]))
    return lambda plan, case: "failed" if plan.mutant else next(left)


def test_a_good_candidate_is_accepted_with_its_evidence(tmp_path):
    harness = FakeHarness(tmp_path)

    verdict = harness.judge()

    assert (verdict.status, verdict.gain.lines) == ("accepted", {"shop.py": (3,)})
    assert {trial.line for trial in verdict.trials} == {3}
    assert len(harness.plain_runs) == 3


def test_a_broken_rule_stops_a_generated_test_before_it_runs_and_only_warns_the_user(tmp_path):
    harness = FakeHarness(tmp_path, spec("time.sleep(1)", DEAL))

    assert (harness.judge(RUN).status, harness.plans) == ("rule_violation", [])
    assert harness.judge(GATE).warnings[0].startswith("line 2: no-sleep")


@pytest.mark.parametrize(
    ("before", "status"), [("random.random()", "rule_violation"), ("0", "accepted")]
)
def test_retrying_a_check_is_fatal_only_where_the_case_draws_random_numbers(
    tmp_path, before, status
):
    retry = ("for _ in range(9):", "    try:", f"        {before}", f"        {DEAL}")
    text = spec(DEAL, *retry, "        return", "    except AssertionError:", "        pass")

    assert FakeHarness(tmp_path, text).judge(GATE).status == status


def test_a_build_error_names_the_case_at_fault(tmp_path):
    text = spec(DEAL) + spec("oops", name="test_other")
    broken = {"broken": {SPEC: "test_new.py:4: error: no oops"}, "cases": ()}

    verdict = FakeHarness(tmp_path, text, result=broken).judge()

    assert (verdict.status, verdict.bad_cases) == ("build_failed", {"test_other"})


@pytest.mark.parametrize(
    ("outcomes", "status"),
    [
        (["failed"], "test_failed"),
        (["passed", "passed", "failed"], "flaky"),
        (["failed", "passed"], "flaky"),
        (["skipped"], "rule_violation"),
        ([None], "test_failed"),
    ],
)
def test_it_must_pass_every_run(tmp_path, outcomes, status):
    assert FakeHarness(tmp_path, outcome=in_turn(*outcomes)).judge().status == status


def test_a_random_test_that_fails_its_first_runs_is_still_called_flaky(tmp_path):
    late = in_turn(*["failed"] * 8, "passed")

    assert FakeHarness(tmp_path, spec("random.random()", DEAL), late).judge().status == "flaky"


def test_a_pass_needs_exit_code_zero_and_an_end(tmp_path):
    assert FakeHarness(tmp_path, result={"exit_code": 3}).judge().status == "test_failed"
    assert FakeHarness(tmp_path, result={"timed_out": True}).judge().status == "timeout"


def test_a_file_left_in_the_tree_pollutes(tmp_path):
    harness = FakeHarness(tmp_path)
    harness.litter = ("left.txt",)

    assert harness.judge().status == "pollutes"


@pytest.mark.parametrize(
    ("line", "status"),
    [('(Path.home() / ".shoprc").touch()', "pollutes"), ('Path.home()  # ".shoprc"', "accepted")],
)
def test_a_file_in_the_home_folder_pollutes_if_the_code_names_it(tmp_path, line, status):
    harness = FakeHarness(tmp_path, spec(line, DEAL))
    harness.home = [".shoprc"]

    assert harness.judge().status == status


def test_covered_lines_are_no_gain(tmp_path):
    assert FakeHarness(tmp_path, known=(1, 2, 3)).judge().status == "no_coverage_gain"


def test_a_copy_that_the_runner_loaded_is_an_error_and_no_verdict(tmp_path):
    harness = FakeHarness(tmp_path, ran=(), result={"copies": {"shop.py": "/lib/shop.py"}})

    with pytest.raises(CovergenError, match=r"/lib/shop\.py in place of shop\.py"):
        harness.judge()


@pytest.mark.parametrize("loaded", [True, False])
def test_a_namesake_is_named_only_if_breaking_it_fails_the_test(tmp_path, loaded):
    def outcome(plan, case):
        return "crashed" if loaded and "old/shop.py" in harness.staged else "passed"

    code = "def price(total):\n    return total\n"
    harness = FakeHarness(
        tmp_path, outcome=outcome, source=code, ran=(), files={"old/shop.py": code}
    )

    if loaded:
        with pytest.raises(CovergenError, match=r"old/shop\.py"):
            harness.judge()
    else:
        assert harness.judge().status == "no_coverage_gain"


@pytest.mark.parametrize(("entered", "status"), [(True, "accepted"), (False, "weak_assertions")])
def test_an_assertion_in_a_loop_must_be_reached(tmp_path, entered, status):
    def outcome(plan, case):
        return "crashed" if entered and harness.staged.get(SPEC) else catching_all(plan, case)

    harness = FakeHarness(tmp_path, spec("for each in items():", f"    {DEAL}"), outcome)

    assert harness.judge().status == status


@pytest.mark.parametrize(
    ("settings", "limits"), [({}, [7, 14]), ({"gate": {"timeout_ms": 60_000}}, [60])]
)
def test_a_hang_is_confirmed_at_a_limit_from_the_suites_time(tmp_path, settings, limits):
    harness = FakeHarness(tmp_path, result={"timed_out": True}, **settings)

    verdict = harness.judge(suite_seconds=1)

    assert verdict.status == "timeout"
    assert [plan.timeout for plan in harness.plans] == limits
    assert ("set gate.timeout_ms" in verdict.reason) == (not settings)
