"""Go's part in `probe`. The driver reads types and writes values through reflection."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from covergen_adapters.languages.compiled.callers import private_lines, waiting_callers
from covergen_adapters.languages.compiled.probing import CompiledProbing, Reading
from covergen_adapters.languages.compiled.program import Answer, Program, Programs
from covergen_adapters.languages.go.probing.building import Package
from covergen_adapters.languages.go.probing.entries import Entry
from covergen_adapters.languages.go.probing.writing import Tables, column_names
from covergen_adapters.languages.go.project.modules import folder_of
from covergen_adapters.languages.go.tree import package_of
from covergen_adapters.languages.probing.hints import texts_for
from covergen_adapters.languages.probing.literals import literals_near
from covergen_adapters.languages.probing.reading import Reader
from covergen_core.api import (
    Call,
    CannotProbe,
    Example,
    Parameter,
    Probing,
    Shape,
    Signature,
    Subject,
    Target,
    Workspace,
)

_PROGRAMS = Programs()
# What fmt prints for a verb that does not suit its argument, or for an address.
_GARBLED = re.compile(r"%!\w?\(|\b0x[0-9a-f]{10,}")


def probe(subject: Subject, target: Target, workspace: Workspace) -> Probing | None:
    outside = package_of(subject.context.import_hint).endswith("_test")
    package = Package(subject, workspace, folder_of(target.source), outside, {})
    entry = next((e for e in package.entries if e.symbol == target.symbol), None)
    if entry is None or entry.parameters is None:
        raise CannotProbe("cannot be called from their spec")
    if (program := _program(package)) is None:
        raise CannotProbe("are in a package that does not build")
    functions = package.functions_in(target.source)
    callers = [functions[caller] for caller in waiting_callers(target, list(functions))]
    answers = program.ask(workspace, [f"{each.symbol} describe" for each in (entry, *callers)])
    about, *of_callers = (each if each and "parameters" in each else None for each in answers)
    if any(of_callers):
        return None
    if about is None:
        raise CannotProbe("take an argument that cannot be built")
    return GoProbing(package, target, program, entry, about)


class GoProbing(CompiledProbing):
    def __init__(
        self, package: Package, target: Target, program: Program, entry: Entry, about: Answer
    ) -> None:
        shapes = [_shape(each["shape"]) for each in about["parameters"]]
        makers = [d for shape in shapes for n in _names(shape) for d in package.index.get(n, ())]
        realistic = texts_for([package.name, entry.symbol, *column_names(entry)])
        reader = Reader(package.subject.language, lambda _, name: package.index.get(name, ()))
        signature = Signature(
            parameters=tuple(map(Parameter, column_names(entry), shapes)),
            literals=(*literals_near(reader, [entry.declared, *makers])[:80], *realistic),
            helpers=private_lines(list(package.functions_in(target.source))),
        )
        super().__init__(package.workspace, target, program, entry.symbol, signature)
        self._package, self._entry, self._about = package, entry, about

    def read(self, answer: Answer, program: Program) -> Reading | None:
        shown = answer.get("shown")
        if not shown:
            return None
        if "panic" in shown and (shown["accident"] or not program.marks[answer["last"]].raises):
            return Reading("unusable", f"panic: {shown['panic']}", {})
        message = shown.get("panic", shown.get("error"))
        gist = ", ".join(shown["results"]) or shown["after"] if message is None else message
        if _GARBLED.search(gist) or not (gist or (message is None and self._about["fails"])):
            return None
        # The driver's list grows as it runs, and only what this call names may count.
        code = " ".join([*shown["arguments"], gist])
        shown["imports"] = {n: path for n, path in shown["imports"].items() if f"{n}." in code}
        return Reading("returned" if message is None else "raised", gist, shown)

    def spelled(self, call: Call, answer: Answer) -> str:
        owner, _, name = self._entry.symbol.rpartition(".")
        arguments = list(answer.get("arguments") or ["..."] * len(call))
        receiver = f"{arguments.pop(0).removeprefix('&')}." if owner else ""
        return f"{receiver}{name}({', '.join(arguments)})"

    def mutated(self, source: str) -> Program | None:
        return _program(replace(self._package, replaced={self._target.source: source}))

    def write(self, examples: Sequence[Example]) -> str:
        rows = [(title, reading.details) for title, reading in self.titled(examples)]
        return Tables(self._package, self._target.spec, self._entry, self._about).file(rows)


def _program(package: Package) -> Program | None:
    texts = [(document.path, document.text) for document in package.documents]
    return _PROGRAMS.get(package.workspace, (texts, package.only_exported), package.build)


def _shape(described: Answer) -> Shape:
    bounds = described.get("bounds")
    return Shape(
        described["kind"],
        described["name"],
        parts=tuple(map(_shape, described.get("parts", ()))),
        options=tuple(described.get("options", ())),
        bounds=(bounds[0], bounds[1]) if bounds else None,
    )


def _names(shape: Shape) -> Iterator[str]:
    """Among them, those of the constructors that build it."""
    yield shape.name
    for part in shape.parts:
        yield from _names(part)
