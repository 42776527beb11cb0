"""Writes examples as cases: like ones with plain values as one `it.each`, the others singly."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import indent

from covergen_adapters.languages.javascript.conventions import Conventions
from covergen_adapters.languages.javascript.dialects import Dialect
from covergen_adapters.languages.javascript.nodes import is_typescript
from covergen_adapters.languages.javascript.probing import values
from covergen_adapters.languages.javascript.probing.calls import CallText
from covergen_adapters.languages.javascript.probing.entries import Entry
from covergen_adapters.languages.javascript.probing.libraries import LIBRARIES, Library
from covergen_adapters.languages.javascript.probing.marking import Mark
from covergen_adapters.languages.probing.hints import shortened
from covergen_adapters.languages.probing.shapes import chosen
from covergen_core.api import Example, Target

_VIEWS = {"": "{}", "text": "String({})", "json": "{}.toJSON()", "items": "[...{}]"}
_PRIMITIVE = re.compile(r'(?P<text>".*")|(?P<number>-?\d[\d.e+-]*)|(?P<bool>true|false)')
_FEWEST_ROWS = 3
_LONGEST_PART = 40


@dataclass(frozen=True)
class Expected:
    """What the driver saw: see `probe_driver/showing.mjs`."""

    how: str
    text: str
    view: str = ""
    name: str = ""
    awaited: bool = False
    of_held: bool = False


@dataclass(frozen=True)
class _Shown:
    example: Example
    call: CallText
    expected: Expected


@dataclass(frozen=True)
class Writer:
    dialect: Dialect
    conventions: Conventions
    target: Target
    entry: Entry
    marks: Sequence[Mark]

    def spec(self, heading: str, examples: Sequence[Example]) -> str:
        groups: dict[object, list[_Shown]] = {}
        for index, example in enumerate(examples):
            expected = Expected(**json.loads(example.observation.expected))
            shown = _Shown(example, CallText.of(self.entry, example.call), expected)
            groups.setdefault(self._table_key(shown) or index, []).append(shown)
        cases: list[str] = []
        for group in groups.values():
            cases += [self._table(group)] if len(group) >= _FEWEST_ROWS else map(self._case, group)
        title = self.entry.title
        if self.entry.through:
            title = f"{self.target.symbol}, through {title}"
        body = indent("\n\n".join(cases), "  ")
        start = f"{self.conventions.group}({_title(title)}, {self._opening}"
        return f"{heading}\n\n{start} {{\n{body}\n}});\n"

    @property
    def _library(self) -> Library:
        return LIBRARIES[self.conventions.library]

    @property
    def _opening(self) -> str:
        return "() =>" if self.conventions.uses_arrows else "function ()"

    def _table_key(self, shown: _Shown) -> object:
        """Rows share their columns' types, or TypeScript would reject the call."""
        call, expected = shown.call, shown.expected
        cells = [_PRIMITIVE.fullmatch(text) for text in (*call.arguments, expected.text)]
        is_plain = expected == Expected(expected.how, expected.text) and expected.how != "throws"
        if not self.dialect.has_tables or call.receiver or not (call.arguments and is_plain):
            return None
        return all(cells) and (expected.how, *(cell and cell.lastgroup for cell in cells))

    def _table(self, group: Sequence[_Shown]) -> str:
        first = group[0]
        count = len(first.call.arguments)
        names = [each.name for each in self.entry.parameters if each.shape.name != "rest"]
        taken = {*values.IDENTIFIER.findall(self.entry.callee), "expected", "expect"}
        if len(names) < count or any(n in taken or not n.isidentifier() for n in names[:count]):
            names = ["input"] if count == 1 else [f"input{n + 1}" for n in range(count)]
        rows = "".join(f"  [{', '.join((*s.call.arguments, s.expected.text))}],\n" for s in group)
        # Without `as const`, "px" would be any string.
        is_narrow = self.dialect.needs_const_rows or any(
            chosen(part).shape.kind in ("code", "record")
            for shown in group
            for value in filter(None, shown.example.call)
            for part in (value.parts if value.shape.name == "rest" else (value,))
        )
        fixed = " as const" if is_narrow and is_typescript(self.target.spec) else ""
        title = f"given {', '.join(['%j'] * count)}, returns %j"
        code = CallText(self.entry, "", tuple(names[:count])).code()
        check = self._check(code, Expected(first.expected.how, "expected"))
        taking = ", ".join((*names[:count], "expected"))
        return f'it.each([\n{rows}]{fixed})("{title}", ({taking}) => {{\n  {check}\n}});'

    def _case(self, shown: _Shown) -> str:
        call, expected = shown.call, shown.expected
        wait = "await " if expected.awaited else ""
        if expected.how == "throws":
            lines = [self._throws(call.code(), expected)]
        elif expected.of_held:
            holder = "instance" if call.receiver else "input"
            lines = [f"const {holder} = {call.held};", f"{wait}{call.code(holder)};"]
            lines.append(self._check(holder, expected))
        else:
            code = f"{wait}{call.code()}"
            is_followed = expected.view == "json" or self._library.is_suffix
            lines = [self._check(f"({code})" if wait and is_followed else code, expected)]
        body = indent("\n".join(lines), "  ")
        opening = f"async {self._opening}" if wait else self._opening
        return f"{self.conventions.case}({_title(self._name(shown))}, {opening} {{\n{body}\n}});"

    def _check(self, code: str, expected: Expected) -> str:
        template = self._library.by_value.get(expected.text) or getattr(self._library, expected.how)
        return template.format(actual=_VIEWS[expected.view].format(code), expected=expected.text)

    def _throws(self, code: str, expected: Expected) -> str:
        template = self._library.rejects if expected.awaited else self._library.throws
        name = values.quoted(expected.name)
        return template.format(actual=code, expected=expected.text, name=name)

    def _name(self, shown: _Shown) -> str:
        call, expected = shown.call, shown.expected
        result = expected.text
        if len(result) > _LONGEST_PART:
            kinds = {"{": "an object", "[": "a list"}
            result = kinds.get(result[0]) or shortened(result, _LONGEST_PART)
        if expected.how == "throws":
            outcome = f"{'rejects with' if expected.awaited else 'throws'} {expected.name}"
        elif expected.of_held:
            outcome = f"updates {'the instance' if call.receiver else 'its argument'}"
        else:
            outcome = f"{'resolves to' if expected.awaited else 'returns'} {result}"
        conditions = [
            mark.condition
            for mark in self.marks
            if mark.line in self.target.lines and mark.lines & shown.example.new_lines
            if 0 < len(mark.condition) <= _LONGEST_PART + 10
        ]
        given = shortened(", ".join(call.arguments) or call.receiver, _LONGEST_PART + 10)
        return f"{outcome} {conditions[-1] if conditions else given and f'for {given}'}".strip()


def _title(text: str) -> str:
    return values.quoted(text.replace('\\"', "'").replace('"', "'"))
