"""Writes examples as a table-driven test, and those that panic on purpose as a second."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from covergen_adapters.languages.compiled.program import Answer
from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.imports import Import, used_packages, with_imports
from covergen_adapters.languages.go.probing.building import Package
from covergen_adapters.languages.go.probing.entries import Entry
from covergen_adapters.languages.go.probing.qualifying import qualified
from covergen_adapters.languages.go.tree import field

Row = tuple[str, Answer]

_TABLE = Template(Path(__file__).with_name("table.go.txt").read_text(encoding="utf-8"))
_STANDARD = {name: name for name in ("errors", "fmt", "math", "reflect", "testing")}
_WIDEST_ROW = 100
_ROUNDED = re.compile(r"[\d.]{9}")


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    cells: Sequence[str | None]


def column_names(entry: Entry) -> list[str]:
    names: list[str] = []
    for name, _ in entry.parameters or ():
        name = (
            "arg" if name in ("", "_") else f"{name}Arg" if re.match("name$|want", name) else name
        )
        names.append(unique_name(name, names) if name in names else name)
    return names


@dataclass(frozen=True)
class Tables:
    package: Package
    spec: str
    entry: Entry
    about: Answer

    def file(self, rows: Sequence[Row]) -> str:
        panics = [row for row in rows if "panic" in row[1]]
        others = [row for row in rows if "panic" not in row[1]]
        tests = [self._returns(others)] if others else []
        tests += [self._panics(panics)] if panics else []
        package = self.package
        text = "\n".join([f"package {package.spec_package}\n", *tests])
        known = _STANDARD | self.about["imports"]
        for _, shown in rows:
            known |= shown["imports"]
        document = package.subject.tools.parse(self.spec, text)
        if package.only_exported:
            document = qualified(document, package.name, package.index)
            known[package.name] = package.import_path
        wanted = [
            Import(known[name], "" if Import(known[name]).name == name else name)
            for name in sorted(used_packages(document) & known.keys())
        ]
        return with_imports(document, wanted).text

    def _returns(self, rows: Sequence[Row]) -> str:
        results = self.about["results"]
        suffixes = [str(n + 1) if len(results) > 1 else "" for n in range(len(results))]
        passing = [shown for _, shown in rows if "results" in shown]
        columns, checks = [], []
        for n, (result, suffix) in enumerate(
            zip(results, suffixes, strict=True) if passing else ()
        ):
            cells = [shown["results"][n] if "results" in shown else None for _, shown in rows]
            columns.append(Column(f"want{suffix}", result["type"], cells))
            checks += self._check(f"got{suffix}", columns[-1], result["comparison"], "=")
        shows_state = any(each["changed"] for each in passing) or not self.about["fails"]
        if passing and shows_state and all(each["after"] for each in passing):
            after, name = self.about["after"], column_names(self.entry)[self.about["watched"]]
            columns.append(Column("want", after["type"], [shown.get("after") for _, shown in rows]))
            checks += self._check(f"tt.{name}", columns[-1], after["comparison"], "leaves")
        got = [f"got{suffix}" if passing else "_" for suffix in suffixes]
        got += ["err"] * self.about["fails"]
        body = [f"{', '.join(got)} := {self._call()}" if got else self._call()]
        if self.about["fails"]:
            body += self._error_checks(rows, columns)
        return self._table("", rows, columns, [*body, *checks])

    def _error_checks(self, rows: Sequence[Row], columns: list[Column]) -> list[str]:
        """Adds the column that they read."""
        failing = [shown for _, shown in rows if "error" in shown]
        opening = f'\tt.Fatalf("{self._name}() error = %v, want'
        unexpected = ["if err != nil {", f'{opening} none", err)', "}"]
        if not failing:
            return unexpected
        if all(shown["sentinel"] for shown in failing):
            columns.append(Column("wantErr", "error", [s.get("sentinel") for _, s in rows]))
            check = ["if !errors.Is(err, tt.wantErr) {", f'{opening} %v", err, tt.wantErr)', "}"]
            return check + ["if err != nil {", "\treturn", "}"] * (len(columns) > 1)
        cells = [_quoted(shown["error"]) if "error" in shown else None for _, shown in rows]
        columns.append(Column("wantErr", "string", cells))
        wrong = "if err == nil || err.Error() != tt.wantErr {"
        check = [wrong, f'{opening} %q", err, tt.wantErr)', "}"]
        if len(failing) == len(rows):
            return check
        inner = [f"\t{line}" for line in (*check, "return")]
        return ['if tt.wantErr != "" {', *inner, "}", *unexpected]

    def _panics(self, rows: Sequence[Row]) -> str:
        column = Column("wantPanic", "string", [_quoted(shown["panic"]) for _, shown in rows])
        ignored = ["_"] * len(self.entry.results)
        body = [
            "defer func() {",
            "\tif got := fmt.Sprint(recover()); got != tt.wantPanic {",
            f'\t\tt.Errorf("{self._name}() panics with %q, want %q", got, tt.wantPanic)',
            "\t}",
            "}()",
            f"{', '.join(ignored)} = {self._call()}" if ignored else self._call(),
        ]
        return self._table("Panics", rows, [column], body)

    def _check(self, got: str, column: Column, comparison: str, verb: str) -> list[str]:
        want = f"tt.{column.name}"
        got += ".String()" * (comparison == "text")
        differs = (
            f"!reflect.DeepEqual({got}, {want})" if comparison == "deep" else f"{got} != {want}"
        )
        if comparison == "float" and any(_ROUNDED.search(cell or "") for cell in column.cells):
            # The last digits differ between processors.
            a, b = (x if column.type == "float64" else f"float64({x})" for x in (got, want))
            tolerance = "1e-5" if column.type == "float32" else "1e-9"
            differs = f"math.IsNaN({a}) || math.Abs({a}-{b}) > {tolerance}*math.Abs({b})"
        form = "%q" if column.type in ("string", "[]string", "[]byte", "rune") else "%v"
        message = f"{self._name}() {verb} {form}, want {form}"
        return [f"if {differs} {{", f'\tt.Errorf("{message}", {got}, {want})', "}"]

    @property
    def _name(self) -> str:
        return self.entry.symbol.rpartition(".")[2]

    def _call(self) -> str:
        entry = self.entry
        arguments = [
            f"tt.{name}{'...' * kind.startswith('...')}"
            for name, (_, kind) in zip(column_names(entry), entry.parameters or (), strict=True)
        ]
        if "." in entry.symbol:
            return f"{arguments[0]}.{self._name}({', '.join(arguments[1:])})"
        generic = set(re.findall(r"(\w+)(?=,| [\w~\[])", field(*entry.declared, "type_parameters")))
        inferred = generic <= set(re.findall(r"\w+", field(*entry.declared, "parameters")))
        return f"{self._name if inferred else entry.code}({', '.join(arguments)})"

    def _table(
        self, suffix: str, rows: Sequence[Row], wanted: Sequence[Column], body: Sequence[str]
    ) -> str:
        given = zip(column_names(self.entry), self.about["parameters"], strict=True)
        columns = [
            Column("name", "string", [_quoted(title) for title, _ in rows]),
            *(
                Column(name, parameter["type"], [shown["arguments"][n] for _, shown in rows])
                for n, (name, parameter) in enumerate(given)
            ),
            *wanted,
        ]
        width = max(len(column.name) for column in columns)
        return _TABLE.substitute(
            name=self._test_name(suffix),
            fields="\n".join(f"\t\t{column.name:{width}} {column.type}" for column in columns),
            rows="\n".join(f"\t\t{line}" for line in _rows(columns)),
            body="\n".join(f"\t\t\t{line}" for line in body),
        )

    def _test_name(self, suffix: str) -> str:
        """Unlike any in the package's other specs, which merging does not see."""
        symbol = self.entry.symbol.replace(".", "_")
        name = f"Test{'' if symbol[0].isupper() else '_'}{symbol}{suffix}"
        taken = re.findall(r"(?m)^func (\w+)", "\n".join(self.package.specs.values()))
        return unique_name(name, taken) if name in taken else name


def _rows(columns: Sequence[Column]) -> Iterator[str]:
    rows = [
        {column.name: cell for column in columns if (cell := column.cells[n]) is not None}
        for n in range(len(columns[0].cells))
    ]
    lines = [f"{{{', '.join(f'{k}: {v}' for k, v in row.items())}}}," for row in rows]
    if max(map(len, lines)) <= _WIDEST_ROW:
        yield from lines
        return
    for row in rows:
        width = max(map(len, row)) + 1
        yield from ["{", *(f"\t{k + ':':{width}} {v}," for k, v in row.items()), "},"]


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
