"""Operators that change a value or an error where it leaves the code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from covergen_adapters.languages.javascript.names import declared_in
from covergen_adapters.languages.javascript.nodes import (
    FUNCTIONS,
    arguments,
    bare,
    chain,
    contains,
    field,
    function_around,
    holder,
    is_typescript,
    kind,
    own_nodes,
    parts,
)
from covergen_adapters.languages.javascript.support import altered, example
from covergen_core.api import (
    Change,
    Document,
    Match,
    Node,
    Operator,
    Role,
    ancestors,
    descendants,
    ungrouped,
)

# Compiling a query for this grammar is slow, so these operators share one.
_SITES = """
(return_statement) @return
(yield_expression) @return
(arrow_function body: (expression) @body)
(throw_statement) @throw
(new_expression) @new
[(assignment_expression) (augmented_assignment_expression) (update_expression)] @write
(call_expression) @call
"""
_NULLISH = ("null", "undefined")
_UNCHANGEABLE = FUNCTIONS | {"class", "this", *_NULLISH}
_STEERING = re.compile(r"filter|find(?:Last)?(?:Index)?|some|every|sort|toSorted")
_IGNORES_RESULT = re.compile(
    r"forEach|set(?:Timeout|Interval|Immediate)|queueMicrotask|nextTick|finally|Promise"
    r"|on|once|addEventListener|addListener|subscribe|use(?:Layout)?Effect"
)
_MAY_FIND_NOTHING = re.compile(r"\?\.|\]$|\.(?:get|find|findLast|at|pop|shift|match|exec)\(")
_COMPARES = frozenset({"==", "===", "!=", "!==", "<", "<=", ">", ">=", "in", "instanceof", "!"})


def is_print(document: Document, node: Node) -> bool:
    """Whether a `console` call is what its function is for, and so no mere log."""
    path = chain(document, parts(node)[0] if node.type == "expression_statement" else node)
    function = function_around(node)
    if path[0] != "console" or path[-1] not in ("log", "info", "warn", "error", "table"):
        return False
    return function is not None and not any(
        inner.type in ("throw_statement", "yield_expression")
        or (inner.type == "return_statement" and parts(inner))
        or (inner.type.endswith("assignment_expression") and _writes_outside(document, inner))
        for inner in own_nodes(function)
    )


def is_new_error(document: Document, node: Node) -> bool:
    name = document.text_of(field(node, "constructor"))
    return node.type == "new_expression" and name.endswith(("Error", "Exception"))


def _errors(document: Document, match: Match) -> list[Node]:
    if "throw" in match:
        return [bare(thrown) for thrown in parts(match["throw"])]
    if "new" in match:
        return [match["new"]] if is_new_error(document, match["new"]) else []
    if "call" in match and _rejects(document, match["call"]):
        return [bare(reason) for reason in arguments(match["call"])[:1]]
    return []


def _rejects(document: Document, call: Node) -> bool:
    """Whether it calls a promise's `reject`, under whatever name its executor takes that."""
    callee = field(call, "function")
    if kind(callee) != "identifier":
        return chain(document, callee)[-1] == "reject"
    executors = (f for f in ancestors(call) if f.type in FUNCTIONS)
    seconds = (
        document.text_of(field(second, "pattern"))
        for function in executors
        if _receiver(document, function) == "Promise"
        for second in parts(field(function, "parameters"))[1:2]
    )
    return document.text_of(callee) in seconds or document.origin_of(callee) == "reject"


def _error_message(document: Document, match: Match) -> Iterator[Change]:
    for error in _errors(document, match):
        if error.type != "spread_element":
            yield _wired(match, altered(document, error, "error"))


def _error_class(document: Document, match: Match) -> Iterator[Change]:
    for error in _errors(document, match):
        plain = document.text_of(field(error, "constructor")) == "Error"
        if not plain and error.type not in ("string", "template_string", "spread_element"):
            yield _wired(match, altered(document, error, "error", "reclass"))


def _wired(match: Match, change: Change) -> Change:
    """A throw with no braces around it may share its guard's line, and never have run.

    The tripwire hangs, since a test that takes any error would hide one that threw.
    """
    guard = match["throw"].parent if "throw" in match else None
    if guard and guard.type == "if_statement":
        return replace(change, tripwire=" (() => { for (;;); })()")
    return change


def _return_value(document: Document, match: Match) -> Iterator[Change]:
    values = [match["body"]] if "body" in match else parts(match.get("return"))
    function = function_around(values[0]) if values else None
    if function is None or _is_result_ignored(document, function):
        return
    value = bare(values[0])
    for branch in _branches(value):
        if branch.type in _NULLISH:
            yield _filled(document, branch, "logic")
    if value.type in _UNCHANGEABLE:
        return
    role: Role = "logic" if _only_steers(document, function, value) else "output"
    yield altered(document, ungrouped(values[0]), role)
    if value.type in ("call_expression", "member_expression", "subscript_expression"):
        if _MAY_FIND_NOTHING.search(document.code_of(value)):
            yield altered(document, value, "logic", "fill")
    elif value.type == "ternary_expression":
        # One branch may be all that a test newly covers.
        for branch in _branches(value):
            if branch.type not in _UNCHANGEABLE:
                yield altered(document, branch, role)


