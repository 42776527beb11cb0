"""The real pytest, cold and warm, on a flat layout with unittest classes and asyncio."""

from textwrap import dedent

import pytest

from covergen_core.api import Selection
from support.node_runs import outcomes, rig_for

SOURCE = "bank/account.py"
SPEC = "tests/test_account.py"
NEW = "tests/test_new.py"
ONLY_ASYNCIO = "env: {PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1', PYTEST_PLUGINS: pytest_asyncio.plugin}"
HEADER = "import os, sys, unittest, pytest\nfrom bank import account\nfrom bank.account import *\n"

OUTCOMES = """
    def test_passed(): assert Account(5).withdraw(1) == 3
    def test_failed(): assert Account(5).withdraw(1) == 4
    def test_failed_as_no_error_comes():
        with pytest.raises(ValueError): Account(5).withdraw(1)
    def test_failed_on_a_mock():
        from unittest.mock import Mock
        Mock().assert_called_once_with(1)
    def test_wrong_error_class():
        with pytest.raises(KeyError): Account(5).withdraw(9)
    def test_wrong_error_message():
        with pytest.raises(ValueError, match="other"): Account(5).withdraw(9)
    def test_crashed_in_the_source(): Account(5).withdraw(9)
    def test_crashed_on_the_sources_assertion(): Account(-1)
    def test_crashed_in_the_test(): assert Account(5).missing
    def test_crashed_by_exit(): sys.exit(0)
    @pytest.mark.xfail
    def test_skipped_as_expected_to_fail(): assert False
    class Old(unittest.TestCase):
        def test_failed_in_a_subtest(self):
            for n in (1, 2):
                with self.subTest(n=n): self.assertEqual(n, 2)
        def test_wrong_error_class(self):
            with self.assertRaises(KeyError): Account(5).withdraw(9)
"""


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory):
    scenario = "pytest/scenarios/flat-layout-unittest-asyncio"
    with rig_for(scenario, tmp_path_factory.mktemp("bank"), settings=ONLY_ASYNCIO) as rig:
        yield rig


@pytest.fixture
def rig(shared_rig):
    shared_rig.stage({})
    return shared_rig


def offer(rig, body, **others):
    rig.stage({NEW: HEADER + dedent(body), **others})
    return Selection(NEW)


def test_the_suite_is_measured_under_the_projects_settings(rig):
    run = rig.run(measure=rig.repo.project.sources)

    assert outcomes(run) == {
        "WithdrawalTest > test_takes_a_fee": "passed",
        "test_statement_shows_the_balance": "passed",
        "test_limit": "passed",
    }
    missed = {path: sorted(file.uncovered) for path, file in run.coverage.items() if file.lines}
    assert missed == {SOURCE: [23], "bank/unloaded.py": [1, 2]}
    assert run.litter == ()


def test_warm_and_cold_measure_the_same_lines_and_only_what_is_loaded(rig):
    chosen, sources = rig.select(SPEC, "test_takes_a_fee"), rig.repo.project.sources

    cold = rig.run(chosen, measure=sources, cold=True)
    rig.run(Selection(SPEC), measure=sources)
    warm = rig.run(chosen, measure=sources)

    assert warm.warm
    assert outcomes(warm) == outcomes(cold) == {"WithdrawalTest > test_takes_a_fee": "passed"}
    assert warm.coverage == cold.coverage
    assert sorted(cold.coverage[SOURCE].uncovered) == [23, 28]
    assert "bank/unloaded.py" not in cold.coverage


@pytest.mark.parametrize("cold", [True, False])
def test_a_failed_check_is_told_from_a_wrong_error_and_a_crash(rig, cold):
    found = outcomes(rig.run(offer(rig, OUTCOMES), cold=cold))

    assert len(found) == 13
    assert {name: how for name, how in found.items() if f"test_{how}" not in name} == {}


