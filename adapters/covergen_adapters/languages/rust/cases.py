"""The cases of a file: test functions, and those that macros write."""

from __future__ import annotations

import re
from collections.abc import Iterator

from covergen_adapters.languages.rust.items import (
    TEST_ATTRIBUTE,
    Item,
    items_under,
    whole_lines,
    words_in,
)
from covergen_core.api import Case, Document, Node

_TABLES = ("rstest", "test_case", "test_matrix", "parameterized")
_ROWS = "( > .*)?"


def cases_in(document: Document) -> list[Case]:
    if b"test" not in document.data and b"quickcheck" not in document.data:
        return []
    items = list(items_under(document, document.root))
    writers = {
        item.name
        for _, item in items
        if item.kind == "macro_definition"
        and re.search(r"#\[(\w+::)*test\b", document.code_of(item.node))
    }
    cases = []
    for path, item in items:
        if item.is_case:
            cases.append(_function_case(document, path, item))
        elif call := macro_call(item):
            written = list(_cases_among_tokens(document, path, call))
            if not written and document.text_of(call.child_by_field_name("macro")) in writers:
                written = [_table_case(document, path, item, call)]
            cases += written
    return cases


def macro_call(item: Item) -> Node | None:
    node = item.node.named_children[0] if item.kind == "expression_statement" else item.node
    return node if node.type == "macro_invocation" else None


def _function_case(document: Document, path: tuple[str, ...], item: Item) -> Case:
    kinds = [found[1] for found in map(TEST_ATTRIBUTE.match, item.attributes) if found]
    titles = (*path, item.name)
    pattern = re.escape(" > ".join(titles)) + _ROWS if set(kinds) & set(_TABLES) else None
    return _case(document, titles, item.start, item.end, pattern)


def _cases_among_tokens(document: Document, path: tuple[str, ...], call: Node) -> Iterator[Case]:
    """Functions inside a block such as `proptest! { .. }`."""
    implicit = document.text_of(call.child_by_field_name("macro")).endswith("quickcheck")
    tokens = call.named_children[-1].children[1:-1]
    first, name, marked = 0, "", implicit
    for index, token in enumerate(tokens):
        text = document.text_of(token) if token.type != "token_tree" else ""
        opener = document.data[token.start_byte : token.start_byte + 1]
        if token.type == "token_tree" and opener == b"[":
            marked = marked or bool(TEST_ATTRIBUTE.match(document.text_of(token)[1:-1]))
            if index and tokens[index - 1].type == "!":
                first = index + 1
        elif text == "fn" and not name and index + 1 < len(tokens):
            name = document.text_of(tokens[index + 1])
        elif token.type == "token_tree" and opener == b"{":
            if marked and name:
                yield _case(document, (*path, name), tokens[first].start_byte, token.end_byte)
            first, name, marked = index + 1, "", implicit


def _table_case(document: Document, path: tuple[str, ...], item: Item, call: Node) -> Case:
    """A call of the file's own test-writing macro. Any name handed to it may be a test's."""
    arguments = call.named_children[-1]
    names = [document.text_of(n) for n in arguments.named_children if n.type == "identifier"]
    title = names[0] if names else document.text_of(call.child_by_field_name("macro"))
    rows = "|".join(sorted(map(re.escape, names or words_in(document, arguments)))) or r"\w+"
    prefix = re.escape("".join(f"{name} > " for name in path))
    return _case(document, (*path, title), item.start, item.end, f"{prefix}({rows}){_ROWS}")


def _case(
    document: Document, titles: tuple[str, ...], start: int, end: int, pattern: str | None = None
) -> Case:
    lines = range(document.line_at(start), document.line_at(end - 1) + 1)
    start, end = whole_lines(document, start, end)
    return Case(titles=titles, lines=lines, start=start, end=end, pattern=pattern)
