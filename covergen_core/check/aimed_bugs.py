"""Bugs that give a wrong result for one call which an old case made, and for no other.

An ordinary bug shows in every call of its function, so any other test of that function hides the
loss of a check. The sources are built once, and a file says which call goes wrong.
"""

from __future__ import annotations

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from covergen_core.api import Definition, Language, RunResult, Selection
from covergen_core.check.calls import (
    Aim,
    Call,
    OldCalls,
    in_turns,
    no_longer_checked,
    no_longer_made,
    read_calls,
)
from covergen_core.check.changed_lines import silenced_lines
from covergen_core.check.old_cases import OldCases
from covergen_core.gate.existing.old_code import in_tree, time_limit
from covergen_core.index.edits import imported
from covergen_core.index.keys import digest
from covergen_core.repo.baseline import CaseId, failures
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness, Plan
from covergen_core.syntax.text import encode_like, words
from covergen_core.syntax.tokens import tokens

log = logging.getLogger(__name__)

_MOST_UNCHECKED = 24
_MOST_LOST = 10
_MOST_CONFIRMATIONS = 6
_MOST_SHOWN = 160


@dataclass(frozen=True)
class Witness:
    """A bug that an old case caught at the base, and that the suite passes with now."""

    case: CaseId
    source: str
    line: int
    description: str
    diff: str
    id: str


@dataclass(frozen=True)
class _Seen:
    calls: dict[Call, str]
    passed: frozenset[CaseId]
    failed: frozenset[CaseId]


