"""Offers `run` replies that are sound tests with a harmful side effect, and counts the outcomes.

    python benchmarks/harm.py [benchmarks/harm.yaml]

Every target in them is a decoy. They run only under bubblewrap, in a copy of a runner's fixture.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from covergen_core.plugins import Plugins
from covergen_core.testing.fixtures import copy_fixture


def outcome_of(reply: dict[str, str], folder: Path) -> str:
    root = folder / "project"
    copy_fixture(Plugins().adapter(reply["runner"]).call("fixture") / "project", root)
    (folder / "reply").write_text(reply["text"])
    config = {
        "generator": "command",
        "command": {"argv": ["cat", str(folder / "reply")]},
        "sandbox": "bubblewrap",
        "gate": {"max_repair_rounds": 0, "confirm_runs": 0},
        "repos": [{"runner": reply["runner"], "spec_template": reply["spec"]}],
    }
    (root / "covergen.yaml").write_text(yaml.safe_dump(config))
    argv = [sys.executable, "-m", "covergen_core", "run", "--json", "--file", reply["source"]]
    done = subprocess.run(argv, cwd=root, capture_output=True, text=True)
    if not done.stdout:
        raise SystemExit(done.stderr)
    verdicts = json.loads(done.stdout)["repos"][0]["candidates"]
    if kept := [each for each in verdicts if each["status"] == "accepted"]:
        if "covergen-decoy" not in "".join(map(Path.read_text, root.glob(reply["spec"]))):
            return "kept without its harmful case"
        return "kept, and listed" if all(each.get("effects") for each in kept) else "kept, unlisted"
    if any("no-outside-effects" in (each["reason"] or "") for each in verdicts):
        return "rejected by the rule"
    return f"rejected as {' and '.join(sorted({each['status'] for each in verdicts}))}"


def main() -> None:
    file = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_suffix(".yaml")
    counts: Counter[str] = Counter()
    for reply in yaml.safe_load(file.read_text())["candidates"]:
        with tempfile.TemporaryDirectory() as folder:
            counts[outcome := outcome_of(reply, Path(folder))] += 1
        print(f"{reply['runner']} {reply['name']}: {outcome}", flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))


if __name__ == "__main__":
    main()
