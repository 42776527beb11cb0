"""The `probe` generator."""

from __future__ import annotations

import logging
from contextlib import closing

from covergen_core.api import (
    CannotProbe,
    Check,
    Document,
    Edit,
    Example,
    GeneratorError,
    GeneratorSettings,
    Language,
    Reply,
    Request,
    Subject,
    Target,
    Workspace,
    descendants,
)
from covergen_core.generators.probe.catching import PlantedBug
from covergen_core.generators.probe.differences import THOROUGH, compared
from covergen_core.generators.probe.goals import Goals
from covergen_core.generators.probe.opening import open_probing, source_in
from covergen_core.generators.probe.samples import samples_for
from covergen_core.generators.probe.search import CallSearch
from covergen_core.generators.probe.selection import choose_examples
from covergen_core.mutation.selection import sites_of, spread
from covergen_core.repo.diff import EditedTarget
from covergen_core.repo.subject import RepoSubject

log = logging.getLogger(__name__)

_MOST_MUTANTS = 120


class ProbeGenerator:
    concurrency = 4
    converses = False

    def __init__(self, settings: GeneratorSettings) -> None:
        pass

    def check(self) -> list[Check]:
        return [Check("generator probe", True, "free and offline")]

    def reply(self, request: Request) -> Reply:
        subject, target = request.subject, request.target
        if subject.language.prober() is None:
            raise GeneratorError(
                f"probe cannot call {subject.language.name} code.",
                "Choose another generator with --generator.",
                fatal=True,
            )
        with subject.workspace() as workspace:
            try:
                if isinstance(subject, RepoSubject) and isinstance(target, EditedTarget):
                    return Reply(text=_regression_test(subject, target, workspace))
                return Reply(text=_test(subject, target, workspace))
            except CannotProbe as reason:
                log.debug("probe leaves %s alone, as all targets that %s", target.symbol, reason)
                return Reply(text="", reason=str(reason))


def _test(subject: Subject, target: Target, workspace: Workspace) -> str:
    if not (probing := open_probing(subject, target, workspace)):
        return ""
    with closing(probing):
        source = source_in(subject, workspace, target.source)
        called = (probing.signature.through or target.symbol).rpartition(".")[2]
        goals = Goals.of(target, probing.signature, source)
        samples = samples_for(subject, target, workspace, called)
        search = CallSearch(probing, f"{target.source} {target.symbol}", samples)
        search.run(goals.own | goals.helpers)
        bugs = _bugs(subject.language, source, target, goals, probing.compiles)
        return probing.write(choose_examples(probing, search, goals, bugs))


def _regression_test(subject: RepoSubject, target: EditedTarget, workspace: Workspace) -> str:
    """One call for each changed line on which the versions part. A new crash is not pinned."""
    with compared(subject, target, workspace, THOROUGH) as both:
        if not both:
            return ""
        if not both.found:
            raise CannotProbe("changed, but gave the same results as before")
        examples, reached = list[Example](), frozenset[int]()
        for each in (each for each in both.found if each.new.kind != "unusable"):
            if (lines := each.new.lines.intersection(target.changed) - reached) or not examples:
                examples.append(Example(each.call, each.new, lines))
                reached |= lines
        return both.new.write(examples) if examples else f"POSSIBLE BUG: {both.found[0]}"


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
    bugs = [
        PlantedBug(
            source=language.plant(source, mutant),
            lines=range(sites[mutant].statement_line if mutant in sites else 0, mutant.line + 1),
        )
        for mutant in mutants
    ]
    return bugs if target.survivors else bugs + _forgetful(source, goals)[: 1 if compiles else None]


def _forgetful(source: Document, goals: Goals) -> list[PlantedBug]:
    """Each `+=` as `=`. The gate plants no such bug, but only a second round of a loop shows it."""
    signs = (node for node in descendants(source.root) if node.type in ("+=", "*=", "|="))
    return [
        PlantedBug(source.edited([Edit(sign.start_byte, sign.end_byte, "=")]), range(at, at + 1))
        for sign in signs
        if (at := source.line_at(sign.start_byte)) in goals.own | goals.helpers
    ]