def _filled(document: Document, nothing: Node, role: Role) -> Change:
    cast = " as any" if is_typescript(document.path) else ""
    return Change(nothing, f'("covergen"{cast})', role, shown='"covergen"')


def _branches(value: Node) -> Iterator[Node]:
    if value.type == "ternary_expression":
        for side in parts(value)[1:]:
            yield from _branches(bare(side))
    else:
        yield value


def _receiver(document: Document, function: Node) -> str:
    """The name of the function that this one is handed to, if it is."""
    call = function.parent.parent if function.parent else None
    if kind(function.parent) != "arguments":
        return ""
    return chain(document, field(call, "function") or field(call, "constructor"))[-1]


def _is_result_ignored(document: Document, function: Node) -> bool:
    attribute = function.parent.parent if function.parent else None
    return bool(
        _IGNORES_RESULT.fullmatch(_receiver(document, function))
        or re.fullmatch(
            r":(?:void|Promise<void>)", document.code_of(field(function, "return_type"))
        )
        or (kind(attribute) == "jsx_attribute" and re.match("on[A-Z]", document.text_of(attribute)))
    )


def _only_steers(document: Document, function: Node, value: Node) -> bool:
    """Whether the value picks a path inside the file. A vague check may notice such a change."""
    if _STEERING.fullmatch(_receiver(document, function)):
        return True
    if value.type not in ("true", "false") and kind(field(value, "operator")) not in _COMPARES:
        return False
    if function.type != "function_declaration" or kind(function.parent) == "export_statement":
        return False
    name = document.text_of(field(function, "name"))
    return name not in _names_passed_on(document)


@lru_cache(maxsize=4)
def _names_passed_on(document: Document) -> set[str]:
    """The names that the file uses other than to declare or call a function."""
    return {
        document.text_of(node)
        for node in descendants(document.root)
        if node.type in ("identifier", "shorthand_property_identifier")
        and kind(node.parent) not in ("call_expression", "function_declaration")
    }


def _written_value(document: Document, match: Match) -> Iterator[Change]:
    write = match.get("write")
    if write is None or function_around(write) is None:
        return
    role: Role = "output" if _writes_outside(document, write) else "logic"
    if (value := field(write, "right")) is not None:
        if bare(value).type not in _UNCHANGEABLE:
            yield altered(document, ungrouped(value), role)
        elif (
            bare(value).type in _NULLISH and role == "output" and not _initialises(document, write)
        ):
            yield _filled(document, bare(value), role)
    elif role == "output" and kind(write.parent) in ("expression_statement", "arrow_function"):
        sign = kind(field(write, "operator"))[0]
        yield Change(write, f"{document.text_of(field(write, 'argument'))} {sign}= 2", role)


def _initialises(document: Document, write: Node) -> bool:
    """In a constructor, null only declares a field."""
    return document.text_of(field(function_around(write), "name")) == "constructor"


def _writes_outside(document: Document, write: Node) -> bool:
    target = field(write, "left") or field(write, "argument")
    function = function_around(write)
    if kind(target) == "identifier" and function is not None:
        return document.text_of(target) not in declared_in(document, function)
    return kind(target) in ("member_expression", "subscript_expression")


def _argument(document: Document, match: Match) -> Iterator[Change]:
    call = match.get("call")
    if call is None or (function := function_around(call)) is None:
        return
    if document.text_of(field(call, "function")) in ("require", "import"):
        return
    user = holder(call)
    awaited = user.type == "await_expression"
    dropped = kind(field(user, "operator")) == "void"
    if awaited or dropped:
        user = holder(user)
    # As in `ready && send(x)`.
    if user.type == "binary_expression" and contains(field(user, "right"), call):
        user = holder(user) if kind(user.parent) == "expression_statement" else user
    returned = user.type in ("return_statement", "arrow_function")
    for_effect = (
        dropped
        or user.type == "expression_statement"
        or (returned and _is_result_ignored(document, function))
    )
    if for_effect or returned or awaited:
        for given in arguments(call):
            value = parts(given)[0] if given.type == "spread_element" else given
            if bare(value).type not in _UNCHANGEABLE:
                yield altered(document, ungrouped(value), "output" if for_effect else "logic")


OUTPUT_OPERATORS = (
    Operator(
        name="error_message",
        query=_SITES,
        rewrite=_error_message,
        examples=(example("throw @;", "new Error(a)", "<a changed new Error(a)>"),),
    ),
    Operator(
        name="error_class",
        query=_SITES,
        rewrite=_error_class,
        examples=(example("throw @;", "new TypeError()", "<new TypeError() of another class>"),),
    ),
    Operator(
        name="return_value",
        query=_SITES,
        rewrite=_return_value,
        examples=(
            example("return @;", "a", "<a changed a>"),
            example("return @;", "null", '"covergen"'),
            example("return a.map((b) => @);", "b.id", "<a changed b.id>"),
        ),
    ),
    Operator(
        name="written_value",
        query=_SITES,
        rewrite=_written_value,
        examples=(
            example("this.total = @;", "a", "<a changed a>"),
            example("@;", "a.hits++", "a.hits += 2"),
        ),
    ),
    Operator(
        name="argument",
        query=_SITES,
        rewrite=_argument,
        examples=(example("send(@);", "a", "<a changed a>"),),
    ),
)
