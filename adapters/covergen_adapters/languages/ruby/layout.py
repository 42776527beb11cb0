"""Moves statements to another depth without changing what their strings hold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from covergen_adapters.languages.ruby.nodes import heredocs, line_span
from covergen_core.api import Document, Node


@dataclass(frozen=True)
class Layout:
    document: Document

    def indent_of(self, node: Node) -> str:
        data = self.document.data
        line = data[data.rfind(b"\n", 0, node.start_byte) + 1 : node.end_byte]
        return line[: len(line) - len(line.lstrip())].decode()

    def moved(self, nodes: Sequence[Node], indent: str) -> str:
        """Whole lines. Neighbours stay together, and a blank line parts the others."""
        text, previous_end = "", None
        for node in nodes:
            start, end = line_span(self.document, node)
            text += "" if previous_end in (None, start) else "\n"
            old = self.indent_of(node)
            lines = self.document.data[start:end].decode().removesuffix("\n").split("\n")
            for number, line in enumerate(lines, self.document.line_at(start)):
                fixed = number in self._fixed_lines or not line
                text += f"{line}\n" if fixed else f"{indent}{line.removeprefix(old)}\n"
            previous_end = end
        return text

    @cached_property
    def _fixed_lines(self) -> set[int]:
        document = self.document
        texts = [match["it"] for match in document.matches("[(string) (regex) (subshell)] @it")]
        texts += [text for start, text in heredocs(document) if "~" not in document.text_of(start)]
        fixed = {line for text in texts for line in document.lines_of(text)[1:]}
        for match in document.matches('((comment) @it (#match? @it "^=begin"))'):
            fixed.update(document.lines_of(match["it"]))
        return fixed
