import subprocess

import pytest

from support.projects import GOOD, SPEC, Shop, code, snapshot, write


def case(body, head=""):
    lines = "\n".join(f"    {line}" for line in body.split("\n"))
    return f"from shop import *\n{head}\n\n\ndef test_it():\n{lines}\n"


DEAL = 'assert price(20, "DEAL") == 15'
REJECTED = {
    "syntax": ("build_failed", "def test_it(:\n"),
    "missing_import": ("build_failed", case(DEAL, "import not_installed")),
    "wrong": ("test_failed", case('assert price(20, "DEAL") == 14')),
    "early_exit": ("test_failed", case(f"{DEAL}\nos._exit(0)", "import os")),
    "skipped": ("rule_violation", case(f"pytest.skip()\n{DEAL}", "import pytest")),
    "once": ("flaky", case(f'os.mkdir(os.path.expanduser("~/mark"))\n{DEAL}', "import os")),
    "litter": ("pollutes", case(f'open("left.txt", "w").close()\n{DEAL}')),
    "edits_source": (
        "pollutes",
        case(f'with open("shop.py", "a") as file:\n    file.write("#")\n{DEAL}'),
    ),
    "covered": ("no_coverage_gain", case("assert price(3) == 3")),
    "no_assertion": ("tautological", case('price(20, "DEAL")')),
    "not_null": ("weak_assertions", case('assert price(20, "DEAL") is not None')),
    "itself": ("tautological", case('assert price(20, "DEAL") == price(20, "DEAL")')),
    "any_error": (
        "weak_assertions",
        case('with pytest.raises(Exception):\n    label("")', "import pytest"),
    ),
    "source_text": (
        "weak_assertions",
        case('price(20, "DEAL")\nassert "total - 5" in open("shop.py").read()'),
    ),
}


def test_each_kind_of_bad_test_gets_its_status_and_the_tree_is_left_alone(tmp_path):
    shop = Shop(tmp_path)
    specs = {f"tests/test_{name}.py": text for name, (_, text) in REJECTED.items()}
    write(shop.root, {**specs, "tests/test_good.py": GOOD, "tests/test_again.py": GOOD})
    before = snapshot(shop.root)

    result = shop("gate", *specs, "tests/test_good.py", "tests/test_again.py", "--json")

    got = dict(zip([*REJECTED, "good", "again"], result.statuses, strict=True))
    wanted = {name: status for name, (status, _) in REJECTED.items()}
    assert got == {**wanted, "good": "accepted", "again": "no_coverage_gain"}
    assert result.code == 2
    assert result.candidates[-2]["newLines"] == {"shop.py": [3]}
    assert snapshot(shop.root) == before


def test_state_that_breaks_an_existing_test_costs_the_culprit_its_place_and_no_other(tmp_path):
    result = Shop(tmp_path).gate(
        {
            "tests/test_z_leak.py": case(f'SETTINGS["currency"] = "USD"\n{DEAL}'),
            "tests/test_deal.py": GOOD,
        }
    )

    assert result.statuses == ["pollutes", "accepted"]
    assert "test_currency" in result.candidates[0]["reason"]


def test_a_new_test_that_breaks_another_new_test_is_blamed_and_its_victim_is_kept(tmp_path):
    shop = Shop(tmp_path, {"tests/test_shop.py": None}, gate={"confirm_runs": 4})

    result = shop.gate(
        {
            "tests/test_z_victim.py": case('assert currency() == "EUR"'),
            "tests/test_m_label.py": case('assert label("a") == "<a>"'),
            "tests/test_a_leak.py": case(f'SETTINGS["currency"] = "USD"\n{DEAL}'),
        }
    )

    assert result.statuses == ["accepted", "accepted", "pollutes"]


def test_a_run_that_ends_early_at_times_is_laid_at_the_right_door(tmp_path):
    exits = case(f"{DEAL}\nif time.timezone < 0:\n    os._exit(0)", "import os, time")

    result = Shop(tmp_path).gate(
        {"tests/test_exit.py": exits, "tests/test_label.py": case('assert label("a") == "<a>"')}
    )

    assert result.statuses == ["flaky", "accepted"]


def test_a_test_that_depends_on_the_time_zone_fails_its_confirmation(tmp_path):
    zoned = case(f"{DEAL}\nassert time.timezone == 0", "import time")
    result = Shop(tmp_path, repo={"env": {}}).gate({"tests/test_zone.py": zoned})

    assert result.statuses == ["flaky"]


def test_cases_that_already_fail_are_listed_and_blamed_on_nobody(tmp_path):
    shop = Shop(tmp_path, {"tests/test_old.py": "def test_old():\n    assert 1 == 2\n"})

    result = shop.gate({"tests/test_deal.py": GOOD})

    assert (result.code, result.statuses) == (0, ["accepted"])
    assert result.json["repos"][0]["alreadyFailing"] == ["tests/test_old.py > test_old"]


def test_validate_blames_only_what_the_new_test_broke(tmp_path):
    shop = Shop(tmp_path, repo={"validate": [["sh", "-c", "! grep -rn --include='*.py' TODO ."]]})
    write(shop.root, {"tests/test_shop.py": code(SPEC) + "# TODO\n"})

    result = shop.gate({"tests/test_todo.py": code(GOOD) + "# TODO\n", "tests/test_deal.py": GOOD})

    assert result.statuses == ["validate_failed", "accepted"]


