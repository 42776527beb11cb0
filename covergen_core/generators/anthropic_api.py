"""The `api` generator: Anthropic's Messages API, through its SDK."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from covergen_core.api import Check, GeneratorError, GeneratorSettings, Reply
from covergen_core.config.schema import AnthropicSettings
from covergen_core.generators.anthropic_clients import BLOCK, Provider
from covergen_core.generators.bounds import within
from covergen_core.generators.claude_wire import stop_of, usage_of
from covergen_core.generators.credentials import shown
from covergen_core.generators.faults import (
    ErrorAnswer,
    PassingError,
    having_spent,
    one_line,
    unreachable,
)
from covergen_core.generators.service import ModelService, Prompt

if TYPE_CHECKING:
    import anthropic
    from anthropic.types import MessageParam, RawMessageStreamEvent, TextBlockParam

    from covergen_core.generators.anthropic_clients import Client

log = logging.getLogger(__name__)


class ApiGenerator(ModelService):
    def __init__(self, settings: GeneratorSettings) -> None:
        self._options = AnthropicSettings(**settings.options)
        self._provider = Provider(self._options, settings.folder)
        self._redact = self._provider.key.redact
        super().__init__(self._options.concurrency)

    def check(self) -> list[Check]:
        return self._provider.checks()

    def send(self, prompt: Prompt) -> Reply:
        client = self._client  # Importing the SDK is slow, and no part of the deadline.
        return within(
            prompt.seconds(self._options.timeout_ms), lambda: self._stream(client, prompt), BLOCK
        )

    @cached_property
    def _client(self) -> Client:
        try:
            return self._provider.client()
        except Exception as error:
            fix = f"Check {BLOCK}.region and {BLOCK}.base_url, and the cloud's profile."
            raise GeneratorError(self._cannot_use(error), fix, fatal=True) from None

    def _stream(self, client: Client, prompt: Prompt) -> Reply:
        import anthropic
        import httpx2

        options = self._options
        model = options.repair_model if prompt.round else options.generator_model
        try:
            events = client.messages.create(
                model=model,
                max_tokens=prompt.tokens(options.max_tokens) + (options.thinking_tokens or 0),
                system=[_block(prompt.system, cached=True)],
                # A cache belongs to one model, and writing to it costs extra.
                messages=_messages(prompt, cached=model == options.repair_model),
                stream=True,
                **_reasoning(options),
            )
        except anthropic.APIStatusError as error:
            raise self._refusal(error) from None
        except (anthropic.APIError, httpx2.HTTPError) as error:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise unreachable(shown(str(client.base_url)), error.__cause__, BLOCK) from None
            raise PassingError(f"The request failed: {self._redact(str(error))}") from None
        except GeneratorError:
            raise
        except Exception as error:  # A cloud's credential library has errors of its own.
            fix = self._provider.access_fix
            raise PassingError(self._cannot_use(error), fix, fatal=True) from None
        with events:
            return replace(self._read(events), model=model)

    def _read(self, events: Iterable[RawMessageStreamEvent]) -> Reply:
        import anthropic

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
            raise having_spent(self._refusal(error), usage_of(counts)) from None
        except GeneratorError as error:
            raise having_spent(error, usage_of(counts)) from None
        except Exception:  # The connection dropped, or a decoder found the stream damaged.
            log.debug("The stream broke.", exc_info=True)
        if stop is None:
            cut = PassingError("The stream ended before the reply did.")
            raise having_spent(cut, usage_of(counts))
        return Reply(text="".join(text), usage=usage_of(counts), stop=stop_of(stop))

    def _refusal(self, error: anthropic.APIStatusError) -> GeneratorError:
        answer = ErrorAnswer.read(error.status_code, error.body or "", error.response.headers)
        return answer.fault(self._redact, key_fix=self._provider.access_fix, block=BLOCK)

    def _cannot_use(self, error: Exception) -> str:
        return f"Cannot use {self._options.provider}: {one_line(self._redact(str(error)))}"


def _reasoning(options: AnthropicSettings) -> dict[str, Any]:
    """Models differ in what they accept, so nothing is sent that the config does not set."""
    fields: dict[str, Any] = {}
    if options.thinking_tokens:
        fields["thinking"] = {"type": "enabled", "budget_tokens": options.thinking_tokens}
    elif options.thinking:
        fields["thinking"] = {"type": options.thinking}
    if options.effort:
        fields["output_config"] = {"effort": options.effort}
    return fields


def _messages(prompt: Prompt, *, cached: bool) -> list[MessageParam]:
    last = len(prompt.messages) - 1
    messages: list[MessageParam] = []
    for index, each in enumerate(prompt.messages):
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
