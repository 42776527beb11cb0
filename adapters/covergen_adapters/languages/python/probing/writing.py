"""Writes examples as tests: one for each kind of behaviour, with a row for each call."""

from __future__ import annotations

import builtins
import keyword
import re
from collections.abc import Iterator, Sequence

from covergen_adapters.languages.probing.phrases import snake
from covergen_adapters.languages.probing.titles import name_of, titles_for
from covergen_adapters.languages.python.naming import unique
from covergen_adapters.languages.python.probing.arguments import RECEIVER, Entry
from covergen_adapters.languages.python.probing.layout import module_from, with_names
from covergen_adapters.languages.python.probing.rows import (
    OPTIONS,
    PYTEST,
    Row,
    behaviour_of,
    groups_of,
)

_APPROXIMATE = re.compile(rf"{PYTEST}\.approx\((.*)\)")
# The database is closed to the calls that are observed, so their tests need none.
_BASE_CLASSES = {
    "unittest": "\x01unittest:\x02.TestCase",
    "django": "\x01django.test:SimpleTestCase\x02",
}
_LONGEST_MESSAGE = 240
_SHORT = 58
_AROUND_A_NAME = 17
_IDENTITIES = ("None", "True", "False")
_COLLECT = ["async def collect(stream):", "    return [item async for item in stream]"]
_RESERVED = "request pytest asyncio capsys self tmp_path monkeypatch call sentinel raised captured"


def spec_for(entry: Entry, rows: list[Row], dialect: str, width: int, taken: list[str]) -> str:
    lines = [*_COLLECT, "", ""] if any("collect(" in row.shown["taking"] for row in rows) else []
    base = _BASE_CLASSES.get(dialect)
    groups = list(groups_of(entry, rows, mixes_approximate=not base))
    if base:
        subject = entry.symbol.partition(".")[0]
        title = "".join(word[:1].upper() + word[1:] for word in subject.split("_"))
        lines.append(f"class {title}Tests({base}):")
    cases = [behaviour_of(entry, group, alone=len(groups) == 1) for group in groups]
    for group, title in zip(groups, titles_for(cases, taken, width - _AROUND_A_NAME), strict=True):
        lines += (_Method if base else _Test)(entry, group).lines(name_of(title))
        lines += [""] if base else ["", ""]
    return module_from("\n".join(lines).rstrip().split("\n"), width)


