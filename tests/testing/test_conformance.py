"""Every runner passes the kit, and SUPPORT_MATRIX.md says what a run says."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest

from covergen_core.plugins import Plugins
from covergen_core.testing import matrix
from covergen_core.testing.kit import SCENARIOS, run_kit
from support.toolchains import PROGRAMS, every_runner

PAGE = Path(__file__).parents[2] / "SUPPORT_MATRIX.md"
# Each run starts Maven, so the whole kit takes minutes. These leave no hook untried.
MAVEN_SCENARIOS = (
    *("files", "detection", "idiom_pack", "operators", "merging", "baseline", "unloaded"),
    *("branches", "selection", "outcomes", "canary", "new_spec", "rule_violation"),
    *("build_failed", "flaky", "unchanged"),
)


def assert_recorded(result, scenarios):
    assert result.conforms, str(result)
    recorded = [each for each in matrix.read_page(PAGE)[1] if each.runner == result.runner]
    here = [r for r in recorded if (r.system, r.sandbox) == (result.system, result.sandbox)]
    renew = f"Run `covergen matrix --runner {result.runner} --write SUPPORT_MATRIX.md`."
    assert recorded, renew
    statuses = (here or recorded)[0].statuses
    claimed = {s: statuses[s] for s in scenarios if statuses.get(s, "unproven") != "unproven"}
    assert claimed == {s: result.statuses[s] for s in claimed}, renew


@every_runner
def test_a_built_in_runner_conforms_as_the_matrix_says(runner):
    result = run_kit(runner)

    assert_recorded(result, SCENARIOS)
    assert "unproven" not in result.statuses.values(), str(result)


@pytest.mark.needs("mvn", "javac")
@pytest.mark.skipif(
    not (find_spec("covergen_java") or os.environ.get("CI")),
    reason="not installed: examples/covergen-java",
)
def test_the_java_example_conforms_as_the_matrix_says():
    assert_recorded(run_kit("maven", only=MAVEN_SCENARIOS), MAVEN_SCENARIOS)


@pytest.mark.needs("php", "phpunit")
@pytest.mark.skipif(
    not (find_spec("covergen_phpunit") or os.environ.get("CI")),
    reason="not installed: examples/covergen-phpunit",
)
def test_the_phpunit_example_conforms_as_the_matrix_says():
    assert_recorded(run_kit("phpunit"), SCENARIOS)


def test_no_built_in_runner_is_left_out():
    ours = (each for each in Plugins().loaded if each.origin.startswith("covergen "))

    assert {each.runner for each in ours if each.runner} == set(PROGRAMS)


def test_the_page_is_what_its_stored_results_make():
    head, results = matrix.read_page(PAGE)

    assert PAGE.read_text() == matrix.page(head, results) + "\n", "It was edited by hand."
    assert all(result.conforms and result.statuses.keys() <= {*SCENARIOS} for result in results)
