"""Adds a candidate's cases and helpers to a spec, without changing what the spec's own cases do."""

from __future__ import annotations

import builtins
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import takewhile

from covergen_adapters.languages.fingerprints import twin_of
from covergen_adapters.languages.import_style import may_be_one
from covergen_adapters.languages.python import nodes
from covergen_adapters.languages.python.cases import holds_tests, is_test, name_of
from covergen_adapters.languages.python.confining import confined
from covergen_adapters.languages.python.imports import (
    Import,
    imported_by,
    imports_of,
    keeps_one_a_line,
    leading_imports,
    with_imports,
)
from covergen_adapters.languages.python.naming import code_of, renamed, unique, with_unique_tests
from covergen_core.api import Document, Edit, MergeError, Node

_MAIN_GUARD = re.compile(r"if\s+__name__\s*==")
_CALLED = re.compile(r"\bself\.(?!(?i:set_?up|tear_?down))(\w+)\(")
_GATHERS = re.compile(rf"{_MAIN_GUARD.pattern}|unittest\.main\(|.*\bloadTestsFromModule\(")


def merge(spec: Document, candidate: Document) -> str:
    if not nodes.parts(spec.root):
        header = spec.text.rstrip("\n") + "\n\n" if spec.text.strip() else ""
        return header + candidate.text
    if candidate.root.has_error:
        raise MergeError("The reply is not valid Python.", "Send one whole test file.")
    candidate = confined(with_unique_tests(candidate), spec)
    candidate, aliases = _without_clashes(candidate, spec)
    wanted = [
        replace(one, alias=aliases[one.binds]) if one.binds in aliases else one
        for node in leading_imports(candidate)
        for one in imported_by(candidate, node)
        if one.module != "__future__"  # It would change how the existing code is read.
    ]
    present = imports_of(spec)
    merged = spec.reparse(spec.edited(_additions(spec, candidate)))
    missing = [one for one in wanted if not any(_same_thing(spec, one, o) for o in present)]
    # A spec with few imports shows no habit, but the reply was written in the project's.
    return with_imports(merged, missing, one_a_line=keeps_one_a_line(spec, candidate)).text


def _without_clashes(candidate: Document, spec: Document) -> tuple[Document, dict[str, str]]:
    """Rename what the spec has another meaning for. Also gives the new names of imports."""
    present = imports_of(spec)
    defined = _by_name(spec, nodes.parts(spec.root))
    used = nodes.referenced_names(spec) | {one.binds for one in present}
    taken = used | nodes.referenced_names(candidate)
    aliases = {}
    for one in imports_of(candidate):
        rivals = [other for other in present if other.binds == one.binds != "*"]
        clashes = one.binds in defined or (rivals and not any(_agree(spec, one, o) for o in rivals))
        starred = {other.module for other in present if other.binds == "*"}
        is_unbound = one.binds in used and not rivals and one.module not in starred
        hides = is_unbound and one.name and (starred or hasattr(builtins, one.binds))
        if (clashes or hides) and (one.name or one.alias or "." not in one.module):
            aliases[one.binds] = unique(one.binds, taken)
    candidate = renamed(candidate, aliases)
    own = nodes.referenced_names(candidate)
    helpers = {
        name: code_of(spec, node)
        for name, node in defined.items()
        if name[-1].isdigit() and name not in own and not holds_tests(spec, node)
    }
    # A helper that calls a renamed one no longer equals its namesake, so go round again.
    while clashing := {
        name: twin_of(name, code_of(candidate, node), helpers) or unique(name, taken)
        for name, node in _by_name(candidate, _body(candidate)).items()
        if name in used and not _can_share(candidate, node, spec, defined.get(name))
    }:
        candidate = renamed(candidate, clashing)
    return candidate, aliases


def _same_thing(spec: Document, one: Import, other: Import) -> bool:
    """Whether they take one name from one module however it is spelt, or from its package."""
    if one.name in (None, "*") or one.item != other.item:
        return one == other
    if one.module.startswith(".") or other.module.startswith("."):
        return may_be_one(_path(spec, one.module), _path(spec, other.module))
    inner, outer = sorted((f"{one.module}.", f"{other.module}."), key=len, reverse=True)
    return inner.startswith(outer)


def _path(spec: Document, module: str) -> list[str]:
    name = module.lstrip(".")
    dots = len(module) - len(name)
    return [*(spec.path.split("/")[:-dots] if dots else ()), *filter(None, name.split("."))]


