"""Small facts about Python's syntax tree."""

from __future__ import annotations

from covergen_core.api import Document, Node, ungrouped

_REFERENCES = "(identifier) @name"
_LAYOUT = ("comment", "line_continuation")
_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [child for child in node.named_children if child.type not in _LAYOUT] if node else []


def field(document: Document, node: Node, name: str) -> str:
    return document.text_of(node.child_by_field_name(name))


def undecorated(node: Node) -> Node:
    return node.child_by_field_name("definition") or node


def decorators(document: Document, node: Node) -> list[str]:
    return [document.code_of(child) for child in node.children if child.type == "decorator"]


def members(node: Node) -> list[Node]:
    """The statements in the body of a class or function."""
    return parts(undecorated(node).child_by_field_name("body"))


def arguments(call: Node) -> list[Node]:
    listed = call.child_by_field_name("arguments")
    return parts(listed) if listed and listed.type == "argument_list" else []


def called_name(document: Document, node: Node) -> str:
    """The last name in a call's function; empty for any other node."""
    return document.code_of(ungrouped(node).child_by_field_name("function")).rpartition(".")[2]


def is_import(node: Node) -> bool:
    return node.type in _IMPORTS


def is_class(node: Node) -> bool:
    return undecorated(node).type == "class_definition"


def is_definition(node: Node) -> bool:
    return undecorated(node).type in ("class_definition", "function_definition")


def is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and [p.type for p in parts(node)] == ["string"]


def is_field(node: Node, name: str) -> bool:
    """Whether `node` is the child of its parent that goes by `name`."""
    return node.parent is not None and node.parent.child_by_field_name(name) == node


def defined_names(document: Document, statement: Node) -> list[str]:
    """The names that a definition or an assignment binds."""
    if is_definition(statement):
        return [field(document, undecorated(statement), "name")]
    inner = parts(statement)
    if statement.type != "expression_statement" or inner[0].type != "assignment":
        return []
    left = inner[0].child_by_field_name("left")
    targets = parts(left) if left and left.type.endswith(("pattern", "pattern_list")) else [left]
    return [document.text_of(node) for node in targets if node and node.type == "identifier"]


def references(document: Document) -> list[Node]:
    """The identifiers that name a variable: no attributes, keywords or parts of an import."""
    return [m["name"] for m in document.matches(_REFERENCES) if _is_variable(m["name"])]


def referenced_names(document: Document) -> set[str]:
    return {document.text_of(node) for node in references(document)}


def _is_variable(node: Node) -> bool:
    parent = node.parent
    if parent is None:
        return False
    if parent.type == "attribute":
        return not is_field(node, "attribute")
    if parent.type == "keyword_argument":
        return not is_field(node, "name")
    if parent.type == "dotted_name":
        return parent.parent is not None and "pattern" in parent.parent.type
    return parent.type != "aliased_import"


def line_start(document: Document, offset: int) -> int:
    return document.data.rfind(b"\n", 0, offset) + 1


def line_end(document: Document, offset: int) -> int:
    """The offset just after the line that holds the byte before `offset`."""
    return document.data.find(b"\n", max(offset - 1, 0)) + 1 or len(document.data)


def indent_of(document: Document, node: Node) -> str:
    line = document.data[line_start(document, node.start_byte) : node.start_byte].decode()
    return line[: len(line) - len(line.lstrip())]


def extent(document: Document, node: Node) -> tuple[int, int]:
    """The whole lines of a statement, with the comments directly above it."""
    start = line_start(document, node.start_byte)
    comment = f"{indent_of(document, node)}#".encode()
    while start and document.data.startswith(comment, above := line_start(document, start - 1)):
        if document.data[above:start].rstrip().endswith((b'"""', b"'''")):
            break  # The last line of a string, and no comment.
        start = above
    return start, line_end(document, node.end_byte)


def whole_text(document: Document, node: Node) -> str:
    start, end = extent(document, node)
    return document.data[start:end].decode().rstrip("\n") + "\n"
