"""Whether a file is part of the build on this machine."""

from __future__ import annotations

import platform
import re
import sys
from collections.abc import Collection

from covergen_adapters.languages.go.project.toolchain import command_of, listed, setting
from covergen_adapters.languages.go.tree import constraint_of
from covergen_core.api import Project

_PLATFORMS = re.compile(
    r"(?:_(aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|nacl|netbsd|openbsd"
    r"|plan9|solaris|wasip1|windows|zos))?"
    r"(?:_(386|amd64|arm|arm64|loong64|mips(?:64)?(?:le)?|ppc64(?:le)?|riscv64|s390x|wasm))?"
    r"(?:_test)?\.go$"
)


def tags_of(project: Project | None = None) -> frozenset[str]:
    system = "linux" if project and project.foreign_toolchain else sys.platform.rstrip("0123456789")
    machine = platform.machine().lower()
    tags = {system, {"x86_64": "amd64", "aarch64": "arm64"}.get(machine, machine), "unix", "gc"}
    tags |= {"cgo"} if setting("CGO_ENABLED") != "0" else set()
    flags = " ".join([setting("GOFLAGS"), *(command_of(project) if project else ())])
    tags.update(*(found.split(",") for found in re.findall(r"-tags[= ](\S+)", flags)))
    if project:
        tags.update(listed(project, "build_tags"), ["race"] if project.options.get("race") else [])
    return frozenset(tags)


def platform_of(path: str) -> tuple[str, ...]:
    """The system and the processor that the end of a file's name asks for."""
    suffix = _PLATFORMS.search(path)
    return tuple(filter(None, suffix.groups())) if suffix else ()


def is_built(path: str, text: str, tags: Collection[str]) -> bool:
    *folders, name = path.split("/")
    if {"testdata", "vendor"} & {*folders} or any(part[0] in "_." for part in (*folders, name)):
        return False
    if any(tag not in tags for tag in platform_of(name)):
        return False
    tokens = re.findall(r"&&|\|\||[!()]|[\w.]+", constraint_of(text))[::-1]
    return not tokens or _any_of(tokens, tags)


def _any_of(tokens: list[str], tags: Collection[str]) -> bool:
    """Read an expression off the end of the reversed tokens."""
    alternatives = [_operand(tokens, tags)]
    while tokens and tokens[-1] in ("&&", "||"):
        if tokens.pop() == "&&":
            alternatives[-1] &= _operand(tokens, tags)
        else:
            alternatives.append(_operand(tokens, tags))
    return any(alternatives)


def _operand(tokens: list[str], tags: Collection[str]) -> bool:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return not _operand(tokens, tags)
    if token == "(":
        value = _any_of(tokens, tags)
        del tokens[-1:]
        return value
    return token in tags or token.startswith("go1.")
