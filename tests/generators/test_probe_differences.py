"""Old code against new: `run --changed-since`, and `behaviour` in `check`."""

import subprocess
import sys

import pytest

from support.history import branched
from support.projects import Shop, code, write

SOURCE = code("""
    LIMIT = 100


    def parse(text: str) -> int:
        return _whole(text)


    def _whole(text: str) -> int:
        return int(text.rstrip(".") or "0")


    def is_large(total: int) -> bool:
        return total > LIMIT


    def share(total: int, people: int) -> int:
        return total // people
""")
SPEC = code("""
    from shop import is_large, parse, share


    def test_parse():
        assert parse("12") == 12


    def test_is_large():
        assert (is_large(5), is_large(500)) == (False, True)


    def test_share():
        assert share(6, 2) == 3
""")
AT_LEAST = SOURCE.replace("total > LIMIT", "total >= LIMIT")
PIN = "from shop import is_large\n\n\ndef test_limit():\n    assert is_large(100) is True\n"


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path, {"shop.py": SOURCE, "tests/test_shop.py": SPEC})
    branched(shop.root, {})
    return shop


def behaviour(shop, files):
    write(shop.root, files)
    config = shop.root / "covergen.yaml"
    config.write_text(config.read_text() + "mutation: {enabled: false}\n")
    (repo,) = shop("check", "--json").json["repos"]
    return [(f["line"], f["message"]) for f in repo["findings"] if f["kind"] == "behaviour"]


def passes(shop):
    return not subprocess.run([sys.executable, "-Bm", "pytest", "-q"], cwd=shop.root).returncode


def test_probe_pins_a_boundary_and_a_mended_crash_on_covered_lines_once(shop):
    guarded = AT_LEAST.replace("total // people", "total // people if people else 0")
    write(shop.root, {"shop.py": guarded})
    run = ("run", "--generator", "probe", "--changed-since", "main", "--json")

    found = {(c["symbol"], c["status"], c["onOldCode"]) for c in shop(*run).candidates}

    assert found == {("is_large", "accepted", "fails"), ("share", "accepted", "fails")}
    assert "is_large(100)" in shop.text("tests/test_shop.py")
    assert passes(shop)
    assert shop(*run).candidates == []
    write(shop.root, {"shop.py": AT_LEAST})
    assert not passes(shop)


def test_a_model_is_shown_the_diff_and_told_when_its_test_passes_on_the_old_code(shop):
    write(shop.root, {"shop.py": AT_LEAST})
    shop.script("is_large", PIN.replace("100", "101"), PIN)

    (candidate,) = shop("run", "--changed-since", "main", "--json").candidates

    assert (candidate["status"], candidate["onOldCode"]) == ("accepted", "fails")
    assert "-    return total > LIMIT\n+    return total >= LIMIT" in shop.prompt("is_large")
    assert "passes on the old code too" in shop.prompt("is_large", 1)


def test_check_shows_a_changed_constant_and_a_private_helper_through_public_calls(shop):
    source = SOURCE.replace("100", "200").replace('text.rstrip(".")', "text")

    (constant, helper) = behaviour(shop, {"shop.py": source})

    assert constant[0] == 1
    assert constant[1].endswith("gave `True`, and now gives `False`")
    assert helper[0] == 9
    assert helper[1].startswith("`parse(") and "ValueError" in helper[1]


def test_check_shows_a_changed_table_through_a_function_of_another_file(tmp_path):
    table = 'RATES = {"de": 19, "fr": 20}\n'
    user = (
        "from rates import RATES\n\n\ndef rate(country: str):\n    return RATES.get(country, 0)\n"
    )
    spec = 'from tax import rate\n\n\ndef test_rate():\n    assert rate("de") == 19\n'
    shop = Shop(tmp_path, {"rates.py": table, "tax.py": user, "tests/test_tax.py": spec})
    branched(shop.root, {})

    found = behaviour(shop, {"rates.py": table.replace("}", ', "lux": 17}')})

    assert found == [(5, '`rate("lux")` gave `0`, and now gives `17`')]


def test_a_refactoring_and_a_pinned_change_are_no_findings(shop):
    source = AT_LEAST.replace("return total // people", "return divmod(total, people)[0]")

    assert behaviour(shop, {"shop.py": source, "tests/test_limit.py": PIN}) == []


def test_the_run_says_why_probe_left_targets_alone(tmp_path):
    source = "import subprocess\n\n\ndef where():\n    return subprocess.run(['pwd']).returncode\n"
    shop = Shop(tmp_path, {"shell.py": source})

    said = shop("run", "--generator", "probe", "--file", shop.root / "shell.py").out

    assert "wrote no test for 1 target: those that start a process (1)." in said
    assert "`--generator`" in said
