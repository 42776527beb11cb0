"""Remembers the targets that failed for good, until their code or the generator changes."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterable

from covergen_core.api import CovergenError, Target
from covergen_core.execution.state import StateDir
from covergen_core.repo.codebase import Codebase
from covergen_core.sweep.state.digests import digest
from covergen_core.sweep.state.journal_store import file_name

log = logging.getLogger(__name__)

_FORMAT = 1
_MOST_KEPT = 5000


def key_for(repo: Codebase, target: Target, code: str) -> str:
    """It holds nothing of one machine, so that shards can share what they have learnt."""
    config, settings = repo.config, repo.settings
    generator = (
        settings.generator or config.generator,
        config.anthropic.generator_model,
        config.openai_compatible.model,
        config.command.argv,
        config.replay.dir,
    )
    rules = (settings.gate, settings.mutation, settings.disable_rules, settings.allow_no_mutants)
    place = (target.source, target.symbol, target.lines.start, target.spec)
    return digest(place, code, generator, rules, settings.validate_commands)


class FailedTargets:
    def __init__(self, state: StateDir, repo: str) -> None:
        self._state, self._name = state, f"given-up/{file_name(repo)}"

    def read(self) -> dict[str, None]:
        """Oldest first."""
        try:
            stored = json.loads(self._state.read(self._name) or b'{"version": null}')
            return dict.fromkeys(stored["targets"]) if stored["version"] == _FORMAT else {}
        except (ValueError, KeyError, TypeError):
            log.warning("The list of targets that failed is damaged, so it starts afresh.")
            return {}

    def add(self, keys: Iterable[str]) -> None:
        if new := dict.fromkeys(keys):
            kept = list(self.read() | new)[-_MOST_KEPT:]
            try:
                self._state.write(self._name, json.dumps({"version": _FORMAT, "targets": kept}))
            except CovergenError as error:
                log.warning("%s", error)