def test_a_validate_command_that_is_missing_is_an_error_and_no_verdict(tmp_path):
    result = Shop(tmp_path, repo={"validate": [["no-such-linter"]]}).gate(
        {"tests/test_deal.py": GOOD}
    )

    assert (result.code, result.statuses) == (1, ["error"])


def test_a_weak_test_is_not_accepted_because_its_mutants_ran_out_of_time(tmp_path):
    slow = case('time.sleep(0.3)\nassert price(20, "DEAL")', "import time")
    shop = Shop(
        tmp_path, mutation={"timeout_ms": 100}, repo={"allow_no_mutants": True}, gate={"k": 1}
    )

    result = shop.gate({"tests/test_slow.py": slow})

    assert result.statuses == ["weak_assertions"]


def test_with_mutation_off_the_shape_of_the_assertions_stands_in(tmp_path):
    shop = Shop(tmp_path, mutation={"enabled": False})

    result = shop.gate(
        {"tests/test_a.py": case('price(20, "DEAL")\nassert True'), "tests/test_b.py": GOOD}
    )

    assert result.statuses == ["tautological", "accepted"]
    assert result.candidates[1]["mutants"] == []


def test_helpers_that_other_specs_need_stay_in_the_baseline(tmp_path):
    lender = code(GOOD) + "\n\ndef twenty():\n    return 20\n"
    user = "from test_lender import twenty\n\n\ndef test_twenty():\n    assert twenty() == 20\n"

    result = Shop(tmp_path, {"tests/test_user.py": user}).gate({"tests/test_lender.py": lender})

    assert result.statuses == ["accepted"]
    assert result.json["repos"][0]["alreadyFailing"] == []


def test_fast_with_a_given_report_never_runs_an_unrelated_spec(tmp_path):
    shop = Shop(tmp_path, {"tests/test_other.py": "import os\n\nos._exit(7)\n"})
    report = tmp_path / "lcov.info"
    report.write_text("SF:shop.py\nDA:1,1\nDA:2,1\nDA:3,0\nDA:4,1\nend_of_record\n")

    result = shop.gate({"tests/test_deal.py": GOOD}, "--fast", "--coverage", report)

    assert result.statuses == ["accepted"]
    assert result.json["repos"][0]["fast"] is True


def test_fast_runs_a_spec_that_inherits_all_of_its_cases(tmp_path):
    base = f"from shop import *\n\n\nclass Deals:\n    def test_it(self):\n        {DEAL}\n"
    spec = "from deals import Deals\n\n\nclass TestDeals(Deals):\n    pass\n"

    result = Shop(tmp_path, {"tests/deals.py": base}).gate({"tests/test_deal.py": spec}, "--fast")

    assert result.statuses == ["accepted"]


@pytest.mark.parametrize(
    ("gain", "regression"), [("line", "no_coverage_gain"), ("optional", "accepted")]
)
def test_changed_since_judges_each_added_case_on_its_own(tmp_path, gain, regression):
    shop = Shop(tmp_path)
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "start"]):
        subprocess.run(["git", *command], cwd=shop.root, check=True)
    added = """

        def test_weak():
            assert price(9, "DEAL") is not None


        def test_deal():
            assert price(20, "DEAL") == 15


        def test_regression():
            assert price(7, "OTHER") == 7
    """
    write(shop.root, {"tests/test_shop.py": f"{code(SPEC)}\n\n{code(added)}"})

    result = shop("gate", "--changed-since", "HEAD", "--gain", gain, "--json")

    assert {each["case"]: each["status"] for each in result.candidates} == {
        "test_weak": "weak_assertions",
        "test_deal": "accepted",
        "test_regression": regression,
    }


def test_a_test_that_draws_random_numbers_must_pass_more_runs(tmp_path):
    def runs(name, text):
        shop = Shop(tmp_path / name, gate={"confirm_runs": 1})
        write(shop.root, {"tests/test_deal.py": text})
        result = shop("gate", "tests/test_deal.py", "--log-level", "debug")
        assert result.code == 0
        return result.err.count(" run: ")

    drawing = case(f"random.Random(1).random()\n{DEAL}", "import random")
    assert runs("drawing", drawing) > runs("plain", case(DEAL))


def test_a_changed_spec_with_no_case_is_never_a_silent_pass(tmp_path):
    shop = Shop(tmp_path, {"tests/test_commented.py": "LIMIT = 1\n"})
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "start"]):
        subprocess.run(["git", *command], cwd=shop.root, check=True)
    made = f"from shop import price\n\ndef deal():\n    {DEAL}\n\nglobals()['test_deal'] = deal\n"
    files = {
        "tests/test_made.py": made,
        "tests/test_misnamed.py": GOOD.replace("test_deal", "check_deal"),
        "tests/test_data.py": "CODES = ['DEAL']\n",
        "tests/test_commented.py": "LIMIT = 1  # of one\n",
    }
    write(shop.root, files)

    result = shop("gate", "--changed-since", "HEAD", "--json")

    assert [(each["spec"], each["status"]) for each in result.candidates] == [
        ("tests/test_made.py", "accepted"),
        ("tests/test_misnamed.py", "test_failed"),
    ]
    assert result.code == 2
    assert "tests/test_data.py: no case was found" in result.err
    assert "test_commented" not in result.err
