"""The `openai-compatible` generator: any server with a chat completions endpoint."""

from __future__ import annotations

import re
import socket
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from covergen_core.api import Check, GeneratorError, GeneratorSettings, Reply, Usage
from covergen_core.config.schema import OpenAICompatibleSettings
from covergen_core.generators.bounds import within
from covergen_core.generators.credentials import Key, check_address, shown
from covergen_core.generators.faults import ErrorAnswer, PassingError, one_line, unreachable
from covergen_core.generators.service import ModelService, Prompt

if TYPE_CHECKING:
    import httpx2

_BLOCK = "openai_compatible"
_NAME = "generator openai-compatible"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_LIMIT_FIELD = re.compile(r"max_(completion_)?tokens")
_OLLAMA_PORT = 11434
_OLLAMA_CUTS = "Ollama's default context can be 4,096 tokens, and it cuts longer prompts silently"
_OLLAMA_FIX = "Start it with OLLAMA_CONTEXT_LENGTH=32768 or more. `ollama ps` shows the size."
_STOPS: dict[str, Literal["truncated", "refused"]] = {
    "length": "truncated",
    "content_filter": "refused",
}


class OpenAICompatibleGenerator(ModelService):
    def __init__(self, settings: GeneratorSettings) -> None:
        self._options = options = OpenAICompatibleSettings(**settings.options)
        self._address = options.base_url or ""
        self._key = Key(options.api_key_env or "", settings.folder, _BLOCK)
        self._limit_field: str | None = "max_tokens"
        super().__init__(options.concurrency)

    def check(self) -> list[Check]:
        options = self._options
        if unset := [f"{_BLOCK}.{k}" for k in ("base_url", "model") if not getattr(options, k)]:
            fix = f"Set `{_BLOCK}: {{base_url: http://localhost:8080/v1, model: NAME}}`."
            return [Check(_NAME, False, f"not set: {', '.join(unset)}", fix)]
        address = check_address(_NAME, self._address, _BLOCK)
        keys = [self._key.check("generator key")] if options.api_key_env else []
        return [address, *keys, *(self._check_server() if address.ok else ())]

    def send(self, prompt: Prompt) -> Reply:
        client, seconds = self._client, prompt.seconds(self._options.timeout_ms)
        return within(seconds, lambda: self._complete(client, prompt), _BLOCK)

    def _check_server(self) -> Iterator[Check]:
        """It connects only on this machine, since `preflight` stays offline."""
        parts = urlsplit(self._address)
        if parts.port == _OLLAMA_PORT:
            yield Check("generator context", False, _OLLAMA_CUTS, _OLLAMA_FIX, warning=True)
        if parts.hostname in _THIS_MACHINE and parts.port:
            try:
                socket.create_connection((parts.hostname, parts.port), timeout=2).close()
            except OSError:
                problem = f"nothing listens on port {parts.port}"
                yield Check("generator server", False, problem, "Start it.", warning=True)

    @cached_property
    def _client(self) -> httpx2.Client:
        import httpx2

        from covergen_core.generators.http_bounds import client_options

        return httpx2.Client(
            headers={"Authorization": f"Bearer {self._key.value}"} if self._key.value else {},
            trust_env=urlsplit(self._address).hostname not in _THIS_MACHINE,
            **client_options(self._options.timeout_ms),
        )

    def _complete(self, client: httpx2.Client, prompt: Prompt) -> Reply:
        field = self._limit_field
        response = self._post(client, prompt, field)
        if response.status_code == 400 and field and _LIMIT_FIELD.search(response.text):
            # Some servers want the newer name. Others refuse a limit larger than their context.
            renamed = "max_completion_tokens" in response.text and "nsupported" in response.text
            field = "max_completion_tokens" if renamed else None
            response = self._post(client, prompt, field)
        if not response.is_success:
            raise self._fault(response, response.text)
        self._limit_field = field
        try:
            body = response.json()
            # Gateways pass a provider's failure on under a 200, even one in mid-reply.
            if failed := body if body.get("error") else body["choices"][0].get("error"):
                raise self._fault(response, failed)
            is_ollama = body.get("system_fingerprint") == "fp_ollama"
            if is_ollama and urlsplit(self._address).port != _OLLAMA_PORT:
                self.warn_once(f"{_OLLAMA_CUTS}. {_OLLAMA_FIX}")
            return _reply_in(body, self._options.model)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise GeneratorError(
                f"The answer is not a chat completion: {one_line(self._key.redact(response.text))}",
                f"Check {_BLOCK}.base_url. It usually ends in /v1.",
                fatal="json" not in response.headers.get("content-type", ""),
            ) from None

    def _post(self, client: httpx2.Client, prompt: Prompt, limit: str | None) -> httpx2.Response:
        import httpx2

        options = self._options
        turns = [("system", prompt.system), *((each.role, each.text) for each in prompt.messages)]
        body: dict[str, Any] = {
            "model": options.model,
            "messages": [{"role": role, "content": text} for role, text in turns],
            **({limit: prompt.tokens(options.max_tokens)} if limit else {}),
            **({} if options.seed is None else {"seed": options.seed}),
            **({"reasoning_effort": options.effort} if options.effort else {}),
        }
        parts = urlsplit(self._address)
        path = f"{parts.path.rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        try:
            return client.post(parts._replace(path=path).geturl(), json=body)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise unreachable(shown(self._address), error, _BLOCK) from None
        except httpx2.HTTPError as error:
            raise PassingError(f"The request failed: {self._key.redact(str(error))}") from None

    def _fault(self, response: httpx2.Response, body: object) -> GeneratorError:
        named = f"Name the variable that holds its key in {_BLOCK}.api_key_env."
        key_fix = self._key.fix if self._options.api_key_env else named
        answer = ErrorAnswer.read(response.status_code, body, response.headers)
        return answer.fault(self._key.redact, key_fix=key_fix, block=_BLOCK)


def _reply_in(body: dict[str, Any], model: str | None) -> Reply:
    choice = body["choices"][0]
    message = choice["message"]
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "".join(part.get("text", "") for part in content)
    stop = _STOPS.get("content_filter" if message.get("refusal") else choice.get("finish_reason"))
    usage = _usage_of(body.get("usage") or {})
    return Reply(text=content, usage=usage, model=model, stop=stop or "done")


def _usage_of(counts: dict[str, Any]) -> Usage:
    """Most services count thinking in `completion_tokens`. Gemini shows it only in the total."""
    prompt, completion = (int(counts.get(f"{n}_tokens") or 0) for n in ("prompt", "completion"))
    cached = (counts.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
    stated = (counts.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
    unlisted = max(0, int(counts.get("total_tokens") or 0) - prompt - completion)
    return Usage(
        input=max(0, prompt - cached),
        output=completion + unlisted,
        cache_read=cached,
        thinking=max(int(stated), unlisted),
    )
