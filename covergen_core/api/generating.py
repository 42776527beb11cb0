"""Generators: whatever proposes tests. The gate trusts none of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from covergen_core.api.language import Subject
from covergen_core.api.project import Check
from covergen_core.api.target import Target


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant"]
    text: str


@dataclass(frozen=True, kw_only=True)
class Usage:
    """Tokens spent. `input` leaves out what was read from, or written to, the cache."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    thinking: int = 0
    """The part of `output` that the model spent on reasoning, where the service says."""

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            input=self.input + other.input,
            output=self.output + other.output,
            cache_read=self.cache_read + other.cache_read,
            cache_write=self.cache_write + other.cache_write,
            thinking=self.thinking + other.thinking,
        )


@dataclass(frozen=True, kw_only=True)
class Request:
    """A conversation that ends with a question."""

    target: Target
    system: str
    """The rules and the idiom pack. They are the same for every target, so they cache."""
    messages: tuple[Message, ...]
    round: int
    """0, then 1 for the first repair."""
    subject: Subject
    turn: int = 0
    """The replies given so far for this target, those that only asked for a definition included."""
    part: str = ""
    """Tells apart the targets of one source that share a symbol. Empty where there is only one."""
    repo: str = ""
    """The repo's name, where the config has several."""


@dataclass(frozen=True, kw_only=True)
class Reply:
    """A test file that could stand alone at the spec's path, fenced or bare. Empty for none."""

    text: str
    usage: Usage = field(default_factory=Usage)
    model: str | None = None
    """The model to price the usage by. None where tokens are not billed one by one."""
    stop: Literal["done", "truncated", "refused"] = "done"
    reason: str = ""
    """Why there is no test. The run counts targets by it, so it completes "targets that ..."."""


@dataclass(frozen=True, kw_only=True)
class GeneratorSettings:
    options: Mapping[str, Any]
    """The config block named after the generator."""
    folder: Path
    """The config file's folder."""
    key_variables: frozenset[str] = frozenset()
    """The variables that may hold a key which is billed by the token."""
    root: Path | None = None
    """The root of the repo that it works on."""


class Generator(Protocol):
    """`reply` is called from up to `concurrency` threads at once."""

    @property
    def concurrency(self) -> int: ...

    @property
    def converses(self) -> bool:
        """Whether it reads prompts and feedback. If not, it gets none and is asked once."""

    def check(self) -> list[Check]:
        """Look over the set-up without spending a token."""

    def reply(self, request: Request) -> Reply:
        """Raises `GeneratorError` when there is no answer."""
