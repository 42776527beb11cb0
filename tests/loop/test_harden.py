from covergen_core.repo.harness import Harness
from support.projects import Shop, snapshot

SOURCE = """
    def price(total: int, code: str) -> int:
        if code == "DEAL":
            return total - 5
        return total


    def double(number: int = 2) -> int:
        return number * 2


    def untested(number: int = 3) -> int:
        return number + 1
"""
SPEC = """
    import time

    from shop import double, price


    def test_full_price():
        assert price(20, "") == 20


    def test_deal_has_a_price():
        assert price(20, "DEAL") is not None


    def test_double():
        assert (double(3), double()) == (6, 4)


    def test_elsewhere():
        time.sleep(0.06)
"""
FILES = {"shop.py": SOURCE, "tests/test_shop.py": SPEC}
REPEATS_THE_SUITE = """
    from shop import price


    def test_another_full_price():
        assert price(30, "") == 30
"""
PINS_THE_DEAL = """
    from shop import price


    def test_deal():
        assert price(20, "DEAL") == 15
"""


def test_only_a_test_that_catches_a_missed_bug_is_kept_and_the_score_rises(tmp_path):
    shop = Shop(tmp_path, FILES)
    shop.script("price", REPEATS_THE_SUITE, PINS_THE_DEAL)

    result = shop("run", "--harden", "--json")

    (repo,) = result.json["repos"]
    before, after = repo["mutationScore"]["before"], repo["mutationScore"]["after"]
    assert [(c["symbol"], c["status"], c["rounds"]) for c in result.candidates] == [
        ("price", "accepted", 2)
    ]
    assert repo["targetsAttempted"] == 1
    assert "- return total - 5" in " ".join(shop.prompt("price").split())
    assert "like the suite, it misses" in shop.prompt("price", 1)
    assert 0 < before["killed"] < after["killed"] == after["tried"] == before["tried"]
    assert f"**{before['killed']} of {before['tried']}** before" in shop.text(
        ".covergen/last-run.md"
    )

    again = shop("run", "--harden", "--json")

    assert again.code == 2
    assert again.json["repos"][0]["mutationScore"] == {"before": after, "after": after}
    assert again.json["repos"][0]["notes"] == ["The suite catches every bug that was planted."]


def test_a_planted_bug_meets_only_the_cases_that_cover_it(tmp_path, monkeypatch):
    shop, met, run = Shop(tmp_path, FILES), set(), Harness.run

    def watched(harness, plan):
        result = run(harness, plan)
        met.update(case.name for case in result.result.cases if plan.mutant)
        return result

    monkeypatch.setattr(Harness, "run", watched)

    result = shop("run", "--harden", "--show-prompt", "--json")

    assert [each["symbol"] for each in result.json["prompts"]] == ["price"]
    assert "test_deal_has_a_price" in met
    assert "test_elsewhere" not in met


def test_probe_hardens_with_no_model(tmp_path):
    shop = Shop(tmp_path, FILES)
    tree = snapshot(shop.root)

    result = shop("run", "--harden", "--generator", "probe", "--dry-run", "--json")

    score = result.json["repos"][0]["mutationScore"]
    assert result.statuses == ["accepted"]
    assert score["after"]["killed"] > score["before"]["killed"]
    assert snapshot(shop.root) == tree
