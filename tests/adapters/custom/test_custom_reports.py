import pytest

from covergen_adapters.custom.naming import CaseFinder
from covergen_adapters.custom.outcomes import outcome_of
from covergen_core.api import Case, JUnitCase


def entry(name="", classname="", status="failure", type="", message=""):
    fixed = {"suites": (), "file": "", "line": None, "seconds": 0}
    said = {"status": status, "type": type, "message": message}
    return JUnitCase(name=name, classname=classname, **said, **fixed)


def case(*titles, pattern=None):
    return Case(titles=titles, lines=range(0), start=0, end=0, pattern=pattern)


WRITTEN = {
    "test/cart.js": [case("Cart.add", "counts"), case("Cart.drop", "counts"), case("is empty")],
    "test/list.js": [case("is empty"), case("never is empty"), case("n", pattern=r"n\[.*\]")],
}


@pytest.mark.parametrize(
    ("name", "classname", "found"),
    [
        ("counts", "Cart·drop", ("test/cart.js", "Cart.drop > counts")),
        ("Cart.add counts", "", ("test/cart.js", "Cart.add > counts")),
        ("#3 list › is empty", "", ("test/list.js", "is empty")),  # noqa: RUF001
        ("#4 never is empty", "", ("test/list.js", "never is empty")),
        ("n[1 is empty]", "", ("test/list.js", "n")),
        ("recounts", "Cart.add", None),
    ],
)
def test_an_entry_is_laid_to_the_case_that_it_names(name, classname, found):
    written = CaseFinder(WRITTEN).find(entry(name, classname), None)

    assert (written and (written[0], written[1].name)) == found


def test_cases_that_the_report_cannot_tell_apart_take_one_entry_each():
    finder = CaseFinder(WRITTEN)

    assert {finder.find(entry("is empty"), None)[0] for _ in range(2)} == {*WRITTEN}


@pytest.mark.parametrize(
    ("status", "type", "message", "outcome"),
    [
        ("failure", "toBe", "Expected 1 to be 2.\n at spec/a.js:3:1", "failed"),
        ("failure", "", "assert 1 == 2\ntests/test_a.py:4: AssertionError", "failed"),
        ("failure", "", "Failed: DID NOT RAISE <class 'KeyError'>", "failed"),
        ("error", "AssertionError", "1 != 2", "failed"),
        ("failure", "", "Expected function to throw A, but it threw B.", "wrong_error"),
        ("failure", "", "Expected function not to throw, but it threw B.", "crashed"),
        ("failure", "", "TypeError: a is not a function", "crashed"),
        ("failure", "", "Error: Timeout - Async function did not complete", "crashed"),
        ("failure", "", "AssertionError: no\n at f (src/a.js:3:1)", "crashed"),
        ("failure", "", 'AssertionError\n  File "src/a.py", line 3', "crashed"),
        ("error", "", "it went wrong", "crashed"),
    ],
)
def test_only_the_tests_own_check_is_a_failure(status, type, message, outcome):
    given = entry(status=status, type=type, message=message)

    assert outcome_of(given, lambda path: path.startswith("src/")) == outcome
