"""Operators that change a value, or an error, where it leaves the code."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from covergen_adapters.languages.ruby.flow import (
    enclosing_method,
    is_iterator,
    leaves,
    runs_later,
    use_of,
)
from covergen_adapters.languages.ruby.nodes import arguments, method_name, parts, receiver
from covergen_core.api import Change, Document, Match, Node, Operator, Role, ungrouped

SUPPORT = "$covergen"
"""The global through which a mutant reaches nudge.rb. Unlike a constant, it is seen everywhere."""

RAISES = ("raise", "fail")
_JUMPS = ("return", "break", "next", "redo", "retry")
_OPAQUE = (
    *_JUMPS,
    *("self", "lambda", "regex", "method", "singleton_method", "class", "module", "alias", "undef"),
    *("singleton_class", "splat_argument", "hash_splat_argument", "block_argument", "pair"),
    *("forward_argument", "match_pattern"),
)
_WRITTEN = ("instance_variable", "class_variable", "global_variable", "element_reference", "call")
_WRITERS = (
    *("puts", "print", "printf", "putc", "p", "pp", "warn", "write", "abort", "exit", "push"),
    *("append", "unshift", "prepend", "insert", "concat", "store", "add", "merge!", "update"),
    *("replace", "instance_variable_set"),
)
_NAMING = ("send", "public_send", "__send__", "instance_variable_set", "printf", "throw", "store")
_REMOVERS = (
    *("clear", "delete", "delete_at", "delete_if", "keep_if", "shift", "pop", "reject!", "select!"),
    *("compact!", "uniq!", "sort!", "sort_by!", "reverse!", "rotate!", "slice!", "map!"),
)
_PLAIN = ("identifier", "instance_variable", "global_variable", "constant", "scope_resolution")
_GUARDS = ("if_modifier", "unless_modifier", "binary", "conditional")
_OTHER_ERROR = "Class.new(StandardError)"


def _at_run_time(node: Node, helper: str, given: str, shown: str, role: Role = "output") -> Change:
    return Change(
        node,
        f"{SUPPORT}.{helper}({given})",
        role,
        tripwire=f"{SUPPORT}.{helper}_wire({given})",
        shown=shown,
    )


def _changed(document: Document, node: Node) -> str:
    first, *rest = document.text_of(node).split("\n")
    return f"<a changed {first}{' ...' if rest else ''}>"


def _nudged(document: Document, node: Node, role: Role = "output") -> Iterator[Change]:
    node = ungrouped(node)
    text = document.text_of(node)
    if node.type in ("true", "false"):
        yield Change(node, "false" if node.type == "true" else "true", role)
    elif node.type not in (*_OPAQUE, "nil"):
        # An array written out is often a tuple, whose length the caller relies on.
        given = f"({text}), false" if node.type == "array" else f"({text})"
        yield _at_run_time(node, "nudge", given, _changed(document, node), role)


def _values(call: Node) -> list[Node]:
    """The arguments, with a keyword's value in place of the pair."""
    given = (a.child_by_field_name("value") if a.type == "pair" else a for a in arguments(call))
    return [ungrouped(value) for value in given if value is not None]


def _return_value(document: Document, match: Match) -> Iterator[Change]:
    if "bare" in match:
        if not arguments(match["bare"]):
            yield Change(match["bare"], "return :changed")
        return
    for node in leaves(match["body"]):
        if use_of(document, node) != "returned":
            continue
        name = method_name(document, node)
        if node.type == "nil":
            yield Change(node, ":changed", "output")
        elif node.type in ("assignment", "operator_assignment") and _is_write(node):
            continue
        elif name not in (*RAISES, "throw") and not (is_iterator(name) and _has_block(node)):
            yield from _nudged(document, node) if document.text_of(node) not in RAISES else ()


def _has_block(call: Node) -> bool:
    return call.child_by_field_name("block") is not None or any(
        argument.type == "block_argument" for argument in arguments(call)
    )


def _is_write(assignment: Node) -> bool:
    target = assignment.children[0]
    targets = parts(target) if target.type == "left_assignment_list" else [target]
    return any(each.type in _WRITTEN for each in targets)


def _written_value(document: Document, match: Match) -> Iterator[Change]:
    write, value = match["write"], ungrouped(match["value"])
    if not runs_later(write):
        return
    if write.type == "binary":
        if use_of(document, write) != "used" or (write.parent and write.parent.type == "binary"):
            yield from _nudged(document, value)
    elif _is_write(write):
        if value.type == "nil" and enclosing_method(document, write) != "initialize":
            yield Change(value, ":changed", "output")
        for each in parts(value) if value.type == "right_assignment_list" else [value]:
            yield from _nudged(document, each)


def _lost_write(document: Document, match: Match) -> Iterator[Change]:
    target = match["target"]
    if method_name(document, match["call"]) in _REMOVERS and runs_later(target):
        use = use_of(document, match["call"])
        text = document.text_of(target)
        role: Role = "logic" if use == "used" else "output"
        yield _at_run_time(target, "detach", text, f"{text}.dup", role)


