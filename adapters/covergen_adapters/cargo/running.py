"""Starts built test programs, and reads what libtest reports."""

from __future__ import annotations

import os
import re
import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from covergen_adapters.cargo.failures import message_of, outcome_of, returned_its_own_error
from covergen_adapters.cargo.measuring import export_lcov
from covergen_adapters.languages.rust.items import is_test_file
from covergen_adapters.languages.rust.project.building import Build, Program, json_lines, top_of
from covergen_adapters.languages.rust.project.layout import Target, targets_near
from covergen_adapters.languages.rust.project.modules import Crates
from covergen_adapters.languages.rust.project.options import options_of
from covergen_core.api import (
    CaseResult,
    Completed,
    Document,
    RunRequest,
    RunResult,
    Selection,
    Workspace,
)

_EVENT = '{ "type": "test", '
_REPORTING = ("-Zunstable-options", "--format=json", "--report-time")
_SHUFFLES = range(1, 13)
_SHUFFLING_SECONDS = 5.0


def targets_of(crates: Crates, selection: Sequence[Selection]) -> list[Target]:
    homes = (next(crates.homes(each.spec), None) for each in selection)
    return list(dict.fromkeys(home[0] for home in homes if home))


def unreachable(selection: Sequence[Selection]) -> RunResult:
    specs = ", ".join(each.spec for each in selection)
    return RunResult(exit_code=0, output=f"No target has {specs} as a module, so no test ran.")


def _empty_target_tmpdir(program: Path) -> None:
    """Like the temporary folder, or a test could keep its expected values there."""
    for folder in program.parents[2:4]:
        if (folder / "tmp").is_dir() and (folder / "CACHEDIR.TAG").is_file():
            shutil.rmtree(folder / "tmp", ignore_errors=True)
            (folder / "tmp").mkdir(exist_ok=True)


