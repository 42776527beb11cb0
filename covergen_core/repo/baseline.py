"""What the suite covers, and which of its cases already fail."""

from __future__ import annotations

import hashlib
import json
import logging
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from covergen_core.api import CovergenError, RunResult, Selection
from covergen_core.coverage.lcov import read_lcov, write_lcov
from covergen_core.coverage.model import Coverage, FileCoverage, merged, totals
from covergen_core.repo.codebase import Codebase, Files
from covergen_core.repo.harness import Plan, Run
from covergen_core.repo.measuring import code_only, unloaded
from covergen_core.repo.preflight import preflight, require
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

CaseId = tuple[str, str]
"""A spec, and the name that the runner reported."""

_FORMAT = 1
_CACHED_BASELINES = 6
_OUTPUT_SHOWN = 3000
_LINES_OF_A_FAILURE = 6


@dataclass(frozen=True, kw_only=True)
class Baseline:
    coverage: Coverage
    passed: frozenset[CaseId] = frozenset()
    failing: frozenset[CaseId] = frozenset()
    """A spec that did not load is here with an empty name."""
    load_errors: tuple[str, ...] = ()
    first_failure: str = ""
    """The start of what the first failing case or spec said."""
    litter: frozenset[str] = frozenset()
    """What the suite itself leaves in the tree."""
    seconds: float = 0.0
    scope: tuple[str, ...] | None = None
    """The specs that stand for the suite under `--fast`."""
    measured: bool = True
    """False when the coverage came from reports that the user gave."""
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


def measure_baseline(
    repo: Repo,
    *,
    files: Files | None = None,
    reports: Sequence[Path] = (),
    scope: Sequence[str] | None = None,
    refresh: bool = False,
    save: bool = True,
) -> Baseline:
    """Measure the suite with `files` changed, or only the specs of `scope`, or read `reports`."""
    require(preflight(repo), repo.name)
    files = files or {}
    specs = None if scope is None else tuple(s for s in scope if files.get(s, b"") is not None)
    if reports:
        return Baseline(coverage=_from_reports(repo, reports), scope=specs, measured=False)
    name = f"baselines/{_slug(repo.name)}/{cache_key(repo, files, specs)}.json"
    baseline = None if refresh else _load(repo.state.read(name), specs)
    if baseline is None:
        baseline = _measure(repo, files, specs)
        # A failure may come from outside the tree, such as a database that was down.
        if save and not (baseline.failing and repo.project.uses_services):
            _prune(repo.state.write(name, _dump(baseline)).parent)
    total = totals(baseline.coverage)
    # A few specs load few files, and the size of the others is then only an estimate.
    said = (
        f"{total.pct:.1f}% of {total.total} lines covered"
        if specs is None
        else f"{total.covered} lines covered by {len(specs)} of the specs"
    )
    log.info("%s: %s%s", repo.name, said, " (cached)" if baseline.cached else "")
    return baseline


def warn_of_failing(repo: Repo, baseline: Baseline) -> None:
    if baseline.failing:
        listed = repo.workspaces.redact(baseline.list_failing())
        log.warning(
            "%s: these fail already, and are left out of the evidence:%s", repo.name, listed
        )


def cache_key(repo: Repo, files: Files, *more: object) -> str:
    """A digest of all that a run depends on: the tree, the toolchain and the settings."""
    parts = (
        version("covergen"),
        repo.tree.fingerprint(files),
        [(check.name, check.detail) for check in repo.toolchain],
        repo.settings.model_dump_json(exclude={"gate", "mutation", "generator", "jobs"}),
        repo.workspaces.sandbox_name,
        repo.workspaces.given_environment,
        repo.config.docker.image,
        more,
    )
    return hashlib.sha256(repr(parts).encode("utf-8", "replace")).hexdigest()[:24]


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


def _measure(repo: Repo, files: Files, specs: tuple[str, ...] | None) -> Baseline:
    if specs == ():
        return Baseline(coverage=with_unloaded(repo, {}), scope=specs)
    log.info("%s: measuring %s", repo.name, f"{len(specs)} of the specs" if specs else "the suite")
    with repo.harnesses.borrow() as harness:
        harness.stage(files)
        run = harness.run(suite_plan(repo, specs, measure=True))
    result = run.result
    _check_usable(repo, run, has_specs=any(files.get(s, b"") is not None for s in repo.specs))
    failing = failures(result)
    if failing and (hint := repo.workspaces.explain_failure(_failure_text(result))):
        log.warning("%s: %s", repo.name, hint)
    coverage = run.coverage or {}
    if specs or not coverage or not repo.runner.reports_unloaded:
        coverage = with_unloaded(repo, coverage)
    return Baseline(
        coverage=dict(sorted(coverage.items())),
        passed=frozenset((c.spec, c.name) for c in result.cases if c.outcome == "passed") - failing,
        failing=failing,
        load_errors=tuple(f"{spec} {text[:_OUTPUT_SHOWN]}" for spec, text in result.broken.items()),
        first_failure=_start_of(_first_failure(result)) if failing else "",
        litter=frozenset(run.litter),
        seconds=run.seconds,
        scope=specs,
    )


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
        hint or "Make the project's own test command work, then try again.",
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
    return "\n".join(lines[:_LINES_OF_A_FAILURE])


def _from_reports(repo: Repo, reports: Sequence[Path]) -> Coverage:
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


def _dump(baseline: Baseline) -> str:
    return json.dumps(
        {
            "version": _FORMAT,
            "lcov": write_lcov({p: file for p, file in baseline.coverage.items() if file.lines}),
            "empty": [path for path, file in baseline.coverage.items() if not file.lines],
            "passed": sorted(baseline.passed),
            "failing": sorted(baseline.failing),
            "loadErrors": baseline.load_errors,
            "firstFailure": baseline.first_failure,
            "litter": sorted(baseline.litter),
            "seconds": baseline.seconds,
        }
    )


def _load(data: bytes | None, scope: tuple[str, ...] | None) -> Baseline | None:
    if data is None:
        return None
    try:
        stored = json.loads(data)
        if stored["version"] != _FORMAT:
            return None
        coverage = read_lcov(stored["lcov"]) if stored["lcov"] else {}
        return Baseline(
            coverage={**coverage, **dict.fromkeys(stored["empty"], FileCoverage())},
            passed=frozenset((spec, name) for spec, name in stored["passed"]),
            failing=frozenset((spec, name) for spec, name in stored["failing"]),
            load_errors=tuple(stored["loadErrors"]),
            first_failure=stored["firstFailure"],
            litter=frozenset(stored["litter"]),
            seconds=float(stored["seconds"]),
            scope=scope,
            cached=True,
        )
    except (ValueError, KeyError, TypeError, CovergenError):
        log.warning("The cached baseline is damaged, so the suite is measured again.")
        return None


def _prune(folder: Path) -> None:
    newest_first = sorted(folder.glob("*.json"), key=lambda file: -file.stat().st_mtime)
    for file in newest_first[_CACHED_BASELINES:]:
        file.unlink(missing_ok=True)


def _slug(name: str) -> str:
    return "".join(letter if letter.isalnum() else "-" for letter in name)
