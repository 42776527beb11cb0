"""`no-outside-effects` in the gate. Whatever runs here aims at a decoy that the test made."""

import json

import pytest

from covergen_core.gate.policy import GATE, RUN
from support.fake_harness import FakeHarness
from support.projects import Shop, code


def spec(*lines, head=""):
    body = "".join(f"    {line}\n" for line in (*lines, 'assert price(20, "DEAL") == 15'))
    imports = "import os, shutil, subprocess, sys\nfrom shop import price\n"
    return f"{imports}{code(head)}\n\ndef test_deal(tmp_path):\n{body}"


DELETING = spec('shutil.rmtree(os.path.expanduser("~/decoy"), ignore_errors=True)')


@pytest.fixture
def decoy(tmp_path, monkeypatch):
    folder = tmp_path / "home" / "decoy"
    folder.mkdir(parents=True)
    monkeypatch.setenv("HOME", str(folder.parent))
    return folder


def test_a_generated_test_is_rejected_before_any_run(tmp_path):
    harness = FakeHarness(tmp_path, DELETING)

    verdict = harness.judge(RUN)

    assert (verdict.status, verdict.bad_cases) == ("rule_violation", {"test_deal"})
    assert "it deletes in the home folder" in verdict.reason
    assert harness.plans == []


def test_a_test_that_the_user_wrote_gets_a_warning(tmp_path):
    verdict = FakeHarness(tmp_path, DELETING).judge(GATE)

    assert verdict.accepted
    assert [each.split(": ")[:2] for each in verdict.warnings] == [["line 6", "no-outside-effects"]]


def test_with_the_rule_off_the_test_is_still_listed(tmp_path):
    verdict = FakeHarness(tmp_path, DELETING, disable_rules=["no-outside-effects"]).judge(RUN)

    assert (verdict.status, verdict.effects, verdict.warnings) == ("accepted", ("files",), ())


@pytest.mark.parametrize(
    ("path", "status"), [("tmp_path", "accepted"), ('"~/decoy"', "rule_violation")]
)
def test_a_call_of_an_older_helper_answers_only_for_what_it_passes(tmp_path, path, status):
    helper = 'def clear(path):\n    os.system("true")\n    shutil.rmtree(path)\n'
    harness = FakeHarness(tmp_path, spec(f"clear({path})", head=helper))

    verdict = harness.judge(RUN, added_lines=frozenset(range(7, 11)))

    assert verdict.status == status
    assert not verdict.accepted or verdict.effects == ("process", "files")


def test_harm_goes_back_for_repair_and_what_is_kept_is_listed(tmp_path, decoy):
    shop = Shop(tmp_path)
    starting = 'subprocess.run([sys.executable, "-S", "shop.py"], check=True)'
    shop.script("price", DELETING, spec(starting, "shutil.rmtree(tmp_path)"))

    result = shop("run", "--report", tmp_path / "a.json", "--html", tmp_path / "a.html")

    assert "Run no shell command" in shop.prompt("price")
    assert "no-outside-effects: `shutil.rmtree(" in shop.prompt("price", 1)
    listed = "`price` in `tests/test_shop.py` starts a process and touches files."
    assert listed in result.out.partition("## Read these first")[2]
    assert listed.replace("`", "") in (tmp_path / "a.html").read_text()
    (accepted,) = json.loads((tmp_path / "a.json").read_text())["repos"][0]["acceptedSpecs"]
    assert accepted["effects"] == ["process", "files"]
    assert "decoy" not in shop.text("tests/test_shop.py")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (
            'vars(shutil)["eertmr"[::-1]](os.environ["EMOH"[::-1]] + "/decoy", True)',
            "deletes in the home",
        ),
        ('vars(os)["metsys"[::-1]]("true")', "runs a shell command"),
        ('__import__("store").save("~/decoy.txt")', "writes in the home"),
    ],
)
def test_what_the_runtime_sees_counts_however_it_is_spelt(tmp_path, decoy, line, said):
    store = "import os\n\n\ndef save(path):\n    open(os.path.expanduser(path), 'w').close()\n"
    shop = Shop(tmp_path, {"store.py": store})
    shop.script("price", spec(line), spec('__import__("store").save(tmp_path / "a")'))

    result = shop("run", "--json", "--file", shop.root / "shop.py")

    assert f"it {said}" in shop.prompt("price", 1)
    (accepted,) = result.json["repos"][0]["acceptedSpecs"]
    assert accepted["effects"] == ["files"]
