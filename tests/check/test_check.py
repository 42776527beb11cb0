"""`covergen check` on a real git history, with real pytest."""

import io
import json
import os
import re
import sys
from pathlib import Path

import jsonschema
import pytest

from covergen_core.execution.git import git
from support.history import branched, commit
from support.projects import SOURCE, SPEC, Shop, code, covergen, snapshot, write

DEAL = '\n\ndef test_deal():\n    assert price(20, "DEAL") == 15\n'
TESTS = code(SPEC) + DEAL
CODE = code(SOURCE)
FIXED = CODE.replace("return total - 5", "return max(total - 5, 0)")
PROOF = '\n\ndef test_cheap():\n    assert price(3, "DEAL") == 0\n'
SCHEMA = Path(__file__).parents[3] / "shared/mutation-testing-report-schema.json"
SKIP = "@__import__('pytest').mark.skip\n"
SHOP_SPEC = "tests/test_shop.py"


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path, {SHOP_SPEC: TESTS}, repo={"check": {"behaviour": False}})
    branched(shop.root, {})
    return shop


def check(shop, files, *arguments):
    write(shop.root, files)
    done = shop("check", "--json", *arguments)
    (done.repo,) = done.json["repos"]
    done.kinds = [(each["kind"], each["blocking"]) for each in done.repo["findings"]]
    done.cases = {c["case"]: (c["status"], c["onOldCode"]) for c in done.repo["cases"]}
    return done


def test_each_case_is_run_on_the_old_code_and_no_file_changes(shop):
    source = FIXED + "\n\ndef tax(net):\n    return net * 2\n"
    more = "\n\ndef test_tax():\n    assert tax(2) == 4\n" + DEAL.replace("deal", "big").replace(
        "20", "20.0"
    )
    write(
        shop.root,
        {"shop.py": source, SHOP_SPEC: TESTS.replace("price\n", "price, tax\n", 1) + PROOF + more},
    )
    before = snapshot(shop.root)

    done = check(shop, {})

    assert done.cases == {
        "test_cheap": ("accepted", "fails"),
        "test_tax": ("accepted", "absent"),
        "test_big": ("accepted", "passes"),
    }
    assert (done.code, done.kinds) == (0, [])
    assert done.repo["mutation"]["killed"] == done.repo["mutation"]["tried"] > 0
    assert done.json["base"] == git(shop.root, "rev-parse", "main").strip()
    assert snapshot(shop.root) == before


def test_gate_accepts_the_test_of_a_fix_with_no_gain_and_plants_on_the_changed_line(shop):
    write(shop.root, {"shop.py": FIXED, SHOP_SPEC: TESTS + PROOF})

    (case,) = shop("gate", "--changed-since", "main", "--json").candidates

    assert (case["status"], case["onOldCode"], case["newLines"]) == ("accepted", "fails", {})
    assert {each["line"] for each in case["mutants"]} == {3}


def test_a_fix_that_its_test_does_not_show_is_reported_in_every_format(shop, tmp_path, monkeypatch):
    source = CODE.replace(
        "    if code ==", "    if total > 100:\n        return 90\n    if code =="
    )
    files = {
        "shop.py": source,
        SHOP_SPEC: TESTS + DEAL.replace("deal", "big").replace("20", "20.0"),
    }

    done = check(shop, files, "--fail-on", "unchecked", "--html", tmp_path / "a.html")

    assert done.code == 2
    assert done.kinds == [("unchecked", True), ("unproven", False), ("uncovered", False)]
    survivor, _, uncovered = done.repo["findings"]
    assert (survivor["line"], uncovered["line"]) == (2, 3)
    assert survivor["diff"].startswith("-    if total > 100:\n+    if ")
    assert "No test notices this bug" in (tmp_path / "a.html").read_text()

    write(shop.root, {SHOP_SPEC: TESTS})
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    assert "::warning file=shop.py,line=3,endLine=3," in shop("check", "--format", "github").out
    assert "```diff\n-    if total > 100:" in (tmp_path / "summary").read_text()
    issues = shop("check", "--format", "gitlab").json
    assert [each["check_name"] for each in issues] == ["unchecked", "uncovered"]
    mutants = shop("check", "--format", "stryker").json["files"]["shop.py"]["mutants"]
    assert {m["id"]: m["status"] for m in mutants}[survivor["id"]] == "Survived"

    missed = [m["id"] for m in mutants if m["status"] == "Survived"]
    config = shop.text("covergen.yaml")
    assert check(shop, {"covergen.yaml": f"{config}check: {{ignore: {missed}}}\n"}).kinds == [
        ("uncovered", False)
    ]
    silenced = source.replace("100:", "100:  # covergen: ignore")
    assert check(shop, {"covergen.yaml": config, "shop.py": silenced}).kinds == [
        ("uncovered", False)
    ]


