"""A spec's calls, names and expressions in one form for every language, from `flow.scm`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from covergen_core.api import Document, Edit, Language, Match, Node, ancestors

_FORMS = ("call", "shell", "member", "concat", "join", "either", "text", "variable", "function")


@dataclass
class Expression:
    form: str
    captures: dict[str, Node] = field(default_factory=dict)
    parts: list[Node] = field(default_factory=list)
    """A call's positional arguments, a function's parameters, or the operands."""
    keywords: dict[str, Node] = field(default_factory=dict)


class Program:
    def __init__(self, language: Language, document: Document) -> None:
        matches = language.query(document, "flow")
        while erased := {n for m in matches for name, n in m.items() if name.startswith("erased")}:
            blanks = (
                Edit(n.start_byte, n.end_byte, " " * (n.end_byte - n.start_byte)) for n in erased
            )
            document = document.reparse(document.edited(blanks))
            matches = language.query(document, "flow")
        self.document = document
        self.expressions: dict[Node, Expression] = {}
        for match in matches:
            if form := next((form for form in _FORMS if form in match), None):
                self._add(self.expressions.setdefault(match[form], Expression(form)), match)
        for each in self.expressions.values():
            each.parts = sorted(set(each.parts), key=lambda part: part.start_byte)
        self.fakes_files = any("faked" in match for match in matches)
        self.wildcards = [match["wildcard"] for match in matches if "wildcard" in match]
        self._prefixes = {
            match["imports"]: match["prefix"] for match in matches if "prefix" in match
        }
        functions = {node for node, each in self.expressions.items() if each.form == "function"}
        self._scopes = functions | {match["scope"] for match in matches if "scope" in match}
        self.results: dict[Node | None, list[Node]] = defaultdict(list)
        for result in (match["result"] for match in matches if "result" in match):
            self.results[next(self.functions_around(result), None)].append(result)
        self.bindings: dict[tuple[Node, str], list[Match]] = defaultdict(list)
        for match in sorted(matches, key=lambda match: "assigned" in match):
            self._bind(match)

    def line(self, node: Node) -> int:
        return self.document.line_at(node.start_byte)

    def spelling(self, node: Node | None) -> str:
        """A name, less the quotes or the sigil of a string or symbol that stands for it."""
        return self.document.text_of(node).strip("\"'`:")

    def import_path(self, node: Node) -> list[str]:
        outer = [self._prefixes[each] for each in ancestors(node) if each in self._prefixes]
        return [self.spelling(each) for each in dict.fromkeys([*reversed(outer), node])]

    def functions_around(self, node: Node) -> Iterator[Node]:
        around = ((each, self.expressions.get(each)) for each in ancestors(node))
        return (each for each, found in around if found and found.form == "function")

    def reaching(self, name: str, use: Node) -> list[Match]:
        """The bindings whose value the name may have here."""
        found = self.bindings.get((self._scope_of(name, use), name), [])
        around = {use, *ancestors(use)}
        found = [each for each in found if "statement" not in each or each["value"] not in around]
        # A statement that always runs before the use hides the bindings before it.
        certain = [
            each["statement"].start_byte
            for each in found
            if "statement" in each
            and each["statement"].parent in around
            and each["statement"].end_byte <= use.start_byte
        ]
        return [each for each in found if _target(each).start_byte >= max(certain, default=0)]

    def _add(self, expression: Expression, match: Match) -> None:
        part = match.get("part")
        if part and "keyword" in match:
            expression.keywords[self.spelling(match["keyword"])] = part
        elif part and not part.type.endswith("comment"):
            expression.parts.append(part)
        expression.captures.update(match)

    def _bind(self, match: Match) -> None:
        if {"declared", "assigned", "path"}.isdisjoint(match):
            return
        target = _target(match)
        name = self.spelling(target)
        if "declared" not in match and "assigned" not in match:
            name = name.replace("::", "/").rpartition("/")[2]
        # A function's own name belongs to the scope around it.
        place = match["value"] if target.parent == match.get("value") else target
        if "assigned" in match:
            scope = self._scope_of(name, target)
        else:
            scope = next((n for n in ancestors(place) if n in self._scopes), self.document.root)
        self.bindings[scope, name].append(match)

    def _scope_of(self, name: str, use: Node) -> Node:
        declaring = (each for each in ancestors(use) if (each, name) in self.bindings)
        return next(declaring, self.document.root)


def _target(binding: Match) -> Node:
    return binding.get("declared") or binding.get("assigned") or binding["path"]
