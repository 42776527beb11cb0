from covergen_core.execution.git import git
from support.forge import Forge
from support.projects import SPEC, Shop, code, snapshot, write

IDLE = "from shop import price\n\n\ndef test_idle():\n    price(20)\n"
WEAK = """
    from shop import label, price

    SEEN = []


    def test_deal_runs():
        price(20, "DEAL")


    def test_deal_runs_too():
        price(30, "DEAL")


    def test_prepares():
        SEEN.append(price(20))


    def test_relies_on_it():
        assert len(SEEN) == 1


    def test_label_runs():
        label("a")
"""


def test_the_draft_removes_only_what_the_suite_was_seen_to_do_without(tmp_path, monkeypatch):
    shop = Shop(tmp_path, {"tests/test_idle.py": IDLE, "tests/test_weak.py": WEAK})
    forge = Forge(tmp_path, monkeypatch)
    forge.adopt(shop.root)
    tree = snapshot(shop.root)

    result = shop("audit", "--pr", "--json")

    (repo,), (pull,) = result.json["repos"], forge.pulls
    stays = {case["case"]: case["staysBecause"] for case in repo["cases"]}
    branch = git(forge.remote, "branch", "--list", "covergen*").strip()
    draft = forge.clone(tmp_path / "draft", branch)
    assert (result.code, repo["prUrl"]) == (0, pull["url"])
    assert "test_idle" in pull["body"]
    assert not (draft / "tests/test_idle.py").exists()
    assert (draft / "tests/test_shop.py").read_text() == code(SPEC)
    assert (draft / "tests/test_weak.py").read_text() == code(WEAK).replace(
        'def test_deal_runs():\n    price(20, "DEAL")\n\n\n', ""
    )
    assert stays["test_deal_runs_too"].endswith("covers shop.py:3")
    assert "test_relies_on_it` fails" in stays["test_prepares"]
    assert stays["test_label_runs"].startswith("it alone ends in an error")
    assert snapshot(shop.root) == tree


def test_no_draft_is_opened_for_a_small_saving_or_from_uncommitted_code(tmp_path, monkeypatch):
    shop = Shop(tmp_path, {"tests/test_idle.py": IDLE})
    forge = Forge(tmp_path, monkeypatch)
    forge.adopt(shop.root)

    small = shop("audit", "--pr", "--min-savings-ms", 600_000)
    write(shop.root, {"tests/test_new.py": IDLE})
    uncommitted = shop("audit", "--pr")

    assert small.code == 0
    assert "under --min-savings-ms" in small.out
    assert uncommitted.code == 1
    assert "tests/test_new.py is not committed" in uncommitted.err
    assert forge.pulls == []
