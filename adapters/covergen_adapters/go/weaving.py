"""Puts many mutants into one build, each as a copy of its function.

A copy compiles wherever the mutant alone would, whatever the types are. The original hands over
to it on entry when the switch names it. The switch is a file, so a test's variables and
arguments are the same with a mutant on and off.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from covergen_adapters.languages.go.operators import OPERATORS
from covergen_adapters.languages.go.support import with_support
from covergen_adapters.languages.go.tree import field, parameters
from covergen_core.api import Document, Edit, Node

# One frame deeper, these would behave otherwise.
_FRAME_SENSITIVE = re.compile(rb"\brecover\(\)|\bruntime\.(Caller|Stack)|\bdebug\.Stack")


@dataclass(frozen=True)
class Woven:
    text: str
    lines: Mapping[int, range]
    """The lines of each mutant's copy, by its number."""


def function_around(document: Document, edit: Edit) -> Node | None:
    """The function that a mutant is in, if it can be woven."""
    for node in document.root.named_children:
        body = node.child_by_field_name("body")
        if body and body.start_byte < edit.start and edit.end < body.end_byte:
            # A recover in a function literal is as deep in the copy as it was before.
            code = document.data[body.start_byte : body.end_byte]
            code = re.sub(rb"defer func\(\) \{[^{}]*?recover\(\)", b"", code)
            return None if node.has_error or _FRAME_SENSITIVE.search(code) else node
    return None


def outputs_near(document: Document, edit: Edit) -> Iterator[Edit]:
    """The output mutants of the same function. A test that misses one is tried on the others."""
    function = function_around(document, edit)
    for operator in OPERATORS if function else ():
        for match in document.matches(operator.query, function):
            for change in operator.rewrite(document, match):
                texts = (change.replacement, change.tripwire) if change.role != "logic" else ()
                for text in filter(None, texts):
                    yield Edit(change.node.start_byte, change.node.end_byte, text)


def weave(document: Document, mutants: Mapping[int, Edit], calls: str, switch: str | None) -> Woven:
    """Only one file of a package is given `switch`, and with it the support for `calls`."""
    entries, copies = [], {}
    for number, edit in mutants.items():
        function = function_around(document, edit)
        body = function.child_by_field_name("body") if function else None
        assert function is not None and body is not None
        signature, call = _signature(document, function, f"covergenMutant{number}")
        leave = f"return {call}" if field(document, function, "result") else f"{call}; return"
        at = body.start_byte + 1
        entries.append(Edit(at, at, f'if covergenOn() == "{number}" {{ {leave} }};'))
        before, after = (
            document.data[body.start_byte : edit.start],
            document.data[edit.end : body.end_byte],
        )
        copies[number] = f"\n{signature} {before.decode()}{edit.text}{after.decode()}\n"
    if switch is None:
        text = document.edited(entries)
    else:
        template = Path(__file__).with_name("switch.go.txt").read_text(encoding="utf-8")
        text = with_support(document, entries, calls)
        text += template.replace('"SWITCH"', json.dumps(switch, ensure_ascii=False))
    lines, line = {}, text.count("\n") + 1
    for number, copy in copies.items():
        lines[number] = range(line + 1, line + copy.count("\n"))
        line += copy.count("\n")
    return Woven(text + "".join(copies.values()), lines)


def _signature(document: Document, function: Node, name: str) -> tuple[str, str]:
    """How the copy is declared, and how the original calls it."""

    def named(part: str) -> list[tuple[str, str]]:
        found = parameters(document, function.child_by_field_name(part))
        return [(label, kind) for label, kind in found if label not in ("", "_")]

    receiver, taken = named("receiver"), named("parameters")
    types = [label for label, _ in named("type_parameters")]
    head = f"{field(document, function, 'receiver')} " if receiver else ""
    declared = ", ".join(f"{label} {kind}" for label, kind in taken)
    passed = ", ".join(label + "..." * kind.startswith("...") for label, kind in taken)
    generic, result = (field(document, function, part) for part in ("type_parameters", "result"))
    callee = (f"{receiver[0][0]}." if receiver else "") + name
    callee += f"[{', '.join(types)}]" if types else ""
    return f"func {head}{name}{generic}({declared}) {result}", f"{callee}({passed})"
