"""Writes what a model is told. The stable part comes first, so that it caches."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from covergen_core.api import Document, Mutant, Target
from covergen_core.index.store import Snapshot, SnapshotStore
from covergen_core.prompts import excerpts
from covergen_core.prompts.context import TargetContext
from covergen_core.prompts.dependencies import libraries_for_tests
from covergen_core.prompts.excerpts import Section
from covergen_core.prompts.library import Library
from covergen_core.prompts.linting import check_commands, linter_settings
from covergen_core.prompts.look_ups import looked_up
from covergen_core.repo.diff import EditedTarget
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import decode

if TYPE_CHECKING:
    import jinja2

log = logging.getLogger(__name__)

_CONTEXT_CHARACTERS = 16_000
_TARGET_CHARACTERS = 16_000
_IDIOM_CHARACTERS = 30_000
_ERROR_CHARACTERS = 3_000
_MOST_ASKED = 8
_MOST_SURVIVORS = 6


class Prompter:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo

    @cached_property
    def system(self) -> str:
        idioms = self._idioms()
        if len(idioms) > _IDIOM_CHARACTERS:
            log.warning("The idiom pack is cut to %d characters.", _IDIOM_CHARACTERS)
        settings = linter_settings(self._repo, self._library)
        return self._system_with(idioms[:_IDIOM_CHARACTERS], settings)

    @cached_property
    def brief_system(self) -> str:
        """The rules alone, for a model that cannot hold more."""
        return self._system_with("", {})

    def first(
        self, target: Target, accepted: Document | None = None, *, brief: bool = False
    ) -> str:
        """`accepted` holds the spec's new tests. `brief` leaves out all context."""
        repo, whole, helpers = self._repo, self._whole(target), self._helpers(target)
        around = TargetContext(
            repo, self._library, target, whole, helpers, self._latest_run, accepted
        )
        return self._render(
            "target",
            label=self._label(target),
            target=target,
            edit=target.diff if isinstance(target, EditedTarget) else "",
            spec_exists=repo.read(target.spec) is not None or accepted is not None,
            has_helpers=bool(helpers),
            marked=self._marked(target, target.lines if brief else whole),
            branches=excerpts.branches_in_words(repo.document(target.source), target.untaken),
            survivors=self._diffs(target.survivors),
            import_hint=repo.spec_context(target.source, target.spec).import_hint,
            effects=around.effects(),
            sections=[] if brief else _within_budget(around.sections()),
        )

    def definitions(self, target: Target, names: Sequence[str]) -> str:
        repo, library = self._repo, self._library
        found = {name: looked_up(repo, library, name, target) for name in names[:_MOST_ASKED]}
        return self._render(
            "definitions",
            label=self._label(target),
            sections=_within_budget(each for sections in found.values() for each in sections),
            missing=[name for name, sections in found.items() if not sections],
        )

    def repair(
        self, left: Target, *, status: str, reason: str, detail: str, survivors: Sequence[Mutant]
    ) -> str:
        """`left` is the target less what the rejected test did reach."""
        redact = self._repo.workspaces.redact
        return self._render(
            "repair",
            label=self._label(left),
            target=left,
            is_edited=isinstance(left, EditedTarget),
            verdict={"status": status, "reason": redact(reason)},
            detail=excerpts.trimmed(redact(detail), _ERROR_CHARACTERS),
            marked=self._marked(left, left.lines),
            branches=excerpts.branches_in_words(self._repo.document(left.source), left.untaken),
            survivors=self._diffs(survivors),
        )

    def strengthen(self, survivors: Sequence[Mutant], dropped: Sequence[str]) -> str:
        diffs = self._diffs(survivors, 2 * _MOST_SURVIVORS)
        return self._render("strengthen", survivors=diffs, dropped=dropped)

    def _system_with(self, idioms: str, linter_settings: Mapping[str, str]) -> str:
        repo = self._repo
        return self._render(
            "system",
            language=repo.language.name,
            runner=repo.runner.name,
            idioms=idioms,
            checks=check_commands(repo),
            libraries=libraries_for_tests(repo, self._library) if idioms else (),
            linter_settings=linter_settings,
        )

    def _label(self, target: Target) -> str:
        """Where one language has dialects, the file's ending says which."""
        language, ending = self._repo.language, PurePosixPath(target.source).suffix[1:]
        return ending if len(language.extensions) > 2 and ending else language.name

    @cached_property
    def _latest_run(self) -> Snapshot | None:
        return SnapshotStore(self._repo, {}).exact()

    @cached_property
    def _library(self) -> Library:
        return Library(self._repo)

    def _whole(self, target: Target) -> range:
        defined = self._library.defined_in(target.source)
        around = (
            d.lines for d in defined if d.symbol == target.symbol and target.lines.start in d.lines
        )
        return next(around, target.lines)

    def _helpers(self, target: Target) -> list[range]:
        """The other functions whose lines it is asked to reach."""
        outside = {*target.uncovered, *(line for line, _ in target.untaken)} - {*target.lines}
        defined = self._library.defined_in(target.source) if outside else ()
        return [
            d.lines for d in defined if d.kind == "function" and not outside.isdisjoint(d.lines)
        ]

    def _marked(self, target: Target, lines: range) -> str:
        document = self._repo.document(target.source)
        text = excerpts.marked(document, target, lines, self._helpers(target))
        return excerpts.trimmed(text, _TARGET_CHARACTERS)

    def _diffs(self, mutants: Sequence[Mutant], most: int = _MOST_SURVIVORS) -> list[str]:
        return [excerpts.bug_diff(self._repo.document(m.source), m) for m in mutants[:most]]

    def _idioms(self) -> str:
        repo = self._repo
        if repo.settings.idiom_pack:
            file = Path(repo.settings.idiom_pack)
            if file.is_file():
                return decode(file.read_bytes())
            adapter = repo.plugins.adapters.get(file.stem, repo.adapter)
            log.info("There is no %s, so the bundled %s pack is used.", file, adapter.runner.name)
            return str(adapter.call("idiom_pack"))
        return str(repo.call("idiom_pack"))

    def _render(self, name: str, **values: object) -> str:
        template = _environment().get_template(f"{name}.md.j2")
        # A source may hold bytes that are not text, which no request can carry.
        text = template.render(**values).encode("utf-8", "replace").decode().replace("\0", "?")
        return self._repo.workspaces.redact.in_code(re.sub(r"```\n{3,}", "```\n\n", text).strip())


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
