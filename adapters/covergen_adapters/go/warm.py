"""Builds a candidate's test binary once, and once more with all of its mutants woven in."""

from __future__ import annotations

import logging
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from covergen_adapters.go import ginkgo
from covergen_adapters.go.naming import Package, packages_for, pattern_for
from covergen_adapters.go.outcomes import package_result
from covergen_adapters.go.transcript import Transcript, from_binary
from covergen_adapters.go.weaving import Woven, function_around, outputs_near, weave
from covergen_adapters.languages.go.project import building
from covergen_adapters.languages.go.project.modules import folder_of
from covergen_adapters.languages.go.project.toolchain import build_flags, command_of
from covergen_core.api import (
    Completed,
    Document,
    Edit,
    Mutant,
    RunRequest,
    RunResult,
    Tools,
    Workspace,
)

log = logging.getLogger(__name__)

Bug = tuple[str, Edit]
"""A source, and the edit that a mutant makes to it."""

# Any other flag may act on the run or on the link, which are done here in another way.
_PLAIN_BUILD_FLAG = re.compile(r"--?(buildvcs|mod|modcacherw|p|race|tags|trimpath)(=.*)?")
_UNOPTIMISED = ("-N", "-l", "-dwarf=false")
_MOST_BYTES_ASKED = 100_000
_MOST_BYTES_GUESSED = 25_000
_MOST_BUILDS = 3
_GRACE_SECONDS = 2.0


@dataclass(frozen=True)
class _Binary:
    path: Path
    folder: str
    inputs: object
    cover: tuple[str, ...] = ()
    numbers: Mapping[Bug, int] = field(default_factory=dict)
    sound: bool = True


