"""Infers what a parameter takes from what the code does with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

from covergen_adapters.languages.probing.hints import BOOL, NULL, TEXT, UNKNOWN, shape_for
from covergen_adapters.languages.probing.shapes import (
    LIST,
    MAP,
    NUMBER,
    SEQUENCE,
    any_of,
    code,
    object_of,
    optional,
)
from covergen_adapters.languages.ruby.nodes import METHODS, arguments, method_name, parts, receiver
from covergen_core.api import Document, Node, Shape, descendants

SYMBOL = code(":a", ":name")
_BY_METHOD = {
    name: shape
    for shape, names in {
        TEXT: "bytes capitalize chars chomp chop codepoints downcase each_char each_line encode "
        "end_with? gsub gsub! lines ljust lstrip match match? rjust rstrip scan split squeeze "
        "start_with? strip sub sub! to_str to_sym tr unpack upcase",
        LIST: "all? any? collect compact each each_cons each_slice each_with_index first flat_map "
        "flatten inject join last map max min pop push reduce reject select shift sort sort_by "
        "sum uniq zip each_with_object",
        MAP: "dig each_key each_pair each_value key? has_key? keys merge transform_values values",
        SEQUENCE: "count empty? include? index length reverse size slice",
        NUMBER: "abs between? ceil clamp divmod even? floor negative? odd? positive? round times "
        "to_f upto zero?",
        Shape("either", parts=(*NUMBER.parts, TEXT)): "to_i",
        UNKNOWN: "class clone dup freeze frozen? hash inspect respond_to? send tap to_s",
        NULL: "nil?",
    }.items()
    for name in names.split()
}
_BY_LITERAL = {
    **dict.fromkeys(("string", "regex"), TEXT),
    **dict.fromkeys(("integer", "float", "range"), NUMBER),
    **dict.fromkeys(("true", "false"), BOOL),
    "nil": NULL,
}
_TAKES_TEXT = ("match", "match?", "split", "start_with?", "end_with?", "parse")
_ARITHMETIC = frozenset(["-", "*", "/", "%", "**", "<", ">", "<=", ">=", ">>", "&", "^"])
_CONDITIONS = ("if", "unless", "elsif", "if_modifier", "unless_modifier", "conditional")
_DEEPEST = 4


def shape_of_literal(document: Document, node: Node | None) -> Shape | None:
    """What else could stand where this expression does."""
    if node is not None and node.type == "simple_symbol":
        return code(document.text_of(node))
    if node is not None and node.type == "unary":
        return shape_of_literal(document, parts(node)[0])
    return _BY_LITERAL.get(node.type) if node else None


@dataclass(frozen=True)
class Usage:
    document: Document
    scope: Node
    named: Callable[[str], Shape | None]
    """The shape of a class, by its name."""
    answering: Callable[[Collection[str]], Shape | None]
    """An instance of one of the project's classes that has all these methods."""
    depth: int = 0

    def of(self, name: str) -> Shape | None:
        uses = [
            node
            for node in descendants(self.scope)
            if node.type in ("identifier", "instance_variable")
            and self.document.text_of(node) == name
        ]
        found = self._joined(uses) if self.depth <= _DEEPEST else None
        return found if found not in (None, SEQUENCE, BOOL) else shape_for(name) or found

    def _joined(self, uses: list[Node]) -> Shape | None:
        clues = [clue for use in uses for clue in self._clues(use) if clue and clue != UNKNOWN]
        calls = (use.parent for use in uses if use.parent and receiver(use.parent) == use)
        sent = {method_name(self.document, call) for call in calls} - {
            "is_a?",
            "kind_of?",
            "instance_of?",
        }
        if sent - _BY_METHOD.keys() and (
            instance := self.answering(sent - {"nil?", "class", "to_s"})
        ):
            clues.insert(0, instance)
        hashes = [clue for clue in clues if clue.name == "object"]
        plain = [clue for clue in clues if clue not in hashes]
        if hashes:
            keys = {k: v for each in hashes for k, v in zip(each.fields, each.parts, strict=True)}
            plain = [object_of(keys), *(clue for clue in plain if clue not in (MAP, LIST))]
        if any(clue.kind == "list" and clue != LIST for clue in plain):
            plain = [clue for clue in plain if clue != LIST]
        for weak in (BOOL, SEQUENCE):
            if set(plain) - {weak, NULL}:
                plain = [clue for clue in plain if clue != weak]
        return any_of(plain) if set(plain) - {NULL} else None

    def _clues(self, use: Node) -> Iterator[Shape | None]:
        document, outer = self.document, use.parent
        if outer is None:
            return
        deeper = replace(self, depth=self.depth + 1)
        operator = document.text_of(outer.child_by_field_name("operator"))
        others = [part for part in parts(outer) if part != use]
        match outer.type:
            case "call" if receiver(outer) == use:
                yield deeper._sent(outer)
            case "argument_list" if outer.parent:
                yield deeper._passed(outer.parent, parts(outer).index(use))
            case "element_reference" if parts(outer)[0] == use and others:
                yield deeper._keyed(outer, others[0]) or SEQUENCE
            case "binary" if operator == "===":
                yield self.named(document.text_of(others[0]))
            case "binary" if operator in ("=~", "!~"):
                yield TEXT
            case "binary" | "operator_assignment" if operator.rstrip("=") in _ARITHMETIC:
                yield NUMBER
            case "binary" | "operator_assignment":
                yield BOOL if operator in ("&&", "and") else shape_of_literal(document, others[0])
            case "unary" if operator in ("!", "not"):
                yield BOOL
            case "range":
                yield NUMBER
            case "case":
                tests = (parts(p)[0] for when in others for p in parts(when) if p.type == "pattern")
                yield from (
                    shape_of_literal(document, t) or self.named(document.text_of(t)) for t in tests
                )
            case "assignment" if outer.child_by_field_name("right") == use:
                # A constructor keeps an argument for its class's methods.
                kept = others[0].type == "instance_variable"
                scope = document.root if kept else self.scope
                yield replace(deeper, scope=scope).of(document.text_of(others[0]))
            case condition if condition in _CONDITIONS:
                yield BOOL if outer.child_by_field_name("condition") == use else None

    def _sent(self, call: Node) -> Shape | None:
        name, given = method_name(self.document, call), arguments(call)
        if name in ("is_a?", "kind_of?", "instance_of?") and given:
            return self.named(self.document.text_of(given[0]))
        if name in ("fetch", "key?", "has_key?", "delete") and given:
            return self._keyed(call, given[0]) or MAP
        if name in ("to_s", "dup") and self.depth <= _DEEPEST:
            return self._joined([call])
        block = call.child_by_field_name("block")
        taken = parts(block.child_by_field_name("parameters")) if block else []
        if _BY_METHOD.get(name) == LIST and block and taken:
            item = self.document.text_of(taken[-1 if name in ("inject", "reduce") else 0])
            return Shape("list", parts=(replace(self, scope=block).of(item) or UNKNOWN,))
        return _BY_METHOD.get(name)

    def _keyed(self, access: Node, key: Node) -> Shape | None:
        """A hash with this key, if the key is a literal."""
        text = self.document.text_of(key)
        if not re.fullmatch(r""":\w+|"\w+"|'\w+'""", text):
            return None
        name = text.strip(":'\"")
        alike = [n for n in descendants(self.scope) if n.type == access.type]
        uses = [n for n in alike if self.document.text_of(n) == self.document.text_of(access)]
        item = (self._joined(uses) if self.depth <= _DEEPEST else None) or shape_for(name)
        return object_of({f"{name}:" if text[0] == ":" else name: optional(item or UNKNOWN)})

    def _passed(self, call: Node, index: int) -> Shape | None:
        name = method_name(self.document, call)
        for node in descendants(self.document.root):
            if (
                node.type in METHODS
                and self.document.text_of(node.child_by_field_name("name")) == name
            ):
                for taken in parts(node.child_by_field_name("parameters"))[index : index + 1]:
                    own = self.document.text_of(taken.child_by_field_name("name") or taken)
                    return replace(self, scope=node).of(own)
        if self.document.text_of(receiver(call)) == "Math" or name in ("Integer", "Float"):
            return NUMBER
        return TEXT if name in _TAKES_TEXT else None
