from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import pytest

from covergen_core.api import Case, CovergenError, Mutant, Selection
from covergen_core.repo.harness import CANARY, Plan
from support.harnesses import cases_of, mutant_of, opened_scenario, outcomes, run

pytestmark = pytest.mark.needs("ruby", "rspec")
both_ways = pytest.mark.parametrize("cold", [True, False], ids=["cold", "warm"])

SHAPES, ENDINGS, STOCK = "spec/shapes_spec.rb", "spec/endings_spec.rb", "lib/stock.rb"


opened = partial(opened_scenario, "rspec")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("styles"), "every-style-of-example") as harness:
        yield harness


@pytest.fixture
def styles(shared):
    shared.stage({})
    return shared


@pytest.fixture
def open_project(tmp_path):
    with ExitStack() as stack:
        yield lambda *args, **named: stack.enter_context(opened(tmp_path, *args, **named))


def spec_with(code):
    return f'require "stock"\nRSpec.describe Stock do\n{code}\nend\n'.encode()


@both_ways
def test_checks_are_told_from_wrong_errors_and_crashes(styles, cold):
    done = run(styles, ENDINGS, cold=cold)

    assert done.warm is not cold
    titles = {case.name.split(" > ")[-1]: case.outcome for case in done.result.cases}
    assert len(titles) == len(cases_of(styles, ENDINGS))
    assert titles == {title: title.split(":")[0] for title in titles}


def test_each_case_selects_just_its_own_examples_under_unique_names(styles):
    counts = []
    for case in cases_of(styles, SHAPES):
        results = run(styles, SHAPES, case).result.cases
        assert all(case.is_reported_as(result.name) for result in results)
        counts.append(len({result.name for result in results}))
    assert counts == [1, 2, 2, 1]


def test_warm_and_cold_runs_cover_the_same_lines(styles):
    warm, cold = (run(styles, SHAPES, measure=(STOCK,), cold=cold) for cold in (False, True))

    assert warm.coverage[STOCK].lines[14] == 2
    assert dict(warm.coverage[STOCK].lines) == dict(cold.coverage[STOCK].lines)


@both_ways
def test_a_mutant_runs_while_the_file_reads_as_before(styles, cold):
    done = run(styles, SHAPES, mutant=mutant_of(styles, STOCK, "arithmetic"), cold=cold)

    assert outcomes(done) == ["passed"] * 3 + ["failed"] * 2 + ["passed"]


@both_ways
def test_the_canary_breaks_the_run(styles, cold):
    canary = Mutant(
        source=STOCK, line=1, operator=CANARY, start=0, end=0, original="", replacement="def ("
    )
    result = run(styles, SHAPES, mutant=canary, cold=cold).result

    assert result.exit_code != 0
    assert "SyntaxError" in result.broken[""]


def test_a_spec_that_does_not_load_is_broken(styles):
    styles.stage({SHAPES: b'require "absent"\n'})

    assert "cannot load such file -- absent" in run(styles, SHAPES).result.broken[SHAPES]


def test_the_rest_of_the_suite_runs_beside_a_spec_that_does_not_load(styles):
    styles.stage({SHAPES: spec_with("it { expect(1).to eq 1 }"), "spec/a_spec.rb": b"raise"})
    result = styles.run(Plan(timeout=60, cold=True)).result

    assert [*result.broken] == ["spec/a_spec.rb"]
    assert any(case.outcome == "passed" for case in result.cases)


def test_an_exit_in_a_later_row_leaves_the_case_without_a_pass(styles):
    styles.stage({SHAPES: spec_with('[1, 2].each { |n| it("row") { exit 0 if n == 2 } }')})
    result = run(styles, SHAPES).result

    assert result.cases == ()
    assert result.exit_code != 0


def test_the_fork_server_outlives_a_hang_and_shares_no_state(styles):
    styles.stage({SHAPES: spec_with("it { loop {} }")})
    assert run(styles, SHAPES, timeout=0.3).result.timed_out

    styles.stage({SHAPES: spec_with("it { expect($seen).to be_nil; $seen = 1 }")})
    again = [run(styles, SHAPES) for _ in range(2)]
    assert [(done.warm, outcomes(done)) for done in again] == [(True, ["passed"])] * 2


def test_first_cases_run_ahead_of_an_outer_groups_own(styles):
    code = 'it("old") { expect($dirty).to be_nil }\ncontext "c" do\nit("new") { $dirty = 1 }\nend'
    styles.stage({SHAPES: spec_with(code)})
    first = (Selection(SHAPES, (cases_of(styles, SHAPES)[1],)),)

    assert outcomes(run(styles, SHAPES)) == ["passed", "passed"]
    assert outcomes(run(styles, SHAPES, first=first)) == ["failed", "passed"]


def test_a_variation_is_another_order_that_repeats(styles):
    styles.stage({SHAPES: spec_with("8.times { |n| it { print n } }")})
    orders = [run(styles, SHAPES, variation=seed).result.output for seed in (0, 1, 1)]

    assert orders[0] == "01234567" != orders[1] == orders[2]


def test_a_spec_can_start_ruby_with_a_load_path_of_its_own(styles):
    code = 'it { expect(system({ "RUBYLIB" => "lib" }, "ruby", "-rstock", "-e1")).to be(true) }'
    styles.stage({SHAPES: spec_with(code)})

    assert outcomes(run(styles, SHAPES)) == ["passed"]


