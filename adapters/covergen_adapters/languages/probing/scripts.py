"""A call with all that a test does around it. The driver runs the very code that the spec holds.

A recording fake is a `code` value with `«name=code»` in it. That part becomes a variable, which is
named after its parameter if the name is empty.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from covergen_adapters.languages.probing.entries import Entry
from covergen_adapters.languages.probing.hints import TEXT, UNKNOWN, either, words_in
from covergen_adapters.languages.probing.shapes import ABSENT, chosen, code, record_of
from covergen_core.api import Call, Parameter, Shape, Value

_FAKE = re.compile(r"«(\w*)=(.*?)»")
_PATHS = {"cwd|dir|directory|folder|root": "folder", "path|file|filename|filepath": "file"}
_MOST_STEPS = 3


@dataclass(frozen=True)
class Setting:
    """An entry, with its receiver's `changers` and `observers`."""

    entry: Entry
    tables: Mapping[str, Any]
    changers: Sequence[Entry]
    observers: Sequence[Entry]

    def around(self, content: Shape) -> tuple[Parameter, Parameter]:
        """The last two parameters: the calls to make first, and the text of every file."""
        step = either(record_of(each.title, each.own) for each in self.changers)
        steps = Shape("list", parts=(step,), bounds=(1, _MOST_STEPS)) if step else code()
        return Parameter("(steps)", steps, True), Parameter("(content)", content, True)

    def with_paths(self, name: str, shape: Shape) -> Shape:
        """Wherever a name tells of a path, one in the temporary folder is tried too."""
        last = ["", *words_in(name)][-1]
        kind = next((kind for key, kind in _PATHS.items() if last in key.split("|")), None)
        if kind and shape in (TEXT, UNKNOWN):
            return Shape(
                "either", parts=(Shape("code", "path", options=(self.tables[kind],)), shape)
            )
        names = shape.fields or [name] * len(shape.parts)
        parts = tuple(map(self.with_paths, names, shape.parts))
        return (shape.kind == "either" and either(parts)) or replace(shape, parts=parts)


class Script:
    def __init__(self, setting: Setting, call: Call) -> None:
        self._setting, entry = setting, setting.entry
        self._taken = {*setting.tables["reserved"].split(), *re.findall(r"\w+", entry.title)}
        self.fakes: dict[str, str] = {}
        self.in_folder = False
        *given, steps, content = call
        self.content = _text(chosen(content)) if content else None
        self.receiver = self._hoisted(given.pop(0), "") if entry.receiver else None
        self.given = tuple(map(self._hoisted, given, (each.name for each in entry.own)))
        self.holder = self._variable(entry.owner.rpartition(":")[2]) if self.receiver else ""
        changers = {each.title: each for each in setting.changers}
        made = [chosen(self._hoisted(s, "") or s) for s in (steps.parts if steps else ())]
        self.steps = [(changers[each.shape.name], each.parts) for each in made]
        # Only what holds other values can be changed by the call.
        self._names = {
            at: self._variable(entry.own[at].name)
            for at, shape in ((n, chosen(v).shape) for n, v in enumerate(self.given) if v)
            if shape.kind in ("list", "map", "record") and shape.name != "rest"
        }

    @property
    def is_sensible(self) -> bool:
        calls = [(self._setting.entry, self.given), *self.steps]
        return all(e.accepts(given) for e, given in calls) and (self.in_folder or not self.content)

    @property
    def variables(self) -> list[str]:
        return [*self._names.values(), *filter(None, [self.holder])]

    @property
    def looks(self) -> list[str]:
        """What may show the call's work. An observer with a parameter gets the first argument."""
        first = [v for at, v in enumerate(self.given[:1]) if v and at not in self._names]
        able = (e for e in self._setting.observers if first or all(p.optional for p in e.own))
        asks = ((e, (None if p.optional else first[0] for p in e.own)) for e in able)
        return [*(each.code(self.holder, tuple(given)) for each, given in asks), *self.variables]

    def set_up(self, named: Collection[str], fake: str = "{}") -> list[str]:
        """The statements before the call, where the variables `named` are used."""
        values = {name: self.given[at] for at, name in self._names.items()}
        values[self.holder], written = self.receiver, self._setting.entry.written
        codes = {name: fake.format(text) for name, text in self.fakes.items()}
        codes |= {name: written(value) for name, value in values.items() if value and name in named}
        declarations = (self._setting.tables["declare"].format(*pair) for pair in codes.items())
        return [*declarations, *(step.code(self.holder, given) for step, given in self.steps)]

    def act(self, named: Collection[str]) -> str:
        entry = self._setting.entry
        names = {at: Value(code(), name) for at, name in self._names.items() if name in named}
        is_inline = self.receiver and self.holder not in named
        receiver = entry.written(self.receiver) if self.receiver and is_inline else self.holder
        return entry.code(receiver, tuple(names.get(at, v) for at, v in enumerate(self.given)))

    def _hoisted(self, value: Value | None, name: str) -> Value | None:
        def declared(fake: re.Match[str]) -> str:
            self.fakes[variable := self._variable(fake[1] or name)] = fake[2]
            return variable

        if value and value.shape.kind == "code":
            self.in_folder |= value.shape.name == "path"
            text, fakes = _FAKE.subn(declared, str(value.data))
            return Value(Shape("code", "fake"), text) if fakes else value
        if value and value.parts:
            names = value.shape.fields or [name] * len(value.parts)
            parts = tuple(filter(None, map(self._hoisted, value.parts, names)))
            return value if parts == value.parts else Value(value.shape, parts=parts)
        return value

    def _variable(self, hint: str) -> str:
        words = words_in(hint) if re.fullmatch(r"_*[A-Za-z]\w*:?", hint) else ["input"]
        camel = words[0] + "".join(map(str.title, words[1:]))
        name = camel if self._setting.tables.get("camel_case") else "_".join(words)
        free = (f"{name}{number}" if number > 1 else name for number in count(1))
        self._taken.add(name := next(each for each in free if each not in self._taken))
        return name


def _text(content: Value) -> str:
    """Anything but text is written as JSON, which is YAML too."""

    def data(value: Value) -> object:
        items = [*map(data, parts := [*map(chosen, value.parts)])]
        if value.shape.kind == "record":
            rows = zip(value.shape.fields, parts, items, strict=False)
            return {key.rstrip(":"): item for key, part, item in rows if part.shape != ABSENT}
        by_key = dict(zip(map(str, items[::2]), items[1::2], strict=False))
        return {"list": items, "map": by_key}.get(value.shape.kind, value.data)

    return str(content.data) if content.shape.kind == "text" else json.dumps(data(content))
