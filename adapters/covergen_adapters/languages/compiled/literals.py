"""Gathers the numbers and text that a function, and all that it names, has in it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from covergen_adapters.languages.probing.patterns import samples_of
from covergen_core.api import Document, Node, Scalar

Declared = tuple[Document, Node]

_MOST_DECLARATIONS = 40
_MOST_LITERALS = 80
_MESSAGE = re.compile(
    r"(\w+\.)?(Errorf|panic|Sprintf|Fprintf)\(|errors\.New\("
    r"|(panic|write|writeln|format|unreachable|bail|anyhow)!"
)
_PATTERN = re.compile(r"^\^.|\\[dws][+*{]|\[[^]]*\w-\w[^]]*\]|\(\?[:Pi]")
_QUOTED = re.compile(r'"((?:[^"\\\n]|\\.){1,60})"')
_SUFFIX = re.compile(r"_|[iu](8|16|32|64|128|size)$|(?<=[\d.])f(32|64)$")


def literals_near(
    starts: Iterable[Declared], index: Mapping[str, Sequence[Declared]]
) -> tuple[Scalar, ...]:
    """`index` has the project's functions, constants and variables by name. Nearest come first."""
    queue, named = list(starts), set[str]()
    found: list[Scalar] = []
    for document, declaration in queue:
        found += _documented(document, declaration)
        for node in _outside_messages(document, declaration):
            text = document.text_of(node) if node.type.endswith(("literal", "identifier")) else ""
            if node.type.endswith("literal"):
                values = _values(node.type, text)
                is_pattern = values and _PATTERN.search(str(values[0]))
                found += samples_of(str(values[0])) if is_pattern else values
            elif text and text not in named and len(queue) < _MOST_DECLARATIONS:
                named.add(text)
                queue += index.get(text, ())
    return tuple(dict.fromkeys(found))[:_MOST_LITERALS]


def _outside_messages(document: Document, root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        is_call = node.type in ("call_expression", "macro_invocation")
        if not (is_call and _MESSAGE.match(document.text_of(node))):
            yield node
            pending += reversed(node.named_children)


def _documented(document: Document, declaration: Node) -> list[Scalar]:
    """What the comment above it quotes, which is often a valid input."""
    comments, above = [], declaration.prev_named_sibling
    while above and above.type.endswith(("comment", "attribute_item")):
        comments += [document.text_of(above)] * above.type.endswith("comment")
        above = above.prev_named_sibling
    return list(_QUOTED.findall("\n".join(reversed(comments)))[:12])


def _values(kind: str, text: str) -> list[Scalar]:
    if kind.startswith("raw_string"):
        return [re.sub(r'^(`|b?r#*")|(`|"#*)$', "", text)]
    if kind.startswith(("int_", "integer", "float")):
        text = re.sub(r"^0(?=\d+$)", "0o", _SUFFIX.sub("", text))
    elif "string" in kind or kind.startswith(("rune", "char")):
        text = re.sub(r"\\u\{(\w+)\}", lambda code: f"\\U{code[1]:0>8}", text.removeprefix("b"))
    else:
        return []
    try:
        value = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return []
    return [value] if isinstance(value, int | float | str) else []
