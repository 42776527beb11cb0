"""Bugs in a function's logic. Those in what it hands out are in `outputs`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from covergen_adapters.languages.rust.flow import arguments_of, effect_call, scrambled
from covergen_core.api import (
    Change,
    Document,
    Match,
    Operator,
    ancestors,
    rewriting,
    swapping,
    ungrouped,
)

_BINARY = "(binary_expression operator: _ @target)"
_BOUNDARY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_BOUNDARY |= {"..": "..=", "..=": ".."}
_COMPARISON = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_ARITHMETIC = {"+": "-", "-": "+", "*": "/", "/": "*", "%": "/"}
_BITWISE = {"&": "|", "|": "&", "^": "|", "<<": ">>", ">>": "<<"}
_METHODS = {"min": "max", "any": "all", "is_some": "is_none", "is_ok": "is_err"}
_METHODS |= {"starts_with": "ends_with", "first": "last", "floor": "ceil"}
_METHODS |= {"trim_start": "trim_end", "to_lowercase": "to_uppercase", "take": "skip"}
_METHODS |= {f"{kind}_add": f"{kind}_sub" for kind in ("checked", "saturating", "wrapping")}
_METHODS |= {new: old for old, new in _METHODS.items() if old not in ("take", "first")}
_TEXT_OPERAND = re.compile(r'^&|"|\.to_(string|owned)\(\)|String::|format!')
_INTEGER = re.compile(r"(0x[0-9a-fA-F_]+|0o[0-7_]+|0b[01_]+|[0-9_]+)(\w*)")
_LIMITS = {2**bits - 1 for bits in (7, 8, 15, 16, 31, 32, 63, 64, 127, 128)}


def _if_it_builds(document: Document, change: Change) -> Change | None:
    """Leaves out a swap that would not compile, or would change nothing."""
    sign, whole = change.node.type[0], change.node.parent or change.node
    left, right = (document.code_of(whole.child_by_field_name(f)) for f in ("left", "right"))
    joins_text = sign == "+" and (_TEXT_OPERAND.search(left) or _TEXT_OPERAND.search(right))
    by_one = sign in "*/" and right in ("1", "1.0")
    # After `x as T`, a `<` would open the type's arguments.
    after_cast = change.replacement in ("<", "<<") and re.search(r"\bas \w+$", left)
    return None if joins_text or by_one or after_cast else change


def _swap(name: str, query: str, swaps: Mapping[str, str], *examples: tuple[str, str]) -> Operator:
    first, *rest = examples
    return swapping(name, query, swaps, refine=_if_it_builds, example=first, more_examples=rest)


def _with_assignments(swaps: Mapping[str, str]) -> dict[str, str]:
    return {**swaps, **{f"{before}=": f"{after}=" for before, after in swaps.items()}}


def _boolean(document: Document, match: Match) -> Iterator[Change]:
    if "negation" in match:
        yield Change(match["negation"], document.text_of(match["negation"])[1:])
    elif _is_expression(match):
        yield Change(match["literal"], str(document.text_of(match["literal"]) != "true").lower())


def _if_negatable(document: Document, change: Change) -> Change | None:
    unfit = ("let_condition", "let_chain", "unary_expression")
    return None if ungrouped(change.node).type in unfit else change


def _number(document: Document, match: Match) -> Iterator[Change]:
    literal = match["literal"]
    text = document.text_of(literal)
    if not _is_expression(match) or (literal.parent and literal.parent.type == "field_expression"):
        return
    if literal.type == "float_literal":
        digits, suffix = re.sub(r"f(32|64)$", "", text), "".join(re.findall(r"f\d\d$", text))
        yield Change(literal, f"{float(digits.replace('_', '')) * 2 + 1}{suffix}")
    elif parts := _INTEGER.fullmatch(text):
        digits = parts[1].replace("_", "")
        value = int(digits, 10 if digits.isdigit() else 0)
        yield Change(literal, f"{value - 1 if value in _LIMITS else value + 1}{parts[2]}")


def _string(document: Document, match: Match) -> Iterator[Change]:
    literal = match["literal"]
    text = document.text_of(literal)
    call = literal.parent.parent if literal.parent else None
    function = call.child_by_field_name("function") if call else None
    if not _is_expression(match) or document.code_of(function).endswith(".expect"):
        return
    if literal.type == "char_literal":
        yield Change(literal, text.partition("'")[0] + ("'!'" if "~" in text else "'~'"))
    else:
        yield Change(literal, scrambled(text))


def _is_expression(match: Match) -> bool:
    """False inside a macro's tokens, where a literal may be anything, and inside a pattern."""
    parent = match["literal"].parent
    return parent is not None and not parent.type.endswith(("token_tree", "pattern"))


