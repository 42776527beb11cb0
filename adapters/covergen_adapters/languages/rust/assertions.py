"""The checks of a spec, and how much each one's shape can tell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from covergen_adapters.languages.rust.errors import made_error
from covergen_adapters.languages.rust.tokens import (
    code_of_tokens,
    macro_arguments,
    macro_name,
    without_parentheses,
)
from covergen_core.api import Assertion, Document, Edit, Node, ancestors

Shape = Literal["value", "vague", "constant", "snapshot"]

_LITERAL = re.compile(r'(?:true|false|"[^"]*"|\d[\w.]*|[-+*/%=!<>&|()])+')
_VAGUE_CONDITION = re.compile(
    r".*\.(is_ok|is_err|is_some)\(\)"
    r"|!.*\.(is_empty|is_none|is_err|is_ok)\(\)"
    r"|.*\.(len|count)\(\)(>0|>=[01]|!=0)"
    r"|matches!\(.*,(Ok|Err|Some)\((_|\.\.)\),?\)"
)
_VAGUE_FAILURE = re.compile(r".*\.(is_ok|is_err|is_none|is_empty)\(\)|!.*\.is_(ok|err|some)\(\)")
_BRANCHES = ("if_expression", "match_arm", "let_declaration", "function_item")


def assertion_at(document: Document, node: Node) -> Assertion | None:
    """The check that a macro call, an attribute or a returned `Err` makes, if it makes one."""
    line = document.line_at(node.start_byte)
    if node.type == "attribute":
        text = document.code_of(node)
        if not text.startswith("should_panic"):
            return None
        return Assertion(name="should_panic", line=line, shape="value" if '"' in text else "vague")
    if node.type == "call_expression" or macro_name(document, node) == "bail":
        shape = _shape_of_failure(document, node) if made_error(document, node) else None
        return Assertion(name="Err", line=line, shape=shape) if shape else None
    name = macro_name(document, node)
    if "assert" not in name and name not in ("expect", "expect_file", "panic", "ensure"):
        return None
    return Assertion(name=f"{name}!", line=line, shape=_shape(document, name, node))


def quantifier_traps(document: Document, crash: str) -> Iterator[tuple[range, Edit]]:
    """A check of `.all(..)` or `.any(..)` has checked nothing if there were no items."""
    for match in document.matches("(macro_invocation) @check"):
        name = macro_name(document, check := match["check"])
        checked = 2 if name.endswith("assert_eq") else int(name.endswith(("assert", "ensure")))
        for tokens in macro_arguments(check)[:checked]:
            if dot := _quantifier_in(document, tokens):
                edit = Edit(dot.start_byte, dot.start_byte, f".inspect(|_| {crash})")
                yield document.lines_of(check), edit


def _quantifier_in(document: Document, tokens: list[Node]) -> Node | None:
    """The dot before `all` or `any`, where that call is the whole condition."""
    tokens = without_parentheses(tokens)
    if tokens[0].type == "!" and tokens[1:]:
        return _quantifier_in(document, tokens[1:])
    if len(tokens) == 1:
        function = document.value_of(tokens[0]).child_by_field_name("function")
        ending = list(function.children[-2:]) if function else []
    else:
        ending = [] if any(token.type in ("&&", "||") for token in tokens) else tokens[-3:-1]
    return ending[0] if "".join(map(document.text_of, ending)) in (".all", ".any") else None


def _shape_of_failure(document: Document, failure: Node) -> Shape | None:
    """By the condition that leads to it. One that always comes, or is a fake's, is no check."""
    if any(outer.type == "impl_item" for outer in ancestors(failure)):
        return None
    branch = next((outer for outer in ancestors(failure) if outer.type in _BRANCHES), None)
    if branch is None or branch.type == "function_item":
        return None
    condition = document.code_of(branch.child_by_field_name("condition"))
    pattern = document.code_of(branch.child_by_field_name("pattern"))
    any_error = re.match(r"(let )?(Err|Ok|Some)\(\w+\)(=|$)|None$", pattern or condition)
    return "vague" if any_error or _VAGUE_FAILURE.fullmatch(condition) else "value"


def _condition(document: Document, tokens: list[Node]) -> list[str]:
    """Its code, or that of each side if it is one `==` or `!=`."""
    tokens = without_parentheses(tokens)
    signs = [at for at, token in enumerate(tokens) if token.type in ("==", "!=", "&&", "||")]
    if len(signs) != 1 or tokens[signs[0]].type in ("&&", "||"):
        return [code_of_tokens(document, tokens)]
    sides = (tokens[: signs[0]], tokens[signs[0] + 1 :])
    left, right = sorted((code_of_tokens(document, side) for side in sides), key=_is_literal)
    return [left, tokens[signs[0]].type, right]


def _is_literal(code: str) -> bool:
    return _LITERAL.fullmatch(code) is not None


def _shape(document: Document, name: str, call: Node) -> Shape:
    given = macro_arguments(call)
    arguments = [code_of_tokens(document, tokens) for tokens in given]
    if "snapshot" in name or name.startswith("expect"):
        inline = name == "expect" or any(argument.startswith("@") for argument in arguments)
        return "value" if inline else "snapshot"
    if name.endswith(("assert_eq", "assert_ne")) and len(arguments) > 1:
        left, right = sorted(arguments[:2], key=_is_literal)
        if left == right or _is_literal(left):
            return "constant"
        about_presence = right in ("true", "false") and _VAGUE_CONDITION.fullmatch(left)
        return "vague" if name.endswith("_ne") or about_presence else "value"
    if name.endswith(("assert", "ensure")) and given:
        parts = _condition(document, given[0])
        if parts[1:] == ["==", parts[0]] or _is_literal("".join(parts)):
            return "constant"
        return "vague" if _VAGUE_CONDITION.fullmatch("".join(parts)) else "value"
    return "vague" if name in ("assert_ok", "assert_err", "assert_some") else "value"
