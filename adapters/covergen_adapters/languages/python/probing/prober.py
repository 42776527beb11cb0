"""Calls a Python function through the driver."""

from __future__ import annotations

import json
import logging
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from covergen_adapters.languages.probing.results import with_sort
from covergen_adapters.languages.python import nudging
from covergen_adapters.languages.python.probing.arguments import (
    RECEIVER,
    Entry,
    shape_from,
    value_from,
)
from covergen_adapters.languages.python.probing.layout import plain
from covergen_adapters.languages.python.probing.processes import Processes, texts_about
from covergen_adapters.languages.python.probing.writing import spec_for
from covergen_core.api import (
    Call,
    CannotProbe,
    Example,
    Observation,
    Parameter,
    Probing,
    Signature,
    Subject,
    Target,
    Workspace,
)

log = logging.getLogger(__name__)

_NO_IMPORT = "are in a module that does not import"
_UNUSABLE = Observation(kind="unusable")
# Two strings in a set keep their order under half of all hash seeds.
_SEEDS_FOR_SETS = 6


class PythonProber:
    def __init__(self) -> None:
        self._kept: WeakKeyDictionary[Workspace, dict[str, Processes]] = WeakKeyDictionary()
        self._reported: set[tuple[str, str]] = set()

    def __call__(self, subject: Subject, target: Target, workspace: Workspace) -> Probing | None:
        module = subject.context.module
        if not module or module.endswith("__main__"):
            raise CannotProbe(_NO_IMPORT)
        text = subject.tools.parse(
            target.source, (workspace.root / target.source).read_bytes()
        ).text
        kept = self._kept.setdefault(workspace, {})
        for other in [each for each in kept if kept[each].source != target.source]:
            kept.pop(other).close()
        if text not in kept:
            texts = texts_about(workspace, module, target.spec)
            kept[text] = Processes(target.source, module, texts, subject.dialect)
        processes = kept[text]
        line = max(target.uncovered, default=target.lines[-1])
        found = processes.ask(workspace, 0, {"line": line, "elsewhere": list(target.elsewhere)})
        if processes.fault and (module, processes.fault) not in self._reported:
            self._reported.add((module, processes.fault))
            log.warning("probe cannot import %s, so it is left alone: %s", module, processes.fault)
        if processes.fault or "declined" in found:
            raise CannotProbe(found.get("declined", _NO_IMPORT))
        return _Function(found, text, processes, workspace) if found else None


class _Function:
    compiles = False
    shifts_clock = True

    def __init__(
        self, found: dict[str, Any], text: str, processes: Processes, workspace: Workspace
    ) -> None:
        self._found, self._text = found, text
        self._processes, self._workspace = processes, workspace
        self._messages: dict[Call, dict[str, Any]] = {}
        declared = found["parameters"]
        self._entry = Entry(
            symbol=found["symbol"],
            template=found["template"],
            passing={each["name"]: each["passing"] for each in declared},
            optional=frozenset(each["name"] for each in declared if each["optional"]),
            constructs=found["constructs"],
        )
        parameters = [Parameter(p["name"], shape_from(p["shape"]), p["optional"]) for p in declared]
        if found["steps"]:
            parameters.append(Parameter("(steps)", shape_from(found["steps"]), optional=True))
        self.signature = Signature(
            parameters=tuple(parameters),
            literals=tuple(found["literals"]),
            examples=tuple(
                tuple(value_from(given[p.name]) if p.name in given else None for p in parameters)
                for given in found["examples"]
                if RECEIVER in given or RECEIVER not in self._entry.passing
            ),
            helpers=frozenset(found["helpers"]),
            through=found["symbol"],
        )

    def observe(
        self, calls: Sequence[Call], *, source: str | None = None, afresh: bool = False
    ) -> list[Observation]:
        if source is not None:
            pairs = enumerate(zip(self._text.split("\n"), source.split("\n"), strict=False), 1)
            line = next((number for number, (old, new) in pairs if old != new), 0)
            return self._ask(0, calls, line=line, mutated=nudging.without_loader(source))
        if not afresh:
            return self._ask(0, calls)
        seen = self._ask(1, calls[::-1])[::-1]
        for number in range(2, 1 + _SEEDS_FOR_SETS * self._found["uses_sets"]):
            again = zip(seen, self._ask(number, calls), strict=True)
            seen = [one if one.expected == other.expected else _UNUSABLE for one, other in again]
        return seen

    def write(self, examples: Sequence[Example]) -> str:
        return spec_for(self._entry, examples, self._processes.dialect)

    def close(self) -> None:
        """The processes stay for the module's next target, and end with the workspace."""

    def _ask(self, number: int, calls: Sequence[Call], **more: Any) -> list[Observation]:
        request = {"calls": [self._message(call) for call in calls], **more}
        answer = self._processes.ask(self._workspace, number, request)
        return [*map(self._observation, calls, answer.get("seen", ()))] or [_UNUSABLE] * len(calls)

    def _message(self, call: Call) -> dict[str, Any]:
        if call not in self._messages:
            given = self._entry.given(call)
            self._messages[call] = {
                "given": {f"_{name}": code for name, code in given.items()},
                "steps": [f"_{RECEIVER}{step}" for step in self._entry.steps(call)],
                "act": self._entry.act({name: f"_{name}" for name in given}),
                "constructs": self._entry.constructs,
                "answers": self._found["answers"],
            }
        return self._messages[call]

    def _observation(self, call: Call, seen: dict[str, Any]) -> Observation:
        shown, lines, written = seen["shown"], frozenset(seen["lines"]), self._written(call)
        if not shown:
            return Observation(kind="unusable", lines=lines, call=written, gist=seen["crash"])
        checks = shown.get("checks", ())
        views = [
            code
            if (name, view) == ("result", "{}")
            else f"{view.format(name.strip('_'))} == {code}"
            for name, view, code in checks
        ]
        observation = Observation(
            kind="returned" if checks else "raised",
            expected=json.dumps(shown),
            lines=lines,
            call=written,
            gist=plain(" and ".join(views)) or seen["crash"],
        )
        result = next((code for name, _, code in checks if name == "result"), "")
        return with_sort(observation, call, result)

    def _written(self, call: Call) -> str:
        given, steps = self._entry.given(call), self._entry.steps(call)
        before = [f"it = {given[RECEIVER]}", *(f"it{step}" for step in steps)] if steps else []
        act = self._entry.act({**given, RECEIVER: "it"} if steps else given)
        return plain("; ".join([*before, act]))
