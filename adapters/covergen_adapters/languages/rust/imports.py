"""`use` declarations, taken apart into the names that they bind and put together again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from covergen_adapters.languages.rust.items import COMMENTS, Item, whole_lines
from covergen_core.api import Document, Edit, Node

_OWN_CRATE = ("self", "super", "crate")


@dataclass(frozen=True)
class Use:
    """One imported path. A glob's ends in `*`."""

    path: tuple[str, ...]
    alias: str = ""

    @property
    def name(self) -> str:
        return self.alias or self.path[-1]

    @property
    def is_local(self) -> bool:
        return self.path[0] in _OWN_CRATE


def uses_of(document: Document, item: Item) -> list[Use]:
    argument = item.node.child_by_field_name("argument")
    if item.kind != "use_declaration" or argument is None:
        return []
    return list(_leaves(document, argument, ()))


def declaration(uses: Sequence[Use]) -> str:
    """One declaration for paths that came from one."""
    shared = 0
    while all(len(u.path) > shared + 1 and u.path[shared] == uses[0].path[shared] for u in uses):
        shared += 1
    tails = ["::".join(u.path[shared:]) + (f" as {u.alias}" if u.alias else "") for u in uses]
    tail = tails[0] if len(tails) == 1 else "{" + ", ".join(tails) + "}"
    return f"use {'::'.join([*uses[0].path[:shared], tail])};"


def narrowed(document: Document, item: Item, kept: Sequence[Use]) -> Edit:
    """The edit that leaves a declaration with only these paths."""
    if kept:
        return Edit(item.node.start_byte, item.node.end_byte, declaration(kept))
    return Edit(*whole_lines(document, item.start, item.end), "")


def rustfmt_order(text: str) -> tuple[int, str]:
    root = text.removeprefix("use ").partition("::")[0]
    return (_OWN_CRATE.index(root) if root in _OWN_CRATE else len(_OWN_CRATE), text)


def _leaves(document: Document, node: Node, prefix: tuple[str, ...]) -> Iterator[Use]:
    def segments(part: Node | None) -> tuple[str, ...]:
        written = "".join(document.text_of(part).split())
        return tuple(written.split("::")) if written not in ("", "self") or not prefix else ()

    if node.type == "use_list":
        for child in node.named_children:
            if child.type not in COMMENTS:
                yield from _leaves(document, child, prefix)
    elif node.type == "scoped_use_list":
        path = segments(node.child_by_field_name("path"))
        yield from _leaves(document, node.named_children[-1], prefix + path)
    elif node.type == "use_as_clause":
        alias = document.text_of(node.child_by_field_name("alias"))
        yield Use(prefix + segments(node.child_by_field_name("path")), alias)
    else:
        yield Use(prefix + segments(node))
