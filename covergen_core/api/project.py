"""What a runner plugin says about itself, and what it is told about a project.

Every path held as a `str` is POSIX and relative to the project's root, unless it says otherwise.
"""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

API_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Runner:
    """The fixed facts about a test runner. Globs are relative to the project's `cwd`."""

    name: str
    language: str
    sources: tuple[str, ...]
    """Globs for the sources, where neither the config nor detection gives any."""
    specs: tuple[str, ...]
    """Globs for the files that hold cases. These are never sources."""
    spec_template: str
    """Where a new spec goes when the project has no layout of its own."""
    not_sources: tuple[str, ...] = ()
    """Globs for test support, tool settings and the like."""
    options: tuple[str, ...] = ("command",)
    """The keys of the config block named after the runner."""
    dependencies: tuple[str, ...] = ()
    """Name patterns of installed-dependency folders. They are shown to runs, never changed."""
    caches: tuple[str, ...] = ()
    """Name patterns of build output and caches: never copied, and no litter when written."""
    carried: tuple[str, ...] = ()
    """Globs from the root for git-ignored files that a workspace needs besides source files."""
    inline_specs: bool = False
    """Whether cases may live inside a source file."""
    plants_mutants: bool = False
    """Whether the run hook applies `RunRequest.mutant` itself, out of a test's sight.

    Otherwise covergen writes the mutant into the workspace, and checks each kill with a control.
    """
    reports_unloaded: bool = True
    """Whether a suite's report lists the sources that no test loads. If not, covergen adds them."""
    process_scope: Literal["spec", "folder", "suite"] = "suite"
    """Which cases share a process, and so can leave state for each other."""
    dialect: str = ""
    """How its tests are written, where the language knows several ways. Empty for the usual one."""
    shifts_clock: bool = False
    """Whether the run hook itself obeys `COVERGEN_SECONDS_LATER` in `RunRequest.env`."""
    selects_cases: bool = True
    """Whether the hooks select and shuffle within a spec. If not, covergen rewrites the spec."""
    api_version: int = 1
    """The plugin API that it was written for, as `covergen plugins` prints it."""


@dataclass(frozen=True, kw_only=True)
class Project:
    """One package to test. `root` is the user's own tree: read it, never write to it."""

    name: str
    root: Path
    cwd: str = "."
    sources: tuple[str, ...] = ()
    """The source files, sorted. Empty until they have been listed."""
    files: tuple[str, ...] = ()
    """Every file that a workspace holds, less installed dependencies, sorted.

    `Workspace.project` follows that workspace: a new spec is listed, and one taken out is not.
    """
    options: Mapping[str, Any] = field(default_factory=dict)
    """The config block named after the runner. `command`, if given, is a list of strings."""
    language: str = ""
    """The name of its language."""
    uses_services: bool = False
    """Whether the suite talks to a database or the like, whose connections must not be forked."""
    foreign_toolchain: bool = False
    """Whether commands run in a container, where this machine's programs and paths are absent."""
    stock_image: bool = False
    """Whether that container is of `Environment.image`, which has no project's dependencies."""

    @property
    def folder(self) -> Path:
        """The package's folder in the user's tree."""
        return self.root / self.cwd

    def from_cwd(self, path: str) -> str:
        """Turn a path from the root into the one that a command running in `cwd` needs."""
        # Each package of a monorepo asks this of every file, so `relpath` is too slow.
        own, parts, shared = _parts(self.cwd), _parts(path), 0
        while shared < len(own) and own[shared : shared + 1] == parts[shared : shared + 1]:
            shared += 1
        return "/".join(("..",) * (len(own) - shared) + parts[shared:]) or "."

    def from_root(self, path: str) -> str:
        """Turn a path relative to `cwd` into one from the root."""
        return posixpath.normpath(posixpath.join(self.cwd, path))


@lru_cache(maxsize=65536)
def _parts(path: str) -> tuple[str, ...]:
    return tuple(filter(None, posixpath.normpath(f"/{path}").split("/")))


@dataclass(frozen=True, kw_only=True)
class Detection:
    """A runner's claim that a folder is the top of one of its packages."""

    confidence: int
    """1: the language is here; 2: so is its package manifest; 3: the project names this runner.

    0: the project uses another runner, and the rest is for a user who asks for this one.
    """
    sources: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    validate: tuple[tuple[str, ...], ...] = ()
    """Lint and type checks that the project already has, for `init` to propose."""
    includes_nested: bool = False
    """Whether this suite also runs the tests of this runner's packages further down."""
    root: Path | None = None
    """A folder further up that the package cannot be built without, such as a workspace's top."""
    reason: str = ""
    """The evidence in a few words, for the table of `init`: "scripts.test runs mocha"."""
    command: tuple[str, ...] = ()
    """The project's own test command, as the option `command`, where the default would differ."""
    variables: tuple[str, ...] = ()
    """Environment variables that its settings read. `init` passes on those that are no secret."""


@dataclass(frozen=True, kw_only=True)
class Unsupported:
    """A package that no built-in runner can test. A runner that is as sure of it wins."""

    language: str
    confidence: int
    """As in `Detection`."""
    runner: str | None = None
    """What runs its tests, if that is known."""
    reason: str
    fix: str = ""
    """What would help, as a sentence."""


@dataclass(frozen=True, kw_only=True)
class Environment:
    """What the toolchain needs in order to work in a sandbox, where the home folder is empty."""

    variables: Mapping[str, str] = field(default_factory=dict)
    path: tuple[Path, ...] = ()
    """Folders to put at the front of `PATH`."""
    readable: tuple[Path, ...] = ()
    """Folders outside the root that must stay in sight, such as a module cache."""
    image: str | None = None
    """A container image for the `docker` sandbox, where the config names none."""
    cached: Mapping[str, str] = field(default_factory=dict)
    """Variables to point at folders in `Workspace.cache`, each with its folder's name."""


@dataclass(frozen=True)
class Check:
    """One line of `preflight`. `detail` is a version when it passes, and the cause when not."""

    name: str
    ok: bool
    detail: str = ""
    fix: str = ""
    """The exact command or setting that mends it."""
    warning: bool = False
    """Whether a failure still lets the work go on."""


@dataclass(frozen=True, kw_only=True)
class SpecContext:
    """What the author of a spec has to know about the project."""

    import_hint: str = ""
    """The exact code by which this spec reaches the source."""
    support_files: tuple[str, ...] = ()
    """Files with fixtures and helpers that the spec can use."""
    module: str = ""
    """The source's absolute name, for a prober that loads it from outside any spec."""
