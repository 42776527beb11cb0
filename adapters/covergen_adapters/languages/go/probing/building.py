"""Builds a package's probing program through an overlay, so that no file of the project changes."""

from __future__ import annotations

import logging
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from covergen_adapters.languages.compiled.marks import Mark
from covergen_adapters.languages.go.imports import imports_of
from covergen_adapters.languages.go.probing.entries import (
    Entry,
    Index,
    entries_of,
    entries_used_by,
    index_of,
)
from covergen_adapters.languages.go.probing.marking import marked
from covergen_adapters.languages.go.probing.naming import qualifier, with_packages
from covergen_adapters.languages.go.probing.requests import helpers_for
from covergen_adapters.languages.go.project.building import overlay_flags, package_argument
from covergen_adapters.languages.go.project.constraints import is_built, tags_of
from covergen_adapters.languages.go.project.modules import Modules, read
from covergen_adapters.languages.go.project.toolchain import build_flags, go_of
from covergen_adapters.languages.go.tree import package_of
from covergen_adapters.languages.probing.callers import Function
from covergen_adapters.languages.probing.programs import BUILD_SECONDS, Program, program_for
from covergen_adapters.languages.probing.reading import Reader
from covergen_core.api import Document, Subject, Workspace

log = logging.getLogger(__name__)

_DRIVER = "covergenprobe"
_MOST_BUILDS = 4
# These parts of the driver are built only where the package links what they need.
_NEEDS = {"net.go": "net", "http.go": "net/http"}
_MAIN = (
    'import covergentesting "testing"\nfunc TestMain(*covergentesting.M) { covergenprobe.Serve() }'
)
_IN_TESTS = "t tt got err bytes context errors fmt http httptest math net reflect strings time"


