"""Infers what an untyped parameter takes from what the code does with it.

A language's `queries/usage.scm` captures an expression as `@use`, with one of these:

- `@is.SHAPE`: it is of a shape named in `shape_named`. `@like`: it is compared with this value.
  `@type`: it is tested for this type.
- `@member` or `@method`, and `@access`: looked up in the table `members`, or else a property.
- `@key` and `@access`, with any `@default` or `@optional`. `@indexed`: one of its items.
- `@item` and `@scope`: the variable of a loop over it. `@cells`: it is spread over this pattern.
- `@alias`: another name for it. `@kept`: one that the whole file may use.
- `@callee`: it is an argument of this function, which is the project's or in the table `callees`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import lru_cache

from covergen_adapters.languages.probing.examples import shape_of
from covergen_adapters.languages.probing.hints import (
    BOOL,
    FLOAT,
    INT,
    NULL,
    TEXT,
    UNKNOWN,
    shape_for,
)
from covergen_adapters.languages.probing.reading import Code, Reader, parts
from covergen_adapters.languages.probing.shapes import (
    LIST,
    MAP,
    NUMBER,
    SEQUENCE,
    any_of,
    code,
    object_of,
    optional,
    partial_of,
    properties_of,
)
from covergen_core.api import Document, Language, Match, Node, Shape

_SHAPES = {str(shape.kind): shape for shape in (TEXT, INT, FLOAT, BOOL, NULL, UNKNOWN, LIST, MAP)}
_COMMON = {**_SHAPES, "number": NUMBER, "sequence": SEQUENCE}
_SETTINGS = re.compile(r"(?i)(options|opts|config|settings|flags|argv)$")
_DEEPEST = 5


def shape_named(reader: Reader, name: str) -> Shape:
    """A common shape, or one in the language's table `values`. `a|b` is either."""
    own = reader.tables.get("values", {})
    found = [_COMMON.get(each) or code(*own[each]) for each in name.split("|")]
    return found[0] if len(found) == 1 else any_of(found)


def looked_up(reader: Reader, table: str, word: str) -> Shape | None:
    """A table lists the words of each shape."""
    found = (name for name, words in reader.tables[table].items() if word in words.split())
    return next((shape_named(reader, name) for name in found), None)


