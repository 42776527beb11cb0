"""Offers the gate tests that are known to be bad or good, and counts its mistakes.

    python benchmarks/gauntlet.py [--quick] [--also-cold] [--only NAME]... GAUNTLET.yaml...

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
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from covergen_core.plugins import Plugins
from covergen_core.testing.fixtures import copy_fixture

_TIME_LIMIT_MS = 20_000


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
    file: Path, *, quick: bool = False, only: Collection[str] = (), flags: Sequence[str] = ()
) -> list[Judged]:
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("gauntlets", nargs="+", type=Path)
    parser.add_argument("--quick", action="store_true", help="only the part that CI runs")
    parser.add_argument("--also-cold", action="store_true", help="compare with --cold")
    parser.add_argument("--only", action="append", default=[], metavar="NAME")
    given = parser.parse_args()
    mistakes = 0
    for file in given.gauntlets:
        judged = judge(file, quick=given.quick, only=given.only)
        print(f"{file.stem}: {_summary(judged)}", flush=True)
        for each in (each for each in judged if not each.right):
            mistakes += 1
            print(f"  {each.candidate.name}: {each.status}: {each.reason}")
        if given.also_cold:
            cold = judge(file, quick=given.quick, only=given.only, flags=["--cold"])
            differing = [(a, b) for a, b in zip(judged, cold, strict=True) if a.status != b.status]
            mistakes += len(differing)
            print(f"  {len(differing)} verdicts differ under --cold", flush=True)
            for warm, other in differing:
                print(f"  {warm.candidate.name}: {warm.status} warm, {other.status} cold")
    return 1 if mistakes else 0


if __name__ == "__main__":
    sys.exit(main())
