"""What `run` does for a test once it is accepted, and how it describes it."""

import json
import re

import pytest

from support.history import branched
from support.projects import GOOD, SOURCE, Shop, code, write

FEE = """
    def fee(weight):
        if weight > 10:
            return weight * 3
        return weight + 7
"""
LOOSE = "from post import fee\n\n\ndef test_fee():\n    assert [fee(50), fee(1)] == [150, 8]\n"
TIGHT = LOOSE + "\n\ndef test_edge():\n    assert [fee(10), fee(11)] == [17, 33]\n"


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path, {"post.py": FEE}, mutation={"max_mutants": 20})


def test_the_missed_bugs_go_back_and_the_stronger_reply_is_kept(shop):
    shop.script("fee", LOOSE, TIGHT)

    done = shop("run", "--symbol", "fee", "--json")

    (kept,) = done.candidates
    assert "+ if weight >= 10:" in shop.prompt("fee", 1)
    assert (kept["rounds"], kept["cases"]) == (2, ["test_fee", "test_edge"])
    assert "survived" not in {each["outcome"] for each in kept["mutants"]}


@pytest.mark.parametrize("worse", [LOOSE.replace("150", "151"), "UNREACHABLE: it is as good"])
def test_a_failed_attempt_loses_nothing_and_the_body_says_what_is_missed(shop, tmp_path, worse):
    shop.script("fee", LOOSE + "\n\ndef test_wrong():\n    assert fee(0) == 0\n", worse)

    done = shop("run", "--file", shop.root / "post.py", "--report", tmp_path / "a.json")

    assert "test_wrong" in shop.prompt("fee", 1).rpartition("could not be kept")[2]
    assert shop.text("tests/test_post.py") == LOOSE
    assert "- `test_fee`\n- Dropped test\\_wrong" in done.out
    assert "# post.py:2\n- if weight > 10:\n+ if weight >= 10:" in done.out
    score = json.loads((tmp_path / "a.json").read_text())["repos"][0]["fileScore"]
    assert score["before"]["killed"] == 0 < score["after"]["killed"] < score["after"]["tried"]
    assert "the suite caught **0%" in done.out


def test_the_first_reply_is_kept_where_the_stronger_one_breaks_another_test(tmp_path):
    other = "import post\n\n\ndef test_name():\n    assert post.NAME == 'post'\n"
    files = {"post.py": code(FEE) + '\n\nNAME = "post"\n', "tests/test_zone.py": other}
    shop = Shop(tmp_path, files, mutation={"max_mutants": 20})
    leak = "    import post\n\n    post.NAME = 'other'\n"
    shop.script("fee", LOOSE, TIGHT + leak)

    (kept,) = shop("run", "--symbol", "fee", "--json").candidates

    assert (kept["status"], kept["rounds"], kept["cases"]) == ("accepted", 2, ["test_fee"])


def test_each_dropped_case_has_its_own_reason_and_only_the_targets_bugs_go_back(tmp_path):
    files = {
        "post.py": "from tax import tax\n\n\ndef fee(weight):\n    return tax(weight * 3) + 1\n",
        "tax.py": "def tax(n):\n    if n > 100:\n        n -= 1\n    return n * 2\n",
    }
    cases = {"fee": "fee(1) == 7", "low": "fee(0) == 111", "odd": "fee(None) == 0"}
    reply = "".join(f"\n\ndef test_{name}():\n    assert {it}\n" for name, it in cases.items())
    shop = Shop(tmp_path, files)
    shop.script("fee", "from post import fee\n" + reply)

    shop("run", "--symbol", "fee")

    asked = shop.prompt("fee", 1).rpartition("That test is accepted")[2]
    assert re.search(r"- test_low: .*1 == 111.*\n- test_odd: .*TypeError", asked)
    assert "100" not in asked


def test_a_later_target_sees_the_accepted_helpers_and_only_the_lines_left(tmp_path):
    source = """
        def _rate(weight):
            return weight * 3


        def fee(weight):
            return _rate(weight) + extra(weight)


        def extra(weight):
            if weight > 10:
                return 20
            return 7
    """
    shop = Shop(tmp_path, {"post.py": source, "site_map.py": "from post import extra, fee\n"})
    helper = "from post import extra, fee\n\n\ndef parcel(n):\n    return n + 1\n\n\n"
    shop.script("fee", helper + "def test_fee():\n    assert fee(parcel(1)) == 13\n")
    shop.script("extra", helper + "def test_extra():\n    assert extra(parcel(10)) == 20\n")

    done = shop("run", "--file", shop.root / "post.py", "--json")

    assert [each["symbol"] for each in done.candidates] == ["fee", "extra"]
    assert ">>>     return weight * 3" in shop.prompt("fee")
    later = shop.prompt("extra")
    assert "def parcel(n):\n    return n + 1" in later
    assert re.findall(r">>> +(\w.*)", later) == ["return 20"]
    assert shop.text("tests/test_post.py").count("def parcel") == 1


