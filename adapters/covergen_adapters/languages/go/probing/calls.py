"""How a test calls a function, and what it then looks at."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from covergen_adapters.languages.go.probing.code import (
    declarations,
    hoisted,
    numbered,
    quoted,
    written,
)
from covergen_adapters.languages.go.probing.entries import Entry, parameter_names
from covergen_adapters.languages.go.probing.requests import REQUESTS, request_code, request_shape
from covergen_adapters.languages.go.probing.shapes import Shapes
from covergen_adapters.languages.probing.driven import Result
from covergen_adapters.languages.probing.shapes import HOLE, chosen, filled, one_of
from covergen_core.api import Call, Parameter, Shape

ARGUMENT = "covergen"
"""With a number, the driver's variable for an argument."""

_MOST_STAGES = 3
_BEFORE, _THEN = "earlier calls", "later call"
# What code writes to, by how its variable is made.
_EFFECTS = {
    "&callLog": {".String()": "calls"},
    "bytes.NewBuffer": {".String()": "output"},
    "httptest.NewRecorder": {".Code": "status", ".Body.String()": "body"},
    "ginContext": {".Writer.Status()": "status", ".Errors.String()": "errors"},
}


@dataclass(frozen=True)
class Script:
    setup: list[str]
    arguments: list[str]
    steps: list[str]
    """Calls that change the receiver first. These, and `then`, lack the receiver."""
    then: str
    after: Sequence[str]
    """The variables for what `then` returns."""


@dataclass(frozen=True)
class Callee:
    shapes: Shapes
    entry: Entry
    tail: str
    """The arguments' brackets, and those of the function or the handler that it returns."""
    columns: Sequence[str]
    """The arguments' types."""
    parameters: tuple[Parameter, ...]
    results: Sequence[str]
    fails: bool
    watched: int
    """The argument whose state afterwards may stand in for a result, or -1."""

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.parameters[: len(self.columns)]]

    def called(self, arguments: Sequence[str], *, in_driver: bool = False) -> str:
        template = (self.entry.key if in_driver else self.entry.head) + self.tail
        if template.startswith(HOLE):
            template = re.sub(rf"\({HOLE}(, )?", "(", template, count=1)
        return filled(template, arguments)

    def script(self, call: Call) -> Script:
        given = dict(zip((p.name for p in self.parameters), call, strict=True))
        variables: dict[str, str] = {}
        routers = [name for name in self.shapes.package.helpers if name.startswith("with")]
        codes = (
            request_code(value, REQUESTS.get(kind, ""), routers)
            if value.shape.name == "request" and value.shape.fields
            else written(value)
            for kind, value in zip(self.columns, filter(None, call), strict=False)
        )
        arguments = [hoisted(each, variables) for each in codes]
        before, then = given.get(_BEFORE), given.get(_THEN)
        steps = [hoisted(written(each), variables) for each in (before.parts if before else ())]
        later = hoisted(written(then), variables) if then else ""
        after = chosen(then).shape.options if then else ()
        return Script(declarations(variables), arguments, steps, later, after)

    def message(self, script: Script) -> Result:
        """As the driver's `call` has it."""
        names = [f"{ARGUMENT}{n}" for n in range(len(self.columns))]
        bound = zip(names, self.columns, script.arguments, strict=True)
        setup = [*script.setup, *(f"{name} := ({kind})({code})" for name, kind, code in bound)]
        left = ", ".join([*self.results, *["err"] * self.fails])
        looks = [("result", "", each) for each in self.results] + [*self._effects(script)]
        if script.then:
            looks += [("state", f"then {script.then[1:].split('(')[0]}()", a) for a in script.after]
        elif self.watched >= 0 and not self.results and self.parameters[-1].name != _THEN:
            looks.append(("state", "state", names[self.watched]))
        blocks = (
            [*setup, *(names[0] + step for step in script.steps)],
            [f"{left} := " * bool(left) + self.called(names, in_driver=True)],
            [f"{', '.join(script.after)} := {names[0]}{script.then}"] if script.then else [],
            [code for *_, code in looks],
        )
        return {
            "code": "func() {" + "; ".join("{" + "\n".join(each) + "}" for each in blocks) + "}",
            "looks": [{"role": role, "label": label} for role, label, _ in looks],
            "watches": any(role == "state" for role, *_ in looks),
        }

    def _effects(self, script: Script) -> Iterator[tuple[str, str, str]]:
        made = dict(re.findall(r"(?m)^(\w+) := (&?[\w.]+)", "\n".join(script.setup)))
        for name, maker in made.items():
            looks = dict(_EFFECTS.get(maker, {}))
            if ".Code" in looks:
                looks |= {f".Header().Get({quoted(key)})": key for key in self.shapes.headers}
                if "ginContext" in made.values():
                    del looks[".Code"]
            for field in re.findall(
                r"(?m)^(\w+)Arg ", self.shapes.package.fakes.get(maker[1:], "")
            ):
                looks[f".{field}Arg"] = f"argument of {field[0].upper()}{field[1:]}"
            yield from (("effect", label, name + code) for code, label in looks.items())


