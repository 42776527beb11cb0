import os
import sys
import tomllib
from dataclasses import replace

import pytest

from covergen_core.api import CovergenError
from covergen_core.testing import matrix
from covergen_core.testing.kit import SCENARIOS, SINCE_VERSION_2
from covergen_core.testing.results import KitResult, ScenarioResult
from support.projects import covergen
from support.starter import PACKAGE, RUNNER, install, starter_plugin


@pytest.fixture(autouse=True)
def forget_the_starter():
    yield
    for name in [name for name in sys.modules if name.startswith(PACKAGE)]:
        del sys.modules[name]


def result(runner, sandbox="local", **statuses):
    scenarios = tuple(ScenarioResult(name, statuses.get(name, "pass")) for name in SCENARIOS)
    return KitResult(runner=runner, system="Linux", sandbox=sandbox, scenarios=scenarios)


@pytest.mark.slow
def test_a_new_adapter_installs_conforms_and_joins_the_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert covergen("new-adapter", RUNNER).code == 0
    folder = tmp_path / f"covergen-{RUNNER}"
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    install(monkeypatch, folder, project["name"], **project["entry-points"]["covergen"])
    page = tmp_path / "MATRIX.md"
    page.write_text(matrix.page("# Ours\n\nA note.", [result("other", hang="fail")]))

    ran = covergen("matrix", "--runner", RUNNER, "--sandbox", "local", "--write", page, "--json")

    assert (ran.code, ran.json["runners"][0]["status"]) == (0, "pass"), ran.out
    text = page.read_text()
    assert text.startswith("# Ours\n\nA note.\n")
    assert "| other |  | unproven | fail | unproven | unproven |" in text
    assert f"| {RUNNER} | Python 3." in text
    assert "| Rejected: it hangs | fail | pass |" in text
    assert "| Branch coverage | pass | absent |" in text


@pytest.mark.parametrize(
    ("old", "new", "code", "said"),
    [
        ('"error": "crashed"', '"error": "failed"', 2, "outcomes: look at covergen_run"),
        ('["python3"]', '["no-such-python"]', 1, "It needs: Python 3"),
    ],
)
@pytest.mark.slow
def test_the_exit_code_tells_a_fault_from_a_missing_tool(
    old, new, code, said, tmp_path, monkeypatch
):
    starter_plugin(tmp_path, ("plugin.py", old, new))
    install(monkeypatch, tmp_path, "toy", toy=f"{PACKAGE}.plugin")

    ran = covergen("matrix", "--runner", RUNNER, "--only", "outcomes")

    assert ran.code == code
    assert said in ran.out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("matrix", "--runner", "pytset"), "Did you mean 'pytest'?"),
        (("matrix", "--runner", "pytest", "--only", "hnag"), "Did you mean 'hang'?"),
        (("matrix", "--runner", "pytest", "--sandbox", "locl"), "Did you mean 'local'?"),
        (("matrix", "--only", "hang", "--write", "x.md"), "needs the whole kit"),
        (("matrix", "--fixture", "."), "for one runner"),
        (("new-adapter", "../up"), "cannot be a runner's name"),
        (("new-adapter", "core"), "a part of covergen"),
        (("new-adapter", "gate"), "a key of covergen.yaml"),
        (("new-adapter", "pytest"), "is taken by covergen"),
        (("new-adapter", "toy", "--dir", "."), "exists already"),
    ],
)
def test_bad_arguments_are_explained_and_write_nothing(arguments, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").touch()

    ran = covergen(*arguments)

    assert (ran.code, os.listdir()) == (1, ["mine"])
    assert said in ran.err


def test_a_run_replaces_only_its_own_place_and_a_skip_replaces_nothing():
    stored = [result("a"), result("a", "bubblewrap"), result("b")]
    skipped = replace(result("b", **dict.fromkeys(SCENARIOS, "unproven")), skipped="no tool")

    results = matrix.updated(stored, [result("a", hang="fail"), skipped])

    assert results == [stored[1], result("a", hang="fail"), stored[2]]


def test_a_label_gives_a_run_a_row_of_its_own(tmp_path):
    newer = replace(result("a", hang="fail"), label="Node 26", versions={"node": "26.0.0"})
    page = tmp_path / "MATRIX.md"
    page.write_text(matrix.page("", matrix.updated([result("a")], [newer])))

    assert matrix.read_page(page)[1] == [result("a"), newer]
    assert "| a |  | unproven | pass |" in page.read_text()
    assert "| a, Node 26 | node 26.0.0 | unproven | fail |" in page.read_text()


def test_a_run_of_the_first_kit_passes_with_the_later_scenarios_unproven():
    text = matrix.page("", [result("a", **dict.fromkeys(SINCE_VERSION_2, "unproven"))])

    assert "| a |  | unproven | pass |" in text
    assert f"| {SCENARIOS['order']} | unproven |" in text


def test_damaged_results_are_not_overwritten(tmp_path):
    page = tmp_path / "MATRIX.md"
    page.write_text(matrix.page("", [result("a")]).replace('"hang": "pass"', '"hang": "fine"'))

    with pytest.raises(CovergenError, match="damaged"):
        matrix.read_page(page)
