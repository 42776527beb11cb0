"""The parameters of a method or a constructor, from YARD tags, defaults or usage."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from covergen_adapters.languages.probing.hints import (
    BOOL,
    INT,
    NULL,
    TEXT,
    UNKNOWN,
    shape_for,
)
from covergen_adapters.languages.probing.reading import Reader, comment_above
from covergen_adapters.languages.probing.shapes import (
    IMPOSSIBLE,
    MAP,
    any_of,
    code,
    optional,
)
from covergen_adapters.languages.probing.usage import Usage, looked_up, name_of
from covergen_adapters.languages.ruby.nodes import METHODS, parts
from covergen_adapters.languages.ruby.probing.values import BLOCK
from covergen_core.api import Document, Node, Parameter, Shape, descendants

_BLOCKS = code("{ |item| item }", "{ false }")
_OPTIONAL = ("optional_parameter", "splat_parameter", "hash_splat_parameter")


def method_at(document: Document, line: int) -> Node | None:
    methods = (node for node in descendants(document.root) if node.type in METHODS)
    return next((node for node in methods if document.line_at(node.start_byte) == line), None)


class Signatures:
    """`classes` is what the driver found; `read` parses a file by the path that it gave."""

    def __init__(
        self,
        reader: Reader,
        classes: Sequence[Mapping[str, Any]],
        read: Callable[[str], Document | None],
        owner: str,
    ) -> None:
        nearest = sorted(classes, key=lambda each: each["name"] != owner)
        self._classes = {each["name"]: each for each in nearest}
        self._reader, self._read = reader, read
        self._constructing: list[str] = []

    def constructor(self, name: str) -> tuple[Document, Node] | None:
        found = self._classes.get(name, {})
        document = self._read(found["file"]) if found.get("file") else None
        method = document and method_at(document, found["line"])
        return (document, method) if document and method else None

    def instance(self, name: str) -> Shape:
        if name not in self._classes or name in self._constructing or len(self._constructing) > 2:
            return looked_up(self._reader, "types", name) or IMPOSSIBLE
        self._constructing.append(name)
        found, written = self._classes[name], self.constructor(name)
        mark = ":" if found["keywords"] else ""
        members = [Parameter(m + mark, shape_for(m) or UNKNOWN) for m in found["members"]]
        taken = self.parameters(*written) if written else members
        self._constructing.pop()
        shapes = tuple(optional(each.shape) if each.optional else each.shape for each in taken)
        return Shape("record", f"{name}.new", shapes, tuple(each.name for each in taken))

    def parameters(self, document: Document, method: Node) -> list[Parameter]:
        usage = Usage(
            self._reader, document, method, lambda _, name: self._named(name), self._answering
        )
        comment = comment_above(document, method)
        found = []
        for node in parts(method.child_by_field_name("parameters")):
            if node.type in ("block_parameter", "forward_parameter"):
                continue
            name = document.text_of(name_of(node))
            default = node.child_by_field_name("value")
            shape = self._documented(comment, name) or usage.parameter(name_of(node), default)
            if name.startswith(("other", "rhs")) and shape in (UNKNOWN, BOOL):
                shape = any_of(filter(None, [self._named("self.class"), TEXT, INT]))
            if node.type == "splat_parameter":
                shape = Shape("list", "rest", shape.parts if shape.kind == "list" else (UNKNOWN,))
            if node.type == "hash_splat_parameter":
                keys = (
                    zip(shape.fields, shape.parts, strict=False) if shape.name == "object" else ()
                )
                found += [Parameter(key, part, True) for key, part in keys if key.endswith(":")]
                continue
            name += ":" if node.type == "keyword_parameter" else ""
            found.append(Parameter(name, shape, bool(default) or node.type in _OPTIONAL))
        if any(node.type in ("yield", "block_parameter") for node in descendants(method)):
            found.append(Parameter(BLOCK, _BLOCKS, optional=True))
        return found

    def _documented(self, comment: str, name: str) -> Shape | None:
        word = re.escape(name)
        tag = re.search(rf"@param\s+(?:\[(.+?)\]\s+{word}\b|{word}\s+\[(.+?)\])", comment)
        names = re.findall(r"[\w:]+(?:<[^>]*>)?", tag[1] or tag[2]) if tag else []
        shape = any_of(filter(None, (self._named(each) for each in names)))
        return None if shape in (IMPOSSIBLE, MAP, self._named("Symbol"), NULL) else shape

    def _named(self, name: str) -> Shape | None:
        if listed := re.fullmatch(r"Array<(.+)>", name):
            return Shape("list", parts=(self._named(listed[1]) or UNKNOWN,))
        name = name.removeprefix("::")
        own = (full for full in self._classes if f"::{full}".endswith(f"::{name}"))
        full = next(iter(self._classes), "") if name == "self.class" else next(own, "")
        return looked_up(self._reader, "types", name) or (self.instance(full) if full else None)

    def _answering(self, sent: Collection[str]) -> Shape | None:
        able = (name for name, each in self._classes.items() if set(sent) <= set(each["methods"]))
        return next(map(self.instance, able), None)
