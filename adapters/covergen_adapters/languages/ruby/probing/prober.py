"""Calls one method through `probe_driver/probe.rb`, and has its examples written as a spec."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from covergen_adapters.languages.probing.driven import Driven
from covergen_adapters.languages.probing.entries import Members
from covergen_adapters.languages.probing.phrases import opens_on
from covergen_adapters.languages.probing.reading import Reader
from covergen_adapters.languages.probing.scripted import FOLDER, ScriptedProbing
from covergen_adapters.languages.ruby.probing.entries import members_of
from covergen_adapters.languages.ruby.probing.habits import minitest_style
from covergen_adapters.languages.ruby.probing.signatures import Signatures
from covergen_adapters.languages.ruby.probing.styles import RSpecStyle, Style
from covergen_adapters.languages.ruby.probing.values import quoted
from covergen_adapters.languages.ruby.rakefile import rake_test
from covergen_adapters.languages.ruby.toolchain import can_fork, ruby_command
from covergen_core.api import (
    CannotProbe,
    Channel,
    Document,
    Edit,
    Example,
    Node,
    Subject,
    Target,
    Workspace,
)

_DRIVER = Path(__file__).with_name("probe_driver")
_FROZEN = "# frozen_string_literal: true"
_LIBRARIES = {"Dir.mktmpdir": "tmpdir", "StringIO.new": "stringio"}
_MINITEST = "minitest"
"""The dialect that is not RSpec's."""


def prober(subject: Subject, target: Target, workspace: Workspace) -> RubyProbing | None:
    if workspace.project.uses_services:
        # A model's plainest method may write to the database.
        raise CannotProbe("are in a repo that uses services")
    driver = _driver(subject, target, workspace)
    with ExitStack() as unless_kept:
        unless_kept.callback(driver.close)
        driver.start()
        probing = RubyProbing(subject, target, workspace, driver)
        if probing.is_left_to_caller:
            return None
        unless_kept.pop_all()
    return probing


class RubyProbing(ScriptedProbing):
    def __init__(self, subject: Subject, target: Target, workspace: Workspace, driver: Driven):
        @cache
        def parsed(path: str) -> Document:
            return subject.tools.parse(path, (workspace.root / path).read_bytes())

        def read(reported: str) -> Document | None:
            path = workspace.relative(reported)
            return parsed(path) if path and path in workspace.project.files else None

        self.driver, self._parsed = driver, parsed
        reader, document = Reader(subject.language), parsed(target.source)
        described = driver.ask({"describe": True})
        found = members_of(
            document, described.get("methods", []), Signatures(reader, described, read)
        )
        super().__init__(subject, target, workspace, Members(reader, document, found))

    @staticmethod
    def recording(source: Document, out: str) -> str:
        recorder = _DRIVER.with_name("recorder.rb").read_text(encoding="utf-8")
        return source.text + recorder.replace("(OUT", f"({quoted(out)}")

    def took(self, lines: frozenset[int], branch: Node) -> bool:
        if branch.type == "return":
            is_early = bool(branch.parent and branch.parent.next_named_sibling)
            return is_early and -self.document.line_at(branch.start_byte) in lines
        return branch.type in ("then", "else") and opens_on(self.document, lines, branch)

    def write(self, examples: Sequence[Example]) -> str:
        entry, target, document = self.entry, self.target, self.document
        style: Style = RSpecStyle()
        if self.subject.dialect == _MINITEST:
            style = minitest_style(self.workspace.project, target.spec, entry.owner, self._parsed)
        title = entry.title + f", by way of {target.symbol.rpartition('.')[2]}" * self.is_indirect
        group = style.group(entry.owner, title, [*self.drafts(examples)])
        needed = "".join(f'require "{name}"\n' for use, name in _LIBRARIES.items() if use in group)
        frozen = _FROZEN if _FROZEN in document.text else ""
        text = "\n\n".join(filter(None, (frozen, needed + self.subject.context.import_hint, group)))
        return _single_quoted(document.reparse(text)) if _likes_single_quotes(document) else text


def _driver(subject: Subject, target: Target, workspace: Workspace) -> Driven:
    def spawn(env: Mapping[str, str]) -> Channel:
        script = workspace.install(_DRIVER) / "probe.rb"
        return workspace.spawn([*ruby_command(workspace.project), "-EUTF-8", script], env=env)

    is_minitest = subject.dialect == _MINITEST
    opening = {
        "file": str(workspace.root / target.source),
        "root": str(workspace.root),
        "spec": str(workspace.root / target.spec),
        "folder": str(workspace.scratch / FOLDER),
        "requires": subject.context.import_hint,
        "fork": can_fork(),
        "load_path": rake_test(workspace.project, subject.tools).libs if is_minitest else None,
    }
    return Driven(spawn, opening)


def _likes_single_quotes(source: Document) -> bool:
    strings = [source.text_of(match["it"]) for match in source.matches("(string) @it")]
    plain = [text[0] for text in strings if not re.search(r"""[\\#'"]""", text[1:-1])]
    return plain.count("'") > plain.count('"')


def _single_quoted(spec: Document) -> str:
    strings = (match["it"] for match in spec.matches("(string) @it"))
    return spec.edited(
        Edit(node.start_byte, node.end_byte, f"'{inside}'")
        for node in strings
        if not re.search(r"[\\']", inside := spec.text_of(node)[1:-1].replace('\\"', '"'))
    )
