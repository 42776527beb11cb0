"""The kit must fail an adapter that is wrong, and say where."""

import pytest

from covergen_core.testing import assert_conforms
from covergen_core.testing.kit import run_kit
from support.starter import RUNNER, starter_plugin

PLUGIN, DRIVER, KIT = "plugin.py", "driver.py", "fixture/kit.yaml"
RUN, LCOV = "covergen_run", "covergen_normalise_lcov"
HEAD = "import unittest\nfrom shop.pricing import share\nclass TestShare(unittest.TestCase):\n"
WRONG = f"""{HEAD}
    def test_among_nobody(self):
        self.assertRaisesRegex(ZeroDivisionError, "nobody", share, 1, 0)
"""
RETRIED = f"""{HEAD}
    def run(self, result):
        self.people = 2
        super().run(unittest.TestResult())
        self.people = 3
        super().run(result)

    def test_at_the_second_try(self):
        self.assertEqual(share(1215, self.people), "$4.05")
"""
FAULTS = {
    "a crash counts as a failure": (
        [(PLUGIN, '"error": "crashed"', '"error": "failed"')],
        ("outcomes", RUN, "kit/crash.txt should be `crashed`, but is failed"),
    ),
    "a case selects its whole spec": (
        [(DRIVER, "if not name or test", "if True or test")],
        ("selection", "covergen_select_tests", "Other cases ran too"),
    ),
    "an old report is read": (
        [(PLUGIN, 'request.out / "junit.xml"', 'workspace.scratch / "junit.xml"')],
        ("early_exit", RUN, "an earlier run's report"),
    ),
    "names differ from the language's": (
        [(PLUGIN, "{case.classname} > {case.name}", "{case.classname}.{case.name}")],
        ("baseline", RUN, "name='TestSubtotal.test_multiplies_price_by_quantity'"),
    ),
    "lcov paths lead nowhere": (
        [(DRIVER, "SF:{file}", "SF:{Path(file).name}")],
        ("baseline", LCOV, "'pricing.py'"),
    ),
    "unloaded files are promised but missing": (
        [(PLUGIN, "reports_unloaded=False", "reports_unloaded=True")],
        ("unloaded", LCOV, "set Runner.reports_unloaded to False"),
    ),
    "a load error is not reported": (
        [(PLUGIN, "if not case.name}", "if False}")],
        ("build_failed", RUN, "RunResult.broken"),
    ),
    "the mutant is promised but not planted": (
        [(PLUGIN, "reports_unloaded=False", "reports_unloaded=False, plants_mutants=True")],
        ("canary", RUN, "request.mutated"),
    ),
    "a time-out is not passed on": (
        [(PLUGIN, "timed_out=done.timed_out", "timed_out=False")],
        ("hang", RUN, "its timed_out to the RunResult"),
    ),
    "the user's tree is written to": (
        [(PLUGIN, "    argv = [*", '    (project.root / "log").touch()\n    argv = [*')],
        ("unchanged", "Project.root", "user's tree: log."),
    ),
    "cases keep their order": (
        [(PLUGIN, "str(request.variation)", '"0"')],
        ("order", RUN, "the same case always ran first"),
    ),
    "a wrong error counts as a failure": (
        [(KIT, "retries, wrong_error", "retries"), ("fixture/kit/wrong_error.txt", "", WRONG)],
        ("wrong_error", RUN, "should be `wrong_error`"),
    ),
    "a retry hides a failure": (
        [(KIT, "retries, wrong_error", "wrong_error"), ("fixture/kit/retries.txt", "", RETRIED)],
        ("retries", RUN, "Turn retries off"),
    ),
    "probe writes for another runner": (
        [(PLUGIN, 'dialect="unittest"', 'dialect=""')],
        ("probe", "dialect", "It wrote this"),
    ),
    "a hook raises": (
        [(PLUGIN, "OUTCOMES[case.status]", "OUTCOMES[case.name]")],
        ("baseline", RUN, "KeyError"),
    ),
    "a hook gives the wrong type": (
        [(PLUGIN, "return arguments", 'return " ".join(arguments)')],
        ("baseline", "covergen_select_tests", "which is not a list"),
    ),
    "kit.yaml has a misspelt key": (
        [(KIT, "unloaded:", "unloded:")],
        ("files", "covergen_fixture", "unloded"),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_kit_names_the_hook_at_fault(fault, tmp_path):
    changes, (scenario, hook, said) = FAULTS[fault]

    result = run_kit(RUNNER, plugin=starter_plugin(tmp_path, *changes), only=[scenario])

    (failure,) = result.failures
    assert (failure.name, result.conforms) == (scenario, False)
    assert hook in failure.hook
    assert said in failure.problem


def test_a_fixture_of_the_first_version_conforms_with_the_later_scenarios_unproven(tmp_path):
    changes = (KIT, "version: 2", "version: 1"), (PLUGIN, "str(request.variation)", '"0"')

    result = run_kit(RUNNER, plugin=starter_plugin(tmp_path, *changes), only=["order"])

    assert (result.conforms, result.statuses["order"]) == (True, "unproven")
    assert "Set `version: 2`" in str(result)


def test_a_missing_toolchain_proves_nothing_and_fails_an_adapters_own_test(tmp_path):
    plugin = starter_plugin(tmp_path, (PLUGIN, '["python3"]', '["no-such-python"]'))

    assert set(run_kit(RUNNER, plugin=plugin).statuses.values()) == {"unproven"}
    with pytest.raises(AssertionError, match=r"(?s)skipped.*Install Python 3"):
        assert_conforms(RUNNER, plugin=plugin)
