"""Small questions about Ruby's syntax tree."""

from __future__ import annotations

from covergen_core.api import Document, Node, descendants

METHODS = ("method", "singleton_method")
SCOPES = ("class", "module")
BLOCKS = ("block", "do_block")
_EXTRAS = ("comment", "heredoc_body", "empty_statement", "uninterpreted")


def parts(node: Node | None) -> list[Node]:
    """The named children that are code."""
    return [child for child in node.named_children if child.type not in _EXTRAS] if node else []


def method_name(document: Document, node: Node) -> str:
    """The method that a call names; empty for any other node."""
    return document.text_of(node.child_by_field_name("method")) if node.type == "call" else ""


def receiver(node: Node) -> Node | None:
    return node.child_by_field_name("receiver")


def arguments(node: Node) -> list[Node]:
    """Of a call, a `yield` or a `return`."""
    return parts(next((c for c in node.named_children if c.type == "argument_list"), None))


def body(node: Node) -> list[Node]:
    """The statements of a file, a class, a module, or a call's block."""
    if node.type == "program":
        return parts(node)
    return parts((node.child_by_field_name("block") or node).child_by_field_name("body"))


def squeezed(text: str) -> str:
    """Text without the differences of layout and quoting."""
    return " ".join(text.replace("'", '"').split())


def line_span(document: Document, node: Node) -> tuple[int, int]:
    """A statement's whole lines, with its comments and heredocs; or itself, if it shares a line."""
    data = document.data
    start = data.rfind(b"\n", 0, node.start_byte) + 1
    end = _line_end(data, node.end_byte)
    after = data[node.end_byte : end].strip()
    if data[start : node.start_byte].strip() or (after and not after.startswith(b"#")):
        return node.start_byte, node.end_byte
    if b"<<" in data[start:end]:
        end = max(end, _heredoc_end(document, node))
    return _comments_start(document, node, start), end


def _line_end(data: bytes, offset: int) -> int:
    return data.find(b"\n", offset) + 1 or len(data)


def _comments_start(document: Document, node: Node, start: int) -> int:
    previous = node.prev_named_sibling
    if previous is None and node.parent is not None and node.parent.type != "program":
        previous = node.parent.prev_named_sibling  # Comments ahead of a body lie outside it.
    while previous is not None and previous.type == "comment" and previous.end_byte == start - 1:
        above = document.data.rfind(b"\n", 0, previous.start_byte) + 1
        if above == 0 or document.data[above : previous.start_byte].strip():
            break
        start, previous = above, previous.prev_named_sibling
    return start


def heredocs(document: Document) -> list[tuple[Node, Node]]:
    """Each heredoc's opening and its body, which the tree puts somewhere after it."""
    openings = [match["it"] for match in document.matches("(heredoc_beginning) @it")]
    bodies = [match["it"] for match in document.matches("(heredoc_body) @it")]
    return list(zip(openings, bodies, strict=False))


def _heredoc_end(document: Document, node: Node) -> int:
    opened = {inner.start_byte for inner in descendants(node) if inner.type == "heredoc_beginning"}
    if not opened:
        return 0
    ends = (text.end_byte for start, text in heredocs(document) if start.start_byte in opened)
    return _line_end(document.data, max(ends, default=0))
