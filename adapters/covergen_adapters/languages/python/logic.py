"""Operators that change what the code decides or computes."""

from __future__ import annotations

from collections.abc import Iterator

from covergen_adapters.languages.python import nodes
from covergen_core.api import (
    Change,
    Document,
    Match,
    Node,
    Operator,
    ancestors,
    swapping,
    ungrouped,
)

_BOUNDARIES = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "is": "is not", "in": "not in"}
_OPPOSITES |= {after: before for before, after in _OPPOSITES.items()}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "//", "**": "*"}
_ARITHMETIC |= {"<<": ">>", ">>": "<<", "&": "|", "|": "&", "^": "&"}
_ARITHMETIC |= {f"{before}=": f"{after}=" for before, after in _ARITHMETIC.items()}
_TEXTUAL = ("string", "concatenated_string", "list")


def in_place_of(document: Document, node: Node, expression: str) -> Change:
    """Replace an expression by a one-line one, keeping the number of lines."""
    breaks = "\n" * document.text_of(node).count("\n")
    return Change(node, f"({expression}{breaks})" if breaks else expression, shown=expression)


def _unless_textual(document: Document, change: Change) -> Change | None:
    """Subtracting text or lists could only crash."""
    sides = nodes.parts(change.node.parent)
    return None if any(ungrouped(side).type in _TEXTUAL for side in sides) else change


def _negated_condition(document: Document, match: Match) -> Iterator[Change]:
    condition = ungrouped(match["condition"])
    if condition.type == "not_operator":
        yield Change(condition, document.text_of(condition).removeprefix("not").lstrip(" "))
    elif condition.type not in ("comparison_operator", "true", "false", "line_continuation"):
        yield Change(condition, f"not ({document.text_of(condition)})")


def _number(document: Document, match: Match) -> Iterator[Change]:
    node = match["value"]
    text = document.text_of(node)
    try:
        value = int(text, 0) if node.type == "integer" else float(text)
    except ValueError:
        return  # An imaginary number.
    yield Change(node, repr(value + 1 if value + 1 != value else value / 2))


def _string(document: Document, match: Match) -> Iterator[Change]:
    node = match["value"]
    if not any(outer.type == "interpolation" for outer in ancestors(node)):
        opening = document.text_of(node.children[0])
        yield Change(node, f"{opening}XX{document.text_of(node).removeprefix(opening)}")


def _removed_statement(document: Document, match: Match) -> Iterator[Change]:
    node = match["statement"]
    breaks = "\n" * document.text_of(node).count("\n")
    yield Change(node, f"({breaks})" if breaks else "pass", shown="pass")


_COMPARISON = "(comparison_operator operators: _ @target)"
LOGIC_OPERATORS = (
    swapping("boundary", _COMPARISON, _BOUNDARIES, example=("x = a < b\n", "x = a <= b\n")),
    swapping(
        "comparison",
        _COMPARISON,
        _OPPOSITES,
        example=("x = a == b\n", "x = a != b\n"),
        more_examples=[("x = a not in b\n", "x = a in b\n")],
    ),
    swapping(
        "arithmetic",
        "[(binary_operator operator: _ @target) (augmented_assignment operator: _ @target)]",
        _ARITHMETIC,
        refine=_unless_textual,
        example=("x = a + b\n", "x = a - b\n"),
        more_examples=[("x *= a\n", "x /= a\n")],
    ),
    swapping(
        "logical",
        "(boolean_operator operator: _ @target)",
        {"and": "or", "or": "and"},
        example=("x = a and b\n", "x = a or b\n"),
    ),
    swapping(
        "boolean",
        "[(true) (false)] @target",
        {"True": "False", "False": "True"},
        example=("x = True\n", "x = False\n"),
    ),
    Operator(
        name="negated_condition",
        query="""
            (if_statement condition: (_) @condition)
            (elif_clause condition: (_) @condition)
            (while_statement condition: (_) @condition)
            (if_clause (_) @condition)
            (conditional_expression "if" . (_) @condition)
        """,
        rewrite=_negated_condition,
        examples=(
            ("if a:\n    f()\n", "if not (a):\n    f()\n"),
            ("x = a if not b else c\n", "x = a if b else c\n"),
        ),
    ),
    Operator(
        name="number",
        query="[(integer) (float)] @value",
        rewrite=_number,
        examples=(("x = 9\n", "x = 10\n"), ("x = 0.5\n", "x = 1.5\n")),
    ),
    Operator(
        name="string",
        query="(string) @value",
        rewrite=_string,
        examples=(('x = f"a{b}"\n', 'x = f"XXa{b}"\n'),),
    ),
    Operator(
        name="removed_statement",
        query="""
            (block (expression_statement [(call) (await) (augmented_assignment)]) @statement)
            (block (expression_statement (assignment left: [(attribute) (subscript)])) @statement)
            [(raise_statement) (delete_statement)] @statement
            ((return_statement) @statement (#eq? @statement "return"))
        """,
        rewrite=_removed_statement,
        examples=(("def f(a):\n    a.close()\n", "def f(a):\n    pass\n"),),
    ),
    swapping(
        "loop_control",
        "[(break_statement) (continue_statement)] @target",
        {"break": "continue", "continue": "break"},
        example=("for a in b:\n    continue\n", "for a in b:\n    break\n"),
    ),
)
