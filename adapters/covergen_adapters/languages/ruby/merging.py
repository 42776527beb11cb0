"""Joins a candidate to its spec, group by group. It only ever inserts into the spec."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from covergen_adapters.languages.ruby.cases import case_nodes, is_group, is_shared, retitle
from covergen_adapters.languages.ruby.layout import Layout
from covergen_adapters.languages.ruby.nodes import (
    METHODS,
    arguments,
    body,
    line_span,
    method_name,
    squeezed,
)
from covergen_adapters.languages.ruby.requires import is_require, requires, with_requires
from covergen_core.api import Document, Edit, MergeError, Node, descendants

_GLOBALS = """
[(class name: (constant) @name) (module name: (constant) @name)
 (assignment left: (constant) @name)] @definition
(program (method name: (identifier) @name) @definition)
"""


def merge(spec: Document, candidate: Document) -> str:
    if not case_nodes(candidate):
        raise MergeError("The reply holds no example.", "Write `it` blocks in an `RSpec.describe`.")
    if candidate.root.has_error and not spec.root.has_error:
        broken = next((n for n in descendants(candidate.root) if n.type == "ERROR"), None)
        where = f" near line {candidate.line_at(broken.start_byte)}" if broken else ""
        raise MergeError(f"The reply is not valid Ruby{where}.", "Send the whole file again.")
    if not spec.text.strip():
        return candidate.text
    spec = spec if spec.text.endswith("\n") else spec.reparse(f"{spec.text}\n")
    candidate = candidate.reparse(_without_clashes(spec, candidate))
    merger = _Merger(spec, candidate, Layout(candidate), [n for _, n in case_nodes(candidate)])
    merged = spec.reparse(spec.edited(merger.join(spec.root, candidate.root)))
    existing = Counter(titles for titles, _ in case_nodes(spec))
    merged = merged.reparse(merged.edited(retitle(merged, existing)))
    return with_requires(merged, map(candidate.text_of, requires(candidate)))


def _without_clashes(spec: Document, candidate: Document) -> str:
    """Constants are global wherever a spec sets them, so one that differs gets another name."""
    known = _globals(spec)
    edits = []
    for name, text in _globals(candidate).items():
        if known.get(name, text) == text:
            continue
        stem, mark = name.rstrip("?!"), name[len(name.rstrip("?!")) :]
        number = 2
        while f"{stem}{number}" in spec.text + candidate.text:
            number += 1
        edits += [
            Edit(node.start_byte, node.end_byte, f"{stem}{number}{mark}")
            for node in descendants(candidate.root)
            if node.type in ("constant", "identifier")
            and candidate.text_of(node) == name
            and not candidate.data[: node.start_byte].endswith((b".", b"::"))
        ]
    return candidate.edited(edits)


def _globals(document: Document) -> dict[str, str]:
    examples = [node.start_byte for _, node in case_nodes(document)]
    return {
        document.text_of(match["name"]): squeezed(document.text_of(node))
        for match in document.matches(_GLOBALS)
        for node in [match["definition"]]
        if not any(node.start_byte <= start < node.end_byte for start in examples)
    }


def _header(document: Document, node: Node) -> str | None:
    """What makes two groups the same one."""
    if node.type == "module":
        return f"module {document.text_of(node.child_by_field_name('name'))}"
    if is_group(document, node):
        return squeezed(", ".join(map(document.text_of, arguments(node))))
    return None


def _helper_name(document: Document, node: Node) -> str | None:
    """The name of a helper that does nothing until it is used."""
    if node.type in METHODS:
        return document.text_of(node.child_by_field_name("name"))
    if method_name(document, node) == "let" or is_shared(document, node):
        return "".join(map(document.text_of, arguments(node)[:1])).strip(":'\"")
    return None


@dataclass(frozen=True)
class _Merger:
    spec: Document
    candidate: Document
    layout: Layout
    examples: Sequence[Node]

    def join(self, ours: Node, theirs: Node) -> Iterator[Edit]:
        """Insertions that put the content of their group into ours."""
        if ours.type != "program" and not body(ours):
            yield self._append(ours, self.layout.moved(body(theirs), self._indent(ours)))
            return
        present = {self._code(self.spec, node) for node in body(ours)}
        tests = [node for node in body(theirs) if self._holds_examples(node)]
        helpers = [
            node
            for node in body(theirs)
            if node not in tests
            and self._code(self.candidate, node) not in present
            and not (theirs.type == "program" and is_require(self.candidate, node))
        ]
        if is_group(self.spec, ours) and not all(map(self._is_harmless, helpers)):
            yield self._append(ours, self._apart(helpers, tests, self._indent(ours)))
            return
        if helpers:
            yield self._add_helpers(ours, helpers)
        for test in tests:
            yield from self._place(ours, test)

    def _place(self, ours: Node, test: Node) -> Iterator[Edit]:
        header = _header(self.candidate, test)
        twins = [n for n in body(ours) if header is not None and _header(self.spec, n) == header]
        if twins and self._is_open(twins[-1]) and self._fits(twins[-1], test):
            yield from self.join(twins[-1], test)
            return
        host = ours if is_group(self.spec, ours) else self._host(ours, test) or ours
        text = self.layout.moved([test], self._indent(host))
        if is_group(self.spec, host):
            text = re.sub(r"(?m)^(\s*)(?:::)?RSpec\.(?=describe|context)", r"\1", text, count=1)
        yield self._append(host, text)

    def _fits(self, twin: Node, test: Node) -> bool:
        """A nested group with set-up of its own is better off beside its namesake than in it."""
        if twin.type == "module" or twin.parent is None or twin.parent.type == "program":
            return True
        theirs = {self._code(self.candidate, node) for node in body(test)}
        examples = [node.start_byte for _, node in case_nodes(self.spec)]
        return all(
            self._code(self.spec, node) in theirs
            for node in body(twin)
            if method_name(self.spec, node) in ("before", "around", "let!", "subject!")
            and not any(node.start_byte <= start < node.end_byte for start in examples)
        )

    def _host(self, ours: Node, test: Node) -> Node | None:
        """The top group for a fragment, or for a group that uses its `let`s."""
        groups = [n for n in descendants(ours) if is_group(self.spec, n) and self._is_open(n)]
        if not groups or test.type == "module":
            return None
        text = self.candidate.text_of(test)
        if not is_group(self.candidate, test) or not re.match(
            r"(::)?RSpec|describe[ (]+[A-Z]", text
        ):
            return groups[0]
        own = {_helper_name(self.candidate, node) for node in descendants(test)}
        used = {self.candidate.text_of(n) for n in descendants(test) if n.type == "identifier"}
        offered = {_helper_name(self.spec, node) for node in body(groups[0])}
        return groups[0] if (used - own) & offered else None

    def _apart(self, helpers: list[Node], tests: list[Node], indent: str) -> str:
        """Set-up that would reach existing examples goes in a group with the new ones alone."""
        inner = f"{indent}  "
        names = {_helper_name(self.candidate, node) for node in helpers} - {None}
        members = body(tests[0]) if len(tests) == 1 and is_group(self.candidate, tests[0]) else []
        shadowed = any(
            _helper_name(self.candidate, node) in names
            or method_name(self.candidate, node).startswith("subject")
            for node in members
        )
        opening = self.candidate.text_of(tests[0]).split("\n")[0]
        if members and not shadowed and opening.endswith(" do"):
            content = f"{self.layout.moved(helpers, inner)}\n{self.layout.moved(members, inner)}"
            return f"{indent}{opening}\n{content}{indent}end\n"
        quote = "'" if self.spec.text.count("'") > self.spec.text.count('"') else '"'
        content = self.layout.moved(sorted(helpers + tests, key=lambda n: n.start_byte), inner)
        return f"{indent}context {quote}with its own set-up{quote} do\n{content}{indent}end\n"

    def _add_helpers(self, ours: Node, helpers: list[Node]) -> Edit:
        for node in helpers:
            if is_shared(self.candidate, node) and not self._is_harmless(node):
                name = _helper_name(self.candidate, node)
                raise MergeError(
                    f"The spec has other shared examples named '{name}'.", "Rename yours."
                )
        text = self.layout.moved(helpers, self._indent(ours))
        examples = [node.start_byte for _, node in case_nodes(self.spec)]
        for node in body(ours):
            if any(node.start_byte <= start < node.end_byte for start in examples):
                offset = line_span(self.spec, node)[0]
                return Edit(offset, offset, f"{text}\n")
        return self._append(ours, text)

    def _append(self, ours: Node, text: str) -> Edit:
        data = self.spec.data
        if ours.type == "program":
            offset = data.find(b"\n__END__\n") + 1 or len(data)
        else:
            offset = data.rfind(b"\n", 0, ours.end_byte) + 1
        parted = data[:offset].endswith(b"\n\n") or (ours.type != "program" and not body(ours))
        return Edit(offset, offset, text if parted else f"\n{text}")

    def _is_harmless(self, helper: Node) -> bool:
        """Whether no existing example can notice the helper."""
        if helper.type in ("class", "module") or (
            helper.type == "assignment" and helper.children[0].type == "constant"
        ):
            return True
        name = _helper_name(self.candidate, helper)
        # Shared examples from another file may use any name.
        borrows = re.search(r"it_behaves_like|include_(examples|context)", self.spec.text)
        if not name or (borrows and not is_shared(self.candidate, helper)):
            return False
        return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", self.spec.text) is None

    def _holds_examples(self, node: Node) -> bool:
        return any(node.start_byte <= case.start_byte < node.end_byte for case in self.examples)

    def _is_open(self, group: Node) -> bool:
        """Whether its `end` has a line to itself, so that lines can go in ahead of it."""
        return self.spec.text_of(group).rsplit("\n", 1)[-1].strip() in ("end", "}")

    def _indent(self, group: Node) -> str:
        if group.type == "program":
            return ""
        members = body(group)
        ours = Layout(self.spec)
        return ours.indent_of(members[0]) if members else f"{ours.indent_of(group)}  "

    @staticmethod
    def _code(document: Document, node: Node) -> str:
        end = line_span(document, node)[1]
        return squeezed(document.data[node.start_byte : end].decode("utf-8", "replace"))
