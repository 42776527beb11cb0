"""Reading code without its layout, and variables without their names."""

import pytest

from covergen_core.api import descendants
from covergen_core.plugins import Plugins
from covergen_core.syntax.document import parse

PYTHON = Plugins().languages["python"]


def python(text):
    return parse(PYTHON, "a.py", text)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("None != f( a, # why\n )", "f(a)!=None"),
        ("(a) is  not (b.c)", "b.c is not a"),
        ("f( ' a # b ' )", "f(' a # b ')"),
        ("@ a . b\ndef f(): pass", "@a.b def f():pass"),
    ],
)
def test_code_has_no_layout_but_strings_keep_theirs(text, code):
    document = python(text)

    assert document.code_of(document.root.children[0]) == code


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("def f(x: Pool):\n    x.get()", "Pool.get"),
        ("def f(x):\n    x.get()", "_.get"),
        ("x = a()\nx = b()\ny = x\ny.get()", "b().get"),
        ("x = a()\ndef g():\n    x = b()\ndef f():\n    x.get()", "a().get"),
        ("import x\nx.get()", "x.get"),
    ],
)
def test_a_variable_stands_for_the_declaration_in_force(text, origin):
    document = python(text)
    *_, callee = (node for node in descendants(document.root) if node.type == "attribute")

    assert document.origin_of(callee) == origin


@pytest.mark.parametrize("predicate", ['#eq? @it "f(a,b)"', '#match? @it "a, b"'])
def test_a_predicate_sees_both_the_code_and_the_text_as_written(predicate):
    document = python("f(a, b)\ng(c)\n")

    for query, text in ((predicate, "f(a, b)"), (predicate.replace("#", "#not-"), "g(c)")):
        found = document.matches(f"((call) @it ({query}))")
        assert [document.text_of(match["it"]) for match in found] == [text]
