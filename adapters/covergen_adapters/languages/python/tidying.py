"""Mends a generated file's imports, and removes cases without leaving a trace."""

from __future__ import annotations

import builtins
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import resolve_name

from covergen_adapters.languages.python import nodes
from covergen_adapters.languages.python.imports import (
    Import,
    imported_by,
    imports_of,
    with_imports,
    without_imports,
)
from covergen_adapters.languages.python.naming import with_unique_tests
from covergen_core.api import Case, Document, Edit, Node

_WELL_KNOWN = {
    name: module
    for module, names in {
        "unittest.mock": "ANY AsyncMock MagicMock Mock PropertyMock call create_autospec patch",
        "unittest": "TestCase mock",
        "collections": "Counter OrderedDict defaultdict deque namedtuple",
        "dataclasses": "dataclass",
        "datetime": "date datetime timedelta timezone",
        "decimal": "Decimal",
        "fractions": "Fraction",
        "io": "BytesIO StringIO",
        "pathlib": "Path",
        "types": "SimpleNamespace",
    }.items()
    for name in names.split()
}
_DATETIME_MODULE = re.compile(r"\bdatetime\.(date|datetime|time|timedelta|timezone|UTC)\b")
_BINDINGS = """
[(function_definition name: (identifier) @name) (class_definition name: (identifier) @name)
 (parameters (identifier) @name) (lambda_parameters (identifier) @name)
 (typed_parameter . (identifier) @name) (default_parameter name: (identifier) @name)
 (typed_default_parameter name: (identifier) @name)
 (list_splat_pattern (identifier) @name) (dictionary_splat_pattern (identifier) @name)
 (assignment left: (identifier) @name) (named_expression name: (identifier) @name)
 (for_statement left: (identifier) @name) (for_in_clause left: (identifier) @name)
 (pattern_list (identifier) @name) (tuple_pattern (identifier) @name)
 (list_pattern (identifier) @name) (as_pattern_target (identifier) @name)]
[(import_statement) (import_from_statement)] @import
"""
_NAMED_IN_STRINGS = """
(type (string (string_content) @name))
(call
  function: (attribute attribute: (identifier) @_by)
  arguments: (argument_list (string (string_content) @name))
  (#match? @_by "^(usefixtures|getfixturevalue)$"))
"""


def tidy(candidate: Document, source: Document, import_hint: str) -> str:
    if candidate.root.has_error:
        return candidate.text
    document = with_unique_tests(candidate)
    document = with_imports(document, _missing(document, source, import_hint))
    document = _with_imports_from_home(document, source, import_hint)
    used = _used_names(document)
    unused = without_imports(document, lambda one: one.binds not in used and one.name != "*")
    return _closed_up(document, unused).strip("\n") + "\n"


def without_cases(document: Document, cases: Sequence[Case]) -> str:
    gone = {(case.start, case.end) for case in cases}
    rest = document.reparse(_closed_up(document, _removals(document, document.root, gone)))
    return without_freed_imports(rest, document)


def without_statements(document: Document, *statements: Node) -> str:
    return _closed_up(document, [Edit(*nodes.extent(document, node), "") for node in statements])


def without_freed_imports(rest: Document, whole: Document) -> str:
    orphaned = _used_names(whole) - _used_names(rest)
    return _closed_up(rest, without_imports(rest, lambda one: one.binds in orphaned))


def _missing(document: Document, source: Document, import_hint: str) -> Iterator[Import]:
    bound = set(dir(builtins))
    for match in document.matches(_BINDINGS):
        if "name" in match:
            bound.add(document.text_of(match["name"]))
        else:
            bound.update(one.binds for one in imported_by(document, match["import"]))
    hinted = imports_of(document.reparse(import_hint))
    offered = {n for node in nodes.parts(source.root) for n in nodes.defined_names(source, node)}
    for name in sorted(nodes.referenced_names(document) - bound):
        if exact := next((one for one in hinted if one.binds == name), None):
            yield exact
        elif name in offered:
            if hinted and "*" not in bound:
                yield Import(hinted[0].module, name)
        elif name in _WELL_KNOWN and not (
            name == "datetime" and _DATETIME_MODULE.search(document.text)
        ):
            yield Import(_WELL_KNOWN[name], name)
        elif name in ("pytest", *sys.stdlib_module_names) and f"{name}." in document.text:
            yield Import(name)


