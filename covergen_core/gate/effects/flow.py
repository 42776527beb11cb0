"""Follows values through a spec: imports, variables, helpers and the building of paths."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from covergen_core.api import Match, Node
from covergen_core.gate.effects import values as v
from covergen_core.gate.effects.catalog import Catalog
from covergen_core.gate.effects.program import Expression, Program
from covergen_core.gate.effects.values import NAME, TEXT, UNKNOWN, Value, Values, either

_DEEPEST = 60
_ROOTS = {
    "system_temporary": v.SYSTEM_TEMPORARY,
    "temporary": v.TEMPORARY,
    "home": v.HOME,
    "working": v.WORKING,
    "project": v.PROJECT,
}
_PLACEHOLDER = re.compile(r"%[a-z]|\{(\w*)[^{}]*\}")


@dataclass(frozen=True)
class Call:
    name: str
    """The function's qualified name. A method of a path is `<path>.name`."""
    node: Node
    receiver: Values
    positional: list[Values]
    keywords: dict[str, Values]

    def given(self, arguments: list[str]) -> list[Values]:
        """Each is a position, a position and all after it (`1:`), a keyword, or `self`."""
        named = {**self.keywords, "self": self.receiver}
        found: list[Values] = []
        for each in arguments:
            if each[0].isdigit():
                found += self.positional[int(each[0]) :][: None if each.endswith(":") else 1]
            elif each in named:
                found.append(named[each])
        return found


