import os
import signal
import subprocess
import sys

from support.projects import GOOD, SOURCE, SPEC, Shop, code, snapshot, write

WEAK = GOOD.replace("== 15", "is not None")
LABEL = """
    from shop import label


    def test_label():
        assert label("a") == "<a>"
"""


def test_accepted_tests_join_the_spec_and_a_second_run_adds_nothing(tmp_path):
    crlf = code(SPEC).replace("\n", "\r\n").encode()
    shop = Shop(tmp_path, {"tests/test_shop.py": crlf})
    shop.script("price", f"Here you are:\n\n```python\n{code(GOOD)}```\nEnjoy.")
    shop.script("label", LABEL)

    result = shop("run", "--report", tmp_path / "report.json")

    written = (shop.root / "tests/test_shop.py").read_bytes()
    assert result.code == 0
    assert result.out.startswith("# covergen: 2 tests accepted in shop")
    assert shop.text(".covergen/last-run.md") == result.out
    assert crlf.partition(b"\r\n")[2] in written
    assert written.count(b"\n") == written.count(b"\r\n")
    assert b"def test_deal" in written
    assert b"def test_label" in written

    shop.script("label", LABEL)
    again = shop("run", "--json")

    assert (again.code, again.statuses) == (2, ["no_coverage_gain"])
    assert (shop.root / "tests/test_shop.py").read_bytes() == written


def test_missed_bugs_go_back_to_the_generator_in_the_same_conversation(tmp_path):
    shop = Shop(tmp_path)
    shop.script("price", WEAK, GOOD)

    result = shop("run", "--json", "--dry-run")

    assert [(each["status"], each["rounds"]) for each in result.candidates] == [("accepted", 2)]
    assert ">>>         return total - 5" in shop.prompt("price")
    assert "is not None" in shop.prompt("price", 1)
    assert "- return total - 5" in shop.prompt("price", 1)
    assert shop.text("tests/test_shop.py") == code(SPEC)


def test_a_spec_in_a_new_package_is_written_without_a_dropped_cases_helpers(tmp_path):
    files = {
        **dict.fromkeys(["shop.py", "tests/test_shop.py"]),
        **dict.fromkeys(["app/x/b.py", "tests/__init__.py", "tests/x/__init__.py"], ""),
        "tests/x/test_b.py": "def test_b(): ...\nTOTAL = 20\n",
        "app/y/shop.py": SOURCE,
    }
    good = code(GOOD).replace("shop", "app.y.shop").replace("20", "TOTAL")
    good = good.replace("price\n", "price\n\nfrom ..x.test_b import TOTAL\n")
    bad = "\n\ndef one():\n    return 1\n\n\ndef test_wrong():\n    assert price(2) == one()\n"
    shop = Shop(tmp_path, files)
    shop.script("price", good + bad)

    assert shop("run", "--json").statuses == ["accepted"]
    assert shop.text("tests/y/test_shop.py") == good
    assert shop.text("tests/y/__init__.py") == ""


def test_bad_cases_are_dropped_without_asking_again(tmp_path):
    shop = Shop(tmp_path)
    extra = """
        def test_wrong():
            assert price(1, "DEAL") == 1


        def test_idle():
            assert price(8, "DEAL") is not None
    """
    shop.script("price", f"{code(GOOD)}\n\n{code(extra)}")

    result = shop("run", "--json")

    assert [(each["status"], each["rounds"]) for each in result.candidates] == [("accepted", 1)]
    assert shop.text("tests/test_shop.py").count("def test_") == 3


def test_a_repair_that_only_bends_the_expected_value_is_shown_as_a_possible_bug(tmp_path):
    shop = Shop(tmp_path)
    shop.script("price", GOOD.replace("15", "18"), GOOD)

    result = shop("run")

    assert "## Possible bugs" in result.out
    assert "first expected `18`, but the code gives `15`" in result.out


def test_a_definition_is_sent_on_request_unless_git_ignores_its_file(tmp_path):
    files = {".gitignore": "keys.py\n", "keys.py": "def token():\n    return 'hunter2'\n"}
    shop = Shop(tmp_path, files)
    subprocess.run(["git", "init", "-q"], cwd=shop.root, check=True)
    shop.script("price", "NEED: label, token")

    shop("run", "--dry-run")

    answer = shop.prompt("price", 1).rpartition("=== user ===")[2]
    assert "a label needs a name" in answer
    assert "own files: token" in answer
    assert "hunter2" not in shop.prompt("price", 1)


def test_a_rejected_test_is_frozen_until_the_code_changes(tmp_path):
    shop = Shop(tmp_path)
    statuses = []
    for addition in ("", "", "# changed\n"):
        write(shop.root, {"shop.py": shop.text("shop.py") + addition})
        shop.script("price", WEAK)
        statuses += shop("run", "--json").statuses

    assert statuses == ["weak_assertions", "frozen", "weak_assertions"]


def test_a_project_with_no_tests_starts_from_zero(tmp_path):
    shop = Shop(tmp_path, {"tests/test_shop.py": None})
    shop.script("price", GOOD)

    repo = shop("run", "--json").json["repos"][0]

    assert repo["coverage"]["before"]["sources"]["covered"] == 0
    assert repo["coverage"]["after"]["sources"]["covered"] == 6
    assert shop.text("tests/test_shop.py") == code(GOOD)


def test_the_number_of_jobs_changes_no_written_byte(tmp_path):
    written = []
    for jobs in (1, 3):
        shop = Shop(tmp_path / str(jobs))
        shop.script("price", GOOD)
        shop.script("label", LABEL)
        assert shop("run", "--jobs", jobs).code == 0
        written.append(shop.text("tests/test_shop.py"))

    assert written[0] == written[1]


def test_a_spec_edited_during_the_run_is_not_overwritten_and_the_tests_are_kept(tmp_path):
    edit = 'echo "# mine" >> tests/test_shop.py'
    script = f'test "$COVERGEN_SYMBOL" = price || exit 0; {edit}; printf %s "$0"'
    shop = Shop(tmp_path, command={"argv": ["sh", "-c", script, code(GOOD)]})

    result = shop("run", "--json")

    assert (result.code, result.statuses) == (1, ["error"])
    assert shop.text("tests/test_shop.py") == code(SPEC) + "# mine\n"
    assert "def test_deal" in shop.text(".covergen/unwritten/tests/test_shop.py.txt")


def test_a_spec_template_cannot_lead_outside_the_repo(tmp_path):
    shop = Shop(tmp_path, repo={"spec_template": "../test_{base}.py"})
    before = snapshot(tmp_path)

    result = shop("run")

    assert result.code == 1
    assert "spec_template" in result.err
    assert snapshot(tmp_path) == before


def test_a_signal_keeps_the_accepted_tests_and_writes_the_report(tmp_path):
    script = """case $COVERGEN_SYMBOL in
        price) touch ../answered; printf %s "$0" ;;
        *) test ! -e ../answered || exec sleep 600 ;;
    esac"""
    shop = Shop(tmp_path, command={"argv": ["sh", "-c", script, code(GOOD)]})
    argv = [sys.executable, "-m", "covergen_core", "run", "--json", "--root", shop.root]
    with subprocess.Popen(
        argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if "admitted" in line)
        os.kill(process.pid, signal.SIGTERM)
        out, _ = process.communicate()

    assert process.returncode == 130
    assert '"abortedBy": "SIGTERM"' in out
    assert "def test_deal" in shop.text("tests/test_shop.py")
