"""Changes to values and errors where they leave the code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from covergen_adapters.languages.go.literals import is_zero, other_literal, other_text
from covergen_adapters.languages.go.support import helper
from covergen_adapters.languages.go.tree import (
    STRINGS,
    enclosing_function,
    field,
    is_bound_at,
    is_local,
    items,
    parameters,
    uses_of,
)
from covergen_core.api import Change, Document, Match, Node, Role, ancestors, descendants, ungrouped

_SHOWN = {
    "Nudge": "<a changed {}>",
    "Scalar": "<a changed {}>",
    "Reword": "<{} with another message>",
    "Reclass": "<{} as an unrelated error>",
    "Fail": "<an error in place of {}>",
    "Drop": "<{} without its error>",
}
_PLAIN_ERROR = re.compile(r"errors\.New\(|fmt\.Errorf\((?!.*%w)", re.DOTALL)
_WRITES_TO_FIRST = re.compile(r"fmt\.Fprint\w*|io\.WriteString|http\.(Error|Redirect|SetCookie)")
_NO_OUTPUT = re.compile(r"panic|close|copy|delete|clear|recover|(sort|slices|maps)\.\w+")
_FILLS_IN = re.compile(r".*\.(Read(At|Full|From)?|Scan|Decode|Unmarshal(JSON|Text|Binary)?|Seek)")
_NOT_DATA = re.compile(
    r"nil|context\..*|os\.Std\w+|.*\.Context\(\)|\*?(io|bufio|http)\.\w*Write\w*", re.DOTALL
)
"""Matches an argument's origin, in which a variable stands as its type or its value."""


@dataclass(frozen=True)
class _Return:
    """A return statement, and the results that its function declares."""

    document: Document
    statement: Node
    function: Node
    names: list[str]
    types: list[str]
    values: list[Node]

    @property
    def ends_in_error(self) -> bool:
        return self.types[-1:] == ["error"]

    @property
    def error(self) -> str:
        """The code that gives the last result."""
        return self.document.code_of(self.values[-1]) if self.values else self.names[-1]

    def through(self, mode: str, role: Role) -> Iterator[Change]:
        """Pass all the results through a helper."""
        if not self.values and "_" in self.names:
            return
        node = self.statement.named_children[0] if self.values else self.statement
        keyword = "" if self.values else "return "
        text = code = self.document.text_of(node) if self.values else ", ".join(self.names)
        types = ", ".join(self.types)
        words = re.findall(r"(?<![.\w])\w+", types)
        if "\n" in types or any(is_bound_at(self.document, self.statement, w) for w in words):
            types = ""  # A local name hides one of them, so they are left to inference.
            if self.ends_in_error and self.error == "nil":
                code = f"{text.removesuffix('nil')}error(nil)"
        call = f"[{types}]({code})" if types else f"({code})"
        yield Change(
            node,
            keyword + helper(mode, len(self.types)) + call,
            role,
            tripwire=keyword + helper(mode, len(self.types), tripwire=True) + call,
            shown=keyword + _SHOWN[mode].format(text),
        )

    def on_error(self, mode: str, role: Role) -> Iterator[Change]:
        """Pass the error alone through a helper."""
        if len(self.values) == len(self.types):
            yield _wrapped(self.document, self.values[-1], mode, role, "[error]")
        else:
            yield from self.through(mode, role)


def _return_of(document: Document, match: Match) -> _Return | None:
    statement = match.get("return")
    function = enclosing_function(statement) if statement else None
    results = parameters(document, function.child_by_field_name("result")) if function else []
    if not statement or not function or not results:
        return None
    values = [ungrouped(value) for value in items(next(iter(items(statement)), None))]
    names, types = [name for name, _ in results], [kind for _, kind in results]
    return _Return(document, statement, function, names, types, values)


def _wrapped(document: Document, node: Node, mode: str, role: Role, types: str = "") -> Change:
    text = document.text_of(node)
    return Change(
        node,
        f"{helper(mode, 1)}{types}({text})",
        role,
        tripwire=f"{helper(mode, 1, tripwire=True)}{types}({text})",
        shown="nil" if mode == "Drop" else _SHOWN[mode].format(text),
    )