def test_the_driver_lends_a_spec_no_library(styles):
    styles.stage({SHAPES: spec_with("it { expect({}).not_to respond_to(:to_json) }")})

    assert outcomes(run(styles, SHAPES)) == ["passed"]


@pytest.mark.parametrize("files", [{}, {"Gemfile.lock": "DEPENDENCIES\n  rspec\n"}])
def test_simplecov_and_bundler_neither_fail_a_run_nor_write(open_project, files):
    harness = open_project("simplecov-under-bundler", files)
    assert all(check.ok for check in harness.repo.toolchain)
    done = harness.run(Plan(timeout=60, measure=("lib/tally.rb", "lib/tally/version.rb")))

    assert (done.result.exit_code, outcomes(done), done.litter) == (0, ["passed"] * 2, ())
    assert dict(done.coverage["lib/tally.rb"].lines) == {3: 1, 4: 1, 5: 1, 6: 0, 8: 1}
    assert done.coverage["lib/tally/version.rb"].lines[4] == 1


def test_the_fork_server_mutates_and_reloads_what_the_helper_requires(open_project):
    harness = open_project("simplecov-under-bundler")
    spec, source = "spec/tally_spec.rb", "lib/tally.rb"
    assert outcomes(run(harness, spec)) == ["passed", "passed"]

    mutated = run(harness, spec, mutant=mutant_of(harness, source, "negated_condition"))
    assert (mutated.warm, outcomes(mutated)) == (True, ["failed", "passed"])

    version = replace(mutant_of(harness, "lib/tally/version.rb", "string"), replacement="2.0.0")
    loaded_by_bundler = run(harness, spec, mutant=version)
    assert (loaded_by_bundler.warm, outcomes(loaded_by_bundler)) == (False, ["passed", "failed"])

    run(harness, spec)
    harness.stage({"spec/spec_helper.rb": b"module Tally; VERSION = '1.0.0'; end\n"})
    assert outcomes(run(harness, spec)) == ["crashed", "passed"]


def test_a_helper_loads_once_but_only_for_the_specs_that_require_it(open_project):
    helped = b'# Stock.\nrequire "spec_helper"\n' + spec_with("it { print LOADED_IN }")
    files = {"spec/spec_helper.rb": 'LOADED_IN = rand\nrequire "stock"', SHAPES: helped}
    harness = open_project("every-style-of-example", files)
    first, second = (run(harness, SHAPES).result.output for _ in range(2))
    assert first == second != ""

    harness.stage(
        {SHAPES: helped.replace(b"print LOADED_IN", b"expect(Stock.new(3).take(1)).to eq 2")}
    )
    mutant = mutant_of(harness, STOCK, "arithmetic")
    assert outcomes(run(harness, SHAPES, mutant=mutant)) == ["failed"]

    harness.stage({SHAPES: spec_with("it { print LOADED_IN }")})
    assert outcomes(run(harness, SHAPES)) == ["crashed"]


def test_a_helpers_thread_runs_in_each_fork(open_project):
    files = {
        ".rspec": "-r spec_helper",
        "spec/spec_helper.rb": "WORKER = Thread.new { sleep }",
        SHAPES: spec_with("it { expect(WORKER).to be_alive }"),
    }
    done = run(open_project("every-style-of-example", files), SHAPES)

    assert (done.warm, outcomes(done)) == (True, ["passed"])


def test_a_source_in_another_encoding_is_mutated_in_it(open_project):
    source = b"\n".join(
        [b"# encoding: iso-8859-1", b"class Stock", b"def name", b"'\xe9'", b"end;end"]
    )
    files = {STOCK: source, SHAPES: spec_with("it { expect(subject.name.bytes).to include(233) }")}
    harness = open_project("every-style-of-example", files)

    assert outcomes(run(harness, SHAPES, mutant=mutant_of(harness, STOCK, "string"))) == ["passed"]


def test_a_project_with_services_is_never_forked(open_project):
    harness = open_project("every-style-of-example", settings="setup: [['true']], network: true")

    assert not run(harness, SHAPES).warm


def test_missing_gems_get_the_install_command(open_project):
    harness = open_project("every-style-of-example", {"Gemfile": 'gem "not-installed"'})
    (failed,) = [check for check in harness.repo.toolchain if not check.ok]

    assert "not-installed" in failed.detail
    assert " install`" in failed.fix and "rspec: {command: [rspec]}" in failed.fix
    with pytest.raises(CovergenError, match="without starting RSpec"):
        run(harness, SHAPES, cold=True)


def test_a_command_bypasses_the_gemfile(open_project):
    files = {"Gemfile": 'gem "not-installed"'}
    harness = open_project("every-style-of-example", files, "rspec: {command: [rspec]}")

    assert outcomes(run(harness, SHAPES, cold=True)) == ["passed"] * 6


@both_ways
def test_a_case_with_no_lines_loads_the_spec_and_runs_nothing(styles, cold):
    nothing = Case(titles=("none",), lines=range(0), start=0, end=0)

    loaded = run(styles, SHAPES, nothing, cold=cold, measure=(STOCK,))

    assert (loaded.result.cases, loaded.result.broken) == ((), {})
    assert loaded.coverage[STOCK].covered
