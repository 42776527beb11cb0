"""The fields that the Messages API and Claude Code report alike."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from covergen_core.api import Usage


def usage_of(counts: Mapping[str, Any]) -> Usage:
    return Usage(
        input=counts.get("input_tokens") or 0,
        output=counts.get("output_tokens") or 0,
        cache_read=counts.get("cache_read_input_tokens") or 0,
        cache_write=counts.get("cache_creation_input_tokens") or 0,
        thinking=(counts.get("output_tokens_details") or {}).get("thinking_tokens") or 0,
    )


def stop_of(reason: str | None) -> Literal["done", "truncated", "refused"]:
    if reason in ("max_tokens", "model_context_window_exceeded", "pause_turn"):
        return "truncated"
    return "refused" if reason == "refusal" else "done"
