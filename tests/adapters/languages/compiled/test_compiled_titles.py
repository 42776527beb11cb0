import pytest

from covergen_adapters.languages.compiled.marks import negated
from covergen_adapters.languages.compiled.titles import titles_for
from covergen_core.api import Example, Observation, Parameter, Shape, Value

COUNT = Parameter("count", Shape("int"))


def example(count, *lines, kind="returned"):
    seen = Observation(kind=kind, lines=frozenset(lines))
    return Example((Value(COUNT.shape, count),), seen, frozenset())


def test_a_case_is_named_by_its_error_its_own_branch_its_input_or_its_result():
    examples = [
        example(-1, 1, 2, kind="raised"),
        example(500, 1, 4),
        example(0, 1, 5),
        example(7, 1, 5),
        example(8, 1, 5),
        example(9, 1, 5),
    ]
    gists = ["Err(Fault::TooSmall)", "2", "0", "true", "[1, 2]", "[3, 4]"]
    conditions = {4: "count >= 100", 5: "count < 100"}
    assert titles_for(examples, gists, [COUNT], conditions, range(1, 7)) == [
        "fails with too small",
        "when count is at least 100",
        "with zero count",
        "gives true",
        "with ordinary input",
        "with ordinary input 2",
    ]


@pytest.mark.parametrize(
    ("condition", "line", "title"),
    [
        ('unit != ""', 2, "when unit is not empty"),
        ("ratio > 0.5", 2, "when ratio is above 0 point 5"),
        ("parts[0] > 3", 2, "gives 1 point 5 kB"),
        ("digits < 0", 9, "gives 1 point 5 kB"),
    ],
)
def test_a_condition_names_a_case_only_if_it_is_its_own_and_can_be_said(condition, line, title):
    examples, gists = [example(7, line), example(8)], ['"1.5 kB"', "1"]
    assert titles_for(examples, gists, [COUNT], {line: condition}, range(1, 7))[0] == title


@pytest.mark.parametrize(
    ("condition", "opposite"), [("a < b", "a >= b"), ("!done", "done"), ("a == 1 || b", "")]
)
def test_the_other_branch_is_named_only_where_that_is_plain(condition, opposite):
    assert negated(condition) == opposite
