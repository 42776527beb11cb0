import pytest

from support.node_runs import outcomes, rig_for

pytestmark = pytest.mark.needs("node", "npm")

SOURCE = "src/discount.ts"
SPEC = "checks/discount.spec.ts"
CASE = "takes the percentage off"


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    scenario = "jest/scenarios/v29-ts-jest-roots-test-match"
    with rig_for(scenario, tmp_path_factory.mktemp("typed")) as rig:
        yield rig


def test_sources_outside_roots_are_measured_and_no_threshold_applies(typed):
    run = typed.run(measure=typed.repo.project.sources)
    assert (run.result.exit_code, outcomes(run), run.litter) == (0, {CASE: "passed"}, ())
    assert run.coverage[SOURCE].uncovered == [3]
    assert 2 in run.coverage["src/stock.ts"].uncovered


def test_a_mutant_with_a_type_error_is_broken_and_is_forgotten_afterwards(typed):
    selection = typed.select(SPEC)
    killed = typed.run(selection, mutant=typed.mutant(SOURCE, "/ 100", "/ 10"))
    ill_typed = typed.run(selection, mutant=typed.mutant(SOURCE, "cents: number", "cents: string"))
    typed.stage({SPEC: typed.repo.text(SPEC).replace("200, 25", "300, 50")})
    after = typed.run(typed.select(SPEC))
    assert outcomes(killed) == {CASE: "failed"}
    assert "TS2362" in ill_typed.result.broken[SPEC]
    assert (outcomes(after), after.warm) == ({CASE: "passed"}, True)


def test_a_new_spec_goes_where_roots_and_test_match_look(typed):
    proposed = "src/__tests__/stock.test.ts"
    place = typed.repo.call("place_spec", source="src/stock.ts", proposed=proposed)
    assert place == "checks/stock.spec.ts"


def test_a_spec_outside_roots_runs_no_case(typed):
    typed.stage({"src/stray.spec.ts": 'it("strays", () => {});'})
    assert typed.run(typed.select("src/stray.spec.ts")).result.cases == ()


def test_babel_runs_typescript_as_es_modules_with_the_scripts_node_options(tmp_path):
    with rig_for("jest/scenarios/babel-typescript-native-esm", tmp_path) as rig:
        selection = rig.select("src/discount.test.ts")
        measured = rig.run(selection, measure=(SOURCE,))
        mutant = rig.mutant(SOURCE, "/ 100", "/ 10")
        mutated = [rig.run(selection, mutant=mutant, cold=cold) for cold in (False, True)]
    assert (measured.warm, measured.coverage[SOURCE].uncovered) == (True, [3])
    assert [outcomes(run) for run in mutated] == [{CASE: "failed"}] * 2


def test_mutants_are_planted_through_a_command_that_hides_jest(tmp_path):
    command = """jest: {command: [sh, -c, 'jest "$@"', sh]}"""
    with rig_for("jest/project", tmp_path, settings=command) as rig:
        mutant = rig.mutant("src/shipping.js", "450", "451")
        run = rig.run(rig.select("src/__tests__/shipping.test.js"), mutant=mutant)
    assert (list(outcomes(run).values()), run.warm) == (["failed"], False)