def _changed(document: Document, node: Node, role: Role, mode: str = "Nudge") -> Change:
    literal = other_literal(document, node := ungrouped(node))
    return Change(node, literal, role) if literal else _wrapped(document, node, mode, role)


def returned_value(document: Document, match: Match) -> Iterator[Change]:
    found = _return_of(document, match)
    if found is None:
        return
    values = found.values
    if found.types == ["error"]:
        passed_on = not values or values[0].type == "identifier"
        if not passed_on and not found.error.startswith(("errors.New(", "fmt.Errorf(", "&")):
            # "No error" is the whole result only where the function gives out nothing else.
            alone = found.error == "nil" and not _has_effects(document, found.function)
            yield from found.on_error("Fail", "output" if alone else "logic")
    elif len(found.types) == len(values) == 1 and (literal := other_literal(document, values[0])):
        yield Change(values[0], literal, "output")
    elif not _only_fails(found) and not all(kind.startswith("func(") for kind in found.types):
        yield from found.through(
            "Nudge", "error" if found.types[-1].endswith("Error") else "output"
        )


def is_beside_an_error(document: Document, statement: Node, value: Node) -> bool:
    """Whether a return statement gives this value and then an error that is not nil."""
    found = _return_of(document, {"return": statement})
    if found is None or not found.types[-1].lower().endswith("error") or found.error == "nil":
        return False
    return value != found.values[-1]


def _only_fails(found: _Return) -> bool:
    if not found.ends_in_error or len(found.values) < 2 or found.error == "nil":
        return False
    return all(is_zero(found.document, value) for value in found.values[:-1])


def _has_effects(document: Document, function: Node) -> bool:
    return any(
        any(written_value(document, {"write": node}))
        or (node.type == "call_expression" and any(argument(document, {"call": node})))
        for node in descendants(function)
    )


def error_message(document: Document, match: Match) -> Iterator[Change]:
    if "return" in match:
        yield from _on_returned_error(document, match, "Reword", "error")
        return
    callee, first = document.code_of(match["callee"]), ungrouped(match["first"])
    returned = any(outer.type == "return_statement" for outer in ancestors(first))
    if callee == "panic":
        yield _changed(document, first, "error")
    elif callee in ("errors.New", "fmt.Errorf") and first.type in STRINGS and not returned:
        yield Change(first, other_text(document.text_of(first)), "error")


def error_class(document: Document, match: Match) -> Iterator[Change]:
    found = _return_of(document, match)
    if found and not _PLAIN_ERROR.match(found.error):
        yield from _on_returned_error(document, match, "Reclass", "error")


def dropped_error(document: Document, match: Match) -> Iterator[Change]:
    return _on_returned_error(document, match, "Drop", "logic")


def _on_returned_error(document: Document, match: Match, mode: str, role: Role) -> Iterator[Change]:
    found = _return_of(document, match)
    if found and found.ends_in_error and found.error != "nil":
        yield from found.on_error(mode, role)


def written_value(document: Document, match: Match) -> Iterator[Change]:
    write = match["write"]
    if write.type == "send_statement":
        if not is_zero(document, value := items(write)[-1]):
            yield _changed(document, value, "output")
    elif write.type in ("inc_statement", "dec_statement"):
        if _outlives_call(document, target := items(write)[0]):
            sign = "+" if write.type == "inc_statement" else "-"
            yield Change(write, f"{document.text_of(target)} {sign}= 2", "output")
    elif write.type == "assignment_statement" and field(document, write, "operator")[0] not in "<>":
        targets, values = (items(write.child_by_field_name(side)) for side in ("left", "right"))
        for target, value in zip(targets, values, strict=False):
            if len(targets) == len(values) and _outlives_call(document, target):
                yield from _assigned(document, target, value)


def _outlives_call(document: Document, target: Node) -> bool:
    if target.type != "identifier":
        return True
    return document.text_of(target) != "_" and not is_local(document, target)


