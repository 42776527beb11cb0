"""Renames whatever in a candidate would redefine something of its spec's."""

from __future__ import annotations

import re
from itertools import count

from covergen_adapters.languages.fingerprints import Fingerprint, fingerprint, twin_of
from covergen_adapters.languages.ruby.cases import case_nodes, class_name, is_shared
from covergen_adapters.languages.ruby.nodes import (
    BLOCKS,
    METHODS,
    arguments,
    body,
    line_span,
    method_name,
)
from covergen_core.api import Document, Edit, Node, descendants

VISIBILITY = (("private",), ("protected",))
# minitest calls these itself, around every test of a class.
_HOOKS = (
    *("setup", "before_setup", "after_setup", "teardown", "before_teardown", "after_teardown"),
    *("initialize", "run", "name", "around", "test_order", "run_order"),
)
_GLOBALS = """
[(class name: (constant) @name) (module name: (constant) @name)
 (assignment left: (constant) @name)] @definition
(program (method name: (identifier) @name) @definition)
"""


def without_clashes(spec: Document, candidate: Document) -> str:
    return _with_own_classes(spec, candidate.reparse(_with_own_constants(spec, candidate)))


def _with_own_classes(spec: Document, candidate: Document) -> str:
    """A test class whose set-up would reach the tests of its namesake gets another name."""
    ours: dict[str, list[Node]] = {}
    for match in spec.matches("(class) @it"):
        ours.setdefault(class_name(spec, match["it"]), []).append(match["it"])
    cases = [node.start_byte for _, node in case_nodes(candidate)]
    edits = []
    for match in candidate.matches("(class name: (_) @name) @it"):
        theirs, twins = match["it"], ours.get(class_name(candidate, match["it"]))
        if not twins or not _holds(theirs, cases):
            continue
        present = {code_of(spec, node) for twin in twins for node in body(twin)}
        if _parent(spec, twins[0]) == _parent(candidate, theirs) and all(
            _holds(node, cases)
            or code_of(candidate, node) in (*present, *VISIBILITY)
            or is_harmless(spec, candidate, node)
            for node in body(theirs)
        ):
            continue
        name = candidate.text_of(match["name"])
        stem = name.removesuffix("Test")
        names = (f"{stem}{number}{name[len(stem) :]}" for number in count(2))
        free = next(n for n in names if n.rpartition("::")[2] not in spec.text + candidate.text)
        edits.append(Edit(match["name"].start_byte, match["name"].end_byte, free))
    return candidate.edited(edits)


def _holds(node: Node, offsets: list[int]) -> bool:
    return any(node.start_byte <= offset < node.end_byte for offset in offsets)


def _parent(document: Document, node: Node) -> str:
    return document.text_of(node.child_by_field_name("superclass")).lstrip("<: ")


def _with_own_constants(spec: Document, candidate: Document) -> str:
    """Constants are global wherever a spec sets them, so one that differs gets another name."""
    known, own = _globals(spec), _globals(candidate)
    changed = {name for name, code in own.items() if known.get(name, code) != code}
    free = {name: code for name, code in known.items() if name not in candidate.text}
    edits = []
    for name in changed:
        stem, mark = name.rstrip("?!"), name[len(name.rstrip("?!")) :]
        number = next(n for n in count(2) if f"{stem}{n}" not in spec.text + candidate.text)
        twin = changed.intersection(own[name]) == {name} and twin_of(name, own[name], free)
        edits += [
            Edit(node.start_byte, node.end_byte, twin or f"{stem}{number}{mark}")
            for node in descendants(candidate.root)
            if node.type in ("constant", "identifier")
            and candidate.text_of(node) == name
            and not candidate.data[: node.start_byte].endswith((b".", b"::"))
        ]
    return candidate.edited(edits)


def _globals(document: Document) -> dict[str, Fingerprint]:
    examples = [node.start_byte for _, node in case_nodes(document)]
    return {
        document.text_of(match["name"]): code_of(document, node)
        for match in document.matches(_GLOBALS)
        for node in [match["definition"]]
        if not any(node.start_byte <= start < node.end_byte for start in examples)
    }


def helper_name(document: Document, node: Node) -> str | None:
    """The name of a helper that does nothing until it is used."""
    if node.type in METHODS:
        return document.text_of(node.child_by_field_name("name"))
    if method_name(document, node) == "let" or is_shared(document, node):
        return "".join(map(document.text_of, arguments(node)[:1])).strip(":'\"")
    return None


def is_harmless(spec: Document, candidate: Document, helper: Node) -> bool:
    """Whether no existing example can notice the helper."""
    if helper.type in ("class", "module") or (
        helper.type == "assignment" and helper.children[0].type == "constant"
    ):
        return True
    name = helper_name(candidate, helper)
    # Shared examples from another file may use any name.
    borrows = re.search(r"it_behaves_like|include_(examples|context)", spec.text)
    if not name or name in _HOOKS or (borrows and not is_shared(candidate, helper)):
        return False
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", spec.text) is None


def code_of(document: Document, node: Node) -> Fingerprint:
    """With the text of its heredocs, which the tree puts after it."""
    below = document.data[node.end_byte : line_span(document, node)[1]].partition(b"\n")[2]
    return (*fingerprint(document, node, _is_optional), *below.decode().splitlines())


def _is_optional(node: Node) -> bool:
    """The brackets of a call, and the choice between `do` and a brace."""
    around = node.parent.type if node.parent else ""
    is_bracket = node.type in ("(", ")", "{", "}", "do", "end")
    return is_bracket and around in ("argument_list", "method_parameters", *BLOCKS)
