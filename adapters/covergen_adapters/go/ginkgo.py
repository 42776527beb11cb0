"""Selects Ginkgo's specs by their lines, and reads how each ended from its JSON report."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from covergen_adapters.go.naming import Package
from covergen_core.api import CaseResult, Outcome, RunRequest, Workspace

_OUTCOMES: dict[str, Outcome] = {
    "passed": "passed",
    "skipped": "skipped",
    "pending": "skipped",
    "failed": "failed",
}
_PANICKED = re.compile(r"not to panic, but panicked")
_OTHER_ERROR = re.compile(r"\nto match error|\nto panic with.*\nbut panicked with", re.DOTALL)


def flags(package: Package, request: RunRequest, report: str) -> list[str]:
    """For the package's test binary. Retries are off, since one would hide a failure."""
    if not package.uses_ginkgo:
        return []
    found = [f"json-report={report}", f"seed={request.variation or 1}"]
    found += ["no-color", "flake-attempts=1", *["randomize-all"] * bool(request.variation)]
    for spec, cases in package.ginkgo_cases(request.selection).items():
        name = re.escape(posixpath.basename(spec)).replace(":", r"\x3a")
        lines = ",".join(f"{case.lines.start}-{case.lines.stop}" for case in cases)
        found.append(f"focus-file=/{name}${':' * bool(lines)}{lines}")
    return [f"-ginkgo.{flag}" for flag in found]


def exec_flags(
    workspace: Workspace, by_folder: Mapping[str, Sequence[str]], out: Path
) -> list[str]:
    """Makes one `go test` hand each of these packages its own flags."""
    if not by_folder:
        return []
    out.mkdir()
    for number, (folder, own) in enumerate(by_folder.items()):
        lines = [workspace.visible(workspace.root / folder), *own, ""]
        (out / f"{number}.flags").write_text("\n".join(lines), encoding="utf-8")
    script = workspace.visible(workspace.install(Path(__file__).with_name("ginkgo.sh")))
    return [f'-exec=sh "{script}" "{workspace.visible(out)}"']


def results(package: Package, request: RunRequest, report: Path) -> list[CaseResult] | None:
    """None where the specs did not start, or the process died before their end."""
    try:
        suites = json.loads(report.read_bytes())
    except (OSError, ValueError):
        return None
    entries = [entry for suite in suites for entry in suite["SpecReports"] or ()]
    chosen = package.ginkgo_cases(request.selection)
    return [
        result
        for entry in entries
        for result in _result(package, entry)
        if result.outcome != "skipped"
        or not chosen
        or (result.spec in chosen and not chosen[result.spec])
        or any(result.line in case.lines for case in chosen.get(result.spec, ()))
    ]


def _result(package: Package, entry: dict[str, Any]) -> Iterator[CaseResult]:
    outcome, failure = _OUTCOMES.get(entry["State"], "crashed"), entry.get("Failure") or {}
    is_spec, leaf = entry["LeafNodeType"] == "It", entry["LeafNodeText"] or entry["LeafNodeType"]
    if not is_spec and outcome in ("passed", "skipped"):
        return
    message = "\n".join(filter(None, [failure.get("Message"), failure.get("ForwardedPanic")]))
    if not is_spec or _PANICKED.search(message):
        outcome = "crashed"  # A BeforeSuite that fails would fail a spec with no checks too.
    elif outcome == "failed" and _OTHER_ERROR.search(message):
        outcome = "wrong_error"
    around = [entry["LeafNodeLocation"], *reversed(entry["ContainerHierarchyLocations"] or ())]
    spec, case = package.written_at([(each["FileName"], each["LineNumber"]) for each in around])
    titles = case.titles if case else entry["ContainerHierarchyTexts"] or ()
    if where := failure.get("Location"):
        message += f"\nat {posixpath.basename(where['FileName'])}:{where['LineNumber']}"
    yield CaseResult(
        spec=spec,
        name=" > ".join([*titles, *[leaf] * (case is None or leaf != titles[-1])]),
        outcome=outcome,
        message="" if outcome == "passed" else message[:4000],
        seconds=entry["RunTime"] / 1e9,
        line=case.lines.start if case else None,
    )
