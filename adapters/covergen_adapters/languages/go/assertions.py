"""The checks of a spec: conditions that guard a failure, testify's calls and example output."""

from __future__ import annotations

import re
from typing import Literal

from covergen_adapters.languages.go.tree import FUNCTIONS, field, items
from covergen_core.api import Assertion, Document, Node, ancestors, descendants

Shape = Literal["value", "vague", "constant", "snapshot"]

_FAILS = re.compile(r"(t|tb|f|b|\w+\.t|\w+\.T\(\))\.(Error|Fatal|Fail)(f|Now)?")
_LIBRARY = re.compile(r"(assert|require|is|qt|s|suite|a|r|\w+\.(?:Require|Assert)\(\))\.(\w+?)f?")
_VAGUE = re.compile(
    r"NoError|NoErr|NilError|Error|NotNil|NotEmpty|NotZero|IsType|Implements|(Not)?Panics"
)
_VALUE = re.compile(
    r"(Not)?(Equal|Same|Contains|Subset|Regexp|Error[IA]s)\w*|True|False|Nil|Empty|Zero|Len|Exactly"
    r"|Error\w+|Elements\w+|In(Delta|Epsilon)\w*|(JSON|YAML)Eq|Greater\w*|Less\w*|PanicsWith\w+"
    r"|Within\w+|DeepEqual|Assert|Check|Positive|Negative"
)
_VAGUE_CONDITION = re.compile(
    r'\w*[eE]rr\w* != nil|.* == (nil|"")|len\(.*\) (== 0|< 1)|!ok|\(err != nil\) != .*'
)
_OUTPUT = re.compile(r"//\s*(unordered )?output:", re.IGNORECASE)


def assertions_of(document: Document) -> list[Assertion]:
    found = []
    for node in descendants(document.root):
        check: tuple[str, Shape] | None = None
        if node.type == "call_expression":
            check = _check_of(document, node)
        elif node.type == "comment" and _OUTPUT.match(document.text_of(node)):
            check = "Output", "value"
        if check:
            line = document.line_at(node.start_byte)
            found.append(Assertion(name=check[0], line=line, shape=check[1]))
    return found


def _check_of(document: Document, call: Node) -> tuple[str, Shape] | None:
    callee = field(document, call, "function")
    if _FAILS.fullmatch(callee):
        return _guard_of(document, call, callee)
    if re.search(r"\.Assert(Expectations|Called|NotCalled|NumberOfCalls)$|\.EXPECT$", callee):
        return callee.rpartition(".")[2], "value"
    if re.fullmatch(r"snaps\.Match\w+|cupaloy\.Snapshot\w*", callee):
        return callee, "snapshot"
    library = _LIBRARY.fullmatch(callee)
    values = items(call.child_by_field_name("arguments"))
    if not library or not values:
        return None
    if _VAGUE.fullmatch(library[2]):
        return library[2], "vague"
    if not _VALUE.fullmatch(library[2]):
        return None
    values = values[1:] if document.text_of(values[0]) == "t" else values
    return library[2], "constant" if _cannot_differ(document, values[:2]) else "value"


def _guard_of(document: Document, call: Node, callee: str) -> tuple[str, Shape]:
    guard = next((o for o in ancestors(call) if o.type in ("if_statement", *FUNCTIONS)), None)
    condition = guard.child_by_field_name("condition") if guard else None
    if condition is None:
        return callee, "value"
    text = document.text_of(condition)
    binary = condition.type == "binary_expression"
    called = re.match(r"!?([\w.]+)\(", text)
    name = field(document, condition, "operator") if binary else called[1] if called else "if"
    if _cannot_differ(document, items(condition) if binary else [condition]):
        return name, "constant"
    vague = all(_VAGUE_CONDITION.fullmatch(part) for part in re.split(r"\s*\|\|\s*", text))
    return name, "vague" if vague else "value"


def _cannot_differ(document: Document, values: list[Node]) -> bool:
    texts = [document.text_of(value) for value in values]
    literal = r"true|false|nil|(int|float|rune|\w+_string)_literal"
    same = len(texts) == 2 and texts[0] == texts[1]
    return same or all(re.fullmatch(literal, value.type) for value in values)
