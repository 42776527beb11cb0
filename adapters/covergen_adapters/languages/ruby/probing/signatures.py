"""The parameters of a method or a constructor, from YARD tags, defaults or usage."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from covergen_adapters.languages.probing.hints import BOOL, INT, NULL, TEXT, UNKNOWN, shape_for
from covergen_adapters.languages.probing.reading import Reader, comment_above
from covergen_adapters.languages.probing.shapes import IMPOSSIBLE, MAP, any_of, code, record_of
from covergen_adapters.languages.probing.usage import Usage, looked_up, name_of, shape_named
from covergen_adapters.languages.ruby.nodes import METHODS, parts
from covergen_adapters.languages.ruby.probing.values import BLOCK
from covergen_core.api import Document, Node, Parameter, Shape, descendants

_OPTIONAL = ("optional_parameter", "splat_parameter", "hash_splat_parameter")


class Signatures:
    """`described` is what the driver found; `read` parses a file by the path that it gave."""

    def __init__(
        self, reader: Reader, described: Mapping[str, Any], read: Callable[[str], Document | None]
    ) -> None:
        self._classes = {each["name"]: each for each in described.get("classes", ())}
        self._core, self._reader, self._read = described.get("core", {}), reader, read
        self.owner = ""
        """The class whose method is being read."""
        self._constructing: list[str] = []

    def constructor(self, name: str) -> tuple[Document, Node] | None:
        found = self._classes.get(name, {})
        document = self._read(found["file"]) if found.get("file") else None
        if document is None:
            return None
        methods = (node for node in descendants(document.root) if node.type in METHODS)
        own = (node for node in methods if document.line_at(node.start_byte) == found["line"])
        return next(((document, node) for node in own), None)

    def instance(self, name: str) -> Shape:
        if name not in self._classes or name in self._constructing or len(self._constructing) > 2:
            return looked_up(self._reader, "types", name) or IMPOSSIBLE
        self._constructing.append(name)
        found, written = self._classes[name], self.constructor(name)
        mark = ":" if found["keywords"] else ""
        members = [Parameter(m + mark, shape_for(m) or UNKNOWN) for m in found["members"]]
        taken = self.parameters(*written) if written else members
        self._constructing.pop()
        return record_of(f"{name}.new", taken)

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
            found.append(Parameter(BLOCK, shape_named(self._reader, "block"), optional=True))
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
        own = (full for full in (self.owner, *self._classes) if f"::{full}".endswith(f"::{name}"))
        full = self.owner if name == "self.class" else next(own, "")
        return looked_up(self._reader, "types", name) or (self.instance(full) if full else None)

    def _answering(self, sent: Collection[str]) -> Shape | None:
        """One of the project's classes, one of Ruby's, or else a fake."""
        own = {name: each["methods"] for name, each in self._classes.items()}
        offers = {self.owner: (), **own, **self._core}
        if able := next((name for name in offers if set(sent) <= set(offers[name])), None):
            return self.instance(able)
        names = sorted(sent)
        members = [Parameter(name, shape_for(name) or UNKNOWN) for name in names]
        noting = (
            f"define_method(:{n}) {{ |*args| «{n.strip('?!')}_calls=[]» << args }}" for n in names
        )
        fakes = [record_of(f"Struct.new(:{', :'.join(names)}).new", members)]
        return (
            any_of([*fakes, code(f"Class.new {{ {'; '.join(noting)} }}.new")])
            if len(sent) < 4
            else None
        )
