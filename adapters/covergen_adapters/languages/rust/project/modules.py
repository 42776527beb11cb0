"""Which file is which module. A test's reported name is its module path."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from covergen_adapters.languages.rust.items import items_under
from covergen_adapters.languages.rust.project.layout import Target, targets_near
from covergen_core.api import Document, Tools

ModulePath = tuple[str, ...]

_DECLARATION = re.compile(r"\bmod\s+((?:r#)?\w+)\s*;")
_FOR_TESTS = re.compile(rb"\btest\b[^;{]*\bmod\s+[\w#]+\s*;")
_PATH_ATTRIBUTE = re.compile(r'path="(.*)"')


@dataclass(frozen=True)
class Declared:
    """A `mod name;`, with the inline modules around it."""

    path: ModulePath
    file: str = ""
    """The value of its `#[path]`."""
    for_tests: bool = False


class Crates:
    """The module trees under one root, each read when it is first needed."""

    def __init__(self, root: Path, tools: Tools) -> None:
        self.root, self._tools = root, tools
        self._modules: dict[str, dict[ModulePath, str]] = {}

    def document(self, path: str) -> Document:
        return _parsed(self._tools, path, (self.root / path).read_bytes())

    def modules(self, crate: str) -> dict[ModulePath, str]:
        """The files of the crate whose root module is the file `crate`."""
        if crate not in self._modules:
            self._modules[crate] = dict(self._walk((), (crate,), owns_folder=True))
        return self._modules[crate]

    def homes(self, file: str) -> Iterator[tuple[Target, ModulePath]]:
        """The targets that compile a file, and the module that it is in each."""
        targets = targets_near(self.root, file)
        for target in sorted(targets, key=lambda target: target.file != file):
            for path, member in self.modules(target.file).items():
                if member == file:
                    yield target, path

    def locate(self, crate: str, test: str) -> tuple[str, str]:
        """The spec and the case name of a test that libtest calls `a::b::name`."""
        modules, path = self.modules(crate), tuple(test.split("::"))
        depth = next((n for n in range(len(path) - 1, 0, -1) if path[:n] in modules), 0)
        return modules.get(path[:depth], crate), " > ".join(path[depth:])

    def test_module_file(self, source: str) -> str | None:
        """The file of a source's `#[cfg(test)] mod tests;`."""
        for target, path in self.homes(source):
            for declared in _declarations(self._tools, source, (self.root / source).read_bytes()):
                if declared.for_tests and re.fullmatch(r"(.*_)?tests?", declared.path[-1]):
                    return self.modules(target.file).get(path + declared.path)
        return None

    def only_in_tests(self, files: Iterable[str]) -> list[str]:
        """The files of each `#[cfg(test)] mod name;` in these, and of the modules within it."""
        found = set[str]()
        for file in (
            each for each in files if each.endswith(".rs") and (self.root / each).is_file()
        ):
            data = (self.root / file).read_bytes()
            if not _FOR_TESTS.search(data):
                continue
            every = _declarations(self._tools, file, data)
            always = {each.path for each in every if not each.for_tests}
            for declared in (each for each in every if each.path not in always):
                for target, path in self.homes(file):
                    top = path + declared.path
                    modules = self.modules(target.file).items()
                    found.update(member for at, member in modules if at[: len(top)] == top)
        return sorted(found)

    def _walk(
        self, path: ModulePath, files: tuple[str, ...], *, owns_folder: bool
    ) -> Iterator[tuple[ModulePath, str]]:
        file = files[-1]
        yield path, file
        beside = posixpath.dirname(file)
        folder = beside if owns_folder or file.endswith("/mod.rs") else file.removesuffix(".rs")
        for declared in _declarations(self._tools, file, (self.root / file).read_bytes()):
            *inline, name = (part.removeprefix("r#") for part in declared.path)
            base = posixpath.join(folder, *inline)
            if declared.file:
                options = [posixpath.join(base if inline else beside, declared.file)]
            else:
                options = [posixpath.join(base, f"{name}.rs"), posixpath.join(base, name, "mod.rs")]
            for child in map(posixpath.normpath, options):
                if child not in files and (self.root / child).is_file():
                    owns = bool(declared.file)
                    yield from self._walk(path + declared.path, (*files, child), owns_folder=owns)


@lru_cache(maxsize=64)
def _parsed(tools: Tools, path: str, data: bytes) -> Document:
    return tools.parse(path if path.endswith(".rs") else f"{path}.rs", data)


@lru_cache(maxsize=2048)
def _declarations(tools: Tools, path: str, data: bytes) -> tuple[Declared, ...]:
    if not _DECLARATION.search(data.decode(errors="replace")):
        return ()
    document = _parsed(tools, path, data)
    found = []
    for around, item in items_under(document, document.root):
        if item.kind == "mod_item" and item.body is None:
            files = [match[1] for match in map(_PATH_ATTRIBUTE.fullmatch, item.attributes) if match]
            found.append(Declared((*around, item.name), "".join(files[:1]), item.only_in_tests))
        elif item.kind in ("macro_invocation", "expression_statement"):  # such as `cfg_if!`
            names = _DECLARATION.findall(document.text_of(item.node))
            found += [Declared((*around, name)) for name in names]
    return tuple(found)
