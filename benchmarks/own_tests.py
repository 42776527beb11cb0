"""Takes real projects' own specs out of their suites, and offers them back through `gate`.

    python benchmarks/own_tests.py [--most N] PROJECT...

Each project needs its dependencies installed. A spec that adds no coverage is not counted.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from covergen_core.config.load import load_config
from covergen_core.plugins import Plugins
from covergen_core.repo.repo import Repo

RATIOS = (0.4, 0.6, 0.8)


def specs_with_cases(root: Path) -> list[str]:
    """The smallest first, so that as many as possible still have something to add."""
    plugins = Plugins()
    config = load_config(config_file=None, root=root, runner=None, sources=[], plugins=plugins)
    repo = Repo(config, config.repos[0], plugins)
    holders = {*repo.specs, *(repo.sources if repo.runner.inline_specs else ())}
    sizes = {spec: len(repo.language.cases(repo.document(spec))) for spec in sorted(holders)}
    return sorted(filter(sizes.get, sizes), key=sizes.__getitem__)


def share_killed(verdict: dict[str, Any]) -> float:
    outcomes = [mutant["outcome"] for mutant in verdict["mutants"]]
    return outcomes.count("killed") / (outcomes.count("killed") + outcomes.count("survived"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--most", type=int, help="offer at most this many specs of each project")
    given, shares = parser.parse_args(), []
    for root in map(Path.resolve, given.projects):
        specs = specs_with_cases(root)[: given.most]
        argv = [sys.executable, "-m", "covergen_core", "gate", "--json", *specs]
        done = subprocess.run(argv, cwd=root, stdout=subprocess.PIPE, text=True)
        verdicts = json.loads(done.stdout)["repos"][0]["candidates"] if done.stdout else []
        counted = [each for each in verdicts if each["status"] != "no_coverage_gain"]
        rejected = [each for each in counted if each["status"] != "accepted"]
        print(f"{root.name}: {len(counted) - len(rejected)} of {len(counted)} accepted", flush=True)
        for each in rejected:
            print(f"  {each['spec']}: {each['status']}: {each['reason']}")
        shares += [share_killed(each) for each in counted if each not in rejected]
    for ratio in RATIOS:
        print(f"{sum(s < ratio for s in shares)} of {len(shares)} accepted kill under {ratio:.0%}")


if __name__ == "__main__":
    main()
