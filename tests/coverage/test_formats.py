import codecs
import csv
import gzip
import json
import os
import threading
from pathlib import Path

import pytest

from covergen_core.api import CovergenError
from covergen_core.coverage.formats import read_report, reading
from covergen_core.coverage.model import totals
from support import reports

PUBLIC = Path(__file__).parents[3] / "shared" / "coverage-reports"
NAME = "core/tarifé.go"
SAVED_AS = {
    "clean": str.encode,
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank-lines": lambda text: f"\n{text}".replace("\n", " \n\n").encode(),
    "no-final-newline": lambda text: text.rstrip().encode(),
}


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        return read_report(reports.write_files(tmp_path, {"report": content}) / "report")

    return read_content


@pytest.mark.parametrize("write", reports.WRITERS)
def test_each_format_gives_the_same_lines_however_it_was_saved(read, write):
    for how, save in SAVED_AS.items():
        found = read(save(write(NAME)))
        assert {path: file.lines for path, file in found.items()} == {NAME: reports.LINES}, how
        if write is not reports.profile:
            assert [line for line, _ in found[NAME].untaken] == [2], how


@pytest.mark.parametrize("write", reports.WRITERS)
def test_each_format_says_when_it_is_cut_off(read, write):
    with pytest.raises(CovergenError, match="cut off"):
        read(write(NAME)[:-12])


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public reports are not beside the checkout")
def test_public_reports_give_their_counts_or_their_message():
    refused = {"lcov-truncated.info": "cut off", "lcov-llvm-cov-summary-only.info": "no line data"}
    for row in csv.DictReader((PUBLIC / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t"):
        if row["file"] in refused:
            with pytest.raises(CovergenError, match=refused[row["file"]]):
                read_report(PUBLIC / row["file"])
            continue
        total = totals(read_report(PUBLIC / row["file"]))
        expected = [
            int(row[key]) for key in ("source_files", "instrumented_lines", "zero_hit_lines")
        ]
        assert [total.files, total.total, total.total - total.covered] == expected, row["file"]


def test_a_cobertura_path_starts_at_its_source(read):
    assert list(read(reports.cobertura("a.py", ["/ci/pkg"]))) == ["/ci/pkg/a.py"]


def test_a_line_that_ran_is_covered_though_it_took_no_branch(read):
    assert read(reports.cobertura("a").replace("50% (1/2)", "0% (0/2)"))["a"].lines[2] == 1


def test_a_line_is_covered_when_any_block_on_it_ran(read):
    text = "mode: count\na.go:1.1,2.5 1 3\na.go:2.5,3.2 1 0\na.go:1.1,2.5 1 1\n"
    assert read(text)["a.go"].lines == {1: 4, 2: 4, 3: 0}


def test_simplecov_suites_are_summed_in_the_old_layout_too(read):
    suites = {"A": {"coverage": {"a": [1, None, 0]}}, "B": {"coverage": {"a": [0, None, 2]}}}
    assert read(json.dumps(suites))["a"].lines == {1: 1, 3: 2}


def test_a_file_named_twice_in_json_is_summed(read):
    entry = reports.istanbul("a")[1:-1]
    assert read(f"{{{entry},{entry}}}")["a"].lines[1] == 2


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "is empty"),
        ("Name  Stmts  Miss\n", "format is unknown"),
        ("<html><body/></html>", "starts with <html>"),
        ("<testsuites/>", "JUnit"),
        ('{"total": {"lines": {"pct": 80}}}', "only a summary"),
        ('{"files": {"a": {"executed_lines": "1,2"}}}', "where a list belongs"),
        ('{"files": {"a": {"executed_lines": []}}}', "a lacks 'missing_lines'"),
        ('{"a": {"statementMap": {"0": 5}}}', "not laid out as istanbul"),
        (reports.cobertura("a").replace('hits="0"', 'hits="no"'), "line 7, 'no' is not a count"),
        (gzip.compress(b"SF:a\n", mtime=0), "gzip"),
        (b"SQLite format 3\0", "coverage lcov"),
        ("[" * 100_000, "nesting is over the limit"),
        ('{"a": 1, "b": ' + "[" * 100_000, "nesting is over the limit"),
        ("<coverage><packages>" + "<a>" * 300, "nesting is over the limit"),
        ("mode: set\na.go:1.1,99999999.1 1 0\n", "more lines than the limit"),
        ("SF:" + "a" * 2_000_000, "over the limit of 1,000,000 characters"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_is_no_report_is_refused_with_the_cause(read, content, said):
    with pytest.raises(CovergenError, match=said):
        read(content)


def test_a_file_past_the_size_limit_is_refused_by_its_size(tmp_path):
    report = reports.write_files(tmp_path, {"big": reports.cobertura("a")}) / "big"
    os.truncate(report, (reading.MAX_MEGABYTES["XML"] + 1) * reading.MEGABYTE)
    with pytest.raises(CovergenError, match="limit for XML is 100 MB"):
        read_report(report)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entities_are_refused_before_any_is_expanded(read, tmp_path, encoding):
    bomb = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (f'<!ENTITY e0 "x">{bomb}', f'<!ENTITY e9 SYSTEM "{tmp_path}/private">'):
        text = f"<!-- <a> --><!DOCTYPE coverage [{entities}]><coverage><packages/>&e9;</coverage>"
        with pytest.raises(CovergenError, match="defines XML entities"):
            read(text.encode(encoding))


@pytest.mark.parametrize("write", [reports.cobertura, reports.clover])
def test_a_dtd_is_never_opened(read, tmp_path, write):
    (tmp_path / "broken.dtd").write_text("<<< reading this would be an error")
    doctype = f'<!DOCTYPE coverage SYSTEM "{tmp_path}/broken.dtd"><coverage>'
    assert read(write("a").replace("<coverage>", doctype))["a"].lines == reports.LINES


def test_a_report_can_come_through_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[reports.lcov("a")], daemon=True).start()
    assert read_report(pipe)["a"].lines == reports.LINES
