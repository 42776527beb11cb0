"""Joins a candidate to its spec, group by group. It only ever inserts into the spec."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from covergen_adapters.languages.ruby.cases import (
    case_nodes,
    is_group,
    is_rspec,
    is_shared,
    retitle,
)
from covergen_adapters.languages.ruby.clashes import (
    VISIBILITY,
    code_of,
    helper_name,
    is_harmless,
    without_clashes,
)
from covergen_adapters.languages.ruby.layout import Layout
from covergen_adapters.languages.ruby.nodes import (
    SCOPES,
    arguments,
    body,
    line_span,
    method_name,
    squeezed,
)
from covergen_adapters.languages.ruby.requires import is_require, requires, with_requires
from covergen_core.api import Document, Edit, MergeError, Node, descendants


def merge(spec: Document, candidate: Document) -> str:
    if not case_nodes(candidate):
        raise MergeError("The reply holds no example.", "Send a whole test file.")
    if candidate.root.has_error and not spec.root.has_error:
        broken = next((n for n in descendants(candidate.root) if n.type == "ERROR"), None)
        where = f" near line {candidate.line_at(broken.start_byte)}" if broken else ""
        raise MergeError(f"The reply is not valid Ruby{where}.", "Send the whole file again.")
    if not spec.text.strip():
        return candidate.text
    spec = spec if spec.text.endswith("\n") else spec.reparse(f"{spec.text}\n")
    candidate = candidate.reparse(without_clashes(spec, candidate))
    new, old = ([node for _, node in case_nodes(each)] for each in (candidate, spec))
    merger = _Merger(spec, candidate, Layout(candidate), new, old)
    merged = spec.reparse(spec.edited(merger.join(spec.root, candidate.root)))
    existing = Counter(titles for titles, _ in case_nodes(spec))
    merged = merged.reparse(merged.edited(retitle(merged, existing)))
    return with_requires(merged, map(candidate.text_of, requires(candidate)))


def _header(document: Document, node: Node) -> str | None:
    """What makes two groups the same one."""
    if node.type in SCOPES:
        return f"{node.type} {document.text_of(node.child_by_field_name('name'))}"
    if is_group(document, node):
        return squeezed(", ".join(map(document.text_of, arguments(node))))
    return None


@dataclass(frozen=True)
class _Merger:
    spec: Document
    candidate: Document
    layout: Layout
    examples: Sequence[Node]
    existing: Sequence[Node]

    def join(self, ours: Node, theirs: Node) -> Iterator[Edit]:
        """Insertions that put the content of their group into ours."""
        if ours.type != "program" and not body(ours):
            yield self._append(ours, self.layout.moved(body(theirs), self._indent(ours)))
            return
        present = {code_of(self.spec, node) for node in body(ours)}
        tests = [node for node in body(theirs) if self._holds_examples(node)]
        helpers = [
            node
            for node in body(theirs)
            if node not in tests
            and code_of(self.candidate, node) not in (*present, *VISIBILITY)
            and not (theirs.type == "program" and is_require(self.candidate, node))
        ]
        if is_group(self.spec, ours) and not all(
            is_harmless(self.spec, self.candidate, helper) for helper in helpers
        ):
            yield self._append(ours, self._apart(helpers, tests, self._indent(ours)))
            return
        added = [self._add_helpers(ours, helpers)] if helpers else []
        placed = [edit for test in tests for edit in self._place(ours, test)]
        yield from [*placed, *added] if ours.type == "class" else [*added, *placed]

    def _place(self, ours: Node, test: Node) -> Iterator[Edit]:
        header = _header(self.candidate, test)
        twins = [n for n in body(ours) if header is not None and _header(self.spec, n) == header]
        if twins and self._is_open(twins[-1]) and self._fits(twins[-1], test):
            yield from self.join(twins[-1], test)
            return
        is_inside = ours.type == "class" or is_group(self.spec, ours)
        host = ours if is_inside else self._host(ours, test) or ours
        text = self.layout.moved([test], self._indent(host))
        if is_group(self.spec, host):
            text = re.sub(r"(?m)^(\s*)(?:::)?RSpec\.(?=describe|context)", r"\1", text, count=1)
        yield self._append(host, text)

    def _fits(self, twin: Node, test: Node) -> bool:
        """A nested group with set-up of its own is better off beside its namesake than in it."""
        if twin.type in SCOPES or twin.parent is None or twin.parent.type == "program":
            return True
        theirs = {code_of(self.candidate, node) for node in body(test)}
        return all(
            code_of(self.spec, node) in theirs
            for node in body(twin)
            if method_name(self.spec, node) in ("before", "around", "let!", "subject!")
            and not self._has_cases(node)
        )

    def _host(self, ours: Node, test: Node) -> Node | None:
        """The top group for a fragment, or for a group that uses its `let`s."""
        groups = [n for n in descendants(ours) if is_group(self.spec, n) and self._is_open(n)]
        if test.type in (*SCOPES, "method"):
            return None
        if not groups:
            classes = (n for n in descendants(ours) if n.type == "class" and self._is_open(n))
            tested = (n for n in classes if any(map(self._has_cases, body(n))))
            return None if is_group(self.candidate, test) else next(tested, None)
        text = self.candidate.text_of(test)
        if not is_group(self.candidate, test) or not re.match(
            r"(::)?RSpec|describe[ (]+[A-Z]", text
        ):
            return groups[0]
        own = {helper_name(self.candidate, node) for node in descendants(test)}
        used = {self.candidate.text_of(n) for n in descendants(test) if n.type == "identifier"}
        offered = {helper_name(self.spec, node) for node in body(groups[0])}
        return groups[0] if (used - own) & offered else None

    def _apart(self, helpers: list[Node], tests: list[Node], indent: str) -> str:
        """Set-up that would reach existing examples goes in a group with the new ones alone."""
        inner = f"{indent}  "
        names = {helper_name(self.candidate, node) for node in helpers} - {None}
        members = body(tests[0]) if len(tests) == 1 and is_group(self.candidate, tests[0]) else []
        shadowed = any(
            helper_name(self.candidate, node) in names
            or method_name(self.candidate, node).startswith("subject")
            for node in members
        )
        opening = self.candidate.text_of(tests[0]).split("\n")[0]
        if members and not shadowed and opening.endswith(" do"):
            content = f"{self.layout.moved(helpers, inner)}\n{self.layout.moved(members, inner)}"
            return f"{indent}{opening}\n{content}{indent}end\n"
        quote = "'" if self.spec.text.count("'") > self.spec.text.count('"') else '"'
        content = self.layout.moved(sorted(helpers + tests, key=lambda n: n.start_byte), inner)
        uses_context = is_rspec(self.spec) or is_rspec(self.candidate)
        word = "context" if uses_context else "describe"
        return f"{indent}{word} {quote}with its own set-up{quote} do\n{content}{indent}end\n"

    def _add_helpers(self, ours: Node, helpers: list[Node]) -> Edit:
        for node in helpers:
            if is_shared(self.candidate, node) and not is_harmless(self.spec, self.candidate, node):
                name = helper_name(self.candidate, node)
                raise MergeError(
                    f"The spec has other shared examples named '{name}'.", "Rename yours."
                )
        text = self.layout.moved(helpers, self._indent(ours))
        if ours.type == "class" and all(node.type == "method" for node in helpers):
            return self._append(ours, text, is_test=False)
        for node in body(ours):
            if self._has_cases(node):
                offset = line_span(self.spec, node)[0]
                return Edit(offset, offset, f"{text}\n")
        return self._append(ours, text)

    def _append(self, ours: Node, text: str, *, is_test: bool = True) -> Edit:
        data = self.spec.data
        hidden = [node for node in body(ours) if (self.spec.text_of(node),) in VISIBILITY]
        if hidden and is_test:  # minitest runs only public methods.
            offset = line_span(self.spec, hidden[0])[0]
            return Edit(offset, offset, f"{text}\n")
        if ours.type == "program":
            offset = data.find(b"\n__END__\n") + 1 or len(data)
        else:
            offset = data.rfind(b"\n", 0, ours.end_byte) + 1
        if data[:offset].endswith(b"\n\n"):  # Ahead of the blank line, which then stays last.
            offset -= 1
        parted = ours.type != "program" and not body(ours)
        return Edit(offset, offset, text if parted else f"\n{text}")

    def _has_cases(self, ours: Node) -> bool:
        return any(ours.start_byte <= case.start_byte < ours.end_byte for case in self.existing)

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
