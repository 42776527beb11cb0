import base64
import hashlib
import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from covergen_core.cli.main import invoke
from covergen_core.coverage.lcov import read_lcov
from support import reports
from support.history import branched
from support.reports import LINES, SOURCE, lcov, write_files

PATH = "core/billing.py"
PRINTED = f"{PATH}:3:         amount -= 1\n{PATH}:4:         return amount\n"


@pytest.fixture
def gaps(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(write_files(tmp_path, {PATH: SOURCE}))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)

    def run(files, *flags):
        """The files whose names end in .info are the reports."""
        write_files(tmp_path, files)
        given = [name for name in files if name.endswith(".info")]
        code = invoke(["gaps", "--coverage", *given, *flags])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run


@pytest.mark.parametrize("write", reports.WRITERS)
def test_each_uncovered_line_is_printed_with_its_code_and_nothing_is_left(gaps, write, tmp_path):
    done = gaps({"r.info": write(f"/ci/build/{PATH}")})
    assert (done.code, done.out) == (0, PRINTED)
    assert done.err == "3 of 5 lines covered (60%), 2 uncovered.\n"
    assert sorted(os.listdir(tmp_path)) == ["core", "r.info"]


def test_json_lists_every_measured_file_and_is_also_the_report(gaps, tmp_path):
    text = reports.branched_lcov(PATH) + lcov("ok.py", {1: 1})
    done = gaps({"ok.py": "x = 1\n", "r.info": text}, "--json", "--report", "out/gaps.json")
    billing = {
        "path": PATH,
        "covered": 3,
        "total": 5,
        "uncovered": [
            {"line": 3, "code": "        amount -= 1"},
            {"line": 4, "code": "        return amount"},
        ],
        "partialBranches": [{"line": 2, "code": '    if code == "DEAL":'}],
    }
    ok = {"path": "ok.py", "covered": 1, "total": 1, "uncovered": [], "partialBranches": []}
    expected = {"version": 1, "covered": 4, "total": 6, "pct": 66.67, "files": [billing, ok]}
    assert json.loads(done.out) == json.loads((tmp_path / "out/gaps.json").read_text()) == expected


def test_branches_and_functions_are_shown_on_request(gaps):
    done = gaps({"r.info": reports.branched_lcov(PATH)}, "--branches", "--by-function")
    branch = f'{PATH}:2:     if code == "DEAL":  [branch not taken]\n'
    assert done.out == f"# price in {PATH}\n{branch}{PRINTED}\n"


@pytest.mark.parametrize(
    ("threshold", "code"), [("60", 0), ("60%", 0), ("60.001", 2), ("101", 1), ("nan", 1)]
)
def test_the_threshold_sets_the_exit_code(gaps, threshold, code):
    assert gaps({"r.info": lcov(PATH)}, "--fail-under", threshold).code == code


def test_reports_of_any_formats_are_merged_into_lcov(gaps):
    files = {"a.info": reports.coverage_py(PATH), "b.info": lcov(f"C:\\w\\{PATH}", {3: 2, 5: 1})}
    merged = read_lcov(gaps(files, "--format", "lcov").out)
    assert {path: file.lines for path, file in merged.items()} == {PATH: LINES | {3: 2, 5: 2}}


def test_packages_with_like_paths_stay_apart(gaps):
    files = {f"{name}/src/index.ts": f"{name}()\n" for name in "ab"}
    files |= {f"{name}/coverage/lcov.info": lcov("src/index.ts", {1: 0}) for name in "ab"}
    assert gaps(files).out == "a/src/index.ts:1: a()\nb/src/index.ts:1: b()\n"


def test_a_config_gives_the_folder_and_the_sources(gaps):
    config = "repos: [{name: a, cwd: a, runner: vitest, sources: [src]}, {name: b, runner: go}]"
    files = {"a/src/x.ts": "ours\n", "src/x.ts": "other\n", "a/src/x.test.ts": "spec\n"}
    report = lcov("src/x.ts", {1: 0}) + lcov("src/x.test.ts", {1: 0})
    files |= {"covergen.yaml": config, "r.info": report}
    assert gaps(files, "--repo", "a").out == "a/src/x.ts:1: ours\n"


