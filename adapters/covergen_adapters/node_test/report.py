"""Reads what `driver/reporter.cjs` wrote."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from covergen_adapters.node.failures import Failure, Judge
from covergen_adapters.node.stand_ins import is_selected
from covergen_core.api import (
    CaseResult,
    Completed,
    Outcome,
    RunRequest,
    RunResult,
    Tools,
    Workspace,
)

REPORT = "events.jsonl"
_BY_WEIGHT: tuple[Outcome, ...] = ("failed", "wrong_error", "crashed")


@dataclass(frozen=True)
class _Ended:
    """A test or suite, with those inside it."""

    event: Mapping[str, Any]
    children: Sequence[_Ended]

    @property
    def own_failure(self) -> Mapping[str, str] | None:
        failure: Mapping[str, str] | None = self.event["failure"]
        return failure if failure and failure["type"] != "subtestsFailed" else None

    def failures(self) -> Iterator[Mapping[str, str]]:
        if not self.event["skipped"]:
            yield from filter(None, [self.own_failure])
            for child in self.children:
                yield from child.failures()


@dataclass(frozen=True)
class _Reader:
    workspace: Workspace
    judge: Judge
    moved: Collection[str]

    def cases(
        self, spec: str, ended: _Ended, titles: tuple[str, ...], cause: Mapping[str, str] | None
    ) -> Iterator[CaseResult]:
        """Subtests are part of their case. `cause` is a suite's failure, such as its hook's."""
        event, titles = ended.event, (*titles, ended.event["name"])
        if event["suite"]:
            for child in ended.children:
                yield from self.cases(spec, child, titles, cause or ended.own_failure)
            return
        failures = [cause] if cause and not event["skipped"] else list(ended.failures())
        judged = [(self._outcome(spec, failure), _failure(failure).text) for failure in failures]
        fine: Outcome = "skipped" if event["skipped"] else "passed"
        outcome, message = min(judged, key=lambda j: _BY_WEIGHT.index(j[0]), default=(fine, ""))
        at_home = spec not in self.moved and self.workspace.relative(event.get("file", "")) == spec
        yield CaseResult(
            spec=spec,
            name=" > ".join(titles),
            outcome=outcome,
            message=message,
            seconds=event["milliseconds"] / 1000,
            line=event.get("line") if at_home else None,
        )

    def _outcome(self, spec: str, failure: Mapping[str, str]) -> Outcome:
        if failure["message"].startswith("plan expected"):
            return "failed"
        return self.judge.outcome(spec, _failure(failure))


def result_of(
    workspace: Workspace, request: RunRequest, done: Completed, tools: Tools, moved: Collection[str]
) -> RunResult:
    """`moved` are the specs whose cases did not run from the lines that they are written on."""
    reader = _Reader(workspace, Judge(workspace, tools), moved)
    alone = request.selection[0].spec if len({p.spec for p in request.selection}) == 1 else None
    events = list(_events(request.out / REPORT))
    cases: list[CaseResult] = []
    broken = {}
    for top in _trees(events):
        file = top.event.get("file") or ""
        spec = alone or workspace.relative(file) or ""
        if not alone and not top.children and file.endswith(top.event["name"].removeprefix("./")):
            # The entry for a file that declared no test, or whose process failed.
            if top.own_failure and not any(case.spec == spec for case in cases):
                printed = (e.get("stderr", "") for e in events if _is_from(workspace, e, spec))
                broken[spec] = "".join(printed) or top.own_failure["message"]
            continue
        cases += reader.cases(spec, top, (), None)
        if failure := next(_empty_suite_failures(top), None):
            broken[spec] = _failure(failure).text
    if alone and done.exit_code and not done.timed_out and not cases and not broken:
        broken[alone] = done.output
    return RunResult(
        exit_code=done.exit_code,
        cases=tuple(
            case for case in cases if is_selected(request, case.spec, case.name, case.line)
        ),
        broken=broken,
        output=done.output,
        timed_out=done.timed_out,
    )


def _is_from(workspace: Workspace, event: Mapping[str, Any], spec: str) -> bool:
    file = event.get("file") or ""
    return spec in (workspace.relative(file), workspace.project.from_root(file))


def _empty_suite_failures(ended: _Ended) -> Iterator[Mapping[str, str]]:
    """Errors thrown by the body of a `describe`, which no case would report."""
    if ended.event["suite"]:
        if ended.own_failure and not ended.children:
            yield ended.own_failure
        for child in ended.children:
            yield from _empty_suite_failures(child)


def _failure(failure: Mapping[str, str]) -> Failure:
    return Failure(
        failure["name"], failure["message"], failure["stack"], operator=failure["operator"]
    )


def _events(report: Path) -> Iterator[dict[str, Any]]:
    lines = report.read_bytes().split(b"\n") if report.is_file() else []
    for line in lines[:-1]:  # The last is empty, or was cut off.
        yield json.loads(line.decode("utf-8", "replace"))


def _trees(events: Sequence[Mapping[str, Any]]) -> list[_Ended]:
    """Node reports each test after all that it holds."""
    waiting: defaultdict[int, list[_Ended]] = defaultdict(list)
    for event in events:
        if "nesting" in event:
            depth = event["nesting"]
            waiting[depth].append(_Ended(event, waiting.pop(depth + 1, [])))
    return waiting[0]
