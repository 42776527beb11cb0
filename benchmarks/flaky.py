"""Offers the gate a good test that fails 30% of the time: python benchmarks/flaky.py [TIMES]

It uses bun, since no other runner starts so quickly. How often a test runs is the core's choice.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from covergen_core.config.load import load_config
from covergen_core.gate.existing.gating import BaselineSource, gate_files
from covergen_core.plugins import Plugins
from covergen_core.repo.repo import Repo
from covergen_core.testing.fixtures import copy_fixture

SPEC = "src/__tests__/double.test.ts"
SOURCE = "export function double(n: number) {\n  return n * 2;\n}\n"
TEST = """import { expect, test } from "bun:test";
import { double } from "../double";

test("doubles", () => {
  expect(double(4)).toBe(Math.random() < 0.3 ? 9 : 8);
});
"""


def main(times: int) -> None:
    plugins = Plugins()
    with tempfile.TemporaryDirectory() as folder:
        root = copy_fixture(plugins.adapter("bun").call("fixture") / "project", Path(folder))
        (root / "src/double.ts").write_text(SOURCE)
        (root / SPEC).write_text(TEST)
        config = load_config(config_file=None, root=root, runner="bun", sources=(), plugins=plugins)
        with Repo(config, config.repos[0], plugins, jobs=1) as repo:
            ledgers = (gate_files(repo, [SPEC], BaselineSource()) for _ in range(times))
            statuses = Counter(v.status for each in ledgers for v in each.verdicts.values())
    print(f"kept {statuses['accepted']} of {times} times: {dict(statuses)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
