"""What the suite covers, and which of its cases already fail."""

from __future__ import annotations

import logging
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from covergen_core.api import CovergenError, RunResult, Selection
from covergen_core.coverage.model import Coverage, merged
from covergen_core.execution.output import gist
from covergen_core.execution.steps import step
from covergen_core.repo.codebase import Codebase, Files
from covergen_core.repo.harness import Plan, Run
from covergen_core.repo.measuring import code_only, unloaded
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

CaseId = tuple[str, str]
"""A spec, and the name that the runner reported."""

_OUTPUT_SHOWN = 3000
_LINES_OF_A_FAILURE = 6

WHOSE_FAULT = (
    "If the project's own test command passes, the fault is covergen's: it runs tests in a copy "
    "that lacks your variables, your home folder, git-ignored files and the network. `pass_env`, "
    "`copy_ignored`, `network` and `--sandbox local` each give some of that back."
)


@dataclass(frozen=True, kw_only=True)
class Baseline:
    coverage: Coverage
    passed: frozenset[CaseId] = frozenset()
    failing: frozenset[CaseId] = frozenset()
    """A spec that did not load is here with an empty name."""
    load_errors: tuple[str, ...] = ()
    unmeasured: Mapping[str, str] = field(default_factory=dict)
    """Sources whose coverage cannot be known in full, each with the cause."""
    first_failure: str = ""
    """The start of what the first failing case or spec said."""
    error: str = ""
    """What the runner said, where it failed although no case did."""
    litter: frozenset[str] = frozenset()
    """What the suite itself leaves in the tree."""
    seconds: float = 0.0
    scope: tuple[str, ...] | None = None
    """The specs that stand for the suite under `--fast`."""
    measured: bool = True
    """False when the coverage came from reports that the user gave."""
    specs_rerun: int | None = None
    """How many specs ran to bring an earlier run up to date. None where all ran together."""
    cached: bool = field(default=False, compare=False)

    def describe_failing(self, most: int = 10) -> list[str]:
        names = [
            f"{spec} > {name}" if name else f"{spec or 'the build'} (did not load)"
            for spec, name in sorted(self.failing)
        ]
        return names[:most] + ([f"and {len(names) - most} more"] if len(names) > most else [])

    def list_failing(self) -> str:
        """For the end of a message."""
        names = "".join(f"\n  {name}" for name in self.describe_failing())
        said = textwrap.indent(self.first_failure, "  | ")
        return f"{names}\nThe first failure:\n{said}" if said else names


def warn_of_failing(repo: Repo, baseline: Baseline) -> None:
    ran_nothing = baseline.measured and not (baseline.passed or baseline.failing)
    if ran_nothing and baseline.scope is None and repo.specs:
        said = "%s: the test command ran no case, not even of %s. Check it with `preflight --deep`."
        log.warning(said, repo.name, repo.specs[0])
    if baseline.failing:
        listed = repo.workspaces.redact(baseline.list_failing())
        said = "%s: these fail already, and are left out of the evidence:%s\n%s"
        log.warning(said, repo.name, listed, WHOSE_FAULT)


def suite_plan(repo: Codebase, specs: Sequence[str] | None, *, measure: bool) -> Plan:
    return Plan(
        timeout=repo.settings.gate.baseline_timeout_ms / 1000,
        selection=tuple(Selection(spec) for spec in specs or ()),
        measure=repo.project.sources if measure else (),
        cold=True,
    )


def failures(result: RunResult) -> frozenset[CaseId]:
    failed = {(c.spec, c.name) for c in result.cases if c.outcome not in ("passed", "skipped")}
    return frozenset(failed | {(spec, "") for spec in result.broken})


def with_unloaded(repo: Codebase, coverage: Coverage) -> Coverage:
    """Add, at zero, the sources that the report lacks."""
    added = {path: unloaded(repo, path) for path in repo.project.sources if path not in coverage}
    return {**coverage, **{path: file for path, file in added.items() if file.lines}}


