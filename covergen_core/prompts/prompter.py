"""Writes what a model is told. The stable part comes first, so that it caches."""

from __future__ import annotations

import logging
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from covergen_core.api import Mutant, Target
from covergen_core.prompts import excerpts
from covergen_core.prompts.context import Section, sections_for
from covergen_core.prompts.library import Library
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import decode

if TYPE_CHECKING:
    import jinja2

log = logging.getLogger(__name__)

_CONTEXT_CHARACTERS = 14_000
_TARGET_CHARACTERS = 16_000
_ERROR_CHARACTERS = 3_000
_ASKED_LINES = 120
_MOST_ASKED = 8
_MOST_SURVIVORS = 6


class Prompter:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    @cached_property
    def system(self) -> str:
        return self._render("system", runner=self._repo.runner.name, idioms=self._idioms())

    def first(self, target: Target, *, brief: bool = False) -> str:
        """`brief` leaves out all context, for a model that cannot hold it."""
        repo, whole = self._repo, self._whole(target)
        source = repo.document(target.source)
        return self._render(
            "target",
            target=target,
            spec_exists=repo.read(target.spec) is not None,
            marked=self._marked(target, target.uncovered, brief=brief),
            branches=excerpts.branches_in_words(source, target.untaken),
            survivors=self._diffs(target.survivors),
            import_hint=repo.spec_context(target.source, target.spec).import_hint,
            effects=[each for each in repo.language.effects(source) if each.line in whole][:8],
            sections=[]
            if brief
            else _within_budget(sections_for(repo, self._library, target, whole)),
        )

    def definitions(self, target: Target, names: Sequence[str]) -> str:
        found = {name: self._library.named(name, target.source) for name in names[:_MOST_ASKED]}
        sections = (
            Section(
                f"`{each.definition.symbol}`, from `{each.path}`",
                self._library.code_of(each, _ASKED_LINES),
            )
            for matches in found.values()
            for each in matches
        )
        missing = [name for name, matches in found.items() if not matches]
        return self._render("definitions", sections=_within_budget(sections), missing=missing)

    def repair(
        self,
        target: Target,
        *,
        status: str,
        reason: str,
        detail: str,
        reached: Collection[int],
        survivors: Sequence[Mutant],
    ) -> str:
        return self._render(
            "repair",
            verdict={"status": status, "reason": reason},
            detail=excerpts.trimmed(detail, _ERROR_CHARACTERS),
            marked=self._marked(target, set(target.uncovered).difference(reached), brief=True),
            survivors=self._diffs(survivors),
        )

    @cached_property
    def _library(self) -> Library:
        return Library(self._repo)

    def _whole(self, target: Target) -> range:
        defined = self._library.defined_in(target.source)
        around = (
            d.lines for d in defined if d.symbol == target.symbol and target.lines.start in d.lines
        )
        return next(around, target.lines)

    def _marked(self, target: Target, uncovered: Collection[int], *, brief: bool) -> str:
        whole = target.lines if brief else self._whole(target)
        text = excerpts.marked(self._repo.document(target.source), target, whole, uncovered)
        return excerpts.trimmed(text, _TARGET_CHARACTERS)

    def _diffs(self, mutants: Sequence[Mutant]) -> list[str]:
        return [
            excerpts.as_diff(self._repo.document(m.source), m) for m in mutants[:_MOST_SURVIVORS]
        ]

    def _idioms(self) -> str:
        repo = self._repo
        if repo.settings.idiom_pack:
            file = Path(repo.settings.idiom_pack)
            if file.is_file():
                return decode(file.read_bytes())
            adapter = repo.plugins.adapters.get(file.stem, repo.adapter)
            log.info("There is no %s, so the bundled %s pack is used.", file, adapter.runner.name)
            return str(adapter.call("idiom_pack", project=repo.project))
        return str(repo.call("idiom_pack"))

    def _render(self, name: str, **values: object) -> str:
        template = _environment().get_template(f"{name}.md.j2")
        text = template.render(language=self._repo.language.name, **values)
        return self._repo.workspaces.redact(re.sub(r"(`{3,})\n{3,}", r"\1\n\n", text).strip())


def _within_budget(sections: Iterable[Section]) -> list[Section]:
    kept, left = [], _CONTEXT_CHARACTERS
    for section in sections:
        if len(section.code) <= left:
            kept.append(section)
            left -= len(section.title) + len(section.code)
    return kept


@cache
def _environment() -> jinja2.Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("covergen_core.prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["fenced"] = excerpts.fenced
    return environment
