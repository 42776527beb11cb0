"""The keys to model services. They are for generators alone."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.config.schema import Config
from covergen_core.execution.environment.variables import read_env_file

log = logging.getLogger(__name__)

_USUAL = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_OTHERS = ("CLAUDE_CODE_OAUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK")


def key_variables(config: Config) -> frozenset[str]:
    """The variables that may hold a key which is billed by the token."""
    named = (config.anthropic.api_key_env, config.openai_compatible.api_key_env)
    return frozenset(filter(None, (*_USUAL, *named)))


def values_of(variable: str, folder: Path) -> list[str]:
    """From the environment, and then from a `.env` in the folder."""
    places: list[Mapping[str, str]] = [os.environ]
    with suppress(CovergenError):
        places.append(read_env_file(folder / ".env"))
    return [value for place in places if (value := place.get(variable, "").strip())]


def model_keys(config: Config) -> dict[str, str]:
    """Every key within reach, whichever generator is chosen, each with a name to show for it."""
    return {
        f"{variable} in .env" if shadowed else variable: value
        for variable in sorted({*key_variables(config), *_OTHERS})
        for shadowed, value in enumerate(values_of(variable, config.folder))
    }


def without_keys(variables: Mapping[str, str], keys: Mapping[str, str]) -> dict[str, str]:
    """Generated code runs with these, and `env_file` is often the `.env` that holds a key."""
    kept = {name: value for name, value in variables.items() if value.strip() not in keys.values()}
    for name in sorted(variables.keys() - kept.keys()):
        log.info("%s is a model's key, so tests do not get it. `env` can give them a dummy.", name)
    return kept
