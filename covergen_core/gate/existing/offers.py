"""Turns tests that are already in the tree into candidates, and the tree into their baseline."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from covergen_core.api import Case, Document, Selection
from covergen_core.gate.model import Assembler, Assembly, Candidate
from covergen_core.gate.policy import GATE
from covergen_core.repo.codebase import Codebase, Files
from covergen_core.repo.related import imported_names
from covergen_core.syntax.text import encode_like, line_map, words


@dataclass(frozen=True)
class Offer:
    candidates: tuple[Candidate, ...]
    base: Files
    """The tree whose suite is the baseline."""
    assemble: Assembler
    kept_for_helpers: frozenset[str] = frozenset()


def offer_files(
    repo: Codebase, specs: Sequence[str], *, dropped: frozenset[str] = frozenset()
) -> Offer:
    """Each file is a candidate. Those in `dropped` go whole, even if others use their helpers."""
    documents = {spec: repo.document(spec) for spec in specs}
    cases = {spec: repo.language.cases(document) for spec, document in documents.items()}
    base = {
        spec: None if spec in dropped else without_cases(repo, spec, cases[spec]) for spec in specs
    }

    def assemble(chosen: Sequence[Candidate]) -> Assembly:
        present = {candidate.spec for candidate in chosen}
        files = {spec: data for spec, data in base.items() if spec not in present}
        return Assembly(files, tuple(candidate.selection for candidate in chosen))

    candidates = tuple(
        Candidate(
            spec=spec,
            policy=GATE,
            files={other: data for other, data in base.items() if other != spec},
            cases=tuple(cases[spec]),
            whole_file=spec not in repo.sources or not cases[spec],
            added_lines=_test_lines(repo, documents[spec]) if spec in repo.sources else None,
        )
        for spec in specs
    )
    kept = frozenset(s for s, data in base.items() if data is not None and s not in repo.sources)
    return Offer(candidates, base, assemble, kept)


def offer_changed_cases(repo: Codebase, before: Mapping[str, bytes | None]) -> Offer:
    """Each case that is new or changed since `before`, the earlier bytes of changed files."""
    changed = {spec: _changed_cases(repo, spec, data) for spec, data in before.items()}
    changed = {spec: cases for spec, cases in changed.items() if cases}
    base: dict[str, bytes | None] = {
        spec: without_cases(repo, spec, cases)
        if spec in repo.sources
        or (before[spec] is None and repo.language.is_declared(spec, repo.project, repo.tools))
        else before[spec]
        for spec, cases in changed.items()
    }

    def staged(wanted: Sequence[tuple[str, Case]]) -> Assembly:
        files: dict[str, bytes | None] = {}
        for spec, cases in changed.items():
            if others := [case for case in cases if (spec, case) not in wanted]:
                files[spec] = without_cases(repo, spec, others)
        selections = []
        for spec, case in wanted:
            document = repo.parsed(spec, files.get(spec) or repo.read(spec) or b"")
            own = [each for each in repo.language.cases(document) if each.name == case.name]
            selections.append(Selection(spec, tuple(own) or (case,)))
        return Assembly(files, tuple(selections))

    origin: dict[Candidate, tuple[str, Case]] = {}
    for spec, cases in changed.items():
        for case in cases:
            alone = staged([(spec, case)])
            now = repo.parsed(spec, alone.files.get(spec) or repo.read(spec) or b"").text
            old = line_map(now, repo.parsed(spec, base[spec] or b"").text)
            own = alone.selections[0].cases
            helpers = (line for line in range(1, now.count("\n") + 2) if line not in old)
            lines = frozenset([*helpers, *(line for each in own for line in each.lines)])
            candidate = Candidate(
                spec=spec, policy=GATE, files=alone.files, cases=own, added_lines=lines
            )
            origin[candidate] = spec, case
    return Offer(tuple(origin), base, lambda chosen: staged([origin[each] for each in chosen]))


def _changed_cases(repo: Codebase, spec: str, before: bytes | None) -> list[Case]:
    def signature(document: Document, case: Case) -> tuple[str, bytes]:
        return case.titles[-1], b"".join(document.data[case.start : case.end].split())

    old, new = repo.parsed(spec, before or b""), repo.document(spec)
    known = {signature(old, case) for case in repo.language.cases(old)}
    return [case for case in repo.language.cases(new) if signature(new, case) not in known]


def without_cases(repo: Codebase, spec: str, cases: Sequence[Case]) -> bytes | None:
    """The file less these cases; nothing at all, if nothing else in it is needed."""
    document = repo.document(spec)
    rest = document.reparse(repo.language.without_cases(document, cases))
    needed = spec in repo.sources or repo.language.cases(rest) or _lends_helpers(repo, rest)
    return encode_like(repo.read(spec), rest.text) if needed else None


def _lends_helpers(repo: Codebase, spec: Document) -> bool:
    path = PurePosixPath(spec.path)
    if spec.root.has_error:
        return False
    names = {each.name for each in repo.language.definitions(spec) if not each.owner}
    shares_names = repo.runner.process_scope == "folder"
    for other in repo.specs:
        if other == spec.path:
            continue
        text = repo.text(other)
        if (
            path.stem in text
            and path.name.split(".")[0] in imported_names(text)
            and names & words(text)
        ):
            return True
        if shares_names and PurePosixPath(other).parent == path.parent and names & words(text):
            return True
    return repo.language.is_declared(spec.path, repo.project, repo.tools)


def _test_lines(repo: Codebase, source: Document) -> frozenset[int]:
    return frozenset(
        line for node in repo.language.test_code(source) for line in source.lines_of(node)
    )
