"""What a file declares and exports, and where its imported names come from."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from covergen_adapters.languages.javascript.imports import DEFAULT, bindings_of, name_of
from covergen_adapters.languages.javascript.nodes import bare, field, kind, parts, string_value
from covergen_adapters.languages.javascript.package import read_json
from covergen_adapters.languages.probing.reading import Place, Reader
from covergen_core.api import Document, Node, Subject, Workspace

WHOLE = "module.exports"
_ENDINGS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts")
_VARIABLES = ("lexical_declaration", "variable_declaration")
_MOST_HOPS = 6


@dataclass(frozen=True)
class Declared:
    module: Module
    name: str
    node: Node

    @property
    def value(self) -> Node:
        """A variable's initial value; any other declaration itself."""
        value = field(self.node, "value") if self.node.type == "variable_declarator" else None
        return bare(value or self.node)


class Modules:
    def __init__(self, workspace: Workspace, subject: Subject) -> None:
        self.reader = Reader(subject.language, self._find)
        self._root = workspace.root
        self._tools = subject.tools
        self._files = frozenset(workspace.project.files)
        self._read: dict[str, Module] = {}
        folder = workspace.root / workspace.project.cwd
        self.options = _compiler_options(folder / "tsconfig.json") or _compiler_options(
            folder / "jsconfig.json"
        )

    def at(self, path: str) -> Module:
        if path not in self._read:
            document = self._tools.parse(path, (self._root / path).read_bytes())
            self._read[path] = Module(self, document)
        return self._read[path]

    def of(self, document: Document) -> Module:
        if document.path not in self._read:
            self._read[document.path] = Module(self, document)
        return self._read[document.path]

    def _find(self, document: Document, name: str) -> list[Place]:
        return [(each.module.document, each.value) for each in self.of(document).find(name)]

    @cached_property
    def aliases(self) -> list[tuple[str, str]]:
        """tsconfig's `paths`: a regular expression, and an absolute path with `$1` in it."""
        base = self.options.get("baseUrl") or self.options.get("pathsFolder", "")
        table = {
            **self.options.get("paths", {}),
            **({"*": ["*"]} if "baseUrl" in self.options else {}),
        }
        return [
            ("^" + "(.*)".join(map(re.escape, key.split("*"))) + "$", path)
            for key, targets in table.items()
            for path in (posixpath.normpath(f"{base}/{t.replace('*', '$1')}") for t in targets)
        ]

    def imported(self, specifier: str, importer: str) -> Module | None:
        if specifier.startswith("."):
            places = [posixpath.join(posixpath.dirname(importer), specifier)]
        else:
            places = [
                posixpath.relpath(path.replace("$1", "".join(match.groups())), self._root)
                for pattern, path in self.aliases
                if (match := re.match(pattern, specifier))
            ]
        for place in places:
            stem = re.sub(r"\.[cm]?[jt]sx?$", "", place)
            for path in (f"{stem}{index}{end}" for index in ("", "/index") for end in _ENDINGS):
                if posixpath.normpath(path) in self._files:
                    return self.at(posixpath.normpath(path))
        return None


