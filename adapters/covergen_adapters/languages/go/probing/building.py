"""Builds a package's probing program through an overlay, so that no file of the project changes."""

from __future__ import annotations

import logging
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import Template

from covergen_adapters.languages.compiled.callers import Function
from covergen_adapters.languages.compiled.marks import Mark
from covergen_adapters.languages.compiled.program import BUILD_SECONDS, Program
from covergen_adapters.languages.go.imports import imports_of
from covergen_adapters.languages.go.probing.entries import Entry, Index, entries_of, index_of
from covergen_adapters.languages.go.probing.marking import marked
from covergen_adapters.languages.go.project.building import overlay_flags, package_argument
from covergen_adapters.languages.go.project.constraints import is_built, tags_of
from covergen_adapters.languages.go.project.modules import Modules, read
from covergen_adapters.languages.go.project.toolchain import build_flags, go_of
from covergen_adapters.languages.go.tree import package_of
from covergen_core.api import Document, Subject, Workspace

log = logging.getLogger(__name__)

_HERE = Path(__file__).parent
_DRIVER = "covergenprobe"
_MOST_BUILDS = 3


@dataclass(frozen=True)
class Package:
    subject: Subject
    workspace: Workspace
    folder: str
    only_exported: bool
    """Whether the spec stands outside the package."""
    replaced: Mapping[str, str]

    @cached_property
    def documents(self) -> list[Document]:
        return self._documents_in(self.folder)

    @cached_property
    def index(self) -> Index:
        return index_of(self.documents)

    @cached_property
    def entries(self) -> list[Entry]:
        return [each for each in entries_of(self.index) if each.exported or not self.only_exported]

    @cached_property
    def name(self) -> str:
        return package_of(self.documents[0].text)

    @property
    def spec_package(self) -> str:
        return package_of(self.subject.context.import_hint) or self.name

    @property
    def import_path(self) -> str:
        return Modules.of(self.workspace.project).import_path(self.folder) or ""

    @cached_property
    def specs(self) -> dict[str, str]:
        return self._texts_in(self.folder, specs=True)

    def functions_in(self, source: str) -> dict[Function, Entry]:
        return {
            Function.at(*entry.declared, public=entry.exported): entry
            for entry in entries_of(self.index)
            if entry.parameters is not None and entry.declared[0].path == source
        }

    def build(self, out: Path) -> Program | None:
        """An entry that does not compile, such as one with an unmet constraint, is left out."""
        workspace, modules = self.workspace, Modules.of(self.workspace.project)
        module = modules.holding(self.folder)
        if module is None:
            return None
        driver, marks = f"{module.path}/{_DRIVER}", list[Mark]()
        files = self._guarded_imports(modules, driver)
        files |= {d.path: marked(self.subject.language, d, driver, marks) for d in self.documents}
        files |= dict.fromkeys(self.specs, f"package {self.name}\n")
        for file in sorted((_HERE / "driver").glob("*.go")):
            files[_joined(module.folder, _DRIVER, file.name)] = read(file)
        entries, binary = self.entries, out / "probe.test"
        flags = [flag for flag in build_flags(workspace.project) if flag != "-race"]
        for _ in range(_MOST_BUILDS):
            files[_joined(self.folder, "covergen_probe_test.go")] = Template(
                read(_HERE / "entry.go.txt")
            ).substitute(
                package=self.name,
                driver=driver,
                path=self.import_path,
                only_exported=str(self.only_exported).lower(),
                entries="\n".join(entry.line for entry in entries),
            )
            argv = [go_of(workspace.project), "test", "-c", "-ldflags=-s -w", *flags]
            argv += [*overlay_flags(workspace, files, out, "-e"), f"-o={workspace.visible(binary)}"]
            argv.append(package_argument(workspace, self.folder))
            done = workspace.run(argv, timeout=BUILD_SECONDS)
            if done.ok:
                return Program(file=binary, marks=marks, cwd=self.folder)
            wrong = {int(line) for line in re.findall(r"covergen-entries:(\d+)", done.output)}
            if not wrong:
                break
            entries = [entry for line, entry in enumerate(entries, 1) if line not in wrong]
        level = logging.DEBUG if self.replaced else logging.WARNING
        log.log(level, "probe cannot build package %s:\n%s", self.name, done.output[-1000:].strip())
        return None

    def _guarded_imports(self, modules: Modules, driver: str) -> dict[str, str]:
        """The files that reach outside the process, in the project's packages that this uses."""
        guarded, seen, queue = {}, {self.folder}, list(self.documents)
        for document in queue:
            for folder in (modules.locate(entry.path) for entry in imports_of(document)):
                if folder and folder not in seen:
                    seen.add(folder)
                    queue += self._documents_in(folder)
            if (text := marked(self.subject.language, document, driver, None)) != document.text:
                guarded[document.path] = text
        return guarded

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
