"""From a type to the shape of its values."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from covergen_adapters.languages.go.probing.building import Package
from covergen_adapters.languages.go.probing.code import lowered, quoted
from covergen_adapters.languages.go.probing.fakes import LOG, Fake, recording
from covergen_adapters.languages.go.probing.types import Type, Types
from covergen_adapters.languages.probing.hints import NULL, TEXT, texts_for, words_in
from covergen_adapters.languages.probing.shapes import (
    ABSENT,
    HOLE,
    code,
    one_of,
    record,
    with_fields,
)
from covergen_core.api import Shape

_DEEPEST = 6
_FEW_FIELDS = 3
_MOST_WAYS = 4
_UNTELLING = re.compile(r".?|str|text|input|value|arg\d*")


@dataclass
class Shapes:
    package: Package
    types: Types
    values: Mapping[str, str]
    """The type of each function, constant and error, by its code."""
    fakes: Mapping[str, Fake]
    own: str
    """The function's code. What it names is always given."""
    near: str
    """That, with all that it may call. What this names may be given."""
    needs_fakes: bool = False
    _known: dict[tuple[str, str, int], Shape | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._own, self._near = (set(re.findall(r"\w+", text)) for text in (self.own, self.near))
        sets = re.findall(r'Header(?:\(\)\.(?:Set|Add))?\(["`]([\w-]+)["`],', self.near)
        self.headers = [*dict.fromkeys(sets), *["Location"] * ("Redirect" in self._near)]

    def of(self, name: str, hint: str = "", depth: int = 0) -> Shape | None:
        """None for a type whose values cannot be built. `hint` is what such a value is called."""
        key = name, hint, depth
        if key not in self._known and depth <= _DEEPEST and "?" not in name:
            self._known[key] = self._shape(self.types[name], hint, depth)
        return self._known.get(key)

    def receiver(self, name: str) -> Shape | None:
        """It is never nil. A struct that holds its collaborators is written out, as tests do."""
        kind = self.types[name]
        if kind.kind != "ptr":
            return self.of(name)
        made = one_of(*self._made(kind, 0))
        is_open = not made or self._holds_behaviour(self.types[kind.parts[0]])
        return one_of(self._pointer(kind, "", 0) if is_open else None, made)

    def call(self, head: str, function: Type, names: list[str], depth: int) -> Shape | None:
        """Its last parameters have these names. A receiver is not among them."""
        kinds = function.parts[len(function.parts) - len(names) :]
        parts = [self.of(kind, name, depth) for kind, name in zip(kinds, names, strict=True)]
        if function.variadic:
            item = self.of(self.types[kinds[-1]].parts[0], names[-1], depth + 1)
            parts[-1] = Shape("list", HOLE, (item,)) if item else ABSENT
        return record(f"{head}({HOLE})", *parts)

    def scalar(self, kind: Type, hint: str) -> Shape | None:
        """A text that has a `hint` is first of all one that suits that name."""
        if kind.kind == "string":
            words = words_in("" if _UNTELLING.fullmatch(hint) else hint.removesuffix("Arg"))
            usual = [*texts_for(words[-1:] * (kind.name == "string")), "-".join([*words, "1"])]
            return one_of(code(quoted(usual[0])) if words else None, TEXT)
        if kind.name == "rune" or (kind.name == "byte" and re.search(r"'.'", self.own)):
            return Shape("char")
        if not (whole := re.fullmatch(r"(u?)int(\d*)", kind.kind)):
            return Shape("bool" if kind.kind == "bool" else "float") if kind.is_scalar else None
        half = 2 ** (min(int(whole[2] or 64), 54) - 1)
        return Shape("int", bounds=(0, 2 * half - 1) if whole[1] else (-half, half - 1))

    def _shape(self, kind: Type, hint: str, depth: int) -> Shape | None:
        name, parts = kind.name, kind.parts
        known = [each for each in self.package.entries if each.role == "value"]
        if name == "error":
            errors = (each for each in known if self.values.get(each.key) in kind.implementers)
            return code(
                *self.package.given[name], *(e.key for e in errors if e.symbol in self._near)
            )
        constants = [each.key for each in known if self.values.get(each.key) == name]
        if name in self.package.given and kind.kind != "func":
            return self._given(name, hint, depth)
        if constants and kind.is_scalar and name != kind.kind:
            return one_of(code(*constants), self.scalar(kind, ""))
        if kind.hidden and (made := one_of(*self._made(kind, depth))):
            return made
        match kind.kind:
            case "slice" if parts[0] in ("byte", "rune"):
                return record(f"{name}({HOLE})", self.of("string", hint))
            case "slice" | "array" | "map":
                items = [self.of(each, hint.removesuffix("s"), depth + 1) for each in parts]
                if not all(items):
                    return Shape("record", f"{name}{{}}")
                return Shape(
                    "map" if kind.kind == "map" else "list",
                    f"{name}{{{HOLE}}}",
                    tuple(filter(None, items)),
                    options=tuple(re.sub(r"^\*", "&", each) for each in parts),
                    bounds=(kind.size, kind.size) if kind.size else None,
                )
            case "struct":
                return self._struct(kind, depth)
            case "ptr":
                pointer = self._pointer(kind, hint, depth + 1)
                return pointer and one_of(pointer, NULL)
            case "interface" if not kind.size:
                return self._given("interface{}", hint, depth)
            case "interface":
                return one_of(self._fake(name, hint, depth), *self._made(kind, depth), NULL)
            case "func":
                literal = recording(self.types, kind, hint or "callback", LOG, HOLE)
                results = (self._answer(each, "", depth + 1) for each in kind.results)
                written = f"func({', '.join(parts)}) ({', '.join(kind.results)})"
                return one_of(self._given(written, hint, depth), record(f"func{literal}", *results))
        # A service passes its texts on, but a parser's search needs texts that it can vary.
        return self.scalar(kind, hint if self.needs_fakes else "")

    def _given(self, name: str, hint: str, depth: int) -> Shape | None:
        rows = [re.split(r"<(\S+)>", row) for row in self.package.given.get(name, ())]
        made = (record(HOLE.join(r[::2]), self.of(r[1], hint, depth)) for r in rows if r[1:])
        plain = tuple(row[0] for row in rows if not row[1:])
        # Beside open values, a fixed one is a special case, such as a reader that fails.
        fixed = Shape("code", options=plain, unusual=len(plain) < len(rows))
        return one_of(*made, fixed if plain else None)

    def _made(self, kind: Type, depth: int) -> list[Shape]:
        """Constructors, for an interface, or for a struct whose hidden fields may have rules."""
        ways = []
        for entry in (each for each in self.package.entries if each.role == "function"):
            function = self.types.get(self.values.get(entry.key, ""))
            if function and len(function.results) == 1 and "." not in entry.symbol:
                (gives,) = function.results
                is_plain = not any(self.types[each].is_behaviour for each in function.parts)
                fits = gives == kind.name and kind.hidden
                fits |= is_plain and gives in kind.implementers
                if fits and gives not in function.parts:
                    ways.append(self.call(entry.key, function, entry.names, depth + 2))
        return [*filter(None, ways)][:_MOST_WAYS]

    def _struct(self, kind: Type, depth: int) -> Shape | None:
        """A library's struct with behaviour in it, such as an http.Client, is never built."""
        fields = {}
        for place, member in enumerate(kind.members):
            name, inner = member["name"], self.types[member["type"]]
            is_required, is_near = "required" in member["tag"], name in self._near
            is_offered = is_near or is_required or place < _FEW_FIELDS or name in inner.name
            part = self.of(inner.name, name, depth + 1) if is_offered else None
            if inner.is_scalar and (is_required or name in self._own or (depth and not place)):
                fields[name] = part
            elif is_required or (is_near and (inner.is_behaviour or depth < 2)):
                fields[name] = part and one_of(part, ABSENT)
            else:
                fields[name] = part and one_of(ABSENT, part)
        home = re.sub(r"\w+(\[.*)?$", "", kind.name, count=1)
        is_closed = kind.hidden and not any(fields.values()) and home != self.package.qualifier
        if is_closed or (not kind.ours and self._holds_behaviour(kind)):
            return None
        return with_fields(f"{kind.name}{{{HOLE}}}", fields)

    def _pointer(self, kind: Type, hint: str, depth: int) -> Shape | None:
        """What is no composite literal gets a variable, since only those have an address."""
        inner = self.types[kind.parts[0]]
        shape = None if inner.kind in ("interface", "ptr") else self.of(inner.name, hint, depth)
        if shape and shape.name.endswith("}") and inner.kind != "func":
            return record(f"&{HOLE}", shape)
        is_typed = inner.name in ("int", "string", "bool") or not inner.is_scalar
        value = HOLE if is_typed else f"{inner.name}({HOLE})"
        return record(f"&«{self._variable(hint or 'value')} := {value}»", shape)

    def _fake(self, name: str, hint: str, depth: int) -> Shape | None:
        """A method gives either its results or its error."""
        if (fake := self.fakes.get(name)) is None:
            return None
        self.needs_fakes, parts = True, list[Shape | None]()
        for method, fields in fake.answers.items():
            if method in self._near or len(fake.answers) == 1:
                answers = {f: self._answer(t, method, depth + 1) for f, t in fields.items()}
                failures = {f: self.of("error") for f, t in fields.items() if t == "error"}
                given = {f: shape for f, shape in answers.items() if f not in failures}
                ways = [with_fields(HOLE, each) for each in (given, failures) if any(each.values())]
                is_needed = method in self._own and any(given.values())
                parts.append(one_of(None if is_needed else ABSENT, *ways))
        log = [code(f"calls: {LOG}")] * ("f.calls" in fake.source)
        variable = self._variable(hint if len(hint) > 1 else fake.name.removeprefix("fake"))
        return record(f"«{variable} := &{fake.name}{{{HOLE}}}»", *log, *parts)

    def _answer(self, name: str, hint: str, depth: int) -> Shape | None:
        """It is nil only where the code looks for that."""
        shape = self.of(name, "result" * bool(hint), depth)
        if shape and name == "error":
            return one_of(NULL, shape)
        if shape and shape.parts[1:] == (NULL,) and not re.search(r"(?<!err) == nil", self.own):
            return shape.parts[0]
        return shape

    def _variable(self, hint: str) -> str:
        name = lowered(hint)
        return f"test{name[0].upper()}{name[1:]}" if name in self.package.taken else name

    def _holds_behaviour(self, kind: Type) -> bool:
        return any(self.types[each["type"]].is_behaviour for each in kind.members)
