"""Calls one function through `probe_driver/probe.mjs`, and has its examples written as a spec."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from covergen_adapters.languages.javascript.dialects import dialect_named
from covergen_adapters.languages.javascript.layout import restyled
from covergen_adapters.languages.javascript.nodes import own_nodes, parts
from covergen_adapters.languages.javascript.probing.entries import members_of
from covergen_adapters.languages.javascript.probing.heading import conventions_for, heading
from covergen_adapters.languages.javascript.probing.marking import marked, recording
from covergen_adapters.languages.javascript.probing.modules import Modules
from covergen_adapters.languages.javascript.probing.signatures import Signatures
from covergen_adapters.languages.javascript.probing.writing import Writer
from covergen_adapters.languages.javascript.runtimes import bun_command
from covergen_adapters.languages.probing.driven import Driven
from covergen_adapters.languages.probing.entries import Members
from covergen_adapters.languages.probing.scripted import FOLDER, Check, ScriptedProbing
from covergen_core.api import Channel, Example, Node, Subject, Target, Workspace

_DRIVER = Path(__file__).with_name("probe_driver")
_NODE = ("node", "--experimental-vm-modules", "--no-warnings", "--max-old-space-size=768")
# What JavaScript makes of a wrongly typed or missing value, where another language would crash.
_ACCIDENTS = re.compile(r'NaN|\[object \w+\]|"[^"]*(?:undefined)[^"]*"|Invalid Date')


def prober(subject: Subject, target: Target, workspace: Workspace) -> JavaScriptProbing | None:
    probing = JavaScriptProbing(subject, target, workspace)
    if probing.is_left_to_caller:
        return None
    probing.driver.start()
    return probing


class JavaScriptProbing(ScriptedProbing):
    recording = staticmethod(recording)

    def __init__(self, subject: Subject, target: Target, workspace: Workspace) -> None:
        modules = Modules(workspace, subject)
        module, signatures = modules.at(target.source), Signatures(modules)
        members = Members(modules.reader, module.document, members_of(module, signatures))
        super().__init__(subject, target, workspace, members)
        text, self._marks = marked(module.document)
        self._imports, self._dialect = signatures.imports, dialect_named(subject.dialect)
        conventions = conventions_for(subject, workspace.project, target.spec)
        self._writer = Writer(self._dialect, conventions, target, self.entry, modules.reader.tables)
        self._private = re.findall(r"\b(?:private|protected) (?:readonly )?(\w+)", text)
        function = self.entry.function
        self._means_nan = bool(re.search(r"(?<!is)NaN\b", module.text_of(function)))
        returns = (node for node in own_nodes(function) if node.type == "return_statement")
        self._gives_values = any(map(parts, returns))
        opening = {
            "file": str(workspace.root / target.source),
            "text": text,
            "scope": {n: [str(workspace.root / i.path), i.key] for n, i in self._imports.items()},
            "aliases": modules.aliases,
            "compilerOptions": modules.options,
            "aliasesFrom": self._dialect.aliases,
            "strict": "toMatchObject" not in self._writer.library["like"],
            "mayHaveTerminal": subject.dialect not in ("vitest", "node:test"),
            "scratch": str(workspace.scratch),
            "folder": str(workspace.scratch / FOLDER),
        }
        self.driver = Driven(self._spawn, opening)

    def write(self, examples: Sequence[Example]) -> str:
        subject, target, conventions = self.subject, self.target, self._writer.conventions
        body = self._writer.cases([*self.drafts(examples)], is_indirect=self.is_indirect)
        text = heading(subject, self.workspace.project, self._writer, self._imports, body) + body
        if conventions.style is None:
            return text
        return restyled(subject.tools.parse(target.spec, text), conventions.style).text

    def lines_of(self, marks: Sequence[int]) -> frozenset[int]:
        return frozenset[int]().union(*(self._marks[start] for start in marks))

    def took(self, lines: frozenset[int], branch: Node) -> bool:
        while branch.type in ("else_clause", "statement_block") and parts(branch):
            branch = parts(branch)[0]
        is_chained = branch.type == "if_statement"
        return not (is_chained or lines.isdisjoint(self._marks.get(branch.start_byte, ())))

    def is_accident(self, check: Check) -> bool:
        text = check["text"]
        if check["of"] == "result" and text in ("undefined", "NaN"):
            return not (self._means_nan if text == "NaN" else self._gives_values)
        shows_private = check["of"] in ("look", "result") and any(
            f" {name}: " in text for name in self._private
        )
        return shows_private or bool(_ACCIDENTS.search(text))

    def _spawn(self, env: Mapping[str, str]) -> Channel:
        workspace = self.workspace
        is_bun = self._dialect.runtime == "bun"
        runtime = (*bun_command(workspace.project), "--no-install") if is_bun else _NODE
        script = workspace.install(_DRIVER) / "probe.mjs"
        return workspace.spawn([*runtime, script], env={"NODE_ENV": "test", **env})
