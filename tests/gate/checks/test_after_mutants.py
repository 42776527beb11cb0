"""The table of variations and step 5, against a fake harness."""

from itertools import count

import pytest

from covergen_core.api import Completed
from covergen_core.gate.suite.variations import variations_for
from covergen_core.gate.traits import Traits
from support.fake_harness import SPEC, FakeHarness, catching_all


def spec(line, cases=1):
    body = f'    {line}\n    assert price(20, "DEAL") == 15\n'
    return "".join(f"def test_{number}():\n{body}" for number in range(cases))


@pytest.mark.parametrize(
    ("line", "cases", "runs"),
    [
        ("pass  # random.random(), os.getpid(), GITHUB_ACTIONS", 1, 0),
        ("random.random()", 1, 90),
        ("random.random()", 20, 20),
        ("uuid.uuid4()", 1, 0),
        ("print(uuid.uuid4(), random.random())", 1, 90),
        ("tempfile.gettempdir()", 1, 40),
        ("os.getpid()", 1, 12),
    ],
)
def test_the_number_of_repeats_follows_from_the_code_alone(tmp_path, line, cases, runs):
    harness = FakeHarness(tmp_path, spec(line, cases))

    assert harness.judge().status == "accepted"
    assert len(harness.plain_runs) == 3 + runs


def test_state_that_builds_up_in_a_folder_is_found_however_late(tmp_path):
    runs = {}

    def outcome(plan, case):
        number = next(runs.setdefault(harness.resets, count(1)))
        return "failed" if plan.mutant or number == 30 else "passed"

    harness = FakeHarness(tmp_path, spec("tempfile.gettempdir()"), outcome)

    assert "In run 30 in a used temporary folder" in harness.judge().reason


def test_a_test_that_checks_nothing_on_a_ci_service_is_weak(tmp_path):
    def outcome(plan, case):
        if plan.env == {"TRAVIS": "true"}:
            return "crashed" if "tripwire" in plan.mutant.replacement else "passed"
        return catching_all(plan, case)

    verdict = FakeHarness(tmp_path, spec('os.getenv("TRAVIS")'), outcome).judge()

    assert verdict.status == "weak_assertions"
    assert "TRAVIS" in verdict.reason


def test_a_row_that_cannot_run_is_named_unless_its_rule_is_off(tmp_path):
    clock = Traits({"shop.py": {"clock"}})
    without_cc = FakeHarness(tmp_path)
    turned_off = FakeHarness(tmp_path, disable_rules=["no-real-clock"])

    rows, (warning,) = variations_for("together", without_cc, clock)

    assert (rows, warning.partition(":")[0]) == ([], "not tried on a later date")
    assert variations_for("together", turned_off, clock) == ([], [])


def test_a_variable_that_the_config_sets_is_not_varied(tmp_path):
    harness = FakeHarness(tmp_path)
    harness.workspaces.given_environment = {"TZ": "UTC"}

    rows, _ = variations_for("confirmation", harness, Traits())

    assert {name for row in rows for name in row.variables(harness, Traits(), 1)} == {"TERM", "CI"}


def test_a_failing_validate_command_rejects_with_the_kills_on_record(tmp_path):
    harness = FakeHarness(tmp_path, validate=[["lint"]])
    harness.workspace.run = lambda argv, **_: Completed(exit_code=int(SPEC not in harness.staged))

    verdict = harness.judge()

    assert verdict.status == "validate_failed"
    assert verdict.killed
