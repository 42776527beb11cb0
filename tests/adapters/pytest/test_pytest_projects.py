"""Projects whose settings or installation could mislead a run."""

import shutil
import sysconfig
import venv

import pytest

from covergen_core.api import Selection
from covergen_fixtures import FIXTURES
from support.node_runs import outcomes, rig_for
from support.workspaces import contents

INSTALLED = "pytest/scenarios/editable-and-plain-installs"
GREET = "from greeter import greet; print(greet('Ada'))"
NO_PLUGINS = "env: {PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1'}"


def make_environment(root):
    """A virtual environment that borrows pytest and coverage from ours."""
    venv.create(root / ".venv", symlinks=True)
    (site,) = root.glob(".venv/lib/*/site-packages")
    (site / "ours.pth").write_text(sysconfig.get_path("purelib"))
    return site


def test_xdist_coverage_thresholds_and_reports_in_addopts_do_no_harm(tmp_path):
    source = "src/words/__init__.py"
    with rig_for("pytest/scenarios/xdist-and-cov-in-addopts", tmp_path) as rig:
        suite = rig.run(measure=(source,))
        rig.stage({"tests/test_new.py": "def test_a(): assert 0\ndef test_b(): pass\n"})
        partial = rig.run(Selection("tests/test_new.py"))

    assert set(outcomes(suite).items()) == {
        ("words.shout", "passed"),
        ("test_initial_is_the_first_letter", "passed"),
    }
    assert (suite.result.exit_code, sorted(suite.coverage[source].uncovered)) == (0, [11])
    assert outcomes(partial) == {"test_a": "failed", "test_b": "passed"}
    assert suite.litter == partial.litter == ()


@pytest.mark.parametrize(
    ("install", "sandbox"),
    [
        ("editable", "local"),
        ("plain", "local"),
        pytest.param("plain", "bubblewrap", marks=pytest.mark.needs("bwrap")),
    ],
)
def test_the_copy_runs_however_the_package_is_installed(tmp_path, install, sandbox):
    root, source = tmp_path / "project", "src/greeter/__init__.py"
    site = make_environment(root)
    if install == "editable":
        (site / "greeter.pth").write_text(str(root / "src"))
    else:
        shutil.copytree(FIXTURES / INSTALLED / "src/greeter", site / "greeter")
        (site / "greeter/built.py").write_text("")
    built = "import greeter.built\n" if install == "plain" else ""

    with rig_for(INSTALLED, tmp_path, sandbox=sandbox, settings=NO_PLUGINS) as rig:
        before = contents(root)
        rig.stage({source: "def greet(name):\n    return name\n", "tests/conftest.py": built})
        run = rig.run(Selection("tests/test_greeter.py"), measure=(source,))
        plain = rig.harness.workspace.run(["python", "-c", GREET])

    assert outcomes(run) == {"test_greets_by_name": "failed"}
    assert not run.coverage[source].uncovered
    assert plain.stdout == "Ada\n"
    assert contents(root) == before


def test_a_project_with_no_tests_has_a_baseline_of_zero(tmp_path):
    source = "src/greeter/__init__.py"
    with rig_for(INSTALLED, tmp_path, settings=NO_PLUGINS) as rig:
        strict = "[pytest]\ntestpaths = gone\nfilterwarnings = error\n"
        rig.harness.stage({"tests/test_greeter.py": None, "pytest.ini": strict.encode()})
        run = rig.run(measure=(source,))

    assert (run.result.exit_code, run.result.cases, run.result.broken) == (0, (), {})
    assert sorted(run.coverage[source].uncovered) == [1, 2]


def test_preflight_gives_the_install_command_of_the_projects_manager(tmp_path):
    venv.create(tmp_path / "project/.venv", symlinks=True)
    (tmp_path / "project/uv.lock").touch()

    with rig_for(INSTALLED, tmp_path) as rig:
        fixes = [check.fix for check in rig.repo.toolchain if not check.ok]

    assert fixes == ["uv add --dev pytest", "uv add --dev coverage"]


@pytest.mark.needs("ruff")
def test_a_spec_is_formatted_only_with_the_projects_own_tools(tmp_path):
    messy = "import sys\nimport os\nx=( 1 )\n"
    with rig_for(INSTALLED, tmp_path) as rig:
        untouched = rig.harness.call("format", spec="tests/test_a.py", text=messy)
        (rig.repo.root / "ruff.toml").write_text('[format]\n[lint]\nselect = ["I"]\n')
        formatted = rig.harness.call("format", spec="tests/test_a.py", text=messy)

    assert (untouched, formatted) == (None, "import os\nimport sys\n\nx = 1\n")
