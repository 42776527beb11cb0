"""Rewrites a program's layout at random, and keeps what it does.

It renames local variables, swaps the sides of `==`, adds parentheses, wraps arguments and chains,
and adds comments. Names and comments are chosen to mislead anything that goes by them.
"""

from __future__ import annotations

import random
import re
from collections.abc import Iterator
from functools import cache

from covergen_core.api import Document, Edit, Language, Node, ancestors, descendants
from covergen_core.plugins import Plugins
from covergen_core.syntax.document import parse
from covergen_core.syntax.variables import Variables

_NAMES = ("result", "err", "t", "log", "logger", "ctx", "ok", "w", "tests", "cases", "done", "zero")
_REMARKS = (
    *("sleep(1)", "throw", "raise", "fail(", "GITHUB_ACTIONS", "Date.now()", "time.Now()"),
    *("assert False", "expect(true)", "retry", "process", "snapshot", "if", "map[string]int"),
)
_TEXT = ("string", "string_literal", "heredoc_body", "regex", "subshell", "macro_definition")
_CONSTANTS = re.compile(r"none|null|nil|true|false|number|integer|(int|integer|boolean)_literal")
_OPERANDS = re.compile(
    r"identifier|attribute|subscript|call|(call|member|selector|field|index)_expression"
)
_MEMBERS = ("attribute", "member_expression", "selector_expression", "field_expression", "call")
_PROPERTIES = ("attribute", "method", "key")
_KEYED = ("keyword_argument", "literal_element", "shorthand_field_initializer", "keyword_parameter")


@cache
def _languages() -> dict[str, Language]:
    return {end: each for each in Plugins().languages.values() for end in each.extensions}


def language_of(path: str) -> Language | None:
    return _languages().get("." + path.rpartition(".")[2])


def relaid(path: str, text: str, seed: int) -> str:
    """A file that is no program, or does not parse, comes back as it is."""
    language = language_of(path)
    if language is None or (document := parse(language, path, text)).root.has_error:
        return text
    rewriter = Rewriter(language, random.Random(f"{seed} {path}"))
    for step in (rewriter.rename, rewriter.swap, rewriter.group, rewriter.wrap, rewriter.comment):
        document = document.reparse(document.edited(step(document)))
    return document.text


