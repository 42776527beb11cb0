"""What a package declares that the driver can use: functions, typed constants and errors."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.imports import Import, imports_of
from covergen_adapters.languages.go.probing.naming import qualifier
from covergen_adapters.languages.go.probing.requests import decoded_types
from covergen_adapters.languages.go.tree import field, parameters, receiver_type
from covergen_adapters.languages.probing.reading import Place
from covergen_core.api import Document, Node

Index = Mapping[str, Sequence[Place]]
_GROUPS = ("const_declaration", "var_declaration", "var_spec_list", "type_declaration")
_MOST_NEAR = 40
_FOREIGN_ERROR = re.compile(
    r"(?<![\w.])(\w+)\.(Err[A-Z]\w*|EOF|Canceled|DeadlineExceeded)\b(?![({])"
)
# A statement that changes the receiver, whose name is R.
_CHANGES = (
    r"(?m)(^|\{)\s*(delete\(\*?R\b|\*?R\b[\w.]*(\[.*\])?(,.*)? ?([-+|]?= |\+\+|--)"
    r"|R\.\w+\.(Push|Remove))"
)


@dataclass(frozen=True)
class Entry:
    role: str
    """As the driver's `Entry` has it."""
    symbol: str
    code: str
    """An expression for its value, with any type arguments."""
    file: str
    """The source in which that compiles. A fake or a helper has none, and brings its `source`."""
    declared: Place | None = None
    parameters: tuple[tuple[str, str], ...] | None = None
    """A function's, each with its type. A receiver comes first."""
    results: tuple[str, ...] = ()
    source: str = ""
    home: str = ""
    """The qualifier of a value from another package."""

    def declaration(self, own: str) -> str:
        """Go that tells the driver of it. `own` is the package's qualifier."""
        code = self.home + self.symbol if self.home else own + self.code
        fields = {"Role": self.role, "Name": self.symbol, "Code": code}
        listed = [f"{key}: {json.dumps(text)}" for key, text in fields.items()]
        if self.parameters is not None:
            written = [*(kind for _, kind in self.parameters), *self.results]
            listed.append(f"Types: []string{{{', '.join(map(json.dumps, written))}}}")
        entry = f"covergenprobe.Entry{{{', '.join(listed)}, Value: {self.code}}}"
        return f"{self.source}\nfunc init() {{ covergenprobe.Declare({entry}) }}\n"

    def head(self, own: str) -> str:
        """What a call has before its bracket, with a hole for a receiver."""
        assert self.declared
        if "." in self.symbol:
            return f"\0.{self.symbol.rpartition('.')[2]}"
        generic = set(re.findall(r"(\w+)(?=,| [\w~\[])", field(*self.declared, "type_parameters")))
        inferred = generic <= set(re.findall(r"\w+", field(*self.declared, "parameters")))
        return own + (self.symbol if inferred else self.code)

    @property
    def exported(self) -> bool:
        return all(part[0].isupper() for part in self.symbol.split("."))


def parameter_names(entry: Entry, types: Sequence[str]) -> list[str]:
    """One for each type. Those beyond its own are of a function that it returns."""
    names: list[str] = []
    for name, _ in zip_longest((name for name, _ in entry.parameters or ()), types):
        name = (
            "arg" if name in (None, "", "_") else name + "Arg" * bool(re.match("name$|want", name))
        )
        names.append(unique_name(name, names) if name in names else name)
    return names


def code_near(start: Place, index: Index) -> str:
    """A function's text, and that of all that it may call."""
    queue = [start]
    for document, node in queue:
        for word in dict.fromkeys(re.findall(r"\w+", field(document, node, "body"))):
            found = (d for d in index.get(word, ()) if d[1].type != "type_spec" and d not in queue)
            queue += islice(found, _MOST_NEAR - len(queue))
    return "\n".join(document.text_of(node) for document, node in queue)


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
                yield Entry("value", name, name, document.path)


def entries_used_by(document: Document) -> Iterator[Entry]:
    """The other packages' errors that it names, and the types that it decodes."""
    paths = {entry.name: entry.path for entry in imports_of(document)}
    for home, name in _FOREIGN_ERROR.findall(document.text):
        if home in paths:
            marker = qualifier(paths[home], Import(paths[home]).name)
            yield Entry("value", name, f"{home}.{name}", document.path, home=marker)
    for kind in decoded_types(document.text):
        yield Entry("body", kind, f"new({kind})", document.path)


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
        return Entry("function", name, code, document.path, (document, node), tuple(taken), results)
    owner = receiver_type(document, node)
    arguments = [
        _type_arguments(*d, index) for d in index.get(owner, ()) if d[1].type == "type_spec"
    ]
    code = f"({'*' * receiver[0][1].startswith('*')}{owner}{''.join(arguments)}).{name}"
    changes = re.search(
        _CHANGES.replace("R\\", f"{receiver[0][0] or '_'}\\"), field(document, node, "body")
    )
    role = "changer" if changes and receiver[0][1].startswith("*") else "function"
    return Entry(
        role, f"{owner}.{name}", code, document.path, (document, node), (*receiver, *taken), results
    )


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
