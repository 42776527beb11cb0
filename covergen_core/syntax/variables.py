"""What a variable was declared as, so that nothing has to go by its name.

It reads the field names that tree-sitter grammars have in common, and knows no types.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from covergen_core.api import Document, Node, ancestors, descendants

_DECLARES = re.compile(
    r"assignment(_expression|_statement)?|variable_declarator|(short_var|let)_declaration"
    r"|(var|const)_spec|(const|static)_item|\w*parameter(_declaration)?|arrow_function"
)
_LOOPS = re.compile(r"for\w*|range_clause")
_LISTS = ("expression_list", "pattern_list", "tuple_pattern", "array_pattern", "assignment_list")
_SCOPES = re.compile(r"\w*(function|method|lambda|closure|func_literal|do_block)\w*")
_TARGETS = ("left", "name", "pattern", "parameter")


class Declaration(NamedTuple):
    variable: Node
    scope: Node
    type: Node | None
    value: Node | None


class Variables:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._identifiers: dict[str, list[Node]] = {}
        self._declared: dict[str, dict[Node, list[Declaration]]] = {}
        for node in descendants(document.root):
            if node.type == "identifier":
                self._identifiers.setdefault(document.text_of(node), []).append(node)

    def declaration_of(self, use: Node) -> Declaration | None:
        """In the innermost scope that has any: the last before `use`, or else the first."""
        by_scope = self._by_scope(self._document.text_of(use)) if use.type == "identifier" else {}
        for scope in ancestors(use) if by_scope else ():
            if near := [each for each in by_scope.get(scope, ()) if not _holds(each.value, use)]:
                before = [each for each in near if each.variable.start_byte <= use.start_byte]
                return before[-1] if before else near[0]
        return None

    def _by_scope(self, name: str) -> dict[Node, list[Declaration]]:
        if name not in self._declared:
            found = self._declared[name] = {}
            for each in filter(None, map(_declaration_at, self._identifiers.get(name, ()))):
                found.setdefault(each.scope, []).append(each)
        return self._declared[name]


def _declaration_at(variable: Node) -> Declaration | None:
    """The declaration or assignment whose target this identifier is, if it is one."""
    target = variable.parent if _is_list(variable.parent) else variable
    holder = target.parent if target else None
    if target is None or holder is None:
        return None
    scope = _scope_of(variable)
    if holder.type.endswith("parameters"):
        return Declaration(variable, holder.parent or scope, None, None)
    if holder.type == "typed_parameter" and target == holder.children[0]:
        return Declaration(variable, scope, holder.child_by_field_name("type"), None)
    if not any(target in holder.children_by_field_name(field) for field in _TARGETS):
        return None
    if _LOOPS.fullmatch(holder.type):
        return Declaration(variable, scope, None, None)
    if not _DECLARES.fullmatch(holder.type):
        return None
    value = holder.child_by_field_name("right") or holder.child_by_field_name("value")
    if value is not None and _is_list(value) and (_is_list(target) or not value.children[1:]):
        place = target.named_children.index(variable) if _is_list(target) else 0
        value = value.named_children[min(place, len(value.named_children) - 1)]
    return Declaration(variable, scope, holder.child_by_field_name("type"), value)


def _holds(outer: Node | None, node: Node) -> bool:
    return outer is not None and outer.start_byte <= node.start_byte < outer.end_byte


def _is_list(node: Node | None) -> bool:
    return node is not None and node.type.endswith(_LISTS)


def _scope_of(node: Node) -> Node:
    around = list(ancestors(node))
    return next((outer for outer in around if _SCOPES.fullmatch(outer.type)), around[-1])
