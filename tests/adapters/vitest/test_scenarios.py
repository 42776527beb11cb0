import pytest

from support.node_runs import outcomes, rig_for

pytestmark = pytest.mark.needs("node", "npm")

ROUTE = "packages/web/src/routes/[id].ts"
ROUTE_SPEC = "packages/web/checks/[id].spec.ts"
PRICE = "packages/ui/src/Price.tsx"
PRICE_SPEC = "packages/ui/src/Price.test.tsx"
MONEY = "packages/money/src/index.ts"


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    scenario = "vitest/scenarios/v3-istanbul-npm-workspace-alias-brackets"
    with rig_for(scenario, tmp_path_factory.mktemp("web"), cwd="packages/web") as rig:
        yield rig


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    scenario = "vitest/scenarios/pnpm-workspace-react-jsdom"
    with rig_for(scenario, tmp_path_factory.mktemp("ui"), cwd="packages/ui") as rig:
        yield rig


def test_the_suite_runs_with_its_own_settings_but_no_threshold_or_litter(web):
    run = web.run(measure=web.repo.project.sources)
    assert (run.result.exit_code, run.litter) == (0, ())
    assert list(outcomes(run).values()) == ["passed", "passed"]
    assert run.coverage[ROUTE].uncovered == [5]
    assert run.coverage["packages/web/src/stock.ts"].uncovered == [2]


def test_version_3_measures_and_mutates_a_path_with_brackets_warm(web):
    selection = web.select(ROUTE_SPEC)
    mutated = web.run(selection, mutant=web.mutant(ROUTE, "costs", "is"))
    measured = web.run(selection, measure=(ROUTE,))
    assert mutated.warm and measured.warm
    assert list(outcomes(mutated).values()) == ["failed", "passed"]
    assert (measured.result.exit_code, measured.coverage[ROUTE].uncovered) == (0, [5])


def test_version_3_runs_chosen_cases_first(web):
    body = """import { expect, it } from "vitest";
      let ran = false;
      it("old", () => expect(ran).toBe(true));
      it("new", () => void (ran = true));"""
    web.stage({ROUTE_SPEC: body})
    run = web.run(web.select(ROUTE_SPEC), first=(web.select(ROUTE_SPEC, "new"),))
    web.stage({})
    assert outcomes(run) == {"old": "passed", "new": "passed"}


def test_an_npm_workspace_link_leads_to_the_copy(web):
    run = web.run(web.select(ROUTE_SPEC), mutant=web.mutant(MONEY, "100", "10"), cold=True)
    assert outcomes(run)["names the price"] == "failed"


def test_a_new_spec_goes_where_include_looks(web):
    source = "packages/web/src/stock.ts"
    place = web.repo.call("place_spec", source=source, proposed="packages/web/src/stock.test.ts")
    assert place == "packages/web/checks/stock.spec.ts"
    assert web.repo.specs == (ROUTE_SPEC,)


def test_a_component_is_measured_under_jsdom(ui):
    run = ui.run(ui.select(PRICE_SPEC), measure=(PRICE,))
    assert (run.result.exit_code, run.coverage[PRICE].uncovered) == (0, [5])


def test_testing_library_catches_a_mutant_behind_a_pnpm_link(ui):
    selection = ui.select(PRICE_SPEC)
    run = ui.run(selection, mutant=ui.mutant(MONEY, "100", "10"), first=(selection,))
    assert list(outcomes(run).values()) == ["failed", "failed"]


@pytest.fixture(scope="module")
def cached(tmp_path_factory):
    with rig_for("vitest/scenarios/v5-module-cache", tmp_path_factory.mktemp("cached")) as rig:
        yield rig


@pytest.mark.parametrize("cold", [False, True], ids=["warm", "cold"])
def test_version_5_runs_a_mutant_of_a_file_that_it_has_already_transformed(cached, cold):
    selection = cached.select("src/tax.test.ts", "is a fifth")
    plain = cached.run(selection, measure=("src/tax.ts",), cold=cold)
    mutated = cached.run(selection, mutant=cached.mutant("src/tax.ts", "5", "4"), cold=cold)
    assert outcomes(plain) == {"taxOn > is a fifth": "passed"}
    assert plain.coverage["src/tax.ts"].uncovered == [3]
    assert (outcomes(mutated), mutated.warm) == ({"taxOn > is a fifth": "failed"}, not cold)
