"""Which lines each spec and each case ran."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from covergen_core.api import RunResult
from covergen_core.coverage.model import Coverage

Lines = Mapping[str, int]
"""For each source, a number whose bit N is set if line N ran. A large suite has millions."""


def bits(lines: Iterable[int]) -> int:
    return sum(1 << line for line in set(lines) if line > 0)


def covered_lines(coverage: Coverage) -> Lines:
    return {path: mask for path, file in coverage.items() if (mask := bits(file.covered))}


def union(parts: Iterable[Lines]) -> Lines:
    joined: dict[str, int] = {}
    for part in parts:
        for path, mask in part.items():
            joined[path] = joined.get(path, 0) | mask
    return joined


def overlap(one: Lines, other: Lines) -> bool:
    return any(mask & other.get(path, 0) for path, mask in one.items())


def without(lines: Lines, others: Lines) -> Lines:
    return {path: left for path, mask in lines.items() if (left := mask & ~others.get(path, 0))}


@dataclass(frozen=True)
class SpecTrace:
    outside: Lines = field(default_factory=dict)
    """What it ran outside its cases, or in cases that the runner cannot tell apart."""
    cases: Mapping[str, Lines] = field(default_factory=dict)
    """By the names that the runner reported."""
    seconds: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def lines(self) -> Lines:
        return union([self.outside, *self.cases.values()])


@dataclass(frozen=True)
class Traces:
    specs: Mapping[str, SpecTrace]
    shared: Lines
    """Lines on which any spec may depend, whichever ran them: imports, say, or a shared set-up."""

    def specs_running(self, lines: Lines) -> set[str]:
        return {spec for spec, trace in self.specs.items() if overlap(lines, trace.lines)}


def traces_in(result: RunResult, coverage: Coverage, *, one_process: bool) -> Traces | None:
    """None where the runner cannot tell who ran what."""
    if not result.traces:
        return None
    parts: dict[str, dict[str | None, Lines]] = {case.spec: {} for case in result.cases}
    for trace in result.traces:
        own, lines = parts.setdefault(trace.spec, {}), trace.lines.items()
        ran = {path: bits(numbers) for path, numbers in lines if path in coverage}
        own[trace.case] = union([own.get(trace.case, {}), ran])
    seconds: dict[str, dict[str, float]] = {spec: {} for spec in parts}
    for case in result.cases:
        seconds[case.spec][case.name] = seconds[case.spec].get(case.name, 0.0) + case.seconds
    shared = [*parts.pop("", {}).values()]
    specs = {
        spec: SpecTrace(own.pop(None, {}), {str(name): own[name] for name in own}, seconds[spec])
        for spec, own in parts.items()
    }
    if one_process:
        shared += [trace.outside for trace in specs.values()]
    unclaimed = without(covered_lines(coverage), union(trace.lines for trace in specs.values()))
    return Traces(specs, union([*shared, unclaimed]))
