"""What a package declares that the driver can use: functions, typed constants and errors."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from covergen_adapters.languages.go.tree import field, parameters, receiver_type
from covergen_adapters.languages.probing.reading import Place
from covergen_core.api import Document, Node

Index = Mapping[str, Sequence[Place]]
_GROUPS = ("const_declaration", "var_declaration", "var_spec_list", "type_declaration")


@dataclass(frozen=True)
class Entry:
    symbol: str
    code: str
    """An expression for its value, with any type arguments."""
    declared: Place
    parameters: tuple[tuple[str, str], ...] | None = None
    """A function's, each with its type. A receiver comes first."""
    results: tuple[str, ...] = ()

    @property
    def line(self) -> str:
        """Its row in the driver's list."""
        types = "nil"
        if self.parameters is not None:
            written = [*(kind for _, kind in self.parameters), *self.results]
            types = f"[]string{{{', '.join(map(json.dumps, written))}}}"
        names = f"Name: {json.dumps(self.symbol)}, Code: {json.dumps(self.code)}"
        return f"{{{names}, Value: {self.code}, Types: {types}}},"

    @property
    def exported(self) -> bool:
        return all(part[0].isupper() for part in self.symbol.split("."))


def index_of(documents: Sequence[Document]) -> Index:
    index = defaultdict(list)
    for document in documents:
        for node in _declarations(document.root):
            for name in node.children_by_field_name("name"):
                index[document.text_of(name)].append((document, node))
    return index


def entries_of(index: Index) -> Iterator[Entry]:
    for name, declarations in index.items():
        for document, node in declarations if re.fullmatch(r"(?!(_|init|main)$)\w+", name) else ():
            if node.type in ("function_declaration", "method_declaration"):
                yield _function(document, node, name, index)
            elif _is_typed_constant(document, node) or (
                node.type == "var_spec" and re.search(r"^[eE]rr|Err(or)?$", name)
            ):
                yield Entry(name, name, (document, node))


def _declarations(group: Node) -> Iterator[Node]:
    for node in group.named_children:
        yield from _declarations(node) if node.type in _GROUPS else [node]


def _is_typed_constant(document: Document, node: Node | None) -> bool:
    while node and node.type in ("const_spec", "comment"):
        if value := field(document, node, "value"):
            return bool(field(document, node, "type") or re.match(r"\w+\(", value))
        node = node.prev_named_sibling
    return False


def _function(document: Document, node: Node, name: str, index: Index) -> Entry:
    receiver = parameters(document, node.child_by_field_name("receiver"))
    taken = parameters(document, node.child_by_field_name("parameters"))
    results = tuple(kind for _, kind in parameters(document, node.child_by_field_name("result")))
    if not receiver:
        code = name + _type_arguments(document, node, index)
        return Entry(name, code, (document, node), tuple(taken), results)
    owner = receiver_type(document, node)
    arguments = [
        _type_arguments(*d, index) for d in index.get(owner, ()) if d[1].type == "type_spec"
    ]
    code = f"({'*' * receiver[0][1].startswith('*')}{owner}{''.join(arguments)}).{name}"
    return Entry(f"{owner}.{name}", code, (document, node), (*receiver, *taken), results)


def _type_arguments(document: Document, node: Node, index: Index) -> str:
    """The plainest types that meet a declaration's constraints."""
    declared = parameters(document, node.child_by_field_name("type_parameters"))
    chosen = {name: _meeting(constraint, index) for name, constraint in declared}
    types = [re.sub(r"\w+", lambda w: chosen.get(w[0], w[0]), kind) for kind in chosen.values()]
    return f"[{', '.join(types)}]" if types else ""


def _meeting(constraint: str, index: Index) -> str:
    if collection := re.search(r"(\[\]|map\[\w+\])\w+", constraint):
        return collection[0]
    own = [document.text_of(node) for document, node in index.get(constraint, ())]
    words = " ".join([constraint, *own]).lower()
    for pattern, kind in (
        (r"\bint\b|integer|\bsigned|ordered", "int"),
        ("unsigned", "uint"),
        ("float", "float64"),
        (r"\bstring\b", "string"),
    ):
        if re.search(pattern, words):
            return kind
    return "int"
