"""From the paths in a report, which may have been made anywhere, to the files here."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from covergen_core.coverage.locating import Locator, is_absolute
from covergen_core.coverage.model import Coverage, FileCoverage
from covergen_core.coverage.places import LocalFiles

_WINDOWS = re.compile(r"\\|\A[A-Za-z]:/")


@dataclass(frozen=True)
class MappedCoverage:
    coverage: dict[str, FileCoverage]
    """By path from the root."""
    unmatched: list[str]
    """The report's other paths, as it wrote them."""
    names: dict[str, str] = field(default_factory=dict)
    """What to call each path of the report. An unmatched one never gets a name that is taken."""


def map_paths(
    coverage: Coverage,
    *,
    root: Path,
    cwd: str,
    files: Collection[str],
    bases: Sequence[str] = (),
    report: Path | None = None,
) -> MappedCoverage:
    """`files` is all that the root holds. `bases` is `Report.bases`, and `report` its file."""
    here = LocalFiles(root, cwd, files, report)
    written = [spelling for path in coverage for spelling in _spellings(path, bases)]
    any_case = {plain_path(spelling) for spelling in written if _WINDOWS.search(spelling)}
    locator = Locator(here, set(map(plain_path, written)), any_case)
    if bases and not locator.found and not any(is_absolute(plain_path(base)) for base in bases):
        # A relative base starts wherever the tool ran, which may have been above the root.
        return map_paths(coverage, root=root, cwd=cwd, files=files, report=report)
    mapped = MappedCoverage({}, [])
    for path, file in coverage.items():
        spellings = [plain_path(spelling) for spelling in _spellings(path, bases)]
        found = {locator.found[each] for each in spellings if each in locator.found}
        if len(found) == 1:
            name = found.pop()
            mapped.coverage[name] = (
                mapped.coverage[name] + file if name in mapped.coverage else file
            )
        else:
            mapped.unmatched.append(path)
            would_be = locator.gone.get(spellings[0], "") if len(spellings) == 1 else ""
            choices = (would_be, plain_path(path), spellings[0], f"./{plain_path(path)}")
            name = next((name for name in choices if name and name not in here.files), choices[-1])
        mapped.names[path] = name
    return mapped


def plain_path(path: str) -> str:
    """With forward slashes, no `file://` and no needless dots."""
    if path.lower().startswith("file://"):
        path = re.sub(r"\A/(?=[A-Za-z]:)|[\0\r\n]", "", unquote(path[len("file://") :]))
    plain = posixpath.normpath(path.replace("\\", "/").removeprefix("//?/") or ".")
    return path if plain == path else plain  # Not a second copy of each of 100,000 paths.


def _spellings(path: str, bases: Sequence[str]) -> list[str]:
    if not bases or is_absolute(plain_path(path)):
        return [path]
    return [f"{base.rstrip('/')}/{path}" for base in bases]