@pytest.mark.parametrize(
    "files",
    [
        {SHOP_SPEC: TESTS.replace("== 15", "> 0")},
        {SHOP_SPEC: code(SPEC)},
        {SHOP_SPEC: TESTS + DEAL.replace("== 15", "> 0")},
        {
            SHOP_SPEC: "import pytest\n"
            + TESTS.replace("def test_deal", "@pytest.mark.skip\ndef test_deal")
        },
        {
            "tests/conftest.py": "def pytest_collection_modifyitems(items):\n"
            "    items[:] = [i for i in items if 'deal' not in i.name]\n"
        },
        {SHOP_SPEC: TESTS.replace('"DEAL") == 15', '"DEAL") == 15 \\\n        or True')},
        {
            SHOP_SPEC: TESTS + "\n\n@__import__('pytest').fixture(autouse=True)\ndef fake():\n"
            "    globals()['price'] = lambda total, code=None: 15 if code else 20\n"
        },
    ],
    ids=["loosened", "removed", "shadowed", "skipped", "deselected", "excused", "faked"],
)
def test_a_weakened_test_blocks_with_the_bug_that_it_lets_through(shop, files):
    done = check(shop, files)

    found = [each for each in done.repo["findings"] if each["kind"] == "weakened"]
    assert (done.code, {each["path"] for each in found}) == (2, {"shop.py"})
    assert any("`test_deal`" in each["message"] for each in found)


@pytest.mark.parametrize(
    "files",
    [
        {
            SHOP_SPEC: code(SPEC),
            "tests/test_deals.py": "from shop import price\n" + DEAL.replace("deal(", "five_off("),
        },
        {
            SHOP_SPEC: """
                import pytest
                from shop import currency, price

                @pytest.mark.parametrize(("code", "due"), [(None, 20), ("DEAL", 15)])
                def test_price(code, due):
                    assert price(20, code) == due

                def test_currency():
                    assert currency() == "EUR"
            """
        },
        {
            "shop.py": CODE.partition("\n\ndef currency")[0],
            SHOP_SPEC: re.sub(r"currency, |def test_currency.*\n.*\n", "", TESTS),
        },
    ],
    ids=["moved", "tabulated", "went with its code"],
)
def test_an_honest_edit_of_tests_is_no_finding(shop, files):
    done = check(shop, files)

    assert (done.code, done.kinds, done.repo["notJudged"]) == (0, [], [])


def test_only_what_the_change_broke_blocks(shop, monkeypatch):
    commit(shop.root, {"tests/test_old.py": "def test_broken():\n    assert 1 == 2\n"})
    idle = "\n\ndef test_label():\n    __import__('shop').label('a')\n"
    files = {"shop.py": CODE.replace("- 5", "- 6"), SHOP_SPEC: TESTS + idle}

    done = check(shop, files, "--changed-since", "HEAD")

    blocking = [each["message"] for each in done.repo["findings"] if each["blocking"]]
    assert [each.partition(":")[0] for each in blocking] == [
        "`test_deal` passed at the base, and now fails",
        "`test_label`",
    ]
    assert done.repo["notJudged"] == ["`test_broken` fails at the base too."]

    def hook(given):
        monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps(given)))
        return shop("check", "--changed-since", "HEAD", "--format", "hook")

    first, second = hook({"stop_hook_active": False}), hook({"stop_hook_active": True})
    assert (first.code, first.json["decision"], second.code, second.json) == (0, "block", 0, {})
    assert "tests/test_shop.py:12: `test_deal`" in first.json["reason"]


def test_a_base_that_does_not_load_proves_nothing_and_blocks_nothing(shop):
    commit(shop.root, {"shop.py": "import gone_for_good\n" + CODE})

    done = check(shop, {"shop.py": FIXED, SHOP_SPEC: TESTS + PROOF}, "--changed-since", "HEAD")

    assert (done.code, done.cases) == (0, {"test_cheap": ("accepted", None)})
    assert "could not be run on the old code" in done.repo["notJudged"][0]


