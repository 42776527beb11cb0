"""What covergen hands to a plugin so that it works in any sandbox."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from covergen_core.api.project import Project
from covergen_core.api.structure import Case
from covergen_core.api.syntax import Document


@dataclass(frozen=True)
class Completed:
    """A finished command. One that could not start has exit code 127, and says why in `stderr`."""

    exit_code: int
    stdout: str = ""
    stderr: str = ""
    timed_out: bool = False

    @property
    def ok(self) -> bool:
        return self.exit_code == 0 and not self.timed_out

    @property
    def output(self) -> str:
        return "\n".join(part for part in (self.stdout, self.stderr) if part)


class Channel(Protocol):
    """A long-lived process that reads and writes one JSON object a line."""

    def ask(self, message: Mapping[str, Any], timeout: float) -> dict[str, Any] | None:
        """Send a line, and wait for the next JSON object on its standard output.

        None means that it died or ran out of time; it and its children are then ended.
        """

    @property
    def errors(self) -> str:
        """The end of what it wrote to standard error."""

    def close(self) -> None: ...


class Shell(Protocol):
    """Runs commands in the project's `cwd`, inside the sandbox and behind any `command_prefix`."""

    def run(
        self,
        argv: Sequence[str | Path],
        *,
        env: Mapping[str, str] | None = None,
        timeout: float = 60.0,
        cwd: str | None = None,
        stdin: str | None = None,
    ) -> Completed:
        """Run to the end. `cwd` is a path from the root. No child outlives the call."""


class Workspace(Shell, Protocol):
    """A private copy of the project.

    Paths under `root`, `scratch` and `cache` are translated for the sandbox wherever they appear
    in arguments, variables and channel messages. Inside a file, write `visible(path)`.
    """

    @property
    def project(self) -> Project: ...

    @property
    def root(self) -> Path:
        """The copy's top folder, as covergen's own process sees it."""

    @property
    def scratch(self) -> Path:
        """A writable folder outside the copy, which lasts as long as the workspace."""

    @property
    def cache(self) -> Path:
        """A writable folder that this runner's workspaces share, kept from one run to the next."""

    def spawn(self, argv: Sequence[str | Path], *, env: Mapping[str, str] | None = None) -> Channel:
        """Start a process that lives until it, or the workspace, is closed."""

    def install(self, resource: Path) -> Path:
        """Copy a plugin's driver file or folder into `scratch`, once, and return the copy."""

    def visible(self, path: Path) -> str:
        """The name under which a command sees `path`."""

    def relative(self, reported: str) -> str | None:
        """The path from the root for one that a command printed, or None if it lies outside."""


@dataclass(frozen=True, kw_only=True)
class JUnitCase:
    """One `testcase` element of a JUnit XML report."""

    name: str
    classname: str
    suites: tuple[str, ...]
    """The names of the `testsuite` elements around it, outermost first."""
    file: str
    line: int | None
    seconds: float
    status: str
    """`passed`, `failure`, `error` or `skipped`."""
    type: str
    message: str
    """The `message` attribute, then the element's text."""
    retried: bool = False
    """Whether it passed only after a try that failed. `type` and `message` are that try's."""


class Tools(Protocol):
    """The readers that covergen already has."""

    def __hash__(self) -> int: ...

    def parse(self, path: str, text: str | bytes) -> Document:
        """Parse a file in the language that its extension names."""

    def cases(self, document: Document) -> Sequence[Case]:
        """The cases that its language finds in a file."""

    def to_lcov(self, report: Path) -> str:
        """Convert a coverage report of any format that `gaps --coverage` reads. Paths stay."""

    def junit(self, report: Path) -> list[JUnitCase]:
        """Read a JUnit XML report. One that is missing or cut off has no cases."""

    def matches(self, path: str, globs: Sequence[str]) -> bool:
        """Whether any glob matches. They know `**`, `*`, `?`, `{a,b}` and `!(a|b)`."""
