"""Gaps from coverage files that the user gives. It needs no config, runner or repository."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from covergen_core.api import CovergenError
from covergen_core.coverage.formats import load_report
from covergen_core.coverage.model import FileCoverage
from covergen_core.coverage.packed import packed
from covergen_core.coverage.paths import map_paths, plain_path
from covergen_core.coverage.places import FilesOnDisk
from covergen_core.gaps.model import Gaps, rows_of, source_text
from covergen_core.gaps.source_check import ParseSource, ReportOrigin, idle_lines, misfit, parser_of
from covergen_core.gaps.unlisted import SourceScope, unlisted

if TYPE_CHECKING:
    from covergen_core.plugins import Plugins
    from covergen_core.repo.changes import Changes

log = logging.getLogger(__name__)

_EXAMPLES = 3
_ROOT_FIX = "Run covergen at the top of the project that was measured, or name it with --root."


@dataclass
class _Combined:
    coverage: dict[str, FileCoverage] = field(default_factory=dict)
    origins: dict[str, list[ReportOrigin]] = field(default_factory=dict)
    """For each file that is here, the reports that name it."""

    def add(self, name: str, file: FileCoverage) -> None:
        if name in self.coverage:
            summed = self.coverage[name] + file
            file = packed(summed.lines, summed.branches)
        self.coverage[name] = file


def gaps_from_reports(
    reports: Sequence[Path],
    scope: SourceScope,
    plugins: Callable[[], Plugins],
    changes: Changes | None = None,
) -> Gaps:
    """Counts are summed. With `changes`, only the changed lines are kept."""
    combined, parse = _Combined(), parser_of(plugins)
    files = FilesOnDisk(scope.root)
    for report in dict.fromkeys(reports):
        _add_report(combined, report, scope, files, changes)
    coverage = _sources_only(combined, scope, files)
    lines = changes.lines(scope.is_source or combined.origins.__contains__) if changes else {}
    if changes:
        coverage = {path: coverage[path] for path in lines if path in combined.origins}
    stale = {}
    for path in sorted(coverage.keys() & combined.origins.keys()):
        coverage[path], stale[path] = _fitted(path, coverage[path], combined, scope, parse)
    _warn_of_stale({path: reason for path, reason in stale.items() if reason})
    missing = frozenset(coverage.keys() - combined.origins.keys())
    if changes:
        untested = _untested(changes, reports, combined.origins, scope, plugins)
        coverage |= untested
        lines |= changes.lines(untested.__contains__)
    gaps = Gaps(scope.root, coverage, missing, frozenset(filter(stale.get, stale)))
    return gaps.changed(lines, changes.ref) if changes else gaps


def _sources_only(
    combined: _Combined, scope: SourceScope, files: FilesOnDisk
) -> dict[str, FileCoverage]:
    if not (scope.is_source and combined.origins):
        return combined.coverage
    if coverage := {path: f for path, f in combined.coverage.items() if scope.is_source(path)}:
        return coverage
    raise CovergenError(
        f"No path in the report matches a source: it has {next(iter(combined.origins))}, "
        f"and a source is {next(filter(scope.is_source, files), 'nowhere to be found')}.",
        "Give a report of this project, or correct `cwd` and `sources`.",
    )


def _untested(
    changes: Changes,
    reports: Sequence[Path],
    measured: Collection[str],
    scope: SourceScope,
    plugins: Callable[[], Plugins],
) -> dict[str, FileCoverage]:
    """The changed sources that no report has, at zero."""
    given = {os.path.relpath(report.resolve(), scope.root) for report in reports}
    absent = sorted(
        path
        for path in changes.paths
        if path not in measured and path not in given and changes.edited.get(path) != []
        if not scope.is_source or scope.is_source(path)
    )
    if not absent:
        return {}
    found = unlisted(absent, measured, scope, plugins())
    if found.sources:
        log.warning(
            "No report has these changed sources, so they count as uncovered: %s. "
            "To leave one out, narrow `sources` or --sources.",
            _some(list(found.sources), ", "),
        )
    if found.doubtful:
        log.warning(
            "No report has these changed files, and they are not counted: %s. "
            "If they are sources, name them with --sources.",
            _some(found.doubtful, ", "),
        )
    return found.sources


def _may_be_among(paths: Iterable[str]) -> Callable[[str], bool]:
    """Before a report's paths are mapped, only their last parts can be compared."""
    names = {path.rpartition("/")[2].lower() for path in paths}
    return lambda path: not path.isascii() or plain_path(path).rpartition("/")[2].lower() in names


def _add_report(
    combined: _Combined, path: Path, scope: SourceScope, files: FilesOnDisk, changes: Changes | None
) -> None:
    report = load_report(path, _may_be_among(changes.paths) if changes else None)
    if not report.has_lines:
        raise CovergenError(
            f"{path} holds no line data.",
            "Check that the tests ran with coverage on, and that the tool measures the sources.",
        )
    mapped = map_paths(
        report.coverage,
        root=scope.root,
        cwd=scope.cwd,
        files=files,
        bases=report.bases,
        report=path,
    )
    made = path.stat().st_mtime
    for written, file in report.coverage.items():
        name = mapped.names[written]
        combined.add(name, file)
        if name in mapped.coverage:
            origin = ReportOrigin(path, report.format, made, report.checksums.get(written))
            combined.origins.setdefault(name, []).append(origin)
    if not mapped.coverage:
        problem = _nothing_matches(path, mapped.unmatched[0], scope, files)
        if changes:  # No line would count as changed, and any threshold would pass.
            raise CovergenError(problem, _ROOT_FIX)
        log.warning("%s The lines are listed without their code. %s", problem, _ROOT_FIX)
    elif mapped.unmatched:
        log.warning(
            "%d of the %d files in %s are not on disk under %s, or match more than one file: %s.",
            *(len(mapped.unmatched), len(report.coverage), path, scope.root),
            _some(mapped.unmatched, ", "),
        )


def _nothing_matches(report: Path, theirs: str, scope: SourceScope, files: FilesOnDisk) -> str:
    suffix = Path(theirs).suffix
    ours = next((f for f in files if suffix and f.endswith(suffix) and f != report.name), None)
    example = f"a source here is {ours}" if ours else "no such source is on disk there"
    return f"No path in {report} matches a file under {scope.root}: it has {theirs}, and {example}."


def _fitted(
    path: str, file: FileCoverage, combined: _Combined, scope: SourceScope, parse: ParseSource
) -> tuple[FileCoverage, str | None]:
    """The file less its blank lines and comments, and why its report does not fit, if so."""
    text = source_text(scope.root / path)
    if text is None:
        log.warning("%s cannot be read, so its lines are listed without their code.", path)
        return file, None
    rows = rows_of(text)
    idle = idle_lines(path, text, rows, file.lines, parse)
    reason = misfit(scope.root / path, rows, file.lines, idle, combined.origins[path])
    if idle:
        kept = file.only({*file.lines, *(line for line, _ in file.branches)} - idle)
        file = packed(kept.lines, kept.branches)
    return file, reason


def _warn_of_stale(reasons: dict[str, str]) -> None:
    if reasons:
        log.warning(
            "The report is stale, and no longer fits the source: %s. Run the tests again.",
            _some([f"{path} {reason}" for path, reason in reasons.items()], "; "),
        )


def _some(texts: Sequence[str], separator: str) -> str:
    more = [f"and {len(texts) - _EXAMPLES} more"] if len(texts) > _EXAMPLES else []
    return separator.join([*texts[:_EXAMPLES], *more])
