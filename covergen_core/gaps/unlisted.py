"""Changed files that no report lists. Many tools leave out a source that no test loads."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from covergen_core.api import CovergenError
from covergen_core.config.globs import matches
from covergen_core.coverage.model import FileCoverage
from covergen_core.gaps.model import rows_of, source_text
from covergen_core.gaps.source_check import idle_lines

if TYPE_CHECKING:
    from covergen_core.api import Language
    from covergen_core.plugins import Plugins


@dataclass(frozen=True, kw_only=True)
class SourceScope:
    """Which files of a report count."""

    root: Path
    cwd: str = "."
    is_source: Callable[[str], bool] | None = None
    """None takes every file that a report has."""
    knows_runners: bool = False
    """Whether `is_source` already leaves out specs and their support."""


@dataclass
class UnlistedFiles:
    sources: dict[str, FileCoverage] = field(default_factory=dict)
    """With every line of code at zero."""
    doubtful: list[str] = field(default_factory=list)
    """Code that may be a source, or may not."""


def unlisted(
    paths: Iterable[str], measured: Collection[str], scope: SourceScope, plugins: Plugins
) -> UnlistedFiles:
    """Where nothing names the sources, one is code in or under a folder of measured code."""
    places = {(each.parent, each.suffix) for each in map(PurePosixPath, measured)}
    suffixes, found = {suffix for _, suffix in places}, UnlistedFiles()
    for path in paths:
        language = next(
            (each for each in plugins.languages.values() if path.endswith(each.extensions)), None
        )
        is_code = language or PurePosixPath(path).suffix in suffixes - {""}
        if not is_code or (not scope.knows_runners and _is_for_tests(path, language, plugins)):
            continue
        if not (file := _at_zero(scope.root, path, language)).lines:
            continue
        if scope.is_source or (language and _is_among(path, language, places)):
            found.sources[path] = file
        else:
            found.doubtful.append(path)
    return found


def _is_for_tests(path: str, language: Language | None, plugins: Plugins) -> bool:
    """A runner's globs start at its package, which may be any folder on the way."""
    parts = path.split("/")
    tails = ["/".join(parts[start:]) for start in range(len(parts))]
    return any(
        matches(path, runner.not_sources) or any(matches(tail, runner.specs) for tail in tails)
        for runner in (adapter.runner for adapter in plugins.adapters.values())
        if language and runner.language == language.name
    )


def _is_among(path: str, language: Language, places: Collection[tuple[PurePosixPath, str]]) -> bool:
    # Everything is under the root, so the root counts only for its own files.
    own, *above = PurePosixPath(path).parents
    folders = (own, *above[:-1])
    return any((folder, suffix) in places for folder in folders for suffix in language.extensions)


def _at_zero(root: Path, path: str, language: Language | None) -> FileCoverage:
    from covergen_core.repo.measuring import never_run

    text = source_text(root / path) or ""
    try:
        if language:
            return never_run(language, path, text.encode(errors="replace"))
    except CovergenError:  # Its grammar is not installed.
        pass
    rows = rows_of(text)
    lines = range(1, len(rows) + 1)
    idle = idle_lines(path, text, rows, lines, lambda path, text: None)
    return FileCoverage({line: 0 for line in lines if line not in idle})
