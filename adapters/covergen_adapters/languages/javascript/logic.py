"""Operators that change what the code decides or computes. In TypeScript they keep it typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping

from covergen_adapters.languages.javascript.nodes import (
    bare,
    chain,
    contains,
    field,
    function_around,
    holder,
    is_typescript,
    kind,
    parts,
)
from covergen_adapters.languages.javascript.outputs import is_new_error
from covergen_adapters.languages.javascript.support import example
from covergen_core.api import (
    Change,
    Document,
    Match,
    Node,
    Operator,
    ancestors,
    descendants,
    swapping,
)

Rewrite = Callable[[Document, Match], Iterator[Change]]

# Compiling a query for this grammar is slow, so these operators share one.
_SITES = """
[(binary_expression operator: _ @target) (augmented_assignment_expression operator: _ @target)]
[(true) (false) (number) (string)] @literal
[(if_statement) (ternary_expression)] @choice
[(expression_statement) (throw_statement) (return_statement)] @statement
[(break_statement) (continue_statement)] @statement
(optional_chain) @optional
"""
_BOUNDARY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_COMPARISON = {"===": "!==", "!==": "===", "==": "!=", "!=": "=="}
_COMPARISON |= {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "%": "*", "<<": ">>", ">>": "<<"}
_ARITHMETIC |= {"+=": "-=", "-=": "+=", "*=": "/=", "/=": "*="}
_NULLISH = ("null", "undefined")
_REFERENCES = ("identifier", "member_expression")
_TYPE_TEST = re.compile(
    r"\b(?:typeof|instanceof|in)\b|\bis[A-Z]\w*\(|\.(?:kind|type|_?tag|status|ok|success)\b"
)
_NAMING = ("pair", "method_definition", "public_field_definition", "pair_pattern")


def _swapping(
    name: str, swaps: Mapping[str, str], allowed: Callable[[Document, Node], bool], body: str
) -> Operator:
    """The change takes in the whole expression, which TypeScript may need a cast around."""

    def refine(document: Document, change: Change) -> Change | None:
        operator, node = change.node, change.node.parent
        if node is None or not allowed(document, node):
            return None
        before = document.data[node.start_byte : operator.start_byte].decode()
        after = document.data[operator.end_byte : node.end_byte].decode()
        text = before + change.replacement + (" " if after[:1] in "+-/*" else "") + after
        if operator.type == "??":
            return _cast(document, node, text)
        # Without the cast, the flipped test would narrow its operand for the code after it.
        narrows = operator.type.startswith(("==", "!=")) and _is_in_condition(node)
        return _cast(document, node, text, "boolean") if narrows else Change(node, text)

    first = next(iter(swaps.items()))
    return swapping(name, _SITES, swaps, refine=refine, example=example(body, *first))


def _cast(document: Document, node: Node, text: str, to: str = "any") -> Change:
    if not is_typescript(document.path):
        return Change(node, text)
    return Change(node, f"(({text}) as {to})", shown=text)


def _is_in_condition(node: Node) -> bool:
    return holder(node).type not in ("return_statement", "arrow_function", "expression_statement")


def _keeps_types(document: Document, node: Node) -> bool:
    """Whether the code around a test still type-checks when the test says something else."""
    if not is_typescript(document.path):
        return True
    node = bare(node)
    operator = kind(field(node, "operator"))
    if operator in ("&&", "||", "!"):
        return all(_keeps_types(document, side) for side in parts(node))
    return _tests_presence(node) is None and not _TYPE_TEST.search(document.code_of(node))


def _tests_presence(node: Node) -> bool | None:
    """True for `a` and `a != null`, False for their opposites, None for any other test."""
    node = bare(node)
    operator = kind(field(node, "operator"))
    if node.type in _REFERENCES:
        return True
    if operator == "!":
        inner = _tests_presence(parts(node)[0])
        return None if inner is None else not inner
    if operator in _COMPARISON and any(bare(side).type in _NULLISH for side in parts(node)):
        return operator.startswith("!")
    if operator in ("&&", "||"):
        sides = {_tests_presence(side) for side in parts(node)} - {None}
        return sides.pop() if len(sides) == 1 else None
    return None


def _may_compare(document: Document, node: Node) -> bool:
    return not _is_in_condition(node) or _keeps_types(document, node)


def _is_arithmetic(document: Document, node: Node) -> bool:
    if kind(field(node, "operator")) not in ("+", "+="):
        return True
    if any(inner.type in ("string", "template_string") for inner in descendants(node)):
        return False
    # `-` is a type error on text, so TypeScript needs a sign that these are numbers.
    function = function_around(node) or node
    head = (field(function, "parameters") or node, field(function, "return_type") or node)
    textual = any(inner.type == "string" for each in head for inner in descendants(each))
    numeric = any(bare(side).type == "number" for side in parts(node)) or not textual
    return numeric or not is_typescript(document.path)


def _stands_alone(document: Document, node: Node) -> bool:
    """`??` cannot be mixed with `&&` unless there are parentheses."""
    around = (holder(node), *map(bare, parts(node)))
    return not any(kind(field(each, "operator")) == "??" for each in around)


def _optional_chain(document: Document, match: Match) -> Iterator[Change]:
    if (node := match.get("optional")) is None or (whole := node.parent) is None:
        return
    plain = "." if whole.type == "member_expression" else ""
    if not is_typescript(document.path):
        yield Change(node, plain)
        return
    # `!` has to stand on the line on which its operand ends.
    head = document.data[whole.start_byte : whole.children[0].end_byte].decode()
    gap = document.data[whole.children[0].end_byte : node.start_byte].decode()
    tail = gap + plain + document.data[node.end_byte : whole.end_byte].decode()
    yield Change(whole, f"{head}!{tail}", shown=head + tail)


def _negated_condition(document: Document, match: Match) -> Iterator[Change]:
    if (condition := field(match.get("choice"), "condition")) is None:
        return
    node = bare(condition) if condition.type == "parenthesized_expression" else condition
    text = document.text_of(node)
    if _keeps_types(document, node):
        if kind(field(node, "operator")) not in _COMPARISON:
            yield _cast(document, node, f"!({text})", "boolean")
    elif (
        not _TYPE_TEST.search(document.code_of(node))
        and (present := _tests_presence(node)) is not None
    ):
        # Never take the side on which the value is there; that side keeps its narrowed type.
        joint, constant = ("&&", "false") if present else ("||", "true")
        yield Change(node, f"({text}) {joint} ({constant} as boolean)", shown=constant)


def _literal(document: Document, match: Match, *kinds: str) -> Node | None:
    """The literal, if it is of one of these kinds and is a value that the code works with."""
    node = match.get("literal")
    if node is None or node.type not in kinds:
        return None
    user = holder(node)
    named = user.type in _NAMING and not contains(field(user, "value"), node)
    if named or user.type in ("expression_statement", "jsx_attribute", "while_statement"):
        return None
    if user.type == "export_statement" or chain(document, user.parent) == ["require"]:
        return None
    if is_typescript(document.path):
        compared = kind(field(user, "operator")) in _COMPARISON
        picks_type = user.type in ("switch_case", "subscript_expression")
        if picks_type or (compared and not _keeps_types(document, user)):
            return None
    return node


def _boolean(document: Document, match: Match) -> Iterator[Change]:
    if node := _literal(document, match, "true", "false"):
        yield _cast(document, node, "false" if node.type == "true" else "true")


def _number(document: Document, match: Match) -> Iterator[Change]:
    if node := _literal(document, match, "number"):
        digits = document.text_of(node).replace("_", "")
        suffix = "n" if digits.endswith("n") else ""
        try:
            value: float = int(digits.removesuffix("n"), 0)
        except ValueError:
            value = float(digits)
        if value + 1 != value:
            yield _cast(document, node, f"{round(value + 1, 12)}{suffix}")


def _string(document: Document, match: Match) -> Iterator[Change]:
    node = _literal(document, match, "string")
    if node is None or "\n" in document.text_of(node) or holder(node).type == "return_statement":
        return
    in_error = (n.type == "throw_statement" or is_new_error(document, n) for n in ancestors(node))
    if not any(in_error) and kind(field(holder(node).parent, "function")) != "import":
        yield _cast(document, node, '"covergen"')


def _removed_statement(document: Document, match: Match) -> Iterator[Change]:
    node = match.get("statement")
    function = function_around(node) if node else None
    if node is None or function is None or not _is_removable(document, node, function):
        return
    text = document.text_of(node)
    if not is_typescript(document.path):
        yield Change(node, "{}" + "\n" * text.count("\n"), shown="{}")
    else:
        # The statement stays in sight, so that its names are used; an exit stays an exit.
        leave = " return undefined as never;" if node.type == "throw_statement" else ""
        yield Change(node, f"{{ if (false as boolean) {{ {text} }}{leave} }}", shown="{}")


def _is_removable(document: Document, statement: Node, function: Node) -> bool:
    inner = next(iter(parts(statement)), None)
    typed = is_typescript(document.path)
    if statement.type == "throw_statement":
        return True
    if statement.type != "expression_statement":
        last = statement.next_named_sibling is None and statement.parent == field(function, "body")
        guard = next((n for n in ancestors(statement) if n.type == "if_statement"), None)
        condition = field(guard, "condition")
        narrows = typed and (condition is None or not _keeps_types(document, condition))
        return inner is None and not last and not narrows
    if kind(inner) == "await_expression":
        inner = parts(inner)[0]
    if kind(inner) == "call_expression":
        asserts = typed and chain(document, inner)[-1].startswith("assert")
        return kind(field(inner, "function")) != "super" and not asserts
    if kind(inner) == "assignment_expression" and typed:
        initialises = document.text_of(field(function, "name")) == "constructor"
        return kind(field(inner, "left")) != "identifier" and not initialises
    return kind(inner).endswith(("assignment_expression", "update_expression", "unary_expression"))


def _operator(name: str, rewrite: Rewrite, body: str, before: str, after: str) -> Operator:
    examples = (example(body, before, after),)
    return Operator(name=name, query=_SITES, rewrite=rewrite, examples=examples)


LOGIC_OPERATORS = (
    _swapping("boundary", _BOUNDARY, lambda *_: True, "return a @ b;"),
    _swapping("comparison", _COMPARISON, _may_compare, "return a @ b;"),
    _swapping("arithmetic", _ARITHMETIC, _is_arithmetic, "return a @ b;"),
    _swapping("logical", {"&&": "||", "||": "&&"}, _keeps_types, "return a() @ b();"),
    _swapping("nullish", {"??": "&&"}, _stands_alone, "return a @ b;"),
    _operator("optional_chain", _optional_chain, "return a@id;", "?.", "."),
    _operator("negated_condition", _negated_condition, "if (@) b();", "a()", "!(a())"),
    _operator("boolean", _boolean, "a(@);", "true", "false"),
    _operator("number", _number, "return a * @;", "2", "3"),
    _operator("string", _string, "return a.join(@);", '", "', '"covergen"'),
    _operator("removed_statement", _removed_statement, "@", "a.close();", "{}"),
)