def test_sources_that_match_nothing_in_the_report_are_an_error(gaps):
    done = gaps({"lib/a.py": "", "r.info": lcov(PATH)}, "--sources", "lib")
    assert done.code == 1
    assert f"it has {PATH}, and a source is lib/a.py" in done.err


def test_a_source_that_is_not_here_is_listed_without_code_and_said_loudly(gaps):
    done = gaps({"r.info": lcov("/ci/other/tax.py")}, "--json")
    assert json.loads(done.out)["files"][0]["uncovered"][0] == {"line": 3, "code": None}
    assert f"it has /ci/other/tax.py, and a source here is {PATH}" in done.err
    done = gaps({"r.info": lcov(f"/ci/{PATH}") + lcov("/ci/core/gone.py", {7: 0})})
    assert (done.code, done.out) == (0, f"{PRINTED}core/gone.py:7: [source not on disk]\n")
    assert "1 of the 2 files in r.info are not on disk" in done.err


def test_a_file_outside_the_root_is_never_printed(gaps, tmp_path):
    report = lcov(tmp_path / "private", {1: 0}) + lcov("../private", {1: 0})
    done = gaps({"private": "hidden text\n", "r.info": report}, "--root", "core")
    assert done.out.count("[source not on disk]") == 2


@pytest.mark.parametrize(
    ("name", "text", "code_lines"),
    [
        ("a.py", '# note\n\nx = """\n# text\n"""\n', [3, 4, 5]),
        ("a.ts", "/* a\nb */\nf(\n  // c\n  '/*')\n", [3, 5]),
        ("a.c", "/* a\n * b */\n*p = 1;\n// c\n#if X\n", [3, 5]),
    ],
)
def test_blank_lines_and_comments_are_no_gaps(gaps, name, text, code_lines):
    done = gaps({name: text, "r.info": lcov(name, dict.fromkeys(range(1, 6), 0))}, "--json")
    assert [gap["line"] for gap in json.loads(done.out)["files"][0]["uncovered"]] == code_lines
    assert "warning" not in done.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_code_is_printed_as_text_however_the_source_was_saved(gaps, encoding):
    source = "a = '\f'\r\nb = 'é\x1b[2J'".encode(encoding)
    assert gaps({"a.py": source, "r.info": lcov("a.py", {2: 0})}).out == "a.py:2: b = 'é\\x1b[2J'\n"


def test_a_report_with_lines_past_the_end_is_flagged(gaps):
    done = gaps({"r.info": lcov(PATH, {40: 0})}, "--json")
    assert json.loads(done.out)["files"][0]["stale"] is True
    assert f"no longer fits the source: {PATH} has 5 lines, but line 40" in done.err


def test_a_report_whose_checksums_differ_is_flagged(gaps):
    checksum = base64.b64encode(hashlib.md5(b"        amount -= 1").digest()).decode()[:22]
    report = {"r.info": lcov(PATH, {3: f"0,{checksum}"})}
    assert "stale" not in gaps(report).err
    assert "gives for line 3" in gaps(report | {PATH: SOURCE.replace("1", "2")}).err


def test_a_source_that_moved_down_since_the_report_is_flagged(gaps, tmp_path, capsys):
    gaps({PATH: f"import os\n\n{SOURCE}", "r.info": lcov(PATH)})
    os.utime(tmp_path / "r.info", (0, 0))
    invoke(["gaps", "--coverage", "r.info"])
    assert "changed after r.info was written, and line 2 is no code" in capsys.readouterr().err


def test_the_threshold_applies_to_the_changed_lines_alone(gaps, tmp_path):
    branched(tmp_path, {"old.py": SOURCE})
    report = {"r.info": lcov(PATH) + lcov("old.py") + lcov("new.py", {1: 1})}
    flags = ("--changed-since", "main", "--fail-under", "100")
    unchanged = gaps(report, *flags)
    assert (unchanged.code, unchanged.out) == (0, "")
    done = gaps(report | {PATH: SOURCE.replace("-= 1", "-= 2"), "new.py": "x = 1\n"}, *flags)
    assert (done.code, done.out) == (2, f"{PATH}:3:         amount -= 2\n")
    assert "1 of 2 lines changed since main covered (50%)" in done.err


