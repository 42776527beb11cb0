"""Builds a package's probing program through an overlay, so that no file of the project changes."""

from __future__ import annotations

import json
import logging
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from covergen_adapters.languages.go.declarations import declared_names
from covergen_adapters.languages.go.imports import (
    Import,
    imports_of,
    known_packages,
    used_packages,
    with_imports,
)
from covergen_adapters.languages.go.probing.entries import (
    Entry,
    Index,
    entries_of,
    entries_used_by,
    index_of,
)
from covergen_adapters.languages.go.probing.marking import marked
from covergen_adapters.languages.go.project.building import overlay_flags, package_argument
from covergen_adapters.languages.go.project.constraints import is_built, tags_of
from covergen_adapters.languages.go.project.modules import Modules, read
from covergen_adapters.languages.go.project.toolchain import build_flags, go_of
from covergen_adapters.languages.go.tree import package_of
from covergen_adapters.languages.probing.callers import Function
from covergen_adapters.languages.probing.driven import Result
from covergen_adapters.languages.probing.marks import Mark
from covergen_adapters.languages.probing.programs import BUILD_SECONDS, Program, program_for
from covergen_adapters.languages.probing.reading import Reader
from covergen_core.api import Document, Subject, Workspace

log = logging.getLogger(__name__)

_DRIVER = "covergenprobe"
_MOST_BUILDS = 4
_ANSWERS = "3>&1 >/dev/null"
# These parts of the driver are built only where the package links what they need.
_NEEDS = {"net.go": "net", "http.go": "net/http"}
_MAIN = (
    'import covergentesting "testing"\nfunc TestMain(*covergentesting.M) { covergenprobe.Serve() }'
)
_STANDARD = (
    "big bytes context errors fmt http httptest io iotest log math net reflect slog strings sync "
    "testing time"
)
_RESERVED = "t tt got err c calls ctx out rec req func type map range select go default var chan"
_QUALIFIED = re.compile(r"(?<![\w.])([a-z]+)\.[A-Z]\w*")
_HERE = Path(__file__).parent


