import pytest

from covergen_adapters.languages.compiled.marks import negated
from covergen_adapters.languages.compiled.titles import titles_for
from covergen_core.api import Example, Observation, Parameter, Shape, Value

COUNT = Parameter("count", Shape("int"))


def example(count, gist, *lines, kind="returned"):
    seen = Observation(kind=kind, lines=frozenset(lines), gist=gist)
    return Example((Value(COUNT.shape, count),), seen, frozenset())


def test_a_case_is_named_by_its_outcome_and_its_own_branch_or_its_input():
    examples = [
        example(-1, "Err(Fault::TooSmall)", 1, 2, kind="raised"),
        example(500, "2", 1, 4),
        example(0, "[]", 1, 5),
        example(7, "true", 1, 5),
        example(8, "true", 1, 5),
        example(9, "status 404", 1, 5),
    ]
    outcomes, conditions = [*[""] * 5, "responds 404"], {4: "count >= 100", 5: "count < 100"}
    assert titles_for(examples, outcomes, [COUNT], conditions, range(1, 7)) == [
        "fails with too small",
        "returns 2 when count is at least 100",
        "returns nothing with zero count",
        "returns true",
        "returns true with count 8",
        "responds 404",
    ]


@pytest.mark.parametrize(
    ("condition", "line", "title"),
    [
        ('unit != ""', 2, "returns kB when unit is not empty"),
        ("ratio > 0.5", 2, "returns kB when ratio is above 0 point 5"),
        ("errors.Is(err, store.ErrGone)", 2, "returns kB when the error is ErrGone"),
        ("parts[0] > 3", 2, "returns kB"),
        ("digits < 0", 9, "returns kB"),
    ],
)
def test_a_condition_names_a_case_only_if_it_is_its_own_and_can_be_said(condition, line, title):
    examples = [example(7, '"kB"', line), example(8, "1")]
    assert titles_for(examples, ["", ""], [COUNT], {line: condition}, range(1, 7))[0] == title


@pytest.mark.parametrize(
    ("condition", "opposite"), [("a < b", "a >= b"), ("!done", "done"), ("a == 1 || b", "")]
)
def test_the_other_branch_is_named_only_where_that_is_plain(condition, opposite):
    assert negated(condition) == opposite
