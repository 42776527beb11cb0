"""Tells the driver what to run, and reads what it reports."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from covergen_adapters.languages.ruby import LANGUAGE
from covergen_adapters.languages.ruby.toolchain import read
from covergen_core.api import (
    Case,
    CaseResult,
    CovergenError,
    RunRequest,
    RunResult,
    Selection,
    Tools,
    Workspace,
)

DRIVER = Path(__file__).with_name("driver")
Row = Sequence[object]


@dataclass(frozen=True, kw_only=True)
class Launch:
    """How one runner starts with the driver inside it."""

    title: str
    driver: Path
    """The runner's own part of the driver: a folder with `hooks.rb` in it."""
    command: Sequence[str | Path]
    env: Mapping[str, str] = field(default_factory=dict)
    rows: Sequence[Row] = ()
    """What its hooks need to be told."""

    def argv(self, workspace: Workspace, job: Path) -> list[str | Path]:
        return ["sh", workspace.install(DRIVER) / "launch.sh", job, *self.command]


def run(launch: Launch, workspace: Workspace, request: RunRequest, tools: Tools) -> RunResult:
    job = request.out / "ruby.job"
    write_job(job, launch, workspace, request)
    env = {**launch.env, **request.env}
    done = workspace.run(launch.argv(workspace, job), env=env, timeout=request.timeout)
    started = (request.out / "started").exists()
    if not started and not done.timed_out and request.mutant is None:
        command = " ".join(map(str, launch.command))
        raise CovergenError(
            f"`{command}` ended without starting {launch.title}:\n{done.output[-2000:]}",
            f"Run `covergen preflight`, or set `{launch.title.lower()}.command` to the command "
            "that runs your tests.",
        )
    ended = RunResult(exit_code=done.exit_code, output=done.output, timed_out=done.timed_out)
    return read_result(workspace, request, tools, ended)


def lcov(request: RunRequest) -> str | None:
    reports = sorted(request.out.glob("*.lcov"))
    return "".join(map(read, reports)) if reports else None


def write_job(
    job: Path, launch: Launch, workspace: Workspace, request: RunRequest, extra: Iterable[Row] = ()
) -> None:
    from_cwd = workspace.project.from_cwd
    rows: list[Row] = [
        ("out", workspace.visible(request.out)),
        ("hooks", workspace.visible(workspace.install(launch.driver) / "hooks.rb")),
        ("variation", request.variation),
        *(("measure", from_cwd(source)) for source in request.measure),
        *_ranges("select", workspace, request.selection),
        *_ranges("first", workspace, request.first),
        *launch.rows,
        *extra,
    ]
    if request.mutant and request.mutated:
        rows.append(("mutant", from_cwd(request.mutant.source), workspace.visible(request.mutated)))
    lines = ("\t".join(quote(str(each), errors="surrogateescape") for each in row) for row in rows)
    job.write_text("\n".join(lines), encoding="ascii")


def _ranges(key: str, workspace: Workspace, selections: Sequence[Selection]) -> Iterator[Row]:
    for selection in selections:
        spec = workspace.project.from_cwd(selection.spec)
        if not selection.cases:
            yield key, spec
        for case in selection.cases:
            # A case with no lines selects nothing, to show what loading the spec runs.
            yield key, spec, case.lines.start, case.lines.stop - 1


def read_result(
    workspace: Workspace, request: RunRequest, tools: Tools, ended: RunResult
) -> RunResult:
    """`ended`, which says how the process ended, with the cases that the driver reported."""
    try:
        reports = [json.loads(file.read_bytes()) for file in request.out.glob("report-*.json")]
    except (OSError, ValueError):
        return ended
    planned = [example for report in reports for example in report["examples"]]
    by_spec = defaultdict(list)
    for example in planned:
        by_spec[example["spec"]].append(example)
    cases: list[CaseResult] = []
    for reported, examples in by_spec.items():
        if spec := workspace.relative(reported):
            cases += _results(spec, _written_cases(workspace, request, tools, spec), examples)
    errors = [error for report in reports for error in report["errors"]]
    if not errors and any(example["outcome"] is None for example in planned):
        errors.append("The run stopped before all its tests had run, as it does after `exit`.")
    broken = {
        (spec and workspace.relative(spec)) or "": error
        for report in reports
        for spec, error in report["broken"].items()
    }
    failures = [case.message for case in cases if case.message][:10]
    return replace(
        ended,
        exit_code=ended.exit_code or int(bool(errors or broken)),
        cases=tuple(cases),
        broken=broken,
        output="\n".join(filter(None, [ended.output, *failures, *broken.values(), *errors])),
    )


def _written_cases(
    workspace: Workspace, request: RunRequest, tools: Tools, spec: str
) -> Sequence[Case]:
    selected = [selection.cases for selection in request.selection if selection.spec == spec]
    if selected and all(selected):
        return [case for cases in selected for case in cases]
    try:
        return LANGUAGE.cases(tools.parse("spec.rb", (workspace.root / spec).read_bytes()))
    except OSError:
        return []


def _results(
    spec: str, written: Sequence[Case], examples: list[dict[str, Any]]
) -> Iterator[CaseResult]:
    """Names come from the spec's text: RSpec's own for `it { }` change with the values checked."""
    by_line = {line: case for case in written for line in case.lines}
    rows: dict[tuple[str, int | None], list[dict[str, Any]]] = defaultdict(list)
    for example in sorted(examples, key=lambda e: [int(part) for part in e["id"].split(":")]):
        case = next((by_line[line] for line in reversed(example["lines"]) if line in by_line), None)
        key = (case.name, case.lines[0]) if case else (" > ".join(example["titles"]), None)
        rows[key].append(example)
    for (name, line), group in rows.items():
        if any(example["outcome"] is None for example in group):
            continue  # Rows that ran before an exit say nothing of those that did not.
        for number, example in enumerate(group, 1):
            yield CaseResult(
                spec=spec,
                name=f"{name} [{number}]" if len(group) > 1 else name,
                outcome=example["outcome"],
                message=example["message"],
                seconds=example["seconds"],
                line=line,
            )
