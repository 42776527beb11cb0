"""What a package declares that the driver can use: functions, typed constants and errors."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.imports import imports_of
from covergen_adapters.languages.go.tree import field, parameters, receiver_type
from covergen_adapters.languages.probing.reading import Place
from covergen_adapters.languages.probing.shapes import HOLE
from covergen_core.api import Document, Node

Index = Mapping[str, Sequence[Place]]
_GROUPS = ("const_declaration", "var_declaration", "var_spec_list", "type_declaration")
_MOST_NEAR = 40
_FOREIGN = re.compile(r"(?<![\w.])(\w+)\.([A-Z]\w*)\b(?![({])")
_ERROR = re.compile(r"Err[A-Z]\w*|EOF|Canceled|DeadlineExceeded")
_WORD = re.compile(r"\b(?:errors|fmt|http|json|strings|time)\.\w+|\w+")
_DECODED = re.compile(r"(?:[dD]ecode|Bind|Unmarshal|[rR]ead)\w*\((?:[^()\n]*, )?&?(\w+)\)")
CONTEXT_VALUE = re.compile(r"\.Value\((\w+)\)\.\((\*?[\w.]+)\)")
# A statement that changes the receiver, whose name is R.
_CHANGES = (
    r"(?m)(^|\{)\s*(delete\(\*?R\b|\*?R\b[\w.]*(\[.*\])?(,.*)? ?([-+|]?= |\+\+|--)"
    r"|R\.\w+\.(Push|Remove))"
)


@dataclass(frozen=True)
class Entry:
    role: str
    """`function`, `changer` for a method that assigns to its receiver, `value` or `support`."""
    symbol: str
    code: str
    """An expression for its value, with any type arguments."""
    file: str
    """The source in which that compiles. A fake or a helper has none, and brings its `source`."""
    declared: Place | None = None
    source: str = ""
    qualifier: str = ""
    """What the spec puts before a name in its package."""

    @property
    def key(self) -> str:
        """Its name in the driver."""
        if "." in self.symbol and self.declared:
            return self.symbol
        return self.qualifier + (self.code if self.declared else self.symbol)

    @property
    def names(self) -> list[str]:
        """Those of a function's parameters. A receiver comes first."""
        assert self.declared
        document, node = self.declared
        lists = map(node.child_by_field_name, ("receiver", "parameters"))
        return [name for each in lists for name, _ in parameters(document, each)]

    @property
    def head(self) -> str:
        """What a test's call has before its bracket, with a hole for a receiver."""
        assert self.declared
        if "." in self.symbol:
            return f"{HOLE}.{self.symbol.rpartition('.')[2]}"
        generic = set(re.findall(r"(\w+)(?=,| [\w~\[])", field(*self.declared, "type_parameters")))
        inferred = generic <= set(re.findall(r"\w+", field(*self.declared, "parameters")))
        return self.qualifier + (self.symbol if inferred else self.code)

    @property
    def exported(self) -> bool:
        return all(part[0].isupper() for part in self.symbol.split("."))


def parameter_names(entry: Entry, count: int) -> list[str]:
    """Those beyond its own are of a function that it returns."""
    names: list[str] = []
    for name in [*entry.names, *[""] * count][:count]:
        name = "arg" if name in ("", "_") else name + "Arg" * bool(re.match("name$|want", name))
        names.append(unique_name(name, names) if name in names else name)
    return names


def code_near(start: Place, index: Index) -> tuple[str, str]:
    """A function's text, and that with the text of all that it may call."""
    queue = [start]
    for document, node in queue:
        for word in dict.fromkeys(_WORD.findall(field(document, node, "body"))):
            found = (d for d in index.get(word, ()) if d[1].type != "type_spec" and d not in queue)
            queue += islice(found, _MOST_NEAR - len(queue))
    texts = [document.text_of(node) for document, node in queue]
    return texts[0], "\n".join(texts)


def decoded_types(code: str) -> Iterator[str]:
    for name in _DECODED.findall(code):
        declared = rf"(?s)(\t+)var {name} (struct \{{.*?\n\1\}}|[\w.]+(?=\n))"
        for types in re.findall(rf"{declared}|\b{name} := (?:&|new\()?([\w.]+)[{{)]", code):
            yield "".join(types[1:])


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


def entries_used_by(document: Document, names: Mapping[str, str], index: Index) -> Iterator[Entry]:
    """The other packages' errors and constants that it names, and what it takes from a request.

    `names` has the spec's name for each package, by its path.
    """
    homes = {each.name: names.get(each.path) for each in imports_of(document)}
    for home, name in _FOREIGN.findall(document.text):
        is_constant = any(_is_typed_constant(*each) for each in index.get(name, ()))
        if homes.get(home) and (is_constant or _ERROR.fullmatch(name)):
            yield Entry("value", name, f"{home}.{name}", document.path, qualifier=f"{homes[home]}.")
    held = (kind for _, kind in CONTEXT_VALUE.findall(document.text))
    for kind in (*decoded_types(document.text), *held):
        yield Entry("support", f"func({kind}) {{}}", f"func({kind}) {{}}", document.path)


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
    if not receiver:
        code = name + _type_arguments(document, node, index)
        return Entry("function", name, code, document.path, (document, node))
    owner = receiver_type(document, node)
    arguments = [
        _type_arguments(*d, index) for d in index.get(owner, ()) if d[1].type == "type_spec"
    ]
    code = f"({'*' * receiver[0][1].startswith('*')}{owner}{''.join(arguments)}).{name}"
    changes = re.search(
        _CHANGES.replace("R\\", f"{receiver[0][0] or '_'}\\"), field(document, node, "body")
    )
    role = "changer" if changes and receiver[0][1].startswith("*") else "function"
    return Entry(role, f"{owner}.{name}", code, document.path, (document, node))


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
