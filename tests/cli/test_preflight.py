import subprocess

import pytest

from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.projects import GOOD, Shop, covergen, write


def suite_check(result):
    return next((c for c in result.json["repos"][0]["checks"] if c["name"] == "suite"), None)


@pytest.mark.needs("ruby", "rspec")
def test_a_runner_that_is_not_the_projects_is_never_ready(tmp_path):
    root = copy_fixture(FIXTURES / "minitest" / "project", tmp_path / "gem")

    wrong = covergen("preflight", "--json", "--root", root, "--runner", "rspec")
    right = covergen("preflight", "--json", "--root", root)

    assert wrong.code == 1 and "seems to use minitest" in suite_check(wrong)["fix"]
    assert right.code == 0 and suite_check(right) is None
    assert "runs none that passes" in covergen("baseline", "--root", root, "--runner", "rspec").err


def test_a_suite_that_collects_nothing_is_not_ready(tmp_path):
    shop = Shop(tmp_path)
    write(shop.root, {"conftest.py": "collect_ignore_glob = ['*']\n"})

    result = shop("preflight", "--deep", "--json")

    assert result.code == 1 and "holds tests, but pytest runs none" in suite_check(result)["detail"]


def test_a_project_with_no_tests_yet_is_ready(tmp_path):
    shop = Shop(tmp_path)
    for spec in shop.root.glob("tests/test_*.py"):
        spec.write_text("")

    assert shop("preflight", "--deep").code == 0


def test_a_suite_that_runs_git_on_its_checkout_passes(tmp_path):
    listing = """
        import subprocess

        def test_every_source_is_tracked():
            assert b"shop" in subprocess.check_output(["git", "ls-files"])
    """
    shop = Shop(tmp_path, {"tests/test_packaging.py": listing})
    for command in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *command], cwd=shop.root, check=True)

    assert shop("gaps").err.count("failing") == 0
    assert suite_check(shop("preflight", "--deep", "--json"))["detail"].startswith("3 cases pass")


def test_a_failing_suite_is_not_blamed_on_the_tests(tmp_path):
    shop = Shop(tmp_path, {"tests/test_deal.py": GOOD.replace("15", "16")})

    for command in (["gaps"], ["baseline"], ["preflight", "--deep"]):
        result = shop(*command)
        assert "the fault is covergen's" in result.out + result.err
