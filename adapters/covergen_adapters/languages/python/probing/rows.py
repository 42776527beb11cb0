"""Groups the calls that can share a test, and names each test for the behaviour that it shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from covergen_adapters.languages.probing.phrases import error_in_words
from covergen_adapters.languages.probing.titles import Behaviour
from covergen_adapters.languages.python.probing.arguments import RECEIVER, Entry, Script
from covergen_adapters.languages.python.probing.layout import with_names

PYTEST = "\x01pytest:\x02"
OPTIONS = "**"
_MOST_OPTION_TESTS = 2
_NOTHING = ("[]", "{}", "''", "()", "None")
_RESULTS = dict.fromkeys(_NOTHING, "empty") | {"None": "none", "True": "true", "False": "false"}


@dataclass(frozen=True)
class Row:
    script: Script
    shown: dict[str, Any]
    spent: list[str]
    """The arguments that the call changed or used up."""
    files: list[str] | None
    """The statements that fill its temporary folder, if it needs one."""
    reasons: list[str]
    facts: list[str]

    @property
    def given(self) -> dict[str, str]:
        return self.script.given

    @property
    def checks(self) -> list[tuple[str, str, str]]:
        """What is looked at, how, and the code for what is seen. Arguments start with `_`."""
        return [tuple(check) for check in self.shown["checks"]]

    @property
    def fixed(self) -> dict[str, str]:
        """The arguments that cannot be in a table, whose objects last and are made first."""
        is_alone = self.script.fakes or self.files is not None
        return {n: code for n, code in self.given.items() if is_alone or f"_{n}" in self.spent}

    @property
    def kind(self) -> object:
        """Rows can share a test if this is equal."""
        rest = [self.shown.get(key) for key in ("error", "warns", "taking")]
        looks = [check[:2] for check in self.checks]
        script = replace(self.script, given=self.fixed)
        return repr((script, self.files, rest, looks, bool(self.shown.get("message"))))


def groups_of(entry: Entry, rows: list[Row], *, mixes_approximate: bool) -> Iterator[list[Row]]:
    kinds: dict[object, dict[tuple[str, ...], list[Row]]] = {}
    for row in sorted(rows, key=lambda row: ("error" in row.shown, len(row.script.steps))):
        loose = [PYTEST in code for _, _, code in row.checks if not mixes_approximate]
        kinds.setdefault((row.kind, *loose), {}).setdefault(tuple(row.given), []).append(row)
    named = {name for name in entry.optional if entry.passing[name].endswith("=")}
    for forms in kinds.values():
        with_options = [names for names in forms if named.intersection(names)]
        fold = len(with_options) > _MOST_OPTION_TESTS
        merged: dict[tuple[str, ...], list[Row]] = {}
        for names in sorted(forms, key=len):
            for row in forms[names]:
                plain = named.isdisjoint([*row.fixed, *(owner for owner, _ in row.script.steps)])
                done = _folded(row, named) if fold and plain and names in with_options else row
                merged.setdefault(tuple(done.given), []).append(done)
        yield from merged.values()


def behaviour_of(entry: Entry, rows: list[Row], *, alone: bool) -> Behaviour:
    """The function, and what sets these calls apart."""
    first, error = rows[0], rows[0].shown.get("error")
    owner, _, function = entry.symbol.rpartition(".")
    setter = "setter" * (" = " in entry.template and function[:2] != "__")
    words = [f"test {owner} {'init' if entry.constructs else function} {setter}"]
    words.append(_error_words(error, rows) if error else _outcome_words(entry, rows))
    words += _setting_words(entry, rows, alone) if error in (None, "SystemExit") else ()
    reasons = [each for each in first.reasons if all(each in row.reasons for row in rows)]
    facts = [each for each in first.facts if all(each in row.facts for row in rows)]
    return Behaviour([*filter(None, words)], ["", *reasons], facts)


def _setting_words(entry: Entry, rows: list[Row], alone: bool) -> Iterator[str]:
    first = rows[0]
    options = [name for name in first.given if name in entry.optional]
    if OPTIONS in first.given or len(options) > 2:
        yield "with options"
    elif not alone:
        for word, is_off in (("with", False), ("without", True)):
            if names := [n for n in options if all(r.given[n] == "False" for r in rows) == is_off]:
                yield f"{word} {' and '.join(names)}"
    edges = (name for name in first.given if all(r.given[name] in _NOTHING for r in rows))
    for name in [n for n in edges if n not in (RECEIVER, "args", *entry.optional)][:1]:
        yield f"for {'no' if first.given[name] == 'None' else 'empty'} {name}"
    steps = (re.match(r"\.(\w+)\(|\[", step) for _, step in first.script.steps)
    if calls := [step[1] or "set" for step in steps if step]:
        yield f"after {' and '.join(list(dict.fromkeys(calls))[:2])}"
    if first.files:
        yield f"when {'file' if 'write_text' in first.files[-1] else 'folder'} exists"
    yield "after error" * ("raise" in first.script.inside)


def _folded(row: Row, named: set[str]) -> Row:
    """With its optional arguments in one mapping."""
    options = ", ".join(f"{name!r}: {code}" for name, code in row.given.items() if name in named)
    rest = {name: code for name, code in row.given.items() if name not in named}
    return replace(row, script=replace(row.script, given={**rest, OPTIONS: f"{{{options}}}"}))


def _outcome_words(entry: Entry, rows: list[Row]) -> str:
    if rows[0].shown["warns"]:
        return "warns"
    for subject, _, code in rows[0].checks:
        if subject[0] == "(":
            return "removes" if code == "False" else "writes"
        if subject.startswith("fake_"):
            return subject.replace("fake", "does_not_call" if code == "[]" else "calls", 1)
        if subject[0] == "_" and subject[1:] != RECEIVER:
            return f"changes{subject}"
    subject, view, _ = rows[0].checks[0]
    code, *others = {row.checks[0][2] for row in rows}
    if subject in ("out", "err"):
        return "prints"
    if entry.constructs and view.startswith("{}."):
        return f"sets {view[3:]}"
    if subject != "result" or others:
        return ""
    if re.fullmatch(r"'[a-z]{3,}( [a-z]+)?'", code) and not any(
        word in str(rows[0].script) for word in code[1:-1].split()
    ):
        return f"gives {code}"
    if view == "type({})":
        return f"gives {with_names(code).split('.')[-1]}"
    return f"is_{_RESULTS[code]}" if view == "{}" and code in _RESULTS else ""


def _error_words(error: str, rows: list[Row]) -> str:
    """What all the messages say; failing that, the error's class."""
    given = re.findall(r"'(\w+)'", " ".join(c for row in rows for c in row.given.values()).lower())
    words, *others = {error_in_words(row.shown["message"], given) for row in rows}
    said = words if " " in words and not others else with_names(error).split(".")[-1]
    return "exits" if error == "SystemExit" else f"raises {said}"
