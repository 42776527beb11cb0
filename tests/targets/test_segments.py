from covergen_core.plugins import Plugins
from covergen_core.syntax.document import parse
from covergen_core.targets.segments import segments_of

PYTHON = Plugins().languages["python"]


def segments(text, wanted, most=50):
    return segments_of(PYTHON, parse(PYTHON, "a.py", text), wanted, most)


def test_lines_become_the_methods_and_functions_around_them():
    text = (
        "import os\nclass A:\n  def m(self):\n    def inner():\n      return 1\ndef f():\n  pass\n"
    )

    found = segments(text, [1, 2, 5, 7])

    assert [(each.symbol, each.wanted) for each in found] == [("A.m", (5,)), ("f", (7,))]


def test_a_class_is_the_target_when_no_method_is():
    assert [each.symbol for each in segments("class A:\n  size = 1\n", [1, 2])] == ["A"]


def test_a_long_function_is_cut_into_parts_that_hold_each_line_once():
    wanted = [3, 40, 41, 59, 100]

    found = segments("def f():\n" + "  x = 1\n" * 99, wanted, most=20)

    assert [line for each in found for line in each.wanted] == wanted
    assert max(len(each.lines) for each in found) == 20
