"""Turns tests that are already in the tree into candidates, and the tree into their baseline."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from covergen_core.api import Case, Document, Selection
from covergen_core.gate.model import Assembler, Assembly, Candidate, OnOldCode
from covergen_core.gate.policy import GATE, Policy
from covergen_core.repo.baseline import CaseId
from covergen_core.repo.codebase import Codebase, Files
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.related import imported_names
from covergen_core.syntax.text import encode_like, line_map, words
from covergen_core.syntax.tokens import body_of, tokens

log = logging.getLogger(__name__)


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


def offer_cases(
    repo: Codebase,
    diff: PackageDiff,
    changed: Mapping[str, Sequence[Case]],
    proofs: Mapping[CaseId, OnOldCode],
    policy: Policy,
) -> Offer:
    """Each case is a candidate, and so is each spec that is given with none.

    Where no gain is needed, a case is judged with the others in place.
    """
    before = {spec: diff.old_spec(spec) for spec in changed}
    unread = [spec for spec, cases in changed.items() if not cases]
    changed = {spec: cases for spec, cases in changed.items() if cases}
    base: dict[str, bytes | None] = {
        spec: without_cases(repo, spec, cases)
        if spec in repo.sources
        or (before[spec] is None and repo.language.is_declared(spec, repo.project, repo.tools))
        else before[spec]
        for spec, cases in changed.items()
    }
    base |= {spec: before[spec] for spec in unread}

    def staged(wanted: Sequence[tuple[str, Case | None]]) -> Assembly:
        files = {spec: base[spec] for spec in unread if (spec, None) not in wanted}
        for spec, cases in changed.items():
            if others := [case for case in cases if (spec, case) not in wanted]:
                files[spec] = without_cases(repo, spec, others)
        selections = []
        for spec, case in wanted:
            if case is None:
                selections.append(Selection(spec))
                continue
            document = repo.parsed(spec, files.get(spec) or repo.read(spec) or b"")
            own = [each for each in repo.language.cases(document) if each.name == case.name]
            selections.append(Selection(spec, tuple(own) or (case,)))
        return Assembly(files, tuple(selections))

    origin: dict[Candidate, tuple[str, Case | None]] = {}
    for spec, cases in changed.items():
        for case in cases:
            alone = (
                staged([(spec, case)])
                if policy.needs_gain
                else Assembly({}, (Selection(spec, (case,)),))
            )
            document = repo.parsed(spec, alone.files.get(spec) or repo.read(spec) or b"")
            now = document.text
            old = line_map(now, repo.parsed(spec, base[spec] or b"").text)
            own = alone.selections[0].cases
            in_cases = {line for each in repo.language.cases(document) for line in each.lines}
            helpers = set(range(1, now.count("\n") + 2)).difference(old, in_cases)
            lines = frozenset([*helpers, *(line for each in own for line in each.lines)])
            candidate = Candidate(
                spec=spec,
                policy=policy,
                files=alone.files,
                cases=own,
                added_lines=lines,
                changed_lines=diff.lines,
                on_old_code=proofs.get((spec, case.name)),
            )
            origin[candidate] = spec, case
    for spec in unread:
        files = staged([(spec, None)]).files
        whole = Candidate(spec=spec, policy=GATE, files=files, cases=(), whole_file=True)
        origin[whole] = spec, None
    return Offer(tuple(origin), base, lambda chosen: staged([origin[each] for each in chosen]))


def changed_cases(repo: Codebase, diff: PackageDiff) -> dict[str, list[Case]]:
    """Those that are new or changed. A spec whose cases only a run can reveal has none."""
    holders = {*repo.specs, *(repo.sources if repo.runner.inline_specs else ())}
    before = {spec: diff.old_spec(spec) for spec in sorted(holders.intersection(diff.old_tree))}
    found = {spec: _changed_cases(repo, spec, data) for spec, data in before.items()}
    return {s: own for s, own in found.items() if own or _is_judged_whole(repo, s, before[s])}


def _changed_cases(repo: Codebase, spec: str, before: bytes | None) -> list[Case]:
    def signature(document: Document, case: Case) -> object:
        return case.titles[-1], body_of(document, case)

    old, new = repo.parsed(spec, before or b""), repo.document(spec)
    known = {signature(old, case) for case in repo.language.cases(old)}
    return [case for case in repo.language.cases(new) if signature(new, case) not in known]


def _is_judged_whole(repo: Codebase, spec: str, before: bytes | None) -> bool:
    """For a file with no changed case. Warns where its change may hide a test all the same."""
    old, new = repo.parsed(spec, before or b""), repo.document(spec)
    if spec in repo.sources or tokens(old) == tokens(new):
        return False
    cases, kept = repo.language.cases(new), line_map(new.text, old.text)
    checks = {each.line for each in repo.language.assertions(new) if each.line not in kept}
    checks.difference_update(line for case in cases for line in case.lines)
    if not cases and (checks or new.root.has_error) and not _may_be_helpers(repo, new):
        return True
    if checks or not cases:
        log.warning(
            "%s: no case was found in what changed, so it was not judged. "
            "If it holds tests, `covergen gate %s` runs the whole file.",
            *(spec, spec),
        )
    return False


def _may_be_helpers(repo: Codebase, spec: Document) -> bool:
    names = _top_level_names(repo, spec)
    others = (repo.text(other) for other in repo.specs if other != spec.path)
    return _lends_helpers(repo, spec) or any(names & words(text) for text in others)


def _top_level_names(repo: Codebase, spec: Document) -> set[str]:
    return {each.name for each in repo.language.definitions(spec) if not each.owner} - {"_"}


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
    names = _top_level_names(repo, spec)
    shares_process = repo.runner.process_scope == "folder"
    has_hook = repo.language.sets_up_suite(spec)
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
        beside = shares_process and PurePosixPath(other).parent == path.parent
        if beside and (names & words(text) or has_hook):
            return True
    return repo.language.is_declared(spec.path, repo.project, repo.tools)


def _test_lines(repo: Codebase, source: Document) -> frozenset[int]:
    return frozenset(
        line for node in repo.language.test_code(source) for line in source.lines_of(node)
    )