@dataclass(frozen=True)
class Usage:
    """Looks at the code in `scope`."""

    reader: Reader
    document: Document
    scope: Node
    named: Callable[[Document, str], Shape | None]
    """An instance of the class that has this name."""
    answering: Callable[[Collection[str]], Shape | None] = lambda _: None
    """An instance of one of the project's classes that has all these methods."""
    depth: int = 0

    def parameter(self, name: Node, default: Node | None) -> Shape:
        used, usual = self.of(name), self.like(default)
        if used and used.name == "object" and default:
            return partial_of(object_of(properties_of(used) | properties_of(usual or used)))
        if usual and used and (usual.kind == "code" or usual in (NULL, LIST)):
            return any_of([usual, used]) if usual.kind == "code" else used
        used = used or looked_up(self.reader, "names", self.document.text_of(name))
        return usual if usual and usual != NULL else used or UNKNOWN

    def like(self, node: Node | None) -> Shape | None:
        """What else could stand where this expression does."""
        data = self.reader.data(self.document, node) if node else Code("")
        by_role = isinstance(data, Code) and looked_up(self.reader, "roles", data.role)
        return by_role or shape_of([data])

    def of(self, node: Node) -> Shape | None:
        """Of a name, a path such as `options.size`, or a destructuring pattern."""
        text, scope = _path(self.document, node), self.scope
        uses = [
            match
            for match in _uses(self.reader.language, self.document).get(text, ())
            if self.depth <= _DEEPEST
            if scope.start_byte <= match["use"].start_byte < scope.end_byte
        ]
        deeper = replace(self, depth=self.depth + 1)
        clues = [deeper.clue(match) for match in uses]
        sent = {self.document.text_of(m.get("method") or m["member"]) for m in uses if _calls(m)}
        if own := {name for name in sent if not looked_up(self.reader, "members", name)}:
            clues.insert(0, self.answering(own))
        found = _joined([clue for clue in clues if clue and clue != UNKNOWN])
        return found if found not in (None, SEQUENCE, BOOL) else shape_for(text) or found

    def clue(self, match: Match) -> Shape | None:
        reader, document = self.reader, self.document
        texts = {capture: document.text_of(node) for capture, node in match.items()}
        if name := texts.get("method") or texts.get("member"):
            if _calls(match) or name in reader.tables.get("properties", ()):
                return looked_up(reader, "members", name)
            return self._property(name, match)
        if "key" in match:
            return self._property(reader.key(document, match["key"]), match)
        if "type" in match:
            name = texts["type"].strip("'\"")
            return looked_up(reader, "types", name) or self.named(document, name)
        if "item" in match:
            item = replace(self, scope=match["scope"]).of(match["item"])
            return Shape("list", parts=(item or UNKNOWN,))
        if "indexed" in match:
            is_numeric = self.of(match["indexed"]) == NUMBER
            return Shape("list", parts=(NUMBER,)) if is_numeric else SEQUENCE
        if "cells" in match:
            return Shape("record", "tuple", tuple(self.of(n) or INT for n in parts(match["cells"])))
        if alias := match.get("alias") or match.get("kept"):
            return replace(self, scope=document.root if "kept" in match else self.scope).of(alias)
        if "callee" in match:
            return self._passed(texts["callee"], match["use"])
        shapes = (shape_named(reader, name[3:]) for name in match if name.startswith("is."))
        return next(shapes, None) or self.like(match.get("like"))

    def _property(self, name: str, match: Match) -> Shape:
        shape = self.like(match.get("default")) or self.of(match["access"]) or UNKNOWN
        is_setting = _SETTINGS.search(self.document.text_of(match["use"]))
        may_lack = is_setting or match.keys() & {"default", "optional"}
        return object_of({name: optional(shape) if may_lack else shape})

    def _passed(self, callee: str, argument: Node) -> Shape | None:
        at = parts(argument.parent).index(argument)
        for document, function in self.reader.definitions(self.document, callee):
            for taken in parameters_of(function)[at : at + 1]:
                return replace(self, document=document, scope=function).of(name_of(taken))
        return looked_up(self.reader, "callees", callee.rpartition(".")[2])


def parameters_of(function: Node) -> list[Node]:
    lone = function.child_by_field_name("parameter")
    return [lone] if lone else parts(function.child_by_field_name("parameters"))


def name_of(parameter: Node) -> Node:
    field = parameter.child_by_field_name
    return field("pattern") or field("name") or parameter


def _calls(match: Match) -> bool:
    outer = match["access"].parent if "member" in match else None
    called = outer and outer.child_by_field_name("function") == match["access"]
    return "method" in match or bool(called)


def _joined(clues: list[Shape]) -> Shape | None:
    """A clue that says more replaces those that say less."""
    objects = [clue for clue in clues if clue.name == "object"]
    lists = [clue for clue in clues if clue.kind == "list" and clue != LIST]
    vague = [*objects, *lists[1:], *[MAP] * bool(objects), *[LIST] * bool(lists)]
    kept = [clue for clue in clues if clue not in vague or clue in lists[:1]]
    if objects:
        kept.insert(0, object_of({k: v for o in objects for k, v in properties_of(o).items()}))
    for weak in (BOOL, SEQUENCE):
        if set(kept) - {weak, NULL}:
            kept = [clue for clue in kept if clue != weak]
    return any_of(kept) if set(kept) - {NULL} else None


def _path(document: Document, node: Node) -> str:
    return re.sub(r"[?&]\.", ".", document.text_of(node))


@lru_cache(maxsize=32)
def _uses(language: Language, document: Document) -> dict[str, list[Match]]:
    found: dict[str, list[Match]] = {}
    for match in language.query(document, "usage"):
        found.setdefault(_path(document, match["use"]), []).append(match)
    return found
