"""The edited definitions for which no test tells the old code from the new."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from difflib import unified_diff
from itertools import islice
from posixpath import dirname

from covergen_core.api import Case, Definition, Selection
from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.gate.existing.old_code import on_old_code, time_limit, words_of
from covergen_core.gate.results import case_of
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.diff import EditedTarget, PackageDiff
from covergen_core.repo.harness import Plan
from covergen_core.repo.related import specs_of
from covergen_core.repo.repo import Repo
from covergen_core.syntax.edited import Edited, edited_definitions, functions_naming, users_of
from covergen_core.targets.placement import Placement

_MOST_USERS = 4


def unpinned_targets(
    repo: Repo, diff: PackageDiff, now: Baseline, sources: Collection[str]
) -> list[EditedTarget]:
    """An edit is pinned by a case that runs it, and that passes on only one side of the change."""
    edits = {
        source: found
        for source in sorted(sources)
        if diff.old_code.get(source)
        and (found := edited_definitions(repo.language, diff.old(source), repo.document(source)))
    }
    if not edits:
        return []
    names = {each.new.name for found in edits.values() for each in found}
    ran = _run_by(repo, _telling_cases(repo, diff, now, edits, names), [*edits], now)
    placement = Placement(repo)
    targets = [
        EditedTarget(
            source=path,
            symbol=definition.symbol,
            spec=placement.spec_for(path),
            lines=definition.lines,
            uncovered=(),
            changed=lines,
            base=diff.base,
            diff=_as_diff(repo, diff, source, each),
        )
        for source, found in edits.items()
        for each in found
        if not _is_run(each, ran.get(source, FileCoverage()))
        for path, definition, lines in (
            (source, each.new, each.lines),
            *islice(_users_elsewhere(repo, source, each.new, sources), _MOST_USERS),
        )
        if path == source or all(definition != other.new for other in edits.get(path, ()))
    ]
    return [*{(each.source, each.lines): each for each in targets}.values()]


def _users_elsewhere(
    repo: Repo, source: str, edited: Definition, sources: Collection[str]
) -> Iterator[tuple[str, Definition, tuple[int, ...]]]:
    """A table or a setting often shows only in the functions of other files."""
    if edited.kind != "constant":
        return
    reached = users_of(repo.language, repo.document(source), edited, ())
    others = sorted({*sources} - {source}, key=lambda p: (dirname(p) != dirname(source), p))
    met = set[tuple[str, Definition]]()
    for name in (each.name for each in reached if each.kind == "constant"):
        for path in (path for path in others if name in repo.text(path)):
            for user, lines in functions_naming(repo.language, repo.document(path), name):
                if (path, user) not in met:
                    met.add((path, user))
                    yield path, user, lines


def _telling_cases(
    repo: Repo, diff: PackageDiff, now: Baseline, sources: Collection[str], names: Collection[str]
) -> list[Selection]:
    # A case that reads the same may have new rows, or new data beside it.
    specs = {*diff.specs, *(specs_of(repo, sources) if diff.support else ())}
    specs.update(spec for spec, name in now.failing if name)
    written = {s: cases for s in sorted(specs) if (cases := repo.language.cases(repo.document(s)))}
    failing = {(s, case_of(name, None, written[s])) for s, name in now.failing if s in written}
    before = on_old_code(repo, diff, written, now.seconds) if written else {}

    def tells(spec: str, case: Case) -> bool:
        if (then := before.get((spec, case.name))) == "absent":
            return not words_of(repo.document(spec), case).isdisjoint(names)
        return then == ("passes" if (spec, case) in failing else "fails")

    found = (Selection(s, tuple(c for c in cases if tells(s, c))) for s, cases in written.items())
    return [each for each in found if each.cases]


def _run_by(
    repo: Repo, selections: Sequence[Selection], sources: Sequence[str], now: Baseline
) -> Coverage:
    if not selections:
        return {}
    limit = time_limit(repo, now.seconds)
    with repo.harnesses.borrow() as harness:
        harness.stage({})
        plan = Plan(selection=tuple(selections), measure=tuple(sources), timeout=limit)
        return harness.run(plan).coverage or {}


def _is_run(edit: Edited, file: FileCoverage) -> bool:
    """Tools count only some lines of a statement, and none of a constant."""
    if edit.new.kind != "function":
        return bool(file.covered)
    body = edit.new.lines[1:] or edit.new.lines
    counted = {*edit.lines}.intersection(body, file.lines)
    return not file.covered.isdisjoint(counted or body)


def _as_diff(repo: Repo, diff: PackageDiff, source: str, edit: Edited) -> str:
    old, new = (
        document.text.split("\n")[each.lines.start - 1 : each.lines.stop - 1]
        for document, each in ((diff.old(source), edit.old), (repo.document(source), edit.new))
    )
    rows = list(unified_diff(old, new, lineterm=""))[3:]
    return "\n".join("..." if row.startswith("@@") else row for row in rows)
