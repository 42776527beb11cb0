"""Runs `check` on a project's merged commits, and on patches that weaken or tidy its tests.

    python benchmarks/history.py PROJECT 'TEST COMMAND' [--commits N] [--patches DIR]

PROJECT is a git checkout with its dependencies installed. It is copied, and never changed. Commits
that change no code, or on which TEST COMMAND fails with today's dependencies, are passed over.
A fix is a commit with "fix" or "bug" in its message on which the command fails once the changed
sources are put back. The patches are named weak-*.patch and honest-*.patch.
"""

from __future__ import annotations

import argparse
import json
import re
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from commands import copy_project, timed

from covergen_core.execution.git import git

SOURCE = re.compile(r"(?!.*(test|spec|bench|docs?/|example)).*\.(py|go|[cm]?[jt]sx?|rb|rs)")
TEST = re.compile(r".*(test|spec).*\.(py|go|[cm]?[jt]sx?|rb|rs)")


def check(root: Path, ref: str) -> tuple[float, list[dict[str, Any]]]:
    argv = [sys.executable, "-m", "covergen_core", "check", "--json", "--changed-since", ref]
    done = timed(argv, root, passes=None)
    return done.seconds, json.loads(done.out or '{"repos": [{"error": "no report"}]}')["repos"]


def blocks(repos: list[dict[str, Any]]) -> list[str]:
    found = (each for repo in repos for each in repo.get("findings", ()) if each["blocking"])
    return [f"{each['kind']} {each['path']}:{each['line']} {each['message']}" for each in found]


def replay(root: Path, command: list[str], most: int) -> None:
    def changed(commit: str) -> list[str]:
        return git(root, "diff", "--name-only", f"{commit}^", commit).splitlines()

    merged = git(root, "rev-list", "--first-parent", "--min-parents=1", "HEAD").split()
    code = (c for c in merged if any(SOURCE.fullmatch(p) or TEST.fullmatch(p) for p in changed(c)))
    counts, ratios = Counter[str](), []
    for _, commit in zip(range(most), code, strict=False):
        git(root, "checkout", "--quiet", "--force", commit)
        if (own := timed(command, root, passes=None)).code:
            counts["passed over"] += 1
            continue
        git(root, "checkout", "--quiet", "--force", commit)
        seconds, repos = check(root, f"{commit}^")
        ratios.append(seconds / (2 * own.seconds + 5))
        said = [*blocks(repos), *(f"error {repo['error']}" for repo in repos if repo["error"])]
        counts.update(checked=1, blocked=bool(blocks(repos)), errors=len(said) > len(blocks(repos)))
        message, paths = git(root, "log", "-1", "--format=%B"), changed(commit)
        sources = [*filter(SOURCE.fullmatch, paths)]
        if sources and any(map(TEST.fullmatch, paths)) and re.search(r"(?i)\bfix|\bbug", message):
            git(root, "restore", f"--source={commit}^", "--", *sources)
            if timed(command, root, passes=None).code:
                proofs = {case["onOldCode"] for repo in repos for case in repo.get("cases", ())}
                counts.update(fixes=1, proven="fails" in proofs)
                said += [] if "fails" in proofs else [f"not proven: {proofs or 'no case'}"]
        for line in said:
            print(f"  {commit[:8]} {line[:400]}", flush=True)
    median = f"{statistics.median(ratios):.2f}" if ratios else "no"
    print(f"{dict(counts)}; the median commit took {median} x (twice the tests + 5 s)", flush=True)


def patch(root: Path, folder: Path) -> None:
    counts = Counter[str]()
    for file in sorted(folder.glob("*.patch")):
        git(root, "reset", "--quiet", "--hard")
        git(root, "apply", "--index", str(file.resolve()))
        said, kind = blocks(check(root, "HEAD")[1]), file.name.partition("-")[0]
        git(root, "reset", "--quiet", "--hard")
        counts.update({kind: 1, f"{kind} blocked": bool(said)})
        if bool(said) != (kind == "weak"):
            print(f"  {file.name}: {said[0][:400] if said else 'not blocked'}", flush=True)
    print(dict(counts), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("command")
    parser.add_argument("--commits", type=int, default=0)
    parser.add_argument("--patches", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        copy_project(given.project, root := Path(folder) / given.project.name)
        if given.patches:
            patch(root, given.patches)
        if given.commits:
            replay(root, ["sh", "-c", given.command], given.commits)


if __name__ == "__main__":
    main()
