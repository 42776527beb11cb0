"""Calls one function through `driver/probe.mjs`, and has its examples written as a spec."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from covergen_adapters.languages.javascript.dialects import dialect_named
from covergen_adapters.languages.javascript.layout import restyled
from covergen_adapters.languages.javascript.nodes import FUNCTIONS, is_typescript, own_nodes, parts
from covergen_adapters.languages.javascript.probing.calls import CallText
from covergen_adapters.languages.javascript.probing.entries import Entry, entry_for, private_lines
from covergen_adapters.languages.javascript.probing.heading import conventions_for, heading
from covergen_adapters.languages.javascript.probing.libraries import LIBRARIES
from covergen_adapters.languages.javascript.probing.marking import marked
from covergen_adapters.languages.javascript.probing.modules import Module, Modules
from covergen_adapters.languages.javascript.probing.signatures import Signatures, constructor_of
from covergen_adapters.languages.javascript.probing.writing import Writer
from covergen_adapters.languages.javascript.runtimes import bun_command
from covergen_adapters.languages.probing.calls import KnownCalls
from covergen_adapters.languages.probing.driven import Driven, Result
from covergen_adapters.languages.probing.examples import signature_of
from covergen_adapters.languages.probing.literals import literals_near
from covergen_adapters.languages.probing.results import with_sort
from covergen_core.api import (
    Call,
    CannotProbe,
    Channel,
    Example,
    Node,
    Observation,
    Signature,
    Subject,
    Target,
    Workspace,
    descendants,
)

_DRIVER = Path(__file__).with_name("probe_driver")
_NODE = ("node", "--experimental-vm-modules", "--no-warnings", "--max-old-space-size=768")
# What JavaScript makes of a wrongly typed or missing value, where another language would crash.
_ACCIDENTS = re.compile(r'NaN|\[object \w+\]|"[^"]*(?:undefined)[^"]*"|Invalid Date')


def prober(subject: Subject, target: Target, workspace: Workspace) -> JavaScriptProbing | None:
    modules = Modules(workspace, subject)
    signatures = Signatures(modules)
    entry = entry_for(modules.at(target.source), target, signatures)
    if entry is None:
        raise CannotProbe("have no public caller whose arguments can be built")
    lines = modules.at(target.source).document.lines_of(entry.function)
    if entry.through and any(line in lines for line in target.elsewhere):
        return None  # The caller is a target too, and its examples take in this one's lines.
    return JavaScriptProbing(subject, target, workspace, modules, signatures, entry)


class JavaScriptProbing:
    compiles = False
    # The driver finds each call that reads the clock, and calls it unusable.
    shifts_clock = True

    def __init__(
        self,
        subject: Subject,
        target: Target,
        workspace: Workspace,
        modules: Modules,
        signatures: Signatures,
        entry: Entry,
    ) -> None:
        module = modules.at(target.source)
        text, self._marks = marked(module.document)
        self._subject, self._target, self._workspace = subject, target, workspace
        self._entry, self._imports = entry, signatures.imports
        self._dialect = dialect_named(subject.dialect)
        self._conventions = conventions_for(subject, workspace.project, target.spec)
        self._means_nan = bool(re.search(r"(?<!is)NaN\b", module.text_of(entry.function)))
        self._gives_values = _gives_values(entry.function)
        self.signature = _signature(
            KnownCalls(module.reader, workspace.project, subject.tools, module.document),
            module,
            entry,
            target,
        )
        opening = {
            "file": str(workspace.root / target.source),
            "text": text,
            "scope": {n: [str(workspace.root / i.path), i.key] for n, i in self._imports.items()},
            "aliases": modules.aliases,
            "compilerOptions": modules.options,
            "aliasesFrom": self._dialect.aliases,
            "strict": not LIBRARIES[self._conventions.library].matches_partly,
            "scratch": str(workspace.scratch),
        }
        self._driver = Driven(self._spawn, opening)
        self._driver.start()

    def observe(
        self, calls: Sequence[Call], *, source: str | None = None, afresh: bool = False
    ) -> list[Observation]:
        entry = self._entry
        asked = [CallText.of(entry, c).message if entry.accepts(c) else None for c in calls]
        return [*map(self._observation, calls, self._driver.call(asked, source, afresh=afresh))]

    def write(self, examples: Sequence[Example]) -> str:
        subject, target, conventions = self._subject, self._target, self._conventions
        writer = Writer(self._dialect, conventions, target, self._entry, self._marks)
        text = writer.spec(heading(subject, conventions, target, self._imports), examples)
        if conventions.style is None:
            return text
        return restyled(subject.tools.parse(target.spec, text), conventions.style).text

    def close(self) -> None:
        self._driver.close()

    def _spawn(self, env: Mapping[str, str]) -> Channel:
        workspace = self._workspace
        is_bun = self._dialect.runtime == "bun"
        runtime = (*bun_command(workspace.project), "--no-install") if is_bun else _NODE
        script = workspace.install(_DRIVER) / "probe.mjs"
        return workspace.spawn([*runtime, script], env={"NODE_ENV": "test", **env})

    def _observation(self, call: Call, result: Result) -> Observation:
        lines = frozenset[int]().union(*(self._marks[n].lines for n in result.get("marks", ())))
        expected = result.get("expected", {})
        text = expected.get("text", "")
        is_accident = _ACCIDENTS.search(text) and not (text == "NaN" and self._means_nan)
        shows_nothing = text == "undefined" and not self._gives_values
        code = CallText.of(self._entry, call).code()
        if result["kind"] == "unusable" or is_accident or shows_nothing:
            return Observation(kind="unusable", lines=lines, call=code, gist=result.get("gist", ""))
        gist = f"{expected['name']}: {json.loads(text)}" if result["kind"] == "raised" else text
        seen = Observation(
            kind=result["kind"], expected=json.dumps(expected), lines=lines, call=code, gist=gist
        )
        return with_sort(seen, call, text)


def _gives_values(function: Node) -> bool:
    return any(node.type == "return_statement" and parts(node) for node in own_nodes(function))


def _signature(known: KnownCalls, module: Module, entry: Entry, target: Target) -> Signature:
    owner, _, name = entry.title.removeprefix("new ").rpartition(".")
    starts = [*_function_of(module, target), entry.function]
    if entry.receiver:
        constructors = (constructor_of(each) for each in module.find(owner))
        starts += [node for home, node in constructors if node and home is module]
    found = signature_of(
        name,
        entry.parameters,
        literals_near(module.reader, [(module.document, node) for node in starts]),
        known.of(name),
        known.of(owner) if entry.receiver else None,
        is_typed=is_typescript(target.spec),
    )
    return replace(found, helpers=private_lines(module), through=entry.through)


def _function_of(module: Module, target: Target) -> Iterator[Node]:
    document = module.document
    functions = (node for node in descendants(document.root) if node.type in FUNCTIONS)
    yield from [node for node in functions if target.lines[0] in document.lines_of(node)][:1]
