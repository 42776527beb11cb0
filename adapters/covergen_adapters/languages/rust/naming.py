"""Gives a candidate's items names that clash with none in the spec."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count

from covergen_adapters.languages import fingerprints
from covergen_adapters.languages.rust.cases import cases_in, macro_call
from covergen_adapters.languages.rust.imports import uses_of
from covergen_adapters.languages.rust.items import Item, words_in
from covergen_core.api import Document, Edit, Node, descendants


def fingerprint(document: Document, item: Item) -> tuple[str, ...]:
    """Equal for items that differ only in layout and comments."""
    return (*item.attributes, *fingerprints.fingerprint(document, item.node))


def renamed_apart(
    candidate: Document,
    offered: Sequence[Item],
    spec: Document,
    present: Sequence[Item],
    source: Sequence[Item],
) -> Document:
    """The candidate, with new names where its own would clash with or hide the spec's."""
    taken = {item.name for item in (*present, *source)} - {""}
    taken |= {use.name for item in (*present, *source) for use in uses_of(spec, item)}
    taken |= {case.titles[-1] for case in cases_in(spec) if _among(case.start, case.end, present)}
    avoided = taken | words_in(candidate, candidate.root)
    clashing = _clashing(candidate, offered, spec, present, taken)
    own = words_in(candidate, candidate.root)
    free = {item.name: fingerprint(spec, item) for item in present if item.name not in own}
    twins = {
        item.name: fingerprints.twin_of(item.name, fingerprint(candidate, item), free)
        for item in offered
        if item.kind in ("function_item", "const_item")
        and words_in(candidate, item.node) & clashing == {item.name}
    }
    helpers = {name: twins.get(name) or _free(name, avoided) for name in sorted(clashing)}
    edits = {}
    for node in (inner for item in offered for inner in descendants(item.node)):
        text = candidate.text_of(node) if node.type.endswith("identifier") else ""
        if text in helpers and _is_free_standing(candidate, node):
            edits[node.start_byte] = Edit(node.start_byte, node.end_byte, helpers[text])
        elif node.type == "string_content" and helpers:
            captured = re.sub(
                r"(?<=\{)\w+(?=[:}])", lambda m: helpers.get(m[0], m[0]), candidate.text_of(node)
            )
            edits[node.start_byte] = Edit(node.start_byte, node.end_byte, captured)
    for node in _case_names(candidate, offered):
        name = candidate.text_of(node)
        if name in taken:
            edits[node.start_byte] = Edit(node.start_byte, node.end_byte, _free(name, avoided))
        taken.add(name)
    return candidate.reparse(candidate.edited(edits.values()))


def _clashing(
    candidate: Document,
    offered: Sequence[Item],
    spec: Document,
    present: Sequence[Item],
    taken: set[str],
) -> set[str]:
    """Helpers that have a taken name, unless the spec's helper is the same in all it relies on."""
    known = {fingerprint(spec, item) for item in present}
    helpers = [item for item in offered if not item.is_case and item.kind != "use_declaration"]
    clashing: set[str] = set()
    while True:
        changed = [
            item
            for item in helpers
            if fingerprint(candidate, item) not in known
            or words_in(candidate, item.node) & clashing
            or (item.body is not None and b"test]" in candidate.data[item.start : item.end])
        ]
        found = {item.name for item in changed} & taken
        own = {item.name for item in helpers} & taken
        for item in changed:
            if implemented := item.kind == "impl_item" and item.node.child_by_field_name("type"):
                found |= words_in(candidate, implemented) & own
        if found <= clashing:
            return clashing
        clashing |= found


def _case_names(candidate: Document, offered: Sequence[Item]) -> Iterator[Node]:
    cases = cases_in(candidate)
    for item in offered:
        if item.is_case and (name := item.node.child_by_field_name("name")):
            yield name
        elif call := macro_call(item):
            for token in call.named_children[-1].named_children:
                text = candidate.text_of(token) if token.type == "identifier" else None
                if any(c.start <= token.start_byte < c.end and c.titles[-1] == text for c in cases):
                    yield token


def _among(start: int, end: int, items: Sequence[Item]) -> bool:
    return any(item.body is None and start < item.end and item.start < end for item in items)


def _is_free_standing(document: Document, node: Node) -> bool:
    """Whether a name is neither a field, a method nor the later part of a path."""
    if node.type not in ("identifier", "type_identifier"):
        return False
    before = document.data[max(0, node.start_byte - 8) : node.start_byte]
    holder = node.parent.parent if node.parent and node.parent.type == "function_item" else None
    if holder and holder.parent and holder.parent.type in ("impl_item", "trait_item"):
        return False
    return not before.endswith((b".", b"::")) or before.endswith((b"..", b"self::"))


def _free(name: str, avoided: set[str]) -> str:
    joint = "" if name[0].isupper() and not name.isupper() else "_"
    free = next(f"{name}{joint}{n}" for n in count(2) if f"{name}{joint}{n}" not in avoided)
    avoided.add(free)
    return free
