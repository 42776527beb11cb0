"""The checks of a spec: conditions that guard a failure, testify's calls and example output."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from covergen_adapters.languages.go.gomega import expectation_of
from covergen_adapters.languages.go.tree import FUNCTIONS, field, items, parameters
from covergen_core.api import Assertion, Document, Edit, Node, ancestors, descendants, ungrouped

Shape = Literal["value", "vague", "constant", "snapshot"]

# These two match a callee's origin, in which a variable stands as its type or its value.
_FAILS = re.compile(r"(\*?(\w+\.)?(TB?|F|B|TestingT)|.*\.(t|tb|T\(\)))\.(Error|Fatal|Fail)(f|Now)?")
_LIBRARY = re.compile(
    r"((?:assert|require|is|qt)(?:\.New\w*\(.*\))?|\*(?:assert|require|is|qt)\.\w+"
    r"|.*\.(?:Require|Assert)\(\))\.(\w+?)f?"
)
_VAGUE = re.compile(
    r"NoError|NoErr|NilError|Error|NotNil|NotEmpty|NotZero|IsType|Implements|(Not)?Panics"
)
_VALUE = re.compile(
    r"(Not)?(Equal|Same|Contains|Subset|Regexp|Error[IA]s)\w*|True|False|Nil|Empty|Zero|Len|Exactly"
    r"|Error\w+|Elements\w+|In(Delta|Epsilon)\w*|(JSON|YAML)Eq|Greater\w*|Less\w*|PanicsWith\w+"
    r"|Within\w+|DeepEqual|Assert|Check|Positive|Negative"
)
_NO_LENGTH = {("==", "0"), ("<", "1")}
_OUTPUT = re.compile(r"//\s*(unordered )?output:", re.IGNORECASE)


def assertions_of(document: Document) -> list[Assertion]:
    found = []
    for node in descendants(document.root):
        check: tuple[str, Shape] | None = None
        if node.type == "call_expression":
            check = _gomega_check_of(document, node) or _check_of(document, node)
        elif node.type == "comment" and _OUTPUT.match(document.text_of(node)):
            check = "Output", "value"
        if check:
            line = document.line_at(node.start_byte)
            found.append(Assertion(name=check[0], line=line, shape=check[1]))
    return found


def quantifier_traps(document: Document, crash: str) -> Iterator[tuple[range, Edit]]:
    """A check that no item fits `slices.ContainsFunc` has checked nothing with no items."""
    for match in document.matches("(if_statement condition: (_) @condition) @check"):
        call = document.value_of(match["condition"])
        if document.code_of(call.child_by_field_name("function")) == "slices.ContainsFunc":
            test = document.value_of(items(call.child_by_field_name("arguments"))[-1])
            if test.type == "func_literal" and (body := test.child_by_field_name("body")):
                start = body.start_byte + 1
                yield document.lines_of(match["check"]), Edit(start, start, f" {crash};")


def _gomega_check_of(document: Document, call: Node) -> tuple[str, Shape] | None:
    if field(document, call, "function") in ("Fail", "ginkgo.Fail"):
        return _guard_of(document, call, "Fail")
    if (found := expectation_of(document, call)) is None:
        return None
    name, shape, values = found
    return name, "constant" if _cannot_differ(document, values) else shape


def _check_of(document: Document, call: Node) -> tuple[str, Shape] | None:
    function = call.child_by_field_name("function")
    callee, values = document.origin_of(function), items(call.child_by_field_name("arguments"))
    method = callee.rpartition(".")[2]
    if _FAILS.fullmatch(callee):
        return _guard_of(document, call, f"t.{method}")
    if re.search(r"\.Assert(Expectations|Called|NotCalled|NumberOfCalls)$|\.EXPECT$", callee):
        return method, "value"
    if re.fullmatch(r"snaps\.Match\w+|cupaloy\.Snapshot\w*", callee):
        return callee, "snapshot"
    library = _LIBRARY.fullmatch(f"assert.{method}" if _is_suite(document, function) else callee)
    if not library or not values:
        return None
    if _VAGUE.fullmatch(library[2]):
        return library[2], "vague"
    if not _VALUE.fullmatch(library[2]):
        return None
    values = values[1:] if _FAILS.fullmatch(f"{document.origin_of(values[0])}.Fail") else values
    return library[2], "constant" if _cannot_differ(document, values[:2]) else "value"


def _is_suite(document: Document, function: Node | None) -> bool:
    """Whether it is a method of the receiver, in a file that uses testify's suites."""
    if function is None or b"testify/suite" not in document.data:
        return False
    methods = (outer for outer in ancestors(function) if outer.type == "method_declaration")
    receivers = (parameters(document, each.child_by_field_name("receiver")) for each in methods)
    return field(document, function, "operand") in dict(next(receivers, []))


def _guard_of(document: Document, call: Node, callee: str) -> tuple[str, Shape]:
    guard = next((o for o in ancestors(call) if o.type in ("if_statement", *FUNCTIONS)), None)
    condition = guard.child_by_field_name("condition") if guard else None
    if condition is None:
        return callee, "value"
    condition = ungrouped(condition)
    binary = condition.type == "binary_expression"
    called = re.match(r"!?([\w.]+)\(", document.code_of(condition))
    name = field(document, condition, "operator") if binary else called[1] if called else "if"
    if _cannot_differ(document, items(condition) if binary else [condition]):
        return name, "constant"
    return name, "vague" if _is_vague(document, condition) else "value"


def _is_vague(document: Document, condition: Node) -> bool:
    """Whether the test fails only for an error, a missing result or an empty one."""
    operator, sides = field(document, condition, "operator"), [*map(ungrouped, items(condition))]
    if operator == "||":
        return all(_is_vague(document, side) for side in sides)
    if operator == "!":
        return sides[0].type == "identifier"
    if condition.type != "binary_expression":
        return False
    for subject, other in (sides, sides[::-1]) if operator in ("==", "!=") else (sides,):
        wanted = document.code_of(other)
        if (
            (operator == "==" and wanted in ("nil", '""'))
            or (operator == "!=" and wanted == "nil" and subject.type == "identifier")
            or (operator == "!=" and re.fullmatch(r"\w+!=nil", document.code_of(subject)))
            or (field(document, subject, "function") == "len" and (operator, wanted) in _NO_LENGTH)
        ):
            return True
    return False


def _cannot_differ(document: Document, values: list[Node]) -> bool:
    codes = [document.code_of(value) for value in values]
    literal = r"true|false|nil|(int|float|rune|\w+_string)_literal"
    same = len(codes) == 2 and codes[0] == codes[1]
    return same or all(re.fullmatch(literal, ungrouped(value).type) for value in values)