def callee_of(shapes: Shapes, entry: Entry) -> Callee | None:
    """None where an argument cannot be built."""
    types, columns, tail = shapes.types, list[str](), ""
    if (function := types.get(shapes.values.get(entry.key, ""))) is None:
        return None
    for stage in range(1, _MOST_STAGES + 1):
        columns += function.parts
        tail += f"({', '.join([HOLE] * len(function.parts))}{'...' * function.variadic})"
        given = types[function.results[0]] if len(function.results) == 1 else types["int"]
        serves = [each["type"] for each in given.members if each["name"] == "ServeHTTP"]
        if stage == _MOST_STAGES or not (serves or given.kind == "func"):
            break
        function, tail = (types[serves[0]], f"{tail}.ServeHTTP") if serves else (given, tail)
    names, parameters = parameter_names(entry, len(columns)), list[Parameter]()
    for name, kind in zip(names, columns, strict=True):
        if "." in entry.symbol and not parameters:
            shape = shapes.receiver(kind)
        else:
            shape = (
                request_shape(shapes, entry.symbol) if kind in REQUESTS else shapes.of(kind, name)
            )
        if shape is None or "?" in kind:
            return None
        parameters.append(Parameter(name, shape))
    if "." in entry.symbol and types[columns[0]].hidden:
        parameters += _sequences(shapes, entry, columns[0])
    fails = function.results[-1:] == ["error"]
    results = numbered("got", len(function.results) - fails)
    shared = [types[c].kind in ("ptr", "slice", "map") and types[c].ours for c in columns]
    watched = shared.index(True) if any(shared) else -1
    return Callee(shapes, entry, tail, columns, tuple(parameters), results, fails, watched)


def _sequences(shapes: Shapes, entry: Entry, receiver: str) -> Iterator[Parameter]:
    """The calls that change a receiver first, and one that looks at it afterwards."""
    changers, observers = [], []
    for other in shapes.package.entries:
        owner, _, name = other.symbol.rpartition(".")
        function = shapes.types.get(shapes.values.get(other.key, ""))
        if function and entry.symbol.startswith(f"{owner}.") and name[0].isupper():
            way = shapes.call(f".{name}", function, other.names[1:], 2)
            if other.role == "changer" and receiver.startswith("*"):
                changers.append(way)
            elif way and entry.role == "changer" != other.role and function.results:
                after = numbered("after", len(function.results))
                observers.append(replace(way, options=tuple(after)))
    if step := one_of(*changers):
        yield Parameter(_BEFORE, Shape("list", parts=(step,), bounds=(1, 3)), optional=True)
    if then := one_of(*observers):
        yield Parameter(_THEN, then, optional=True)
