"""Between covergen's cases and the names that `go test` selects and reports."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from covergen_adapters.languages.go import ginkgo
from covergen_adapters.languages.go.cases import runs_suite, titles_of
from covergen_adapters.languages.go.project.constraints import is_built, tags_of
from covergen_adapters.languages.go.project.modules import folder_of
from covergen_adapters.languages.go.tree import field
from covergen_core.api import Case, Document, Selection, Tools, Workspace

Titles = tuple[str, ...]


@dataclass(frozen=True)
class _Spec:
    cases: tuple[Titles, ...]
    suite_runners: dict[str, set[str]]
    """The words in each function that runs a suite."""
    uses_ginkgo: bool
    ginkgo_cases: tuple[Case, ...]
    ginkgo_runners: tuple[str, ...]


@lru_cache(maxsize=256)
def _read_spec(parse: Callable[[str, bytes], Document], data: bytes) -> _Spec:
    document = parse("spec_test.go", data)
    nodes = document.root.named_children
    runners = {
        field(document, node, "name"): set(re.findall(r"\w+", document.text_of(node)))
        for node in nodes
        if runs_suite(document, node)
    }
    starters = (field(document, n, "name") for n in nodes if ginkgo.starts_specs(document, n))
    return _Spec(
        tuple(filter(None, (titles_of(document, node) for node in nodes))),
        runners,
        ginkgo.uses_ginkgo(document),
        tuple(ginkgo.case_of(document, spec) for spec in ginkgo.specs_of(document)),
        tuple(name for name in starters if name.startswith("Test")),
    )


class Package:
    """The cases of one folder. A test's name in Go is `TestX`, or `TestRunner/TestX` in a suite."""

    def __init__(self, workspace: Workspace, tools: Tools, folder: str) -> None:
        self.folder = folder
        files = {f: f.read_bytes() for f in sorted((workspace.root / folder).glob("*_test.go"))}
        tags = tags_of(workspace.project)
        built = [f for f in files if is_built(f.name, files[f].decode(errors="replace"), tags)]
        paths = {file: file.relative_to(workspace.root).as_posix() for file in files}
        self.specs = [paths[file] for file in built]
        # Where a file for another platform uses the same names, the one that is built comes last.
        ordered = sorted(files, key=built.__contains__)
        specs = {paths[file]: _read_spec(tools.parse, files[file]) for file in ordered}
        self._runners = {name: spec for spec, read in specs.items() for name in read.suite_runners}
        words = {name: specs[spec].suite_runners[name] for name, spec in self._runners.items()}
        self._ginkgo = {s: specs[s].ginkgo_cases for s in self.specs if specs[s].uses_ginkgo}
        self.ginkgo_runners = {name: s for s in self._ginkgo for name in specs[s].ginkgo_runners}
        """The spec of each Test function that calls `RunSpecs`."""
        self._cases: dict[str, tuple[str, Titles]] = {}
        for spec, read in specs.items():
            for titles in read.cases:
                named = [runner for runner in words if titles[0] in words[runner]]
                tests = titles if len(titles) == 1 else [f"{r}/{titles[1]}" for r in named or words]
                for test in tests:
                    if named or len(titles) == 1 or test not in self._cases:
                        self._cases[test] = (spec, titles)

    @property
    def uses_ginkgo(self) -> bool:
        return bool(self._ginkgo)

    def ginkgo_cases(self, selections: Iterable[Selection]) -> dict[str, list[Case]]:
        """The selected specs of Ginkgo, by file. A file that is selected whole lists none."""
        chosen: dict[str, list[Case]] = {}
        for selection in selections:
            titles = {case.titles for case in selection.cases}
            own = [case for case in self._ginkgo.get(selection.spec, ()) if case.titles in titles]
            if own or (not titles and selection.spec in self._ginkgo):
                chosen.setdefault(selection.spec, []).extend(own)
        return chosen

    def written_at(self, places: Sequence[tuple[str, int]]) -> tuple[str, Case | None]:
        """The spec and the Ginkgo case at the first of these files and lines that is in one."""
        specs = {posixpath.basename(spec): spec for spec in self.specs}
        own = [
            (specs[name], n) for file, n in places if (name := posixpath.basename(file)) in specs
        ]
        for spec, line in own:
            for case in self._ginkgo.get(spec, ()):
                if line in case.lines:
                    return spec, case
        return own[-1][0] if own else self.specs[0], None

    def tests(self, selections: Sequence[Selection]) -> list[str]:
        wanted = [(s.spec, {case.titles for case in s.cases}) for s in selections]
        # Where a helper calls `RunSpecs`, any Test function may be the one that starts the specs.
        starters = [*(self.ginkgo_runners or self._cases)] if self.ginkgo_cases(selections) else []
        return starters + [
            test
            for test, (spec, titles) in self._cases.items()
            if any(spec == chosen and (not cases or titles in cases) for chosen, cases in wanted)
        ]

    def is_suite(self, test: str) -> bool:
        return test in self._runners

    def case_test(self, test: str) -> str:
        """The test of the case that this one, which may be a subtest, belongs to."""
        parts = test.split("/")
        return "/".join(parts[: 1 + self.is_suite(parts[0])])

    def reported(self, test: str) -> tuple[str, str]:
        """The spec of a test, and its name as a case."""
        own = self.case_test(test)
        runners = self._runners | self.ginkgo_runners
        unknown = runners.get(test.split("/")[0]) or next(iter(self.specs), self.folder)
        spec, titles = self._cases.get(own, (unknown, tuple(own.split("/"))))
        return spec, " > ".join([*titles, *test.removeprefix(own).split("/")[1:]])


def packages_for(workspace: Workspace, tools: Tools, chosen: Sequence[Selection]) -> list[Package]:
    folders = dict.fromkeys(folder_of(selection.spec) for selection in chosen)
    return [Package(workspace, tools, folder) for folder in folders]


def pattern_for(tests: Iterable[str]) -> str:
    """A value for -run or -skip that matches these tests alone."""
    exact = ("/".join(f"^{re.escape(part)}$" for part in test.split("/")) for test in tests)
    return "|".join(exact) or "^$"
