"""Writes examples as tests: one for each kind of behaviour, with a row for each call."""

from __future__ import annotations

import builtins
import json
import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from covergen_adapters.languages.python.naming import unique
from covergen_adapters.languages.python.probing.arguments import RECEIVER, Entry
from covergen_adapters.languages.python.probing.layout import WIDTH, module_from, with_names
from covergen_core.api import Example

_PYTEST = "\x01pytest:\x02"
_APPROXIMATE = re.compile(rf"{_PYTEST}\.approx\((.*)\)")
# The database is closed to the calls that are observed, so their tests need none.
_BASE_CLASSES = {
    "unittest": "\x01unittest:\x02.TestCase",
    "django": "\x01django.test:SimpleTestCase\x02",
}
_OPTIONS = "**"
_MOST_OPTION_TESTS = 2
_LONGEST_MESSAGE = 56
_IDENTITIES = ("None", "True", "False")
_COLLECT = ["async def collect(stream):", "    return [item async for item in stream]"]
_FILLERS = {"a", "an", "the", "is", "are", "be", "of", "to", "s"}


@dataclass(frozen=True)
class _Row:
    given: dict[str, str]
    steps: tuple[str, ...]
    shown: dict[str, Any]

    @property
    def checks(self) -> list[tuple[str, str, str]]:
        """What is looked at, how, and the code for what is seen. Arguments start with `_`."""
        return [tuple(check) for check in self.shown.get("checks", ())]

    @property
    def kind(self) -> object:
        """Rows can share a test if this is equal. A row's objects last, so none may be used up."""
        spent = [self.given[name[1:]] for name in self.shown.get("spent", ())]
        rest = [self.shown.get(key) for key in ("error", "warns", "taking")]
        looks = [check[:2] for check in self.checks]
        return repr((self.steps, spent, rest, looks, bool(self.shown.get("message"))))


def spec_for(entry: Entry, examples: Sequence[Example], dialect: str = "") -> str:
    rows = [
        _Row(entry.given(e.call), entry.steps(e.call), json.loads(e.observation.expected))
        for e in examples
    ]
    lines = [*_COLLECT, "", ""] if any("collect(" in row.shown["taking"] for row in rows) else []
    taken: set[str] = set()
    base = _BASE_CLASSES.get(dialect)
    groups = list(_groups(entry, rows, mixes_approximate=not base))
    if base:
        subject = entry.symbol.partition(".")[0]
        title = "".join(word[:1].upper() + word[1:] for word in subject.split("_"))
        lines.append(f"class {title}Tests({base}):")
    for group in groups:
        name = unique(_name(entry, group, alone=len(groups) == 1), taken)
        lines += (_Method if base else _Test)(entry, group).lines(name)
        lines += [""] if base else ["", ""]
    return module_from("\n".join(lines).rstrip().split("\n"))


def _groups(entry: Entry, rows: list[_Row], *, mixes_approximate: bool) -> Iterator[list[_Row]]:
    kinds: dict[object, dict[tuple[str, ...], list[_Row]]] = {}
    for row in sorted(rows, key=lambda row: ("error" in row.shown, len(row.steps))):
        loose = [_PYTEST in code for _, _, code in row.checks if not mixes_approximate]
        kinds.setdefault((row.kind, *loose), {}).setdefault(tuple(row.given), []).append(row)
    named = {name for name in entry.optional if entry.passing[name].endswith("=")}
    for forms in kinds.values():
        with_options = [names for names in forms if named.intersection(names)]
        fold = len(with_options) > _MOST_OPTION_TESTS
        merged: dict[tuple[str, ...], list[_Row]] = {}
        for names in sorted(forms, key=len):
            for row in forms[names]:
                plain = not any(name[1:] in named for name in row.shown.get("spent", ()))
                done = _folded(row, named) if fold and plain and names in with_options else row
                merged.setdefault(tuple(done.given), []).append(done)
        yield from merged.values()


def _folded(row: _Row, named: set[str]) -> _Row:
    """With its optional arguments in one mapping."""
    options = ", ".join(f"{name!r}: {code}" for name, code in row.given.items() if name in named)
    rest = {name: code for name, code in row.given.items() if name not in named}
    return replace(row, given={**rest, _OPTIONS: f"{{{options}}}"})