@dataclass(frozen=True)
class Session:
    """One request, carried out on one build."""

    workspace: Workspace
    crates: Crates
    request: RunRequest
    overlay: Mapping[str, str]
    _lists: dict[str, list[str]] = field(default_factory=dict)

    def run(self, build: Build) -> RunResult:
        if not build.ok:
            return self._broken(build)
        deadline = time.monotonic() + self.request.timeout
        wanted = {target.file for target in targets_of(self.crates, self.request.selection)}
        programs = [p for p in build.programs if p.crate in wanted or not self.request.selection]
        results: list[RunResult] = []
        for program in programs:
            if not any(result.timed_out for result in results):
                results.append(self._run_program(program, deadline))
        if self.request.measure:
            objects = [*(program.file for program in programs), *build.binaries]
            export_lcov(self.workspace, self.request, objects)
        return RunResult(
            exit_code=next((result.exit_code for result in results if result.exit_code), 0),
            cases=tuple(case for result in results for case in result.cases),
            output="\n".join(result.output for result in results),
            timed_out=any(result.timed_out for result in results),
        )

    def _broken(self, build: Build) -> RunResult:
        selected = {each.spec for each in self.request.selection}
        broken: dict[str, str] = {}
        for error in build.errors:
            document = self._read(error.file)
            spec = (
                error.file
                if error.file in selected or (document and is_test_file(document))
                else ""
            )
            broken[spec] = broken.get(spec, "") + error.rendered
        output = "".join(broken.values())
        return RunResult(exit_code=101, broken=broken, output=output, timed_out=build.timed_out)

    def _run_program(self, program: Program, deadline: float) -> RunResult:
        targets = targets_near(self.workspace.root, program.crate)
        if any(target.file == program.crate and not target.harness for target in targets):
            return self._result(program, self._start(program, [], deadline))
        names = self._names(program, self.request.selection, deadline)
        if self.request.selection and not names:
            return RunResult(exit_code=0, output="No test of these names is built.")
        result = self._run_tests(program, names, self.request.variation, deadline)
        ahead = self._names(program, self.request.first, deadline)
        if ahead and result.exit_code == 0 and not result.timed_out:
            everything = names or self._listed(program, deadline)
            return self._with_others_behind(program, everything, set(ahead), deadline) or result
        return result

    def _run_tests(
        self, program: Program, names: Sequence[str], seed: int, deadline: float
    ) -> RunResult:
        own = options_of(self.workspace.project).harness
        arguments = [*_REPORTING, *([f"--shuffle-seed={seed % 2**64}"] if seed else [])]
        if names:
            kept = [flag for flag in own if flag.endswith("-ignored")]
            arguments += [*kept, "--test-threads=1", "--exact", *names]
        else:
            arguments += own
        return self._result(program, self._start(program, arguments, deadline))

    def _with_others_behind(
        self, program: Program, names: Sequence[str], ahead: set[str], deadline: float
    ) -> RunResult | None:
        """The first failure from shuffling until every other test has run after each of `ahead`.

        libtest takes no order but a seed. A failure that shuffling alone brings does not count.
        """
        located = {self.crates.locate(program.crate, name): name for name in names}
        others = [name for name in names if name not in ahead]
        unseen = {(early, late) for early in ahead for late in others}
        end = min(deadline - self.request.timeout / 2, time.monotonic() + _SHUFFLING_SECONDS)
        for seed in _SHUFFLES:
            if not unseen or (seed > 1 and time.monotonic() > end):
                break
            result = self._run_tests(program, names, seed, deadline)
            if result.timed_out:
                break
            if result.exit_code:
                alone = (self._run_tests(program, others, s, deadline) for s in _SHUFFLES[:4])
                return None if any(run.exit_code for run in alone) else result
            place = {located.get((c.spec, c.name)): n for n, c in enumerate(result.cases)}
            unseen = {(a, b) for a, b in unseen if place.get(a, -1) > place.get(b, len(names))}
        return None

    def _names(
        self, program: Program, selection: Sequence[Selection], deadline: float
    ) -> list[str]:
        """The selected tests of one program, as libtest calls them."""
        names = []
        modules = self.crates.modules(program.crate)
        for each in selection:
            for path in (path for path, file in modules.items() if file == each.spec):
                if each.cases and not any(case.pattern for case in each.cases):
                    names += ["::".join(path + case.titles) for case in each.cases]
                    continue
                for test in self._listed(program, deadline):
                    spec, name = self.crates.locate(program.crate, test)
                    chosen = not each.cases or any(c.is_reported_as(name) for c in each.cases)
                    names += [test] if spec == each.spec and chosen else []
        return list(dict.fromkeys(names))

    def _listed(self, program: Program, deadline: float) -> list[str]:
        if program.file not in self._lists:
            done = self._start(program, ["--list", "--format=terse"], deadline)
            self._lists[program.file] = re.findall(r"^(\S+): test$", done.stdout, re.MULTILINE)
        return self._lists[program.file]

    def _start(self, program: Program, arguments: Sequence[str], deadline: float) -> Completed:
        profile = self.request.out / "%m-%p.profraw" if self.request.measure else os.devnull
        env = {**program.env, **self.request.env, "LLVM_PROFILE_FILE": str(profile)}
        # Stable libtest writes JSON and shuffles only when it is told that it is a nightly.
        env |= {"RUSTC_BOOTSTRAP": "1", "RUST_BACKTRACE": "0", "INSTA_UPDATE": "no"}
        if self.request.mutant:
            _empty_target_tmpdir(Path(program.file))
        timeout = max(deadline - time.monotonic(), 0.1)
        argv = [program.file, *arguments]
        return self.workspace.run(argv, env=env, cwd=program.cwd, timeout=timeout)

    def _result(self, program: Program, done: Completed) -> RunResult:
        cases, running = [], {}
        for event in json_lines(done.stdout, _EVENT):
            spec, name = self.crates.locate(program.crate, event["name"])
            case = CaseResult(
                spec=spec, name=name, outcome="passed", seconds=event.get("exec_time", 0)
            )
            if event["event"] == "started":
                running[event["name"]] = case
            elif event["event"] != "timeout" and running.pop(event["name"], None):
                output, note = event.get("stdout", ""), event.get("message", "")
                if event["event"] == "failed":
                    outcome = outcome_of(
                        event["name"], note, output, self._read_reported, self._is_for_tests
                    )
                    if returned_its_own_error(output, name, self._read(spec)):
                        outcome = "failed"
                    case = replace(case, outcome=outcome, message=message_of(note, output))
                cases.append(
                    replace(case, outcome="skipped") if event["event"] == "ignored" else case
                )
        if done.exit_code and not done.timed_out:
            message = f"The test program ended with status {done.exit_code}.\n{done.stderr}".strip()
            cases += [replace(c, outcome="crashed", message=message) for c in running.values()]
        plain = [line for line in done.output.split("\n") if line and '{ "type": ' not in line]
        output = "\n".join([*plain, *(f"{c.name}: {c.message}" for c in cases if c.message)])
        return RunResult(
            exit_code=done.exit_code, cases=tuple(cases), output=output, timed_out=done.timed_out
        )

    def _is_for_tests(self, document: Document) -> bool:
        """Helpers that check may lie in a module that its parent keeps for tests."""
        project = self.workspace.project
        return is_test_file(document) or (
            document.path not in project.sources
            and document.path in self.crates.only_in_tests(project.files)
        )

    def _read_reported(self, file: str) -> Document | None:
        top = self.workspace.visible(top_of(self.workspace))
        return self._read(self.workspace.relative(os.path.normpath(os.path.join(top, file))) or "")

    def _read(self, path: str) -> Document | None:
        if not (self.workspace.root / path).is_file():
            return None
        document = self.crates.document(path)
        return document.reparse(self.overlay[path]) if path in self.overlay else document
