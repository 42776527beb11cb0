"""Other literals of the same kind."""

from __future__ import annotations

import re

from covergen_adapters.languages.go.tree import STRINGS, uses_of
from covergen_core.api import Document, Node, ungrouped

# Escapes and formatting verbs stay, or the literal would not compile or would not format.
_PIECE = re.compile(
    r"\\(?:x\w{2}|u\w{4}|U\w{8}|[0-7]{3}|.)|%[-+#0-9.*\[\]]*[a-zA-Z%]|([a-zA-Z0-9])", re.DOTALL
)
_WRAPPED = {"z": "a", "Z": "A", "9": "0"}


def other_text(literal: str) -> str:
    """A string literal with every letter and digit changed."""
    changed = _PIECE.sub(
        lambda m: _WRAPPED.get(m[1], chr(ord(m[1]) + 1)) if m[1] else m[0], literal
    )
    return changed if changed != literal else f"{literal[0]}x{literal[1:]}"


def other_number(literal: str) -> str | None:
    digits = literal.replace("_", "")
    try:
        value = int(digits, 8 if re.fullmatch(r"0\d+", digits) else 0)
    except ValueError:
        return None if "x" in digits.lower() else repr(float(digits) * 1.5 + 1)
    fills_a_type = value >= 127 and value & (value + 1) == 0
    return str(value - 1 if fills_a_type else value + 1)


def other_literal(document: Document, node: Node) -> str | None:
    """None where `node` is no plain literal."""
    text = document.text_of(node := ungrouped(node))
    if node.type in STRINGS:
        return other_text(text)
    if node.type in ("int_literal", "float_literal"):
        return other_number(text)
    if node.type == "rune_literal":
        return "'y'" if text == "'x'" else "'x'"
    if node.type == "unary_expression" and text.startswith("-"):
        inner = other_literal(document, node.named_children[0])
        return inner and f"-{inner}"
    return {"true": "false", "false": "true"}.get(node.type)


def is_zero(document: Document, node: Node) -> bool:
    """A zero literal, or a variable that is declared with no value and then only returned."""
    node = ungrouped(node)
    if node.type != "identifier":
        return (
            re.fullmatch(r'nil|false|0|0\.0|""|[\w.\[\]]+\{\}', document.code_of(node)) is not None
        )
    uses = [use.parent for use in uses_of(document, node)]
    others = [use for use in uses if use and use.parent and use.parent.type != "return_statement"]
    return [(use.type, use.child_by_field_name("value")) for use in others] == [("var_spec", None)]
