"""Go's mutation operators. Each keeps every name in use, or the mutant would not compile."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from covergen_adapters.languages.go import outputs
from covergen_adapters.languages.go.literals import is_zero, other_literal
from covergen_adapters.languages.go.tree import STRINGS, field, items
from covergen_core.api import (
    Change,
    Document,
    Match,
    Node,
    Operator,
    ancestors,
    rewriting,
    swapping,
    ungrouped,
)

Rewrite = Callable[[Document, Match], Iterable[Change]]

_BINARY = "(binary_expression operator: _ @target)"
_RETURN = "(return_statement) @return"
_CALL = "(call_expression function: (_) @callee arguments: (argument_list . (_) @first))"
_WRITES = "(assignment_statement) (inc_statement) (dec_statement)"
_BLOCKS = ("block", "statement_list", "expression_case", "default_case", "type_case")
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "%": "/", "<<": ">>", ">>": "<<"}
_ARITHMETIC |= {f"{before}=": f"{after}=" for before, after in _ARITHMETIC.items()}
_MAKES_TEXT = re.compile(
    r"string|fmt\.Sprint\w*|strconv\.(Itoa|Format|Quote)\w*|.*\.(String|Error)"
)


def _if_arithmetic(document: Document, change: Change) -> Change | None:
    """Not where it changes nothing, as in `a * 1`, nor where `+` joins text."""
    sign, expression = change.node.type[0], change.node.parent or change.node
    by_one = sign in "*/" and document.code_of(expression.child_by_field_name("right")) == "1"
    return None if by_one or (sign == "+" and _joins_text(document, expression)) else change


def _joins_text(document: Document, node: Node) -> bool:
    while node.parent and node.parent.type == "binary_expression":
        if field(document, node.parent, "operator") != "+":
            break
        node = node.parent
    return any(_is_text(document, operand) for operand in _operands(node))


def _operands(node: Node) -> list[Node]:
    node = ungrouped(node)
    if node.type in ("binary_expression", "assignment_statement", "expression_list"):
        return [operand for child in items(node) for operand in _operands(child)]
    return [node]


def _is_text(document: Document, node: Node) -> bool:
    if node.type == "identifier":
        return re.match(r'string$|"|fmt\.Sprint', document.origin_of(node)) is not None
    return node.type in STRINGS or bool(
        _MAKES_TEXT.fullmatch(document.code_of(node.child_by_field_name("function")))
    )


def _literal(document: Document, match: Match) -> Iterator[Change]:
    node = match["literal"]
    if not _is_placeholder(document, node) and (other := other_literal(document, node)):
        yield Change(node, other)


def _is_placeholder(document: Document, node: Node) -> bool:
    """Whether this is a zero value returned beside an error, which callers must ignore."""
    around = [outer for outer in ancestors(node) if outer.type != "parenthesized_expression"]
    statement = around[1] if around[1:] else node
    returned = statement.type == "return_statement" and is_zero(document, node)
    return returned and outputs.is_beside_an_error(document, statement, node)


def _number(document: Document, match: Match) -> Iterator[Change]:
    # Another label or index may be one that is taken already.
    node = match["literal"]
    outer = [around.type for around, _ in zip(ancestors(node), range(2), strict=False)]
    is_key = outer[1:] == ["keyed_element"] and node.parent and node.parent.next_named_sibling
    if outer != ["expression_list", "expression_case"] and not is_key:
        yield from _literal(document, match)


def _removed(document: Document, match: Match) -> Iterator[Change]:
    statement = match["statement"]
    text = document.text_of(statement)
    if (
        statement.parent
        and statement.parent.type in _BLOCKS
        and not document.code_of(statement).startswith("_=")
        and (not document.code_of(statement).startswith("panic(") or _is_in_a_guard(statement))
    ):
        yield Change(statement, f"if false {{ {text} }}", shown="<removed>")


def _is_in_a_guard(statement: Node) -> bool:
    """Elsewhere a panic may be what ends its function, which then would not compile."""
    outer = next(o for o in ancestors(statement) if o.type not in ("block", "statement_list"))
    return outer.type == "if_statement" and not outer.child_by_field_name("alternative")


def _loop_exit(document: Document, match: Match) -> Iterator[Change]:
    jump = match["jump"]
    exits = (o for o in ancestors(jump) if re.match("for_st|select_st|.*switch_st", o.type))
    loop = next(exits, None)
    # A loop with no condition may be what ends its function, and then it must not be left.
    if loop and loop.type == "for_statement" and len(items(loop)) > 1 and not items(jump):
        yield Change(jump, "break")


def _example(code: str, old: str, new: str) -> tuple[str, str]:
    before = f"package p\n\nfunc {code}\n"
    return before, before.replace(old, new)


def _operator(name: str, query: str, rewrite: Rewrite, code: str, old: str, new: str) -> Operator:
    return Operator(name=name, query=query, rewrite=rewrite, examples=(_example(code, old, new),))


OPERATORS = (
    swapping(
        "boundary",
        _BINARY,
        {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
        example=_example("f(a int) bool { return a < 9 }", "<", "<="),
    ),
    swapping(
        "comparison",
        _BINARY,
        {"==": "!=", "!=": "=="},
        example=_example("f(a int) bool { return a == 9 }", "==", "!="),
    ),
    swapping(
        "arithmetic",
        f"{_BINARY} (assignment_statement operator: _ @target)",
        _ARITHMETIC,
        refine=_if_arithmetic,
        example=_example("f(a, b int) int { return a + b }", "+", "-"),
    ),
    swapping(
        "logical",
        _BINARY,
        {"&&": "||", "||": "&&"},
        example=_example("f(a, b bool) bool { return a && b }", "&&", "||"),
    ),
    _operator(
        "boolean", "[(true) (false)] @literal", _literal, "f() { _ = g(true) + 1 }", "true", "false"
    ),
    rewriting(
        "negated_condition",
        "(if_statement condition: (_) @target)",
        "!(@target)",
        example=_example("f(ok bool) { if ok { g() } }", "if ok", "if !(ok)"),
    ),
    _operator(
        "number",
        "[(int_literal) (float_literal)] @literal",
        _number,
        *("f(a int) int { return a * 3 }", "3", "4"),
    ),
    _operator(
        "string",
        "[(interpreted_string_literal) (raw_string_literal)] @literal",
        _literal,
        *('f(s string) bool { return s == "on" }', '"on"', '"po"'),
    ),
    _operator(
        "removed_statement",
        f"[(expression_statement) {_WRITES}] @statement",
        _removed,
        *("f() { g() }", "g()", "<removed>"),
    ),
    _operator(
        "loop_exit",
        "(continue_statement) @jump",
        _loop_exit,
        *("f(a []int) { for range a { continue } }", "continue", "break"),
    ),
    _operator(
        "return_value",
        _RETURN,
        outputs.returned_value,
        *("f(a int) (int, error) { return a, nil }", "a, nil", "<a changed a, nil>"),
    ),
    _operator(
        "error_message",
        f"{_RETURN} {_CALL}",
        outputs.error_message,
        *('f() { panic("no") }', '"no"', '"op"'),
    ),
    _operator(
        "error_class",
        _RETURN,
        outputs.error_class,
        *("f() error { return ErrGone }", "ErrGone", "<ErrGone as an unrelated error>"),
    ),
    _operator(
        "dropped_error",
        _RETURN,
        outputs.dropped_error,
        *("f() error { return ErrGone }", "ErrGone", "nil"),
    ),
    _operator(
        "written_value",
        f"[{_WRITES} (send_statement)] @write",
        outputs.written_value,
        *("f(p *T, n int) { p.size = n }", "= n", "= <a changed n>"),
    ),
    _operator(
        "argument",
        "(call_expression) @call",
        outputs.argument,
        *("f(s Sink, n int) { s.Send(n) }", "(n)", "(<a changed n>)"),
    ),
)
