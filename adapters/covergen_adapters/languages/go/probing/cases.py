"""The statements that make a call and check it: for the rows of a table, or for one case alone."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.probing.naming import HIDDEN, QUALIFIER
from covergen_adapters.languages.probing.driven import Result

WATCHED = "\x02"
"""Stands for the variable of the argument whose state is checked."""

_ROUNDED = re.compile(r"[\d.]{9}")
_LONGEST_INLINE = 20


@dataclass(frozen=True)
class Callee:
    symbol: str
    template: str
    """The call, with a hole for each argument."""
    names: Sequence[str]
    about: Result
    taken: Collection[str]
    """The names that a variable may not have."""

    def called(self, arguments: Sequence[str]) -> str:
        pieces = zip(self.template.split("\0"), [*arguments, ""], strict=True)
        return "".join(piece + argument for piece, argument in pieces)


@dataclass
class Cases:
    callee: Callee
    outcomes: Sequence[Result]
    tabled: bool
    columns: dict[str, tuple[str, Sequence[str]]] = field(default_factory=dict)
    _lines: list[str] = field(default_factory=list)

    def value(self, name: str, kind: str, cells: Sequence[str], *, named: bool = False) -> str:
        """Its column, or else the literal itself, or a variable if it is to be `named`."""
        if not (self.tabled or named):
            return cells[0]
        name = unique_name(name, self.columns) if name in self.columns else name
        self.columns[name] = kind, cells
        if self.tabled:
            return f"tt.{name}"
        is_typed = kind == "string" or re.search(r"[})]$", cells[0])
        self._lines.append(
            f"{name} := {cells[0]}" if is_typed else f"var {name} {kind} = {cells[0]}"
        )
        return name

    def body(self) -> str:
        about, first, lines = self.callee.about, self.outcomes[0], self._lines
        checks = next((each["checks"] for each in self.outcomes if not each["failure"]), None)
        checks = first["checks"] if checks is None else checks
        used = " ".join(check["got"] for check in checks)
        lines += first["setup"]
        arguments = list(self._arguments(about["watched"] if WATCHED in used else -1))
        lines += [f"{arguments[0]}{step}" for step in first["steps"]]
        count = about["results"]
        results = [f"got{n + 1 if count > 1 else ''}" for n in range(count)]
        if "panic" in first["failure"]:
            self._expect_panic()
        else:
            used += " err"
        lines.append(
            _assignment(results + ["err"] * about["fails"], used, self.callee.called(arguments))
        )
        if about["fails"] and "panic" not in first["failure"]:
            self._check_error(goes_on=bool(checks))
        if first["then"]:
            lines.append(_assignment(first["then"][:-1], used, arguments[0] + first["then"][-1]))
        for n, check in enumerate(checks):
            cells = [each["checks"][n]["want"] if each["checks"] else "" for each in self.outcomes]
            self._check(check, cells, arguments[about["watched"]] if WATCHED in used else "")
        return "\n".join(lines)

    @property
    def _name(self) -> str:
        return self.callee.symbol.rpartition(".")[2]

    def _arguments(self, watched: int) -> Iterator[str]:
        callee = self.callee
        packages = {name for _, name in QUALIFIER.findall(" ".join(self.outcomes[0]["arguments"]))}
        for n, (name, kind) in enumerate(zip(callee.names, callee.about["columns"], strict=True)):
            if not self.tabled and (name in callee.taken or name in packages):
                name = "subject"
            cells = [each["arguments"][n] for each in self.outcomes]
            yield self.value(
                name, kind, cells, named=n == watched or (n == 0 and "." in callee.symbol)
            )

    def _failures(self, name: str, key: str) -> str:
        cells = [each["failure"].get(key) for each in self.outcomes]
        if key == "sentinel":
            return self.value(name, "error", [cell or "" for cell in cells])
        written = ["" if cell is None else quoted(cell) for cell in cells]
        return self.value(name, "string", written, named=len(written[0]) > _LONGEST_INLINE)

    def _expect_panic(self) -> None:
        want = self._failures("wantPanic", "panic")
        self._lines += [
            f"defer func() {{\nif got := fmt.Sprint(recover()); got != {want} {{",
            f't.Errorf("{self._name}() panics with %q, want %q", got, {want})\n}}\n}}()',
        ]

    def _check_error(self, *, goes_on: bool) -> None:
        failing = [each["failure"] for each in self.outcomes if each["failure"]]
        is_mixed = len(failing) < len(self.outcomes)
        opening = f't.Fatalf("{self._name}() error = %v, want'
        check = f'if err != nil {{\n{opening} none", err)\n}}'
        if failing and all(each["sentinel"] for each in failing):
            want = self._failures("wantErr", "sentinel")
            check = f'if !errors.Is(err, {want}) {{\n{opening} %v", err, {want})\n}}'
            check += "\nif err != nil {\nreturn\n}" * (is_mixed and goes_on)
        elif failing:
            want = self._failures("wantErr", "error")
            wrong = f'if err == nil || err.Error() != {want} {{\n{opening} %q", err, {want})\n}}'
            check = f'if {want} != "" {{\n{wrong}\nreturn\n}}\n{check}' if is_mixed else wrong
        self._lines.append(check)

    def _check(self, check: Result, cells: Sequence[str], watched: str) -> None:
        kind, comparison = check["type"], check["comparison"]
        words = re.findall(
            r"[A-Za-z]+|\d+", re.sub(r"\b(got|rec)|\.(String|Header|Get)\(", " ", check["got"])
        )
        is_long = kind == "string" and len(cells[0]) > _LONGEST_INLINE
        is_deep = comparison not in ("equal", "float") and (self.tabled or cells[0] != "nil")
        name = "want" + "".join(word[0].upper() + word[1:] for word in words)
        want = self.value(name, kind, cells, named=is_long or is_deep)
        got = check["got"].replace(WATCHED, watched)
        differs = f"!reflect.DeepEqual({got}, {want})" if is_deep else f"{got} != {want}"
        differs = {"true": f"!{got}", "false": got}.get(want, differs)
        if comparison == "float" and any(map(_ROUNDED.search, cells)):
            # The last digits differ between processors.
            a, b = (x if kind == "float64" else f"float64({x})" for x in (got, want))
            tolerance = "1e-5" if kind == "float32" else "1e-9"
            differs = f"math.IsNaN({a}) || math.Abs({a} - {b}) > {tolerance}*math.Abs({b})"
        form = "%q" if kind in ("string", "[]string", "[]byte", "rune") else "%v"
        label = label_of(check)
        message = quoted(f"{self._name}(){f' {label}' * bool(label)} = {form}, want {form}")
        self._lines.append(f"if {differs} {{\nt.Errorf({message}, {got}, {want})\n}}")


def label_of(check: Result) -> str:
    """What is checked, such as `status` or a field's name. It is empty for a whole result."""
    fields = re.findall(r"\.(\w+)\b(?!\()", check["got"].replace(HIDDEN, ""))
    length = ["length"] * check["got"].startswith("len(")
    is_own = check["got"].lstrip("len(*").startswith(("got", "after", WATCHED))
    return " ".join(filter(None, [check["label"], ".".join(fields) * is_own, *length]))


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _assignment(names: Sequence[str], used: str, call: str) -> str:
    left = [name if re.search(rf"\b{name}\b", used) else "_" for name in names]
    return f"{', '.join(left)} {'=' if {*left} == {'_'} else ':='} {call}" if left else call