def _if_it_has_its_argument(document: Document, change: Change) -> Change | None:
    _, call, *_ = ancestors(change.node)
    needs_one = document.text_of(change.node) in ("take", "min", "max")
    return change if arguments_of(call) or not needs_one else None


def _removed_statement(document: Document, match: Match) -> Iterator[Change]:
    """The statement stays behind `if false`, because inference and borrows may rest on it."""
    statement = match["statement"]
    inner = statement.named_children[0]
    left = inner.child_by_field_name("left")
    writes = inner.type == "assignment_expression" and left and left.type != "identifier"
    leaves = inner.type in ("return_expression", "break_expression", "continue_expression")
    removable = writes or inner.type == "compound_assignment_expr" or effect_call(document, inner)
    if removable or (leaves and _in_plain_if(match)):
        text = document.text_of(statement)
        yield Change(statement, f"if false {{ {text} }}", shown="/* removed */")


def _in_plain_if(match: Match) -> bool:
    _, holder, *_ = ancestors(match["statement"])
    return holder.type == "if_expression" and holder.child_by_field_name("alternative") is None


def _example(signature: str, before: str, after: str) -> tuple[str, str]:
    return f"fn f{signature} {{ {before} }}\n", f"fn f{signature} {{ {after} }}\n"


_OPERATORS = f"{_BINARY} (compound_assignment_expr operator: _ @target)"
LOGIC = (
    _swap(
        "boundary",
        f'{_BINARY} (for_expression value: (range_expression (_) [".." "..="] @target (_)))',
        _BOUNDARY,
        _example("(a: u8) -> bool", "a < 9", "a <= 9"),
        _example("(n: u8)", "for i in 0..n { g(i) }", "for i in 0..=n { g(i) }"),
    ),
    _swap("comparison", _BINARY, _COMPARISON, _example("(a: u8) -> bool", "a == 9", "a != 9")),
    _swap(
        "arithmetic",
        _OPERATORS,
        _with_assignments(_ARITHMETIC),
        _example("(a: u8) -> u8", "a + 9", "a - 9"),
        _example("(a: &mut u8)", "*a *= 2;", "*a /= 2;"),
    ),
    _swap(
        "bitwise",
        _OPERATORS,
        _with_assignments(_BITWISE),
        _example("(a: u8) -> u8", "a & 9", "a | 9"),
    ),
    _swap(
        "logical",
        _BINARY,
        {"&&": "||", "||": "&&"},
        _example("(a: bool, b: bool) -> bool", "a && b", "a || b"),
    ),
    Operator(
        name="boolean",
        query='(boolean_literal) @literal (unary_expression "!") @negation',
        rewrite=_boolean,
        examples=(
            _example("()", "g(true);", "g(false);"),
            _example("(a: bool)", "g(!a);", "g(a);"),
        ),
    ),
    rewriting(
        "negated_condition",
        "(if_expression condition: (_) @target) (match_pattern condition: (_) @target)",
        "!(@target)",
        refine=_if_negatable,
        example=_example("(a: bool)", "if a { g() }", "if !(a) { g() }"),
    ),
    Operator(
        name="number",
        query="[(integer_literal) (float_literal)] @literal",
        rewrite=_number,
        examples=(
            _example("() -> u8", "0xFFu8", "254u8"),
            _example("() -> f32", "0.5f32", "2.0f32"),
        ),
    ),
    Operator(
        name="string",
        query="[(string_literal) (raw_string_literal) (char_literal)] @literal",
        rewrite=_string,
        examples=(_example("(a: &str) -> bool", 'a == "on\\n"', 'a == "po\\n"'),),
    ),
    swapping(
        "method",
        "(call_expression function: (field_expression field: (field_identifier) @target))",
        _METHODS,
        refine=_if_it_has_its_argument,
        example=_example("(a: u8) -> u8", "a.min(9)", "a.max(9)"),
    ),
    Operator(
        name="removed_statement",
        query='(block (expression_statement ";") @statement)',
        rewrite=_removed_statement,
        examples=(_example("(a: &mut Vec<u8>)", "a.clear();", "/* removed */"),),
    ),
)
