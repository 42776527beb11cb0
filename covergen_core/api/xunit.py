"""A language whose cases are the methods of test classes needs only a grammar and queries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal

from covergen_core.api.errors import MergeError
from covergen_core.api.language import Language
from covergen_core.api.structure import Assertion, Case
from covergen_core.api.syntax import Document, Edit, Match, Node, ancestors

_Span = tuple[int, int]
_SHAPES: tuple[Literal["constant", "vague", "snapshot"], ...] = ("constant", "vague", "snapshot")


class XUnitLanguage(Language):
    """Finds cases and assertions by query, and merges a candidate's class into the spec's."""

    row_suffix: str = ""
    """A regular expression for what the runner adds to a case's name, as for a row of data."""

    def cases(self, document: Document) -> list[Case]:
        """`cases.scm`: each `@case` with `@name`, and each `@group` with `@name` and `@body`.

        A case's titles are the names of the groups around it, and then its own.
        """
        groups, found = self._parts(document, "group"), []
        for match in self._parts(document, "case").values():
            node = match["case"]
            around = [groups[_span(each)] for each in ancestors(node) if _span(each) in groups]
            titles = tuple(document.text_of(each["name"]) for each in (*reversed(around), match))
            rows = f"{re.escape(' > '.join(titles))}(?:{self.row_suffix})"
            start = _with_comments(document, node)
            # The gap above goes with it, unless that would pull code up into a line comment.
            if not document.data[node.end_byte :].partition(b"\n")[0].strip():
                start = len(document.data[:start].rstrip())
            found.append(
                Case(
                    titles=titles,
                    lines=document.lines_of(node),
                    start=start,
                    end=node.end_byte,
                    pattern=rows if self.row_suffix else None,
                )
            )
        return found

    def assertions(self, document: Document) -> list[Assertion]:
        """`assertions.scm`: each `@assertion` with `@name`.

        Another pattern may capture the same node as `@constant`, `@vague` or `@snapshot`.
        """
        matches = self.query(document, "assertions")
        shaped = {_span(m[shape]): shape for shape in _SHAPES[::-1] for m in matches if shape in m}
        return [
            Assertion(
                name=document.text_of(match["name"]),
                line=document.line_at(span[0]),
                shape=shaped.get(span, "value"),
            )
            for span, match in _by_span(matches, "assertion").items()
        ]

    def merge(self, spec: Document, candidate: Document) -> str:
        """A case whose name is taken is renamed. A clashing helper, or new `@setup`, is refused."""
        ours, theirs = self._top_groups(spec), self._top_groups(candidate)
        if candidate.root.has_error or not theirs:
            raise MergeError("it does not parse as a file with a test class")
        edits = self._new_imports(spec, candidate)
        tested, stray = self._first_with_cases(spec), self._first_with_cases(candidate)
        for name, group in theirs.items():
            # A generator may give the spec's class another name.
            misnamed = name == stray and name not in ours and tested not in theirs
            if home := ours.get(tested if misnamed else name):
                edits += self._joined(spec, home["body"], candidate, group["body"])
            else:
                end = len(spec.data.rstrip())
                edits.append(Edit(end, end, f"\n\n{_block(candidate, group['group'])}"))
        return spec.edited(edits)

    def _joined(self, spec: Document, home: Node, candidate: Document, body: Node) -> list[Edit]:
        our_names, their_names = self._names(spec), self._names(candidate)
        our_groups, their_groups = self._parts(spec, "group"), self._parts(candidate, "group")
        cases, setups = self._parts(candidate, "case"), self._parts(candidate, "setup")
        present = {_squeezed(spec, member) for member in _members(home)}
        taken = {spec.text_of(our_names.get(_span(m))): _span(m) for m in _members(home)}
        used = {*taken, *(candidate.text_of(name) for name in their_names.values())}
        edits, blocks = [], []
        for member in _members(body):
            if _squeezed(candidate, member) in present:
                continue
            span, named = _span(member), their_names.get(_span(member))
            name = candidate.text_of(named)
            if span in setups:
                raise MergeError(
                    f"`{name or 'its set-up'}` would also run for the existing cases; "
                    "move that code into the new cases, or into a helper that they call"
                )
            if named is None or name not in taken:
                blocks.append(_block(candidate, member))
            elif span in cases:
                free = next(f"{name}{n}" for n in count(2) if f"{name}{n}" not in used)
                used.add(free)
                blocks.append(_block(candidate, member, Edit(*_span(named), free)))
            elif span in their_groups and taken[name] in our_groups:
                inner = our_groups[taken[name]]["body"]
                edits += self._joined(spec, inner, candidate, their_groups[span]["body"])
            else:
                raise MergeError(f"the spec has another `{name}`; use that, or choose a new name")
        return [*edits, *_appended(spec, home, blocks)]

    def _new_imports(self, spec: Document, candidate: Document) -> list[Edit]:
        ours = self.imports(spec)
        present = {_squeezed(spec, node) for node in ours}
        theirs = (n for n in self.imports(candidate) if _squeezed(candidate, n) not in present)
        new = sorted({candidate.text_of(node) for node in theirs})
        if not ours:
            first = next(iter(self._top_groups(spec).values()), None)
            at = _with_comments(spec, first["group"]) if first else len(spec.data)
            return [Edit(at, at, "\n".join([*new, "\n"]))] if new else []
        edits = []
        for text in new:
            # Beside the import most like it, which keeps the spec's blocks and their order.
            before = [node for node in ours if spec.text_of(node) < text]
            after = [node for node in ours if node not in before]
            nearest = max([*before[::-1], *after], key=lambda n: _likeness(spec.text_of(n), text))
            if nearest in before:
                edits.append(Edit(nearest.end_byte, nearest.end_byte, f"\n{text}"))
            else:
                edits.append(Edit(nearest.start_byte, nearest.start_byte, f"{text}\n"))
        return edits

    def _parts(self, document: Document, capture: str) -> dict[_Span, Match]:
        return _by_span(self.query(document, "cases"), capture)

    def _top_groups(self, document: Document) -> dict[str, Match]:
        groups = self._parts(document, "group")
        return {
            document.text_of(match["name"]): match
            for span, match in groups.items()
            if not any(_span(each) in groups.keys() - {span} for each in ancestors(match["group"]))
        }

    def _first_with_cases(self, document: Document) -> str:
        names = [*(case.titles[0] for case in self.cases(document)), *self._top_groups(document)]
        return names[0] if names else ""

    def _names(self, document: Document) -> dict[_Span, Node]:
        return {
            _span(match[kind]): match["name"]
            for match in (*self.query(document, "definitions"), *self.query(document, "cases"))
            for kind in ("function", "constructor", "class", "constant", "case", "group", "setup")
            if kind in match and "name" in match
        }