class _Test:
    """What all rows have in common is written in the body. What differs becomes a column."""

    _printed = "capsys.readouterr().out"

    def __init__(self, entry: Entry, rows: list[_Row]) -> None:
        self._entry, self._rows, self._first = entry, rows, rows[0]
        self._columns: dict[str, list[str]] = {}
        fixed = [entry.template, *self._first.steps, *self._first.given.values()]
        fixed += [self._first.shown["taking"], *(check[1] for check in self._first.checks)]
        called = re.findall("(?<![.\\w])(\\w+)(?:\x02|\\()", " ".join(fixed))
        self._taken = {*called, "request", "pytest", "asyncio", "capsys", "self", *keyword.kwlist}

    def lines(self, name: str) -> list[str]:
        body = [f"    {line}" for line in self._body()]
        header = f"def {name}({', '.join([*self._columns, *['capsys'] * self._prints])}):"
        if not self._columns:
            return [header, *body]
        names = _row_of([repr(column) for column in self._columns])
        return [f"@{_PYTEST}.mark.parametrize({names}, {self._table()})", header, *body]

    @property
    def _prints(self) -> bool:
        return any(subject == "printed" for subject, _, _ in self._first.checks)

    def _table(self) -> str:
        return f"[{', '.join(map(_row_of, zip(*self._columns.values(), strict=True)))},]"

    def _body(self) -> Iterator[str]:
        first, given = self._first, {}
        looked_at = {subject[1:] for subject, _, _ in first.checks if subject[0] == "_"}
        is_statement = bool(re.search(r"^del |[^=!<>]= ", self._entry.template))
        for name, code in first.given.items():
            given[name] = self._cell(self._word(name), [row.given[name] for row in self._rows])
            acts = name == RECEIVER and (
                first.steps or is_statement or "error" in first.shown or len(with_names(code)) > 30
            )
            if given[name] == code and (name in looked_at or acts):
                given[name] = self._variable(self._word(name))
                yield f"{given[name]} = {code}"
        yield from (given[RECEIVER] + step for step in first.steps)
        act = first.shown["taking"].format(self._entry.act(given))
        if "error" in first.shown:
            patterns = [_pattern(row.shown["message"]) for row in self._rows]
            message = self._cell("message", patterns) if first.shown["message"] else None
            yield from (f"with {self._raises(first.shown['error'], message)}:", f"    {act}")
        else:
            yield from self._checked(act, given)

    def _checked(self, act: str, given: dict[str, str]) -> Iterator[str]:
        checks, warns = self._first.checks, self._first.shown["warns"]
        subjects = {f"_{name}": code for name, code in given.items()}
        subjects["printed"] = self._printed
        results = [check for check in checks if check[0] == "result"]
        is_short = len(with_names(act)) < WIDTH - 30
        if len(checks) == len(results) == 1 and not warns and is_short:
            is_operator = re.search(r"\} \S+ \{|^[-+~]", self._entry.template)
            is_bare = self._first.shown["taking"] == "{}" and checks[0][1].startswith("{}")
            needs_brackets = is_operator and is_bare and not self._is_argument(checks[0][1])
            subjects["result"] = f"({act})" if needs_brackets else act
        else:
            if results:
                subjects["result"] = self._variable(
                    self._word(RECEIVER) if self._entry.constructs else "result"
                )
                act = f"{subjects['result']} = {act}"
            managers = self._managers(warns)
            yield from [f"with {', '.join(managers)}:", f"    {act}"] if managers else [act]
        for at, (subject, view, _) in enumerate(checks):
            codes = [row.checks[at][2] for row in self._rows]
            word = re.findall(r"\w+", f"{subject} {view}")[-1].strip("_")
            column = "expected" if len(checks) == 1 else f"expected_{word}"
            yield self._assertion(view.format(subjects[subject]), column, codes)

    def _is_argument(self, view: str) -> bool:
        return False

    def _managers(self, warns: str | None) -> list[str]:
        return [f"{_PYTEST}.warns({warns})"] if warns else []

    def _assertion(self, actual: str, column: str, codes: list[str]) -> str:
        sign = "is" if all(code in _IDENTITIES for code in codes) else "=="
        return f"assert {actual} {sign} {self._cell(column, codes)}"

    def _raises(self, error: str, message: str | None) -> str:
        return f"{_PYTEST}.raises({error}{f', match={message}' if message else ''})"

    def _cell(self, word: str, codes: list[str]) -> str:
        if len(set(codes)) == 1:
            return codes[0]
        name = self._variable(word)
        self._columns[name] = codes
        return name

    def _variable(self, word: str) -> str:
        is_taken = word in self._taken or (word in vars(builtins) and word != "format")
        return unique(f"{word}_" if is_taken else word, self._taken)

    def _word(self, parameter: str) -> str:
        if parameter == RECEIVER:
            return _snake(self._entry.symbol.partition(".")[0])
        return "options" if parameter == _OPTIONS else parameter


