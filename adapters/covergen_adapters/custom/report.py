"""Reads the reports that the command wrote, wherever the config says that they are."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from glob import iglob
from pathlib import Path
from urllib.parse import unquote

from covergen_adapters.custom.naming import CaseFinder
from covergen_adapters.custom.outcomes import outcome_of
from covergen_core.api import Case, CaseResult, Completed, RunRequest, RunResult, Tools, Workspace

_COMPLAINT = re.compile(r"error|exception|build failed", re.IGNORECASE)


class Reports:
    """The files that match some globs. Make it before the run, since older ones do not count."""

    def __init__(self, workspace: Workspace, request: RunRequest, globs: Sequence[str]) -> None:
        own = workspace.root / workspace.project.cwd
        self._globs = [
            (request.out if glob.startswith("{out}/") else own, glob.removeprefix("{out}/"))
            for glob in globs
        ]
        self._before = self._stamps()

    def fresh(self) -> list[Path]:
        return sorted(file for file, _ in self._stamps() - self._before)

    def _stamps(self) -> set[tuple[Path, int]]:
        files = (
            folder / name
            for folder, glob in self._globs
            for name in iglob(glob, root_dir=folder, recursive=True)
        )
        return {(file, file.stat().st_mtime_ns) for file in files if file.is_file()}


def result_of(
    workspace: Workspace,
    request: RunRequest,
    done: Completed,
    reports: Sequence[Path],
    specs: Sequence[str],
    tools: Tools,
) -> RunResult:
    """`specs` are those that the run may have loaded."""
    project, sources = workspace.project, frozenset(workspace.project.sources)

    def from_root(reported: str) -> str | None:
        path = unquote(reported[7:]) if reported.startswith("file://") else reported
        return workspace.relative(path) if path.startswith("/") else project.from_root(path)

    def is_source(reported: str) -> bool:
        return (path := from_root(reported)) in sources and path not in specs

    written = {
        spec: _cases(tools, spec, file.read_bytes())
        for spec in specs
        if (file := workspace.root / spec).is_file()
    }
    finder, cases, is_any_written = CaseFinder(written), [], False
    for entry in (entry for report in reports for entry in tools.junit(report)):
        if entry.retried and request.selection:  # A case on trial must pass its first try.
            entry = replace(entry, status="failure")
        stated = path if (path := from_root(entry.file)) in written else None
        found = finder.find(entry, stated)
        is_any_written |= found is not None
        cases.append(
            CaseResult(
                spec=found[0] if found else stated or (specs[0] if len(specs) == 1 else ""),
                name=found[1].name if found else f"{entry.classname} > {entry.name}".lstrip(" >"),
                outcome=outcome_of(entry, is_source),
                message=entry.message if entry.status != "passed" else "",
                seconds=entry.seconds,
            )
        )
    result = RunResult(exit_code=done.exit_code, output=done.output, timed_out=done.timed_out)
    errors = [case.message for case in cases if case.outcome not in ("passed", "skipped")]
    complains = errors or (done.exit_code and _COMPLAINT.search(done.output))
    did_not_load = complains and not is_any_written and len(errors) == len(cases)
    if did_not_load and any(written.values()) and not done.timed_out:
        places = specs if request.selection else [""]
        return replace(result, broken=dict.fromkeys(places, "\n".join(errors) or done.output))
    return replace(result, cases=tuple(cases))


@lru_cache(maxsize=4096)
def _cases(tools: Tools, spec: str, data: bytes) -> Sequence[Case]:
    return tools.cases(tools.parse(spec, data))
