"""Calls one method through `probe_driver/probe.rb`, and has its examples written as a spec."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from covergen_adapters.languages.probing.calls import KnownCalls
from covergen_adapters.languages.probing.driven import Driven, Result
from covergen_adapters.languages.probing.examples import signature_of
from covergen_adapters.languages.probing.literals import literals_near
from covergen_adapters.languages.probing.reading import Reader
from covergen_adapters.languages.probing.results import with_sort
from covergen_adapters.languages.ruby.probing.entries import Entry, entry_for, methods_of
from covergen_adapters.languages.ruby.probing.habits import minitest_style
from covergen_adapters.languages.ruby.probing.signatures import Signatures
from covergen_adapters.languages.ruby.probing.styles import RSpecStyle, Style
from covergen_adapters.languages.ruby.probing.writing import Writer
from covergen_adapters.languages.ruby.rakefile import rake_test
from covergen_adapters.languages.ruby.toolchain import can_fork, ruby_command
from covergen_core.api import (
    Call,
    CannotProbe,
    Channel,
    Document,
    Example,
    Observation,
    Signature,
    Subject,
    Target,
    Workspace,
)

_DRIVER = Path(__file__).with_name("probe_driver")
_MINITEST = "minitest"
"""The dialect that is not RSpec's."""


def prober(subject: Subject, target: Target, workspace: Workspace) -> RubyProbing | None:
    if workspace.project.uses_services:
        # A model's plainest method may write to the database.
        raise CannotProbe("are in a repo that uses services")

    @cache
    def parsed(path: str) -> Document:
        return subject.tools.parse(path, (workspace.root / path).read_bytes())

    def read(reported: str) -> Document | None:
        path = workspace.relative(reported)
        return parsed(path) if path and path in workspace.project.files else None

    document, driver = parsed(target.source), _driver(subject, target, workspace)
    reader = Reader(subject.language)
    with ExitStack() as unless_kept:
        unless_kept.callback(driver.close)
        driver.start()
        described = driver.ask({"describe": True})
        public, classes = described.get("methods", []), described.get("classes", [])
        entry = entry_for(
            document, target, public, lambda owner: Signatures(reader, classes, read, owner)
        )
        if entry is None:
            raise CannotProbe("have no public caller whose arguments can be built")
        lines = document.lines_of(entry.method)
        if not entry.is_target and any(line in lines for line in target.elsewhere):
            return None  # The caller is a target too, and its examples take in this one's lines.
        spans = map(document.lines_of, methods_of(document))
        hidden = (span for span in spans if span.start not in {each["line"] for each in public})
        symbols = (d.symbol for d in subject.language.definitions(document) if d.lines == lines)
        signature = replace(
            _signature(
                KnownCalls(reader, workspace.project, subject.tools, document),
                document,
                entry,
                target,
            ),
            helpers=frozenset(line for span in hidden for line in span),
            through=None if entry.is_target else next(symbols, None),
        )
        unless_kept.pop_all()
    style: Style = RSpecStyle()
    if subject.dialect == _MINITEST:
        style = minitest_style(workspace.project, target.spec, entry.owner, parsed)
    writer = Writer(document, target, entry, style)
    return RubyProbing(signature, driver, writer, subject.context.import_hint)


@dataclass(frozen=True)
class RubyProbing:
    signature: Signature
    driver: Driven
    writer: Writer
    requires: str
    compiles: bool = False
    shifts_clock: bool = True
    """The driver finds each call that reads the clock, and calls it unusable."""

    def observe(
        self, calls: Sequence[Call], *, source: str | None = None, afresh: bool = False
    ) -> list[Observation]:
        entry = self.writer.entry
        asked = [
            {"held": entry.held(call), "code": entry.code(call, "held"), "assigns": entry.assigns}
            for call in calls
        ]
        codes = (entry.code(call, entry.held(call)) for call in calls)
        return [*map(_observation, calls, codes, self.driver.call(asked, source, afresh=afresh))]

    def write(self, examples: Sequence[Example]) -> str:
        return self.writer.spec(self.requires, examples)

    def close(self) -> None:
        self.driver.close()


def _driver(subject: Subject, target: Target, workspace: Workspace) -> Driven:
    def spawn(env: Mapping[str, str]) -> Channel:
        script = workspace.install(_DRIVER) / "probe.rb"
        return workspace.spawn([*ruby_command(workspace.project), "-EUTF-8", script], env=env)

    is_minitest = subject.dialect == _MINITEST
    opening = {
        "file": str(workspace.root / target.source),
        "root": str(workspace.root),
        "spec": str(workspace.root / target.spec),
        "requires": subject.context.import_hint,
        "fork": can_fork(),
        "load_path": rake_test(workspace.project, subject.tools).libs if is_minitest else None,
    }
    return Driven(spawn, opening)


def _observation(call: Call, code: str, result: Result) -> Observation:
    expected = json.dumps(result["expected"]) if "expected" in result else ""
    lines = frozenset(result.get("marks", ()))
    gist = result.get("gist") or result.get("expected", {}).get("text", "")
    seen = Observation(kind=result["kind"], expected=expected, lines=lines, call=code, gist=gist)
    return with_sort(seen, call, gist)


def _signature(known: KnownCalls, document: Document, entry: Entry, target: Target) -> Signature:
    own = (node for node in methods_of(document) if target.lines[0] in document.lines_of(node))
    starts = [*own, entry.method, *filter(None, [entry.constructor])]
    made = known.of(entry.owner.rpartition("::")[2])
    return signature_of(
        entry.name,
        entry.parameters,
        literals_near(known.reader, [(document, node) for node in starts]),
        made if entry.name == "new" else known.of(entry.name),
        made if entry.receiver else None,
    )