@pytest.mark.parametrize(
    ("original", "replacement", "failing"),
    [
        ("amount + FEE", "amount - FEE", "WithdrawalTest > test_takes_a_fee"),
        ("balance: {", "balance= {", "test_statement_shows_the_balance"),
        ("FEE = 1", "FEE = 2", "WithdrawalTest > test_takes_a_fee"),
        ("return 50", "return 51", "test_limit"),
    ],
    ids=["method", "coroutine", "constant", "function-that-ran-at-import"],
)
def test_a_warm_mutant_acts_as_if_imported_and_then_is_gone(rig, original, replacement, failing):
    rig.run(Selection(SPEC))

    mutated = rig.run(Selection(SPEC), mutant=rig.mutant(SOURCE, original, replacement))
    after = rig.run(Selection(SPEC))

    assert mutated.warm
    assert [name for name, how in outcomes(mutated).items() if how != "passed"] == [failing]
    assert set(outcomes(after).values()) == {"passed"}


def test_a_mutant_is_planted_in_a_module_that_a_conftest_imported(rig):
    rig.stage({"tests/conftest.py": "import bank.account\n"})
    rig.run(Selection(SPEC))

    run = rig.run(Selection(SPEC), mutant=rig.mutant(SOURCE, "return 50", "return 51"))

    assert (run.warm, outcomes(run)["test_limit"]) == (True, "failed")


DECORATED = """
def adding(extra):
    extra = extra * 1
    def wrap(function):
        def inner(n):
            return function(n) + extra
        return inner
    return wrap
@adding(2)
def fee(n):
    return n
"""


@pytest.mark.parametrize(
    ("original", "replacement", "is_imported_again"),
    [("+ extra", "- extra", False), ("* 1", "* 2", True)],
)
def test_a_mutant_reaches_what_a_decorator_has_made_and_what_it_will_make(
    rig, caplog, original, replacement, is_imported_again
):
    body = """
        from bank.unloaded import adding, fee
        def test_made(): assert fee(1) == 3
        def test_new(): assert adding(2)(abs)(1) == 3
    """
    spec = offer(rig, body, **{"bank/unloaded.py": DECORATED})
    rig.run(spec)
    caplog.set_level("DEBUG", "covergen_adapters.python.warm")

    run = rig.run(spec, mutant=rig.mutant("bank/unloaded.py", original, replacement))

    assert outcomes(run) == {"test_made": "failed", "test_new": "failed"}
    assert ("forked after collected" not in caplog.text) == is_imported_again


@pytest.mark.parametrize("cold", [True, False])
def test_a_mutant_reaches_child_processes_but_not_the_source_text(rig, cold):
    chosen = offer(
        rig,
        """
        import inspect, subprocess
        def test_text(): assert "return 50" in inspect.getsource(account)
        def test_child():
            code = "from bank.account import LIMIT; print(LIMIT)"
            assert subprocess.check_output([sys.executable, "-c", code]) == b"50\\n"
        """,
    )

    run = rig.run(chosen, mutant=rig.mutant(SOURCE, "return 50", "return 51"), cold=cold)

    assert outcomes(run) == {"test_text": "passed", "test_child": "failed"}


def test_a_mutant_that_does_not_parse_breaks_the_spec(rig):
    rig.run(Selection(SPEC))

    run = rig.run(Selection(SPEC), mutant=rig.mutant(SOURCE, "return 50", ")]}"))

    assert "SyntaxError" in run.result.broken[SPEC]
    assert run.result.cases == ()


def test_each_warm_run_starts_as_a_new_process_would(rig):
    chosen = offer(
        rig,
        """
        import random, tempfile
        random.seed(1)
        def test_state():
            Account(1)
            assert len(opened) == 1
            assert random.random() == random.Random(1).random()
        """,
    )

    assert [outcomes(rig.run(chosen)) for _ in range(2)] == [{"test_state": "passed"}] * 2


