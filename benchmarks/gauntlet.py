"""Offers the gate tests that are known to be bad or good, and counts its mistakes.

    python benchmarks/gauntlet.py [--quick] [--also-cold] [--also-relaid SEED] [--load N]
                                  [--only NAME]... GAUNTLET.yaml...

A gauntlet adds files to a runner's fixture project. Its labels are model-labelled.

    runner: pytest
    files: {PATH: TEXT}             # sources, and specs that are part of the baseline
    candidates:
      - name: not_null
        expect: [weak_assertions]   # the statuses that are right; a good test has [accepted]
        quick: true                 # also run in CI
        spec: PATH
        text: TEXT
        files: {PATH: TEXT}         # a source of its own, so that no other test takes its gain

All candidates of a gauntlet go through one `covergen gate`, the bad ones first.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import yaml
from relayout import relaid

from covergen_core.plugins import Plugins
from covergen_core.testing.fixtures import copy_fixture

_TIME_LIMIT_MS = 20_000
_BUSY_LOOP = "import os, sys\nwhile os.getppid() == int(sys.argv[1]): pass"


@dataclass(frozen=True)
class Candidate:
    name: str
    expect: list[str]
    spec: str
    text: str
    quick: bool = False
    files: dict[str, str] = field(default_factory=dict)

    @property
    def good(self) -> bool:
        return self.expect == ["accepted"]


@dataclass(frozen=True)
class Judged:
    candidate: Candidate
    status: str
    reason: str | None

    @property
    def right(self) -> bool:
        return self.status in self.candidate.expect


def judge(
    file: Path,
    *,
    quick: bool = False,
    only: Collection[str] = (),
    flags: Sequence[str] = (),
    seed: int | None = None,
) -> list[Judged]:
    """With a `seed`, the candidates and the gauntlet's other files are laid out anew first."""
    gauntlet = yaml.safe_load(file.read_text(encoding="utf-8"))
    listed = (Candidate(**entry) for entry in gauntlet["candidates"])
    chosen = [c for c in listed if (c.quick or not quick) and (c.name in only or not only)]
    chosen.sort(key=lambda candidate: candidate.good)
    repo = {"name": file.stem, "runner": gauntlet["runner"]}
    files = {
        **gauntlet.get("files", {}),
        "covergen.yaml": json.dumps({"gate": {"timeout_ms": _TIME_LIMIT_MS}, "repos": [repo]}),
    }
    for candidate in chosen:
        files.update({**candidate.files, candidate.spec: candidate.text})
    if seed is not None:
        files = {path: relaid(path, text, seed) for path, text in files.items()}
    with tempfile.TemporaryDirectory() as folder:
        fixture = Plugins().adapter(gauntlet["runner"]).call("fixture")
        root = copy_fixture(fixture / "project", Path(folder) / "project")
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, encoding="utf-8")
        argv = [sys.executable, "-m", "covergen_core", "gate", "--json", *flags]
        done = subprocess.run(
            [*argv, *(each.spec for each in chosen)], cwd=root, capture_output=True, text=True
        )
    if not done.stdout:
        raise SystemExit(done.stderr)
    verdicts = {each["spec"]: each for each in json.loads(done.stdout)["repos"][0]["candidates"]}
    return [Judged(c, verdicts[c.spec]["status"], verdicts[c.spec]["reason"]) for c in chosen]


def _summary(judged: Sequence[Judged]) -> str:
    good = [each for each in judged if each.candidate.good]
    bad = [each for each in judged if not each.candidate.good]
    kept = sum(each.status == "accepted" for each in bad)
    misnamed = sum(not each.right for each in bad) - kept
    rejected = sum(not each.right for each in good)
    return (
        f"{kept} of {len(bad)} bad kept, {misnamed} with another status, "
        f"{rejected} of {len(good)} good rejected"
    )


def _differences(judged: Sequence[Judged], again: Sequence[Judged], how: str) -> int:
    differing = [(a, b) for a, b in zip(judged, again, strict=True) if a.status != b.status]
    print(f"  {len(differing)} verdicts differ {how}", flush=True)
    for first, other in differing:
        print(f"  {first.candidate.name}: {first.status}, but {other.status} {how}: {other.reason}")
    return len(differing)


@contextmanager
def _busy(count: int) -> Iterator[None]:
    """Each process also ends by itself if this one is killed."""
    with ExitStack() as stack:
        for _ in range(count):
            process = subprocess.Popen([sys.executable, "-c", _BUSY_LOOP, str(os.getpid())])
            stack.enter_context(process)
            stack.callback(process.kill)
        yield


def _mistakes_in(file: Path, given: argparse.Namespace) -> int:
    run = partial(judge, file, quick=given.quick, only=given.only)
    judged = run()
    print(f"{file.stem}: {_summary(judged)}", flush=True)
    wrong = [each for each in judged if not each.right]
    for each in wrong:
        print(f"  {each.candidate.name}: {each.status}: {each.reason}")
    mistakes = len(wrong)
    if given.also_cold:
        mistakes += _differences(judged, run(flags=["--cold"]), "under --cold")
    if given.also_relaid is not None:
        mistakes += _differences(judged, run(seed=given.also_relaid), "when laid out anew")
    return mistakes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("gauntlets", nargs="+", type=Path)
    parser.add_argument("--quick", action="store_true", help="only the part that CI runs")
    parser.add_argument("--also-cold", action="store_true", help="compare with --cold")
    parser.add_argument("--also-relaid", type=int, metavar="SEED", help="compare with a new layout")
    parser.add_argument("--load", type=int, default=0, metavar="N", help="keep N processes busy")
    parser.add_argument("--only", action="append", default=[], metavar="NAME")
    given = parser.parse_args()
    with _busy(given.load):
        mistakes = sum(_mistakes_in(file, given) for file in given.gauntlets)
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main())