class Flow:
    def __init__(self, program: Program, catalog: Catalog) -> None:
        self._program, self._catalog = program, catalog
        self._known: dict[Node, Values] = {}
        self._depth = 0
        self.callers: dict[Node, list[Node]] = defaultdict(list)
        """The calls of each function that the spec defines."""
        self._helpers: dict[Node, list[Node]] = defaultdict(list)
        for node, each in program.expressions.items():
            if each.form == "call" and (callee := each.captures.get("callee")):
                member = program.expressions.get(callee)
                name = program.spelling(member.captures.get("method", callee) if member else callee)
                for binding in program.reaching(name, callee):
                    if "value" in binding:
                        self.callers[binding["value"]].append(node)
                        self._helpers[node].append(binding["value"])

    def calls(self, node: Node) -> list[Call]:
        """What a call may be a call of."""
        expression = self._program.expressions[node]
        callee = expression.captures.get("callee")
        member = self._program.expressions.get(callee) if callee else expression
        positional = [self.of(each) for each in expression.parts]
        keywords = {name: self.of(each) for name, each in expression.keywords.items()}
        if member and "object" in member.captures and (not callee or member.form == "member"):
            targets = self._members(member.captures)
        else:
            targets = [(each.text, ()) for each in self.of(callee) if each.root == NAME]
        found = [Call(name, node, receiver, positional, keywords) for name, receiver in targets]
        return [each for call in found for each in self._dispatched(call)]

    def of(self, node: Node | None) -> Values:
        expression = self._program.expressions.get(node) if node else None
        if node is None or expression is None or self._depth > _DEEPEST:
            return (UNKNOWN,)
        if node not in self._known:
            self._known[node] = ()  # A value that depends on itself adds nothing.
            self._depth += 1
            self._known[node] = self._evaluated(node, expression) or (UNKNOWN,)
            self._depth -= 1
        return self._known[node]

    def unbound(self, node: Node) -> Values:
        """What a member such as `environment["HOME"]` is, whatever the spec assigns to it."""
        found = self._program.expressions.get(node)
        return (
            either(self._member(found.captures, node)) if found and found.form == "member" else ()
        )

    def rooted(self, values: Values) -> Values:
        """With the names that stand for a folder, such as a fixture or a variable, as paths."""
        return tuple(self._root_of(each) if each.root == NAME else each for each in values)

    def _root_of(self, value: Value) -> Value:
        name = value.text.removesuffix("()")
        if name.startswith("<env>."):
            variable = name.removeprefix("<env>.")
            if variable.isupper():
                temporary = variable.endswith(("TMPDIR", "TMP", "TEMP"))
                return Value(v.SYSTEM_TEMPORARY if temporary else f"${variable}", "", value.line)
        roots = (root for role, root in _ROOTS.items() if self._catalog.arguments(role, name))
        return Value(root, "", value.line) if (root := next(roots, None)) else value

    def _evaluated(self, node: Node, expression: Expression) -> Values:
        program, line = self._program, self._program.line(node)
        match expression.form:
            case "text":
                return (Value(TEXT, program.document.text_of(node).removeprefix(":"), line),)
            case "variable":
                return self._variable(program.spelling(node), node)
            case "function":  # A function stands for what it returns.
                return either(map(self.of, program.results[node]))
            case "either":
                return either(map(self.of, expression.parts))
            case "concat" | "join":
                combine = v.joined if expression.form == "join" else v.concatenated
                return combine([self.rooted(self.of(each)) for each in expression.parts], line)
            case "member":
                if bound := program.reaching(program.spelling(node), node):
                    return either(self._bound(each, node) for each in bound)
                return self.unbound(node)
            case "call":
                helpers = [each for each in self._helpers[node] if program.results[each]]
                return either(
                    map(self.of, helpers) if helpers else map(self._result, self.calls(node))
                )
        return ()

    def _variable(self, name: str, use: Node) -> Values:
        program = self._program
        if bound := program.reaching(name, use):
            return either(self._bound(each, use) for each in bound)
        prefixes = [[], *map(program.import_path, program.wildcards)]
        names = [self._catalog.qualified(*prefix, name) for prefix in prefixes]
        return tuple(Value(NAME, each, program.line(use)) for each in names)

    def _bound(self, binding: Match, use: Node) -> Values:
        program = self._program
        if "path" in binding:
            name = self._catalog.qualified(*program.import_path(binding["path"]))
            return (Value(NAME, name, program.line(use)),)
        if "field" in binding:
            return either(self._member({**binding, "object": binding["value"]}, use))
        if "value" in binding:
            return self.of(binding["value"])
        return self._parameter(binding) if "parameter" in binding else ()

    def _parameter(self, binding: Match) -> Values:
        """What the spec passes for it, or else what the runner injects under its name."""
        program, parameter = self._program, binding["parameter"]
        name, function = (
            program.spelling(binding["declared"]),
            next(program.functions_around(parameter), None),
        )
        if function is None or parameter not in (listed := program.expressions[function].parts):
            return ()
        calls = [program.expressions[each] for each in self.callers.get(function, ())]
        if not calls and "injected" in binding:
            return self._variable(name, function)
        by_position = (each for call in calls for each in call.parts[listed.index(parameter) :][:1])
        by_name = (call.keywords[name] for call in calls if name in call.keywords)
        return either(map(self.of, [*by_position, *by_name]))

    def _members(self, captures: Match) -> list[tuple[str, Values]]:
        """Each qualified name that `object.field` or `object[key]` may have, with its object."""
        keys = [self._program.spelling(captures.get("field"))]
        if "key" in captures:
            keys = [each.text if each.root == TEXT else "?" for each in self.of(captures["key"])]
        owners = self.rooted(self.of(captures["object"]))
        return [(self._named(owner, key), (owner,)) for owner in owners for key in keys]

    def _named(self, owner: Value, key: str) -> str:
        if owner.root == NAME:
            return self._catalog.qualified(owner.text, key)[-200:]
        return f"<{'path' if owner.is_path else 'text'}>.{key}"

    def _member(self, captures: Match, use: Node) -> list[Values]:
        return [
            (Value(NAME, name, self._program.line(use)),)
            if owner[0].root == NAME
            else self._result(Call(name, use, owner, [], {}))
            for name, owner in self._members(captures)
        ]

    def _dispatched(self, call: Call) -> list[Call]:
        """A call that names its method in its first argument is a call of that method."""
        if not (call.positional and call.receiver and self._catalog.arguments("sends", call.name)):
            return [call]
        names = [self._named(call.receiver[0], key.text) for key in call.positional[0]]
        return [replace(call, name=name, positional=call.positional[1:]) for name in names]

    def _result(self, call: Call) -> Values:
        line = self._program.line(call.node)

        def given(role: str) -> list[Values]:
            return [
                self.rooted(each) for each in call.given(self._catalog.arguments(role, call.name))
            ]

        def members(owners: Values, keys: Values) -> Values:
            names = [self._named(owner, key.text) for owner in owners for key in keys]
            return either([[Value(NAME, name, line) for name in names]])

        if parts := given("same"):
            return either(parts)
        if parts := given("joins"):
            return v.joined(parts, line)
        if parts := given("parent"):
            return v.joined([parts[0], (Value(TEXT, ".."),)], line)
        if parts := given("formats"):
            return either(self._formatted(each, parts[1:], call.node) for each in parts[0])
        if parts := given("imports"):
            return members((Value(NAME),), parts[0])
        if parts := given("gets_variable"):
            return members((Value(NAME, "<env>"),), parts[0])
        if len(parts := given("gets_member")) > 1:
            return members(parts[0], parts[1])
        return (Value(NAME, f"{call.name}()", line),)

    def _formatted(self, template: Value, arguments: list[Values], call: Node) -> Values:
        if template.root != TEXT:
            return ()
        parts, pending = list[Values](), iter(arguments)
        for index, piece in enumerate(_PLACEHOLDER.split(template.text)):
            if index % 2 == 0:
                parts.append((replace(template, text=piece),))
            else:
                parts.append(
                    self.rooted(self._variable(piece, call)) if piece else next(pending, ())
                )
        return v.concatenated(parts, template.line)