def _argument(document: Document, match: Match) -> Iterator[Change]:
    call = match["call"]
    name, target = method_name(document, call), receiver(call)
    if name in RAISES or is_iterator(name) or not runs_later(call):
        return
    values = _values(call)[1:] if name in _NAMING else _values(call)
    use = use_of(document, call)
    if call.type == "yield" or use == "dropped" or (use == "returned" and name in _WRITERS):
        for value in values:
            yield from _nudged(document, value)
    elif use == "returned" and name and (target is None or target.type in _PLAIN):
        # The last call of a method may be made for its effect: it is, if a fake receives it.
        where = f"{document.text_of(target) or 'self'}, :{name}"
        for value in values:
            if value.type not in (*_OPAQUE, "nil") and (target is not None or name == "super"):
                given = f"{where}, ({document.text_of(value)})"
                yield _at_run_time(value, "hand", given, _changed(document, value))


def _error_message(document: Document, match: Match) -> Iterator[Change]:
    first, *rest = map(ungrouped, arguments(match["raise"]))
    if method_name(document, first) == "new":
        messages = _values(first)
    else:
        messages = _values(match["raise"])[1:2] if rest else [first]
    for message in messages:
        if message is first and first.type in ("constant", "scope_resolution"):
            continue
        for change in _nudged(document, message, "error"):
            yield replace(change, tripwire=_if_raised(match["raise"]))


def _error_class(document: Document, match: Match) -> Iterator[Change]:
    first, *rest = map(ungrouped, arguments(match["raise"]))
    text, wire = document.text_of(first), _if_raised(match["raise"])
    if first.type in ("splat_argument", "pair", "forward_argument"):
        return
    if first.type in ("string", "heredoc_beginning", "chained_string"):
        yield Change(first, f"{_OTHER_ERROR}, {text}", "error", wire)
    elif first.type in ("constant", "scope_resolution") or (rest and rest[0].type != "pair"):
        yield Change(first, _OTHER_ERROR, "error", wire)
    else:
        yield Change(first, f"{_OTHER_ERROR}.new(({text}).to_s)", "error", wire, shown=_OTHER_ERROR)


def _if_raised(call: Node) -> str | None:
    """A tripwire for a raise that shares its line with its guard, and so may never have run.

    It ends the process, since a test that takes any error would hide one that raised.
    """
    around = call.parent
    is_guarded = around is not None and around.type in _GUARDS
    return "::Kernel.exit!(1)" if is_guarded else None


def _method(code: str) -> str:
    return f"def f(a)\n  {code}\nend\n"


def examples(*pairs: tuple[str, str]) -> tuple[tuple[str, str], ...]:
    """Each statement and its mutated form, as the body of a method."""
    return tuple((_method(before), _method(after)) for before, after in pairs)


_RAISE = """
((call !receiver method: (identifier) @_name arguments: (argument_list . (_))) @raise
  (#any-of? @_name "raise" "fail"))
"""

OUTPUT_OPERATORS = (
    Operator(
        name="return_value",
        query="""
            [(method body: (_) @body) (singleton_method body: (_) @body) (block body: (_) @body)
             (do_block body: (_) @body) (return (argument_list (_) @body))]
            (return) @bare
        """,
        rewrite=_return_value,
        examples=examples(
            ("a.size", "<a changed a.size>"),
            ("return a if a\n  0", "return <a changed a> if a\n  0"),
            ("a ? 1 : nil", "a ? 1 : :changed"),
        ),
    ),
    Operator(
        name="written_value",
        query="""
            [(assignment right: (_) @value) (operator_assignment right: (_) @value)
             (binary operator: "<<" right: (_) @value)] @write
        """,
        rewrite=_written_value,
        examples=examples(("@a = a", "@a = <a changed a>"), ("@all << a", "@all << <a changed a>")),
    ),
    Operator(
        name="lost_write",
        query="(call receiver: [(instance_variable) (identifier)] @target) @call",
        rewrite=_lost_write,
        examples=examples(("@all.clear", "@all.dup.clear")),
    ),
    Operator(
        name="argument",
        query="[(call arguments: (_)) (yield (argument_list))] @call",
        rewrite=_argument,
        examples=examples(
            ("puts a", "puts <a changed a>"),
            ("yield a", "yield <a changed a>"),
            ("@mailer.deliver(to: a)", "@mailer.deliver(to: <a changed a>)"),
        ),
    ),
    Operator(
        name="error_message",
        query=_RAISE,
        rewrite=_error_message,
        examples=examples(('raise KeyError, "no"', 'raise KeyError, <a changed "no">')),
    ),
    Operator(
        name="error_class",
        query=_RAISE,
        rewrite=_error_class,
        examples=examples(('raise KeyError, "no"', f'raise {_OTHER_ERROR}, "no"')),
    ),
)
