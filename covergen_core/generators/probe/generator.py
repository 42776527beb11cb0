"""The `probe` generator."""

from __future__ import annotations

import logging
from contextlib import closing

from covergen_core.api import (
    CannotProbe,
    Check,
    Document,
    GeneratorError,
    GeneratorSettings,
    Language,
    Reply,
    Request,
    Target,
)
from covergen_core.generators.probe.goals import Goals
from covergen_core.generators.probe.safety import effects_reached
from covergen_core.generators.probe.search import CallSearch
from covergen_core.generators.probe.selection import PlantedBug, choose_examples
from covergen_core.mutation.selection import sites_of, spread

log = logging.getLogger(__name__)

_NEVER_CALLED = frozenset(["network", "database", "process", "files", "random"])
_MOST_MUTANTS = 80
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
            if _is_unsafe(subject.language, source, target.symbol):
                return _NOTHING
            try:
                probing = prober(subject, target, workspace)
            except CannotProbe as reason:
                log.debug("probe leaves alone targets that %s: %s", reason, target.symbol)
                return _NOTHING
            if probing is None:
                return _NOTHING
            with closing(probing):
                called = probing.signature.through or target.symbol
                if _is_unsafe(subject.language, source, called, clock=not probing.shifts_clock):
                    return _NOTHING
                goals = Goals.of(target, probing.signature, source)
                seen = CallSearch(probing, target, goals).run()
                bugs = _bugs(subject.language, source, target, goals, probing.compiles)
                examples = choose_examples(probing, seen, goals, bugs)
                return Reply(text=probing.write(examples)) if examples else _NOTHING


def _is_unsafe(language: Language, source: Document, symbol: str, *, clock: bool = False) -> bool:
    effects = effects_reached(language, source, symbol)
    if unsafe := effects & (_NEVER_CALLED | {"clock"} if clock else _NEVER_CALLED):
        log.debug("probe leaves %s alone: %s", symbol, ", ".join(sorted(unsafe)))
    return bool(unsafe)


def _bugs(
    language: Language, source: Document, target: Target, goals: Goals, compiles: bool
) -> list[PlantedBug]:
    """The bugs that the examples should catch. Where each costs a build, only those asked for."""
    sites = {site.mutant: site for site in sites_of(language, source)}
    mutants = list(target.survivors)
    if not mutants and not compiles:
        lines = goals.own | goals.helpers
        near = [
            m for m, site in sites.items() if not lines.isdisjoint((m.line, site.statement_line))
        ]
        mutants = spread(near or [m for m in sites if m.line in target.lines])[:_MOST_MUTANTS]
    return [
        PlantedBug(
            source=language.plant(source, mutant),
            lines=range(sites[mutant].statement_line if mutant in sites else 0, mutant.line + 1),
        )
        for mutant in mutants
    ]
