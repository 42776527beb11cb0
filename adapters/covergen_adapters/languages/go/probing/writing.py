"""Writes examples as a table-driven test, or as subtests where they need some setting up."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.probing.building import Package
from covergen_adapters.languages.go.probing.calls import Callee
from covergen_adapters.languages.go.probing.cases import Cases
from covergen_adapters.languages.go.probing.code import quoted
from covergen_adapters.languages.probing.driven import Result

Row = tuple[str, Result]

_TABLE = Template(Path(__file__).with_name("table.go.txt").read_text(encoding="utf-8"))
_WIDEST_ROW = 100


def file_of(package: Package, callee: Callee, rows: Sequence[Row]) -> str:
    """Not yet formatted. The cases that panic on purpose are a second test."""
    panics = [row for row in rows if "panic" in row[1]["failure"]]
    groups = {"": [row for row in rows if row not in panics], "Panics": panics}
    symbol, parts = callee.entry.symbol.replace(".", "_"), []
    # Merging does not see the tests of the package's other specs.
    taken = re.findall(r"(?m)^func (\w+)", "\n".join(package.specs.values()))
    for suffix in filter(groups.get, groups):
        name = f"Test{'' if symbol[0].isupper() else '_'}{symbol}{suffix}"
        title, *others = (title for title, _ in groups[suffix])
        ends = ("", "OtherCases" if others else title.title().replace(" ", ""), "MoreCases")
        name = next(
            (name + end for end in ends if name + end not in taken), unique_name(name, taken)
        )
        parts.append(f"func {name}(t *testing.T) {{\n{_body(callee, groups[suffix])}\n}}")
    support = {**package.fakes, **package.helpers}
    for part in parts:
        parts += [support.pop(n) for n in list(support) if re.search(rf"\b{n}\b", part)]
    return package.with_imports("\n\n".join([f"package {package.spec_package}", *parts]))


def _body(callee: Callee, rows: Sequence[Row]) -> str:
    outcomes = [outcome for _, outcome in rows]
    returned = (each["checks"] for each in outcomes if not each["failure"])
    checked = {tuple((check["got"], check["type"]) for check in each) for each in returned}
    scripts = (each["script"] for each in outcomes)
    if len(checked) > 1 or any(each.setup or each.steps or each.then for each in scripts):
        return "\n\n".join(
            f"t.Run({quoted(title)}, func(t *testing.T) {{\n"
            f"{Cases(callee, [outcome], tabled=False).body()}\n}})"
            for title, outcome in rows
        )
    cases = Cases(callee, outcomes, tabled=True)
    cases.value("name", "string", [quoted(title) for title, _ in rows])
    body = cases.body()
    fields = "\n".join(f"{column} {kind}" for column, (kind, _) in cases.columns.items())
    return _TABLE.substitute(fields=fields, rows="\n".join(_rows(cases)), body=body).strip()


def _rows(cases: Cases) -> Iterator[str]:
    rows = [
        [f"{name}: {cells[n]}" for name, (_, cells) in cases.columns.items() if cells[n]]
        for n in range(len(cases.outcomes))
    ]
    fits = all(len(line) <= _WIDEST_ROW and "\n" not in line for line in map(", ".join, rows))
    for row in rows:
        yield f"{{{', '.join(row)}}}," if fits else "{\n" + ",\n".join(row) + ",\n},"
