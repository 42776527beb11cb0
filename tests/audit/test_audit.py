import json

import pytest

from support.projects import Shop, snapshot

CHECKS = """
    def same(actual, expected):
        assert actual == expected
"""
SPEC = """
    import pytest
    from checks import same

    from shop import currency, label, price, validate


    def has_a_value(value):
        assert value is not None


    def test_full_price():
        assert price(20) == 20


    def test_full_price_again():
        assert price(20) == 20


    @pytest.mark.parametrize(("total", "due"), [(20, 15), (6, 1)])
    def test_table(total, due):
        assert price(total, "DEAL") == due


    def test_through_another_file():
        same(label("a"), "<a>")


    def test_error():
        with pytest.raises(ValueError, match="needs a name"):
            label("")


    def test_does_not_raise():
        validate(1)


    def test_no_assertion():
        price(20)


    def test_vague_helper():
        has_a_value(label("a"))


    def test_truth():
        assert label("a")


    def test_constant():
        assert True


    def test_swallowed():
        try:
            assert price(20, "DEAL") == 15
        except AssertionError:
            pass


    def test_against_itself():
        first, second = currency(), currency()
        assert first == second


    def test_broken():
        assert price(1) == 2


    @pytest.mark.skip
    def test_skipped():
        pass
"""
SOURCE = """
    def price(total, code=None):
        if code == "DEAL":
            return total - 5
        return total


    def label(name):
        if not name:
            raise ValueError("a label needs a name")
        return f"<{name}>"


    def currency():
        return "EUR"


    def validate(count):
        if count < 0:
            raise ValueError
"""


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    shop = Shop(
        folder,
        {"shop.py": SOURCE, "checks.py": CHECKS, "tests/test_shop.py": SPEC},
        repo={"sources": ["shop.py"]},
    )
    tree = snapshot(shop.root)
    result = shop("audit", "--report", folder / "audit.json", "--html", folder / "audit.html")
    assert snapshot(shop.root) == tree
    assert "test_swallowed" in (folder / "audit.html").read_text()
    (repo,) = json.loads((folder / "audit.json").read_text())["repos"]
    return result, {case["case"]: case for case in repo["cases"]}, repo


def test_good_cases_of_every_shape_keep_and_weak_ones_are_named(audited):
    result, cases, _ = audited

    assert result.code == 0
    assert {name: case["verdict"] for name, case in cases.items()} == {
        "test_full_price": "keeps",
        "test_full_price_again": "redundant",
        "test_table": "keeps",
        "test_through_another_file": "keeps",
        "test_error": "keeps",
        "test_does_not_raise": "keeps",
        "test_no_assertion": "weak_static",
        "test_vague_helper": "weak_static",
        "test_truth": "weak_dynamic",
        "test_constant": "weak_static",
        "test_swallowed": "redundant",
        "test_against_itself": "weak_dynamic",
    }


def test_a_case_that_catches_any_bug_or_alone_covers_a_line_is_not_removable(audited):
    _, cases, _ = audited

    removable = {name for name, case in cases.items() if case["removable"]}
    assert removable == {"test_no_assertion", "test_constant", "test_swallowed"}
    assert cases["test_vague_helper"]["staysBecause"].startswith("it catches")
    assert cases["test_against_itself"]["staysBecause"].endswith("covers shop.py:14")


def test_each_verdict_comes_with_its_evidence_and_cost(audited):
    result, cases, _ = audited

    assert "killed" in {mutant["outcome"] for mutant in cases["test_table"]["mutants"]}
    assert cases["test_table"]["durationMs"] > 0
    assert "weak_static  tests/test_shop.py:37 test_no_assertion" in result.out
    assert "it asserts nothing; it catches 0 of" in result.out


def test_failing_and_skipped_cases_are_left_out(audited):
    *_, repo = audited

    assert [each["case"] for each in repo["leftOut"]] == ["test_broken", "test_skipped"]


def test_a_sound_suite_exits_2_and_a_limit_takes_the_weakest_looking_spec(tmp_path):
    weak = "from shop import price\n\n\ndef test_runs():\n    price(1)\n"
    shop = Shop(tmp_path, {"tests/test_weak.py": weak})

    sound = shop("audit", "tests/test_shop.py", "--json")
    limited = shop("audit", "--limit", 1, "--json")
    source = shop("audit", "shop.py")

    assert (sound.code, sound.json["repos"][0]["counts"]["keeps"]) == (2, 2)
    assert [case["case"] for case in limited.json["repos"][0]["cases"]] == ["test_runs"]
    assert limited.json["repos"][0]["notes"] == ["1 of 2 specs not audited."]
    assert source.code == 1
    assert "runs no case of shop.py" in source.err


def test_a_named_spec_that_is_sound_is_audited_without_the_rest_of_the_suite(tmp_path):
    sound = "from shop import price\n\n\ndef test_price():\n    assert price(20) == 20\n"
    fatal = "import os\n\n\ndef test_ends_the_run():\n    os._exit(3)\n"
    shop = Shop(tmp_path, {"tests/test_price.py": sound, "tests/test_fatal.py": fatal})

    result = shop("audit", "tests/test_price.py")

    assert result.code == 2
    assert "test_fatal" not in result.err
    assert "measuring the suite" not in result.err