@dataclass
class Package:
    subject: Subject
    workspace: Workspace
    folder: str
    only_exported: bool
    """Whether the spec stands outside the package."""
    replaced: Mapping[str, str] = field(default_factory=dict)
    fakes: Mapping[str, str] = field(default_factory=dict)
    """The code of each by its name, as a program that lacked them wrote it."""

    @cached_property
    def documents(self) -> list[Document]:
        return self._documents_in(self.folder)

    @cached_property
    def imported(self) -> list[Document]:
        """The files of the project's other packages that this uses."""
        modules, seen, queue = Modules.of(self.workspace.project), {self.folder}, [*self.documents]
        for document in queue:
            for folder in (modules.locate(entry.path) for entry in imports_of(document)):
                if folder and folder not in seen:
                    seen.add(folder)
                    queue += self._documents_in(folder)
        return queue[len(self.documents) :]

    @cached_property
    def text(self) -> str:
        return "\n".join(document.text for document in self.documents)

    @cached_property
    def index(self) -> Index:
        return index_of(self.documents)

    @cached_property
    def wider_index(self) -> Index:
        exported = {n: found for n, found in index_of(self.imported).items() if n[0].isupper()}
        return {**exported, **self.index}

    @property
    def reader(self) -> Reader:
        return Reader(self.subject.language, lambda _, name: self.wider_index.get(name, ()))

    @cached_property
    def names(self) -> set[str]:
        """Those at the package's top level."""
        return {n for n, ds in self.index.items() if any("method" not in d[1].type for d in ds)}

    @cached_property
    def imports(self) -> dict[str, str]:
        return {
            each.name: each.path for document in self.documents for each in imports_of(document)
        }

    @cached_property
    def taken(self) -> set[str]:
        """The names that a test's variable must not hide."""
        return {self.name, *self.names, *self.imports, *_IN_TESTS.split()}

    @cached_property
    def helpers(self) -> dict[str, str]:
        return helpers_for(self.imports, self.text)

    @cached_property
    def entries(self) -> list[Entry]:
        own = [each for each in entries_of(self.index) if each.exported or not self.only_exported]
        used = {
            each.code: each for document in self.documents for each in entries_used_by(document)
        }
        return [*own, *used.values()]

    @cached_property
    def name(self) -> str:
        return package_of(self.documents[0].text)

    @property
    def spec_package(self) -> str:
        return package_of(self.subject.context.import_hint) or self.name

    @cached_property
    def import_path(self) -> str:
        return Modules.of(self.workspace.project).import_path(self.folder) or ""

    @property
    def module_path(self) -> str:
        module = Modules.of(self.workspace.project).holding(self.folder)
        return module.path if module else ""

    @cached_property
    def specs(self) -> dict[str, str]:
        return self._texts_in(self.folder, specs=True)

    def functions_in(self, source: str) -> dict[Function, Entry]:
        return {
            Function.at(*entry.declared, public=entry.exported): entry
            for entry in entries_of(self.index)
            if entry.declared and entry.file == source
        }

    def program(self) -> Program | None:
        texts = [(each.path, each.text) for each in (*self.documents, *self.imported)]
        return program_for(self.workspace, (texts, self.only_exported, self.fakes), self._build)

    def _build(self, out: Path) -> Program | None:
        """An entry that does not compile, such as one with an unmet constraint, is left out."""
        workspace, language = self.workspace, self.subject.language
        module = Modules.of(workspace.project).holding(self.folder)
        if module is None:
            return None
        driver, marks = f"{module.path}/{_DRIVER}", list[Mark]()
        go, package = go_of(workspace.project), package_argument(workspace, self.folder)
        flags = [flag for flag in build_flags(workspace.project) if flag != "-race"]
        heading = f'package {self.name}\nimport covergenprobe "{driver}"\n'
        files = {d.path: text for d in self.imported if (text := marked(language, d, driver, None))}
        files |= {d.path: marked(language, d, driver, marks) for d in self.documents}
        files |= dict.fromkeys(self.specs, f"package {self.name}\n")
        files[_joined(self.folder, "covergen_probe_test.go")] = heading + _MAIN
        linked = workspace.run([go, "list", "-deps", *flags, package]).stdout.split()
        for file in sorted(Path(__file__).with_name("driver").glob("*.go")):
            if file.name not in _NEEDS or _NEEDS[file.name] in linked:
                files[_joined(module.folder, _DRIVER, file.name)] = read(file)
        entries, binary = dict(enumerate([*self.entries, *self._support()])), out / "probe.test"
        for _ in range(_MOST_BUILDS):
            overlay = self._with_entries(files, entries, heading)
            argv = [go, "test", "-c", "-ldflags=-s -w", *flags, f"-o={workspace.visible(binary)}"]
            argv += [*overlay_flags(workspace, overlay, out, "-e"), package]
            done = workspace.run(argv, timeout=BUILD_SECONDS)
            if done.ok:
                return Program(
                    file=binary, marks=marks, cwd=self.folder, arguments="3>&1 >/dev/null"
                )
            log.debug("%s", done.output)
            wrong = {int(number) for number in re.findall(r"covergen-entry-(\d+):", done.output)}
            if not wrong:
                break
            entries = {number: entry for number, entry in entries.items() if number not in wrong}
        level = logging.DEBUG if self.replaced else logging.WARNING
        log.log(level, "probe cannot build package %s:\n%s", self.name, done.output[-1000:].strip())
        return None

    def _support(self) -> Iterator[Entry]:
        for name, text in self.helpers.items():
            yield Entry("helper", name, name, "", source=text)
        for name, text in self.fakes.items():
            source = text.replace("*callLog", "*covergenprobe.CallLog")
            yield Entry("fake", name, f"&{name}{{}}", "", source=source)

    def _with_entries(
        self, files: Mapping[str, str], entries: Mapping[int, Entry], heading: str
    ) -> dict[str, str]:
        """A line directive lets an error name its entry."""
        overlay, own = dict(files), qualifier(self.import_path, self.name)
        for number, entry in entries.items():
            directive, code = f"\n//line covergen-entry-{number}:1\n", entry.declaration(own)
            if entry.file:
                overlay[entry.file] += directive + code
            else:
                text = with_packages(
                    self.subject.tools, heading + code, self.import_path, self.names
                )
                overlay[_joined(self.folder, f"zz_covergen{number}_test.go")] = directive + text
        return overlay

    def _documents_in(self, folder: str) -> list[Document]:
        tags = tags_of(self.workspace.project)
        return [
            self.subject.tools.parse(path, self.replaced.get(path, text))
            for path, text in self._texts_in(folder, specs=False).items()
            if is_built(posixpath.basename(path), text, tags)
        ]

    def _texts_in(self, folder: str, *, specs: bool) -> dict[str, str]:
        return {
            _joined(folder, file.name): read(file)
            for file in sorted((self.workspace.root / folder).glob("*.go"))
            if file.name.endswith("_test.go") == specs
        }


def _joined(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))