class WovenHarness:
    def __init__(self, workspace: Workspace, tools: Tools) -> None:
        self._workspace, self._tools = workspace, tools
        self._switch = workspace.scratch / "switch"
        self._plain: _Binary | None = None
        self._woven: _Binary | None = None
        self._refused: set[Bug] = set()

    def run(self, request: RunRequest) -> RunResult | None:
        packages = packages_for(self._workspace, self._tools, request.selection)
        if len(packages) != 1 or request.first or not self._is_plain_go_test:
            return None
        package, inputs = packages[0], self._inputs(packages[0].folder)
        if request.mutant:
            binary = self._with_mutant(request, request.mutant, package, inputs)
        else:
            binary = self._unmutated(request, package.folder, inputs)
        return self._result(binary, package, request) if binary else None

    @cached_property
    def _is_plain_go_test(self) -> bool:
        go, verb, *flags = [*command_of(self._workspace.project), ""]
        if verb != "test":
            return False
        asked = self._workspace.run([go, "env", "GOFLAGS"])
        flags += asked.stdout.split()
        return asked.ok and all(map(_PLAIN_BUILD_FLAG.fullmatch, filter(None, flags)))

    def _result(self, binary: _Binary, package: Package, request: RunRequest) -> RunResult:
        runs: list[Completed] = []

        def execute(skipped: Sequence[str] = ()) -> Transcript:
            runs.append(self._execute(binary, package, request, skipped, len(runs)))
            transcript = from_binary(runs[-1].stdout, runs[-1].stderr, failed=not runs[-1].ok)
            report = request.out / f"{len(runs) - 1}.json"
            return replace(transcript, ginkgo=ginkgo.results(package, request, report))

        result = package_result(package, request, execute(), execute)
        if any(run.timed_out for run in runs):
            return replace(result, broken={}, timed_out=True)
        return result

    def close(self) -> None:
        self._plain = self._woven = None

    def _unmutated(self, request: RunRequest, folder: str, inputs: object) -> _Binary | None:
        cover, built = tuple(building.cover_flags(self._workspace, request)), self._plain
        if (
            built
            and (built.folder, built.inputs) == (folder, inputs)
            and cover in ((), built.cover)
        ):
            return built
        binary = _Binary(
            building.binary_path(self._workspace, folder, "warm"), folder, inputs, cover
        )
        self._plain = binary if self._build(binary, request, cover).ok else None
        return self._plain if binary.path.is_file() else None

    def _with_mutant(
        self, request: RunRequest, mutant: Mutant, package: Package, inputs: object
    ) -> _Binary | None:
        bug, built, folder = next(_bugs(mutant)), self._woven, package.folder
        if (
            not built
            or (built.folder, built.inputs) != (folder, inputs)
            or bug not in built.numbers
        ):
            documents = {m.source: self._document(m.source) for m in (mutant, *request.upcoming)}
            bugs = self._weavable([mutant, *request.upcoming], documents)
            if bug not in bugs or building.embeds_source(self._workspace, mutant.source):
                log.debug("The mutant at %s:%d cannot be woven.", mutant.source, mutant.line)
                return None
            path = building.binary_path(self._workspace, folder, "woven")
            numbers = {bug: number for number, bug in enumerate(bugs, 1)}
            binary = _Binary(path, folder, inputs, numbers=numbers)
            self._woven = built = self._build_woven(binary, request, documents)
            if built and not self._passes_switched_off(built, package, request):
                self._woven = built = replace(built, sound=False)
        if built is None or not built.sound or bug not in built.numbers:
            return None
        self._switch.write_text(str(built.numbers[bug]), encoding="ascii")
        return built

    def _passes_switched_off(self, binary: _Binary, package: Package, request: RunRequest) -> bool:
        """A case that notices the weaving itself, by counting allocations say, must run cold."""
        self._switch.write_text("0", encoding="ascii")
        # A temporary folder of its own, for the mutant's run starts from an empty one.
        with TemporaryDirectory(dir=request.out) as spare:
            os.chmod(spare, request.out.stat().st_mode)
            env = {**request.env, "HOME": spare, "TMPDIR": spare}
            aside = replace(request, env=env, out=Path(spare))
            return self._execute(binary, package, aside, (), 0).ok

    def _weavable(self, mutants: Sequence[Mutant], documents: Mapping[str, Document]) -> list[Bug]:
        asked = [bug for mutant in mutants for bug in _bugs(mutant)]
        source, edit = asked[0]
        likely = [(source, near) for near in outputs_near(documents[source], edit)]
        bugs, size = [], 0
        for bug in dict.fromkeys([*asked, *likely]):
            function = function_around(documents[bug[0]], bug[1])
            room = _MOST_BYTES_ASKED if bug in asked else _MOST_BYTES_GUESSED
            if function and bug not in self._refused and size < room:
                size += function.end_byte - function.start_byte
                bugs.append(bug)
        return bugs

    def _build_woven(
        self, binary: _Binary, request: RunRequest, documents: Mapping[str, Document]
    ) -> _Binary | None:
        """Mutants that the compiler refuses are left to cold runs, and the rest built again."""
        for _ in range(_MOST_BUILDS):
            woven = dict(self._weave(binary.numbers, documents))
            texts = {source: file.text for source, file in woven.items()}
            flags = building.overlay_flags(
                self._workspace, texts, self._workspace.scratch, *_UNOPTIMISED
            )
            done = self._build(binary, request, flags)
            if done.ok:
                return binary if binary.path.is_file() else None
            blamed = _blamed(woven, done.output) or set(binary.numbers.values())
            log.debug("%d woven mutants did not compile: %s", len(blamed), done.output[:500])
            self._refused.update(bug for bug, number in binary.numbers.items() if number in blamed)
            kept = {bug: number for bug, number in binary.numbers.items() if number not in blamed}
            if not kept:
                break
            binary = replace(binary, numbers=kept)
        return None

    def _weave(
        self, numbers: Mapping[Bug, int], documents: Mapping[str, Document]
    ) -> Iterator[tuple[str, Woven]]:
        edits: dict[str, dict[int, Edit]] = defaultdict(dict)
        for (source, edit), number in numbers.items():
            edits[source][number] = edit
        calls = "\n".join(edit.text for _, edit in numbers)
        hosts = {folder_of(source): source for source in edits}.values()
        for source, mutants in edits.items():
            switch = self._workspace.visible(self._switch) if source in hosts else None
            yield source, weave(documents[source], mutants, calls, switch)

    def _document(self, source: str) -> Document:
        return self._tools.parse(source, (self._workspace.root / source).read_bytes())

    def _build(self, binary: _Binary, request: RunRequest, flags: Sequence[str]) -> Completed:
        workspace, project = self._workspace, self._workspace.project
        binary.path.unlink(missing_ok=True)
        # Like `go test` without -c, leave out the debugging tables: they double the link.
        argv = [*command_of(project), "-c", "-ldflags=-s -w", *build_flags(project), *flags]
        return workspace.run(
            [*argv, "-o", binary.path, building.package_argument(workspace, binary.folder)],
            env=request.env,
            timeout=request.build_timeout,
        )

    def _execute(
        self, binary: _Binary, package: Package, request: RunRequest, skipped: Sequence[str], n: int
    ) -> Completed:
        flags = {
            "v": "test2json",
            "paniconexit0": "true",
            "timeout": f"{request.timeout:.3f}s",
            "shuffle": request.variation or "off",
            "run": pattern_for(package.tests(request.selection)),
            "skip": pattern_for(skipped) if skipped else "",
        }
        visible, env = self._workspace.visible, dict(request.env)
        if binary.cover:
            # As under `go test`, a child that the test starts from this binary counts here too.
            counters = request.out / f"{n}.counters"
            counters.mkdir(exist_ok=True)
            os.chmod(counters, request.out.stat().st_mode)
            env["GOCOVERDIR"] = flags["gocoverdir"] = visible(counters)
        if request.measure:
            flags["coverprofile"] = visible(request.out / f"{n}.cover")
        return self._workspace.run(
            [
                binary.path,
                *(f"-test.{name}={value}" for name, value in flags.items()),
                *ginkgo.flags(package, request, visible(request.out / f"{n}.json")),
            ],
            env=env,
            timeout=request.timeout + _GRACE_SECONDS,
            cwd=package.folder,
        )

    def _inputs(self, folder: str) -> object:
        """Something that differs whenever a build could: the package's code, and others' stamps."""
        root = self._workspace.root
        stamps = {}
        for path in self._workspace.project.files:
            if path.endswith((".go", "go.mod", "go.work")) and folder_of(path) != folder:
                with suppress(OSError):
                    status = os.stat(f"{root}/{path}")
                    stamps[path] = (status.st_size, status.st_ctime_ns)
        return stamps, {file.name: file.read_bytes() for file in (root / folder).glob("*.go")}


def _bugs(mutant: Mutant) -> Iterator[Bug]:
    for text in (mutant.replacement, mutant.tripwire):
        if text is not None:
            yield mutant.source, Edit(mutant.start, mutant.end, text)


def _blamed(woven: Mapping[str, Woven], errors: str) -> set[int]:
    """The numbers of the mutants whose copies the compiler names."""
    places = [(name, int(line)) for name, line in re.findall(r"([^\s/]+\.go):(\d+):", errors)]
    return {
        number
        for index, (source, file) in enumerate(woven.items())
        for number, lines in file.lines.items()
        for name, line in places
        if line in lines and name in (posixpath.basename(source), f"overlay-{index}.go")
    }
