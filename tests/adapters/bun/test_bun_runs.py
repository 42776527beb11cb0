import os
from dataclasses import replace

import pytest

from covergen_core.api import Selection
from covergen_core.index.baselines import measure_baseline
from covergen_core.repo.repo import Repo
from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.node_runs import outcomes, rig_for

pytestmark = pytest.mark.needs("npm")

SPEC = "test/outcomes.test.js"


@pytest.fixture(scope="module", autouse=True)
def bun_on_path(tmp_path_factory):
    project = copy_fixture(FIXTURES / "bun/project", tmp_path_factory.mktemp("bun"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(project / "node_modules/.bin"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="module")
def rig(bun_on_path, tmp_path_factory):
    scenario = "bun/scenarios/outcomes-under-strict-settings"
    with rig_for(scenario, tmp_path_factory.mktemp("outcomes")) as rig:
        yield rig


def passing(rig):
    cases = rig.select(SPEC, "a value", "CommonJS", "the source's text", "the settings").cases
    return Selection(SPEC, tuple(case for case in cases if case.titles[0] == "passed"))


def test_each_way_to_end_gets_its_outcome_and_a_spec_that_cannot_load_is_broken(rig):
    run = rig.run()
    assert len(run.result.cases) == 19
    assert outcomes(run) == {name: name.split(" > ")[0] for name in outcomes(run)}
    assert "absent.js" in run.result.broken["test/broken.test.js"]


def test_a_threshold_does_not_fail_a_partial_run_and_nothing_is_left_behind(rig):
    run = rig.run(passing(rig), measure=("src/limit.js",))
    assert (run.result.exit_code, run.litter, len(run.result.cases)) == (0, (), 4)
    lines = run.coverage["src/limit.js"].lines
    assert (lines[6], lines[8] > 0) == (0, True)


def test_a_title_that_could_match_any_name_selects_only_its_own_rows(rig):
    assert list(outcomes(rig.run(rig.select(SPEC, "%i")))) == ["passed > 0", "passed > 1"]


@pytest.mark.parametrize(
    ("source", "old", "new", "killer"),
    [
        ("src/limit.js", "n + 10", "n - 10", "passed > a value"),
        ("src/legacy.cjs", "n * 2", "n * 3", "passed > CommonJS"),
    ],
)
def test_a_mutant_runs_though_a_preload_imports_it_and_cannot_be_read(
    rig, source, old, new, killer
):
    run = rig.run(passing(rig), mutant=rig.mutant(source, old, new))
    assert {n: o for n, o in outcomes(run).items() if o != "passed"} == {killer: "failed"}


def test_a_mutant_that_does_not_parse_passes_nothing(rig):
    canary = replace(rig.mutant("src/legacy.cjs", "n * 2", ")("), operator="canary")
    result = rig.run(passing(rig), mutant=canary).result
    assert (result.exit_code, result.cases, list(result.broken)) == (1, (), [SPEC])


def test_cases_asked_for_first_run_ahead_of_the_others(rig):
    run = rig.run(Selection(SPEC), first=(rig.select(SPEC, "class"),))
    assert (run.result.cases[0].name, len(run.result.cases)) == ("wrong_error > class", 19)


def test_a_source_that_no_test_loads_is_at_zero_and_is_not_run(tmp_path):
    with rig_for("bun/scenarios/unloaded-source-is-not-run", tmp_path) as rig:
        pass
    with Repo(rig.repo.config, rig.repo.settings, rig.repo.plugins) as repo:
        coverage = measure_baseline(repo, save=False).coverage
    assert dict(coverage["src/launch.ts"].lines) == {4: 0, 5: 0}
    assert coverage["src/greet.ts"].covered == {1}
    assert not list(tmp_path.rglob("launched.txt"))
