"""Items with the attributes and comments that belong to them, which the grammar keeps apart."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from covergen_core.api import Document, Node, descendants

COMMENTS = ("line_comment", "block_comment")
STRINGS = ("string_literal", "raw_string_literal")
TEST_ATTRIBUTE = re.compile(
    r"(?:\w+::)*(test|rstest|test_case|test_matrix|quickcheck|proptest|parameterized)(?:\(|$)"
    r"|cfg_attr\(.*,(?:\w+::)*(test)[(),]"
)
_ONLY_IN_TESTS = re.compile(r"cfg\((?:test|all\((?:(?:[^()]|\([^()]*\))*,)?test(?:,.*)?\))\)")
_TEST_FILE = re.compile(r"(tests?|.*_tests?)\.rs")


@dataclass(frozen=True)
class Item:
    """One child of a file, module or other list. `start` is at its first comment or attribute."""

    node: Node
    name: str
    attributes: tuple[str, ...]
    """What stands between each `#[` and `]`, without white space."""
    parts: tuple[Node, ...]
    start: int
    end: int

    @property
    def kind(self) -> str:
        return self.node.type

    @property
    def body(self) -> Node | None:
        """The items of an inline module."""
        return self.node.child_by_field_name("body") if self.kind == "mod_item" else None

    @property
    def is_case(self) -> bool:
        return self.kind == "function_item" and any(map(TEST_ATTRIBUTE.match, self.attributes))

    @property
    def only_in_tests(self) -> bool:
        return self.is_case or any(map(_ONLY_IN_TESTS.fullmatch, self.attributes))


def items_in(document: Document, container: Node) -> list[Item]:
    items: list[Item] = []
    leading: list[Node] = []
    for child in container.named_children:
        if child.type == "attribute_item":
            leading.append(child)
        elif child.type in COMMENTS:
            if _trails(document, child) or child.child_by_field_name("inner"):
                continue
            leading.append(child)
        elif child.type not in ("inner_attribute_item", "empty_statement", "shebang"):
            items.append(_item(document, child, leading))
            leading = []
    return items


def items_under(
    document: Document, container: Node, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Item]]:
    """Every item, in inline modules too, each with the names of the modules around it."""
    for item in items_in(document, container):
        yield path, item
        if item.body is not None:
            yield from items_under(document, item.body, (*path, item.name))


def test_regions(document: Document) -> list[Node]:
    """The items, statements and attributes that only a test build holds."""
    if _all_for_tests(document, document.root):
        return [document.root]
    regions: list[Node] = []
    pending = [document.root]
    while pending:
        container = pending.pop()
        if b"test" not in document.data[container.start_byte : container.end_byte]:
            continue
        for item in items_in(document, container):
            if item.only_in_tests or (item.body and _all_for_tests(document, item.body)):
                regions += item.parts
            elif inner := item.node.child_by_field_name("body"):
                pending.append(inner)
    return sorted(regions, key=lambda node: node.start_byte)


def is_test_file(document: Document) -> bool:
    """Whether the whole file is tests, and not a source that holds some."""
    path = PurePosixPath(document.path)
    below_sources = path.parts[path.parts.index("src") :] if "src" in path.parts else path.parts
    return (
        "tests" in below_sources
        or _TEST_FILE.fullmatch(path.name) is not None
        or _all_for_tests(document, document.root)
        # A library's `test` module may be helpers for its users.
        or ("test" in below_sources and any(i.is_case for i in items_in(document, document.root)))
    )


def within(node: Node, regions: Sequence[Node]) -> bool:
    return any(r.start_byte <= node.start_byte and node.end_byte <= r.end_byte for r in regions)


def words_in(document: Document, *nodes: Node, bare: bool = False) -> set[str]:
    """The names that code mentions, those in a format string's braces included.

    With `bare`, only those that have to be in scope: not `b` in `a::b` or `a.b`.
    """
    words: set[str] = set()
    for node in (inner for outer in nodes for inner in descendants(outer)):
        if node.type.endswith("identifier") and not node.children:
            before = document.data[max(0, node.start_byte - 2) : node.start_byte]
            if not (bare and re.fullmatch(rb"::|[^.]\.", before)):
                words.add(document.text_of(node))
        elif node.type in STRINGS:
            words.update(re.findall(r"\{(\w+)[:}]", document.text_of(node)))
    return words


def line_start(document: Document, offset: int) -> int:
    return document.data.rfind(b"\n", 0, offset) + 1


def indent_at(document: Document, offset: int) -> str:
    """The white space before `offset` on its line; empty if code stands there too."""
    before = document.data[line_start(document, offset) : offset].decode()
    return "" if before.strip() else before


def whole_lines(document: Document, start: int, end: int) -> tuple[int, int]:
    """The span grown to its whole lines, where nothing else stands on them."""
    first = line_start(document, start)
    last = document.data.find(b"\n", end) + 1 or len(document.data)
    if document.data[first:start].strip() or document.data[end:last].strip():
        return start, end
    return first, last


def _item(document: Document, node: Node, leading: list[Node]) -> Item:
    parts = [node]
    for before in reversed(leading):
        apart = document.line_at(parts[0].start_byte) - document.lines_of(before)[-1] > 1
        if apart and not any(_binds(part) for part in leading[: leading.index(before) + 1]):
            break
        parts.insert(0, before)
    end = node.end_byte
    after = node.next_named_sibling
    while after and after.type in (*COMMENTS, "empty_statement") and _trails(document, after):
        end, after = after.end_byte, after.next_named_sibling
    attributes = [document.code_of(part) for part in parts if part.type == "attribute_item"]
    return Item(
        node=node,
        name=document.text_of(node.child_by_field_name("name")),
        attributes=tuple("".join(text.split())[2:-1] for text in attributes),
        parts=tuple(parts),
        start=parts[0].start_byte,
        end=end - (document.data[end - 1 : end] == b"\n"),
    )


def _binds(node: Node) -> bool:
    """Attributes and doc comments belong to the next item even across a blank line."""
    return node.type == "attribute_item" or node.child_by_field_name("outer") is not None


def _trails(document: Document, node: Node) -> bool:
    return bool(document.data[line_start(document, node.start_byte) : node.start_byte].strip())


def _all_for_tests(document: Document, container: Node) -> bool:
    return any(
        _ONLY_IN_TESTS.fullmatch("".join(document.text_of(child).split())[3:-1])
        for child in container.named_children
        if child.type == "inner_attribute_item"
    )
