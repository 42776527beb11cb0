"""Go's part in `probe`. The driver reads types and writes values through reflection."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from typing import Any

from covergen_adapters.languages.go.probing.building import Package
from covergen_adapters.languages.go.probing.cases import Callee, label_of
from covergen_adapters.languages.go.probing.entries import Entry, code_near, parameter_names
from covergen_adapters.languages.go.probing.naming import HIDDEN, plain, qualifier
from covergen_adapters.languages.go.probing.requests import keys_in
from covergen_adapters.languages.go.probing.writing import Writer
from covergen_adapters.languages.go.project.modules import folder_of
from covergen_adapters.languages.go.tree import package_of
from covergen_adapters.languages.probing.callers import private_lines, waiting_callers
from covergen_adapters.languages.probing.compiled import CompiledProbing
from covergen_adapters.languages.probing.driven import Result
from covergen_adapters.languages.probing.hints import texts_for
from covergen_adapters.languages.probing.literals import literals_near
from covergen_adapters.languages.probing.programs import Program
from covergen_adapters.languages.probing.shapes import ABSENT
from covergen_core.api import (
    Call,
    CannotProbe,
    Example,
    Observation,
    Parameter,
    Probing,
    Shape,
    Signature,
    Subject,
    Target,
    Value,
    Workspace,
)

# The calls that change a receiver first, and the one that looks at it afterwards.
_SEQUENCE = {"before": "earlier calls", "then": "later call"}
_LISTS = ("setup", "arguments", "steps", "then", "checks")
# The driver's words for a descriptor that it refused, and fmt's for a wrong verb or an address.
_GARBLED = re.compile(r"too many open files|%!\w?\(|\b0x[0-9a-f]{10,}")


def probe(subject: Subject, target: Target, workspace: Workspace) -> Probing | None:
    outside = package_of(subject.context.import_hint).endswith("_test")
    package = Package(subject, workspace, folder_of(target.source), outside)
    entry = next((e for e in package.entries if e.symbol == target.symbol and e.declared), None)
    if entry is None or entry.parameters is None:
        raise CannotProbe("cannot be called from their spec")
    functions = package.functions_in(target.source)
    callers = [functions[caller] for caller in waiting_callers(target, list(functions))]
    opening = _opening(package, entry)
    with closing(_built(package).driver(workspace, opening)) as driver:
        driver.start()
        about = driver.ask({"describe": entry.symbol})
        if any(driver.ask({"describe": caller.symbol}) for caller in callers):
            return None
        if not about:
            raise CannotProbe("take an argument that cannot be built")
        package.fakes = driver.ask({"fakes": True}) if about["lacks"] else {}
    return GoProbing(package, target, entry, opening)


class GoProbing(CompiledProbing):
    def __init__(self, package: Package, target: Target, entry: Entry, opening: Result) -> None:
        super().__init__(package.workspace, target, _built(package), opening)
        self._package = package
        if not (about := self._driver.ask({"describe": entry.symbol})):
            self.close()
            raise CannotProbe("take an argument that cannot be built")
        names = parameter_names(entry, about["columns"])
        parameters = [*map(Parameter, names, map(_shape, about["parameters"]))]
        parameters += [
            Parameter(name, _shape(about[key]), optional=True)
            for key, name in _SEQUENCE.items()
            if about[key]
        ]
        makers = [
            d for each in parameters for n in _names(each.shape) for d in package.index.get(n, ())
        ]
        assert entry.declared
        realistic = texts_for([package.name, entry.symbol, *names])
        self.signature = Signature(
            parameters=tuple(parameters),
            literals=(*literals_near(package.reader, [entry.declared, *makers])[:80], *realistic),
            helpers=private_lines(list(package.functions_in(target.source))),
        )
        head = entry.head(qualifier(package.import_path, package.name))
        self._callee = Callee(entry.symbol, head + about["template"], names, about, package.taken)

    def message(self, call: Call) -> Any:
        given = dict(zip((each.name for each in self.signature.parameters), call, strict=True))
        values = (given.get(name) for name in (*self._callee.names, *_SEQUENCE.values()))
        return [_given(value, "") if value else {} for value in values]

    def read(self, call: Call, result: Result) -> tuple[Observation, Result]:
        outcome = {**result, **{key: result[key] or [] for key in _LISTS}}
        outcome["failure"] = failure = result["failure"] or {}
        own, callee = self._package.import_path, self._callee
        arguments = [*outcome["arguments"], *["..."] * len(callee.names)][: len(callee.names)]
        earlier = [*outcome["setup"], *(callee.names[0] + step for step in outcome["steps"])]
        spelled = plain("; ".join([*earlier, callee.called(arguments).removeprefix("&")]), own)
        if result["kind"] == "unusable":
            return Observation(kind="unusable", call=spelled, gist=result["gist"]), outcome
        said = [f"{label_of(check)} {check['want']}".strip() for check in outcome["checks"]]
        message = [failure[key] for key in ("panic", "error") if key in failure]
        gist = plain(", ".join([*message, *said]), own)
        if _GARBLED.search(gist) or message == [""]:
            return Observation(kind="unusable", call=spelled), outcome
        # Another version may hold the same state in other hidden fields.
        seen = (
            s for s, c in zip(said, outcome["checks"], strict=True) if HIDDEN not in c["got"] + s
        )
        expected = plain(", ".join([*message, *seen]), own)
        # A case that shows a body or a call as well is better than one that shows only a status.
        kinds = (check["label"].partition(" ")[0] for check in outcome["checks"])
        shown = frozenset(-(2**33) - zlib.crc32(kind.encode()) for kind in kinds if kind)
        made = Observation(kind=result["kind"], expected=expected, lines=shown, gist=gist)
        return replace(made, call=spelled), outcome

    def mutated(self, source: str) -> Program | None:
        return replace(self._package, replaced={self._target.source: source}).program()

    def write(self, examples: Sequence[Example]) -> str:
        text = Writer(self._package, self._callee).file(self.titled(examples))
        return str(self._driver.ask({"format": text}).get("text") or text)


def _built(package: Package) -> Program:
    if program := package.program():
        return program
    raise CannotProbe("are in a package that does not build")


def _opening(package: Package, entry: Entry) -> Result:
    assert entry.declared
    code = code_near(entry.declared, package.wider_index)
    own = [name for name, kind in entry.parameters or () if "http.Request" not in kind]
    return {
        "path": package.import_path,
        "module": package.module_path,
        "symbol": entry.symbol,
        "onlyExported": package.only_exported,
        "taken": dict.fromkeys([*package.taken, *own], True),
        "used": dict.fromkeys(re.findall(r"\.(\w+)", package.text), True),
        "near": dict.fromkeys(re.findall(r"\w+", code.lower()), True),
        "keys": keys_in(code, literals_near(package.reader, [entry.declared])),
    }


def _shape(described: Result) -> Shape:
    bounds = described.get("bounds")
    return Shape(
        described["kind"],
        described["name"],
        parts=tuple(map(_shape, described.get("parts", ()))),
        fields=tuple(described.get("fields", ())),
        options=tuple(described.get("options", ())),
        bounds=(bounds[0], bounds[1]) if bounds else None,
    )


@lru_cache(maxsize=20_000)
def _given(value: Value, key: str) -> Result | None:
    """An argument as the driver reads it. None for a field that is left out."""
    shape = value.shape
    if ABSENT in (shape, *shape.parts) and shape.kind != "record":
        return _given(value.parts[0], key) if value.parts else None
    parts = map(_given, value.parts, shape.fields or [""] * len(value.parts))
    way = f"{shape.kind} {shape.name}"
    return {"way": way, "key": key, "data": str(value.data), "parts": [*filter(None, parts)]}


def _names(shape: Shape) -> Iterator[str]:
    """Among them, those of the constructors that build it."""
    yield shape.name
    for part in shape.parts:
        yield from _names(part)
