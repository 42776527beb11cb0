"""Sorts a service's errors into those to retry, those of one request, and those of all.

Only a status or a typed field makes one fatal. Messages change, and often mention billing or the
model when neither is at fault.
"""

from __future__ import annotations

import json
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from covergen_core.api import GeneratorError, PromptTooLongError, Usage

LATER = "Run again later. Accepted tests are kept, and a new run goes on from them."
_LONGEST_WAIT = 90
_NO_CREDIT = {
    *("billing_error", "insufficient_quota"),
    *("enforced_spend_limit_reached", "blocked_api_access"),
}
_NO_ACCESS = {
    *("authentication_error", "permission_error", "invalid_api_key"),
    *("permission_denied", "api_key_invalid", "accessdeniedexception"),
}
_BAD_SETTING = {"model_not_found", "unsupported_parameter", "unsupported_value"}
_MODERATED = {"content_policy_violation", "content_filter", "flagged_input"}
_TOO_LONG = {"context_length_exceeded", "exceed_context_size_error", "request_too_large"}
_THROTTLED = {"servicequotaexceededexception", "throttlingexception"}
# An error in the middle of a stream comes under the stream's own 200.
_STATUS_OF = {"invalid_request_error": 400, "validationexception": 400, "rate_limit_error": 429}
# Many services have no type for this. The words only earn a second try with a shorter prompt.
_SOUNDS_TOO_LONG = re.compile(
    r"(prompt|input) (is )?too long|context[ _](length|size|window|limit)|too many (input )?tokens"
    r"|maximum model length|input token count",
    re.IGNORECASE,
)


class ServiceError(GeneratorError):
    spent = Usage()
    """What was billed for nothing."""


class PassingError(ServiceError):
    """The same request may well work if it is sent again. `fatal` counts after the retries."""

    wait: float | None = None

    def __init__(self, problem: str, fix: str = LATER, *, fatal: bool = False) -> None:
        super().__init__(problem, fix, fatal=fatal)


class UnclearError(ServiceError):
    """A refusal that may be of this prompt or of every request. A tiny request tells which."""


@dataclass(frozen=True)
class ErrorAnswer:
    status: int
    message: str
    types: frozenset[str]
    """The values of its typed fields, in lower case."""
    wait: float | None

    @classmethod
    def read(cls, status: int, body: object, headers: Mapping[str, str]) -> ErrorAnswer:
        """`body` is JSON, parsed or not, in the form of Anthropic, OpenAI, Google or AWS."""
        if isinstance(body, str):
            with suppress(ValueError, RecursionError):
                body = json.loads(body)
        outer = next(iter(_objects(body)), {})
        error = next(iter(_objects(outer.get("error"))), outer)
        parts = [error, *_objects(error.get("details")), *_objects(error.get("metadata"))]
        fields = ("type", "code", "status", "reason", "error_code", "error_type")
        named = [part.get(field) for part in parts for field in fields]
        named += [headers.get("x-amzn-errortype", "").partition(":")[0]]
        named += ["flagged_input" for part in parts if "flagged_input" in part]
        types = frozenset(name.lower() for name in named if name and isinstance(name, str))
        if status < 300:
            known = (code for name, code in _STATUS_OF.items() if name in types)
            status = error["code"] if isinstance(error.get("code"), int) else next(known, 500)
        delays = (str(part["retryDelay"]).rstrip("s") for part in parts if "retryDelay" in part)
        wait = _seconds(headers.get("retry-after") or next(delays, ""))
        return cls(status, str(error.get("message") or outer.get("error") or body), types, wait)

    def fault(self, redact: Callable[[str], str], *, key_fix: str, block: str) -> GeneratorError:
        """`block` is the generator's block in the config."""
        status, types = self.status, self.types
        problem = f"The server answered {status}: {one_line(redact(self.message))}"
        settings = f"the address, the model and max_tokens under `{block}` in covergen.yaml"
        if types & _MODERATED:
            return GeneratorError(problem, "The service's moderation refused this prompt.")
        if status == 402 or types & _NO_CREDIT:
            fix = "Add credit to the account, or raise its limit."
            return GeneratorError(problem, fix, fatal=True)
        if status == 401 or types & _NO_ACCESS:
            return GeneratorError(problem, key_fix, fatal=True)
        if status == 413 or types & _TOO_LONG or (status != 429 and is_too_long(self.message)):
            return too_long(problem)
        if status in (408, 409, 424, 429, 498) or types & _THROTTLED or 500 <= status != 501:
            return self._passing(problem)
        if status == 403:
            return UnclearError(problem, key_fix)
        if status in (400, 422) and not types & _BAD_SETTING:
            return UnclearError(
                problem, f"Add credit if the account has none, or check {settings}."
            )
        return GeneratorError(problem, f"Check {settings}.", fatal=True)

    def _passing(self, problem: str) -> GeneratorError:
        if self.wait is not None and self.wait > _LONGEST_WAIT:
            fix = f"It asks for a wait of {self.wait / 60:,.0f} minutes. {LATER}"
            return GeneratorError(problem, fix, fatal=True)
        error = PassingError(problem)
        error.wait = self.wait
        return error


def having_spent(error: GeneratorError, usage: Usage) -> GeneratorError:
    if isinstance(error, ServiceError):
        error.spent = usage
    return error


def is_too_long(said: str) -> bool:
    return _SOUNDS_TOO_LONG.search(said) is not None


def too_long(problem: str) -> PromptTooLongError:
    fix = "Lower segments.max_lines, or give the model a larger context."
    return PromptTooLongError(problem, fix)


def unreachable(address: str, cause: object, block: str) -> PassingError:
    fix = f"Check the network, that the server is up, and {block}.base_url."
    return PassingError(f"Cannot reach {address}: {cause}.", fix, fatal=True)


def one_line(said: str) -> str:
    words = " ".join(said.split()) or "(nothing)"
    return words if len(words) <= 400 else f"{words[:400]}..."


def _objects(value: object) -> list[dict[str, Any]]:
    """Google wraps an error, and its details, in a list."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict)]


def _seconds(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    if re.fullmatch(r"\d+(\.\d*)?", retry_after.strip()):
        return float(retry_after)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