def test_no_further_reply_is_asked_for_when_it_is_turned_off(tmp_path):
    shop = Shop(tmp_path, {"post.py": FEE}, gate={"confirm_runs": 0, "strengthen_rounds": 0})
    shop.script("fee", LOOSE, TIGHT)

    assert [each["rounds"] for each in shop("run", "--symbol", "fee", "--json").candidates] == [1]


def test_targets_keep_to_symbols_or_changed_lines_and_what_is_left_out_is_said(tmp_path):
    shop = Shop(tmp_path, {"post.py": FEE}, segments={"max_per_file": 1})
    branched(shop.root, {})
    write(shop.root, {"shop.py": code(SOURCE).replace("- 5", "- 6")})

    def symbols(*arguments):
        return [
            p["symbol"] for p in shop("run", "--show-prompt", "--json", *arguments).json["prompts"]
        ]

    assert sorted(symbols("--symbol", "label", "fee")) == ["fee", "label"]
    assert symbols("--changed-since", "main") == ["price"]
    assert (
        "Did you mean `label`?"
        in shop("run", "--symbol", "lable", "--file", shop.root / "shop.py").err
    )
    body = shop("run", "--limit", "1").out
    assert "`--limit` left out: 1." in body


def test_a_prompt_shows_the_closest_case_and_the_route_and_a_model_may_ask_for_more(tmp_path):
    files = {
        "urls.py": 'from shop import price\n\nROUTES = {"price/": price}\n',
        "site_map.py": 'import urls\n\nMOUNTS = {"/api/v2/": urls.ROUTES}\n',
        "rates.toml": "[spring]\ndeal = 5\n",
        "tests/test_shop.py": None,
        "tests/test_till.py": """
            import urls


            def basket():
                return 20


            def test_the_till():
                assert urls.ROUTES["price/"](basket()) == 20
        """,
    }
    shop = Shop(tmp_path, files)
    branched(shop.root, {})
    write(shop.root, {"draft.toml": "deal = 99\n"})
    shop.script("price", 'NEED: rates.toml, draft.toml, "deal = "', GOOD)

    assert shop("run", "--symbol", "price", "--json").statuses == ["accepted"]

    assert "def test_the_till" in shop.prompt("price")
    assert '"price/": price' in shop.prompt("price")
    assert '"/api/v2/"' in shop.prompt("price")
    assert '"deal = " in `rates.toml`:\n\n```python\n[spring]\ndeal' in shop.prompt("price", 1)
    assert "99" not in shop.prompt("price", 1)


def test_a_long_function_is_one_target_unless_it_was_recorded_in_parts(tmp_path):
    long = "def fee(n):\n" + "".join(f"    if n == {n}:\n        return {n}\n" for n in range(60))
    shop = Shop(tmp_path, {"post.py": long}, generator="replay", replay={"dir": "../recorded"})

    def targets():
        return len(shop("run", "--symbol", "fee", "--show-prompt", "--json").json["prompts"])

    assert targets() == 1
    write(tmp_path, {"recorded/post.py.fee@51.1.md": LOOSE})
    assert targets() == 3


def test_no_case_is_dropped_for_checking_just_one_of_a_long_functions_outputs(tmp_path):
    source = "def fill(form):\n" + "".join(f"    form.f{n} = {n + 2}\n" for n in range(40))
    checks = (
        f"\n\ndef test_f{n}():\n    fill(form := Mock())\n    assert form.f{n} == {n + 2}\n"
        for n in range(0, 40, 7)
    )
    shop = Shop(tmp_path, {"forms.py": source}, gate={"confirm_runs": 0, "strengthen_rounds": 0})
    shop.script(
        "fill", "from unittest.mock import Mock\nfrom forms import fill\n" + "".join(checks)
    )

    (kept,) = shop("run", "--symbol", "fill", "--json").candidates

    assert len(kept["cases"]) == 6


VIEW = """
    import functools

    def view(code, state):
        if not all([code, state]):
            return functools.partial(print, "Both are required.")
        return functools.partial(print, "Welcome")
"""


def test_twin_cases_are_proven_by_a_text_in_a_result_that_cannot_be_changed_whole(tmp_path):
    shop = Shop(tmp_path, {"post.py": VIEW}, gate={"confirm_runs": 0, "strengthen_rounds": 0})
    twins = (
        f'def test_{name}():\n    assert view({given}).args == ("Both are required.",)\n'
        for name, given in (("no_code", '"", "b"'), ("no_state", '"a", ""'))
    )
    shop.script("view", "\n\n".join(["from post import view\n", *twins]))

    (kept,) = shop("run", "--symbol", "view", "--json").candidates

    assert kept["cases"] == ["test_no_code", "test_no_state"]
