"""The real unittest, cold and warm, in an environment that has no pytest."""

from textwrap import dedent

import pytest

from covergen_core.api import Selection
from support.node_runs import outcomes, rig_for
from support.python_environments import environment_with

SOURCE, SPEC, NEW = "shop/pricing.py", "tests/test_pricing.py", "tests/test_new.py"
HEADER = "import os, sys, unittest\nfrom shop.pricing import *\n"
OUTCOMES = """
    class A(unittest.TestCase):
        def test_passed_without_pytest(self):
            with self.assertRaises(ImportError): import pytest
        def test_failed(self): self.assertEqual(subtotal(1, 1), 2)
        def test_failed_in_one_subtest(self):
            for n in (1, 2):
                with self.subTest(n=n): self.assertEqual(n, 2)
        def test_passed_with_a_subtest_skipped(self):
            with self.subTest(): self.skipTest("no")
        def test_wrong_error_message(self):
            with self.assertRaisesRegex(ValueError, "other"): subtotal(1, 0)
        def test_crashed_in_the_source(self): subtotal(1, 0)
        def test_crashed_by_exit(self): sys.exit(0)
        def test_crashed_in_a_cleanup(self): self.addCleanup(subtotal, 1, 0)
        @unittest.expectedFailure
        def test_skipped_as_expected_to_fail(self): self.fail()
        @unittest.expectedFailure
        def test_crashed_by_passing(self): pass
    class B(unittest.IsolatedAsyncioTestCase):
        async def test_passed(self): self.assertEqual(subtotal(1, 1), 1)
        async def test_failed(self): self.assertEqual(subtotal(1, 1), 2)
    class C(unittest.TestCase):
        @classmethod
        def setUpClass(cls): subtotal(1, 0)
        def test_crashed_with_its_class(self): pass
    class D(unittest.TestCase):
        @classmethod
        def setUpClass(cls): raise unittest.SkipTest("no")
        def test_skipped_with_its_class(self): pass
"""


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    environment_with(folder / "project", "coverage")
    settings = "unittest: {command: [coverage, run, --branch, -m, unittest, --failfast]}"
    with rig_for("unittest/project", folder, settings=settings) as rig:
        yield rig


@pytest.fixture
def rig(shared_rig):
    shared_rig.stage({})
    return shared_rig


def offer(rig, body, spec=NEW):
    rig.stage({spec: HEADER + dedent(body)})
    return Selection(spec)


@pytest.mark.parametrize("cold", [True, False])
def test_every_way_to_end_is_told_apart(rig, cold):
    run = rig.run(offer(rig, OUTCOMES), cold=cold)

    assert (len(outcomes(run)), run.warm) == (14, not cold)
    assert {name: how for name, how in outcomes(run).items() if f"test_{how}" not in name} == {}


def test_warm_and_cold_measure_one_case_alike(rig):
    chosen = rig.select(SPEC, "test_small_orders_get_no_discount")

    cold = rig.run(chosen, measure=(SOURCE,), cold=True)
    rig.run(Selection(SPEC), measure=(SOURCE,))
    warm = rig.run(chosen, measure=(SOURCE,))

    assert (warm.warm, warm.coverage) == (True, cold.coverage)
    assert sorted(cold.coverage[SOURCE].uncovered) == [7, 8, 9, 15, 17, 22, 23, 24]


def test_a_traced_suite_tells_which_case_ran_which_line(rig):
    traces = rig.run(measure=(SOURCE,), traced=True).result.traces

    assert {trace.case: sorted(trace.lines[SOURCE]) for trace in traces if trace.case} == {
        "PricingTests > test_small_orders_get_no_discount": [14, 16, 18],
        "PricingTests > test_subtotal_multiplies_price_by_quantity": [7, 9],
    }


@pytest.mark.parametrize("spec", ["tests/loose/test_new.py", "tests/new_test.py"])
def test_a_spec_that_discovery_would_miss_does_not_run(rig, spec):
    run = rig.run(offer(rig, "class A(unittest.TestCase):\n def test_a(self): pass", spec))

    assert run.result.cases == ()


def test_a_broken_spec_stops_no_other_and_chosen_cases_go_first(rig):
    offer(rig, "import missing\n")
    first = rig.select(SPEC, "test_subtotal_multiplies_price_by_quantity")

    run = rig.run(first=(first,))

    assert "No module named 'missing'" in run.result.broken[NEW]
    assert [case.outcome for case in run.result.cases] == ["passed"] * 2
    assert run.result.cases[0].name == first.cases[0].name


def test_a_spec_that_skips_itself_skips_its_cases(rig):
    offer(rig, "raise unittest.SkipTest('no')\nclass ATests(unittest.TestCase):\n def test_a(s): 1")

    assert outcomes(rig.run(rig.select(NEW, "test_a"))) == {"ATests > test_a": "skipped"}


def test_a_suite_that_a_case_runs_is_not_reported(rig):
    body = """
        class A(unittest.TestCase):
            def test_outer(self):
                inner = unittest.TestSuite([unittest.FunctionTestCase(self.fail)])
                self.assertEqual(len(inner.run(unittest.TestResult()).failures), 1)
    """

    assert outcomes(rig.run(offer(rig, body))) == {"A > test_outer": "passed"}