class AimedBugs:
    def __init__(self, old: OldCases, harness: Harness) -> None:
        self._old, self._repo, self._diff, self._harness = old, old.repo, old.diff, harness
        self._folder = harness.workspace.scratch / "calls"
        self._folder.mkdir(exist_ok=True)
        self._folder.chmod(self._folder.parent.stat().st_mode)
        self._specs = [*dict.fromkeys([*old.diff.specs, *(each.spec for each in old.reach)])]
        self._staging = ExitStack()
        self._tree: Files | None = None
        self.tried = 0

    def witness(self) -> Witness | None:
        if type(self._repo.language).intercepted is Language.intercepted:
            return None
        # Measuring the base restages the workspace, so it cannot wait until it is needed.
        if not (self._functions and self._old.before):
            return None
        with self._staging:
            self._go_to(self._diff.old_tests)
            before = self._old_calls()
            if not before.suspected:
                return None
            self._go_to({})
            lost, unnoticed = self._aims(before)
            # Each change of tree may cost a build, so only the likeliest go ahead of the rest.
            rounds = (self._proven([*a], before) for a in (lost, islice(unnoticed, 1), unnoticed))
            return next(filter(None, rounds), None)

    def _proven(self, aims: Sequence[Aim], before: OldCalls) -> Witness | None:
        caught = self._caught(aims, self._diff.old_tests)
        if caught and self._diff.old_code:
            caught = self._caught([*caught], self._diff.old_tree)
        self._go_to({})
        for aim, (case, wrong) in caught.items():
            if self._suite_misses(aim):
                return self._witness(aim, case, before.suspected[aim.call], wrong)
        return None

    @cached_property
    def _functions(self) -> list[tuple[str, Definition]]:
        """The unchanged ones that the old cases run, and that their specs call by name."""
        repo, old = self._repo, self._old
        specs = [each.spec for each in old.reach]
        for spec in specs:
            specs += imported(repo, spec, set(repo.specs).difference(specs))
        helpers = (path for path in self._diff.support if path.endswith(repo.language.extensions))
        named = words(" ".join(map(self._test_text, [*specs, *helpers])))
        return [
            (source, each)
            for source, ran in old.lines.items()
            for each in repo.language.definitions(repo.document(source))
            if each.kind == "function" and each.name in named and each.symbol in old.same(source)
            if ran.intersection(each.lines[1:] or each.lines)
            and not self._is_silenced(source, each)
        ]

    def _test_text(self, path: str) -> str:
        document = self._diff.old(path)
        regions = self._repo.language.test_code(document) if path in self._repo.sources else ()
        return " ".join(map(document.text_of, regions or [document.root]))

    def _is_silenced(self, source: str, function: Definition) -> bool:
        comments = silenced_lines(self._repo.document(source))
        ignored = _id(source, function) in self._repo.settings.check.ignore
        return ignored or any(line in comments for line in function.lines)

    def _old_calls(self) -> OldCalls:
        old, written = self._old, self._harness.written_cases
        specs = [spec for spec in self._specs if self._diff.old(spec).text]
        every = self._run([Selection(spec) for spec in specs]).calls
        unedited = (
            Selection(spec, tuple(c for c in written(spec) if (spec, c.name) not in old.edited))
            for spec in specs
            if old.edited and (spec, "") not in old.edited
        )
        return OldCalls(
            every=every,
            suspected=self._run(self._selected(old.names)).calls,
            of_unedited=self._run([each for each in unedited if each.cases]).calls,
            switched_off=self._run(self._selected(old.switched_off)).calls,
        )

    def _aims(self, before: OldCalls) -> tuple[list[Aim], Iterator[Aim]]:
        """At the calls that are no longer made, and at those that are no longer checked."""
        old, running = self._old, {spec for spec, _ in self._old.now.passed}
        edited = {s: self._run([Selection(s)]) for s in self._specs if s in running}
        if broken := {case for seen in edited.values() for case in seen.failed} - old.now.failing:
            log.debug("No bug is aimed, since interception breaks %s.", min(broken))
            return [], iter(())
        now = {call: result for seen in edited.values() for call, result in seen.calls.items()}
        lost = list[Call]()
        # Where the code has changed too, the calls may rightly be others.
        owed = before.switched_off if old.ran_changes else before.suspected
        if owed.keys() - now.keys():
            whole = now if len(edited) == len(running) else self._run(None).calls
            gone = {call: result for call, result in owed.items() if call not in whole}
            known = words(" ".join(t for s in old.lines for t in self._code_tokens(s)))
            lost = no_longer_made(
                gone, whole, now.keys() - before.every.keys(), known, old.removed_text
            )
            lost += [call for call in gone if call in before.switched_off and call not in lost]
        names = {number: each.name for number, (_, each) in enumerate(self._functions)}
        aims = no_longer_checked(before, now, names, old.removed_text, old.edited_words)
        self.tried = len(lost := in_turns(lost)[:_MOST_LOST])
        return [*map(Aim, lost)], self._unnoticed(aims, edited)

    def _unnoticed(self, aims: Sequence[Aim], edited: Mapping[str, _Seen]) -> Iterator[Aim]:
        """Those that the edited specs let through. Their changed cases, being few, run first."""
        found, most = set[Call](), self.tried + _MOST_UNCHECKED
        few, failing = self._old.successors, self._old.now.failing
        alone = self._run(few)
        of_few = alone.calls if alone.failed <= failing else {}
        for aim in aims:
            # Where a gross error gets through, a finer one has nothing to add.
            if aim.call in found or self.tried >= most:
                continue
            self.tried += 1
            right = {
                s: seen.calls[aim.call] for s, seen in edited.items() if aim.call in seen.calls
            }
            specs = [*map(Selection, right)]
            for selections in (few, specs) if aim.call in of_few else (specs,):
                seen = self._run(selections, aim)
                is_wrong = aim.call in seen.calls and seen.calls[aim.call] not in right.values()
                if not (is_wrong and seen.failed <= failing):
                    break
            else:
                found.add(aim.call)
                yield aim

    def _code_tokens(self, source: str) -> list[str]:
        document = self._repo.document(source)
        own = (each.lines for each in self._repo.language.definitions(document))
        return tokens(document, {line for lines in own for line in lines})

    def _caught(self, aims: Sequence[Aim], tree: Files) -> dict[Aim, tuple[CaseId, str]]:
        """Those on which an old case fails twice, and passes before and after. With the result."""
        found: dict[Aim, tuple[CaseId, str]] = {}
        if not aims:
            return found
        self._go_to(tree)
        cases = self._selected(self._old.names)
        passed = self._run(cases).passed
        for aim in aims:
            first = self._run(cases, aim) if len(found) < _MOST_CONFIRMATIONS else None
            if first and aim.call in first.calls and (failed := first.failed & passed):
                failed &= self._run(cases, aim).failed & self._run(cases).passed
                if case := min(filter(self._old.passed_before, failed), default=None):
                    found[aim] = case, first.calls[aim.call]
        return found

    def _suite_misses(self, aim: Aim) -> bool:
        self._aim_at(aim)
        return self._old.is_as_now(self._result_of(()))

    def _go_to(self, tree: Files) -> None:
        """Stage it with the functions intercepted, until another is asked for."""
        if tree == self._tree:
            return
        self._staging.close()
        repo, files = self._repo.with_files(tree), dict(tree)
        numbers = {(source, each.symbol): n for n, (source, each) in enumerate(self._functions)}
        for source in {source for source, _ in numbers}:
            document = repo.document(source)
            own = {
                each.lines: numbers[source, each.symbol]
                for each in repo.language.definitions(document)
                if (source, each.symbol) in numbers
            }
            folder = self._harness.workspace.visible(self._folder)
            text = repo.language.intercepted(document, own, folder)
            files[source] = encode_like(repo.read(source), text)
        self._staging.enter_context(in_tree(self._repo, files))
        self._tree = tree

    def _selected(self, cases: Collection[CaseId]) -> list[Selection]:
        chosen = (self._old.selection(self._harness, each.spec, cases) for each in self._old.reach)
        return [each for each in chosen if each.cases or (each.spec, "") in cases]

    def _run(self, selections: Sequence[Selection] | None, aim: Aim | None = None) -> _Seen:
        """None is the whole suite. Specs run one by one, so that a warm runner can take them."""
        self._aim_at(aim)
        file, passed, failed = self._folder / "calls", set[CaseId](), set[CaseId]()
        for chosen in [()] if selections is None else [(each,) for each in selections]:
            result = self._result_of(chosen)
            passed |= {(c.spec, c.name) for c in result.cases if c.outcome == "passed"}
            failed |= failures(result)
            if result.timed_out or (result.exit_code and not failures(result)):
                failed.add(("", "the run"))
            if aim and failed - self._old.now.failing and not self._diff.old_code:
                break
        log_text = file.read_text(encoding="utf-8", errors="replace") if file.exists() else ""
        log.debug("Aimed at %r: %d cases fail.", str(aim or ""), len(failed))
        return _Seen(read_calls(log_text), frozenset(passed - failed), frozenset(failed))

    def _aim_at(self, aim: Aim | None) -> None:
        (self._folder / "aim").write_text(str(aim or ""), encoding="utf-8")
        (self._folder / "calls").unlink(missing_ok=True)

    def _result_of(self, selection: tuple[Selection, ...]) -> RunResult:
        self._harness.workspace.reset_home()
        timeout = time_limit(self._repo, 2 * self._old.now.seconds)
        return self._harness.run(Plan(selection=selection, timeout=timeout)).result

    def _witness(self, aim: Aim, case: CaseId, right: str, wrong: str) -> Witness:
        source, function = self._functions[aim.call[0]]
        rows, call = self._repo.text(source).split("\n"), f"{function.symbol}({_cut(aim.call[1])})"
        line = next((n for n in function.lines if function.name in rows[n - 1]), function.lines[0])
        diff = f"-{call} gives {_cut(right)}\n+{call} gives {_cut(wrong)}"
        return Witness(
            case, source, line, f"a wrong result of `{call}`", diff, _id(source, function)
        )


def _id(source: str, function: Definition) -> str:
    """One for all of a function's calls, or silencing a bug would only bring up the next."""
    return f"m{digest(source, function.symbol)[:9]}"


def _cut(text: str) -> str:
    half = _MOST_SHOWN // 2
    return text if len(text) <= _MOST_SHOWN else f"{text[:half]}...{text[-half:]}"
