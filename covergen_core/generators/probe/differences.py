"""Searches for the simplest calls on which the old code and the new differ."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from covergen_core.api import (
    Call,
    CannotProbe,
    Definition,
    Observation,
    Probing,
    Signature,
    Subject,
    Workspace,
)
from covergen_core.generators.probe.catching import is_same
from covergen_core.generators.probe.opening import open_probing, source_in
from covergen_core.generators.probe.samples import samples_for, texts_changed
from covergen_core.generators.probe.search import CallSearch, Effort
from covergen_core.generators.probe.values import is_unusual
from covergen_core.repo.diff import EditedTarget
from covergen_core.repo.subject import RepoSubject
from covergen_core.syntax.edited import counterparts, edited_definitions, lines_naming, users_of

THOROUGH, QUICK = Effort(rounds=60, patience=20), Effort(rounds=10, patience=3)

_MOST_ENTRIES = 5
_MOST_CONFIRMED = 30
_LONGEST_GIST = 80
_OLD = 10**7
"""Added to the old code's lines, to keep them apart from the new code's."""
_DIFFERS, _CRASHED, _CRASHES = range(3 * _OLD, 3 * _OLD + 3)
_UNUSABLE = Observation(kind="unusable")


@dataclass(frozen=True)
class Difference:
    symbol: str
    call: Call
    old_call: Call
    old: Observation
    new: Observation

    def __str__(self) -> str:
        before = _outcome(self.old, "gave", "raised", "crashed with", "did not end")
        now = _outcome(self.new, "gives", "raises", "crashes with", "does not end")
        call = self.new.call or self.old.call
        return f"{f'`{call}`' if call else f'a call of `{self.symbol}`'} {before}, and now {now}"


@dataclass(frozen=True)
class Comparison:
    """One function in both versions, and the calls on which they differ, the plainest first."""

    old: Probing
    new: Probing
    found: list[Difference]


@contextmanager
def compared(
    subject: RepoSubject,
    target: EditedTarget,
    workspace: Workspace,
    effort: Effort,
    *,
    public: bool = False,
) -> Iterator[Comparison | None]:
    """The first function that shows the target's edit, else the last that was tried.

    None if the edit is left to other targets. With `public`, a private function counts only
    through its callers.
    """
    language, in_old = subject.language, partial(subject.before_change, workspace)
    new = source_in(subject, workspace, target.source)
    with in_old():
        old = source_in(subject, workspace, target.source)
    edited = {each.new.lines: each.new for each in edited_definitions(language, old, new)}
    pairs = counterparts(language, old, new)
    # A target that is not edited itself uses something that is, in another file.
    own = edited.pop(target.lines, None) or next(
        (d for d in pairs if d.lines == target.lines), None
    )
    if own is None:
        yield None
        return
    users = users_of(language, new, own, edited.values())
    entries = [each for each in users if each.kind == "function" and each in pairs]
    focus = target.changed if own.kind == "function" else lines_naming(new, own.name)
    tried, refusals, searches = {each.symbol for each in edited.values()}, [], 0
    result: Comparison | None = None

    def opened(entry: Definition, side: Subject) -> Probing | None:
        aim = replace(target, symbol=entry.symbol, lines=entry.lines, uncovered=(), elsewhere=())
        probing = open_probing(side, aim, workspace)
        return probing and stack.enter_context(closing(probing))

    for entry in entries[: 3 * _MOST_ENTRIES]:
        with ExitStack() as stack:
            try:
                if searches == _MOST_ENTRIES or not (now := opened(entry, subject)):
                    continue
                called = now.signature.through or entry.symbol
                helpers = now.signature.helpers or ()
                if called in tried or (
                    public and called == entry.symbol and entry.lines[-1] in helpers
                ):
                    continue
                tried.add(called)
                with in_old():
                    then = opened(pairs[entry], replace(subject, is_old=True))
                if not then or (then.signature.through or entry.symbol) != called:
                    continue
                samples = samples_for(subject, target, workspace, called.rpartition(".")[2])
                both = _Both(called, now, then, in_old, texts_changed(target.diff))
                search = CallSearch(both, f"{target.source} {called}", samples, focus)
                search.run(frozenset([_DIFFERS]), effort)
                if not both.compared:
                    raise CannotProbe("gave no result to compare")
            except CannotProbe as refusal:
                refusals.append(refusal)
                continue
            searches += 1
            if (result := Comparison(then, now, both.confirmed(search.price))).found:
                yield result
                return
    if refusals and not result:
        raise refusals[0]
    yield result


class _Both:
    """Both versions as one function, in which a difference is one more place to reach."""

    def __init__(
        self,
        symbol: str,
        new: Probing,
        old: Probing,
        in_old: Callable[[], AbstractContextManager[None]],
        texts: Sequence[str],
    ) -> None:
        self._symbol, self._new, self._old, self._in_old = symbol, new, old, in_old
        self._found: dict[Call, Difference] = {}
        self.compared = False
        """Whether any call had an outcome on both sides."""
        now, then = new.signature.literals, old.signature.literals
        changed = (each for each in (*now, *then) if each not in now or each not in then)
        self.signature: Signature = replace(
            new.signature, literals=tuple(dict.fromkeys((*changed, *texts, *now)))
        )

    def observe(self, calls: Sequence[Call]) -> list[Observation]:
        seen = []
        for each in self._compare(calls):
            lines = each.new.lines | {_OLD + line for line in each.old.lines if line > 0}
            self.compared |= bool(_mark(each)) or "unusable" not in (each.old.kind, each.new.kind)
            if mark := _mark(each):
                self._found[each.call] = each
                seen.append(Observation(kind="returned", lines=lines | {mark}))
            else:
                seen.append(replace(each.new, lines=lines))
        return seen

    def confirmed(self, price: Callable[[Call], float]) -> list[Difference]:
        """Each side must do the same again, twice, in a new process."""
        found = sorted(self._found.values(), key=lambda d: (_mark(d), price(d.call)))
        paths = {(d.old.lines, d.new.lines): d for d in reversed(found)}.values()
        found = [d for d in found if d in paths or d in found[:5]][:_MOST_CONFIRMED]
        again = self._compare([each.call for each in found * 2], afresh=True) if found else []
        unsteady = {
            first.call
            for first, later in zip(found * 2, again, strict=True)
            if not (
                is_same(first.old, later.old) and is_same(first.new, later.new) and _mark(later)
            )
        }
        return [each for each in found if each.call not in unsteady]

    def _compare(self, calls: Sequence[Call], *, afresh: bool = False) -> list[Difference]:
        now = self._new.observe(calls, afresh=afresh)
        olds = {call: old for call in calls if (old := self._as_old(call)) is not None}
        with self._in_old():
            seen = self._old.observe([*olds.values()], afresh=afresh) if olds else []
        then = dict(zip(olds, seen, strict=True))
        return [
            Difference(self._symbol, c, olds.get(c, c), then.get(c, _UNUSABLE), n)
            for c, n in zip(calls, now, strict=True)
        ]

    def _as_old(self, call: Call) -> Call | None:
        """None for a call that the old code could not have been given."""
        now, then = self._new.signature.parameters, self._old.signature.parameters
        names = [each.name for each in now]
        if len(now) == len(then):
            former = [each.name for each in then]
            renamed = iter([name for name in former if name not in names])
            names = [name if name in former else next(renamed, name) for name in names]
        given = {name: value for name, value in zip(names, call, strict=True) if value}
        old = tuple(given.pop(each.name, None) for each in then)
        fits = all(
            value or each.optional or not self._old.compiles
            for value, each in zip(old, then, strict=True)
        )
        return old if fits and not given and not is_unusual(call) else None


def _mark(difference: Difference) -> int:
    """0 unless the outcomes differ. One that is unknown, or two crashes, show nothing."""
    old, new = difference.old, difference.new
    if old.kind == "unusable" or new.kind == "unusable":
        crashed, crashes = (each.kind == "unusable" and bool(each.gist) for each in (old, new))
        if old.gist == new.gist or old.kind == new.kind:
            return 0
        return _CRASHED * crashed or _CRASHES * crashes
    reads_alike = old.gist and (old.kind, old.gist) == (new.kind, new.gist)
    return 0 if is_same(old, new) or reads_alike else _DIFFERS


def _outcome(seen: Observation, gives: str, raises: str, crashes: str, hangs: str) -> str:
    gist = " ".join((seen.gist or seen.expected).split("\n"))
    gist = gist if len(gist) <= _LONGEST_GIST else f"{gist[:_LONGEST_GIST]}..."
    if seen.kind == "unusable":
        return hangs if gist == "hang" else f"{crashes} `{gist}`"
    return f"{gives if seen.kind == 'returned' else raises} `{gist}`"
