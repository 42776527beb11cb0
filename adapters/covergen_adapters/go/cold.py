"""Runs `go test -json`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from covergen_adapters.go.naming import Package, packages_for, pattern_for
from covergen_adapters.go.outcomes import combined, package_result
from covergen_adapters.go.transcript import Transcript, from_json
from covergen_adapters.languages.go.project import building
from covergen_adapters.languages.go.project.modules import Modules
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
        return self._run([], patterns)

    def selection(self, selected: Sequence[str]) -> RunResult:
        """One command a package, since -run cannot tell two packages' tests of one name apart."""
        packages = packages_for(self._workspace, self._tools, self._request.selection)
        kind = (
            "measured" if self._request.measure else "changed" if self._request.mutant else "plain"
        )
        results = []
        for package, run, argument in zip(packages, selected[::2], selected[1::2], strict=True):
            binary = building.binary_path(self._workspace, package.folder, kind)
            results.append(self._run([run, f"-o={self._workspace.visible(binary)}"], [argument]))
        return combined(results)

    def _run(self, flags: Sequence[str], packages: Sequence[str]) -> RunResult:
        done = self._command([*flags, *packages])
        results = [
            package_result(
                Package(self._workspace, self._tools, folder),
                self._request,
                # The events may say "fail" of a package whose TestMain made it exit 0.
                replace(transcript, failed=False) if done.ok else transcript,
                partial(self._rerun, flags, name),
            )
            for name, transcript in from_json(done.stdout, done.stderr).items()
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

    def _rerun(self, flags: Sequence[str], name: str, skipped: Sequence[str]) -> Transcript:
        done = self._command([*flags, f"-skip={pattern_for(skipped)}", name])
        return from_json(done.stdout, done.stderr).get(name, Transcript())

    def _command(self, arguments: Sequence[str]) -> Completed:
        workspace, request = self._workspace, self._request
        self._commands += 1
        profile = workspace.visible(request.out / f"{self._commands}.cover")
        done = workspace.run(
            [*self._argv, *[f"-coverprofile={profile}"] * bool(request.measure), *arguments],
            env=request.env,
            timeout=request.timeout + request.build_timeout,
        )
        if done.exit_code == 127 and not done.stdout:
            raise CovergenError(done.stderr.strip(), "Install Go, or correct go.command.")
        return done
