"""Writes examples as cases: like ones with plain values as one `it.each`, the others singly."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Any

from covergen_adapters.languages.javascript.conventions import Conventions
from covergen_adapters.languages.javascript.dialects import Dialect
from covergen_adapters.languages.javascript.nodes import is_typescript
from covergen_adapters.languages.javascript.probing.values import argument_list, quoted
from covergen_adapters.languages.probing.entries import Entry
from covergen_adapters.languages.probing.scripted import Check, Draft
from covergen_adapters.languages.probing.shapes import chosen, code
from covergen_core.api import Target, Value

_PRIMITIVE = re.compile(r'(?P<text>".*")|(?P<number>-?\d[\d.e+-]*)|(?P<bool>true|false)')
_FEWEST_ROWS = 3


@dataclass(frozen=True)
class Writer:
    dialect: Dialect
    conventions: Conventions
    target: Target
    entry: Entry
    tables: Mapping[str, Any]

    @property
    def library(self) -> Mapping[str, Any]:
        libraries = self.tables["libraries"]
        own = libraries[self.conventions.library]
        return {**libraries.get(own.get("like_for"), {}), **own}

    @property
    def mocks(self) -> Mapping[str, str]:
        return dict(self.tables["mocks"][self.dialect.mocks])

    def cases(self, drafts: Sequence[Draft], *, is_indirect: bool) -> str:
        groups: dict[object, list[Draft]] = {}
        for index, draft in enumerate(drafts):
            groups.setdefault(self._table_key(draft) or index, []).append(draft)
        cases: list[str] = []
        for group in groups.values():
            cases += [self._table(group)] if len(group) >= _FEWEST_ROWS else map(self._case, group)
        title = f"{self.target.symbol}, through " * is_indirect + self.entry.title
        body, group_word = "\n\n".join(cases), self.conventions.group
        return f"{self._block(group_word, title, body) if group_word else body}\n"

    def _block(self, callee: str, title: str, body: str, taking: str = "", lead: str = "") -> str:
        opening = f"({taking}) =>" if self.conventions.uses_arrows else f"function ({taking})"
        title = title if self.conventions.group else f"{self.entry.title} {title}"
        return f"{callee}({quoted(title)}, {lead}{opening} {{\n{indent(body, '  ')}\n}});"

    def _table_key(self, draft: Draft) -> object:
        """Rows share their columns' types, or TypeScript would reject the call."""
        script, check = draft.script, draft.checks[0]
        cells = [*map(_PRIMITIVE.fullmatch, (*argument_list(script.given), check["text"]))]
        is_plain = check["of"] == "result" and not (check["view"] or check["awaited"])
        if not (self.dialect.has_tables and is_plain and cells[1:]) or script.holder or draft.named:
            return None
        return all(cells) and (check["how"], *(cell and cell.lastgroup for cell in cells))

    def _table(self, group: Sequence[Draft]) -> str:
        rows = [(*argument_list(d.script.given), d.checks[0]["text"]) for d in group]
        count = len(rows[0]) - 1
        names = [each.name for each in self.entry.own if each.shape.name != "rest"][:count]
        taken = {*re.findall(r"[\w$]+", self.entry.title), "expected", "expect"}
        if len(names) < count or any(n in taken or not n.isidentifier() for n in names):
            names = ["input"] if count == 1 else [f"input{n + 1}" for n in range(count)]
        # Without `as const`, "px" would be any string.
        is_narrow = self.dialect.needs_const_rows or any(
            chosen(part).shape.kind in ("code", "record")
            for draft in group
            for value in filter(None, draft.script.given)
            for part in (value.parts if value.shape.name == "rest" else (value,))
        )
        fixed = " as const" if is_narrow and is_typescript(self.target.spec) else ""
        table = "".join(f"  [{', '.join(row)}],\n" for row in rows)
        act = self.entry.code("", tuple(Value(code(), name) for name in names))
        return self._block(
            f"{self.conventions.case}.each([\n{table}]{fixed})",
            f"with {' and '.join(f'{name} %j' for name in names)} returns %j",
            self._check(act, {**group[0].checks[0], "text": "expected"}),
            ", ".join((*names, "expected")),
        )

    def _case(self, draft: Draft) -> str:
        script, mocks = draft.script, self.mocks
        before = [f"{each};" for each in script.set_up(draft.named, mocks["fake"])]
        before, after = [line.replace(".fn(() => {})", ".fn()") for line in before], []
        for check in draft.of("print"):
            owner, _, method = check["subject"].rpartition(".")
            spy = mocks["spy"].format(
                owner, method, "() => {}" if owner == "console" else "() => true"
            )
            before.append(f"const {_spy_name(check)} = {spy};")
            after += [mocks["restore"].format(_spy_name(check))] * bool(mocks["restore"])
        if script.in_folder:
            before = ['const dir = mkdtempSync(join(tmpdir(), "test-"));', *_made(draft), *before]
            after.append("rmSync(dir, { recursive: true });")
        body = "\n".join(self._checks(draft))
        if after:
            tried, undone = indent(body, "  "), indent("\n".join(after), "  ")
            body = f"try {{\n{tried}\n}} finally {{\n{undone}\n}}"
        lead = "async " * draft.checks[0]["awaited"]
        return self._block(self.conventions.case, draft.title, "\n".join([*before, body]), "", lead)

    def _checks(self, draft: Draft) -> Iterator[str]:
        first, act = draft.checks[0], draft.script.act(draft.named)
        if first["of"] == "error":
            template = self.library["rejects" if first["awaited"] else "throws"]
            yield template.format(actual=act, expected=first["text"], name=quoted(first["name"]))
            return
        act = "await " * first["awaited"] + act
        yield from [f"{act};"] * (first["of"] != "result")
        for check in draft.checks:
            subject = check["subject"]
            match check["of"]:
                case "result":
                    is_followed = (
                        check["view"].startswith("{") or self.conventions.library == "should"
                    )
                    subject = f"({act})" if first["awaited"] and is_followed else act
                case "fake" | "print":
                    subject = self.mocks["calls"].format(_spy_name(check))
                case "file":
                    subject = f'readFileSync(join(dir, {quoted(subject)}), "utf8")'
            yield self._check(subject, check)

    def _check(self, actual: str, check: Check) -> str:
        template: str = self.library["values"].get(check["text"]) or self.library[check["how"]]
        return template.format(
            actual=(check["view"] or "{}").format(actual), expected=check["text"]
        )


def _spy_name(check: Check) -> str:
    """`console.log` gives `consoleLog`, which hides no function that is named `log`."""
    head, *rest = check["subject"].removeprefix("process.").split(".")
    return str(head + "".join(map(str.title, rest)))


def _made(draft: Draft) -> Iterator[str]:
    for name, text in draft.made:
        path = f"join(dir, {quoted(name)})"
        # JSON reads best in single quotes.
        is_json = text and '"' in text and text.isprintable() and not re.search(r"['\\]", text)
        shown = f"'{text}'" if is_json else quoted(text or "")
        yield f"mkdirSync({path});" if text is None else f"writeFileSync({path}, {shown});"