@pytest.mark.parametrize(
    "set_up",
    [
        "import tempfile; made = tempfile.mkdtemp(); ok = lambda: os.path.isdir(made)",
        "stream = open('pytest.ini'); ok = lambda: stream.read()",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "pool = Pool(1); pool.submit(int).result(); ok = lambda: pool.submit(id, 1).result(5)",
    ],
    ids=["folder", "open-file", "thread"],
)
def test_what_an_import_set_up_outside_memory_is_set_up_for_each_run(rig, set_up):
    chosen = offer(rig, f"{set_up}\ndef test_it(): assert ok()\n")

    assert [outcomes(rig.run(chosen)) for _ in range(2)] == [{"test_it": "passed"}] * 2


def test_an_edit_of_the_same_size_within_a_second_is_seen(rig):
    seen = [
        outcomes(rig.run(offer(rig, f"def test_it(): assert LIMIT {operator} 50\n")))["test_it"]
        for operator in ("==", "!=", "==")
    ]

    assert seen == ["passed", "failed", "passed"]


def test_a_hang_times_out_and_the_server_goes_on(rig):
    rig.run(Selection(SPEC))
    endless = rig.mutant(SOURCE, "return self.balance", "while True: pass")

    assert rig.run(Selection(SPEC), mutant=endless, timeout=0.5).result.timed_out
    after = rig.run(Selection(SPEC))
    assert (after.warm, after.result.exit_code) == (True, 0)


def test_an_early_exit_invents_no_pass(rig):
    run = rig.run(offer(rig, "def test_a(): pass\ndef test_b(): os._exit(0)\ndef test_c(): pass\n"))

    assert (run.result.exit_code, outcomes(run)) == (0, {"test_a": "passed"})


def test_a_broken_spec_stops_no_other_and_chosen_cases_go_first(rig):
    offer(rig, "import missing\n")

    run = rig.run(first=(rig.select(SPEC, "test_limit"),), variation=3)

    assert list(run.result.broken) == [NEW]
    assert [case.outcome for case in run.result.cases] == ["passed"] * 3
    assert run.result.cases[0].name == "test_limit"


def test_a_log_file_that_is_opened_on_import_is_new_in_each_warm_run(rig, caplog):
    caplog.set_level("DEBUG", "covergen_adapters.python.warm")
    body = """
        import logging
        os.makedirs("logs", exist_ok=True)
        logging.getLogger("bank").addHandler(logging.FileHandler("logs/bank.log"))
        def test_logs():
            logging.getLogger("bank").error("once")
            assert os.path.getsize("logs/bank.log") == len("once") + 1
    """
    spec = offer(rig, body)

    runs = [rig.run(spec) for _ in range(2)]

    assert [(outcomes(run), run.litter) for run in runs] == [
        ({"test_logs": "passed"}, ("logs/bank.log",))
    ] * 2
    assert caplog.text.count("forked after collected") == 2


def test_plugins_for_retries_and_workers_leave_the_set_up_shared(tmp_path, caplog):
    caplog.set_level("DEBUG", "covergen_adapters.python.warm")
    with rig_for("pytest/project", tmp_path) as rig:
        rig.run(Selection("tests/test_pricing.py"))

    assert "forked after collected" in caplog.text


@pytest.mark.parametrize("cold", [True, False])
def test_a_table_that_has_caught_a_bug_runs_no_further_and_the_next_case_does(rig, cold):
    body = """
        class TestFees:
            @pytest.mark.parametrize("n", range(5))
            def test_rows(self, n): assert Account(9).withdraw(n) == 8 - n
        def test_after(): assert Account(5).withdraw(1) == 3
    """
    mutant = rig.mutant(SOURCE, "amount + FEE", "amount - FEE")

    found = outcomes(rig.run(offer(rig, body), mutant=mutant, cold=cold))

    rows = ["TestFees > test_rows[0]", "TestFees > test_rows[1]"]
    assert found == dict.fromkeys([*rows, "test_after"], "failed")
