import json
import subprocess
import sys

import pytest

from covergen_core.execution.git import git, head
from covergen_core.sweep.state.checkout import fast_forward
from support.history import branched, commit
from support.packages import Packages, by_name, function, good_test
from support.projects import snapshot, write

WRONG = "from a import bad\n\n\ndef test_bad():\n    assert bad(1) == 0\n"


def test_one_token_budget_goes_to_the_most_valuable_targets_of_all_repos(tmp_path):
    layout = {"one": {"a": {"small": 1, "large": 6}}, "two": {"b": {"middle": 3}}}
    layout |= {"three": {"c": {"tiny": 1}}}
    mono = Packages(tmp_path, layout, generator="replay", replay={"dir": "../replies"})
    for name in ("one/a.py.large", "one/a.py.small", "two/b.py.middle", "three/c.py.tiny"):
        usage = json.dumps({"usage": {"input": 600}})
        write(mono.replies, {f"{name}.1.md": "no test", f"{name}.1.json": usage})

    outcome = mono("sweep", "--all", "--max-tokens", 1000)

    assert [each["symbol"] for each in outcome.candidates] == ["large", "middle"]
    assert (outcome.code, outcome.json["tokens"], outcome.json["ceilingHit"]) == (2, 1200, "tokens")
    assert by_name(outcome)["three"]["status"] == "skipped"


def test_a_failure_stops_no_other_repo_and_what_failed_is_not_paid_for_again(tmp_path):
    mono = Packages(
        tmp_path, {"gone": {}, "off": {"z": {"off": 1}}, "one": {"a": {"bad": 2, "ok": 1}}}
    )
    mono.config["repos"][0]["cwd"] = "nowhere"
    mono.config["repos"][1]["sweep"] = False
    mono.configure(segments={"max_per_file": 1})
    write(mono.replies, {"bad": WRONG})

    first = mono("sweep", "--all")
    assert [each["status"] for each in first.json["repos"]] == ["failed", "skipped", "ran"]
    assert (first.statuses, mono.asked()) == (["test_failed"], ["bad"])

    write(mono.root, {"README.md": "A change elsewhere."})
    second = mono("sweep", "--all")
    assert (second.code, mono.asked()) == (0, ["ok"])
    assert "def test_ok" in (mono.root / "one/tests/test_a.py").read_text()
    assert "Skipped 1 target" in by_name(second)["one"]["notes"][0]

    write(mono.root, {"one/a.py": f"{function('bad', 3)}\n\n{function('ok')}"})
    write(mono.replies, {"bad": ""})
    mono("sweep", "--repo", "one")
    assert mono.asked() == ["bad"]


def test_changed_since_keeps_to_changed_lines_and_a_spec_to_its_limit(tmp_path):
    mono = Packages(tmp_path, {"one": {"a": {"old": 1}}, "two": {"b": {"other": 1}}})
    mono.configure(sweep={"pr_max_lines_per_file": 6})
    branched(mono.root, {})
    commit(mono.root, {"one/a.py": "\n\n".join(map(function, ("old", "new", "newer")))})
    write(mono.replies, {name: good_test("a", name) for name in ("new", "newer")})

    repos = by_name(mono("sweep", "--all", "--changed-since", "main"))

    assert (mono.asked(), repos["two"]["status"]) == (["new", "newer"], "skipped")
    assert (mono.root / "one/tests/test_a.py").read_text() == good_test("a", "new")
    assert "pr_max_lines_per_file" in repos["one"]["notes"][0]


@pytest.mark.parametrize(("signal", "code"), [("KILL", -9), ("TERM", 130)])
def test_resume_pays_for_no_reply_twice(tmp_path, forge, signal, code):
    mono = Packages(tmp_path, {"one": {"a": {"first": 2, "last": 1}}})
    forge.adopt(mono.root)
    write(mono.replies, {"last.signal": signal})
    main = "from covergen_core.cli.main import main; main()"
    stopped = subprocess.run([sys.executable, "-c", main, "sweep", "--pr"], cwd=mono.root)
    assert (stopped.returncode, mono.asked(), forge.pulls) == (code, ["first", "last"], [])

    resumed = mono("sweep", "--pr", "--resume")

    assert (resumed.statuses, mono.asked()) == (["accepted", "accepted"], ["last"])
    assert len(forge.pulls) == 1


def test_only_a_clean_checkout_that_is_behind_is_fast_forwarded(tmp_path, forge):
    write(tmp_path / "app", {"a.txt": "1\n"})
    root = forge.adopt(tmp_path / "app")
    forge.advance({"b.txt": "2\n"})
    write(root, {"a.txt": "edited\n"})
    assert not fast_forward(root)
    write(root, {"a.txt": "1\n", "untracked.txt": ""})
    assert fast_forward(root)
    assert head(root) == git(forge.remote, "rev-parse", "main").strip()

    commit(root, {"mine.txt": ""})
    forge.advance({"c.txt": "3\n"})
    before = snapshot(root), head(root)
    assert not fast_forward(root)
    assert (snapshot(root), head(root)) == before
