"""Asks mutmut whether `run --harden` raises a Python module's mutation score.

    python benchmarks/harden.py PROJECT SOURCE SPEC --python ENV/bin/python

SOURCE and its SPEC are relative to PROJECT, which is copied and never changed. ENV holds the
project's test dependencies, pytest, coverage and mutmut 3. Exits 1 unless the score rises.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CAUGHT = ("killed", "timeout", "segfault")


def mutmut_score(project: Path, source: str, specs: list[str], python: Path) -> tuple[int, int]:
    counts = mutmut_counts(project, source, specs, python)
    return sum(counts[outcome] for outcome in CAUGHT), counts["total"]


def mutmut_counts(project: Path, source: str, specs: list[str], python: Path) -> dict[str, int]:
    """In a copy of its own, so that no result is cached and covergen sees none of its files."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder) / "project"
        shutil.copytree(project, root, symlinks=True, ignore=shutil.ignore_patterns(".venv"))
        settings = {
            "source_paths": [source.split("/")[0]],
            "only_mutate": [source],
            "also_copy": sorted({spec.split("/")[0] for spec in specs}),
            "pytest_add_cli_args_test_selection": specs,
        }
        with (root / "pyproject.toml").open("a") as stream:
            stream.write("\n[tool.mutmut]\n")
            stream.writelines(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
        for command in ("run", "export-cicd-stats"):
            argv = [python.with_name("mutmut"), command]
            done = subprocess.run(argv, cwd=root, capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"mutmut {command} failed:\n{(done.stdout + done.stderr)[-3000:]}")
        return json.loads((root / "mutants" / "mutmut-cicd-stats.json").read_text())


def harden(root: Path, source: str, python: Path, generator: str) -> dict:
    repo = {
        "name": "project",
        "runner": "pytest",
        "sources": [source],
        "pytest": {"command": [str(python), "-m", "pytest"]},
        "env": {"PYTHONPATH": os.pathsep.join(["src", "."])},
    }
    (root / "covergen.yaml").write_text(json.dumps({"generator": generator, "repos": [repo]}))
    argv = [sys.executable, "-m", "covergen_core", "run", "--harden", "--fast", "--json"]
    done = subprocess.run([*argv, "--file", source], cwd=root, stdout=subprocess.PIPE, text=True)
    if done.returncode not in (0, 2):
        sys.exit("covergen failed.")
    return json.loads(done.stdout)["repos"][0]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("source")
    parser.add_argument("spec")
    parser.add_argument("--python", type=Path, default=Path(sys.executable))
    parser.add_argument("--generator", default="probe")
    given = parser.parse_args()
    python = given.python.absolute()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(given.project, Path(folder) / "project", symlinks=True))
        result = harden(root, given.source, python, given.generator)
        if not result["accepted"]:
            sys.exit("No test was accepted, so the score cannot have risen.")
        specs = sorted({given.spec, *(each["spec"] for each in result["acceptedSpecs"])})
        before = mutmut_score(given.project, given.source, [given.spec], python)
        after = mutmut_score(root, given.source, specs, python)
    own = result["mutationScore"]
    print(f"{result['accepted']} of {result['targetsAttempted']} targets got a test")
    print("covergen: {killed} of {tried} before,".format(**own["before"]), end=" ")
    print("{killed} of {tried} after".format(**own["after"]))
    print("mutmut:   {} of {} before, {} of {} after".format(*before, *after))
    return 0 if after[0] > before[0] else 1


if __name__ == "__main__":
    sys.exit(main())
