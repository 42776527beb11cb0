"""Operators that change a value where it leaves the code, or an error as it is raised."""

from __future__ import annotations

import builtins
from collections.abc import Iterator

from covergen_adapters.languages.python import nodes
from covergen_adapters.languages.python.logic import in_place_of
from covergen_adapters.languages.python.nudging import nudged, nudged_argument
from covergen_core.api import Change, Document, Match, Node, Operator, Role, ancestors, ungrouped

_OTHER_ERROR = (
    "__import__('builtins').type('OtherError', ({bases},), "
    "{{'__init__': lambda self, *args, **_: Exception.__init__(self, *args)}})"
)
_STRANGERS = (RuntimeError, AttributeError, ArithmeticError)
_UNCHANGEABLE = ("none", "ellipsis", "lambda", "list_splat", "dictionary_splat")
_SETTINGS = {
    "print": ("file", "flush"),
    "mkdir": ("exist_ok", "parents"),
    "makedirs": ("exist_ok",),
    "write_text": ("encoding",),
    "reconfigure": ("encoding",),
}
"""Keyword arguments of the standard library that say how to write, and not what."""


def _changed(
    document: Document, node: Node, role: Role = "output", *, is_argument: bool = False
) -> Iterator[Change]:
    node = ungrouped(node)
    if node.type in ("true", "false"):
        yield Change(node, "False" if node.type == "true" else "True", role)
    elif node.type not in _UNCHANGEABLE and not any(a.type == "string" for a in ancestors(node)):
        yield nudged_argument(document, node) if is_argument else nudged(document, node, role)


def _return_value(document: Document, match: Match) -> Iterator[Change]:
    value = ungrouped(match["value"])
    if value.type == "line_continuation":
        return
    yield from _changed(document, value)
    if "return" in match:
        yield in_place_of(document, value, "True" if value.type == "none" else "None")


def _written_value(document: Document, match: Match) -> Iterator[Change]:
    target, value = match["target"], match["value"]
    function = next((a for a in ancestors(target) if a.type == "function_definition"), None)
    if function and value.type != "assignment" and _outlives(document, target, function):
        yield from _changed(document, value)
        # In a constructor, None only declares a field.
        if (
            ungrouped(value).type == "none"
            and nodes.field(document, function, "name") != "__init__"
        ):
            yield Change(ungrouped(value), '"covergen"', "output")


def _outlives(document: Document, target: Node, function: Node) -> bool:
    """Whether a write to `target` can be seen after the function has returned."""
    if target.type in ("attribute", "subscript"):
        return True
    if target.type != "identifier":
        return any(_outlives(document, part, function) for part in nodes.parts(target))
    declared = document.matches("[(global_statement) (nonlocal_statement)] @names", function)
    names = {document.text_of(name) for match in declared for name in nodes.parts(match["names"])}
    return document.text_of(target) in names


def _argument(document: Document, match: Match) -> Iterator[Change]:
    name = nodes.called_name(document, match["call"])
    for value in _values(document, match["call"]):
        if name == "warn" and document.code_of(value).endswith("Warning"):
            yield Change(value, "BytesWarning", "output")
        else:
            yield from _changed(document, value, is_argument=True)


def _error_message(document: Document, match: Match) -> Iterator[Change]:
    for value in _values(document, ungrouped(match["raised"])):
        yield from _changed(document, value, "error")


def _error_class(document: Document, match: Match) -> Iterator[Change]:
    statement = match["raise"]
    raised = next(iter(nodes.parts(statement)), None)
    if raised is None:
        yield Change(statement, f"raise {_other_error('')}", "error", shown="raise OtherError")
        return
    kind = ungrouped(raised).child_by_field_name("function") or ungrouped(raised)
    replacement = in_place_of(document, kind, _other_error(document.text_of(kind))).replacement
    yield Change(kind, replacement, "error", shown="OtherError")


def _other_error(raised: str) -> str:
    """It is of several unrelated classes, so that a test that expects a long list lets it by."""
    kind = getattr(builtins, raised, None)
    lineage = kind.__mro__ if isinstance(kind, type) else _STRANGERS
    bases = [each.__name__ for each in _STRANGERS if each not in lineage]
    return _OTHER_ERROR.format(bases=", ".join(bases) or "Exception")


def _values(document: Document, call: Node) -> Iterator[Node]:
    settings = _SETTINGS.get(nodes.called_name(document, call), ())
    for argument in nodes.arguments(call):
        if argument.type in ("list_splat", "dictionary_splat"):
            yield from nodes.parts(argument)
        elif argument.type != "keyword_argument":
            yield argument
        elif nodes.field(document, argument, "name") not in settings:
            yield nodes.parts(argument)[-1]


OUTPUT_OPERATORS = (
    Operator(
        name="return_value",
        query="""
            (return_statement (_) @value) @return
            (yield (_) @value)
            (return_statement (lambda body: (_) @value))
            (assignment right: (lambda body: (_) @value))
            (pair value: (lambda body: (_) @value))
        """,
        rewrite=_return_value,
        examples=(
            ("def f(a):\n    return a\n", "def f(a):\n    return changed(a)\n"),
            ("def f(a):\n    return a\n", "def f(a):\n    return None\n"),
            ("def f():\n    return True\n", "def f():\n    return False\n"),
            ("def f(a):\n    yield a\n", "def f(a):\n    yield changed(a)\n"),
        ),
    ),
    Operator(
        name="written_value",
        query="""
            (assignment left: (_) @target right: (_) @value)
            (augmented_assignment left: (_) @target right: (_) @value)
        """,
        rewrite=_written_value,
        examples=(("def f(a, b):\n    a.x = b\n", "def f(a, b):\n    a.x = changed(b)\n"),),
    ),
    Operator(
        name="argument",
        query="(block (expression_statement [(call) @call (await (call) @call)]))",
        rewrite=_argument,
        examples=(("def f(a):\n    print(a)\n", "def f(a):\n    print(changed(a))\n"),),
    ),
    Operator(
        name="error_message",
        query="(raise_statement . (_) @raised)",
        rewrite=_error_message,
        examples=(('raise KeyError("no")\n', 'raise KeyError(changed("no"))\n'),),
    ),
    Operator(
        name="error_class",
        query="(raise_statement) @raise",
        rewrite=_error_class,
        examples=(('raise KeyError("no")\n', 'raise OtherError("no")\n'),),
    ),
)
