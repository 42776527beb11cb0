"""Old code against new, on a project's history: its bug fixes, and its refactorings.

    python benchmarks/fixes.py PROJECT 'TEST COMMAND' [--fixes N] [--refactorings N] [--only SHA]...

PROJECT is a git checkout with its dependencies installed, whose tests are in files of their own.
It is copied, and never changed.

A fix is a commit that says so, and whose tests fail on its parent's code. It is given to `probe`
with the parent's tests, which must pass on both versions. It counts as caught if TEST COMMAND then
passes, and fails once the bug is put back, for another reason than a missing name.

A refactoring is a commit that says so, and changes no test. Each `behaviour` finding on one is
printed, to be read against the commit.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from commands import copy_project, timed
from history import SOURCE, TEST

from covergen_core.execution.git import git

COVERGEN = (sys.executable, "-m", "covergen_core")
FIX = r"(?i)\bfix|\bbug"
LACKS_A_NAME = r"\[build failed\]|ImportError|error\[E|__vi_import_\d+__\.\w+\)? is not a"
REFACTORING = r"(?i)refactor|simplif|clean|tidy|\blint|\bperf|optimi[sz]|moderni[sz]|rewrite"


class History:
    def __init__(self, root: Path, command: str, only: list[str]) -> None:
        self._root, self._command, self._only = root, ["sh", "-c", command], only
        self._head = git(root, "rev-parse", "HEAD").strip()
        self.counts = Counter[str]()

    def fixes(self) -> Iterator[str]:
        for commit, sources, tests in self._commits(FIX):
            if not tests or not (self._only or self._is_a_fix(commit, sources, tests)):
                continue
            self._check_out(commit, old=tests)
            argv = [*COVERGEN, "run", "--generator", "probe", "--changed-since", f"{commit}^"]
            done = timed(argv, self._root, passes=None)
            is_green = not done.code and self._passes()
            git(self._root, "restore", f"--source={commit}^", "--", *sources)
            again = timed(self._command, self._root, passes=None)
            is_failure = bool(again.code) and not re.search(LACKS_A_NAME, again.out + again.err)
            is_caught = is_green and is_failure
            self.counts.update(fixes=1, caught=is_caught)
            said = re.findall(
                r"wrote no test for .*?\)\.|(?<=^- )`.*|Possible bug.*", done.out, re.M
            )
            outcome = "caught" if is_caught else f"MISSED (exit {done.code}) {said}"
            yield f"{self._title(commit)}: {outcome}, {done.seconds:.0f} s"

    def refactorings(self) -> Iterator[str]:
        for commit, _, tests in self._commits(REFACTORING):
            self._check_out(commit)
            if tests or not self._passes():
                continue
            # Planted bugs take most of the time, and have no part in this.
            timed([*COVERGEN, "init", "--generator", "probe"], self._root)
            with (self._root / "covergen.yaml").open("a") as config:
                config.write("mutation: {enabled: false}\n")
            argv = [*COVERGEN, "check", "--json", "--changed-since", f"{commit}^"]
            repos = json.loads(timed(argv, self._root, passes=None).out)["repos"]
            found = [f["message"] for r in repos for f in r["findings"] if f["kind"] == "behaviour"]
            errors = [repo["error"] for repo in repos if repo["error"]]
            self.counts.update(refactorings=not errors, findings=len(found))
            yield "\n    ".join([self._title(commit), *found, *errors])

    def _commits(self, says: str) -> Iterator[tuple[str, list[str], list[str]]]:
        every = git(self._root, "rev-list", "--no-merges", "--min-parents=1", self._head).split()
        for commit in self._only or every:
            if re.search(says, self._title(commit)):
                paths = git(self._root, "diff", "--name-only", "--no-renames", f"{commit}^", commit)
                if sources := [*filter(SOURCE.fullmatch, paths.splitlines())]:
                    yield commit, sources, [*filter(TEST.fullmatch, paths.splitlines())]

    def _is_a_fix(self, commit: str, sources: list[str], tests: list[str]) -> bool:
        trees = (([], True), (sources, False), (tests, True), ([*sources, *tests], True))
        for old, should_pass in trees:
            self._check_out(commit, old)
            if self._passes() != should_pass:
                return False
        return True

    def _check_out(self, commit: str, old: list[str] | None = None) -> None:
        git(self._root, "checkout", "--quiet", "--force", commit)
        git(self._root, "clean", "--quiet", "-fd", "-e", ".venv", "-e", "node_modules")
        if old:
            git(self._root, "restore", f"--source={commit}^", "--staged", "--worktree", "--", *old)

    def _passes(self) -> bool:
        return not timed(self._command, self._root, passes=None).code

    def _title(self, commit: str) -> str:
        return git(self._root, "log", "-1", "--format=%h %s", commit).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("command")
    parser.add_argument("--fixes", type=int, default=0)
    parser.add_argument("--refactorings", type=int, default=0)
    parser.add_argument("--only", action="append", default=[], help="a commit known to qualify")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        copy_project(given.project, root := Path(folder) / given.project.name)
        history = History(root, given.command, given.only)
        for line in islice(history.fixes(), given.fixes):
            print(line, flush=True)
        for line in islice(history.refactorings(), given.refactorings):
            print(line, flush=True)
        print(dict(history.counts))


if __name__ == "__main__":
    main()
