"""The table with which `init` ends: every package, its runner, and why."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from covergen_core.config.discovery import Discovery, Skipped

Row = tuple[str, str, str]


def package_table(found: Discovery) -> list[str]:
    rows = [
        (repo.name if repo.cwd == "." else repo.cwd, repo.runner or "", found.reason_for(repo))
        for repo in found.repos
    ]
    lines = _aligned([("Package", "Runner", "Why"), *rows])
    return [*lines, "", *skipped_table(found.skipped)] if found.skipped else lines


def skipped_table(skipped: Sequence[Skipped]) -> list[str]:
    """Rows with one remedy stand together, and it follows them once."""
    by_fix: dict[str, list[Skipped]] = defaultdict(list)
    for each in sorted(skipped, key=lambda each: not (each.is_unsupported and each.runner)):
        by_fix[each.fix].append(each)
    groups = {fix: list(_rows(listed)) for fix, listed in by_fix.items()}
    every_row = [row for rows in groups.values() for row in rows]
    aligned = iter(_aligned([("Skipped", "Runner", "Why"), *every_row]))
    lines = [next(aligned)]
    for fix, rows in groups.items():
        lines += [next(aligned) for _ in rows]
        lines += [f"    {fix}"] if fix else []
    return lines


def _rows(skipped: Sequence[Skipped]) -> Iterator[Row]:
    """A folder of examples is one row, however many it holds."""
    groups: dict[tuple[str, str], list[Skipped]] = defaultdict(list)
    for each in skipped:
        groups[each.group or each.path, each.reason].append(each)
    for (folder, reason), held in groups.items():
        runners = ", ".join(sorted({each.runner for each in held if each.runner})) or "-"
        if len(held) == 1:
            yield held[0].path, runners, reason
        else:
            yield f"{folder}/**", "-", f"{len(held)} packages, each {reason}"


def _aligned(rows: Sequence[Row]) -> list[str]:
    first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
    return [f"  {path:{first}}  {runner:{second}}  {why}" for path, runner, why in rows]
