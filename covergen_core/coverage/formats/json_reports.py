"""The JSON of SimpleCov, istanbul and coverage.py."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from covergen_core.coverage.model import CoverageReport
from covergen_core.coverage.tally import FileTally, Tally, hit_count, line_number

MAX_DEPTH = 100
_Files = Iterator[tuple[str, Any]]
_Fill = Callable[[FileTally, Any], None]


class _Object(dict[str, Any]):
    """A JSON object that keeps both values of a repeated key, since repeated files are summed."""

    __slots__ = ("pairs",)
    pairs: list[tuple[str, Any]]


def read_json(text: str) -> CoverageReport:
    document = _parsed(text)
    name, files, fill = _recognised(document)
    tally, path = Tally(), "the top level"
    try:
        for path, entry in files:
            with tally.file(path) as file:
                fill(file, entry)
    except ValueError as error:
        raise ValueError(f"in the entry for {path}, {error}") from None
    except KeyError as error:
        raise ValueError(f"the entry for {path} lacks {error}, which {name} writes") from None
    except (TypeError, AttributeError, IndexError):
        raise ValueError(f"the entry for {path} is not laid out as {name} writes it") from None
    return CoverageReport(tally.result(), name)


def _parsed(text: str) -> Any:
    too_deep = ValueError(f"its nesting is over the limit of {MAX_DEPTH} levels")
    if re.match(rf"(?:[\s\ufeff]*+(?:\[|\{{\s*+\"[^\"]*+\"\s*+:)){{{MAX_DEPTH + 1}}}", text):
        raise too_deep
    try:
        return json.loads(text.lstrip("\ufeff"), object_pairs_hook=_object)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise ValueError(
            f"its JSON is cut off or malformed at line {error.lineno}, column {error.colno} "
            f"({error.msg})"
        ) from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain = dict(pairs)
    if len(plain) == len(pairs):
        return plain
    repeated = _Object(plain)
    repeated.pairs = pairs
    return repeated


def _entries(mapping: Mapping[str, Any]) -> _Files:
    yield from mapping.pairs if isinstance(mapping, _Object) else mapping.items()


def _recognised(document: Any) -> tuple[str, _Files, _Fill]:
    if not isinstance(document, dict):
        raise ValueError("its JSON is not an object, so its format is unknown")
    if isinstance(document.get("coverageMap"), dict):  # A test report may wrap istanbul's map.
        document = document["coverageMap"]
    objects = [value for value in document.values() if isinstance(value, dict)]
    if not document or any("statementMap" in _unwrapped(value) for value in objects):
        return "istanbul", _entries(document), _fill_istanbul
    if isinstance(document.get("files"), dict):
        return "coverage.py", _entries(document["files"]), _fill_coverage_py
    if isinstance(document.get("coverage"), dict) and "coverage" not in document["coverage"]:
        return "SimpleCov", _entries(document["coverage"]), _fill_simplecov
    if any("coverage" in value for value in objects):
        suites = (suite["coverage"] for _, suite in _entries(document))
        return "SimpleCov", (file for suite in suites for file in _entries(suite)), _fill_simplecov
    if "total" in document or "totals" in document:
        raise ValueError("it holds only a summary, and no line data")
    raise ValueError(f"its format is unknown: JSON with the keys {list(document)[:3]!r:.120}")


def _unwrapped(entry: dict[str, Any]) -> dict[str, Any]:
    inner = entry.get("data")
    return inner if isinstance(inner, dict) else entry


def _fill_istanbul(file: FileTally, wrapped: Any) -> None:
    entry = _unwrapped(wrapped)
    # As in istanbul's own lcov, a line has the highest count of the statements that start on it.
    lines: dict[int, int] = {}
    for key, place in entry["statementMap"].items():
        line = line_number(place["start"]["line"])
        lines[line] = max(lines.get(line, 0), hit_count(entry["s"][key]))
    for line, hits in lines.items():
        file.line(line, hits)
    for key, branch in (entry.get("branchMap") or {}).items():
        start = (branch.get("loc") or {}).get("start") or {}
        for way, hits in enumerate(entry["b"][key]):
            line = start.get("line") or branch.get("line") or 0
            file.branch(line, f"{hit_count(key)},{way}", hits or 0)


def _fill_coverage_py(file: FileTally, entry: Any) -> None:
    excluded = set(_listed(entry.get("excluded_lines") or []))
    for key, hits in (("executed_lines", 1), ("missing_lines", 0)):
        for line in _listed(entry[key]):
            if line not in excluded:
                file.line(line, hits)
    for key, hits in (("executed_branches", 1), ("missing_branches", 0)):
        for line, destination in map(_listed, entry.get(key) or []):
            way = f"jump to line {to}" if (to := line_number(destination)) else "exit"
            file.branch(line, f"0,{way}", hits)


def _fill_simplecov(file: FileTally, entry: Any) -> None:
    for line, hits in enumerate(_listed(entry["lines"] if isinstance(entry, dict) else entry), 1):
        if hits is not None and hits != "ignored":
            file.line(line, hits)
    branches = entry.get("branches") or {} if isinstance(entry, dict) else {}
    if isinstance(branches, list):  # The JSON formatter's layout.
        for way, branch in enumerate(branches):
            if branch["coverage"] != "ignored":
                file.branch(branch["start_line"], f"0,{way}", branch["coverage"])
        return
    for condition, ways in branches.items():
        _, block, line, *_ = condition.strip("[]").split(",")  # Such as "[:if, 0, 3, 4, 7, 7]".
        for way, hits in enumerate(ways.values()):
            file.branch(line, f"{hit_count(block)},{way}", hits)


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise ValueError(f"{value!r:.40} stands where a list belongs")
    return value