def run_baseline(
    repo: Repo, files: Files, specs: tuple[str, ...] | None, *, traced: bool
) -> tuple[Baseline, RunResult]:
    """Run these specs, or the whole suite, in the tree with `files` changed."""
    if specs == ():
        return Baseline(coverage=with_unloaded(repo, {}), scope=specs), RunResult(exit_code=0)
    log.info("%s: measuring %s", repo.name, f"{len(specs)} of the specs" if specs else "the suite")
    with repo.harnesses.borrow() as harness, step("the baseline"):
        harness.stage(files)
        run = harness.run(replace(suite_plan(repo, specs, measure=True), traced=traced))
    result = run.result
    _check_usable(repo, run, has_specs=any(files.get(s, b"") is not None for s in repo.specs))
    failing = failures(result)
    if failing and (hint := repo.workspaces.explain_failure(_failure_text(result))):
        log.warning("%s: %s", repo.name, hint)
    coverage = run.coverage or {}
    if specs or not coverage or not repo.runner.reports_unloaded:
        coverage = with_unloaded(repo, coverage)
    copied = {path: f"the tests load {copy} in its place" for path, copy in result.copies.items()}
    baseline = Baseline(
        coverage=dict(sorted(coverage.items())),
        passed=frozenset((c.spec, c.name) for c in result.cases if c.outcome == "passed") - failing,
        failing=failing,
        load_errors=tuple(f"{spec} {text[:_OUTPUT_SHOWN]}" for spec, text in result.broken.items()),
        first_failure=_start_of(_first_failure(result)) if failing else "",
        unmeasured={**result.unmeasured, **copied},
        error=result.output[-_OUTPUT_SHOWN:]
        if result.exit_code and result.cases and not failing
        else "",
        litter=frozenset(run.litter),
        seconds=run.seconds,
        scope=specs,
    )
    return baseline, result


def _check_usable(repo: Repo, run: Run, *, has_specs: bool) -> None:
    result = run.result
    passed = any(case.outcome == "passed" for case in result.cases)
    output = _failure_text(result)
    if result.timed_out:
        raise CovergenError(
            f"{repo.name}: the suite did not end within gate.baseline_timeout_ms.",
            "Raise that limit, or use --fast or --coverage FILE.",
        )
    if repo.project.uses_services and repo.workspaces.looks_like_outage(output):
        problem = "the suite cannot reach a service that it needs."
    elif not result.cases and (
        "" in result.broken or (has_specs and run.coverage is None and result.exit_code)
    ):
        problem = f"the suite did not run (exit code {result.exit_code})."
    elif passed and run.coverage is None and not failures(result):
        raise CovergenError(
            f"{repo.name}: the suite ran, but {repo.runner.name} wrote no coverage.",
            "Check that `command` and `command_prefix` pass their arguments on to the runner, "
            "and that the project does not switch coverage off. `covergen preflight` may say more.",
        )
    else:
        return
    hint = repo.workspaces.explain_failure(output)
    raise CovergenError(
        f"{repo.name}: {problem}\n{output[-_OUTPUT_SHOWN:].strip()}",
        hint or WHOSE_FAULT,
    )


def _failure_text(result: RunResult) -> str:
    messages = [case.message for case in result.cases if case.outcome not in ("passed", "skipped")]
    found = "\n".join([*messages, *result.broken.values()]).strip()
    return found or (result.output if result.exit_code else "")


def _first_failure(result: RunResult) -> str:
    """What was said by the one that `describe_failing` lists first."""
    said = [((c.spec, c.name), c.message) for c in result.cases if c.outcome != "passed"]
    said += [((spec, ""), text) for spec, text in result.broken.items()]
    first = min(failures(result))
    return "\n".join(text for case, text in said if case == first).strip() or _failure_text(result)


def _start_of(text: str) -> str:
    lines = [line[:200] for line in text.splitlines() if line.strip()]
    start, cause = "\n".join(lines[:_LINES_OF_A_FAILURE]), gist(text)
    # Some runners begin with general advice, and only then give the error.
    return start if cause[:60] in " ".join(start.split()) else f"{start}\n...\n{cause}"


def coverage_from_reports(repo: Repo, reports: Sequence[Path]) -> Coverage:
    from covergen_core.coverage.formats import load_report
    from covergen_core.coverage.paths import map_paths

    parts = []
    for report in reports:
        loaded = load_report(report)
        given = loaded.coverage
        mapped = map_paths(
            given,
            root=repo.root,
            cwd=repo.project.cwd,
            files=repo.project.files,
            bases=loaded.bases,
            report=report,
        )
        parts.append(
            {p: code_only(repo, p, f) for p, f in mapped.coverage.items() if p in repo.sources}
        )
    if not any(parts):
        raise CovergenError(
            f"No path in {report} matches a source of {repo.name}: the report has "
            f"{next(iter(given), 'no file')}, and a source is {repo.project.sources[0]}.",
            "Give a report of this project, or correct `cwd` and `sources`.",
        )
    return with_unloaded(repo, merged(*parts))