class _Method(_Test):
    """The same test as a method of a unittest class, with a subtest for each row."""

    _printed = "output.getvalue()"

    def lines(self, name: str) -> list[str]:
        self._taken |= {"cases", "output"}
        body = list(self._body())
        if self._columns:
            first = next(iter(self._columns))
            body = [
                f"cases = {self._table()}",
                f"for {', '.join(self._columns)} in cases:",
                f"    with self.subTest({first}={first}):",
                *(f"        {line}" for line in body),
            ]
        return [f"    def {name}(self):", *(f"        {line}" for line in body)]

    def _is_argument(self, view: str) -> bool:
        return view == "{}"

    def _managers(self, warns: str | None) -> list[str]:
        capture = "\x01contextlib:\x02.redirect_stdout(\x01io:\x02.StringIO()) as output"
        return [f"self.assertWarns({warns})"] * bool(warns) + [capture] * self._prints

    def _assertion(self, actual: str, column: str, codes: list[str]) -> str:
        expected = self._cell(column, [_APPROXIMATE.sub(r"\1", code) for code in codes])
        if _PYTEST in codes[0]:
            return f"self.assertAlmostEqual({actual}, {expected}, delta=abs({expected}) / 1e6)"
        if expected == "None":
            return f"self.assertIsNone({actual})"
        method = "assertIs" if all(code in _IDENTITIES for code in codes) else "assertEqual"
        return f"self.{method}({actual}, {expected})"

    def _raises(self, error: str, message: str | None) -> str:
        if message:
            return f"self.assertRaisesRegex({error}, {message})"
        return f"self.assertRaises({error})"


def _row_of(cells: Sequence[str]) -> str:
    return cells[0] if len(cells) == 1 else f"({', '.join(cells)})"


def _name(entry: Entry, rows: list[_Row], *, alone: bool) -> str:
    """The function, and what sets these calls apart."""
    first = rows[0]
    owner, _, function = entry.symbol.rpartition(".")
    words = ["test", _snake(owner), "init" if entry.constructs else _snake(function)]
    options = [n.strip("_") for n in first.given if n in entry.optional]
    changed = [subject[1:] for subject, _, _ in first.checks if subject[0] == "_"]
    if " = " in entry.template and function[:2] != "__":
        words.append("setter")
    if error := first.shown.get("error"):
        return _joined([*words, "raises", _error_words(error, rows)])
    if first.shown["warns"]:
        words.append("warns")
    elif changed and changed[0] != RECEIVER:
        words += ["changes", changed[0]]
    elif not alone and (outcome := _outcome_words(rows)):
        words.append(outcome)
    if _OPTIONS in first.given or len(options) > 2:
        words.append("with_options")
    elif options and not alone:
        off = [n.strip("_") for n in first.given if all(r.given[n] == "False" for r in rows)]
        for word, is_off in (("with", False), ("without", True)):
            if names := [name for name in options if (name in off) == is_off]:
                words += [word, "_and_".join(names)]
    if first.steps:
        steps = (re.sub(r"^\.(\w+).*|^\[.*", lambda m: m[1] or "set", s) for s in first.steps)
        words += ["after", "_and_".join(dict.fromkeys(steps))]
    return _joined(words)


def _outcome_words(rows: list[_Row]) -> str:
    subject, view, _ = rows[0].checks[0]
    codes = {row.checks[0][2] for row in rows}
    if subject == "printed":
        return "prints"
    if subject == "result" and view == "{}" and len(codes) == 1:
        plain = {"None": "none", "True": "true", "False": "false"}
        empty = dict.fromkeys(("[]", "{}", "''", "()"), "empty")
        return f"is_{word}" if (word := {**plain, **empty}.get(codes.pop())) else ""
    return ""


def _error_words(error: str, rows: list[_Row]) -> str:
    """The words that all the messages start with; failing those, the error's class."""
    texts = [re.sub(r"'.*?'|\".*?\"|:.*", "", row.shown["message"]).lower() for row in rows]
    given = " ".join(code for row in rows for code in row.given.values()).lower()
    said = {
        tuple(
            w for w in re.findall(r"[a-z_]+", text) if w not in _FILLERS and f"'{w}'" not in given
        )
        for text in texts
    }
    words = said.pop() if len(said) == 1 else ()
    return "_".join(words) if 1 < len(words) <= 5 else _snake(with_names(error).split(".")[-1])


def _pattern(message: str) -> str:
    if len(message) > _LONGEST_MESSAGE:
        message = message[:_LONGEST_MESSAGE].rpartition(" ")[0] or message[:_LONGEST_MESSAGE]
    escaped = re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", message.removesuffix(".") or message)
    is_raw = "\\" in escaped and escaped.isprintable() and '"' not in escaped
    return f'r"{escaped}"' if is_raw else repr(escaped)


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower().strip("_")


def _joined(words: list[str]) -> str:
    return "_".join(filter(None, words))
