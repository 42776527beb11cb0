"""Writes examples as cases, each named for its result and the condition behind it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from covergen_adapters.languages.probing.hints import shortened
from covergen_adapters.languages.ruby.nodes import parts
from covergen_adapters.languages.ruby.probing.entries import Entry
from covergen_adapters.languages.ruby.probing.styles import Draft, Style
from covergen_core.api import Document, Edit, Example, Target, descendants

_FROZEN = "# frozen_string_literal: true"
_LONGEST_PART = 45


@dataclass(frozen=True)
class Writer:
    document: Document
    target: Target
    entry: Entry
    style: Style

    def spec(self, requires: str, examples: Sequence[Example]) -> str:
        entry = self.entry
        title = f"{'#' if entry.receiver or entry.owner == 'Object' else '.'}{entry.name}"
        if not entry.is_target:
            title += f", by way of {self.target.symbol.rpartition('.')[2]}"
        group = self.style.group(entry.owner, title, [*map(self._draft, examples)])
        frozen = _FROZEN if _FROZEN in self.document.text else ""
        text = "\n\n".join(filter(None, (frozen, requires, group)))
        return _single_quoted(self.document.reparse(text)) if self._likes_single_quotes() else text

    def _draft(self, example: Example) -> Draft:
        entry, call = self.entry, example.call
        expected = json.loads(example.observation.expected)
        held, view = entry.held(call), expected.get("view", "")
        code, setup = entry.code(call, held), []
        if example.observation.kind == "raised":
            outcome = f"raises {expected['text']}"
        elif expected["of_held"]:
            outcome, code = "updates the object", f"object{view}"
            setup = [f"object = {held}", entry.code(call, "object")]
        else:
            outcome = f"returns {shortened(expected['text'], _LONGEST_PART)}"
            code = f"({code}){view}" if view and not entry.name[0].isalpha() else f"{code}{view}"
        given = ", ".join(entry.arguments(call)[0]) or _made_from(held, entry.owner)
        reason = [
            f"for {shortened(given, _LONGEST_PART)}" if given else "",
            *self._conditions(example),
        ]
        title = f"{outcome} {reason[-1]}".strip().replace('"', "'")
        raises = example.observation.kind == "raised"
        return Draft(title=title, setup=setup, code=code, raises=raises, expected=expected)

    def _conditions(self, example: Example) -> Iterator[str]:
        """Those of the branches that this example was the first to take."""
        document = self.document
        for node in descendants(document.root):
            test, branch = (
                node.child_by_field_name("condition"),
                node.child_by_field_name("consequence"),
            )
            line = document.line_at(node.start_byte) if test else 0
            if (
                not test
                or line not in self.target.lines
                or len(document.text_of(test)) > _LONGEST_PART
            ):
                continue
            if node.type in ("if_modifier", "unless_modifier"):
                is_taken = (
                    document.text_of(node).startswith("return") and -line in example.new_lines
                )
                is_taken = is_taken and node.next_named_sibling is not None
            else:
                first = {document.line_at(each.start_byte) for each in parts(branch)[:1]} - {line}
                is_taken = bool(first & example.new_lines)
            if is_taken:
                word = "unless" if node.type.startswith("unless") else "when"
                yield f"{word} {shortened(document.text_of(test), _LONGEST_PART)}"

    def _likes_single_quotes(self) -> bool:
        strings = [self.document.text_of(m["it"]) for m in self.document.matches("(string) @it")]
        plain = [text[0] for text in strings if not re.search(r"""[\\#'"]""", text[1:-1])]
        return plain.count("'") > plain.count('"')


def _made_from(receiver: str, owner: str) -> str:
    constructed = re.fullmatch(r"[\w:]+\.new\((.*)\)", receiver)
    return constructed[1] if constructed else "" if owner in receiver else receiver


def _single_quoted(spec: Document) -> str:
    strings = (match["it"] for match in spec.matches("(string) @it"))
    return spec.edited(
        Edit(node.start_byte, node.end_byte, f"'{inside}'")
        for node in strings
        if not re.search(r"[\\']", inside := spec.text_of(node)[1:-1])
    )
