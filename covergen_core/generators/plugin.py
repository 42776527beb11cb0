"""Offers the built-in generators. Each is imported only when it is chosen."""

from __future__ import annotations

from collections.abc import Callable
from pkgutil import resolve_name

from covergen_core.api import Generator, GeneratorSettings, hookimpl

_CLASSES = {
    "api": "anthropic_api:ApiGenerator",
    "claude-code": "claude_code:ClaudeCodeGenerator",
    "command": "command:CommandGenerator",
    "openai-compatible": "openai_compatible:OpenAICompatibleGenerator",
    "probe": "probe.generator:ProbeGenerator",
    "replay": "replay:ReplayGenerator",
}


@hookimpl
def covergen_generators() -> dict[str, Callable[[GeneratorSettings], Generator]]:
    return {name: _factory(f"{__package__}.{place}") for name, place in _CLASSES.items()}


def _factory(place: str) -> Callable[[GeneratorSettings], Generator]:
    def make(settings: GeneratorSettings) -> Generator:
        generator: Generator = resolve_name(place)(settings)
        return generator

    return make
