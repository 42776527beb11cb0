"""Rewrites a candidate's module-wide settings so that they reach only its own cases."""

from __future__ import annotations

import re

from covergen_adapters.languages.python import nodes
from covergen_adapters.languages.python.cases import holds_tests, name_of
from covergen_adapters.languages.python.naming import code_of
from covergen_core.api import Document, Edit, MergeError, Node

_AUTOUSE = re.compile(
    rb"\(\s*autouse\s*=\s*True,?\s*\)|,\s*autouse\s*=\s*True|autouse\s*=\s*True,\s*"
)
_MODULE_HOOKS = re.compile(
    r"(setup|teardown)_(module|function)|(setUp|tearDown)Module|pytest_generate_tests|load_tests"
)


def confined(candidate: Document, spec: Document) -> Document:
    """Turn `pytestmark` and autouse fixtures into marks. What the spec has too can stay."""
    shared = {code_of(spec, node) for node in nodes.parts(spec.root)}
    statements = nodes.parts(candidate.root)
    marks: list[str] = []
    edits: list[Edit] = []
    for node in statements:
        if code_of(candidate, node) in shared:
            continue
        names = nodes.defined_names(candidate, node)
        if hook := next(filter(_MODULE_HOOKS.fullmatch, names), None):
            raise MergeError(
                f"`{hook}` would also apply to the tests that {spec.path} already has.",
                "Use a fixture that only the new tests ask for, or their class's own set-up.",
            )
        if names == ["pytestmark"]:
            marks += _marks_in(candidate, node)
            edits.append(Edit(*nodes.extent(candidate, node), ""))
        elif autouse := _autouse_in(candidate, node):
            marks.append(f'pytest.mark.usefixtures("{name_of(candidate, node)}")')
            edits.append(Edit(autouse.start(), autouse.end(), ""))
    if not edits:
        return candidate
    text = "".join(f"@{mark}\n" for mark in marks)
    edits += [
        Edit(n.start_byte, n.start_byte, text) for n in statements if holds_tests(candidate, n)
    ]
    if marks and not re.search(r"^import pytest$", candidate.text, re.MULTILINE):
        return candidate.reparse("import pytest\n" + candidate.edited(edits))
    return candidate.reparse(candidate.edited(edits))


def _marks_in(document: Document, statement: Node) -> list[str]:
    value = nodes.parts(statement)[0].child_by_field_name("right")
    listed = nodes.parts(value) if value and value.type in ("list", "tuple") else [value]
    return [document.text_of(mark) for mark in listed]


def _autouse_in(document: Document, node: Node) -> re.Match[bytes] | None:
    return _AUTOUSE.search(document.data, node.start_byte, nodes.undecorated(node).start_byte)
