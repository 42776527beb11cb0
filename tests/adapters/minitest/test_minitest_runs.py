import sys
from contextlib import ExitStack

import pytest

from covergen_core.api import Selection
from covergen_core.repo.harness import Plan
from support.harnesses import cases_of, mutant_of, opened_scenario, outcomes, run

pytestmark = pytest.mark.needs("ruby", "rake")
both_ways = pytest.mark.parametrize("cold", [True, False], ids=["cold", "warm"])

STYLES, SHAPES, STOCK = "every-style-of-test", "test/test_shapes.rb", "lib/stock.rb"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with opened_scenario("minitest", tmp_path_factory.mktemp("styles"), STYLES) as harness:
        yield harness


@pytest.fixture
def styles(shared):
    shared.stage({})
    return shared


@pytest.fixture
def open_project(tmp_path):
    with ExitStack() as stack:
        yield lambda *args: stack.enter_context(opened_scenario("minitest", tmp_path, *args))


def spec_with(code, before=""):
    return f'require "helper"\n{before}\ndescribe Stock do\n{code}\nend\n'.encode()


def whole_suite(harness, **plan):
    return harness.run(Plan(timeout=120, cold=True, **plan))


@both_ways
def test_checks_are_told_from_wrong_errors_and_crashes(styles, cold):
    styles.stage({SHAPES: styles.repo.read("test/endings.txt")})
    done = run(styles, SHAPES, cold=cold)

    assert done.warm is not cold
    titles = {case.name.split(" > ")[-1]: case.outcome for case in done.result.cases}
    assert len(titles) == len(cases_of(styles, SHAPES))
    assert titles == {title: title.split(":")[0] for title in titles}


def test_each_case_selects_just_its_own_tests(styles):
    counts = {}
    for case in cases_of(styles, SHAPES):
        results = run(styles, SHAPES, case).result.cases
        assert all(case.is_reported_as(r.name) and r.outcome == "passed" for r in results)
        counts[case.name] = len(results)

    assert counts == {
        "Countable > test_shared": 2,
        "Depot::ShapesTest > test_plain": 1,
        "Depot::ShapesTest > declared": 1,
        "Depot::OtherShapesTest > test_plain": 1,
        "Stock > #take > takes #{wanted}": 3,
    }


def test_the_suite_is_what_the_rakefile_names_and_a_broken_spec_stops_no_other(styles):
    styles.stage({"test/test_broken.rb": b"def (", "test/stock_test.rb": b"raise"})
    result = whole_suite(styles).result

    assert [*styles.repo.specs] == [SHAPES]
    assert [*result.broken] == ["test/test_broken.rb"]
    assert [case.outcome for case in result.cases] == ["passed"] * 8


RETRIES = {
    "around the runner": """def Minitest.run_one_method(klass, name)
      Array.new(3) { klass.new(name).run }.last
    end""",
    "around the test": """Minitest::Test.prepend(Module.new do
      def run; super; failures.clear; super; end
    end)""",
    "by an alias": """class Minitest::Test
      alias once run
      def run; once; failures.clear; once; end
    end""",
}


@pytest.mark.parametrize("plugin", RETRIES.values(), ids=RETRIES)
def test_a_retry_hides_no_failure(styles, plugin):
    styles.stage({SHAPES: spec_with("it { assert(($tries += 1) > 1) }", f"$tries = 0\n{plugin}")})
    done = run(styles, SHAPES)

    assert (outcomes(done), done.result.exit_code) == (["failed"], 1)


def test_first_cases_run_ahead_of_the_rest(styles):
    styles.stage({SHAPES: spec_with('it("old") { refute $dirty }\nit("new") { $dirty = 1 }')})
    first = (Selection(SHAPES, (cases_of(styles, SHAPES)[1],)),)

    assert outcomes(run(styles, SHAPES)) == ["passed", "passed"]
    assert outcomes(run(styles, SHAPES, first=first)) == ["failed", "passed"]


@pytest.mark.parametrize("mode", ["", "parallelize_me!"])
def test_a_variation_is_another_order_that_repeats(styles, mode):
    styles.stage({SHAPES: spec_with(f"{mode}\n8.times {{ |n| it {{ print n }} }}", "$VERBOSE=nil")})
    orders = [run(styles, SHAPES, variation=seed).result.output for seed in (0, 1, 1)]

    assert orders[0] == "01234567" != orders[1] == orders[2]


def test_each_fork_draws_other_random_numbers(styles):
    styles.stage({SHAPES: spec_with("it { print rand }")})

    assert len({run(styles, SHAPES).result.output for _ in range(3)}) > 1


def test_nothing_is_forked_on_macos(styles, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")

    assert styles.repo.call("warm_harness", workspace=styles.workspace) is None


def test_simplecov_started_after_minitest_neither_fails_a_run_nor_writes(open_project):
    start = (
        'require "minitest/autorun"\nrequire "simplecov"\nSimpleCov.start { minimum_coverage 100 }'
    )
    files = {
        "Gemfile": 'gem "minitest"\ngem "simplecov"\ngem "activesupport"',
        "test/helper.rb": f'{start}\nrequire "shelf"\nrequire "stock"',
    }
    harness = open_project(STYLES, files)
    done = whole_suite(harness, measure=(STOCK,))

    assert all(check.ok for check in harness.repo.toolchain)
    assert (done.result.exit_code, done.litter) == (0, ())
    assert [line for line, hits in done.coverage[STOCK].lines.items() if not hits] == [13]


def test_a_task_that_the_rakefile_works_out_is_run_by_rake(open_project):
    rakefile = """require "rake/testtask"
    ENV["STOCK_MODE"] = "TEST".downcase
    %w[shapes more].each do |part|
      Rake::TestTask.new(part) { |t| t.libs += %w[test test/fakes]; t.pattern = "test/*#{part}.rb" }
    end
    task test: %w[shapes more]
    """
    more = spec_with("it { Stock.new(1).report(StringIO.new) }")
    harness = open_project(STYLES, {"Rakefile": rakefile, "test/test_more.rb": more})
    done = whole_suite(harness, measure=(STOCK,))

    assert outcomes(done) == ["passed"] * 9
    assert all(done.coverage[STOCK].lines.values())
    declared = cases_of(harness, SHAPES)[2]
    mutated = run(harness, SHAPES, declared, mutant=mutant_of(harness, STOCK, "arithmetic"))
    assert set(outcomes(mutated)) == {"failed"}


def test_a_rails_application_runs_with_its_database_fixtures_and_workers(open_project):
    harness = open_project("rails-application")
    spec, source = "test/models/loan_test.rb", "app/models/loan.rb"
    done = whole_suite(harness, measure=(source,))

    assert all(check.ok for check in harness.repo.toolchain)
    assert (outcomes(done), done.result.broken, done.litter) == (["passed"] * 2, {}, ())
    assert dict(done.coverage[source].lines) == {1: 1, 2: 1, 3: 1, 6: 1, 7: 0}

    fines = b"""  test "fines" do
    Loan.create!(days_late: 1)
    assert_equal 80, Loan.fines
  end\nend"""
    harness.stage({spec: harness.repo.read(spec).removesuffix(b"end\n") + fines})
    mutant = mutant_of(harness, source, "arithmetic")
    runs = [run(harness, spec, mutant=each) for each in (None, mutant, None)]
    assert [outcomes(each)[1] for each in runs] == ["passed", "failed", "passed"]
    assert all(each.warm for each in runs)