def _span(node: Node) -> _Span:
    return node.start_byte, node.end_byte


def _by_span(matches: Sequence[Match], capture: str) -> dict[_Span, Match]:
    return {_span(match[capture]): match for match in matches if capture in match}


def _members(body: Node) -> Iterator[Node]:
    return (node for node in body.named_children if not node.type.endswith("comment"))


def _squeezed(document: Document, node: Node) -> str:
    return " ".join(document.text_of(node).split())


def _likeness(one: str, other: str) -> tuple[bool, int]:
    """A further keyword, as in `import static`, makes another kind of import."""
    shared = next((n for n in range(len(one)) if not other.startswith(one[: n + 1])), len(one))
    return len(one.split()) == len(other.split()), shared


def _indent(document: Document, offset: int) -> bytes:
    """What stands before `offset` on its line."""
    return document.data[document.data.rfind(b"\n", 0, offset) + 1 : offset]


def _with_comments(document: Document, node: Node) -> int:
    """Where the node starts, counting the comments on the lines just above it."""
    while (
        (above := node.prev_named_sibling)
        and above.type.endswith("comment")
        and not _indent(document, above.start_byte).strip()
        and document.lines_of(above).stop >= document.lines_of(node).start
    ):
        node = above
    return node.start_byte


def _block(document: Document, node: Node, *renames: Edit) -> str:
    start = _with_comments(document, node)
    before = _indent(document, start)
    grown = sum(len(edit.text.encode()) - (edit.end - edit.start) for edit in renames)
    data = document.edited(renames).encode()[start : node.end_byte + grown]
    return (b"" if before.strip() else before).decode() + data.decode()


def _appended(spec: Document, body: Node, blocks: Sequence[str]) -> list[Edit]:
    if not blocks:
        return []
    closer = body.children[-1] if body.children and not body.children[-1].is_named else None
    end = closer.start_byte if closer else body.end_byte
    at = len(spec.data[:end].rstrip())
    text = ("\n\n" if body.named_children else "\n") + "\n\n".join(blocks)
    return [Edit(at, at, text if b"\n" in spec.data[at:end] or not closer else f"{text}\n")]
