import os
from collections import defaultdict
from contextlib import contextmanager

import pytest

from covergen_core.api import CovergenError, Selection
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.plugins import Plugins
from covergen_core.repo.harness import Plan
from covergen_core.repo.repo import Repo
from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.harnesses import write_files

pytestmark = pytest.mark.needs("cargo")

WORDS = "words/src/lib.rs"
CLI = "cli/tests/cli.rs"


@contextmanager
def opened(root, sandbox="auto", **settings):
    entry = RepoConfig.model_validate({"name": "it", "root": root, "runner": "cargo", **settings})
    config = Config(repos=[entry], sandbox=sandbox)
    with Repo(config, entry, Plugins()) as repo, repo.harnesses.borrow() as harness:
        yield harness


def scenario(name, folder):
    return copy_fixture(FIXTURES / "cargo" / "scenarios" / name, folder / "project")


def select(harness, spec, *prefixes):
    cases = harness.repo.language.cases(harness.document(spec))
    return (Selection(spec, tuple(c for c in cases if c.name.startswith(prefixes))),)


def run(harness, selection=(), **plan):
    return harness.run(Plan(timeout=120, selection=selection, **plan))


def outcomes(run):
    return {case.name: case.outcome for case in run.result.cases}


def mutants(harness, source):
    return mutants_of(harness.repo.language, harness.document(source))


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with opened(scenario("workspace-inline-and-integration", tmp_path_factory.mktemp("w"))) as it:
        yield it


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    with opened(scenario("ways-to-fail", tmp_path_factory.mktemp("f")), "local") as it:
        yield it


def test_the_suite_spans_the_workspace_and_measures_only_built_source(workspace):
    suite = run(workspace, measure=workspace.repo.project.sources)

    assert {(case.spec, case.name, case.outcome) for case in suite.result.cases} == {
        (CLI, "prints_the_count", "passed"),
        (CLI, "runs_as_under_cargo", "passed"),
        (WORDS, "tests > dashes", "passed"),
        (WORDS, "tests > dashes_are_not_counted", "passed"),
        (WORDS, "tests > reads_its_own_source", "passed"),
        ("words/src/plural/tests.rs", "several_words_are_plural", "passed"),
    }
    assert set(suite.coverage[WORDS].lines) == {5, 6, 7, 9, 10, 11}
    assert set(suite.coverage["words/src/plural.rs"].uncovered) == {3}
    assert set(suite.coverage["cli/src/main.rs"].covered) == {1, 2, 3, 4}
    assert suite.litter == ()
    assert not (workspace.repo.root / "Cargo.lock").exists()


def test_one_case_runs_without_those_whose_names_start_like_it(workspace):
    (selection,) = select(workspace, WORDS, "tests > dashes")
    one = run(workspace, (Selection(WORDS, selection.cases[:1]),), measure=(WORDS,))

    assert outcomes(one) == {"tests > dashes": "passed"}
    assert set(one.coverage[WORDS].covered) == {9, 10, 11}


@pytest.mark.parametrize("cold", [False, True])
def test_a_mutant_runs_but_cannot_be_read(workspace, cold):
    mutant = next(m for m in mutants(workspace, WORDS) if m.operator == "method")
    selection = select(workspace, WORDS, "tests > reads")
    selection += select(workspace, CLI, "prints")
    flipped = next(m for m in mutants(workspace, WORDS) if m.role == "output" and m.line == 10)

    unread = run(workspace, selection, mutant=mutant, upcoming=(flipped,), cold=cold)
    caught = run(workspace, selection, mutant=flipped, cold=cold)

    assert unread.warm is caught.warm is not cold
    assert outcomes(unread)["tests > reads_its_own_source"] == "passed"
    assert outcomes(caught)["prints_the_count"] == "failed"
    assert set(outcomes(run(workspace, selection, cold=cold)).values()) == {"passed"}


def test_denied_warnings_fail_a_candidate_and_the_canary_fails_a_run(workspace):
    selection = select(workspace, WORDS, "tests > dashes")
    workspace.proven_sources.clear()
    MutantRunner(workspace, selection, 30, warm=True).prove_loaded(WORDS)
    text = workspace.document(WORDS).text.replace("fn dashes() {", "fn dashes() { let idle = 1;")

    workspace.stage({WORDS: text.encode()})
    result = run(workspace, selection).result
    workspace.stage({})

    assert workspace.proven_sources == {WORDS}
    assert not result.cases
    assert "unused variable" in result.broken[WORDS]


def test_a_file_that_no_target_builds_runs_no_test(workspace):
    workspace.stage({"words/src/stray.rs": b"#[test]\nfn stray() {}\n"})
    result = run(workspace, (Selection("words/src/stray.rs"),)).result
    workspace.stage({})

    assert not result.cases
    assert "No target" in result.output


