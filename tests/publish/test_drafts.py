import re
import shutil
from dataclasses import replace

import pytest

from covergen_core.api import CovergenError
from covergen_core.execution.git import git, head
from covergen_core.execution.process.spawn import run_host
from covergen_core.execution.state import StateDir
from covergen_core.publish.branch import file_at
from covergen_core.publish.drafts import Proposal, open_draft
from covergen_core.publish.forges import forge_of
from covergen_core.publish.remote import Remote
from support.forge import Forge
from support.history import commit
from support.projects import snapshot, write

REAL_GH = shutil.which("gh")


@pytest.fixture
def forge(tmp_path, monkeypatch):
    return Forge(tmp_path, monkeypatch)


@pytest.fixture
def root(tmp_path, forge):
    write(tmp_path / "top", {"app/run.sh": "old\n", "app/gone.txt": "x\n", "other.txt": "y\n"})
    (tmp_path / "top/app/run.sh").chmod(0o755)
    return forge.adopt(tmp_path / "top") / "app"


def opened(root, **changes):
    files = {"run.sh": b"new\r\n\xff", "gone.txt": None, "t/é [1].txt": b"z\n"}
    proposal = Proposal(base=head(root), files=files, topic="my app", title="T", body="B")
    return open_draft(root, StateDir(root, ".covergen"), replace(proposal, **changes))


def test_a_draft_holds_only_the_change_and_leaves_the_users_work_alone(root, forge, tmp_path):
    write(root, {"staged.txt": "mine\n", "run.sh": "edited\n"})
    git(root, "add", "staged.txt")
    before = snapshot(root), (root.parent / ".git/index").read_bytes(), head(root)

    assert opened(root, labels=["tests"], message="Add").url == "https://forge.invalid/pull/1"

    assert (snapshot(root), (root.parent / ".git/index").read_bytes(), head(root)) == before
    (pull,) = forge.pulls
    assert (pull["draft"], pull["base"], pull["labels"]) == (True, "main", ["tests"])
    assert pull["head"].startswith("covergen/my-app-")
    clone = forge.clone(tmp_path / "clone", pull["head"])
    assert snapshot(clone) == {
        "app/run.sh": b"new\r\n\xff",
        "app/t/é [1].txt": b"z\n",
        "other.txt": b"y\n",
    }
    assert (clone / "app/run.sh").stat().st_mode & 0o100
    assert git(clone, "log", "-1", "--format=%P %s").split() == [head(root), "Add"]
    assert file_at(root, pull["head"], "run.sh") == b"new\r\n\xff"


def test_a_failure_keeps_the_branch_and_body_and_a_repeat_opens_nothing_twice(root, forge):
    forge.set(failing=["create"])
    with pytest.raises(CovergenError, match="502") as failure:
        opened(root)
    branch, body = re.search(r"branch (\S+) and the body (\S+)", failure.value.fix).groups()
    assert git(root, "branch", "--list", branch)
    assert (root / body).read_text() == "B\n"

    forge.set(failing=[])
    assert [opened(root).is_new, opened(root).is_new, len(forge.pulls)] == [True, False, 1]


def test_unpushed_commits_are_not_published_and_a_pushed_branch_is_the_base(root, forge):
    git(root, "switch", "--quiet", "--create", "work")
    commit(root, {"private.txt": "not yet\n"})
    with pytest.raises(CovergenError, match="Push your branch first"):
        opened(root)
    assert "covergen" not in git(forge.remote, "branch")

    git(root, "push", "--quiet", "origin", "work")
    opened(root)
    assert forge.pulls[0]["base"] == "work"


def test_a_long_body_is_cut_and_an_unknown_label_loses_no_draft(root, forge):
    opened(root, body="| é row |\n" * 20_000, footer="the end", labels=["unknown"])
    assert forge.pulls[0]["body"].endswith(
        "| é row |\n\nThe rest did not fit in a pull request.\n\nthe end\n"
    )


def test_gitlab_gets_a_draft_through_glab(root, forge):
    (root / ".gitlab-ci.yml").touch()
    assert [opened(root).is_new, opened(root).is_new] == [True, False]
    assert {call[0] for call in forge.calls} == {"glab"}
    (draft,) = forge_of(Remote.of(root)).drafts()
    assert (draft.state, draft.body, forge.pulls[0]["draft"]) == ("open", "B\n", True)
    forge.set(pulls=[{**forge.pulls[0], "head": f"covergen/{number}"} for number in range(130)])
    assert len({each.branch for each in forge_of(Remote.of(root)).drafts()}) == 130


@pytest.mark.parametrize(
    ("url", "program"),
    [
        ("git@gitlab.invalid:team/app.git", "glab"),
        ("https://me:secret@github.invalid/gitlab/app", "gh"),
        ("ssh://git@code.invalid/gitlab/app", "gh"),
    ],
)
def test_the_host_names_the_forge(root, url, program):
    git(root, "remote", "set-url", "origin", url)
    remote = Remote.of(root)
    assert forge_of(remote).program == program
    assert "secret" not in remote.url


@pytest.mark.parametrize(
    ("url", "program", "address"),
    [
        ("git@github-work:o/r.git", "gh", "https://github.invalid/o/r"),
        ("git@github.com-unknown:o/r.git", "gh", "o/r"),
        ("ssh://git@work:2222/team/sub/app.git", "glab", "https://gitlab.invalid/team/sub/app"),
        ("https://gitlab.invalid/team/app.git", "glab", "https://gitlab.invalid/team/app.git"),
    ],
)
def test_of_two_remotes_the_draft_goes_to_the_one_pushed_to_by_its_real_host(
    root, forge, url, program, address
):
    git(root, "config", f"url.{forge.remote}.insteadOf", url)
    git(root, "remote", "set-url", "origin", url)
    git(root, "remote", "add", "upstream", str(forge.folder / "upstream.git"))

    assert opened(root).is_new

    assert {(call[0], call[-2], call[-1]) for call in forge.calls} == {(program, "--repo", address)}
    creation = forge.calls[-1]
    assert (creation[creation.index("--head") + 1] == address) == (program == "glab")


def test_a_title_closes_no_issue(root, forge):
    opened(root, title="Fixes #12")

    assert forge.pulls[0]["title"] == "Fixes #\N{ZERO WIDTH SPACE}12"


@pytest.mark.needs("gh")
def test_every_flag_given_to_the_stand_in_is_in_the_real_help(root, forge, tmp_path):
    git(root, "remote", "add", "upstream", str(forge.remote))
    opened(root, labels=["tests"])
    forge_of(Remote.of(root)).drafts()
    assert {call[2] for call in forge.calls} == {"list", "create"}
    for _, noun, verb, *words in forge.calls:
        text = run_host([REAL_GH, noun, verb, "--help"], env={"HOME": str(tmp_path)}).stdout
        takes_value = dict(re.findall(r"(?m)^ +(?:-\w, )?(--[\w-]+)( \S)?", text))
        while words:
            words = words[2:] if takes_value[words[0]] else words[1:]
