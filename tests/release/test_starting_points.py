"""The config and the adapter package that the release gave people to start from."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest
from release.stored_files import STORED, restore

from support.projects import covergen
from support.starter import install

pytestmark = pytest.mark.slow


def test_the_config_from_init_measures_its_project(root):
    restore("covergen.yaml", root, root / "covergen.yaml")

    outcome = covergen("gaps", "--json")

    assert outcome.code == 0, outcome.err
    assert [(file["path"], file["covered"]) for file in outcome.json["files"]] == [("shop.py", 6)]


def test_the_new_adapter_loads_as_a_plugin_and_passes_its_own_test_of_the_kit(
    tmp_path, monkeypatch
):
    folder = shutil.copytree(STORED / "adapter", tmp_path / "adapter")
    # Its test passes the plugin to the kit itself, so it runs before the package is installed.
    own_test = [sys.executable, "-m", "pytest", "--disable-plugin-autoload"]
    done = subprocess.run(own_test, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout

    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    install(monkeypatch, folder, project["name"], **project["entry-points"]["covergen"])
    sample = folder / "covergen_released_unit/fixture/project"
    argv = [sys.executable, "-m", "covergen_core", "gaps", "--runner", "released-unit"]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run(argv, cwd=sample, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert "shop/shipping.py:" in done.stdout