def test_failures_are_told_from_crashes(failing):
    found = outcomes(run(failing, select(failing, "src/lib.rs", "outcomes")))

    assert len(found) == 12
    assert {n: o for n, o in found.items() if not n.startswith(f"outcomes > {o}_")} == {}


def test_an_early_exit_is_never_a_pass(failing):
    assert outcomes(run(failing, select(failing, "src/lib.rs", "endings > exits"))) == {}
    died = run(failing, select(failing, "src/lib.rs", "endings > dies"))
    assert outcomes(died) == {"endings > dies": "crashed"}


def test_new_cases_run_ahead_of_those_they_could_harm(failing):
    both = select(failing, "src/lib.rs", "order")
    first = select(failing, "src/lib.rs", "order > takes")
    victim = "order > a_first_ticket_is_zero"

    assert outcomes(run(failing, both))[victim] == "passed"
    assert outcomes(run(failing, both, first=first))[victim] == "failed"
    assert {outcomes(run(failing, both, variation=n))[victim] for n in range(1, 9)} == {
        "passed",
        "failed",
    }


def test_every_exact_check_kills_an_output_mutant_and_no_vague_one_does(tmp_path):
    source = "src/stock.rs"
    with opened(scenario("results-of-many-types", tmp_path)) as harness:
        planted = [m for m in mutants(harness, source) if m.role != "logic"]
        functions = harness.repo.language.definitions(harness.document(source))
        killers = defaultdict(set)
        for mutant in planted:
            result = run(harness, (Selection(source),), mutant=mutant, upcoming=tuple(planted))
            assert not result.result.broken
            name = next(f.name for f in functions if mutant.line in f.lines)
            killers[name] |= {case for case, end in outcomes(result).items() if end != "passed"}

    assert len(killers) == 10
    assert killers == {name: {f"tests > {name} > exact"} for name in killers}


def test_woven_mutants_that_do_not_compile_are_dropped_and_old_editions_build(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "old"\nversion = "0.1.0"\n')
    (tmp_path / "src/lib.rs").write_text(
        "pub fn join(a: String, b: &str) -> String { a + b }\n"
        '#[test] fn joins() { assert_eq!(join("a".into(), "b"), "ab"); }\n'
    )
    with opened(tmp_path) as harness:
        bench = MutantRunner(harness, select(harness, "src/lib.rs", "joins"), 30, warm=True)
        planted = mutants(harness, "src/lib.rs")
        found = {mutant.operator: bench.trial(mutant, planted).outcome for mutant in planted}

    assert found == {"arithmetic": "unviable", "return_value": "killed"}


def test_other_content_with_an_old_time_is_built_again(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "aged"\nversion = "0.1.0"\n')
    seen = []
    for value in "12":
        (tmp_path / "src/lib.rs").write_text(f"#[test] fn one() {{ assert_eq!({value}, 1); }}\n")
        with opened(tmp_path) as harness:
            os.utime(harness.workspace.root / "src/lib.rs", (1e9, 1e9))
            seen.append(outcomes(run(harness))["one"])

    assert seen == ["passed", "failed"]


def test_a_dependency_that_was_never_fetched_names_the_fix(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/lib.rs").write_text("")
    (tmp_path / "Cargo.toml").write_text(
        '[package]\nname = "needy"\nversion = "0.1.0"\n[dependencies]\nitoa = "=999.0.0"\n'
    )
    with opened(tmp_path) as harness, pytest.raises(CovergenError, match="cargo fetch"):
        run(harness)


def test_code_that_runs_at_compile_time_is_named_as_unmeasured(tmp_path):
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    files = {
        "Cargo.toml": package.format("app")
        + '[workspace]\n[dependencies]\nseven = { path = "seven" }\n',
        "seven/Cargo.toml": package.format("seven") + "[lib]\nproc-macro = true\n",
        "seven/src/lib.rs": """
            #[proc_macro]
            pub fn seven(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
                "7".parse().unwrap()
            }
        """,
        "src/lib.rs": """
            const fn twice(n: u32) -> u32 { n * 2 }
            const fn size() -> u32 { twice(4) + tested() }
            const fn tested() -> u32 { 0 }
            pub const fn untested() -> u32 { 1 }
            pub const SIZE: u32 = size();
            #[test]
            fn sums() { assert_eq!(SIZE + seven::seven!() + tested(), 15); }
        """,
    }
    with opened(write_files(tmp_path / "app", files), sources=["**/src/*.rs"]) as harness:
        done = run(harness, measure=harness.repo.project.sources)

    assert outcomes(done) == {"sums": "passed"}
    assert "procedural macro" in done.result.unmeasured["seven/src/lib.rs"]
    assert "call `twice`, `size` at compile time" in done.result.unmeasured["src/lib.rs"]
