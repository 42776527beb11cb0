"""Go's part in `probe`. The driver reads types and runs a case's code through reflection."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache

from covergen_adapters.languages.go.probing.building import Package
from covergen_adapters.languages.go.probing.calls import Callee, callee_of
from covergen_adapters.languages.go.probing.cases import label_of, outcome_of, reasons_of
from covergen_adapters.languages.go.probing.code import on_a_line, written
from covergen_adapters.languages.go.probing.entries import Entry, code_near
from covergen_adapters.languages.go.probing.fakes import fakes_for
from covergen_adapters.languages.go.probing.requests import REQUESTS
from covergen_adapters.languages.go.probing.shapes import Shapes
from covergen_adapters.languages.go.probing.types import Type
from covergen_adapters.languages.go.probing.writing import file_of
from covergen_adapters.languages.go.project.modules import folder_of
from covergen_adapters.languages.probing.callers import waiting_callers
from covergen_adapters.languages.probing.compiled import CompiledProbing, built, signature_of
from covergen_adapters.languages.probing.driven import Result
from covergen_adapters.languages.probing.entries import refuse_plain_storing
from covergen_adapters.languages.probing.programs import Program
from covergen_core.api import (
    Call,
    CannotProbe,
    Example,
    Observation,
    Probing,
    Subject,
    Target,
    Workspace,
)

# The driver's words for a descriptor that it refused, and fmt's for a wrong verb or an address.
_GARBLED = re.compile(r"too many open files|%!\w?\(|\b0x[0-9a-f]{10,}")
_HIDDEN_FIELD = re.compile(r"(?<!\w)(got|after|covergen)\w*\S*\.[a-z_]|[{\s][a-z_]\w*: ")
_TEXT = re.compile(r'"(\\.|[^"])*"|`[^`]*`')


def probe(subject: Subject, target: Target, workspace: Workspace) -> Probing | None:
    package = Package(subject, workspace, folder_of(target.source))
    entry = next((e for e in package.entries if e.symbol == target.symbol and e.declared), None)
    if entry is None or entry.declared is None:
        raise CannotProbe("cannot be called from their spec")
    refuse_plain_storing(package.reader, entry.declared, target)
    functions = package.functions_in(target.source)
    shapes = _shapes(package, entry)
    if any(callee_of(shapes, functions[each]) for each in waiting_callers(target, [*functions])):
        return None
    if (callee := callee_of(shapes, entry)) is None:
        raise CannotProbe("take an argument that cannot be built")
    if shapes.needs_fakes:
        # Reflection cannot make a type with methods, so fakes take a second build.
        package.fakes = {each.name: each.source for each in shapes.fakes.values()}
    return GoProbing(package, target, callee)


class GoProbing(CompiledProbing):
    def __init__(self, package: Package, target: Target, callee: Callee) -> None:
        self._package, self._callee, self._script = package, callee, cache(callee.script)
        assert callee.entry.declared
        self.place, functions = callee.entry.declared, [*package.functions_in(target.source)]
        self.signature = signature_of(package.reader, self.place, callee.parameters, functions)
        opening = package.opening(callee.entry)
        super().__init__(package.workspace, target, built(package.program()), opening)

    def message(self, call: Call) -> Result:
        return self._callee.message(self._script(call))

    def read(self, call: Call, result: Result) -> tuple[Observation, Result]:
        callee, script, kind = self._callee, self._script(call), result["kind"]
        failure = result["failure"] or {}
        checks = [c for c in result["checks"] or () if not (failure and "Arg" in c["got"])]
        steps = (callee.names[0] + step for step in script.steps)
        spelled = "; ".join([*script.setup, *steps, callee.called(script.arguments).lstrip("&")])
        seen = Observation(kind="unusable", call=on_a_line(spelled))
        message = [failure[key] for key in ("panic", "error") if key in failure]
        said = [f"{label_of(check)} {check['want']}".strip() for check in checks]
        gist = on_a_line(", ".join([*message, *said]))
        is_bare = not (checks or failure) and (callee.results or not callee.fails)
        if kind == "unusable" or is_bare or _GARBLED.search(gist) or message == [""]:
            return replace(seen, gist=result["gist"]), {}
        # Another version may hold the same state in other hidden fields.
        codes = (_TEXT.sub("", f"{check['got']} {check['want']}") for check in checks)
        lasting = (s for s, code in zip(said, codes, strict=True) if not _HIDDEN_FIELD.search(code))
        # A case that shows a body or a call as well is better than one that shows only a status.
        # A status that an earlier step may have set is no new kind of result.
        status = [kind, *(c["want"] for c in checks if c["label"] == "status" and not script.steps)]
        kinds = (f"{status} {check['label'].split()[0]}" for check in checks if check["label"])
        shown = frozenset(-(2**33) - zlib.crc32(each.encode()) for each in kinds)
        expected = ", ".join([*message, *lasting])
        # The search prefers short results, but of effects it is better to see more.
        expected = f"{zlib.crc32(expected.encode()):08x}" if script.setup else expected
        details = {"script": script, "checks": checks, "failure": failure}
        seen = replace(seen, kind=kind, expected=expected, lines=shown, gist=gist)
        return seen, details | {"outcome": outcome_of(details), "reasons": reasons_of(script)}

    def mutated(self, source: str) -> Program | None:
        return replace(self._package, replaced={self._target.source: source}).program()

    def write(self, examples: Sequence[Example]) -> str:
        self._package.indirect |= self._driver.ask({"types": "all"}).get("packages", {})
        text = file_of(self._package, self._callee, self.titled(examples, written))
        return str(self._driver.ask({"format": text}).get("text") or text)


def _shapes(package: Package, entry: Entry) -> Shapes:
    assert entry.declared
    program, opening = built(package.program()), package.opening(entry)
    with closing(program.driver(package.workspace, opening)) as driver:
        driver.start()
        if not (about := driver.ask({"types": "all"})):
            raise CannotProbe("are in a module that does not import")
    package.indirect = about["packages"]
    types = {name: Type(name, **each) for name, each in about["types"].items()}
    values, given = about["values"], [*package.given, *REQUESTS]
    starts = (values[each.key] for each in package.entries if each.key in values)
    fakes = fakes_for(types, starts, given, package.text, package.taken)
    own, near = code_near(entry.declared, package.wider_index)
    return Shapes(package, types, values, fakes, own, near)
