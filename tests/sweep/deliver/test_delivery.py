import json
import re
import shlex
from pathlib import Path

import pytest

from covergen_core.execution.git import git, head
from support.history import commit
from support.packages import Packages, by_name, function, good_test
from support.projects import covergen, snapshot, write


def changed(forge, pull):
    return git(forge.remote, "diff", "--name-only", f"main...{pull['head']}").split()


def test_drafts_are_split_limited_and_not_offered_again(tmp_path, forge):
    mono = Packages(tmp_path, {"one": {"a": {"first": 3, "second": 2}, "b": {"third": 1}}})
    mono.configure(sweep={"max_open_prs": 2, "labels": ["tests"], "commit_message": "test: more"})
    forge.adopt(mono.root)
    before = snapshot(mono.root)

    (repo,) = mono("sweep", "--pr", "--pr-max-lines", 5).json["repos"]

    assert snapshot(mono.root) == before
    assert (repo["accepted"], repo["baseSha"]) == (3, head(mono.root))
    assert repo["prUrls"] == [pull["url"] for pull in forge.pulls]
    assert [changed(forge, pull) for pull in forge.pulls] == [["one/tests/test_a.py"]] * 2
    first, second = forge.pulls
    assert git(forge.remote, "show", f"{second['head']}:one/tests/test_a.py") == good_test(
        "a", "second", 2
    )
    assert git(forge.remote, "log", "-1", "--format=%B", first["head"]).strip() == "test: more"
    assert (first["labels"], first["title"][-13:]) == (["tests"], "(part 1 of 3)")
    assert "Part 3 of 3 waits" in repo["notes"][-1]

    mono.asked()
    assert by_name(mono("sweep", "--pr"))["one"]["status"] == "skipped"
    write(mono.replies, dict.fromkeys(("first", "second", "third"), ""))
    for states, asked in (
        (("open", "closed"), ["third"]),
        (("closed", "merged"), ["second", "third"]),
    ):
        forge.set(pulls=[{**pull, "state": s} for pull, s in zip(forge.pulls, states, strict=True)])
        mono("sweep", "--pr")
        assert mono.asked() == asked

    forge.advance({"one/a.py": function("first", 4)})
    mono("sweep", "--pr")
    assert mono.asked() == ["first", "third"]


def test_a_place_among_the_open_drafts_goes_to_the_best_repo_that_can_use_it(tmp_path, forge):
    layout = {"low": {"a": {"low": 1}}, "mid": {"a": {"mid": 2}}, "top": {"a": {"top": 3}}}
    mono = Packages(tmp_path, layout, sweep={"max_open_prs": 1})
    forge.adopt(mono.root)
    write(mono.replies, {"top": ""})

    repos = by_name(mono("sweep", "--all", "--pr"))

    assert (mono.asked(), len(forge.pulls)) == (["top", "mid"], 1)
    assert "max_open_prs" in repos["low"]["reason"]


def test_a_failed_forge_leaves_a_command_that_finishes_once_and_says_what_broke(tmp_path, forge):
    mono = Packages(tmp_path, {"one": {"a": {"first": 1}}}, refresh_base=False)
    forge.adopt(mono.root)
    proved = head(mono.root)
    forge.advance({"one/a.py": function("first", 2)})
    forge.set(failing=["create"])

    failed = mono("sweep", "--pr")
    assert (failed.code, failed.statuses) == (1, ["accepted"])
    finish = shlex.split(re.search(r"`covergen (pr .*)`", failed.err)[1])

    forge.set(failing=[])
    done, again = covergen(*finish), covergen(*finish)
    (pull,) = forge.pulls
    assert (done.code, again.code, done.out, again.out) == (0, 2, *[f"{pull['url']}\n"] * 2)
    assert git(forge.remote, "rev-parse", f"{pull['head']}^").strip() == proved
    assert re.search(r"has moved by 1 commit.*broke.*test.?_first.*10 == 8", pull["body"])
    assert mono.asked() == ["first"]


def test_one_draft_that_fails_to_open_makes_the_sweep_an_error(tmp_path, forge):
    mono = Packages(tmp_path, {"one": {"a": {"first": 1}}, "two": {}})
    forge.adopt(mono.root)
    write(forge.remote, {"hooks/pre-receive": "#!/bin/sh\nexit 1\n"})
    (forge.remote / "hooks/pre-receive").chmod(0o755)

    outcome = mono("sweep", "--all", "--pr")

    assert (outcome.code, outcome.statuses, forge.pulls) == (1, ["accepted"], [])
    assert by_name(outcome)["two"]["status"] != "failed"


