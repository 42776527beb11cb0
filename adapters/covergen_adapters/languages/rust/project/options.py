"""The `cargo` block of the config, as arguments for cargo and for the test programs."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from covergen_adapters.languages.rust.project.layout import Target, manifest_of
from covergen_core.api import CovergenError, Project

# Each flag, with the number of values that follow it.
_PACKAGES = {"-p": 1, "--package": 1, "--exclude": 1, "--workspace": 0, "--all": 0}
_TARGETS = {"--lib": 0, "--bins": 0, "--tests": 0, "--examples": 0, "--benches": 0}
_TARGETS |= {"--all-targets": 0, "--bin": 1, "--test": 1, "--example": 1, "--bench": 1}
_HARNESS = {"--test-threads": 1, "--skip": 1, "--include-ignored": 0, "--ignored": 0, "--exact": 0}
_OUTPUT = {"--nocapture": 0, "--no-capture": 0, "--show-output": 0, "--format": 1, "--color": 1}
_OUTPUT |= {"--message-format": 1, "-q": 0, "--quiet": 0, "--target-dir": 1, "--no-run": 0}
_OUTPUT |= {"--no-fail-fast": 0, "--fail-fast": 0, "--offline": 0, "--doc": 0, "--lcov": 0}
_OUTPUT |= {"--output-path": 1, "--fail-under-lines": 1, "--retries": 1}
_SUBCOMMANDS = ("test", "t", "llvm-cov", "nextest")


@dataclass(frozen=True)
class Options:
    cargo: tuple[str, ...]
    """The program, with any toolchain."""
    flags: tuple[str, ...]
    packages: tuple[str, ...]
    targets: tuple[str, ...]
    harness: tuple[str, ...]

    @property
    def toolchain(self) -> tuple[str, ...]:
        return tuple(word for word in self.cargo if word.startswith("+"))

    def scope(self, targets: Sequence[Target] = ()) -> list[str]:
        """The arguments that build these targets, or else the whole suite less its doctests."""
        if not targets:
            return [*self.packages, *(self.targets or ("--tests",))]
        # A feature's name may be known only to another of the suite's packages.
        names_features = any(re.match("-F|--features", flag) for flag in self.flags)
        own = [f"--package={target.package}" for target in targets]
        kinds = [argument for target in targets for argument in target.arguments]
        return [*(self.packages if names_features else dict.fromkeys(own)), *dict.fromkeys(kinds)]


def options_of(project: Project) -> Options:
    command = _words(project, "command") or ["cargo"]
    at = next((i for i, word in enumerate(command) if word in _SUBCOMMANDS), len(command))
    given = command[at + 1 :]
    while given[:1] in (["run"], ["test"], ["nextest"]):
        given = given[1:]
    flags: list[str] = []
    harness: list[str] = []
    for words in (given, _words(project, "test_args")):
        cut = words.index("--") if "--" in words else len(words)
        for_harness, for_cargo = _split(words[:cut], _HARNESS)
        flags += _split(for_cargo, _OUTPUT)[1]
        harness += for_harness + _split(words[cut + 1 :], _OUTPUT)[1]
    named = _words(project, "packages")
    for before, word in zip(["", *named], named, strict=False):
        flags += [word] if word[:1] == "-" or _PACKAGES.get(before) else [f"--package={word}"]
    packages, flags = _split(flags, _PACKAGES)
    targets, flags = _split(flags, _TARGETS)
    if not packages and "workspace" in manifest_of(project.folder):
        packages = ["--workspace"]
    return Options(*map(tuple, (command[:at], flags, packages, targets, harness)))


def _words(project: Project, key: str) -> list[str]:
    value = project.options.get(key) or []
    if isinstance(value, str):
        return shlex.split(value)
    if not isinstance(value, list | tuple) or not all(isinstance(word, str) for word in value):
        raise CovergenError(
            f"`cargo.{key}` of {project.name} is {value!r}.", "Make it a list of strings."
        )
    return list(value)


def _split(words: Sequence[str], known: dict[str, int]) -> tuple[list[str], list[str]]:
    """The known flags with their values, and the rest."""
    found: list[str] = []
    rest: list[str] = []
    values = 0
    for word in words:
        (found if values or word.partition("=")[0] in known else rest).append(word)
        values = 0 if values else known.get(word, 0)
    return found, rest
