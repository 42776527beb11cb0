"""Makes the generator that the config names."""

from __future__ import annotations

from pathlib import Path

from covergen_core.api import Generator, GeneratorSettings
from covergen_core.config.schema import Block, Config
from covergen_core.execution.environment.api_keys import key_variables
from covergen_core.plugins import Plugins

_BLOCK_NAMES = {"api": "anthropic"}


def make_generator(name: str, config: Config, plugins: Plugins, root: Path) -> Generator:
    factory = plugins.named("generator", name, plugins.provided("generators"))
    block = getattr(config, _BLOCK_NAMES.get(name, name.replace("-", "_")), None)
    options = (
        block.model_dump() if isinstance(block, Block) else config.generator_options.get(name, {})
    )
    keys = key_variables(config)
    settings = GeneratorSettings(
        options=options, folder=config.folder, key_variables=keys, root=root
    )
    generator: Generator = factory(settings)
    return generator
