"""The SDK's client for each provider of Claude: Anthropic, Amazon Bedrock and Google's Vertex."""

from __future__ import annotations

import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from covergen_core.api import Check
from covergen_core.config.schema import AnthropicSettings
from covergen_core.generators.credentials import Key, check_address

if TYPE_CHECKING:
    from anthropic import Anthropic, AnthropicBedrock, AnthropicBedrockMantle, AnthropicVertex

    Client = Anthropic | AnthropicBedrock | AnthropicBedrockMantle | AnthropicVertex

BLOCK = "anthropic"
_NAME = "generator api"
_ANTHROPIC_KEY = "ANTHROPIC_API_KEY"
_BEDROCK_KEY = "AWS_BEARER_TOKEN_BEDROCK"
_VERTEX_PROJECT = "ANTHROPIC_VERTEX_PROJECT_ID"


class Provider:
    """Each has its own address and credentials, and is never sent another's."""

    def __init__(self, options: AnthropicSettings, folder: Path) -> None:
        self._options, self._name = options, options.provider
        self._is_bedrock = self._name.startswith("bedrock")
        self._needs_key = self._name == "anthropic" or options.api_key_env != _ANTHROPIC_KEY
        optional = _BEDROCK_KEY if self._is_bedrock else ""
        self.key = Key(options.api_key_env if self._needs_key else optional, folder, BLOCK)
        prefix = "" if self._name == "anthropic" else f"{self._name.upper().replace('-', '_')}_"
        self._address = options.base_url or os.environ.get(f"ANTHROPIC_{prefix}BASE_URL") or None

    @property
    def access_fix(self) -> str:
        if self._needs_key or self.key.value:
            return self.key.fix
        login = "aws sso login" if self._is_bedrock else "gcloud auth application-default login"
        return f"Renew the credentials (`{login}`), and check that they may use this model."

    def checks(self) -> list[Check]:
        checks = [self.key.check(_NAME)] if self._needs_key or self.key.value else []
        if self._address is not None:
            checks.append(check_address("generator address", self._address, BLOCK))
        if self._name != "anthropic":
            checks.append(self._check_cloud())
        return checks

    def client(self) -> Client:
        import anthropic

        from covergen_core.generators.http_bounds import client_options

        options, key = self._options, self.key.value or None
        http = client_options(options.timeout_ms)
        common: dict[str, Any] = {
            "base_url": self._address,
            "max_retries": 0,  # The SDK's own retries would obey a Retry-After of any length.
            "timeout": http["timeout"],
            "http_client": anthropic.DefaultHttpxClient(**http),
        }
        if self._name == "anthropic":
            return anthropic.Anthropic(api_key=key, **common)
        if self._name == "bedrock":
            return anthropic.AnthropicBedrock(api_key=key, aws_region=options.region, **common)
        if self._name == "bedrock-mantle":
            return anthropic.AnthropicBedrockMantle(
                api_key=key, aws_region=options.region, **common
            )
        return anthropic.AnthropicVertex(
            access_token=key,
            region=options.region or anthropic.NOT_GIVEN,
            project_id=options.project or anthropic.NOT_GIVEN,
            **common,
        )

    def _check_cloud(self) -> Check:
        """Offline, so the cloud's own credentials are not looked for."""
        options, extra = self._options, "bedrock" if self._is_bedrock else "vertex"
        if self._name == "bedrock" or not self.key.value:
            package = "boto3" if self._is_bedrock else "google.auth"
            if not (find_spec(package.partition(".")[0]) and find_spec(package)):
                fix = f"Install covergen with its `{extra}` extra."
                return Check(_NAME, False, f"{self._name} needs the package {package}", fix)
        if not self._is_bedrock:
            for key, variable in (("region", "CLOUD_ML_REGION"), ("project", _VERTEX_PROJECT)):
                if not (getattr(options, key) or os.environ.get(variable)):
                    fix = f"Set {BLOCK}.{key}, or {variable}."
                    return Check(_NAME, False, f"vertex needs a {key}", fix)
        models = (options.generator_model, options.repair_model)
        if self._is_bedrock and any(model.startswith("claude-") for model in models):
            fix = f"Set {BLOCK}.generator_model and {BLOCK}.repair_model to Bedrock's ids."
            return Check(_NAME, False, "a model's id on Bedrock holds `anthropic.`", fix, True)
        return Check(_NAME, True, f"through {self._name}")
