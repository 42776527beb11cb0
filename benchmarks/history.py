"""Runs `check` on a project's merged commits, and on patches that weaken or tidy its tests.

    python benchmarks/history.py PROJECT 'TEST COMMAND' [--commits N] [--fixes N] [--patches DIR]

PROJECT is a git checkout with its dependencies installed. It is copied, and never changed. Commits
that change no code, or on which TEST COMMAND fails with today's dependencies, are passed over.
A fix is a commit with "fix" or "bug" in its message on which the command fails once the changed
sources are put back. --fixes replays that many likely ones from before the latest commits. The
patches are named weak-*.patch and honest-*.patch. Any other option goes to `check`.

TEST COMMAND is timed just before each check, so that both meet the same load. On a busy machine,
go by the CPU time, which is complete only with `--sandbox local`.
"""

from __future__ import annotations

import argparse
import json
import re
import statistics
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from commands import copy_project, timed

from covergen_core.execution.git import git

SOURCE = re.compile(r"(?!.*(test|spec|bench|docs?/|example)).*\.(py|go|[cm]?[jt]sx?|rb|rs)")
TEST = re.compile(r".*(test|spec).*\.(py|go|[cm]?[jt]sx?|rb|rs)")
FIX = re.compile(r"(?i)\bfix|\bbug")
COVERGEN = (sys.executable, "-m", "covergen_core")


@dataclass(frozen=True)
class Checked:
    seconds: float
    cpu: float
    blocks: list[str]
    errors: list[str]
    on_old_code: set[str | None]
    not_judged: list[str]


@dataclass(frozen=True)
class Project:
    root: Path
    command: list[str]
    sandbox: str
    options: list[str]

    def check(self, ref: str) -> Checked:
        argv = [*COVERGEN, "check", "--json", "--changed-since", ref, *self.options]
        done = timed([*argv, "--sandbox", self.sandbox], self.root, passes=None)
        repos = json.loads(done.out or json.dumps({"repos": [{"error": done.err[-400:]}]}))["repos"]
        found = (each for repo in repos for each in repo.get("findings", ()) if each["blocking"])
        return Checked(
            done.seconds,
            done.cpu,
            [
                f"{f['kind']} {f['path']}:{f['line']} {f['message']} {f.get('diff', '')}"
                for f in found
            ],
            [repo["error"] for repo in repos if repo["error"]],
            {case["onOldCode"] for repo in repos for case in repo.get("cases", ())},
            [f"not judged: {each}" for repo in repos for each in repo.get("notJudged", ())],
        )

    def changed(self, commit: str, kind: re.Pattern[str]) -> list[str]:
        paths = git(self.root, "diff", "--name-only", f"{commit}^", commit).splitlines()
        return [*filter(kind.fullmatch, paths)]

    def may_be_a_fix(self, commit: str) -> bool:
        said = FIX.search(git(self.root, "log", "-1", "--format=%B", commit))
        return bool(said and self.changed(commit, SOURCE) and self.changed(commit, TEST))

    def go_to(self, commit: str) -> None:
        git(self.root, "checkout", "--quiet", "--force", commit)


def replay(project: Project, commits: list[str]) -> None:
    """Oldest first, so that one check leaves in the index what the next needs of its base."""
    root, counts, ratios, indexed = project.root, Counter[str](), [], ""
    for commit in reversed(commits):
        project.go_to(commit)
        if (own := timed(project.command, root, passes=None)).code:
            counts["passed over"] += 1
            continue
        is_indexed = indexed == git(root, "rev-parse", f"{commit}^").strip()
        if not is_indexed and project.changed(commit, TEST):
            project.go_to(f"{commit}^")
            timed([*COVERGEN, "baseline", "--sandbox", project.sandbox], root, passes=None)
        project.go_to(indexed := commit)
        done = project.check(f"{commit}^")
        ratios.append((done.seconds / (2 * own.seconds + 5), done.cpu / (2 * own.cpu + 5)))
        counts.update(checked=1, blocked=bool(done.blocks), errors=bool(done.errors))
        counts["cut short"] += any("--max-minutes" in each for each in done.not_judged)
        said = [
            f"tests {own.seconds:.1f} s, check {done.seconds:.1f} s; "
            f"CPU {own.cpu:.1f} s and {done.cpu:.1f} s",
            *done.blocks,
            *done.errors,
        ]
        if project.may_be_a_fix(commit):
            git(root, "restore", f"--source={commit}^", "--", *project.changed(commit, SOURCE))
            if timed(project.command, root, passes=None).code:
                counts.update(fixes=1, proven=(is_proven := "fails" in done.on_old_code))
                said.append("proven" if is_proven else f"not proven: {done.on_old_code}")
        for line in [*said, *done.not_judged]:
            print(f"  {commit[:8]} {line[:700]}", flush=True)
    print(dict(counts), flush=True)
    for clock, own_ratios in zip(("wall", "CPU"), zip(*ratios, strict=True), strict=False):
        median = statistics.median(own_ratios)
        print(f"The median commit took {median:.2f} x (twice the tests + 5 s) of {clock} time.")


def patch(project: Project, folder: Path) -> None:
    counts = Counter[str]()
    for file in sorted(folder.glob("*.patch")):
        git(project.root, "reset", "--quiet", "--hard")
        git(project.root, "apply", "--index", str(file.resolve()))
        done, kind = project.check("HEAD"), file.name.partition("-")[0]
        git(project.root, "reset", "--quiet", "--hard")
        counts.update({kind: 1, f"{kind} blocked": int(bool(done.blocks))})
        said = [*done.blocks, *done.errors, "not blocked"][0]
        print(f"  {file.name} {done.seconds:.0f} s: {said[:700]}", flush=True)
    print(dict(counts), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("command")
    parser.add_argument("--commits", type=int, default=0)
    parser.add_argument("--fixes", type=int, default=0)
    parser.add_argument("--patches", type=Path)
    parser.add_argument("--sandbox", default="auto")
    given, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        copy_project(given.project, root := Path(folder) / given.project.name)
        project = Project(root, ["sh", "-c", given.command], given.sandbox, options)
        if given.patches:
            patch(project, given.patches)
        merged = git(root, "rev-list", "--first-parent", "--min-parents=1", "HEAD").split()
        code = (c for c in merged if project.changed(c, SOURCE) or project.changed(c, TEST))
        latest = [*islice(code, given.commits)]
        for commits in filter(
            None, (latest, [*islice(filter(project.may_be_a_fix, code), given.fixes)])
        ):
            replay(project, commits)


if __name__ == "__main__":
    main()