def _assigned(document: Document, target: Node, value: Node) -> Iterator[Change]:
    place, text = document.text_of(target), document.text_of(value := ungrouped(value))
    place = document.code_of(target) if "\n" in place else place
    if value.type == "func_literal" or text.startswith(("make(", "map[")):
        return
    if other_literal(document, value) or re.search(r"<-|(?<!len)\(", place):
        if text != "nil":
            yield _changed(document, value, "output")
        return
    # Reading the target gives the type, which an untyped constant or nil would not.
    replacement, tripwire = (
        f"{helper('Nudge', 'Like', tripwire=trip)}({place})({text})" for trip in (False, True)
    )
    yield Change(value, replacement, "output", tripwire, shown=_SHOWN["Nudge"].format(text))
    if text == "nil":  # No other value can be made for an interface, so the old one is kept.
        yield Change(value, place, "output", f"{tripwire.removesuffix('(nil)')}({place})")


def argument(document: Document, match: Match) -> Iterator[Change]:
    call = match["call"]
    callee = document.code_of(call.child_by_field_name("function"))
    if _NO_OUTPUT.fullmatch(callee) or _FILLS_IN.fullmatch(callee):
        return
    writer = _WRITES_TO_FIRST.fullmatch(callee) is not None
    outward = writer or callee.startswith("fmt.Print") or _is_collaborator(document, call, callee)
    use = _use_of(document, call)
    if use == "value" or (use == "error" and not outward):
        return
    # A helper of our own may fill in what it is handed, so it must get the original.
    mode = "Nudge" if outward or re.search(r"\.Write\w*$", callee) else "Scalar"
    for value in items(call.child_by_field_name("arguments"))[writer:]:
        value = items(value)[0] if value.type == "variadic_argument" else value
        filled_in = re.fullmatch(r"&\w+", document.code_of(value))
        if not (filled_in or value.type == "func_literal" or _is_plumbing(document, value)):
            yield _changed(document, value, "output", mode)


def _is_plumbing(document: Document, value: Node) -> bool:
    return _NOT_DATA.fullmatch(document.origin_of(value)) is not None


def _is_collaborator(document: Document, call: Node, callee: str) -> bool:
    """Whether the call goes to a parameter, or to something that the receiver holds."""
    head, *rest = callee.split(".")
    for outer in ancestors(call):
        if head in dict(parameters(document, outer.child_by_field_name("parameters"))):
            return True
        if head in dict(parameters(document, outer.child_by_field_name("receiver"))):
            return len(rest) > 1
    return False


def _use_of(document: Document, call: Node) -> str:
    """What the caller takes from a call: `nothing`, only its `error`, or a `value`."""
    parent = call.parent
    if parent and parent.type in ("expression_statement", "go_statement", "defer_statement"):
        return "nothing"
    statement = parent.parent if parent and parent.type == "expression_list" else None
    if statement is None:
        return "value"
    if statement.type == "return_statement":
        found = _return_of(document, {"return": statement})
        return "error" if found and found.types == ["error"] else "value"
    *others, last = items(statement.child_by_field_name("left")) or [statement]
    ignored = all(document.text_of(each) == "_" for each in others)
    only_error = document.text_of(last) == "_" or _holds_an_error(document, last)
    return "error" if ignored and only_error else "value"


def _holds_an_error(document: Document, variable: Node) -> bool:
    """Whether it is compared with nil or returned as an error, and is never looked into."""
    signs = []
    for use in uses_of(document, variable) if variable.type == "identifier" else ():
        user, holder, *_ = (o for o in ancestors(use) if o.type != "parenthesized_expression")
        if holder.type == "return_statement":
            found = _return_of(document, {"return": holder})
            signs.append(bool(found and found.ends_in_error and found.values[-1] == use))
        elif user.type == "binary_expression" and document.code_of(user).endswith("!=nil"):
            signs.append(True)
        elif user.type in ("selector_expression", "index_expression", "unary_expression"):
            signs.append(field(document, user, "field") == "Error")
    return bool(signs) and all(signs)
