"""The checks in a spec: `expect` chains, `assert` in Node's and chai's forms, and supertest."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from covergen_adapters.languages.javascript.imports import DEFAULT, NAMESPACE, bindings_of
from covergen_adapters.languages.javascript.nodes import arguments, bare, chain, field, kind, parts
from covergen_core.api import Assertion, Document, Edit, Node, descendants

Shape = Literal["value", "vague", "constant", "snapshot"]

_VAGUE = re.compile(
    r"toBe(?:Defined|Truthy|InstanceOf|TypeOf|Array|Object|String|Number|Boolean|Function)"
    r"|toHaveBeenCalled|toBeCalled|toHaveReturned|exists?|an?|instanceOf|typeOf|ifError"
    r"|is(?:Ok|Defined|NotNull|NotEmpty|Array|Object|String|Number|Function)"
    r"|doesNot(?:Throw|Reject)|not(?:Strict|Deep|DeepStrict)?Equal"
)
_UNARY = ("assert", "ok", "strict")
_THROWS = re.compile(r"toThrow(?:Error)?|throws?|rejects")
_RESPONSE_CHECK = """
(call_expression function: (member_expression property: (_) @name) (#eq? @name "expect")) @call
"""
_HTTP_METHODS = frozenset({"get", "head", "post", "put", "patch", "delete", "del", "options"})
_NULLISH = ("null", "undefined")
_CONSTANTS = frozenset({"true", "false", "null", "undefined", "number", "string", "regex"})
_COMPOUNDS = frozenset({"binary_expression", "unary_expression", "array"})


def assertions_of(document: Document) -> list[Assertion]:
    document = document.without_comments()
    found = []
    for node, path, subject in _checks(document):
        if subject is not None:
            shape = _expect_shape(document, path, subject, arguments(node))
        else:
            shape = _assert_shape(document, path[-1], arguments(node))
        name = f"not.{path[-1]}" if "not" in path else path[-1]
        tested = [bare(each) for each in arguments(node)[:1] if name in _UNARY]
        called = (chain(document, each)[-1] for each in tested if each.type == "call_expression")
        line = document.line_at(node.start_byte)
        found.append(Assertion(name=name, line=line, shape=shape, truth_of=next(called, None)))
    return sorted([*found, *_response_checks(document)], key=lambda each: each.line)


def _response_checks(document: Document) -> Iterator[Assertion]:
    """Each `.expect(...)` of a request. A status alone says little about the response."""
    for match in document.matches(_RESPONSE_CHECK):
        if not _HTTP_METHODS.isdisjoint(chain(document, match["call"])):
            rest = [each for each in arguments(match["call"]) if document.code_of(each) != "done"]
            is_vague = len(rest) == 1 and rest[0].type == "number"
            line = document.line_at(match["name"].start_byte)
            yield Assertion(name="expect", line=line, shape="vague" if is_vague else "value")


def quantifier_traps(document: Document, crash: str) -> Iterator[tuple[range, Edit]]:
    """A check of `every` or `some` has checked nothing if its callback never ran."""
    for node, _, subject in _checks(document):
        for given in [subject] if subject else arguments(node)[:2]:
            call = _tested(document, given)
            method = document.text_of(field(field(call, "function"), "property"))
            if method in ("every", "some") and len(callbacks := arguments(call)) == 1:
                start = callbacks[0].start_byte  # The real callback becomes `thisArg`.
                yield document.lines_of(node), Edit(start, start, f"() => {crash}, ")


def _tested(document: Document, node: Node) -> Node:
    """What a condition tests, behind any variable, `!`, or comparison with a boolean."""
    node = bare(document.value_of(bare(node)))
    rest = [each for each in parts(node) if bare(each).type not in ("true", "false")]
    if kind(field(node, "operator")) in ("!", "==", "===", "!=", "!==") and len(rest) == 1:
        return _tested(document, rest[0])
    return node


def _checks(document: Document) -> Iterator[tuple[Node, list[str], Node | None]]:
    """Each check, the names in its chain, and its subject if it is an `expect`."""
    imported = {
        binding.local: "assert" if binding.imported in (DEFAULT, NAMESPACE) else binding.imported
        for binding in bindings_of(document)
        if binding.origin[0] == "assert"
    }
    for node in _chains(document):
        path = chain(document, node)
        if path[0] in imported:
            path = ["assert", imported[path[0]], *path[1:]]
        if path[0] == "expect" and (subject := _subject(node)):
            yield node, path, subject
        elif "assert" in path[:2] and node.type == "call_expression":
            yield node, path, None


def _chains(document: Document) -> Iterator[Node]:
    """Each call or property access that is the end of its chain."""
    for node in descendants(document.root):
        if node.type in ("call_expression", "member_expression"):
            inner = field(node.parent, "function") or field(node.parent, "object")
            if inner != node:
                yield node


def _subject(end: Node) -> Node | None:
    """The `x` of `expect(x).matcher()`. None for `expect.any(...)` and a bare `expect(x)`."""
    subject, node = None, field(end, "function") or field(end, "object")
    while node is not None:
        subject = next(iter(arguments(node)), subject)
        node = field(node, "function") or field(node, "object")
    return subject


def _expect_shape(
    document: Document, path: Sequence[str], subject: Node, expected: Sequence[Node]
) -> Shape:
    matcher = path[-1]
    wanted = document.code_of(expected[0]) if expected else ""
    if _cannot_fail(document, [subject, *expected[:1]]):
        return "constant"
    if "Snapshot" in matcher:
        return "value" if "Inline" in matcher and expected else "snapshot"
    if "not" in path:
        return "value" if "Called" in matcher or "Contain" in matcher else "vague"
    vague = (
        _VAGUE.fullmatch(matcher)
        or _is_vague(document, subject)
        or (_THROWS.fullmatch(matcher) and wanted in ("", "Error"))
        or (matcher.startswith("toBeGreaterThan") and wanted == "0")
        or re.match(r"expect\.any(?:thing)?\(", wanted)
    )
    return "vague" if vague else "value"


def _assert_shape(document: Document, method: str, given: Sequence[Node]) -> Shape:
    is_unary = method in _UNARY
    if method != "fail" and given and _cannot_fail(document, given[: 1 if is_unary else 2]):
        return "constant"
    if "napshot" in method:
        return "snapshot"
    if _VAGUE.fullmatch(method) or (given and _is_vague(document, given[0])):
        return "vague"
    if _THROWS.fullmatch(method):
        specific = len(given) > 1 and bare(given[1]).type != "string"
        return "value" if specific and document.code_of(given[1]) != "Error" else "vague"
    if is_unary and given and kind(bare(given[0])) in ("identifier", "member_expression"):
        return "vague"
    return "value"


def _is_vague(document: Document, subject: Node) -> bool:
    """Whether the subject is only a type, or says only that something is there."""
    node = bare(subject)
    operator, sides = kind(field(node, "operator")), [bare(side) for side in parts(node)]
    codes = [document.code_of(side) for side in sides]
    if operator in ("&&", "||", "!"):
        return all(_is_vague(document, side) for side in sides)
    if operator in ("<", ">"):
        larger, smaller = codes if operator == ">" else reversed(codes)
        return larger.endswith(".length") and smaller == "0"
    return (
        operator in ("typeof", "instanceof")
        or any(kind(field(side, "operator")) == "typeof" for side in sides if operator)
        or (operator in ("!=", "!==") and any(side.type in _NULLISH for side in sides))
        or document.code_of(field(node, "function")) == "Array.isArray"
    )


def _cannot_fail(document: Document, operands: Sequence[Node]) -> bool:
    texts = [document.code_of(operand) for operand in operands]
    return all(map(_is_constant, operands)) or (len(texts) == 2 and texts[0] == texts[1])


def _is_constant(node: Node) -> bool:
    node = bare(node)
    if node.type in _COMPOUNDS:
        return all(map(_is_constant, parts(node)))
    return node.type in _CONSTANTS
