"""Today's code finishes the work that the release began."""

import json

import pytest
from release.stored_files import INTERRUPTED_RUN, STORED, restore

from covergen_core.execution.git import git
from support.forge import Forge
from support.projects import covergen

pytestmark = pytest.mark.slow

SPEC = "tests/test_shop.py"
STATUSES = {
    "price": "accepted",
    "label": "test_failed",
    "tax": "tautological",
    "postage": "accepted",
}


@pytest.fixture
def forge(root, monkeypatch):
    forge = Forge(root.parent, monkeypatch)
    git(root, "remote", "add", "origin", str(forge.remote))
    git(root, "push", "--quiet", "--set-upstream", "origin", "main")
    return forge


def stored(name):
    return json.loads((STORED / name).read_text())


def proved_spec(journal="finished-journal.json"):
    """It is in Latin-1 with CRLF line endings, so the journal holds it with escapes."""
    return stored(journal)["result"]["files"][SPEC].encode("utf-8", "surrogateescape")


def open_draft(root, journal):
    (root / SPEC).write_bytes(proved_spec(journal))  # The release left its tests in the tree.
    return covergen("pr", "--from", restore(journal, root), "--json")


def pushed_spec(forge):
    (branch,) = git(forge.remote, "branch", "--list", "covergen/*").split()
    return (forge.clone(forge.folder / "draft", branch) / SPEC).read_bytes()


def statuses(outcome):
    assert outcome.code == 0, outcome.err
    return {each["symbol"]: each["status"] for each in outcome.candidates}


def asked(root):
    log = root.parent / "replies/asked"
    return log.read_text().split() if log.exists() else []


def assert_holds(now, then):
    """`now` has all that `then` has, and may have more keys. Durations differ from run to run."""
    if isinstance(then, dict):
        for key in then.keys() - {"durationMs"}:
            assert_holds(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == then


def test_a_finished_journal_becomes_a_draft_with_all_its_evidence(root, forge):
    outcome = open_draft(root, "finished-journal.json")

    assert (statuses(outcome), len(forge.pulls), asked(root)) == (STATUSES, 1, [])
    assert pushed_spec(forge) == proved_spec()
    assert b"caf\xe9 gives no discount.\r\n" in proved_spec()
    (now,), (then,) = outcome.json["repos"], stored("run.json")["repos"]
    for candidate in then["candidates"]:
        candidate["generator"] = "replay"
    for key in ("candidates", "acceptedSpecs", "coverage", "mutation", "rejected", "baseSha"):
        assert_holds(now[key], then[key])
    assert now["tokens"] == 4 * 820


def test_the_journal_of_a_hardening_run_becomes_a_draft(root, forge):
    outcome = open_draft(root, "hardened-journal.json")

    assert (statuses(outcome), len(forge.pulls)) == ({"price": "accepted"}, 1)
    assert pushed_spec(forge) == proved_spec("hardened-journal.json")


def test_an_interrupted_sweep_resumes_and_asks_only_for_the_reply_that_it_lacks(root):
    restore("interrupted-journal.json", root, root / INTERRUPTED_RUN / "shop.json")
    (root / INTERRUPTED_RUN / "unfinished").touch()
    (root / ".covergen/.gitignore").write_text("*\n")

    outcome = covergen("sweep", "--resume", "--json")

    assert (statuses(outcome), asked(root)) == (STATUSES, ["postage"])
    assert (root / SPEC).read_bytes() == proved_spec()


def test_the_reports_of_shards_merge(root):
    reports = [restore(f"shard-{index}.json", root) for index in (1, 2)]

    outcome = covergen("merge", *reports, "--json")

    assert (statuses(outcome), asked(root)) == (STATUSES, [])
    assert (root / SPEC).read_bytes() == proved_spec()


def test_a_recording_replays(root):
    (root.parent / "recording").symlink_to(STORED / "recording")

    outcome = covergen("run", "--generator", "replay", "--json")

    assert (statuses(outcome), asked(root)) == (STATUSES, [])
    assert (root / SPEC).read_bytes() == proved_spec()
