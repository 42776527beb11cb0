"""The `api` generator: Anthropic's Messages API, through its SDK."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from covergen_core.api import Check, GeneratorError, GeneratorSettings, Reply, Request, Usage
from covergen_core.config.schema import AnthropicSettings
from covergen_core.generators.claude_wire import stop_of, usage_of
from covergen_core.generators.credentials import Key, check_address, shown
from covergen_core.generators.retries import PassingError, Retries, http_fault, unreachable

if TYPE_CHECKING:
    import anthropic
    from anthropic.types import MessageParam, RawMessageStreamEvent, TextBlockParam

_BLOCK = "anthropic"
# An error in the middle of a stream comes under the stream's own 200.
_STATUS_OF = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


class ApiGenerator:
    converses = True

    def __init__(self, settings: GeneratorSettings) -> None:
        self._options = AnthropicSettings(**settings.options)
        self._key = Key(self._options.api_key_env, settings.folder, _BLOCK)
        self._address = self._options.base_url or os.environ.get("ANTHROPIC_BASE_URL")
        self._retries = Retries(self._options.concurrency)
        self.concurrency = self._options.concurrency

    def check(self) -> list[Check]:
        checks = [self._key.check("generator api")]
        if self._address is not None:
            checks.append(check_address("generator address", self._address, _BLOCK))
        return checks

    def reply(self, request: Request) -> Reply:
        return self._retries(lambda: self._send(request))

    @cached_property
    def _client(self) -> anthropic.Anthropic:
        import anthropic

        # The SDK's own retries would obey a Retry-After of any length.
        return anthropic.Anthropic(api_key=self._key.value, base_url=self._address, max_retries=0)

    def _send(self, request: Request) -> Reply:
        import anthropic
        import httpx2

        options = self._options
        model = options.repair_model if request.round else options.generator_model
        # A cache belongs to one model, and writing to it costs extra.
        messages = _messages(request, cached=model == options.repair_model)
        try:
            with self._client.messages.create(
                model=model,
                max_tokens=options.max_tokens,
                system=[_block(request.system, cached=True)],
                messages=messages,
                stream=True,
            ) as events:
                return replace(self._read(events), model=model)
        except anthropic.APIStatusError as error:
            raise self._refusal(error) from None
        except anthropic.APIError as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                address = shown(str(self._client.base_url))
                raise unreachable(address, error.__cause__, _BLOCK) from None
            raise PassingError(f"The request failed: {self._key.redact(str(error))}") from None

    def _read(self, events: Iterable[RawMessageStreamEvent]) -> Reply:
        import anthropic
        import httpx2

        text: list[str] = []
        counts: dict[str, Any] = {}
        stop = None
        try:
            for event in events:
                if event.type == "message_start" and event.message.usage:
                    counts |= event.message.usage.model_dump(exclude_none=True, warnings=False)
                elif event.type == "content_block_delta" and event.delta.type == "text_delta":
                    text.append(event.delta.text)
                elif event.type == "message_delta":
                    stop = event.delta.stop_reason or stop
                    if event.usage:
                        counts |= event.usage.model_dump(exclude_none=True, warnings=False)
        except anthropic.APIStatusError as error:
            raise self._refusal(error, usage_of(counts)) from None
        except (anthropic.APIConnectionError, httpx2.HTTPError, ValueError):
            pass  # What came is whole only if it had its stop reason.
        if stop is None:
            raise PassingError("The stream ended before the reply did.", spent=usage_of(counts))
        return Reply(text="".join(text), usage=usage_of(counts), stop=stop_of(stop))

    def _refusal(
        self, error: anthropic.APIStatusError, spent: Usage | None = None
    ) -> GeneratorError:
        status = error.status_code
        fault = http_fault(
            _STATUS_OF.get(error.type or "", 500) if status == 200 else status,
            self._key.redact(str(error.api_message or error.message)),
            error.response.headers.get("retry-after"),
            key_fix=self._key.fix,
            block=_BLOCK,
        )
        if spent and isinstance(fault, PassingError):
            fault.spent = spent
        return fault


def _messages(request: Request, *, cached: bool) -> list[MessageParam]:
    last = len(request.messages) - 1
    messages: list[MessageParam] = []
    for index, each in enumerate(request.messages):
        content = [_block(each.text, cached=cached and index == last)]
        if each.role == "user":
            messages.append({"role": "user", "content": content})
        else:
            messages.append({"role": "assistant", "content": content})
    return messages


def _block(text: str, *, cached: bool) -> TextBlockParam:
    block: TextBlockParam = {"type": "text", "text": text}
    if cached:
        block["cache_control"] = {"type": "ephemeral"}
    return block
