"""probe against CoverUp: python benchmarks/coverup.py --venv VENV PROJECTS MODULES.tsv

The table has a row for each module: its project's `folder` under PROJECTS, its `module` name, and
the lines plus branches that CoverUp's tests `covered` of their `total`. VENV holds pytest, coverage
and the projects' dependencies. Each module gets a copy of its package and documents, with no tests.
"""

from __future__ import annotations

import argparse
import csv
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_SECONDS = 1800
_LIGHT_GATE = {"gate": {"k": 1, "confirm_runs": 0}, "mutation": {"enabled": False}}


def copy_without_tests(project: Path, module: str, root: Path) -> Path:
    """Returns the module's file in the copy."""
    unwanted = shutil.ignore_patterns("test*", "conftest.py", "__pycache__")
    for each in project.iterdir():
        if each.is_dir() and each.name in (module.partition(".")[0], "docs"):
            shutil.copytree(each, root / each.name, ignore=unwanted)
    for readme in project.glob("README*"):
        shutil.copy(readme, root)
    (root / "pytest.ini").write_text("[pytest]\npythonpath = .\n")
    return root.joinpath(*module.split(".")).with_suffix(".py")


def run(root: Path, *argv: object) -> subprocess.CompletedProcess[str]:
    words = [str(each) for each in argv]
    return subprocess.run(words, cwd=root, capture_output=True, text=True, timeout=_SECONDS)


def measured(root: Path, source: Path, python: Path) -> float:
    """The share of lines plus branches that the tests run. If one fails, it is 0."""
    if not any(root.glob("tests/**/test_*.py")):
        return 0.0
    coverage = (python, "-m", "coverage")
    done = run(root, *coverage, "run", "--branch", f"--include={source}", "-m", "pytest", "tests")
    if done.returncode:
        print(f"The tests of {source} fail:\n{done.stdout[-2000:]}", file=sys.stderr)
        return 0.0
    run(root, *coverage, "json")
    return float(json.loads((root / "coverage.json").read_text())["totals"]["percent_covered"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", type=Path)
    parser.add_argument("modules", type=Path)
    parser.add_argument("--venv", type=Path, required=True)
    parser.add_argument("--keep", type=Path, help="a new folder, for the tests and the logs")
    parser.add_argument("--light-gate", action="store_true", help="no repeats or planted bugs")
    given = parser.parse_args()
    python, ours, theirs = given.venv.absolute() / "bin/python", [], []
    runner = {"command": [f"{python}", "-m", "pytest"]}
    repo = {"name": "copy", "runner": "pytest", "pytest": runner}
    config = {"repos": [repo], **(_LIGHT_GATE if given.light_gate else {})}
    print("| Module | probe | CoverUp | Seconds |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary, given.modules.open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            root = (given.keep or Path(temporary)).absolute() / row["module"]
            source = copy_without_tests(given.projects / row["folder"], row["module"], root)
            (root / "covergen.yaml").write_text(json.dumps(config))
            command = ("run", "--generator", "probe", "--file", source)
            before = time.monotonic()
            done = run(root, sys.executable, "-m", "covergen_core", *command)
            seconds = time.monotonic() - before
            (root / "covergen.log").write_text(done.stdout + done.stderr)
            ours.append(measured(root, source, python))
            theirs.append(100 * int(row["covered"]) / int(row["total"]))
            cells = f"{ours[-1]:.1f}% | {theirs[-1]:.1f}% | {seconds:.0f}"
            print(f"| `{row['module']}` | {cells} |", flush=True)
    print(f"| Median | {statistics.median(ours):.1f}% | {statistics.median(theirs):.1f}% | |")


if __name__ == "__main__":
    main()
