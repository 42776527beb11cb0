"""The checks of a spec, and how much each one's shape can tell."""

from __future__ import annotations

import re
from typing import Literal

from covergen_adapters.languages.rust.tokens import macro_arguments, macro_name, spanned
from covergen_core.api import Assertion, Document, Node

Shape = Literal["value", "vague", "constant", "snapshot"]

_LITERAL = re.compile(r'(?:true|false|"[^"]*"|\d[\w.]*|[-+*/%=!<>&|()])+')
_VAGUE_CONDITION = re.compile(
    r".*\.(is_ok|is_err|is_some)\(\)"
    r"|!.*\.(is_empty|is_none|is_err|is_ok)\(\)"
    r"|.*\.(len|count)\(\)(>0|>=[01]|!=0)"
    r"|matches!\(.*,(Ok|Err|Some)\((_|\.\.)\),?\)"
)


def assertion_at(document: Document, node: Node) -> Assertion | None:
    """The check that a macro call or an attribute makes, if it makes one."""
    line = document.line_at(node.start_byte)
    if node.type == "attribute":
        text = document.text_of(node)
        if not text.startswith("should_panic"):
            return None
        return Assertion(name="should_panic", line=line, shape="value" if '"' in text else "vague")
    name = macro_name(document, node)
    if "assert" not in name and name not in ("expect", "expect_file", "panic"):
        return None
    arguments = ["".join(spanned(document, a[0], a[-1]).split()) for a in macro_arguments(node)]
    return Assertion(name=f"{name}!", line=line, shape=_shape(name, arguments))


def _shape(name: str, arguments: list[str]) -> Shape:
    if "snapshot" in name or name.startswith("expect"):
        inline = name == "expect" or any(argument.startswith("@") for argument in arguments)
        return "value" if inline else "snapshot"
    if name.endswith(("assert_eq", "assert_ne")) and len(arguments) > 1:
        left, right = arguments[:2]
        if left == right or (_LITERAL.fullmatch(left) and _LITERAL.fullmatch(right)):
            return "constant"
        about_presence = right in ("true", "false") and _VAGUE_CONDITION.fullmatch(left)
        return "vague" if name.endswith("_ne") or about_presence else "value"
    if name.endswith("assert") and arguments:
        left, _, right = arguments[0].partition("==")
        if left == right or _LITERAL.fullmatch(arguments[0]):
            return "constant"
        return "vague" if _VAGUE_CONDITION.fullmatch(arguments[0]) else "value"
    return "vague" if name in ("assert_ok", "assert_err", "assert_some") else "value"
