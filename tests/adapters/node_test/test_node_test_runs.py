from dataclasses import replace

import pytest

from covergen_core.api import Selection
from support.node_runs import outcomes, rig_for

pytestmark = pytest.mark.needs("node", "npm")

SPEC = "checks/outcomes.js"
HEAD = 'import { before, describe, it } from "node:test";\n'


def scenario(name, folders):
    return rig_for(f"node_test/scenarios/{name}", folders.mktemp(name))


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with scenario("outcomes-under-strict-settings", tmp_path_factory) as rig:
        yield rig


@pytest.fixture(scope="module")
def typed(tmp_path_factory):
    with scenario("typescript-through-tsx", tmp_path_factory) as rig:
        yield rig


def passing(rig):
    cases = rig.select(SPEC, "a value", "CommonJS", "the source's text", "the settings").cases
    return Selection(SPEC, tuple(case for case in cases if case.titles[0] == "passed"))


def run_text(rig, text, spec="checks/new.js"):
    rig.stage({spec: HEAD + text})
    try:
        return rig.run(Selection(spec)).result
    finally:
        rig.stage({})


def test_each_way_to_end_gets_its_outcome_and_a_spec_that_cannot_load_is_broken(rig):
    run = rig.run()
    assert len(run.result.cases) == 19
    assert outcomes(run) == {name: name.split(" > ")[0] for name in outcomes(run)}
    assert "absent.js" in run.result.broken["checks/broken.js"]


def test_a_case_is_selected_without_its_failing_namesake_or_the_threshold(rig):
    run = rig.run(passing(rig), measure=("src/limit.js",))
    assert (run.result.exit_code, run.litter, len(run.result.cases)) == (0, (), 4)
    lines = run.coverage["src/limit.js"].lines
    assert (lines[6], lines[8] > 0) == (0, True)


@pytest.mark.parametrize(
    ("source", "old", "new", "killer"),
    [
        ("src/limit.js", "n + 10", "n - 10", "passed > a value"),
        ("src/legacy.cjs", "n * 2", "n * 3", "passed > CommonJS"),
    ],
)
def test_a_mutant_runs_but_cannot_be_read(rig, source, old, new, killer):
    run = rig.run(passing(rig), mutant=rig.mutant(source, old, new))
    assert {n: o for n, o in outcomes(run).items() if o != "passed"} == {killer: "failed"}


def test_a_mutant_that_does_not_parse_passes_nothing(rig):
    canary = replace(rig.mutant("src/limit.js", "n + 10", ")("), operator="canary")
    result = rig.run(passing(rig), mutant=canary).result
    assert (result.exit_code, result.cases, list(result.broken)) == (1, (), [SPEC])


def test_cases_can_be_put_first_or_shuffled_though_node_cannot_do_either(rig):
    written = list(outcomes(rig.run(Selection(SPEC))))
    first = list(outcomes(rig.run(Selection(SPEC), first=(rig.select(SPEC, "class"),))))
    shuffled = list(outcomes(rig.run(Selection(SPEC), variation=5)))
    assert (first[0], sorted(first)) == ("wrong_error > class", sorted(written))
    assert shuffled != written
    assert sorted(shuffled) == sorted(written)


def test_an_early_exit_invents_no_pass(rig):
    result = run_text(rig, 'it("leaves", () => process.exit(0));')
    assert (result.exit_code, result.cases, result.broken) == (0, (), {})


def test_a_failing_hook_is_the_crash_of_its_cases(rig):
    body = 'before(() => JSON.parse("{")); it("waits", () => {});'
    [case] = run_text(rig, f'describe("group", () => {{ {body} }});').cases
    assert (case.name, case.outcome) == ("group > waits", "crashed")
    assert "SyntaxError" in case.message


def test_a_spec_with_brackets_in_its_name_is_part_of_the_suite(rig):
    rig.stage({"checks/[id].js": HEAD + 'it("is found", () => {});'})
    try:
        assert outcomes(rig.run())["is found"] == "passed"
    finally:
        rig.stage({})


def test_typescript_is_measured_by_its_own_lines(typed):
    coverage = typed.run(measure=("src/shipping.ts", "src/tracking.mts")).coverage
    shipping, tracking = coverage["src/shipping.ts"].lines, coverage["src/tracking.mts"].lines
    assert [shipping[line] > 0 for line in (8, 11, 13, 14)] == [False, True, False, False]
    assert [tracking[line] > 0 for line in (3, 9)] == [True, False]


@pytest.mark.parametrize(
    ("spec", "source", "old"),
    [
        ("test/shipping.test.ts", "src/shipping.ts", "495"),
        ("test/tracking.test.mts", "src/tracking.mts", "6"),
    ],
)
def test_tsx_loads_a_mutant_as_commonjs_and_as_a_module(typed, spec, source, old):
    run = typed.run(Selection(spec), mutant=typed.mutant(source, old, "7"))
    assert list(outcomes(run).values()) == ["failed"]