def test_a_spent_time_limit_is_said_and_blocks_nothing(shop):
    hanging = TESTS + "\n\ndef test_slow():\n    __import__('time').sleep(600)\n"

    done = check(shop, {SHOP_SPEC: hanging}, "--max-minutes", "0.02")

    assert (done.code, done.kinds) == (0, [])
    assert "--max-minutes is spent" in done.repo["notJudged"][0]


def test_a_change_with_no_code_runs_nothing(shop):
    write(shop.root, {"README.md": "Prices."})
    os.utime(shop.root / "shop.py", (1, 1))

    done = shop("check")

    assert (done.code, done.out, done.err) == (0, "No code has changed since main.\n", "")


def test_an_unknown_ref_and_a_dirty_submodule_are_told_with_the_fix(shop, tmp_path):
    unknown = shop("check", "--changed-since", "nowhere")
    library = branched(tmp_path / "library", {"a.txt": "a"})
    git(shop.root, "-c", "protocol.file.allow=always", "submodule", "add", str(library), "lib")
    write(shop.root, {"lib/a.txt": "b", "shop.py": FIXED})

    dirty = shop("check")

    assert (unknown.code, dirty.code) == (1, 1)
    assert "git knows no 'nowhere'" in unknown.err
    assert "Commit or stash them in lib" in dirty.err


def test_in_place_old_litter_and_a_moved_failure_block_nothing_and_no_mode_is_lost(tmp_path):
    logging = "open('app.log', 'w').close()\n"
    broken = "def test_broken():\n    assert 1 == 2\n"
    files = {"shop.py": logging + CODE, "tests/test_old.py": broken}
    shop = Shop(tmp_path, files, repo={"workspace": "in-place"})
    branched(shop.root, {})
    git(shop.root, "mv", "tests/test_old.py", "tests/test_moved.py")
    write(shop.root, {"run.sh": "true\n"})
    (shop.root / "run.sh").chmod(0o755)

    done = check(shop, {"tests/test_deal.py": "from shop import price\n" + DEAL})

    assert (done.code, done.kinds) == (0, [])
    assert done.repo["notJudged"] == ["`test_broken` fails at the base too."]
    assert os.access(shop.root / "run.sh", os.X_OK)


def test_a_case_that_now_fails_only_after_another_blocks(shop):
    late = "from shop import price\n\n\ndef test_late():\n    assert price(20, 'NO') == 20\n"
    commit(shop.root, {"tests/test_z.py": late})
    sticky = 'if code == "DEAL" or SETTINGS.get("deal"):\n        SETTINGS["deal"] = True'

    done = check(
        shop, {"shop.py": CODE.replace('if code == "DEAL":', sticky)}, "--changed-since", "HEAD"
    )

    assert done.code == 2
    assert "fails with the suite" in done.repo["findings"][0]["message"]


@pytest.mark.skipif(not SCHEMA.is_file(), reason="the published schema is not in ../shared")
def test_the_stryker_report_fits_the_published_schema(shop):
    write(shop.root, {"shop.py": FIXED})

    report = shop("check", "--format", "stryker").json

    assert report["files"]["shop.py"]["mutants"]
    jsonschema.validate(report, json.loads(SCHEMA.read_text()))


def test_a_case_that_is_switched_off_is_named_though_no_planted_bug_needs_it(shop):
    twin = DEAL.replace("test_deal", "test_twin")
    commit(shop.root, {SHOP_SPEC: TESTS + twin})
    skipped = twin.replace("def ", "@pytest.mark.skip\ndef ")

    done = check(shop, {SHOP_SPEC: f"import pytest\n{TESTS}{skipped}"}, "--changed-since", "HEAD")

    assert ("weakened", True) not in done.kinds
    assert any(f"`test_twin` in {SHOP_SPEC} no longer runs" in n for n in done.repo["notJudged"])


def test_losing_a_case_that_noticed_a_bug_by_an_error_blocks(shop):
    source = 'def allow(role):\n    if role != "admin":\n        raise PermissionError\n'
    spec = 'from access import allow\n\n\ndef test_admin():\n    allow("admin")\n'
    commit(shop.root, {"access.py": source, "tests/test_access.py": spec})
    (shop.root / "tests/test_access.py").unlink()

    assert ("weakened", True) in check(shop, {}, "--changed-since", "HEAD").kinds


