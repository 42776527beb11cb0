import pytest

from covergen_adapters.languages.go import Go
from covergen_adapters.languages.go.probing.code import written
from covergen_adapters.languages.probing.compiled import behaviour_of
from covergen_adapters.languages.probing.phrases import error_in_words, in_words, spoken
from covergen_adapters.languages.probing.titles import Behaviour, facts_of, name_of, titles_for
from covergen_core.api import Observation, Shape, Value
from covergen_core.syntax.document import parse

FUNCTION = "package p\nfunc f() {{\nif {} {{\ng()\n}} else {{\nh()\n}}\n}}\n"
THEN, ELSE, ELSEWHERE = 4, 6, 20


def titles(condition, *rows):
    """Each row has an argument, a gist, and a line of its own."""
    document, cases = parse(Go(), "f.go", FUNCTION.format(condition)), []
    for count, gist, line in rows:
        call, kind = (Value(Shape("int"), count),), "raised" if "Err" in gist else "returned"
        seen = Observation(kind=kind, gist=gist, lines=frozenset([line]))
        known = {"outcome": "responds 404"} if gist == "status 404" else {}
        facts = [*facts_of(["count"], call, written)]
        cases.append(behaviour_of((document, document.root), seen, {line}, known, facts))
    return [*map(spoken, titles_for(cases, ()))]


def test_a_case_is_named_by_its_outcome_and_its_own_branch_or_its_input():
    rows = [(-1, "Err(Fault::TooSmall)", 1), (500, "2", THEN), (0, "[]", 1), (7, "true", ELSE)]
    assert titles("count >= 100", *rows, (-8, "true", 1), (9, "status 404", 1)) == [
        "fails with too small",
        "returns 2 when count is at least 100",
        "returns an empty list when count is 0",
        "returns true unless count is at least 100",
        "returns true when count is minus 8",
        "responds 404",
    ]


@pytest.mark.parametrize(
    ("condition", "line", "title"),
    [
        ('unit != ""', THEN, "returns kB when unit is not empty"),
        ("ratio > 0.5", THEN, "returns kB when ratio is above 0 point 5"),
        ("errors.Is(err, store.ErrGone)", THEN, "returns kB when the error is ErrGone"),
        ("_, err := Find(); err != nil", THEN, "returns kB when Find fails"),
        ("parts[0] > 3", THEN, "returns kB when count is 7"),
        ("digits < 0", ELSEWHERE, "returns kB when count is 7"),
    ],
)
def test_a_condition_names_a_case_only_if_it_is_its_own_and_can_be_said(condition, line, title):
    assert titles(condition, (7, '"kB"', line), (8, "1", 1))[0] == title


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("!done", "done is not set"),
        ("(!this.items.length)", "items is empty"),
        ("@size.zero? || n % 2 == 1", "size is zero or n mod 2 is 1"),
        ("not isinstance(n, int)", "n is not of type int"),
        ("s.starts_with('-')", "s starts with '-'"),
        ("!(a || b)", ""),
        ("0 < n < 5", ""),
    ],
)
def test_the_conditions_of_each_language_are_said_alike(condition, words):
    assert in_words(condition) == words


@pytest.mark.parametrize(
    ("message", "words"),
    [
        ("number out of range (must be 0..4999)", "number out of range"),
        ("size must be at least 3, got 1", "size must be at least 3"),
        ("semver: no unit is known for 'h'", "no unit is known"),
        ("the value that was given here is far too long to say", ""),
    ],
)
def test_an_error_is_said_by_a_whole_clause_or_not_at_all(message, words):
    assert error_in_words(message) == words


def test_like_cases_are_told_apart_by_words_and_a_long_title_loses_whole_phrases():
    parse_it = Behaviour(["test parse"], [""], [])
    cases = [Behaviour(["test parse"], [""], ["unit is 'h'"]), parse_it]
    cases.append(Behaviour(["test parse", "warns", "with a very long option"], [""], []))
    assert [*map(name_of, titles_for(cases, ["test_parse"], 30))] == [
        "test_parse_when_unit_is_h",
        "test_parse_with_other_values",
        "test_parse_warns",
    ]
