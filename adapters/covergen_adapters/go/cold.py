"""Runs `go test -json`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from covergen_adapters.go import ginkgo
from covergen_adapters.go.naming import Package, packages_for, pattern_for
from covergen_adapters.go.outcomes import combined, package_result
from covergen_adapters.go.transcript import Transcript, from_json
from covergen_adapters.languages.go.ginkgo import MODULE as GINKGO
from covergen_adapters.languages.go.project import building
from covergen_adapters.languages.go.project.modules import Modules, folder_of, read
from covergen_adapters.languages.go.project.toolchain import build_flags, command_of
from covergen_core.api import Completed, CovergenError, RunRequest, RunResult, Tools, Workspace

_TOOLCHAIN_FAULT = re.compile(
    r".*(no space left on device|failed to initialize build cache|no such tool"
    r"|C compiler .* not found|does not match go tool version).*"
)


class ColdRun:
    def __init__(self, workspace: Workspace, request: RunRequest, tools: Tools) -> None:
        self._workspace, self._request, self._tools = workspace, request, tools
        self._modules = Modules.of(workspace.project)
        self._commands = 0
        self._package = cache(partial(Package, workspace, tools))
        replaced = building.replaced_files(workspace, request, tools)
        self._argv = [
            *command_of(workspace.project),
            *build_flags(workspace.project),
            *building.cover_flags(workspace, request),
            *building.overlay_flags(workspace, replaced, request.out),
            *("-json", "-count=1", "-failfast=false", f"-timeout={request.timeout:.3f}s"),
            f"-shuffle={request.variation or 'off'}",
        ]

    def suite(self, patterns: Sequence[str]) -> RunResult:
        workspace = self._workspace
        # The project's own list of files lacks the specs that are staged in the workspace.
        known = {folder_of(path) for path in workspace.project.files if path.endswith(".go")}
        specs = ((f, spec) for f in known for spec in (workspace.root / f).glob("*_test.go"))
        folders = {folder for folder, spec in specs if GINKGO in read(spec)}
        return self._run([], patterns, sorted(folders))

    def selection(self, selected: Sequence[str]) -> RunResult:
        """One command a package, since -run cannot tell two packages' tests of one name apart."""
        packages = packages_for(self._workspace, self._tools, self._request.selection)
        kind = (
            "measured" if self._request.measure else "changed" if self._request.mutant else "plain"
        )
        results = []
        for package, run, argument in zip(packages, selected[::2], selected[1::2], strict=True):
            binary = building.binary_path(self._workspace, package.folder, kind)
            flags = [run, f"-o={self._workspace.visible(binary)}"]
            results.append(self._run(flags, [argument], [package.folder]))
        return combined(results)

    def _run(
        self, flags: Sequence[str], patterns: Sequence[str], folders: Sequence[str]
    ) -> RunResult:
        """`folders` holds at least each package that uses Ginkgo."""
        done, transcripts = self._test([*flags, *patterns], folders)
        results = [
            package_result(
                self._package(folder),
                self._request,
                # The events may say "fail" of a package whose TestMain made it exit 0.
                replace(transcript, failed=False) if done.ok else transcript,
                partial(self._rerun, flags, name, folder),
            )
            for name, transcript in transcripts.items()
            if (folder := self._modules.locate(name) or self._folder_named(name))
        ]
        if not results and not done.ok and not done.timed_out:
            results.append(RunResult(exit_code=done.exit_code, broken={"": done.output}))
        result = combined(results)
        for error in result.broken.values():
            if fault := _TOOLCHAIN_FAULT.search(error):
                raise CovergenError(f"go could not build: {fault[0]}", "Run `covergen preflight`.")
        return replace(
            result,
            exit_code=done.exit_code,
            output=result.output + done.stderr,
            timed_out=result.timed_out or done.timed_out,
        )

    def _folder_named(self, name: str) -> str | None:
        """A package that cannot be loaded is reported under the pattern that asked for it."""
        return self._workspace.project.from_root(name) if name.startswith(".") else None

    def _rerun(
        self, flags: Sequence[str], name: str, folder: str, skipped: Sequence[str]
    ) -> Transcript:
        _, transcripts = self._test([*flags, f"-skip={pattern_for(skipped)}", name], [folder])
        return transcripts.get(name, Transcript())

    def _test(
        self, arguments: Sequence[str], folders: Sequence[str]
    ) -> tuple[Completed, dict[str, Transcript]]:
        """One `go test`, and what each package said, by its import path."""
        workspace, request = self._workspace, self._request
        self._commands += 1
        reports = {
            folder: request.out / f"{self._commands}-{number}.json"
            for number, folder in enumerate(folders)
            if self._package(folder).uses_ginkgo
        }
        own = {
            folder: ginkgo.flags(self._package(folder), request, workspace.visible(report))
            for folder, report in reports.items()
        }
        wrapper = ginkgo.exec_flags(workspace, own, request.out / f"{self._commands}.suites")
        done = self._command([*wrapper, *arguments])
        transcripts = from_json(done.stdout, done.stderr)
        for name, transcript in transcripts.items():
            if (folder := self._modules.locate(name)) in reports:
                transcript.ginkgo = ginkgo.results(self._package(folder), request, reports[folder])
        return done, transcripts

    def _command(self, arguments: Sequence[str]) -> Completed:
        workspace, request = self._workspace, self._request
        profile = workspace.visible(request.out / f"{self._commands}.cover")
        done = workspace.run(
            [*self._argv, *[f"-coverprofile={profile}"] * bool(request.measure), *arguments],
            env=request.env,
            timeout=request.timeout + request.build_timeout,
        )
        if done.exit_code == 127 and not done.stdout:
            raise CovergenError(done.stderr.strip(), "Install Go, or correct go.command.")
        return done