def _agree(spec: Document, one: Import, other: Import) -> bool:
    """`import a.b` and `import a.c` both bind `a`, to the same package."""
    return _same_thing(spec, one, other) or not (one.name or one.alias or other.name or other.alias)


def _can_share(candidate: Document, node: Node, spec: Document, namesake: Node | None) -> bool:
    if namesake is None:
        return False
    if not holds_tests(candidate, node):
        return code_of(candidate, node) == code_of(spec, namesake)
    return nodes.is_class(node) and _can_join(candidate, node, spec, namesake)


def _can_join(candidate: Document, group: Node, spec: Document, namesake: Node) -> bool:
    """Whether the class's tests mean the same as methods of the spec's class of that name."""
    if not nodes.is_class(namesake) or not holds_tests(spec, namesake):
        return False
    # A method that the spec's tests call is no hook, and means nothing to tests that do not.
    called = set(_CALLED.findall(spec.text_of(namesake)))
    unused = called.difference(re.findall(r"\w+", candidate.text_of(group)))
    return _setting(candidate, group) == _setting(spec, namesake, unused)


def _setting(document: Document, group: Node, unused: Collection[str] = ()) -> tuple[object, ...]:
    """All of a class but its tests and its `unused` methods."""
    inside = nodes.members(group)
    return (
        nodes.decorators(document, group),
        nodes.field(document, nodes.undecorated(group), "superclasses"),
        nodes.indent_of(document, inside[0]),
        [
            code_of(document, member)
            for member in inside
            if not is_test(document, member) and not nodes.is_docstring(member)
            if not (member.type == "function_definition" and name_of(document, member) in unused)
        ],
    )


def _additions(spec: Document, candidate: Document) -> list[Edit]:
    statements = nodes.parts(spec.root)
    defined = _by_name(spec, statements)
    written = {code_of(spec, node) for node in statements if not holds_tests(spec, node)}
    edits, tail = [], ""
    previous: Node | None = None
    for node in _body(candidate):
        if nodes.is_class(node) and holds_tests(candidate, node):
            if namesake := defined.get(name_of(candidate, node)):
                edits.append(_joined(candidate, node, spec, namesake))
                continue
        elif code_of(candidate, node) in written:
            continue
        tail += _gap(candidate, previous, node) + nodes.whole_text(candidate, node)
        previous = node
    if tail:
        edits.append(_at_the_end(spec, tail))
    if not spec.text.endswith("\n") and any(edit.start == len(spec.data) for edit in edits):
        edits.insert(0, Edit(len(spec.data), len(spec.data), "\n"))
    return edits


def _gap(document: Document, previous: Node | None, node: Node) -> str:
    if previous is None:
        return ""
    if nodes.is_definition(previous) or nodes.is_definition(node):
        return "\n\n"
    return "\n" if b"\n\n" in document.data[previous.end_byte : node.start_byte] else ""


def _at_the_end(spec: Document, text: str) -> Edit:
    """But ahead of closing statements that gather the module's tests, or they would miss these."""
    closing = takewhile(lambda node: not nodes.is_definition(node), nodes.parts(spec.root)[::-1])
    if gathering := [node for node in closing if _GATHERS.match(spec.text_of(node))]:
        start = nodes.extent(spec, gathering[-1])[0]
        return Edit(start, start, f"{text}\n\n")
    blank_lines = max(len(spec.text) - len(spec.text.rstrip("\n")) - 1, 0)
    return Edit(len(spec.data), len(spec.data), "\n" * (2 - blank_lines) + text)


def _joined(candidate: Document, group: Node, spec: Document, namesake: Node) -> Edit:
    taken = set(_by_name(spec, nodes.members(namesake)))
    text = ""
    for member in nodes.members(group):
        if is_test(candidate, member):
            name = name_of(candidate, member)
            method = nodes.whole_text(candidate, member)
            text += "\n" + re.sub(
                rf"\bdef\s+{name}\b", f"def {unique(name, taken)}", method, count=1
            )
    end = nodes.line_end(spec, namesake.end_byte)
    return Edit(end, end, text)


def _body(candidate: Document) -> list[Node]:
    header = leading_imports(candidate)
    return [
        node
        for node in nodes.parts(candidate.root)
        if node not in header
        and not nodes.is_docstring(node)
        and not _MAIN_GUARD.match(candidate.text_of(node))
    ]


def _by_name(document: Document, statements: list[Node]) -> Mapping[str, Node]:
    return {name: node for node in statements for name in nodes.defined_names(document, node)}
