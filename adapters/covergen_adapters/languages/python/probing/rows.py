"""Groups the calls that can share a test, and names each test for the behaviour that it shows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile
from typing import Any

from covergen_adapters.languages.python.probing.arguments import RECEIVER, Entry, Script
from covergen_adapters.languages.python.probing.layout import with_names

PYTEST = "\x01pytest:\x02"
OPTIONS = "**"
_MOST_OPTION_TESTS = 2
_FILLERS = {"a", "an", "the", "s"}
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


def name_of(entry: Entry, rows: list[Row], *, alone: bool) -> str:
    """The function, and what sets these calls apart."""
    first = rows[0]
    owner, _, function = entry.symbol.rpartition(".")
    words = ["test", snake(owner), "init" if entry.constructs else snake(function)]
    options = [n.strip("_") for n in first.given if n in entry.optional]
    if " = " in entry.template and function[:2] != "__":
        words.append("setter")
    error = first.shown.get("error")
    outcome = _error_words(error, rows) if error else _outcome_words(rows)
    words.append(outcome or ("" if options and not alone else _summary_words(entry)))
    if error and error != "SystemExit":
        return "_".join(filter(None, words))
    if OPTIONS in first.given or len(options) > 2:
        words.append("with_options")
    elif options and not alone:
        off = [n.strip("_") for n in first.given if all(r.given[n] == "False" for r in rows)]
        for word, is_off in (("with", False), ("without", True)):
            if names := [name for name in options if (name in off) == is_off]:
                words += [word, "_and_".join(names)]
    edges = (name for name in first.given if all(r.given[name] in _NOTHING for r in rows))
    for name in [n for n in edges if n not in (RECEIVER, "args", *entry.optional)][:1]:
        words.append(f"for_{'no' if first.given[name] == 'None' else 'empty'}_{name.strip('_')}")
    steps = (re.match(r"\.(\w+)\(|\[", step) for _, step in first.script.steps)
    if calls := [step[1] or "set" for step in steps if step]:
        words += ["after", "_and_".join(list(dict.fromkeys(calls))[:2])]
    if first.files:
        words.append(
            "when_file_exists" if "write_text" in first.files[-1] else "when_folder_exists"
        )
    return "_".join(filter(None, [*words, "after_error" * ("raise" in first.script.inside)]))


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower().strip("_")


def _folded(row: Row, named: set[str]) -> Row:
    """With its optional arguments in one mapping."""
    options = ", ".join(f"{name!r}: {code}" for name, code in row.given.items() if name in named)
    rest = {name: code for name, code in row.given.items() if name not in named}
    return replace(row, script=replace(row.script, given={**rest, OPTIONS: f"{{{options}}}"}))


def _outcome_words(rows: list[Row]) -> str:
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
    if subject != "result" or others:
        return ""
    if re.fullmatch(r"'[a-z]{3,}( [a-z]+)?'", code) and not any(
        word in str(rows[0].script) for word in code[1:-1].split()
    ):
        return f"gives_{'_'.join(code[1:-1].split())}"
    if view == "type({})":
        return f"gives_{snake(with_names(code).split('.')[-1])}"
    return f"is_{_RESULTS[code]}" if view == "{}" and code in _RESULTS else ""


def _summary_words(entry: Entry) -> str:
    """A docstring's first clause, where it is short, less any repeat of the function's name."""
    said = snake(entry.symbol.rpartition(".")[2]).split("_")
    clause = re.split(r"[.,;:(](?: |$)", entry.summary.lower())[0]
    words = [word for word in re.findall(r"[a-z\d]+", clause) if word not in _FILLERS]
    words = list(dropwhile(said.__contains__, words))
    return "_".join(words) if 1 < len(words) <= 7 else ""


def _error_words(error: str, rows: list[Row]) -> str:
    """The words that all the messages start with; failing those, the error's class."""
    texts = [re.sub(r"'.*?'|\".*?\"|(?s::.*)", "", row.shown["message"]).lower() for row in rows]
    given = " ".join(code for row in rows for code in row.given.values()).lower()
    said = {
        tuple(
            w for w in re.findall(r"[a-z_]+", text) if w not in _FILLERS and f"'{w}'" not in given
        )
        for text in texts
    }
    words = said.pop() if len(said) == 1 else ()
    said_or_class = "_".join(words) if 1 < len(words) <= 6 else with_names(error).split(".")[-1]
    return "exits" if error == "SystemExit" else f"raises_{snake(said_or_class)}"
