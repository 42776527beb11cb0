"""The `probe` generator."""

from __future__ import annotations

import logging
from contextlib import closing

from covergen_core.api import (
    Check,
    Document,
    GeneratorError,
    GeneratorSettings,
    Language,
    Reply,
    Request,
    Target,
)
from covergen_core.generators.probe.choosing import choose_examples
from covergen_core.generators.probe.safety import effects_reached
from covergen_core.generators.probe.search import Search
from covergen_core.mutation.choosing import sites_of, spread

log = logging.getLogger(__name__)

_NEVER_CALLED = frozenset(["network", "database", "process", "files", "random"])
_MOST_MUTANTS = 60
_NOTHING = Reply(text="")


class ProbeGenerator:
    concurrency = 4
    converses = False

    def __init__(self, settings: GeneratorSettings) -> None:
        pass

    def check(self) -> list[Check]:
        return [Check("generator probe", True, "free and offline")]

    def reply(self, request: Request) -> Reply:
        subject, target = request.subject, request.target
        prober = subject.language.prober()
        if prober is None:
            raise GeneratorError(
                f"probe cannot call {subject.language.name} code.",
                "Choose another generator with --generator.",
                fatal=True,
            )
        with subject.workspace() as workspace:
            source = subject.tools.parse(
                target.source, (workspace.root / target.source).read_bytes()
            )
            effects = effects_reached(subject.language, source, target)
            if unsafe := effects & _NEVER_CALLED:
                log.debug("probe leaves %s alone: %s", target.symbol, ", ".join(sorted(unsafe)))
                return _NOTHING
            probing = prober(subject, target, workspace)
            if probing is None:
                return _NOTHING
            with closing(probing):
                if "clock" in effects and not probing.shifts_clock:
                    return _NOTHING
                seen = Search(probing, target).run()
                mutated = _mutated(subject.language, source, target, probing.compiles)
                examples = choose_examples(probing, seen, frozenset(target.uncovered), mutated)
                return Reply(text=probing.write(examples)) if examples else _NOTHING


def _mutated(language: Language, source: Document, target: Target, compiles: bool) -> list[str]:
    """The bugs that the examples should catch. Where each costs a build, only those asked for."""
    mutants = list(target.survivors)
    if not mutants and not compiles:
        own = (
            site.mutant for site in sites_of(language, source) if site.mutant.line in target.lines
        )
        mutants = spread(own)[:_MOST_MUTANTS]
    return [language.plant(source, mutant) for mutant in mutants]
