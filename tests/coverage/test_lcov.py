import pickle
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covergen_core.api import CovergenError
from covergen_core.coverage import tally
from covergen_core.coverage.lcov import read_lcov, write_lcov
from covergen_core.coverage.model import FileCoverage, merged, totals

lines = st.integers(1, 20) | st.integers(1, 99_999_999)
hits = st.integers(0, 3) | st.integers(0, 2**60)
names = st.sampled_from(["0,0", "0,1", "e1,2", "0,jump to line 7", "3,f(a, b) && c"])
files = st.builds(
    FileCoverage, st.dictionaries(lines, hits), st.dictionaries(st.tuples(lines, names), hits)
)
reports = st.dictionaries(st.sampled_from(["a.c", "b c/é.c", "C:\\x,y.c"]), files)


@given(reports)
def test_what_is_written_is_read_back(report):
    assert read_lcov(write_lcov(report)) == report


@given(reports)
def test_rows_that_take_the_slow_path_give_the_same_counts(report):
    assert read_lcov(f" {row} " for row in write_lcov(report).split("\n")) == report


@given(reports, reports)
def test_joining_reports_is_merging_them_in_either_order(one, other):
    assert read_lcov(write_lcov(one) + write_lcov(other)) == merged(other, one)


@given(reports, reports, reports)
def test_merging_is_associative_and_loses_no_covered_line(a, b, c):
    whole = merged(merged(a, b), c)
    assert whole == merged(a, merged(b, c))
    assert all(file.covered <= whole[path].covered for path, file in a.items())


def test_a_line_or_a_branch_listed_twice_is_summed():
    text = "SF:a\nDA:1,0\nDA:1,2\nBRDA:1,0,0,-\nBRDA:1,0,0,4\nend_of_record\n"
    assert read_lcov(text * 2) == {"a": FileCoverage({1: 4}, {(1, "0,0"): 8})}


def test_a_record_is_summed_with_one_that_was_packed_away(monkeypatch):
    monkeypatch.setattr(tally, "_OPEN_ENTRIES", 1)
    text = "".join(f"SF:{name}\nDA:1,1\nBRDA:1,0,0,1\nend_of_record\n" for name in "abab")
    assert read_lcov(text)["a"] == FileCoverage({1: 2}, {(1, "0,0"): 2})


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("DA:1,1e+06", {1: 1_000_000}),
        ("DA:1,3.0", {1: 3}),
        ("DA:1,-5", {1: 0}),
        ("DA:01,007", {1: 7}),
        ("DA:0,1", {}),
        ("da: 1, 2", {1: 2}),
        ("DA:1,2,c3VtIG9mIHRoZSBsaW5lIQ", {1: 2}),
        (f"DA:1,{10**30}", {1: 2**63 - 1}),
    ],
)
def test_counts_are_read_as_tools_write_them(row, expected):
    assert read_lcov(f"SF:a\n{row}\nend_of_record")["a"].lines == expected


def test_a_branch_that_the_tool_could_not_place_is_left_out():
    text = "SF:a\nDA:1,1\nBRDA:undefined,0,0,1\nBRDA:1,0,1,NaN\nend_of_record"
    assert read_lcov(text) == {"a": FileCoverage({1: 1})}


def test_a_branch_that_is_marked_unreachable_is_no_gap():
    text = "SF:a\nDA:1,1\nBRDA:1,U0,0,0\nBRDA:1,fU0,1,-\nBRDA:1,e0,2,0\nend_of_record"
    assert read_lcov(text) == {"a": FileCoverage({1: 1}, {(1, "e0,2"): 0})}


def test_reports_joined_without_a_final_newline_keep_both_files():
    assert list(read_lcov("SF:a\nDA:1,1\nend_of_recordSF:b\nDA:1,0\nend_of_record")) == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("SF:a\nDA:1,1\nDA:2", "cut off at line 3"),
        ("SF:a\nDA:1,1\n", "a has no end_of_record"),
        ("SF:a\nDA:1,many\nend_of_record\n", "not valid lcov at line 2, 'DA:1,many'"),
        ("SF:a\nDA 1,0\nend_of_record\n", "line 2, 'DA 1,0'"),
        ("SF:a\nBRDA:1,0\nend_of_record\n", "a branch needs"),
        ("SF:a\nDA:999999999999,1\nend_of_record\n", "over the limit"),
        ("DA:1,1\n", "no SF record"),
        ("SF:\nDA:1,1\nend_of_record\n", "has no name"),
        ("SF:a\n<<<<<<< HEAD\nDA:1,1\nend_of_record\n", "merge conflict"),
        ("SF:a\nLF:7\nLH:4\nend_of_record\n", "no line data"),
    ],
)
def test_a_damaged_report_is_refused_with_the_cause(text, said):
    with pytest.raises(CovergenError, match=said):
        read_lcov(text)


def test_counts_behave_as_a_mapping_and_cross_processes():
    file = read_lcov("SF:a\nDA:9,0\nDA:2,1\nBRDA:2,0,1,0\nBRDA:9,0,0,-\nend_of_record")["a"]
    assert (file.lines[2], file.lines.get(3), 9 in file.lines) == (1, None, True)
    assert (file.branches[2, "0,1"], (2, "0,0") in file.branches) == (0, False)
    assert (file.uncovered, file.untaken) == ([9], [(2, "0,1")])
    assert pickle.loads(pickle.dumps(file)) == file


def test_a_line_is_held_in_a_few_bytes():
    record = "".join(f"DA:{line},{line % 3}\n" for line in range(1, 501))
    text = "".join(f"SF:{name}\n{record}end_of_record\n" for name in range(100))
    tracemalloc.start()
    report = read_lcov(text)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 10 * totals(report).total