class Module:
    def __init__(self, modules: Modules, document: Document, outer: Module | None = None) -> None:
        self.document = document
        self.text_of = document.text_of
        self.reader = modules.reader
        self.declared: dict[str, list[Node]] = {}
        self.exports: dict[str, str] = {}
        """The local name behind each export. What has no name of its own is given one."""
        self._modules = modules
        self._outer = outer
        self._bindings = {binding.local: binding for binding in bindings_of(document)}
        for statement in parts(document.root):
            self._read(statement)

    def with_text(self, text: str) -> Module:
        """Code, such as a type from a comment, whose names mean what they do here."""
        return Module(self._modules, self.document.reparse(text), self)

    def find(self, name: str, hops: int = 0) -> list[Declared]:
        """The declarations of a top-level name, here or in the file that it is imported from."""
        if self._outer:
            return self._outer.find(name, hops)
        if binding := self._bindings.get(name):
            module = self._modules.imported(binding.module, self.document.path)
            return module.exported(binding.imported, hops + 1) if module else []
        return [Declared(self, name, node) for node in self.declared.get(name, ())]

    def exported(self, key: str, hops: int = 0) -> list[Declared]:
        if hops > _MOST_HOPS:
            return []
        whole = self.exports.get(WHOLE) if key in (DEFAULT, "*") else None
        if local := self.exports.get(key, whole):
            return self.find(local, hops)
        passed_on = (module.exported(name, hops + 1) for module, name in self._passed_on(key))
        return next(filter(None, passed_on), [])

    def key_of(self, local: str) -> str | None:
        """The export that gives a local name; a named one, if there is a choice."""
        keys = [key for key, name in self.exports.items() if name == local]
        return min(keys, key=lambda key: (key == DEFAULT, key != local), default=None)

    def _passed_on(self, key: str) -> Iterator[tuple[Module, str]]:
        for statement in parts(self.document.root):
            specifier = string_value(self.document, field(statement, "source"))
            if statement.type != "export_statement" or not specifier:
                continue
            listed = dict(self._specifiers(statement))
            if (key in listed or not listed) and (
                module := self._modules.imported(specifier, self.document.path)
            ):
                yield module, listed.get(key, key)

    def _specifiers(self, statement: Node) -> Iterator[tuple[str, str]]:
        for clause in parts(statement):
            for entry in parts(clause) if clause.type == "export_clause" else ():
                name = self.text_of(field(entry, "name"))
                yield self.text_of(field(entry, "alias")) or name, name

    def _read(self, statement: Node) -> None:
        if statement.type == "export_statement":
            default = any(child.type == "default" for child in statement.children)
            if declaration := field(statement, "declaration"):
                self.exports |= {DEFAULT if default else n: n for n in self._declare(declaration)}
            elif value := field(statement, "value"):
                self._export(DEFAULT, value)
            elif not field(statement, "source"):
                self.exports |= dict(self._specifiers(statement))
        elif statement.type == "expression_statement" and parts(statement):
            self._assign(parts(statement)[0])
        else:
            self._declare(statement)

    def _declare(self, node: Node) -> list[str]:
        named = parts(node) if node.type in _VARIABLES else [node]
        names = [self.text_of(field(each, "name")) for each in named]
        for name, each in zip(names, named, strict=True):
            self.declared.setdefault(name, []).append(each)
            if kind(value := field(each, "value")) == "assignment_expression" and value:
                self._assign(value)
        return names

    def _assign(self, node: Node) -> None:
        targets = []
        while node.type == "assignment_expression" and (right := field(node, "right")):
            targets.append(self.text_of(field(node, "left")))
            node = right
        for target in targets:
            if member := re.fullmatch(r"(?:module\.)?exports\.([\w$]+)", target):
                self._export(member[1], node)
            elif target == WHOLE and node.type == "object":
                for entry in parts(node):
                    key = self.text_of(field(entry, "key") or field(entry, "name") or entry)
                    self._export(key, field(entry, "value") or entry)
            elif target == WHOLE:
                self._export(WHOLE, node)

    def _export(self, key: str, value: Node) -> None:
        value = bare(value)
        if value.type in ("identifier", "shorthand_property_identifier"):
            self.exports[key] = self.text_of(value)
            return
        name = key if key not in (DEFAULT, WHOLE) else self.text_of(field(value, "name"))
        name = name or name_of(self.document.path)
        self.exports[key] = name
        self.declared.setdefault(name, []).append(value)


def _compiler_options(file: Path, depth: int = 0) -> dict[str, Any]:
    """With those that it extends, and with absolute folders."""
    config = read_json(file)
    extended = config.get("extends", [])
    options: dict[str, Any] = {}
    for name in [extended] if isinstance(extended, str) else extended:
        if depth < _MOST_HOPS:
            parent = file.parent / (name if name.endswith(".json") else f"{name}.json")
            options |= _compiler_options(parent, depth + 1)
    own = dict(config.get("compilerOptions", {}))
    if "baseUrl" in own:
        own["baseUrl"] = str(file.parent / own["baseUrl"])
    if "paths" in own:
        own["pathsFolder"] = str(file.parent)
    return options | own
