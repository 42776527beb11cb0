"""From an adapter's lcov to the coverage of the user's sources."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Mapping
from functools import lru_cache

from covergen_core.api import CovergenError, Language, Workspace
from covergen_core.coverage.lcov import read_lcov
from covergen_core.coverage.model import Coverage, FileCoverage, merged
from covergen_core.repo.codebase import Codebase, Files
from covergen_core.syntax.document import code_lines, parse
from covergen_core.syntax.text import decode, line_map


def read_coverage(
    repo: Codebase, workspace: Workspace, staged: Files, lcov: str, wanted: Collection[str]
) -> Coverage:
    measured = frozenset(wanted)
    parts = []
    for reported, file in (read_lcov(lcov) if "DA:" in lcov else {}).items():
        if posixpath.isabs(reported):
            path = workspace.relative(reported)
        else:
            path = repo.project.from_root(reported)
        if path is None:
            _refuse_the_original(repo, reported, file)
        elif path in measured:
            if path in staged:
                file = renumbered(file, line_map(decode(staged[path] or b""), repo.text(path)))
            parts.append({path: code_only(repo, path, file)})
    return merged(*parts)


def code_only(repo: Codebase, path: str, file: FileCoverage) -> FileCoverage:
    """Less the blank lines, comments and test code that some tools count."""
    lines = _measurable_lines(repo.language, path, repo.peek(path) or b"")
    return renumbered(file, {line: line for line in lines})


def unloaded(repo: Codebase, path: str) -> FileCoverage:
    """A source that no test loads, counted from its syntax."""
    return never_run(repo.language, path, repo.peek(path) or b"")


def never_run(language: Language, path: str, data: bytes) -> FileCoverage:
    document = parse(language, path, data)
    starts = {document.line_at(node.start_byte) for node in language.statements(document)}
    return FileCoverage(dict.fromkeys(sorted(starts & _measurable_lines(language, path, data)), 0))


def renumbered(file: FileCoverage, numbers: Mapping[int, int]) -> FileCoverage:
    """Lines that `numbers` lacks are dropped."""
    return FileCoverage(
        {numbers[line]: hits for line, hits in file.lines.items() if line in numbers},
        {(numbers[at], name): hits for (at, name), hits in file.branches.items() if at in numbers},
    )


@lru_cache(maxsize=512)
def _measurable_lines(language: Language, path: str, data: bytes) -> frozenset[int]:
    document = parse(language, path, data)
    tests = (line for node in language.test_code(document) for line in document.lines_of(node))
    return code_lines(document).difference(tests)


def _refuse_the_original(repo: Codebase, reported: str, file: FileCoverage) -> None:
    path = reported.removeprefix(f"{repo.root}/")
    if path in repo.sources and file.covered:
        raise CovergenError(
            f"The tests loaded {reported} from your tree, not from the workspace's copy.",
            "Use --sandbox bubblewrap, or remove the absolute path or link that leads there.",
        )
