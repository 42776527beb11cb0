"""The hooks of a plugin in the entry-point group `covergen`.

A plugin takes only the arguments that it needs. One plugin holds at most one runner.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import pluggy

from covergen_core.api.generating import Generator, GeneratorSettings
from covergen_core.api.language import Language
from covergen_core.api.project import (
    Check,
    Detection,
    Environment,
    Project,
    Runner,
    SpecContext,
    Unsupported,
)
from covergen_core.api.running import RunRequest, RunResult, WarmHarness
from covergen_core.api.sandbox import Sandbox
from covergen_core.api.workspace import Shell, Tools, Workspace

hookimpl = pluggy.HookimplMarker("covergen")
_every = pluggy.HookspecMarker("covergen")
_first = _every(firstresult=True)


class RunnerHooks(Protocol):
    """The first five are required."""

    @_first
    def covergen_runner(self) -> Runner:
        """Name the runner, and state its fixed facts."""

    @_first
    def covergen_select_tests(
        self, workspace: Workspace, request: RunRequest, tools: Tools
    ) -> Sequence[str]:
        """The arguments that make the runner run `request.selection` and nothing else."""

    @_first
    def covergen_run(
        self, workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
    ) -> RunResult:
        """Run the tests in a new process. `selected` is what the select hook gave.

        Raise `CovergenError` when the toolchain is at fault, and no test or mutant could be.
        """

    @_first
    def covergen_normalise_lcov(
        self, workspace: Workspace, request: RunRequest, tools: Tools
    ) -> str | None:
        """The coverage that the run left in `request.out`, as lcov; None if it left none.

        Paths are absolute or relative to `cwd`. covergen drops files that are not sources, and
        lines that are blank, comments or test code.
        """

    @_first
    def covergen_idiom_pack(self) -> str:
        """Markdown that tells a model how good tests for this runner are written."""

    @_first
    def covergen_configure(self, language: str, options: Mapping[str, Any]) -> Runner | None:
        """The facts for one repo, where they depend on its config. `language` may be empty."""

    @_first
    def covergen_detect(self, folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
        """Whether `folder` is the top of a package for this runner. Read files; run nothing.

        `commands` are those that CI workflows, task files and test scripts run in the folder or
        on a path in it, each split into words.
        """

    @_first
    def covergen_environment(self, project: Project) -> Environment | None:
        """What the toolchain needs in a sandbox. It holds for `validate` commands too."""

    @_first
    def covergen_preflight(self, project: Project, shell: Shell) -> Sequence[Check] | None:
        """Check, quickly and offline, all that a run with coverage needs.

        The details of the checks go into the cache key, so give each tool's version.
        """

    @_first
    def covergen_find_specs(self, project: Project, tools: Tools) -> Sequence[str] | None:
        """The files that hold cases, where the project's settings overrule `Runner.specs`."""

    @_first
    def covergen_find_test_code(self, project: Project, tools: Tools) -> Sequence[str] | None:
        """With `inline_specs`: files among the sources that are built only for tests."""

    @_first
    def covergen_scope(self, folder: Path, options: Mapping[str, Any]) -> Sequence[str] | None:
        """Globs that a source must match as well, where the runner's options narrow them."""

    @_first
    def covergen_place_spec(
        self, project: Project, source: str, proposed: str, tools: Tools
    ) -> str | None:
        """A better place for a new spec than `proposed`, such as one where the runner looks."""

    @_first
    def covergen_spec_context(
        self, project: Project, source: str, spec: str, tools: Tools
    ) -> SpecContext | None:
        """How this spec reaches this source, and which shared helpers it can use."""

    @_first
    def covergen_format(self, workspace: Workspace, spec: str, text: str) -> str | None:
        """`text` as the project's own formatter would write it at `spec`; None if it has none."""

    @_first
    def covergen_warm_harness(self, workspace: Workspace, tools: Tools) -> WarmHarness | None:
        """A faster way to run selected cases. It should start nothing until it is first asked."""

    @_first
    def covergen_fixture(self) -> Path | None:
        """The folder with the project and the candidates that the conformance kit uses."""


class ProviderHooks(Protocol):
    @_every
    def covergen_languages(self) -> Sequence[Language]:
        """The languages that this plugin brings."""

    @_every
    def covergen_generators(self) -> Mapping[str, Callable[[GeneratorSettings], Generator]]:
        """The generators that this plugin brings, each as a factory under its name."""

    @_every
    def covergen_sandboxes(self) -> Mapping[str, Sandbox]:
        """The sandboxes that this plugin brings, by name."""

    @_every
    def covergen_unsupported(
        self, folder: Path, commands: Sequence[Sequence[str]]
    ) -> Sequence[Unsupported]:
        """The packages in `folder` that covergen must skip, so that it substitutes no runner."""
