"""Reads what `claude -p` printed: a reply, or why there is none."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from covergen_core.api import Completed, GeneratorError, Reply
from covergen_core.generators.claude_wire import stop_of, usage_of
from covergen_core.generators.retries import PassingError, is_too_long, one_line, too_long

INSTALL = (
    "Install Claude Code (`npm install -g @anthropic-ai/claude-code`), set claude_code.binary, "
    "or choose another generator with --generator."
)
LOG_IN = "Run `claude auth login`. In CI, set CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`."
UPDATE = "Run `claude update`."

_CANNOT_START = (126, 127)
# The wording stands in where a version leaves the typed fields out.
_LOGGED_OUT = re.compile(
    r"not logged in|/login|invalid api key|authentication_|token has (expired|been revoked)", re.I
)
_USED_UP = re.compile(
    r"hit your [\w -]*limit|(?<!rate )(?<!context )limit reached|(?<!not your )usage limit"
    r"|out of (extra )?usage|credit balance",
    re.I,
)
_PASSING = re.compile(
    r"API Error: (429|5\d\d)|overloaded|rate limit|connection|timed out|unable to connect", re.I
)

Json = dict[str, Any]


def objects_in(output: str) -> list[Json]:
    """One JSON object, an array of them, or one a line among other lines."""
    values: list[Any] = []
    try:
        whole = json.loads(output)
        values = whole if isinstance(whole, list) else [whole]
    except ValueError:
        for line in output.split("\n"):
            with suppress(ValueError):
                values.append(json.loads(line))
    return [value for value in values if isinstance(value, dict)]


def reply_in(done: Completed) -> Reply:
    events = objects_in(done.stdout)
    result, assistant = _last(events, "result"), _last(events, "assistant")
    usage = usage_of(result.get("usage") or {})
    stop = stop_of(result.get("stop_reason") or (assistant.get("message") or {}).get("stop_reason"))
    text = str(result.get("result") or "")
    if result and not result.get("is_error") and result.get("subtype", "success") == "success":
        return Reply(text=text, usage=usage, stop=stop)
    said = text or " ".join(map(str, result.get("errors") or ())) or done.stderr.strip()
    said = said or ("" if events else done.stdout)
    if stop == "refused" or "usage policy" in said.lower():
        return Reply(text="", usage=usage, stop="refused")
    if stop == "truncated" or "output token maximum" in said:
        return Reply(text="", usage=usage, stop="truncated")
    fault = _fault(done, events, said)
    if isinstance(fault, PassingError):
        fault.spent = usage
    raise fault


def _fault(done: Completed, events: list[Json], said: str) -> GeneratorError:
    result, kind = _last(events, "result"), _last(events, "assistant").get("error")
    status = result.get("api_error_status") or 0
    limit = _last(events, "rate_limit_event").get("rate_limit_info") or {}
    words = one_line(said)
    if not events and done.exit_code in _CANNOT_START:
        return GeneratorError(f"Claude Code did not start: {words}", INSTALL, fatal=True)
    if not events and "unknown option" in said:
        return GeneratorError(f"Claude Code is too old: {words}", UPDATE, fatal=True)
    # With extra usage, requests are served although the subscription's own window rejects them.
    is_shut_out = limit.get("status") == "rejected" and not limit.get("isUsingOverage")
    if is_shut_out or kind == "billing_error" or _USED_UP.search(said):
        fix = f"Run again once the limit resets{_reset(limit)}, or choose another --generator."
        return GeneratorError(f"The Claude subscription is used up: {words}", fix, fatal=True)
    if kind == "authentication_failed" or status in (401, 403) or _LOGGED_OUT.search(said):
        return GeneratorError(f"Claude Code is not logged in: {words}", LOG_IN, fatal=True)
    if status == 413 or is_too_long(said):
        return too_long(f"Claude Code failed: {words}")
    if events and not result:
        return PassingError(f"Claude Code ended before its reply did: {words}")
    if kind in ("rate_limit", "server_error") or status >= 429 or _PASSING.search(said):
        return PassingError(f"Claude Code failed: {words}")
    return GeneratorError(
        f"Claude Code failed with exit {done.exit_code}: {words}",
        "See whether `claude -p hello` works.",
        fatal=status == 404,
    )


def _last(events: list[Json], kind: str) -> Json:
    return next((event for event in reversed(events) if event.get("type") == kind), {})


def _reset(limit: Json) -> str:
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        return f" at {datetime.fromtimestamp(limit['resetsAt'], UTC):%Y-%m-%d %H:%M} UTC"
    return ""
