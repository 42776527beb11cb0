import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from covergen_core.cli.main import invoke
from covergen_core.config.load import load_config
from covergen_core.plugins import Plugins
from covergen_core.repo.codebase import Codebase
from support.reports import write_files

SCHEMA = Path(__file__).parents[2] / "docs" / "covergen.schema.json"
GO = {"go.mod": "module example.com/a\n\ngo 1.19\n", "a.go": "package a\n"}
WEB = {"devDependencies": {"vitest": "4"}, "scripts": {"test": "vitest", "lint": "eslint ."}}
MONOREPO = {
    "package.json": json.dumps({"private": True, "workspaces": ["apps/*"]}),
    "apps/web/package.json": json.dumps(WEB),
    "apps/web/src/a.ts": "",
    "apps/web/node_modules/dep/package.json": json.dumps(WEB),
    "apps/web/node_modules/dep/src/a.ts": "",
    "services/billing/pyproject.toml": "[project]\nname = 'billing'\n[tool.ruff]\n",
    "services/billing/src/billing/a.py": "",
    "crates/core/Cargo.toml": '[package]\nname = "core"\nversion = "0.1.0"\n',
    "crates/core/src/lib.rs": "",
    "shop/Gemfile": 'gem "rspec"\n',
    "shop/lib/a.rb": "",
    "shop/spec/a_spec.rb": "",
    **{f"{folder}/{name}": GO[name] for folder in ("no", "vendor/x", "examples/x") for name in GO},
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, GO))
    return tmp_path


def loaded(file):
    return load_config(config_file=file, root=None, runner=None, sources=(), plugins=Plugins())


def test_each_package_of_a_polyglot_monorepo_gets_an_entry_that_loads(tmp_path):
    assert invoke(["init", "--root", str(write_files(tmp_path, MONOREPO))]) == 0
    config = loaded(tmp_path / "covergen.yaml")
    repos = {repo.name: repo for repo in config.repos}
    assert {name: (repo.cwd, repo.runner) for name, repo in repos.items()} == {
        "web": ("apps/web", "vitest"),
        "core": ("crates/core", "cargo"),
        "no": ("no", "go"),
        "billing": ("services/billing", "pytest"),
        "shop": ("shop", "rspec"),
    }
    assert (config.generator, {repo.root for repo in config.repos}) == ("probe", {tmp_path})
    assert "lint" in repos["web"].validate_commands[0]
    assert "ruff" in repos["billing"].validate_commands[0]
    text = (tmp_path / "covergen.yaml").read_text()
    jsonschema.validate(yaml.safe_load(text), json.loads(SCHEMA.read_text()))
    assert str(tmp_path) not in text


@pytest.mark.parametrize("name", ["covergen.yaml", "covergen.yml"])
def test_a_config_is_never_overwritten(project, capsys, name):
    (project / name).write_text("mine")
    assert invoke(["init"]) == 1
    assert "never overwrites" in capsys.readouterr().err
    assert [file.read_text() for file in project.glob("covergen.*")] == ["mine"]


def test_a_dry_run_prints_the_config_and_writes_nothing(project, capsys):
    assert invoke(["init", "--dry-run"]) == 0
    assert yaml.safe_load(capsys.readouterr().out)["repos"][0]["runner"] == "go"
    assert not (project / "covergen.yaml").exists()


def test_only_the_flag_chooses_a_paid_generator(project, monkeypatch, capsys):
    monkeypatch.setenv("COVERGEN_GENERATOR", "api")
    assert invoke(["init", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["generator"] == "probe"
    assert invoke(["init", "--generator", "api", "--config", "ci/paid.yaml"]) == 0
    config = loaded(project / "ci/paid.yaml")
    assert (config.generator, config.repos[0].root) == ("api", project)


def test_a_terminal_is_asked_for_the_generator(project):
    ours, theirs = pty.openpty()
    os.write(ours, b"openai-compatible\n")
    argv = [sys.executable, "-m", "covergen_core", "init"]
    subprocess.run(argv, stdin=theirs, stdout=theirs, timeout=120, check=True)
    os.close(ours)
    os.close(theirs)
    assert loaded(project / "covergen.yaml").generator == "openai-compatible"


@pytest.mark.parametrize("flags", [["--generator", "oracle"], ["--root", "empty"]])
def test_nothing_is_written_after_an_error(project, flags):
    (project / "empty").mkdir()
    assert invoke(["init", *flags]) == 1
    assert not list(project.rglob("covergen.yaml"))


@pytest.mark.skipif(bool(shutil.which("flake8")), reason="it needs a linter that is missing")
def test_a_linter_that_is_not_installed_is_left_in_a_comment(tmp_path):
    files = {"setup.cfg": "[flake8]\nmax-line-length = 90\n", "src/a.py": ""}

    assert invoke(["init", "--root", str(write_files(tmp_path, files))]) == 0
    assert loaded(tmp_path / "covergen.yaml").repos[0].validate_commands == []
    assert "once flake8 is installed" in (tmp_path / "covergen.yaml").read_text()


def test_migrations_are_not_sources(tmp_path):
    code = ("shop/__init__.py", "alembic/env.py", "alembic/versions/1_start.py", "tests/test_a.py")
    write_files(
        tmp_path, dict.fromkeys(code, "") | {"pyproject.toml": "", "alembic/script.py.mako": ""}
    )

    assert invoke(["init", "--root", str(tmp_path)]) == 0
    config = loaded(tmp_path / "covergen.yaml")
    assert Codebase(config, config.repos[0], Plugins()).sources == {"shop/__init__.py"}