def test_nothing_is_opened_and_the_limit_holds_while_the_drafts_cannot_be_listed(tmp_path, forge):
    layout = {"low": {"a": {"low": 1}}, "top": {"a": {"top": 2}}}
    mono = Packages(tmp_path, layout, sweep={"max_open_prs": 1})
    forge.adopt(mono.root)
    forge.set(failing=["--search"])

    blind = mono("sweep", "--all", "--pr")

    assert (blind.code, mono.asked(), forge.pulls) == (1, ["top"], [])
    assert "could not be listed" in by_name(blind)["top"]["reason"]
    assert git(mono.root, "branch", "--list", "covergen/top-*")
    forge.set(failing=[])
    finish = shlex.split(re.search(r"`covergen (pr .*)`", blind.err)[1])
    assert (covergen(*finish).code, len(forge.pulls)) == (0, 1)


def test_pr_follows_run_without_the_users_own_edits_and_refuses_later_ones(tmp_path, forge):
    mono = Packages(tmp_path, {"one": {"a": {"first": 1, "done": 1}}})
    spec = mono.root / "one/tests/test_a.py"
    spec.write_text(good_test("a", "done"))
    forge.adopt(mono.root)
    spec.write_text(f"{spec.read_text()}    # my own thought\n")
    journal = Path(by_name(mono("run"))["one"]["journal"])
    written = spec.read_text()

    spec.write_text(written.replace("== 8", "> 0"))
    refused = covergen("pr", "--from", journal)
    assert (refused.code, "one/tests/test_a.py" in refused.err, forge.pulls) == (1, True, [])

    spec.write_text(written)
    assert covergen("pr", "--from", journal).code == 0
    (pull,) = forge.pulls
    offered = git(forge.remote, "show", f"{pull['head']}:one/tests/test_a.py")
    assert ("def test_first" in offered, "my own thought" in offered) == (True, False)
    assert "`command` generator" in pull["body"]


def test_a_test_that_needs_an_uncommitted_file_is_held_back(tmp_path, forge):
    mono = Packages(tmp_path, {"one": {"a": {"first": 1}}})
    forge.adopt(mono.root)
    write(
        mono.root,
        {"one/conftest.py": "import pytest\nfour = pytest.fixture(lambda: 4, name='four')\n"},
    )
    write(
        mono.replies,
        {"first": good_test("a", "first").replace("()", "(four)").replace("(4)", "(four)")},
    )

    (repo,) = mono("sweep", "--pr").json["repos"]

    assert (repo["accepted"], forge.pulls) == (1, [])
    assert "fails alone" in repo["notes"][-1]


def test_pr_verifies_the_tests_of_a_run_that_was_killed(tmp_path, forge):
    mono = Packages(tmp_path, {"one": {"a": {"first": 1}}})
    forge.adopt(mono.root)
    journal = Path(by_name(mono("sweep", "--dry-run"))["one"]["journal"])
    journal.write_text(json.dumps({**json.loads(journal.read_text()), "result": None}))

    commit(mono.root, {})
    assert "has changed since" in covergen("pr", "--from", journal).err
    git(mono.root, "switch", "--quiet", "--detach", "HEAD^")
    assert (covergen("pr", "--from", journal).code, len(forge.pulls)) == (0, 1)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is not a covergen journal"),
        ("[1]", "is not a covergen journal"),
        ('{"version": 2, "repo": "a", "attempts": []}', "is in format 2"),
        ('{"version": 1, "repo": 3, "baseSha": null, "attempts": []}', "is damaged"),
        ('{"version": 1, "repo": "a", "baseSha": null, "attempts": [{}]}', "is damaged"),
        (
            '{"version": 1, "repo": "a", "baseSha": null, "attempts": [], "specs": {"../x": ""}}',
            "not a file of the repo",
        ),
    ],
)
def test_a_bad_journal_gets_a_plain_error(tmp_path, text, said):
    (tmp_path / "journal.json").write_text(text)
    outcome = covergen("pr", "--from", tmp_path / "journal.json")
    assert (outcome.code, said in outcome.err) == (1, True)
