"""The fast path: one build holds all of a candidate's mutants."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from covergen_adapters.cargo import weaving
from covergen_adapters.cargo.running import Session, targets_of
from covergen_adapters.languages.rust.project.building import Build, Diagnostic, build, top_of
from covergen_adapters.languages.rust.project.digests import digest_of, digests
from covergen_adapters.languages.rust.project.modules import Crates
from covergen_adapters.languages.rust.project.options import options_of
from covergen_adapters.languages.rust.project.planting import SWITCH, build_mutated
from covergen_adapters.languages.rust.project.slots import claimed_slot
from covergen_core.api import Edit, Mutant, RunRequest, RunResult, Tools, Workspace

_Bug = tuple[str, Edit]
_CANARY = "canary"
# Each mutant is a copy of its function, and many copies of a long one take minutes to build.
_MOST_WOVEN_BYTES = 100_000


@dataclass
class _Weave:
    """The mutants offered for one state of the workspace, and what became of them."""

    state: str = ""
    numbers: dict[_Bug, int] = field(default_factory=dict)
    unviable: dict[_Bug, list[Diagnostic]] = field(default_factory=dict)
    refused: set[_Bug] = field(default_factory=set)
    overlay: dict[str, str] = field(default_factory=dict)
    proven: set[str] = field(default_factory=set)
    """The selections that pass with every mutant off."""


class WovenHarness:
    def __init__(self, workspace: Workspace, tools: Tools) -> None:
        self._workspace, self._tools = workspace, tools
        self._weave = _Weave()

    def run(self, request: RunRequest) -> RunResult | None:
        crates = Crates(self._workspace.root, self._tools)
        targets = targets_of(crates, request.selection)
        if not targets or (request.mutant and request.mutant.operator == _CANARY):
            return None
        scope = options_of(self._workspace.project).scope(targets)
        with claimed_slot(self._workspace) as slot:
            if request.mutant:
                return self._run_mutant(crates, request, request.mutant, slot, scope)
            built = build(self._workspace, slot, scope, {}, request.build_timeout)
            return Session(self._workspace, crates, request, {}).run(built)

    def close(self) -> None:
        """Nothing stays running."""

    def _run_mutant(
        self, crates: Crates, request: RunRequest, mutant: Mutant, slot: Path, scope: list[str]
    ) -> RunResult | None:
        files = digests(self._workspace, top_of(self._workspace), {})
        state = digest_of(slot, scope, files, sorted({each.spec for each in request.selection}))
        if state != self._weave.state:
            self._weave = _Weave(state)
        weave, bug = self._weave, _bugs(mutant)[0]
        if bug not in weave.numbers and bug not in weave.unviable and bug not in weave.refused:
            if weaving.host_of(crates.document(mutant.source), bug[1]) is None:
                return None
            self._weave_anew(crates, request, [mutant, *request.upcoming], slot, scope)
        session = Session(self._workspace, crates, request, weave.overlay)
        if bug in weave.unviable:
            return session.run(Build(errors=weave.unviable[bug]))
        if bug not in weave.numbers:
            return None
        built = build(self._workspace, slot, scope, weave.overlay, request.build_timeout)
        (slot / SWITCH).write_text(str(weave.numbers[bug]))
        result = session.run(built)
        selection = digest_of(request.selection)
        is_kill = any(case.outcome in ("failed", "wrong_error") for case in result.cases)
        if is_kill and selection not in weave.proven:
            # Weaving moves lines and deepens the stack: the mutant alone must be to blame.
            (slot / SWITCH).write_text("0")
            control = replace(session, request=replace(request, mutant=None)).run(built)
            if control.exit_code or control.timed_out:
                weave.refused |= weave.numbers.keys()
                weave.numbers = {}
                return None
            weave.proven.add(selection)
        return result

    def _weave_anew(
        self,
        crates: Crates,
        request: RunRequest,
        mutants: list[Mutant],
        slot: Path,
        scope: list[str],
    ) -> None:
        """Build them together, dropping each that does not compile until the rest do."""
        weave = self._weave
        bugs, room = [], _MOST_WOVEN_BYTES
        for bug in dict.fromkeys(bug for mutant in mutants for bug in _bugs(mutant)):
            host = weaving.host_of(crates.document(bug[0]), bug[1])
            if host and bug not in weave.unviable:
                bugs.append(bug)
                if (room := room - (host.end_byte - host.start_byte)) < 0:
                    break
        weave.numbers, weave.proven = {}, set()
        while bugs:
            numbered = dict(enumerate(bugs, 1))
            mutated = {
                source: weaving.woven(
                    crates.document(source),
                    {n: bug[1] for n, bug in numbered.items() if bug[0] == source},
                )
                for source in sorted({source for source, _ in bugs})
            }
            built, weave.overlay = build_mutated(
                self._workspace, crates, request, slot, scope, mutated
            )
            if built.ok:
                weave.numbers = {bug: number for number, bug in numbered.items()}
                return
            blamed = [weaving.number_at(mutated.get(e.file, ""), e.line) for e in built.errors]
            if not blamed or 0 in blamed:
                weave.refused.update(bugs)
                return
            for number, error in zip(blamed, built.errors, strict=True):
                weave.unviable.setdefault(numbered[number], []).append(error)
            bugs = [bug for bug in bugs if bug not in weave.unviable]


def _bugs(mutant: Mutant) -> list[_Bug]:
    """The mutant, and its tripwire, which is asked for if it survives."""
    texts = [mutant.replacement, *([mutant.tripwire] if mutant.tripwire else [])]
    return [(mutant.source, Edit(mutant.start, mutant.end, text)) for text in texts]