@pytest.mark.parametrize(
    ("path", "flags", "result"),
    [
        ("core/new.py", (), "count as uncovered"),
        ("core/deeper/new.py", (), "count as uncovered"),
        ("scripts/new.py", ("--sources", "**/*.py"), "count as uncovered"),
        ("core/new.py", ("--runner", "pytest", "--sources", "core/**"), "count as uncovered"),
        ("scripts/new.py", (), "are not counted"),
        ("scripts/new.py", ("--sources", "core/**"), None),
        ("core/test_new.py", (), None),
        ("core/conftest.py", ("--sources", "core/**"), None),
        ("core/notes.md", ("--sources", "core/**"), None),
    ],
)
def test_a_changed_source_that_the_report_lacks_is_uncovered(gaps, tmp_path, path, flags, result):
    branched(tmp_path, {})
    files = {"r.info": lcov(PATH), path: "# A note.\n\nrate = 19\n", "core/__init__.py": "# x\n"}
    done = gaps(files, "--changed-since", "main", "--fail-under", "100", *flags)
    counts = result == "count as uncovered"
    assert (done.code, done.out) == ((2, f"{path}:3: rate = 19\n") if counts else (0, ""))
    assert f"{result}: {path}." in done.err if result else "No report has" not in done.err


def test_an_unlisted_file_with_no_grammar_counts_only_as_a_named_source(gaps, tmp_path):
    branched(tmp_path, {"old.zig": "one();\n"})
    files = {"r.info": lcov("old.zig", {1: 1}), "new.zig": "// A note.\ntwo();\n"}
    assert "are not counted: new.zig" in gaps(files, "--changed-since", "main").err
    assert gaps(files, "--changed-since", "main", "--sources", "*").out == "new.zig:2: two();\n"


def test_a_report_of_other_files_cannot_pass_a_branch(gaps, tmp_path):
    branched(tmp_path, {})
    done = gaps({"r.info": lcov("/ci/tax.py")}, "--changed-since", "main", "--fail-under", "80")
    assert (done.code, done.out) == (1, "")
    assert "No path in r.info matches" in done.err


def test_github_gets_annotations_from_the_checkouts_top_and_a_summary(gaps, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    files = {".git/HEAD": "", "summary.md": "earlier\n", "core/a,<b>.js": "f(5 % 2)\n```\n"}
    files["r.info"] = lcov("a,<b>.js", {1: 0, 2: 0})
    done = gaps(files, "--root", "core", "--format", "github", "--fail-under", "1")
    assert done.out == (
        "::error file=core/a%2C<b>.js,line=1,endLine=2,title=Not covered by tests"
        "::line 1: f(5 %25 2)%0Aline 2: ```\n"
    )
    summary = (tmp_path / "summary.md").read_text()
    assert summary.startswith("earlier\n### Coverage\n\n0 of 2 lines covered")
    assert "**a,&#60;b&#62;.js**: 0 of 2 covered\n\n````text\n" in summary


@pytest.mark.parametrize("text", ["mode: set\n", "{}", "SF:a\nend_of_record\n"])
def test_a_report_with_no_lines_is_never_taken_for_full_coverage(gaps, text):
    done = gaps({"r.info": text}, "--json")
    assert (done.code, done.out) == (1, "")
    assert "no line data" in done.err


def test_reading_a_report_loads_no_heavy_library(tmp_path):
    write_files(tmp_path, {PATH: SOURCE, "r.info": lcov(PATH)})
    argv = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "covergen_core",
        "gaps",
        "--coverage",
        "r.info",
    ]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert (done.stdout, "click" in loaded) == (PRINTED, True)
    assert loaded.isdisjoint(["pydantic", "yaml", "lxml", "tree_sitter", "rich", "jinja2"])
