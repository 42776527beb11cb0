"""Completes the driver's shapes from what the code does with each value.

The driver knows types and classes. Where it wants more it leaves a shape of the kind `used`, with
the `place` of a value and the shape that was `declared` for it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from covergen_adapters.languages.probing.hints import INT, NULL, TEXT, UNKNOWN, either
from covergen_adapters.languages.probing.literals import literals_near
from covergen_adapters.languages.probing.reading import parts
from covergen_adapters.languages.probing.shapes import (
    alternatives,
    code,
    object_of,
    optional,
    properties_of,
)
from covergen_adapters.languages.probing.usage import Usage, looked_up, name_of, parameters_of
from covergen_adapters.languages.python.probing.modules import Modules
from covergen_core.api import Match, Node, Shape, descendants

_PLAIN = Shape("either", parts=(INT, TEXT))
_FALLBACKS = (TEXT, INT, Shape("list", parts=(TEXT,)))
"""For lines that no guess reaches, in case the guess was wrong."""
_MOCK = "fake_{} = \x01unittest.mock:{}Mock\x02(return_value={{}})"
_MOST_PARTS = 12
_DEEPEST = 2


@dataclass(frozen=True)
class _Usage(Usage):
    """An attribute becomes the property `.name`, and a call `(2)` or `(await)`.

    `@cell` is an item at some index, and `@among` holds the values that it is compared with.
    """

    known: dict[object, Shape | None] = field(default_factory=dict)

    def of(self, node: Node) -> Shape | None:
        key = (self.document.path, self.scope, self.document.text_of(node), self.depth)
        if key not in self.known:
            self.known[key] = super().of(node)
        return self.known[key]

    def clue(self, match: Match) -> Shape | None:
        text = self.document.text_of
        if "attribute" in match:
            return object_of({f".{text(match['attribute'])}": self.of(match["access"]) or UNKNOWN})
        if call := match.get("called"):
            outer, count = call.parent or call, len(parts(call.child_by_field_name("arguments")))
            result = NULL if outer.type == "expression_statement" else self.of(call) or UNKNOWN
            return object_of({"(await)" if outer.type == "await" else f"({count})": result})
        if "cell" in match:
            return Shape("list", parts=(self.of(match["cell"]) or UNKNOWN,))
        if "among" in match:
            found = literals_near(self.reader, [(self.document, match["among"])])
            texts = [repr(each) for each in found if isinstance(each, str) and len(each) < 40]
            return code(*texts[:16]) if texts else None
        if "type" in match:
            return either([self.named(self.document, text(match["type"])) or UNKNOWN, UNKNOWN])
        return either(self._taken(match)) if "callee" in match else super().clue(match)

    def _taken(self, match: Match) -> Iterator[Shape]:
        """What the function that it is passed to takes."""
        use, text = match["use"], self.document.text_of
        owner, _, name = text(match["callee"]).rpartition(".")
        keyword = text(match.get("keyword")) or text(use) * (name == "__init__")
        is_own = owner in ("", "self", "cls", "super()")
        for home, callee in self.reader.definitions(self.document, name) if is_own else ():
            taken = [p for p in parameters_of(callee) if home.text_of(p) not in ("self", "cls")]
            for at, each in enumerate(taken):
                bare = each.named_children[0] if each.type == "typed_parameter" else name_of(each)
                if home.text_of(bare) == keyword if keyword else use in parts(use.parent)[at:][:1]:
                    hint = home.text_of(each.child_by_field_name("type"))
                    used = replace(self, document=home, scope=callee).of(bare)
                    yield from filter(None, [self.named(home, hint) if hint else None, used])
        yield from filter(None, [looked_up(self.reader, "callees", name)])


class Inference:
    """`ask` puts a question about a type, or about the classes that have some attributes."""

    def __init__(self, modules: Modules, ask: Callable[[Any], Mapping[str, Any]]) -> None:
        self._modules, self._ask = modules, ask
        self._known: dict[object, Any] = {}
        self._depth = 0

    def shape(self, data: Mapping[str, Any]) -> Shape:
        if data["kind"] == "used":
            return self._argument(data)
        inner = tuple(map(self.shape, data.get("parts", ())))
        lists = {key: tuple(data[key]) for key in ("fields", "options", "bounds") if key in data}
        found = Shape(**{**data, **lists, "parts": inner})
        return (either(inner) or found) if found.kind == "either" else found

    def _argument(self, data: Mapping[str, Any]) -> Shape:
        """A hint is believed. What else the code is ready for is kept for lines that need it."""
        file, line, path = data["place"]
        document, scope = self._modules.function_at(file, line)
        usage = _Usage(self._modules.reader, document, scope, self._named, known=self._known)
        node = next((n for n in descendants(scope) if document.text_of(n) == path), None)
        used = (node and usage.of(node)) or UNKNOWN
        if "starred" in data:
            used = either(e.parts[0] if e.kind == "list" else e for e in alternatives(used)) or used
        found = alternatives(self._built(used, path.rpartition(".")[2], data["is_request"]))
        declared = alternatives(self.shape(data["declared"]))
        kinds, is_loose = {each.kind for each in declared}, data.get("is_loose")
        if "unbuilt" in data:
            return either(e for e in found if e.kind == "record") or declared[0]
        if "unknown" in kinds or data["is_request"]:
            said = [each for each in (*declared, *found) if each != UNKNOWN]
            vague = _PLAIN if data["is_part"] else UNKNOWN
            if UNKNOWN in found or data["is_part"] or data["is_request"]:
                return either([*said, vague] if UNKNOWN in found else said) or vague
            others = (replace(each, unusual=True) for each in _FALLBACKS if each not in said)
            return either([*said, *others]) or vague
        fitting = [
            each
            for each in found
            if (each.kind == "code" and "text" in kinds and each.options[0][0] in "'\"")
            or (is_loose and each.kind in kinds & {"list", "map"})
            or (is_loose and "map" in kinds and each.name == "{{{}}}")
            or each.name.startswith("fake_")
        ]
        rest = (each for each in found if each.parts or each.kind in ("null", "code"))
        unusual = (replace(e, unusual=True) for e in rest if e not in (*fitting, *declared))
        return either([*fitting, *declared, *unusual]) or UNKNOWN

    def _built(self, shape: Shape, name: str, is_request: bool = False) -> Shape:
        """With code that makes each of the objects in it."""
        if shape.name == "object":
            used = properties_of(shape)
            ways = self._requests(used) if is_request else self._objects(used, name)
            return either(ways) or _PLAIN
        if shape.kind == "either":
            return either(self._built(each, name, is_request) for each in shape.parts) or shape
        if shape.name == "tuple":
            return _joined("({},)", [("", self._part(each, name)) for each in shape.parts])
        if shape.kind in ("list", "map") and not shape.name:
            return replace(shape, parts=tuple(self._part(each, name) for each in shape.parts))
        return next(self._requests({})) if is_request else shape

    def _part(self, shape: Shape, name: str) -> Shape:
        found = alternatives(self._built(shape, name))
        return either(_PLAIN if each == UNKNOWN else each for each in found) or shape

    def _objects(self, used: Mapping[str, Shape], name: str) -> Iterator[Shape]:
        """A function, a dictionary, an instance of a class that fits, or else a fake."""
        for call in [key for key in used if key[:1] == "("][:1]:
            given = "int, " * (int(call[1]) if call[1].isdigit() else 1)
            yield from filter(None, [self._asked(type=f"Callable[[{given}], int]")])
            yield self._mock(call, used[call], name)
        if keys := [(key, each) for key, each in used.items() if key[:1] not in ".("]:
            pairs = [(f"{key!r}: ", self._part(each, key)) for key, each in keys]
            some = [(key, either(alternatives(each)[1:]) or each) for key, each in pairs]
            yield from (_joined("{{{}}}", row) for row in (some[:_MOST_PARTS], pairs))
        for rows in properties_of(used.get(".items", NULL)).values():
            for row in (each for each in rows.parts if each.name == "tuple" and each.parts[1:]):
                key = TEXT if row.parts[0] == INT else row.parts[0]
                yield self._built(Shape("map", parts=(key, row.parts[1])), name)
        fields = {key[1:]: each for key, each in used.items() if re.match(r"\.(?!__)", key)}
        if not fields or (keys and all(hasattr(dict, key) for key in fields)):
            return
        if real := self._asked(having=sorted(fields)):
            yield real
        if len(fields) <= _MOST_PARTS and not (real and alternatives(real)[0].kind != "record"):
            members = [(f"{key}=", self._member(each, key)) for key, each in fields.items()]
            yield replace(_joined("\x01types:SimpleNamespace\x02({})", members), unusual=bool(real))

    def _member(self, shape: Shape, name: str) -> Shape:
        calls = [pair for pair in properties_of(shape).items() if pair[0][:1] == "("]
        return self._mock(*calls[0], name) if calls else self._part(shape, name)

    def _mock(self, call: str, result: Shape, name: str) -> Shape:
        template = _MOCK.format(re.sub(r"\W", "", name), "Async" * (call == "(await)"))
        return Shape("record", template, (self._part(result, name),))

    def _requests(self, used: Mapping[str, Shape]) -> Iterator[Shape]:
        """Django's, with the parameters and headers that are looked for."""
        headers = properties_of(used.get(".headers", NULL))
        names = [*properties_of(used.get(".META", NULL)), *(f"HTTP_{key}" for key in headers)]
        names = [name.upper().replace("-", "_") for name in names if "." not in name]
        extra = [(f"{name}=", optional(TEXT)) for name in names if name.isidentifier()]
        for method in ("get", "post")[: 2 if used.keys() & {".POST", ".method"} else 1]:
            keys = properties_of(used.get(f".{method.upper()}", NULL))
            data = [(f"{key!r}: ", optional(TEXT)) for key in keys if "." not in key]
            given = [("", code("'/'")), *[("", optional(_joined("{{{}}}", data)))][: len(data)]]
            yield _joined(f"\x01django.test:RequestFactory\x02().{method}({{}})", [*given, *extra])

    def _named(self, document: Any, name: str) -> Shape | None:
        return self._asked(type=name, file=document.path)

    def _asked(self, **question: Any) -> Shape | None:
        """The arguments of what it builds lead to further questions, but not for ever."""
        key = (repr(question), self._depth)
        if key not in self._known and self._depth < _DEEPEST:
            self._depth += 1
            answer = self._ask(question).get("shape")
            self._known[key] = answer and self.shape(answer)
            self._depth -= 1
        return self._known.get(key)


def _joined(template: str, pairs: Sequence[tuple[str, Shape]]) -> Shape:
    return Shape("record", template, tuple(s for _, s in pairs), tuple(key for key, _ in pairs))
