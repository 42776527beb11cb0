"""Rust's part in `probe`. Types are read from the source, and results through `Debug`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from covergen_adapters.languages.probing.callers import waiting_callers
from covergen_adapters.languages.probing.compiled import CompiledProbing, built, signature_of
from covergen_adapters.languages.probing.driven import Result
from covergen_adapters.languages.probing.entries import refuse_plain_storing
from covergen_adapters.languages.probing.programs import Program, program_for
from covergen_adapters.languages.probing.reading import Reader
from covergen_adapters.languages.probing.shapes import filled
from covergen_adapters.languages.probing.titles import names_taken
from covergen_adapters.languages.rust.probing.building import Source
from covergen_adapters.languages.rust.probing.checks import check_of
from covergen_adapters.languages.rust.probing.code import words_of, written
from covergen_adapters.languages.rust.probing.writing import module_of
from covergen_adapters.languages.rust.project.modules import Crates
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

_ACCIDENT = re.compile(r"attempt to |index out of bounds|called `")


def probe(subject: Subject, target: Target, workspace: Workspace) -> Probing | None:
    crates = Crates(workspace.root, subject.tools)
    home = next(crates.homes(target.source), None)
    if home is None or not home[0].harness:
        raise CannotProbe("cannot be called from their spec")
    source = Source(subject, workspace, crates, *home)
    spans = [each.member.document.lines_of(each.member.node) for each in source.callees]
    if any(caller.lines in spans for caller in waiting_callers(target, source.functions)):
        return None
    for number, callee in enumerate(source.callees):
        is_named = callee.member.item.name == target.symbol.rpartition(".")[2]
        if is_named and any(line in target.lines for line in spans[number]):
            return RustProbing(source, target, number)
    raise CannotProbe("take an argument that cannot be built")


class RustProbing(CompiledProbing):
    def __init__(self, source: Source, target: Target, number: int) -> None:
        callee, index = source.callees[number], source.crate.index
        reader = Reader(source.subject.language, lambda _, name: index.get(name, ()))
        self.place = place = callee.member.document, callee.member.node
        refuse_plain_storing(reader, place, target)
        self.signature = signature_of(reader, place, callee.parameters, source.functions)
        super().__init__(source.workspace, target, built(_program(source)), {})
        self._source, self._callee, self._number = source, callee, number

    def message(self, call: Call) -> str | None:
        # A value that was made for another text of the source may mean something else here.
        if [value and value.shape for value in call] != [p.shape for p in self._callee.parameters]:
            return None
        words = (word for value in call if value for word in words_of(value))
        return " ".join([str(self._number), *words])

    def read(self, call: Call, result: Result) -> tuple[Observation, Result]:
        spelled = filled(self._callee.template, [written(value) for value in call if value])
        seen, shown = Observation(kind="unusable", call=spelled), result["shown"]
        if not shown:
            return replace(seen, gist="hang" * result["hang"]), {}
        if "panic" in shown:
            message = (shown["panic"] or "").partition("\n")[0]
            if not (message and self._is_meant(shown)) or _ACCIDENT.match(message):
                return replace(seen, gist=f"panic: {message}"), {}
            return replace(seen, kind="raised", expected=message, gist=message), {"panic": message}
        given, inner = shown["result"], shown["result"]["inner"]
        is_bare = (inner["shown"] if inner and inner["side"] == "Ok" else given)["type"] == "()"
        wanted = {} if given["type"] == "()" else {"result": given}
        wanted |= {"after": shown["after"]} if is_bare and self._callee.changed else {}
        checks = {name: check_of(self._source.crate, each) for name, each in wanted.items()}
        usable = {name: check for name, check in checks.items() if check}
        if not usable or (len(usable) < len(checks) and "result" not in usable):
            return seen, {}
        codes = {name: check.code for name, check in usable.items()}
        seen = replace(seen, expected=" ".join(codes.values()), gist=[*usable.values()][-1].gist)
        codes |= {} if "result" in codes else {"outcome": "updates its state"}
        return replace(
            seen, kind="raised" if inner and inner["side"] == "Err" else "returned"
        ), codes

    def mutated(self, source: str) -> Program | None:
        return _program(self._source, source)

    def write(self, examples: Sequence[Example]) -> str:
        subject, name = self._source.subject, self._callee.title
        titled = self.titled(
            examples, written, names_taken(subject, self._target, self._workspace, name)
        )
        cases = [
            (title, e.call, details) for e, (title, details) in zip(examples, titled, strict=True)
        ]
        return module_of(self._source.crate, self._callee, cases)

    def _is_meant(self, panic: Result) -> bool:
        """Only the code's own `panic!` or `assert!` is behaviour."""
        return any(
            mark.raises and panic["line"] in mark.lines and mark.source.endswith(panic["file"])
            for mark in self._marks
        )


def _program(source: Source, mutated: str | None = None) -> Program | None:
    texts = [(document.path, document.text) for document in source.crate.documents.values()]
    build = partial(source.build, mutated=mutated)
    return program_for(source.workspace, (texts, source.path, mutated), build)
