import pytest

from covergen_core.plugins import Plugins
from covergen_core.repo.arranging import arranged
from covergen_core.testing import parse

SCRIPT = """\
describe("a", () => {
  it("one", () => {})
  // Why.
  it("two", () => {})
})
describe("b", () => {
  it("three", () => {})
  const late = 1
  it("four", () => late)
})
"""
MODULE = """\
class TestA:
    def test_one(self):
        pass

    def test_two(self):
        pass


class TestB(TestA):
    def test_three(self):
        pass
"""


def orders(path, text, titles=()):
    language = Plugins().languages["python" if path.endswith(".py") else "javascript"]
    document = parse(language, path, text)
    chosen = [case for case in language.cases(document) if case.titles[-1] in titles]
    texts = (arranged(language, document, [chosen], seed) for seed in range(20))
    return {" ".join(c.titles[-1] for c in language.cases(document.reparse(t))) for t in texts}


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (
            (),
            {
                "one two three four",
                "two one three four",
                "three four one two",
                "three four two one",
            },
        ),
        (("two", "four"), {"two four", "four two"}),
    ],
)
def test_cases_and_groups_move_but_never_past_a_declaration(titles, expected):
    assert orders("a.test.js", SCRIPT, titles) == expected


def test_a_class_stays_ahead_of_one_that_may_inherit_from_it():
    assert orders("test_a.py", MODULE) == {
        "test_one test_two test_three",
        "test_two test_one test_three",
    }