@dataclass
class Package:
    subject: Subject
    workspace: Workspace
    folder: str
    replaced: Mapping[str, str] = field(default_factory=dict)
    fakes: Mapping[str, str] = field(default_factory=dict)
    """The code of each, by its name."""
    indirect: dict[str, str] = field(default_factory=dict)
    """The names that a driver gave to packages, by their paths."""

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
        return set().union(*map(declared_names, self.documents))

    @cached_property
    def imports(self) -> dict[str, Import]:
        """By the names under which the spec knows them."""
        declared = set() if self.is_outside else self.names
        found = {name: known_packages()[name] for name in _STANDARD.split() if name not in declared}
        own = [_import_of(self.import_path, self.name)] * self.is_outside
        used = (i for d in self.documents for i in imports_of(d) if f"{i.name}." in d.text)
        for each in (*own, *used):
            if each.name not in "._" and all(each.path != other.path for other in found.values()):
                longer = re.sub(r"\W", "", each.path.split("/")[-2:][0]) + each.name
                each = Import(each.path, longer) if each.name in found else each
                found.setdefault(each.name, each)
        return found

    @property
    def packages(self) -> dict[str, str]:
        return {each.path: name for name, each in self.imports.items()}

    @cached_property
    def taken(self) -> set[str]:
        """The names that a test's variable must not hide."""
        return {self.name, *self.names, *self.imports, *_RESERVED.split()}

    @cached_property
    def given(self) -> dict[str, list[str]]:
        """Code for the values of other modules' types, by type."""
        rows = self.reader.tables["values"].items()
        return {name: codes for names, codes in rows for name in names.split("|")}

    @cached_property
    def helpers(self) -> dict[str, str]:
        """By name. Of those for routers, it has the ones that the package uses."""
        found = {}
        for text in re.split(r"\n\n(?=func \w|//)", read(_HERE / "helpers.go.txt")):
            routers = set(re.findall(r"\b(gin|echo|chi|mux)\.", text))
            if routers <= self.imports.keys() and ("PathV" not in text or "PathV" in self.text):
                found[re.findall(r"\w+", text)[1 - text.startswith("//")]] = text
        return found

    @cached_property
    def qualifier(self) -> str:
        return f"{self.packages[self.import_path]}." if self.is_outside else ""

    @cached_property
    def entries(self) -> list[Entry]:
        own = (each for each in entries_of(self.index) if each.exported or not self.is_outside)
        names, index = self.packages, self.wider_index
        used = {e.key: e for d in self.documents for e in entries_used_by(d, names, index)}
        return [*(replace(each, qualifier=self.qualifier) for each in own), *used.values()]

    @cached_property
    def name(self) -> str:
        return package_of(self.documents[0].text)

    @property
    def spec_package(self) -> str:
        return package_of(self.subject.context.import_hint) or self.name

    @property
    def is_outside(self) -> bool:
        """Whether the spec stands outside the package."""
        return self.spec_package.endswith("_test")

    @cached_property
    def import_path(self) -> str:
        return Modules.of(self.workspace.project).import_path(self.folder) or ""

    @cached_property
    def specs(self) -> dict[str, str]:
        return self._texts_in(self.folder, specs=True)

    def functions_in(self, source: str) -> dict[Function, Entry]:
        return {
            Function.at(*entry.declared, public=entry.exported): entry
            for entry in self.entries
            if entry.declared and entry.file == source
        }

    def opening(self, entry: Entry) -> Result:
        """As the driver's `subject` has it."""
        assert entry.declared
        module = Modules.of(self.workspace.project).holding(self.folder)
        home = self.import_path + "_test" * self.is_outside
        return {
            "home": home,
            "module": module and module.path,
            "runes": "rune" in entry.declared[0].text_of(entry.declared[1]).partition("{")[0],
            "packages": {**self.indirect, **self.packages, home: ""},
            "taken": dict.fromkeys([*self.taken, *self.indirect.values()], True),
        }

    def with_imports(self, text: str) -> str:
        known = {name: _import_of(path, name) for path, name in self.indirect.items()}
        known |= self.imports
        document = self.subject.tools.parse("probed.go", text)
        wanted = (known[name] for name in sorted(used_packages(document)) if name in known)
        return with_imports(document, wanted).text

    def program(self) -> Program | None:
        texts = [(each.path, each.text) for each in (*self.documents, *self.imported)]
        return program_for(self.workspace, (texts, self.is_outside, self.fakes), self._build)

    def _build(self, out: Path) -> Program | None:
        """An entry that does not compile, such as one with an unmet constraint, is left out."""
        workspace, language = self.workspace, self.subject.language
        module = Modules.of(workspace.project).holding(self.folder)
        if module is None:
            return None
        driver, marks = f"{module.path}/{_DRIVER}", list[Mark]()
        go, package = go_of(workspace.project), package_argument(workspace, self.folder)
        flags = [flag for flag in build_flags(workspace.project) if flag != "-race"]
        heading = f'\nimport covergenprobe "{driver}"\n'
        files = {d.path: text for d in self.imported if (text := marked(language, d, driver, None))}
        files |= {d.path: marked(language, d, driver, marks) for d in self.documents}
        files |= dict.fromkeys(self.specs, f"package {self.name}\n")
        linked = workspace.run([go, "list", "-deps", *flags, package]).stdout.split()
        for file in sorted((_HERE / "driver").glob("*.go")):
            if file.name not in _NEEDS or _NEEDS[file.name] in linked:
                files[_joined(module.folder, _DRIVER, file.name)] = read(file)
        entries = dict(enumerate([*self.entries, *self._support(linked)]))
        binary = out / "probe.test"
        for _ in range(_MOST_BUILDS):
            overlay = self._with_entries(files, entries, heading)
            argv = [go, "test", "-c", "-ldflags=-s -w", *flags, f"-o={workspace.visible(binary)}"]
            argv += [*overlay_flags(workspace, overlay, out, "-e"), package]
            done = workspace.run(argv, timeout=BUILD_SECONDS)
            if done.ok:
                return Program(file=binary, marks=marks, cwd=self.folder, arguments=_ANSWERS)
            log.debug("%s", done.output)
            wrong = {int(number) for number in re.findall(r"covergen-entry-(\d+):", done.output)}
            if not wrong:
                break
            entries = {number: entry for number, entry in entries.items() if number not in wrong}
        level = logging.DEBUG if self.replaced else logging.WARNING
        log.log(level, "probe cannot build package %s:\n%s", self.name, done.output[-1000:].strip())
        return None

    def _support(self, linked: Collection[str]) -> Iterator[Entry]:
        """A library is named only if the package links it anyway."""
        codes = ["func([]int, []string, map[string]int, map[string]string, bool, float64) {}"]
        rows = [*self.given.items(), *((n, [n]) for n in self.reader.tables["names"].split())]
        for kind, values in rows:
            home = "".join(_QUALIFIED.findall(kind)).replace("httptest", "http")
            if not home or (home in self.imports and self.imports[home].path in linked):
                codes += [name[0] for value in values for name in _QUALIFIED.finditer(value)]
                codes += [v for v in values if re.fullmatch(r"func.*|[^(<«]*time\.\w+", v)]
        yield from (Entry("support", code, code, "") for code in dict.fromkeys(codes))
        for name, text in {**self.helpers, **self.fakes}.items():
            code = name if text.startswith("func") else f"func(*{name}) {{}}"
            yield Entry("support", code, code, "", source=text)

    def _with_entries(
        self, files: Mapping[str, str], entries: Mapping[int, Entry], heading: str
    ) -> dict[str, str]:
        """A line directive lets an error name its entry."""
        overlay, support = dict(files), _joined(self.folder, "zz_covergen_test.go")
        overlay[support.replace("zz_", "")] = f"package {self.name}{heading}{_MAIN}"
        overlay[support] = f"package {self.spec_package}{heading}"
        for number, entry in entries.items():
            overlay[entry.file or support] += (
                f"\n//line covergen-entry-{number}:1\n{entry.source}\n"
                f"func init() {{ covergenprobe.Declare({json.dumps(entry.key)}, {entry.code}) }}\n"
            )
        return overlay | {support: self.with_imports(overlay[support])}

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


def _import_of(path: str, name: str) -> Import:
    return Import(path, name * (Import(path).name != name))


def _joined(*parts: str) -> str:
    return posixpath.normpath(posixpath.join(*parts))
