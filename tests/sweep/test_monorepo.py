import re
import sys

import pytest
import yaml

from covergen_core.execution.git import git
from covergen_core.execution.process.spawn import run_host
from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.packages import by_name
from support.projects import covergen, snapshot, write

PACKAGES = {
    "apps/web": ("vitest", "shippingCents", ["node_modules/.bin/vitest", "run"]),
    "apps/store": ("rspec", "discounted", ["rspec"]),
    "crates/till": ("cargo", "redeem", ["cargo", "test", "--offline"]),
    "services/billing": ("pytest", "format_price", [sys.executable, "-m", "pytest"]),
    "services/orders": ("go", "Split", ["go", "test", "./..."]),
}
NOT_OURS = {"vendor/dep": "go", "examples/demo": "pytest", "generated/sdk": "rspec"}
REPLIER = 'cat "$1/$COVERGEN_SOURCE.${COVERGEN_SYMBOL##*.}" 2> /dev/null || true'


@pytest.mark.needs("node", "npm", "go", "cargo", "ruby", "rspec")
def test_five_languages_go_from_init_to_drafts_that_pass_in_a_fresh_clone(tmp_path, forge):
    root, replies = tmp_path / "mono", tmp_path / "replies"
    for folder, (runner, symbol, _) in PACKAGES.items():
        copy_fixture(FIXTURES / runner / "project", root / folder)
        source = yaml.safe_load((FIXTURES / runner / "kit.yaml").read_text())["source"]
        reply = (FIXTURES / runner / "kit/good.txt").read_bytes()
        write(replies, {f"{folder}/{source}.{symbol}": reply})
    for folder, runner in NOT_OURS.items():
        copy_fixture(FIXTURES / runner / "project", root / folder)

    assert covergen("init", "--root", root, "--generator", "command").code == 0
    config = yaml.safe_load((root / "covergen.yaml").read_text())
    found = {repo["cwd"]: repo["runner"] for repo in config["repos"]}
    assert found == {folder: runner for folder, (runner, *_) in PACKAGES.items()}
    config |= {
        "command": {"argv": ["sh", "-c", REPLIER, "replier", str(replies)]},
        "gate": {"k": 1, "confirm_runs": 0},
        "mutation": {"max_mutants": 2},
    }
    write(root, {"covergen.yaml": yaml.safe_dump(config)})
    forge.adopt(root)
    before = git(root, "status", "--porcelain", "--branch"), snapshot(root / "crates")

    outcome = covergen("sweep", "--all", "--pr", "--jobs", 1, "--root", root, "--json")

    repos = by_name(outcome)
    assert {name: len(repo["prUrls"]) for name, repo in repos.items()} == {
        folder.partition("/")[2]: 1 for folder in PACKAGES
    }, outcome.err
    assert outcome.code == 0
    assert (git(root, "status", "--porcelain", "--branch"), snapshot(root / "crates")) == before
    for folder, (_, _, suite) in PACKAGES.items():
        repo = repos[folder.partition("/")[2]]
        (pull,) = (each for each in forge.pulls if each["url"] == repo["prUrl"])
        assert pull["draft"]
        assert "Written by the `command` generator" in pull["body"]
        clone = forge.clone(tmp_path / "clones" / folder, pull["head"])
        spec = repo["acceptedSpecs"][0]["spec"]
        assert git(clone, "diff", "--name-only", "origin/main").split() == [spec]
        assert not re.search("covergen", (clone / spec).read_text(), re.IGNORECASE)
        if (root / folder / "node_modules").is_dir():
            (clone / folder / "node_modules").symlink_to(root / folder / "node_modules")
        done = run_host(suite, cwd=clone / folder, timeout=600)
        assert done.ok, done.output
