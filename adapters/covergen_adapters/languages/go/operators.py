"""Go's mutation operators. Each keeps every name in use, or the mutant would not compile."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from covergen_adapters.languages.go import outputs
from covergen_adapters.languages.go.literals import is_zero, other_literal
from covergen_adapters.languages.go.tree import STRINGS, enclosing_function, field, items
from covergen_core.api import Change, Document, Match, Node, Operator, ancestors

Rewrite = Callable[[Document, Match], Iterable[Change]]

_BINARY = "(binary_expression operator: _ @operator) @expression"
_RETURN = "(return_statement) @return"
_CALL = "(call_expression function: (_) @callee arguments: (argument_list . (_) @first))"
_WRITES = "(assignment_statement) (inc_statement) (dec_statement)"
_BLOCKS = ("block", "statement_list", "expression_case", "default_case", "type_case")
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "%": "/", "<<": ">>", ">>": "<<"}
_MAKES_TEXT = re.compile(
    r"string|fmt\.Sprint\w*|strconv\.(Itoa|Format|Quote)\w*|.*\.(String|Error)"
)


def _swap(table: Mapping[str, str]) -> Rewrite:
    def rewrite(document: Document, match: Match) -> Iterator[Change]:
        if other := table.get(match["operator"].type):
            yield Change(match["operator"], other)

    return rewrite


def _arithmetic(document: Document, match: Match) -> Iterator[Change]:
    operator, expression = match["operator"], match["expression"]
    other = _ARITHMETIC.get(operator.type.removesuffix("="))
    same = (
        other in ("*", "/") and operator.type != "%" and field(document, expression, "right") == "1"
    )
    if other and not same and not (other == "-" and _joins_text(document, expression)):
        yield Change(operator, other + "=" * operator.type.endswith("="))


def _joins_text(document: Document, node: Node) -> bool:
    while node.parent and node.parent.type == "binary_expression":
        if field(document, node.parent, "operator") != "+":
            break
        node = node.parent
    scope = document.text_of(enclosing_function(node))
    return any(_is_text(document, operand, scope) for operand in _operands(node))


def _operands(node: Node) -> list[Node]:
    if node.type in ("binary_expression", "assignment_statement", "expression_list"):
        return [operand for child in items(node) for operand in _operands(child)]
    return [node]


def _is_text(document: Document, node: Node, scope: str) -> bool:
    if node.type == "identifier":
        declared = rf'\b{document.text_of(node)}((, \w+)* string\b| :?= ("|fmt\.Sprint))'
        return re.search(declared, scope) is not None
    return node.type in STRINGS or bool(_MAKES_TEXT.fullmatch(field(document, node, "function")))


def _literal(document: Document, match: Match) -> Iterator[Change]:
    node = match["literal"]
    if not _is_placeholder(document, node) and (other := other_literal(document, node)):
        yield Change(node, other)


def _is_placeholder(document: Document, node: Node) -> bool:
    """Whether this is a zero value returned beside an error, which callers must ignore."""
    statement = node.parent.parent if node.parent else None
    if statement is None or statement.type != "return_statement" or not is_zero(document, node):
        return False
    last = items(node.parent)[-1]
    return last.start_byte > node.start_byte and "err" in document.text_of(last).lower()


def _number(document: Document, match: Match) -> Iterator[Change]:
    # Another label or index may be one that is taken already.
    node = match["literal"]
    outer = [around.type for around, _ in zip(ancestors(node), range(2), strict=False)]
    is_key = outer[1:] == ["keyed_element"] and node.parent and node.parent.next_named_sibling
    if outer != ["expression_list", "expression_case"] and not is_key:
        yield from _literal(document, match)


def _negated(document: Document, match: Match) -> Iterator[Change]:
    yield Change(match["condition"], f"!({document.text_of(match['condition'])})")


def _removed(document: Document, match: Match) -> Iterator[Change]:
    statement = match["statement"]
    text = document.text_of(statement)
    if (
        statement.parent
        and statement.parent.type in _BLOCKS
        and not text.startswith(("panic(", "_ ="))
    ):
        yield Change(statement, f"if false {{ {text} }}", shown="<removed>")


def _loop_exit(document: Document, match: Match) -> Iterator[Change]:
    jump = match["jump"]
    exits = (o for o in ancestors(jump) if re.match("for_st|select_st|.*switch_st", o.type))
    loop = next(exits, None)
    # A loop with no condition may be what ends its function, and then it must not be left.
    if loop and loop.type == "for_statement" and len(items(loop)) > 1 and not items(jump):
        yield Change(jump, "break")


def _operator(name: str, query: str, rewrite: Rewrite, code: str, old: str, new: str) -> Operator:
    before = f"package p\n\nfunc {code}\n"
    example = (before, before.replace(old, new))
    return Operator(name=name, query=query, rewrite=rewrite, examples=(example,))


OPERATORS = (
    _operator(
        "boundary",
        _BINARY,
        _swap({"<": "<=", "<=": "<", ">": ">=", ">=": ">"}),
        *("f(a int) bool { return a < 9 }", "<", "<="),
    ),
    _operator(
        "comparison",
        _BINARY,
        _swap({"==": "!=", "!=": "=="}),
        *("f(a int) bool { return a == 9 }", "==", "!="),
    ),
    _operator(
        "arithmetic",
        f"{_BINARY} (assignment_statement operator: _ @operator) @expression",
        _arithmetic,
        *("f(a, b int) int { return a + b }", "+", "-"),
    ),
    _operator(
        "logical",
        _BINARY,
        _swap({"&&": "||", "||": "&&"}),
        *("f(a, b bool) bool { return a && b }", "&&", "||"),
    ),
    _operator(
        "boolean", "[(true) (false)] @literal", _literal, "f() { _ = g(true) + 1 }", "true", "false"
    ),
    _operator(
        "negated_condition",
        "(if_statement condition: (_) @condition)",
        _negated,
        *("f(ok bool) { if ok { g() } }", "if ok", "if !(ok)"),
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
