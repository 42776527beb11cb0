"""Reads what `claude -p` printed: a reply, or why there is none."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from covergen_core.api import Completed, GeneratorError, Reply
from covergen_core.generators.claude_wire import stop_of, usage_of
from covergen_core.generators.faults import (
    PassingError,
    ServiceError,
    having_spent,
    is_too_long,
    one_line,
    too_long,
)

INSTALL = (
    "Install Claude Code (`npm install -g @anthropic-ai/claude-code`), set claude_code.binary, "
    "or choose another generator with --generator."
)
LOG_IN = "Run `claude auth login`. In CI, set CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`."
_RENEW = "Renew the key or the cloud credentials that your Claude Code is set up with."
UPDATE = "Run `claude update`."

_CANNOT_START = (126, 127)
# The wording is read only where Claude Code gives no status and no type.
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


def is_on_overage(events: list[Json]) -> bool:
    """Whether requests are served, and billed, although the subscription's own limit is reached."""
    return bool(_limit(events).get("isUsingOverage"))


def reply_in(done: Completed, events: list[Json], *, uses_login: bool) -> Reply:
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
    if (
        stop == "truncated"
        or assistant.get("error") == "max_output_tokens"
        or "output token maximum" in said
    ):
        return Reply(text="", usage=usage, stop="truncated")
    raise having_spent(_fault(done, events, said, uses_login), usage)


def _fault(done: Completed, events: list[Json], said: str, uses_login: bool) -> GeneratorError:
    result, limit, words = _last(events, "result"), _limit(events), one_line(said)
    status = result.get("api_error_status") or 0
    kind = _last(events, "assistant").get("error") or (None if status else _kind_by_wording(said))
    if not events and done.exit_code in _CANNOT_START:
        return GeneratorError(f"Claude Code did not start: {words}", INSTALL, fatal=True)
    if not events and "unknown option" in said:
        return GeneratorError(f"Claude Code is too old: {words}", UPDATE, fatal=True)
    is_shut_out = limit.get("status") == "rejected" and not is_on_overage(events)
    if is_shut_out or kind == "billing_error" or status == 402:
        what = "The Claude subscription" if uses_login else "The account's credit"
        fix = f"Run again once the limit resets{_reset(limit)}, or choose another --generator."
        return GeneratorError(f"{what} is used up: {words}", fix, fatal=True)
    if kind in ("authentication_failed", "oauth_org_not_allowed") or status == 401:
        fix = LOG_IN if uses_login else _RENEW
        return GeneratorError(f"Claude Code is not logged in: {words}", fix, fatal=True)
    if status == 413 or result.get("terminal_reason") == "prompt_too_long" or is_too_long(said):
        return too_long(f"Claude Code failed: {words}")
    if events and not result:
        return PassingError(f"Claude Code ended before its reply did: {words}")
    if kind in ("rate_limit", "overloaded", "server_error") or status == 408 or status >= 429:
        return PassingError(f"Claude Code failed: {words}")
    return ServiceError(
        f"Claude Code failed with exit {done.exit_code}: {words}",
        "See whether `claude -p hello` works.",
        fatal=kind == "model_not_found" or status == 404,
    )


def _kind_by_wording(said: str) -> str | None:
    kinds = {
        "billing_error": _USED_UP,
        "authentication_failed": _LOGGED_OUT,
        "server_error": _PASSING,
    }
    return next((kind for kind, wording in kinds.items() if wording.search(said)), None)


def _limit(events: list[Json]) -> Json:
    return _last(events, "rate_limit_event").get("rate_limit_info") or {}


def _last(events: list[Json], kind: str) -> Json:
    return next((event for event in reversed(events) if event.get("type") == kind), {})


def _reset(limit: Json) -> str:
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        return f" at {datetime.fromtimestamp(limit['resetsAt'], UTC):%Y-%m-%d %H:%M} UTC"
    return ""
