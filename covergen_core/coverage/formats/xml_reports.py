"""Cobertura, JaCoCo and Clover."""

from __future__ import annotations

import io
import posixpath
import re
from collections.abc import Callable, Iterable

from lxml import etree

from covergen_core.coverage.markup import Element, parse_xml, plain_xml
from covergen_core.coverage.model import CoverageReport, FileCoverage
from covergen_core.coverage.tally import FileTally, Tally, hit_count

_CONDITIONS = re.compile(r"\(\s*(\d+)\s*/\s*(\d+)\s*\)")


def read_xml(text: str) -> CoverageReport:
    data = plain_xml(text)
    if re.search(rb"<coverage[\s>]", data) and re.search(rb"<packages[\s/>]", data):
        return _read_cobertura(data)
    root = parse_xml(data)
    tag = etree.QName(root).localname
    if tag == "report":
        return _read_jacoco(root)
    if tag == "coverage" and root.find("{*}project") is not None:
        return _read_clover(root)
    if tag in ("testsuites", "testsuite"):
        raise ValueError("it holds test results (JUnit XML)")
    raise ValueError(f"its format is unknown: XML that starts with <{tag}>")


def _read_cobertura(data: bytes) -> CoverageReport:
    from pycobertura import Cobertura

    try:
        root = Cobertura(io.BytesIO(data)).xml
    except KeyError:
        raise ValueError("a <class> has no filename") from None
    except Cobertura.InvalidCoverageReport:
        root = parse_xml(data)  # Its error gives the line and the cause.
    # pycobertura's own verdicts drop the counts, and call a line with an untaken branch missed.
    files = (
        (element.get("filename", ""), element.iterfind("{*}lines/{*}line"))
        for element in root.iterfind("{*}packages//{*}class")
    )
    sources = ((source.text or "").strip() for source in root.iterfind("{*}sources/{*}source"))
    bases = tuple(dict.fromkeys(filter(None, sources)))
    return CoverageReport(_tallied(files, _cobertura_line), "Cobertura", bases)


def _cobertura_line(file: FileTally, line: Element) -> None:
    file.line(line.get("number"), line.get("hits"))
    if conditions := _CONDITIONS.search(line.get("condition-coverage", "")):
        file.ways(line.get("number"), int(conditions[1]), int(conditions[2]))


def _read_jacoco(root: Element) -> CoverageReport:
    files = (
        (posixpath.join(package.get("name", ""), source.get("name", "")), source.iter("{*}line"))
        for package in root.iter("{*}package")
        for source in package.iterfind("{*}sourcefile")
    )
    return CoverageReport(_tallied(files, _jacoco_line), "JaCoCo")


def _jacoco_line(file: FileTally, line: Element) -> None:
    # `ci` counts the instructions that ran, not how often.
    file.line(line.get("nr"), min(hit_count(line.get("ci", 0)), 1))
    taken, missed = hit_count(line.get("cb", 0)), hit_count(line.get("mb", 0))
    file.ways(line.get("nr"), taken, taken + missed)


def _read_clover(root: Element) -> CoverageReport:
    files = (
        (element.get("path") or element.get("name", ""), element.iterfind("{*}line"))
        for element in root.iterfind("{*}project//{*}file")
    )
    return CoverageReport(_tallied(files, _clover_line), "Clover")


def _clover_line(file: FileTally, line: Element) -> None:
    number = line.get("num")
    if line.get("truecount") is None:
        file.line(number, line.get("count"))
        return
    true, false = hit_count(line.get("truecount")), hit_count(line.get("falsecount", 0))
    if line.get("count") is None:
        file.line(number, true + false)
        file.branch(number, "0,0", true)
        file.branch(number, "0,1", false)
    else:  # istanbul gives a count, and means by the other two the branches taken and not taken.
        file.line(number, line.get("count"))
        file.ways(number, true, true + false)


def _tallied(
    files: Iterable[tuple[str, Iterable[Element]]], read: Callable[[FileTally, Element], None]
) -> dict[str, FileCoverage]:
    tally = Tally()
    for path, lines in files:
        with tally.file(path) as file:
            for line in lines:
                try:
                    read(file, line)
                except ValueError as error:
                    raise ValueError(f"at line {line.sourceline}, {error}") from None
    return tally.result()