def _with_imports_from_home(document: Document, source: Document, import_hint: str) -> Document:
    """Take a name that the source only imports from where it does, as other tests will."""
    hinted = imports_of(document.reparse(import_hint))
    is_relative = not hinted or hinted[0].module.startswith(".")
    if is_relative or source.path.endswith("__init__.py") or "__all__" in source.text:
        return document
    module, moves = hinted[0].module, {}
    own = {name for node in nodes.parts(source.root) for name in nodes.defined_names(source, node)}
    for home in imports_of(source):
        through, dots = Import(module, home.name), len(home.module) - len(home.module.lstrip("."))
        if home.name in (None, "*", *own) or home.alias or dots > module.count("."):
            continue
        if through in imports_of(document):
            whole = resolve_name(home.module, module.rpartition(".")[0])
            moves[through] = Import(whole, home.name)
    rest = document.reparse(_closed_up(document, without_imports(document, moves.__contains__)))
    return with_imports(rest, [new for old, new in moves.items() if old not in imports_of(rest)])


def _used_names(document: Document) -> set[str]:
    quoted = " ".join(document.text_of(m["name"]) for m in document.matches(_NAMED_IN_STRINGS))
    return nodes.referenced_names(document) | set(re.findall(r"\w+", quoted))


def _removals(document: Document, scope: Node, gone: set[tuple[int, int]]) -> list[Edit]:
    """Edits that remove the cases under `scope`, and the classes that they leave empty."""
    edits: list[Edit] = []
    for node in nodes.parts(scope):
        start, end = nodes.extent(document, node)
        if nodes.is_definition(node) and (start, end) in gone:
            edits.append(Edit(start, end, ""))
        elif any(start <= a and b <= end for a, b in gone):
            inner = _removals(document, node, gone)
            if _is_spent(document, node, inner):
                edits.append(Edit(start, end, ""))
            else:
                edits += inner
    statements = nodes.parts(scope)
    if scope.type == "block" and edits and all(_is_within(n, edits) for n in statements):
        filler = f"{nodes.indent_of(document, statements[0])}pass\n"
        return [Edit(edits[0].start, edits[-1].end, filler)]
    return edits


def _is_spent(document: Document, node: Node, edits: list[Edit]) -> bool:
    """Whether this is a class with nothing left in it, that nothing else refers to."""
    if not nodes.is_class(node):
        return False
    name = nodes.defined_names(document, node)[0]
    return (
        all(nodes.is_docstring(m) or _is_within(m, edits) for m in nodes.members(node))
        and sum(document.text_of(n) == name for n in nodes.references(document)) == 1
    )


def _is_within(node: Node, edits: Iterable[Edit]) -> bool:
    return any(edit.start <= node.start_byte and node.end_byte <= edit.end for edit in edits)


def _closed_up(document: Document, edits: Sequence[Edit]) -> str:
    """Apply edits. Where whole lines go, only the wider of the gaps around them stays."""
    data = document.data
    for edit in sorted(edits, key=lambda edit: edit.start, reverse=True):
        before, after = data[: edit.start], data[edit.end :]
        if edit.text:
            data = before + edit.text.encode() + after
            continue
        head, tail = before.rstrip(b"\n"), after.lstrip(b"\n")
        gap = max(len(before) - len(head) - 1, len(after) - len(tail))
        if not tail or head.endswith(b":"):
            gap = 0
        data = head + b"\n" * (gap + 1) + tail if head else tail
    return data.decode()
