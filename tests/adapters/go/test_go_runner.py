"""The go runner against the real toolchain."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from covergen_adapters.go import plugin
from covergen_core.api import CovergenError, Selection
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.plugins import Plugins
from covergen_core.repo.harness import CANARY, Plan
from covergen_core.repo.repo import Repo
from covergen_core.testing.fixtures import copy_fixture

pytestmark = pytest.mark.needs("go")

BOTH_WAYS = pytest.mark.parametrize("cold", [True, False], ids=["cold", "warm"])
PLAN = Plan(timeout=120)


@contextmanager
def opened(scenario, folder, sandbox="auto", **options):
    root = copy_fixture(plugin.covergen_fixture() / "scenarios" / scenario, folder / "project")
    settings = RepoConfig(name="go", root=root, runner="go", runner_options=options)
    config = Config(sandbox=sandbox, folder=root)
    with Repo(config, settings, Plugins(), jobs=1) as repo, repo.harnesses.borrow() as harness:
        yield harness


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    with opened("selection-and-outcomes", tmp_path_factory.mktemp("go")) as harness:
        yield harness


@pytest.fixture(scope="module")
def values(tmp_path_factory):
    with opened("values-before-generics", tmp_path_factory.mktemp("go"), "local") as harness:
        yield harness


def chosen(harness, spec, *names):
    cases = harness.repo.language.cases(harness.document(spec))
    return (Selection(spec, tuple(case for case in cases if case.titles[-1] in names)),)


def run(harness, **plan):
    return harness.run(replace(PLAN, **plan))


def ends(done):
    return {case.name: case.outcome for case in done.result.cases}


def mutants(harness, source):
    return mutants_of(harness.repo.language, harness.document(source))


@contextmanager
def spec_of(harness, body, imports='"testing"'):
    harness.stage({"half_test.go": f"package outcomes\nimport ({imports})\n{body}\n".encode()})
    yield (Selection("half_test.go"),)
    harness.stage({})


@BOTH_WAYS
def test_a_panic_hides_neither_other_cases_nor_their_coverage(outcomes, cold):
    done = run(outcomes, selection=(Selection("half_test.go"),), measure=("half.go",), cold=cold)
    assert done.warm != cold
    assert ends(done) == {
        "TestHalf": "passed",
        "TestHalf > right": "passed",
        "TestHalf > skipped": "skipped",
        "TestHalfWrong": "failed",
        "TestOdd > wrong": "failed",
        "TestOdd > panics": "crashed",
        "TestOddInGoroutine": "crashed",
        "FuzzHalf": "passed",
        "FuzzHalf > seed#0": "passed",
        "ExampleDouble": "passed",
    }
    messages = {case.name: case.message for case in done.result.cases}
    assert "Half(4) = 2, want 3" in messages["TestHalfWrong"]
    assert messages["TestOdd > panics"].startswith("panic: odd")
    assert done.coverage["half.go"].covered == {5, 8, 13}
    assert done.result.exit_code and not done.litter


@BOTH_WAYS
def test_a_selection_runs_no_test_whose_name_only_starts_the_same(outcomes, cold):
    done = run(outcomes, selection=chosen(outcomes, "half_test.go", "TestHalf"), cold=cold)
    assert {name.split(" > ")[0] for name in ends(done)} == {"TestHalf"}
    assert done.result.exit_code == 0


def test_first_cases_run_ahead_of_those_written_before_them(outcomes):
    selection = chosen(outcomes, "half_test.go", "TestHalf", "TestOdd")
    done = run(outcomes, selection=selection, first=chosen(outcomes, "half_test.go", "TestOdd"))
    assert next(iter(ends(done))) == "TestOdd > wrong"
    assert ends(done)["TestHalf"] == "passed"


def test_a_vet_error_breaks_a_spec_but_not_a_mutant(outcomes):
    with spec_of(outcomes, 'func TestVet(t *testing.T) { t.Logf("%d", "x") }') as selection:
        assert "Logf format" in run(outcomes, selection=selection).result.broken["half_test.go"]
        mutant = mutants(outcomes, "half.go")[0]
        done = run(outcomes, selection=selection, mutant=mutant, cold=True)
        assert ends(done) == {"TestVet": "passed"}


def test_an_exit_is_no_pass_and_a_hang_is_a_time_out(outcomes):
    body = "func TestExit(*testing.T) { syscall.Exit(0) }\nfunc TestHang(*testing.T) { for {} }"
    with spec_of(outcomes, body, '"syscall"; "testing"'):
        for cold in (True, False):
            done = run(outcomes, selection=chosen(outcomes, "half_test.go", "TestExit"), cold=cold)
            assert ends(done) == {"TestExit": "crashed"}
            hang = chosen(outcomes, "half_test.go", "TestHang")
            done = run(outcomes, selection=hang, timeout=0.2, cold=cold)
            assert done.result.timed_out and not done.result.cases


def test_a_test_cannot_see_a_mutant_in_the_source_text(outcomes):
    mutant = next(m for m in mutants(outcomes, "half.go") if m.original == '"odd"')
    reads = """func TestText(t *testing.T) {
        if text, _ := os.ReadFile("half.go"); !bytes.Contains(text, []byte(`"odd"`)) { t.Fail() }
    }"""
    with spec_of(outcomes, reads, '"bytes"; "os"; "testing"') as selection:
        done = run(outcomes, selection=selection, mutant=mutant, cold=True)
        assert ends(done) == {"TestText": "passed"}
    with spec_of(outcomes, "//go:embed *.go\nvar text embed.FS", '"embed"') as selection:
        assert (
            "embeds half.go" in run(outcomes, selection=selection, mutant=mutant).result.broken[""]
        )


def test_a_mutant_that_does_not_compile_spoils_no_other(outcomes):
    good = next(m for m in mutants(outcomes, "half.go") if m.original == "*")
    bad = replace(good, replacement='+ "x" +')
    selection = chosen(outcomes, "half_test.go", "ExampleDouble")
    done = run(outcomes, selection=selection, mutant=good, upcoming=(bad,))
    assert done.warm and ends(done) == {"ExampleDouble": "failed"}
    canary = replace(good, operator=CANARY, start=0, replacement=")]}")
    for mutant in (bad, canary):
        done = run(outcomes, selection=selection, mutant=mutant)
        assert done.result.broken and not done.result.cases


def test_a_case_that_notices_the_weaving_is_judged_cold(outcomes):
    body = """func TestFrames(t *testing.T) {
        defer func() {
            recover()
            if inlined := bytes.Contains(debug.Stack(), []byte("Half(...)")); !inlined { t.Fail() }
        }()
        Half(1)
    }"""
    mutant = next(m for m in mutants(outcomes, "half.go") if m.original == "*")
    with spec_of(outcomes, body, '"bytes"; "runtime/debug"; "testing"') as selection:
        done = run(outcomes, selection=selection, mutant=mutant)
        assert not done.warm and ends(done) == {"TestFrames": "passed"}


def test_vague_checks_survive_every_output_mutant_and_exact_ones_kill_it(values):
    shown = tuple(m for m in mutants(values, "values.go") if m.role != "logic" and m.line > 13)
    selection, survivors = (Selection("values_test.go"),), []
    for mutant in shown:
        done = run(values, selection=selection, mutant=mutant, upcoming=shown)
        assert done.warm and ends(done)["TestVague"] == "passed", mutant
        if ends(done)["TestExact"] != "failed":
            survivors.append(mutant)
    # What is left changes errors that never come, and their tripwires say so.
    assert {m.original for m in survivors} == {"strconv.Atoi(text)", "err"}
    for mutant in survivors:
        wired = replace(mutant, replacement=mutant.tripwire)
        assert run(values, selection=selection, mutant=wired).result.exit_code == 0
    wired = replace(shown[0], replacement=shown[0].tripwire)
    assert ends(run(values, selection=selection, mutant=wired)) == {"TestVague": "crashed"}


def test_every_mutant_builds_and_cold_runs_agree_with_woven_ones(values):
    every = tuple(m for m in mutants(values, "values.go") if m.line > 13)
    selection = (Selection("values_test.go"),)
    for mutant in {m.operator: m for m in every}.values():
        woven = run(values, selection=selection, mutant=mutant, upcoming=every)
        assert woven.warm, mutant
        if mutant.operator in ("written_value", "error_class", "removed_statement"):
            assert ends(run(values, selection=selection, mutant=mutant, cold=True)) == ends(woven)


def test_a_workspace_is_measured_across_modules_without_generated_or_excluded_files(tmp_path):
    with opened("workspace-and-build-tags", tmp_path) as harness:
        assert all(check.ok for check in harness.repo.toolchain)
        assert harness.repo.specs == ("app/trip/trip_test.go",)
        done = run(harness, measure=harness.repo.project.sources)
        assert [(case.spec, case.outcome) for case in done.result.cases] == [
            ("app/trip/trip_test.go", "passed")
        ]
        assert {path: dict(file.lines) for path, file in done.coverage.items()} == {
            "app/idle/idle.go": {5: 0},
            "app/trip/trip.go": {7: 1},
            "units/units.go": {5: 1, 8: 0, 11: 1},
        }
        mutant = next(m for m in mutants(harness, "units/units.go") if m.original == "1000")
        done = run(harness, selection=(Selection("app/trip/trip_test.go"),), mutant=mutant)
        assert done.warm and ends(done) == {"TestThere": "failed"}


def test_build_tags_and_packages_choose_what_runs(tmp_path):
    options = {"build_tags": "imperial", "packages": ["./units/..."]}
    with opened("workspace-and-build-tags", tmp_path, **options) as harness:
        done = run(harness, measure=("units/imperial.go",))
        assert ends(done) == {"TestFeet": "passed"}
        assert done.coverage["units/imperial.go"].covered == {7}


def test_a_bad_option_is_named(tmp_path):
    with (
        opened("workspace-and-build-tags", tmp_path, race="often") as harness,
        pytest.raises(CovergenError, match=r"go\.race is 'often'"),
    ):
        run(harness)


def test_preflight_names_the_command_that_fetches_a_missing_module(tmp_path):
    with opened("selection-and-outcomes", tmp_path) as harness:
        with (harness.repo.root / "go.mod").open("a") as manifest:
            manifest.write("\nrequire example.com/absent v1.0.0\n")
        (harness.repo.root / "more.go").write_text(
            'package outcomes\nimport _ "example.com/absent"'
        )
        assert [check.fix for check in harness.repo.toolchain if not check.ok] == ["go mod tidy"]


def test_gofmt_formats_a_spec_and_leaves_bad_syntax_to_the_build(outcomes):
    formatted = outcomes.call("format", spec="a_test.go", text="package a\nvar  x=1")
    assert formatted == "package a\n\nvar x = 1\n"
    assert outcomes.call("format", spec="a_test.go", text="package a\nfunc {") is None


def test_the_methods_of_a_testify_suite_are_cases(tmp_path):
    with opened("testify-suite-vendored", tmp_path) as harness:
        done = run(harness, selection=(Selection("notify_test.go"),))
        assert {case.spec for case in done.result.cases} == {"notify_test.go"}
        assert ends(done) == {
            "WelcomeSuite > TestNeedsAddress": "passed",
            "WelcomeSuite > TestNeedsAddress > empty": "passed",
            "WelcomeSuite > TestOtherError": "wrong_error",
            "WelcomeSuite > TestNilMailer": "crashed",
            "WelcomeSuite > TestUnexpectedCall": "failed",
        }
        one = run(harness, selection=chosen(harness, "notify_test.go", "TestOtherError"))
        assert ends(one) == {"WelcomeSuite > TestOtherError": "wrong_error"}


def test_what_a_child_of_the_test_binary_runs_is_covered_warm_as_it_is_cold(outcomes):
    body = """func TestChild(t *testing.T) {
        if os.Getenv("IS_CHILD") != "" { os.Exit(Half(8)) }
        child := exec.Command(os.Args[0], "-test.run=^TestChild$")
        child.Env = append(os.Environ(), "IS_CHILD=1")
        if child.Run(); child.ProcessState.ExitCode() != 4 { t.Fail() }
    }"""
    with spec_of(outcomes, body, '"os"; "os/exec"; "testing"') as selection:
        warm, cold = (
            run(outcomes, selection=selection, measure=("half.go",), cold=each)
            for each in (False, True)
        )
    assert warm.warm and ends(warm) == {"TestChild": "passed"}
    assert warm.coverage["half.go"].covered == cold.coverage["half.go"].covered != set()
