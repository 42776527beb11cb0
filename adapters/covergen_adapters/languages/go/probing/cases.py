"""The statements that make a call and check it: for the rows of a table, or for one case alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.probing.calls import ARGUMENT, Callee, Script
from covergen_adapters.languages.go.probing.code import quoted
from covergen_adapters.languages.probing.driven import Result

_WATCHED = re.compile(rf"{ARGUMENT}\d+")
# Go and Python have the same words for these.
_STATUSES = {
    str(status.value): f"http.Status{status.phrase.replace(' ', '')}"
    for status in map(HTTPStatus, (200, 201, 202, 204, 302, 303, 400, 401, 403, 404, 405, 409, 500))
} | {"422": "http.StatusUnprocessableEntity"}
_ROUNDED = re.compile(r"[\d.]{9}")
_LONGEST_INLINE = 20
_DOES = {"output": "writes its output", "state": "updates its state", "": "succeeds"}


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
        callee, first, lines = self.callee, self.outcomes[0], self._lines
        checks = next((each["checks"] for each in self.outcomes if not each["failure"]), None)
        checks, script = first["checks"] if checks is None else checks, first["script"]
        used, panics = " ".join(check["got"] for check in checks), "panic" in first["failure"]
        lines += script.setup
        arguments = list(self._arguments(callee.watched if ARGUMENT in used else -1))
        lines += [f"{arguments[0]}{step}" for step in script.steps]
        if panics:
            self._expect_panic()
        left, made = [*callee.results, *["err"] * callee.fails], callee.called(arguments)
        lines.append(_assignment(left, used + " err" * (not panics), made))
        if callee.fails and not panics:
            self._check_error(goes_on=bool(checks))
        if re.search(r"\bafter", used):
            lines.append(_assignment(script.after, used, arguments[0] + script.then))
        for n, check in enumerate(checks):
            cells = [each["checks"][n]["want"] if each["checks"] else "" for each in self.outcomes]
            self._check(check, cells, arguments[callee.watched] if arguments else "")
        return "\n".join(lines)

    @property
    def _name(self) -> str:
        return self.callee.entry.symbol.rpartition(".")[2]

    def _arguments(self, watched: int) -> Iterator[str]:
        callee, setup = self.callee, "\n".join(self.outcomes[0]["script"].setup)
        taken = {*callee.shapes.package.taken, *re.findall(r"(?m)^\w+", setup)}
        for n, (name, kind) in enumerate(zip(callee.names, callee.columns, strict=True)):
            if not self.tabled and name in taken:
                name = f"arg{n}" if n else "subject"
            cells = [each["script"].arguments[n] for each in self.outcomes]
            is_receiver = n == 0 and "." in callee.entry.symbol
            yield self.value(name, kind, cells, named=n == watched or is_receiver)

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
        untelling = rf"\b(got|rec)|{_WATCHED.pattern}|\.(String|Header|Get)\(|\w+\.(?=\w+Arg)"
        words = re.findall(r"[A-Za-z]+|\d+", re.sub(untelling, " ", check["got"]))
        cells = (
            [_STATUSES.get(cell, cell) for cell in cells] if check["label"] == "status" else cells
        )
        is_long = kind == "string" and len(cells[0]) > _LONGEST_INLINE
        is_deep = comparison not in ("equal", "float") and (self.tabled or cells[0] != "nil")
        name = "want" + "".join(word[0].upper() + word[1:] for word in words)
        want = self.value(name, kind, cells, named=is_long or is_deep)
        got = _WATCHED.sub(watched, check["got"])
        differs = f"!reflect.DeepEqual({got}, {want})" if is_deep else f"{got} != {want}"
        differs = {"true": f"!{got}", "false": got}.get(want, differs)
        if comparison == "float" and any(map(_ROUNDED.search, cells)):
            # The last digits differ between processors.
            a, b = (x if kind == "float64" else f"float64({x})" for x in (got, want))
            tolerance = "1e-5" if kind == "float32" else "1e-9"
            differs = f"math.IsNaN({a}) || math.Abs({a} - {b}) > {tolerance}*math.Abs({b})"
        form = (
            "%q" if kind in ("string", "[]string", "[]byte", "rune") else "%+v" if is_deep else "%v"
        )
        label = label_of(check)
        message = quoted(f"{self._name}(){f' {label}' * bool(label)} = {form}, want {form}")
        self._lines.append(f"if {differs} {{\nt.Errorf({message}, {got}, {want})\n}}")


def label_of(check: Result) -> str:
    """What is checked, such as `status` or a field's name. It is empty for a whole result."""
    path = re.search(rf"(?:\b(?:got|after|{ARGUMENT})\d*|Arg)\b(.*)", check["got"])
    fields = re.findall(r"\.(\w+)\b(?!\()", path[1] if path else "")
    length = ["length"] * check["got"].startswith("len(")
    return " ".join(filter(None, [check["label"], ".".join(fields), *length]))


def outcome_of(case: Result) -> str:
    """For a title, where the result does not say it."""
    wants = {check["label"]: check["want"] for check in case["checks"]}
    called = dict.fromkeys(re.findall(r"(\w+)\(", wants.get("calls", "")))
    if "boom" in case["failure"].get("error", ""):
        return "returns the error"
    is_refused = any("Err: " in each for each in case["script"].setup)
    if case["failure"] or ("" in wants and (is_refused or not called) and "status" not in wants):
        return ""
    if called and wants.get("status", "200") == "200" and "body" not in wants:
        return f"calls {' and '.join([*called][-2:])}"
    if "status" in wants:
        return f"responds {wants['status']}"
    looked = [label[5:-2] for label in wants if label.startswith("then ")]
    return f"changes {looked[0]}" if looked else _DOES.get(next(iter(wants), ""), "")


def reasons_of(script: Script) -> list[str]:
    """For a title: the fakes' methods that fail, and the calls that come first."""
    failing = re.findall(r"(\w)(\w*)Err: ", " ".join(script.setup))
    steps = " and ".join(dict.fromkeys(step[1:].partition("(")[0] for step in script.steps))
    return [*(f"when {a.upper()}{b} fails" for a, b in failing), *[f"after {steps}"] * bool(steps)]


def _assignment(names: Sequence[str], used: str, call: str) -> str:
    left = [name if re.search(rf"\b{name}\b", used) else "_" for name in names]
    return f"{', '.join(left)} {'=' if {*left} == {'_'} else ':='} {call}" if left else call