class Rewriter:
    def __init__(self, language: Language, chance: random.Random) -> None:
        self.language, self.name, self.chance = language, language.name, chance

    def rename(self, document: Document) -> Iterator[Edit]:
        words = re.findall(r"\w+", document.text)
        free = [name for name in self.chance.sample(_NAMES, len(_NAMES)) if name not in words]
        uses: dict[str, list[Node]] = {}
        for node in descendants(document.root):
            if node.type == "identifier":
                uses.setdefault(document.text_of(node), []).append(node)
        variables = Variables(document)
        for number, (name, nodes) in enumerate(uses.items()):
            is_plain = name[0].islower() and len(nodes) == words.count(name)
            if is_plain and self._is_local(variables, nodes):
                new = free.pop() if free else f"v{number}x"
                yield from (Edit(node.start_byte, node.end_byte, new) for node in nodes)

    def swap(self, document: Document) -> Iterator[Edit]:
        done = 0
        for node in self._some(document):
            sides = node.children
            if len(sides) != 3 or sides[1].type not in ("==", "!=", "===", "!=="):
                continue
            left, right = sides[0], sides[2]
            movable = _OPERANDS.fullmatch(left.type) and _CONSTANTS.fullmatch(right.type)
            if self.name != "rust" and _OPERANDS.fullmatch(left.type):
                movable = movable or right.type.endswith(("string", "string_literal", "identifier"))
            if movable and node.start_byte >= done:
                done = node.end_byte
                yield Edit(left.start_byte, left.end_byte, document.text_of(right))
                yield Edit(right.start_byte, right.end_byte, document.text_of(left))

    def group(self, document: Document) -> Iterator[Edit]:
        if self.name == "rust":  # Its compiler warns of them, and a project may deny warnings.
            return
        users = ("assert_statement", "return_statement", "if_statement", "arguments")
        for node in self._some(document):
            is_value = re.fullmatch(
                r"\w+_operator|binary(_expression)?|call(_expression)?", node.type
            )
            if not (is_value and node.parent and node.parent.type in (*users, "argument_list")):
                continue
            if self.name != "ruby" or (node.type == "binary" and _is_bracketed(node.parent)):
                yield Edit(node.start_byte, node.start_byte, "(")
                yield Edit(node.end_byte, node.end_byte, ")")

    def wrap(self, document: Document) -> Iterator[Edit]:
        for node in self._some(document):
            if self._is_argument_list(document, node):
                first, last = node.children[0], node.children[-2]
                yield Edit(first.end_byte, first.end_byte, f" {self._remark(document)}\n")
                if not last.type.endswith((",", "comment", "block_argument", "forward_argument")):
                    yield Edit(last.end_byte, last.end_byte, ",\n")
            elif (
                node.type in _MEMBERS and node.children[1:] and node.children[1].type in (".", "?.")
            ):
                enclosed = any(outer.type == "argument_list" for outer in ancestors(node))
                dot = node.children[1]
                at = dot.end_byte if self.name in ("go", "ruby") else dot.start_byte
                if enclosed or self.name != "python":
                    yield Edit(at, at, "\n    ")

    def comment(self, document: Document) -> Iterator[Edit]:
        lines = document.data.split(b"\n")
        statements = {node.start_byte for node in self.language.statements(document)}
        for start in sorted(statements & {node.start_byte for node in self._some(document)}):
            line = document.line_at(start)
            indent = document.data[document.data.rfind(b"\n", 0, start) + 1 : start].decode()
            # A comment above a statement may be a directive about it.
            directed = line == 1 or lines[line - 2].lstrip().startswith((b"#", b"//", b"/*"))
            if not indent.strip() and not directed:
                yield Edit(start, start, f"{self._remark(document)}\n{indent}")

    def _some(self, document: Document) -> Iterator[Node]:
        """About half of the nodes outside strings, and off the lines that open heredocs."""
        nodes = list(descendants(document.root))
        fixed = {document.line_at(n.start_byte) for n in nodes if n.type == "heredoc_beginning"}
        text_ends = 0
        for node in nodes:
            if node.type.endswith(_TEXT) or node.type == "jsx_element":
                text_ends = max(text_ends, node.end_byte)
            is_free = node.start_byte >= text_ends and fixed.isdisjoint(document.lines_of(node))
            if is_free and self.chance.random() < 0.5:
                yield node

    def _is_argument_list(self, document: Document, node: Node) -> bool:
        macro = node.parent.child_by_field_name("macro") if node.parent else None
        is_check = node.type == "token_tree" and document.text_of(macro).startswith("assert")
        listed = is_check or node.type in ("argument_list", "arguments")
        return listed and _is_bracketed(node) and bool(node.named_children)

    def _is_local(self, variables: Variables, uses: list[Node]) -> bool:
        """Whether each is a variable that a function declares, and no caller can name."""
        for use in uses:
            found, user = variables.declaration_of(use), use.parent
            if found is None or user is None or found.scope.parent is None or user.type in _KEYED:
                return False
            if any(user.child_by_field_name(field) == use for field in _PROPERTIES):
                return False
            if self.name == "python" and (found.value is None or "parameter" in user.type):
                return False
            if (
                user.type == "token_tree"
                and user.children[user.children.index(use) - 1].type == "."
            ):
                return False
        return True

    def _remark(self, document: Document) -> str:
        quoted = re.findall(r'"[\w ]*"|\b\d+\b|\w+\(', document.text) or [""]
        words = [*self.chance.sample(_REMARKS, 2), *self.chance.choices(quoted, k=3)]
        return " ".join(["#" if self.name in ("python", "ruby") else "//", "Not", *words])


def _is_bracketed(node: Node) -> bool:
    return node.children[0].type == "("
