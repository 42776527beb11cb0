import json
import sys

import pytest

from covergen_core.cli.main import invoke
from covergen_core.execution.git import git
from support.history import branched
from support.projects import Shop
from support.reports import SOURCE, lcov, write_files

SPEC = "from billing import price\n\n\ndef test_price():\n    assert price('', 5) == 5\n"
FAILING = "def test_wrong():\n    assert 1 == 2\n"


def package(name, spec=SPEC):
    return {f"{name}/billing.py": SOURCE, f"{name}/test_billing.py": spec}


@pytest.fixture
def root(tmp_path, monkeypatch):
    """Two packages with like files. The suite of `broken` fails."""
    command = {"command": [sys.executable, "-m", "pytest"]}
    repos = [{"cwd": cwd, "runner": "pytest", "pytest": command} for cwd in ("sound", "broken")]
    files = package("sound") | package("broken", SPEC + FAILING)
    monkeypatch.chdir(branched(tmp_path, files | {"covergen.yaml": json.dumps({"repos": repos})}))
    return tmp_path


def test_the_suite_is_run_and_only_the_state_folder_is_left_behind(root, capsys):
    assert invoke(["gaps", "--repo", "sound", "--fail-under", "60"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "sound/billing.py:3:         amount -= 1",
        "sound/billing.py:4:         return amount",
    ]
    assert git(root, "status", "--porcelain", "--ignored") == "!! .covergen/\n"


def test_a_failing_suite_gives_no_lines_unless_that_is_allowed(root, capsys):
    assert invoke(["gaps", "--repo", "broken"]) == 1
    out, err = capsys.readouterr()
    assert (out, "test_wrong" in err) == ("", True)
    assert invoke(["gaps", "--repo", "broken", "--allow-failing", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["pct"] == 60


@pytest.mark.parametrize("flags", [[], ["--fast"]])
def test_a_branch_runs_only_the_packages_it_changed_and_counts_files_no_test_loads(
    root, capsys, flags
):
    write_files(root, {"sound/billing.py": SOURCE.replace("DEAL", "X"), "sound/new.py": "x = 1\n"})
    assert invoke(["gaps", "--changed-since", "main", "--fail-under", "51", *flags]) == 2
    out, err = capsys.readouterr()
    assert (out, "1 of 2 lines changed" in err) == ("sound/new.py:1: x = 1\n", True)


@pytest.mark.parametrize("package", ["src/till", "till", "till.sums"])
def test_pytest_package_narrows_what_is_measured(tmp_path, package):
    files = {"src/till/sums.py": "x = 1\n", "r.info": lcov("shop.py") + lcov("src/till/sums.py")}
    block = {"command": [sys.executable, "-m", "pytest"], "package": package}
    shop = Shop(tmp_path, files, repo={"sources": ["**/*.py"], "pytest": block})
    for flags in ((), ("--coverage", shop.root / "r.info")):
        measured = shop("gaps", "--json", *flags).json["files"]
        assert [file["path"] for file in measured] == ["src/till/sums.py"]


def test_a_pytest_package_that_is_not_there_is_named(tmp_path):
    outcome = Shop(tmp_path, repo={"pytest": {"package": "nowhere"}})("gaps")
    assert (outcome.code, "`pytest.package` is 'nowhere'" in outcome.err) == (1, True)
