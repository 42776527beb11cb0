"""Writes examples as a table-driven test, or as subtests where they need some setting up."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.probing.building import Package
from covergen_adapters.languages.go.probing.cases import Callee, Cases, quoted
from covergen_adapters.languages.go.probing.naming import QUALIFIER, with_packages
from covergen_adapters.languages.probing.driven import Result

Row = tuple[str, Result]

_TABLE = Template(Path(__file__).with_name("table.go.txt").read_text(encoding="utf-8"))
_CALL_LOG = Path(__file__).with_name("driver").joinpath("calllog.go").read_text(encoding="utf-8")
_WIDEST_ROW = 100


@dataclass(frozen=True)
class Writer:
    package: Package
    callee: Callee

    def file(self, rows: Sequence[Row]) -> str:
        """Not yet formatted. The cases that panic on purpose are a second test."""
        package = self.package
        panics = [row for row in rows if "panic" in row[1]["failure"]]
        groups = {"": [row for row in rows if row not in panics], "Panics": panics}
        parts = [self._test(suffix, group) for suffix, group in groups.items() if group]
        support = {**package.helpers, **package.fakes, "callLog": _CALL_LOG.partition(")\n\n")[2]}
        for part in parts:
            parts += [support.pop(n) for n in list(support) if re.search(rf"\b{n}\b", part)]
        text = "\n\n".join([f"package {package.spec_package}", *parts])
        if package.only_exported:
            return with_packages(package.subject.tools, text, "", ())
        return with_packages(package.subject.tools, text, package.import_path, package.names)

    def _test(self, suffix: str, rows: Sequence[Row]) -> str:
        name, outcomes = self._test_name(suffix), [outcome for _, outcome in rows]
        checked = {
            tuple((check["got"], check["type"]) for check in each["checks"])
            for each in outcomes
            if not each["failure"]
        }
        if len(checked) > 1 or any(o["setup"] or o["steps"] or o["then"] for o in outcomes):
            subtests = (
                f"t.Run({quoted(title)}, func(t *testing.T) {{\n"
                f"{Cases(self.callee, [outcome], tabled=False).body()}\n}})"
                for title, outcome in rows
            )
            return f"func {name}(t *testing.T) {{\n" + "\n\n".join(subtests) + "\n}"
        cases = Cases(self.callee, outcomes, tabled=True)
        cases.value("name", "string", [quoted(title) for title, _ in rows])
        body = cases.body()
        return _TABLE.substitute(
            name=name,
            fields="\n".join(f"{column} {kind}" for column, (kind, _) in cases.columns.items()),
            rows="\n".join(_rows(cases)),
            body=body,
        )

    def _test_name(self, suffix: str) -> str:
        """Unlike any in the package's other specs, which merging does not see."""
        symbol = self.callee.symbol.replace(".", "_")
        name = f"Test{'' if symbol[0].isupper() else '_'}{symbol}{suffix}"
        taken = re.findall(r"(?m)^func (\w+)", "\n".join(self.package.specs.values()))
        return unique_name(name, taken) if name in taken else name


def _rows(cases: Cases) -> Iterator[str]:
    rows = [
        [f"{name}: {cells[n]}" for name, (_, cells) in cases.columns.items() if cells[n]]
        for n in range(len(cases.outcomes))
    ]
    lines = [QUALIFIER.sub("", ", ".join(row)) for row in rows]
    fits = all(len(line) <= _WIDEST_ROW and "\n" not in line for line in lines)
    for row in rows:
        yield f"{{{', '.join(row)}}}," if fits else "{\n" + ",\n".join(row) + ",\n},"
