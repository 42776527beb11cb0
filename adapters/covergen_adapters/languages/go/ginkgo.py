"""The specs of Ginkgo 2 as cases: each `It`, each table, and each `Ordered` container.

The specs of an `Ordered` container build on each other, so they are results of one case.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from covergen_adapters.languages.go.imports import imports_of
from covergen_adapters.languages.go.tree import STRINGS, field, items, with_comments
from covergen_core.api import Case, Document, Edit, Node, ancestors, descendants

MODULE = "github.com/onsi/ginkgo/v2"

_SPEC = re.compile(r"[FPX]?(It|Specify|DescribeTable)")
_CONTAINER = re.compile(r"[FPX]?(Describe|Context|When|DescribeTableSubtree)")
_SETUP = re.compile(r"(Just)?(Before|After)(Each|All)")
_SUITE_NODE = re.compile(r"RunSpecs|(Synchronized|Report|Just)?(Before|After)(Suite|Each)")
_INERT = ("assignment_statement", "short_var_declaration", "comment")


@dataclass(frozen=True)
class Spec:
    call: Node
    titles: tuple[str, ...]


def uses_ginkgo(document: Document) -> bool:
    if MODULE.encode() not in document.data:
        return False
    return any(entry.path.startswith(MODULE) for entry in imports_of(document))


def specs_of(document: Document) -> list[Spec]:
    found = []
    pending: list[tuple[Node, tuple[str, ...]]] = [(document.root, ())] * uses_ginkgo(document)
    while pending:
        node, titles = pending.pop()
        name, given = callee_of(document, node), items(node.child_by_field_name("arguments"))
        if given and (_SPEC.fullmatch(name) or _CONTAINER.fullmatch(name)):
            titles = (*titles, _title(document, given[0]))
            is_ordered = any(_last_name(document, each) == "Ordered" for each in given)
            if _SPEC.fullmatch(name) or is_ordered:
                found.append(Spec(node, titles))
                continue
        pending += ((child, titles) for child in reversed(node.named_children))
    return found


def case_of(document: Document, spec: Spec) -> Case:
    start, end = with_comments(document, _statement(spec.call))
    pattern = re.escape(" > ".join(spec.titles)) + "( > .*)?"
    lines = document.lines_of(spec.call)
    return Case(titles=spec.titles, lines=lines, start=start, end=end, pattern=pattern)


def callee_of(document: Document, node: Node) -> str:
    """The name of the function that a node calls, less its package. Empty if it is no call."""
    is_call = node.type == "call_expression"
    return _last_name(document, node.child_by_field_name("function")) if is_call else ""


def starts_specs(document: Document, node: Node) -> bool:
    """Whether this function hands the package's specs to Ginkgo."""
    calls = (callee_of(document, inner) for inner in descendants(node))
    return uses_ginkgo(document) and "RunSpecs" in calls


def sets_up_suite(document: Document) -> bool:
    """Whether the file starts the specs, or holds a node that runs around those of other files."""
    return uses_ginkgo(document) and any(
        _SUITE_NODE.fullmatch(callee_of(document, node))
        and not any(_CONTAINER.fullmatch(callee_of(document, outer)) for outer in ancestors(node))
        for node in descendants(document.root)
    )


def with_unique_titles(candidate: Document, spec: Document) -> Document:
    """Ginkgo lets two specs share their titles, but covergen tells cases apart by them."""
    seen, edits = {each.titles for each in specs_of(spec)}, []
    for each in specs_of(candidate):
        titles, number = each.titles, 1
        while titles in seen:
            number += 1
            titles = (*each.titles[:-1], f"{each.titles[-1]} ({number})")
        seen.add(titles)
        if number > 1:
            title = items(each.call.child_by_field_name("arguments"))[0]
            end, is_literal = title.end_byte, title.type in STRINGS
            suffix = f" ({number})" if is_literal else f'+" ({number})"'
            edits.append(Edit(end - is_literal, end - is_literal, suffix))
    return candidate.reparse(candidate.edited(edits)) if edits else candidate


def prioritised(document: Document, wanted: Collection[tuple[str, ...]]) -> Iterator[Edit]:
    """Edits that make these specs, or with none all of them, run ahead of other containers."""
    own = next((entry for entry in imports_of(document) if entry.path == MODULE), None)
    for spec in specs_of(document):
        if own and (not wanted or spec.titles in wanted):
            end = items(spec.call.child_by_field_name("arguments"))[0].end_byte
            prefix = "" if own.alias == "." else f"{own.name}."
            yield Edit(end, end, f", {prefix}SpecPriority(1<<30)")


def hollow_spans(document: Document, cases: Collection[Case]) -> list[tuple[int, int]]:
    """The span of each case, or of the container or loop around it that it would leave empty."""
    spans = {(case.start, case.end) for case in cases}
    statements = (_statement(spec.call) for spec in specs_of(document))
    gone = [node for node in statements if with_comments(document, node) in spans]
    for node in gone:  # It grows, as each emptied statement may empty the next one out.
        holder = _holder(document, node)
        beside = node.parent.named_children if node.parent else []
        if holder and all(each in gone or _is_inert(document, each) for each in beside):
            spans.add(with_comments(document, holder))
            gone += [holder] * (holder not in gone)
    return [s for s in spans if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in spans)]


def _holder(document: Document, statement: Node) -> Node | None:
    """The container or loop whose body holds this statement."""
    block = next((outer for outer in ancestors(statement) if outer.type == "block"), None)
    owner = block.parent if block else None
    if owner is None or owner.type == "for_statement":
        return owner
    call = owner.parent.parent if owner.type == "func_literal" and owner.parent else None
    return _statement(call) if call and _CONTAINER.fullmatch(callee_of(document, call)) else None


def _is_inert(document: Document, statement: Node) -> bool:
    """Whether it only prepares for specs. A call of a helper may declare specs of its own."""
    if statement.type.endswith("_declaration") or statement.type in _INERT:
        return True
    return any(_SETUP.fullmatch(callee_of(document, each)) for each in statement.named_children)


def _statement(call: Node) -> Node:
    """The call with any `var _ =` before it."""
    around = [*ancestors(call)][:3]
    if [outer.type for outer in around[:2]] != ["expression_list", "var_spec"]:
        return around[0] if around[0].type == "expression_statement" else call
    return around[2] if around[2].type == "var_declaration" else around[1]


def _title(document: Document, node: Node) -> str:
    text = document.text_of(node)
    return text[1:-1].replace('\\"', '"') if node.type in STRINGS else "".join(text.split())


def _last_name(document: Document, node: Node | None) -> str:
    if node is not None and node.type == "selector_expression":
        return field(document, node, "field")
    return document.text_of(node) if node is not None and node.type == "identifier" else ""