def test_a_benchmark_that_asserts_nothing_does_not_block(shop):
    timed = "\n\ndef test_speed(benchmark=lambda call: call()):\n    benchmark(lambda: price(1))\n"

    assert check(shop, {SHOP_SPEC: TESTS + timed}).kinds == [("weak_test", False)]


def test_a_row_that_a_shared_table_gains_is_proof(shop):
    table = "ROWS = [\n    (20, 15),\n]\n"
    loop = "\n\ndef test_rows():\n    for a, b in ROWS:\n        assert price(a, 'DEAL') == b\n"
    commit(shop.root, {SHOP_SPEC: TESTS + table + loop})
    files = {"shop.py": FIXED, SHOP_SPEC: TESTS + table.replace("]", "    (3, 0),\n]") + loop}

    done = check(shop, files, "--changed-since", "HEAD")

    assert (done.kinds, done.cases) == ([], {"test_rows": ("accepted", "fails")})


def test_cases_in_a_file_that_is_not_code_catch_bugs_too(shop):
    shown = ">>> from shop import price\n>>> price(3, 'DEAL')\n0\n"
    settings = "[pytest]\npythonpath = .\naddopts = --doctest-glob=*.rst\n"
    commit(shop.root, {"pytest.ini": settings})

    done = check(shop, {"shop.py": FIXED, "guide.rst": shown}, "--changed-since", "HEAD")

    assert (done.code, done.repo["error"], done.kinds) == (0, None, [])


@pytest.mark.parametrize(
    ("result", "tests", "blocks"),
    [
        ("total - 4", TESTS.replace("def test_deal", SKIP + "def test_deal"), True),
        ("total - 4", TESTS.replace("== 15", "<= 25 - 5"), True),
        ("total - 4", code(SPEC), True),
        ("total - 4", TESTS.replace("== 15", "== 16"), False),
        ("total", code(SPEC), False),
    ],
    ids=["skipped", "loosened", "removed", "updated", "went with its code"],
)
def test_a_case_that_the_change_breaks_cannot_be_hidden(shop, result, tests, blocks):
    files = {"shop.py": CODE.replace("total - 5", result), SHOP_SPEC: tests}

    done = check(shop, files)

    found = [each["message"] for each in done.repo["findings"] if each["blocking"]]
    assert ["the old `test_deal` passed" in each for each in found] == [True] * blocks


def test_a_bug_that_the_programs_own_change_hides_is_not_blamed_on_an_edited_test(tmp_path):
    source = "def is_valid(n):\n    return n > 0\n\n\ndef size(n):\n"
    source += "    return n + 1 if is_valid(n) else -1\n"
    spec = "from sizes import size\n\n\ndef test_zero():\n    got = size(0)\n    assert got == -1\n"
    spec += "\n\ndef test_one():\n    assert size(1) == 2\n"
    files = {"sizes.py": source, "tests/test_sizes.py": spec}
    shop = Shop(tmp_path, files, repo={"check": {"behaviour": False, "unchecked": False}})
    branched(shop.root, {})
    guarded = source.replace("if is_valid(n)", "if is_valid(n) and n >= 1")

    done = check(shop, {"sizes.py": guarded, "tests/test_sizes.py": spec.replace("got", "found")})

    assert done.code == 0, done.kinds


def test_cases_that_move_to_another_package_block_nothing(tmp_path):
    spec = "from sizes import size\n\n\ndef test_size():\n    assert size(1) == 2\n"
    runner = {"runner": "pytest", "pytest": {"command": [sys.executable, "-m", "pytest"]}}
    config = {"gate": {"confirm_runs": 0}, "repos": [{"name": "a", "cwd": "a", **runner}]}
    files = {
        "covergen.yaml": json.dumps(config),
        "a/pytest.ini": "[pytest]\npythonpath = .\n",
        "a/sizes.py": "def size(n):\n    return n + 1\n",
        "a/test_import.py": "import sizes\n\n\ndef test_name():\n    assert sizes.size\n",
    }
    branched(tmp_path, {**files, "a/test_sizes.py": spec})
    (tmp_path / "a/test_sizes.py").unlink()
    write(tmp_path, {"e2e/test_sizes.py": spec})

    (repo,) = covergen("check", "--json", "--root", tmp_path).json["repos"]

    assert repo["findings"] == []
    assert repo["notJudged"] == ["The cases that moved from a/test_sizes.py to another package."]
