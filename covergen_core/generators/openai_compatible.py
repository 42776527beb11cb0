"""The `openai-compatible` generator: any server with a chat completions endpoint."""

from __future__ import annotations

import json
import socket
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from covergen_core.api import Check, GeneratorError, GeneratorSettings, Reply, Request, Usage
from covergen_core.config.schema import OpenAICompatibleSettings
from covergen_core.generators.credentials import Key, check_address, shown
from covergen_core.generators.retries import (
    PassingError,
    Retries,
    http_fault,
    one_line,
    unreachable,
)

if TYPE_CHECKING:
    import httpx2

_BLOCK = "openai_compatible"
_NAME = "generator openai-compatible"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_STOPS: dict[str, Literal["truncated", "refused"]] = {
    "length": "truncated",
    "content_filter": "refused",
}


class OpenAICompatibleGenerator:
    converses = True

    def __init__(self, settings: GeneratorSettings) -> None:
        self._options = options = OpenAICompatibleSettings(**settings.options)
        self._address = options.base_url or ""
        self._key = Key(options.api_key_env or "", settings.folder, _BLOCK)
        self._retries = Retries(options.concurrency)
        self._limit_field: str | None = "max_tokens"
        self.concurrency = options.concurrency

    def check(self) -> list[Check]:
        options = self._options
        if unset := [f"{_BLOCK}.{k}" for k in ("base_url", "model") if not getattr(options, k)]:
            fix = f"Set `{_BLOCK}: {{base_url: http://localhost:8080/v1, model: NAME}}`."
            return [Check(_NAME, False, f"not set: {', '.join(unset)}", fix)]
        address = check_address(_NAME, self._address, _BLOCK)
        keys = [self._key.check("generator key")] if options.api_key_env else []
        return [address, *keys, *(self._check_listening() if address.ok else ())]

    def reply(self, request: Request) -> Reply:
        return self._retries(lambda: self._send(request))

    def _check_listening(self) -> list[Check]:
        """Only on this machine, since `preflight` stays offline."""
        parts = urlsplit(self._address)
        if parts.hostname in _THIS_MACHINE and parts.port:
            try:
                socket.create_connection((parts.hostname, parts.port), timeout=2).close()
            except OSError:
                problem = f"nothing listens on port {parts.port}"
                return [Check("generator server", False, problem, "Start it.", warning=True)]
        return []

    @cached_property
    def _client(self) -> httpx2.Client:
        import httpx2

        seconds = self._options.timeout_ms / 1000
        return httpx2.Client(
            headers={"Authorization": f"Bearer {self._key.value}"} if self._key.value else {},
            timeout=httpx2.Timeout(seconds, connect=min(seconds, 10)),
            trust_env=urlsplit(self._address).hostname not in _THIS_MACHINE,
        )

    def _send(self, request: Request) -> Reply:
        field = self._limit_field
        response = self._post(request, field)
        if response.status_code == 400 and field and "max_" in response.text:
            # Some servers want the newer name. Others refuse a limit larger than their context.
            renamed = "max_completion_tokens" in response.text and "nsupported" in response.text
            field = "max_completion_tokens" if renamed else None
            response = self._post(request, field)
        if not response.is_success:
            raise self._fault(response.status_code, response)
        self._limit_field = field
        try:
            body = response.json()
            if error := body.get("error"):  # Gateways pass a provider's failure on under a 200.
                code = error.get("code") if isinstance(error, dict) else None
                raise self._fault(code if isinstance(code, int) else 500, response)
            return _reply_in(body, self._options.model)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise GeneratorError(
                f"The answer is not a chat completion: {one_line(self._key.redact(response.text))}",
                f"Check {_BLOCK}.base_url. It usually ends in /v1.",
                fatal="json" not in response.headers.get("content-type", ""),
            ) from None

    def _post(self, request: Request, limit_field: str | None) -> httpx2.Response:
        import httpx2

        options = self._options
        turns = [("system", request.system), *((each.role, each.text) for each in request.messages)]
        body: dict[str, Any] = {
            "model": options.model,
            "messages": [{"role": role, "content": text} for role, text in turns],
            **({limit_field: options.max_tokens} if limit_field else {}),
            **({} if options.seed is None else {"seed": options.seed}),
        }
        parts = urlsplit(self._address)
        path = f"{parts.path.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        try:
            return self._client.post(parts._replace(path=path).geturl(), json=body)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise unreachable(shown(self._address), error, _BLOCK) from None
        except httpx2.TimeoutException:
            problem = f"The server gave no reply in {options.timeout_ms / 1000:g} s."
            raise GeneratorError(problem, f"Raise {_BLOCK}.timeout_ms.") from None
        except httpx2.HTTPError as error:
            raise PassingError(f"The request failed: {self._key.redact(str(error))}") from None

    def _fault(self, status: int, response: httpx2.Response) -> GeneratorError:
        said = response.text
        with suppress(ValueError, LookupError, TypeError):
            error = json.loads(said)["error"]
            said = f"{error['message']} ({error['type']})"
        named = f"Name the variable that holds its key in {_BLOCK}.api_key_env."
        return http_fault(
            status,
            self._key.redact(said),
            response.headers.get("retry-after"),
            key_fix=self._key.fix if self._options.api_key_env else named,
            block=_BLOCK,
        )


def _reply_in(body: dict[str, Any], model: str | None) -> Reply:
    choice, counts = body["choices"][0], body.get("usage") or {}
    message = choice["message"]
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "".join(part.get("text", "") for part in content)
    cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    usage = Usage(
        input=max(0, (counts.get("prompt_tokens") or 0) - cached),
        output=int(counts.get("completion_tokens") or 0),
        cache_read=cached,
    )
    stop = _STOPS.get("content_filter" if message.get("refusal") else choice.get("finish_reason"))
    return Reply(text=content, usage=usage, model=model, stop=stop or "done")