class _Test:
    """What all rows have in common is written in the body. What differs becomes a column."""

    _in_folder: Sequence[str] = ("monkeypatch.chdir(tmp_path)",)
    _error, _printed = "raised.value", "captured.{}"

    def __init__(self, entry: Entry, rows: list[Row]) -> None:
        self._entry, self._rows, self._first = entry, rows, rows[0]
        self._script, self._shown = rows[0].script, rows[0].shown
        self._looked_at = dict.fromkeys(subject for subject, _, _ in rows[0].checks)
        self._streams = [each for each in self._looked_at if each in ("out", "err")]
        self._columns: dict[str, list[str]] = {}
        fixed = f"{entry.template} {rows[0]}".replace("\\x02", "(")
        self._taken = {
            *re.findall(r"(?<![.\w])(\w+)\(", fixed),
            *_RESERVED.split(),
            *keyword.kwlist,
        }

    def lines(self, name: str) -> list[str]:
        body = [f"    {line}" for line in self._body()]
        fixtures = ["tmp_path", "monkeypatch"] * (self._first.files is not None)
        fixtures += ["capsys"] * bool(self._streams)
        header = f"def {name}({', '.join([*self._columns, *fixtures])}):"
        if not self._columns:
            return [header, *body]
        names = _row_of([repr(column) for column in self._columns])
        return [f"@{PYTEST}.mark.parametrize({names}, {self._table()})", header, *body]

    def _table(self) -> str:
        return f"[{', '.join(map(_row_of, zip(*self._columns.values(), strict=True)))},]"

    def _body(self) -> Iterator[str]:
        script, given = self._script, {}
        if self._first.files is not None:
            yield from (*self._in_folder, *self._first.files)
        yield from (f"{name} = {code}" for name, code in script.fakes.items())
        needed = {*self._looked_at, *(f"_{owner}" for owner, _ in script.steps)}
        stands_apart = "error" in self._shown or re.search(r"^del |[^=!<>]= ", self._entry.template)
        for name, code in script.given.items():
            given[name] = self._cell(self._word(name), [row.given[name] for row in self._rows])
            acts = name == RECEIVER and (stands_apart or len(with_names(code)) > 30)
            if given[name] == code and (f"_{name}" in needed or acts):
                given[name] = self._variable(self._word(name))
                yield f"{given[name]} = {code}"
        yield from (given[owner] + step for owner, step in script.steps)
        yield from self._checked(self._entry.act(given) + script.after, given)

    def _checked(self, act: str, given: dict[str, str]) -> Iterator[str]:
        checks, inside, managers = self._first.checks, self._script.inside, self._managers()
        subjects = {f"_{name}": code for name, code in given.items()}
        subjects |= {"error": self._error, **{s: self._printed.format(s) for s in self._streams}}
        taken = self._shown["taking"].format(act)
        is_short = len(with_names(taken)) < _SHORT and not (managers or inside)
        if len(checks) == 1 and "result" in self._looked_at and is_short:
            is_operator = re.search(r"\} \S+ \{|^[-+~]", self._entry.template)
            is_bare = taken == act and checks[0][1].startswith("{}")
            needs_brackets = is_operator and is_bare and not self._is_argument(checks[0][1])
            subjects["result"] = f"({taken})" if needs_brackets else taken
        else:
            if "result" in self._looked_at:
                word = self._word(RECEIVER) if self._entry.constructs else "result"
                subjects["result"] = name = self._variable(word)
                act, taken = f"{act} as {name}", f"{name} = {taken}"
            managers, taken = managers + [act] * bool(inside), inside or taken
            yield from [f"with {', '.join(managers)}:", f"    {taken}"] if managers else [taken]
        if self._streams and self._printed.startswith("captured"):
            yield "captured = capsys.readouterr()"
        for at, (subject, view, _) in enumerate(checks):
            codes = [row.checks[at][2] for row in self._rows]
            word = re.findall(r"\w+", f"{subject} {view}")[-1].strip("_")
            column = "expected" if len(checks) == 1 else f"expected_{word}"
            yield self._assertion(view.format(subjects.get(subject, subject)), column, codes)

    def _is_argument(self, view: str) -> bool:
        return False

    def _managers(self) -> list[str]:
        if error := self._shown.get("error"):
            patterns = [_pattern(row.shown["message"]) for row in self._rows]
            message = self._cell("message", patterns) if self._shown["message"] else None
            return [self._raises(error, message) + " as raised" * ("error" in self._looked_at)]
        return [self._warns(self._shown["warns"])] if self._shown["warns"] else []

    def _assertion(self, actual: str, column: str, codes: list[str]) -> str:
        is_identity = actual.startswith("type(") or all(code in _IDENTITIES for code in codes)
        return f"assert {actual} {'is' if is_identity else '=='} {self._cell(column, codes)}"

    def _raises(self, error: str, message: str | None) -> str:
        return f"{PYTEST}.raises({error}{f', match={message}' if message else ''})"

    def _warns(self, category: str) -> str:
        return f"{PYTEST}.warns({category})"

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
            return snake(self._entry.symbol.partition(".")[0])
        return "options" if parameter == OPTIONS else parameter


class _Method(_Test):
    """The same test as a method of a unittest class, with a subtest for each row."""

    _in_folder = (
        "tmp_path = \x01pathlib:Path\x02(\x01tempfile:\x02.mkdtemp()).resolve()",
        "self.addCleanup(\x01shutil:\x02.rmtree, tmp_path)",
        "self.addCleanup(\x01os:\x02.chdir, \x01pathlib:Path\x02.cwd())",
        "\x01os:\x02.chdir(tmp_path)",
    )
    _error, _printed = "raised.exception", "{}.getvalue()"

    def lines(self, name: str) -> list[str]:
        self._taken |= {"cases", "out", "err"}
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

    def _managers(self) -> list[str]:
        capture = "\x01contextlib:redirect_std{0}\x02(\x01io:StringIO\x02()) as {0}"
        return [*map(capture.format, self._streams), *super()._managers()]

    def _assertion(self, actual: str, column: str, codes: list[str]) -> str:
        expected = self._cell(column, [_APPROXIMATE.sub(r"\1", code) for code in codes])
        if PYTEST in codes[0]:
            return f"self.assertAlmostEqual({actual}, {expected}, delta=abs({expected}) / 1e6)"
        if expected == "None":
            return f"self.assertIsNone({actual})"
        method = "assertIs" if all(code in _IDENTITIES for code in codes) else "assertEqual"
        return f"self.{method}({actual}, {expected})"

    def _raises(self, error: str, message: str | None) -> str:
        if message:
            return f"self.assertRaisesRegex({error}, {message})"
        return f"self.assertRaises({error})"

    def _warns(self, category: str) -> str:
        return f"self.assertWarns({category})"


def _row_of(cells: Sequence[str]) -> str:
    return cells[0] if len(cells) == 1 else f"({', '.join(cells)})"


def _pattern(message: str) -> str:
    """The whole message, or the start of a very long one."""
    escaped = re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", message[:_LONGEST_MESSAGE])
    whole = "^" + escaped.replace("\n", r"\n") + "$" * (len(message) <= _LONGEST_MESSAGE)
    return f'r"{whole}"' if whole.isprintable() and '"' not in whole else repr(whole)
