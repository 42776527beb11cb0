"""Which Python runner a project gets, with which command, and where its new specs go."""

from dataclasses import replace

import pytest

from covergen_adapters.django.plugin import PLUGIN as DJANGO
from covergen_adapters.unittest.plugin import PLUGIN as UNITTEST
from covergen_core.api import Project
from covergen_core.config.load import load_config
from support.node_runs import plugins
from support.projects import covergen
from support.workspaces import write

CLASSES = "import unittest\nclass ATests(unittest.TestCase):\n    def test_a(self): pass\n"
LIBRARY = {"setup.py": "", "shop/__init__.py": "", "shop/a.py": "", "tests/test_a.py": CLASSES}
SITE = {"manage.py": "import django", "shop/models.py": "", "shop/tests.py": CLASSES}
NESTED = {f"web/{name}": text for name, text in SITE.items()}
DISCOVER = "python -m unittest discover -s tests -t ."


def ci(*commands):
    return {".github/workflows/ci.yml": "".join(f"- run: {each}\n" for each in commands)}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (LIBRARY, "unittest ."),
        (LIBRARY | {"shop/setup.py": "def setup(app): ..."}, "unittest ."),
        (LIBRARY | {"requirements-dev.txt": "pytest"}, "pytest ."),
        (LIBRARY | {"tests/test_b.py": "def test_b(): pass"}, "pytest ."),
        (LIBRARY | {"tests/conftest.py": ""}, "pytest ."),
        (LIBRARY | ci("python -m pytest"), "pytest ."),
        (LIBRARY | ci("pip install pytest", DISCOVER), f"unittest . {DISCOVER}"),
        (
            LIBRARY
            | {"tox.ini": "[testenv]\ncommands = coverage run -m unittest discover {posargs}"},
            "unittest . python -m unittest discover",
        ),
        (LIBRARY | ci("python -m unittest discover -s $FOLDER"), "unittest ."),
        (
            LIBRARY | ci("DJANGO_SETTINGS_MODULE=tests.conf django-admin test"),
            "django . python -m django test --settings=tests.conf",
        ),
        (LIBRARY | ci("python -m unittest tests/test_*.py"), "unittest ."),
        (LIBRARY | ci("python -m unittest tests.a"), "unittest . python -m unittest tests.a"),
        (SITE | ci("./manage.py test shop", "./manage.py test blog"), "django ."),
        (SITE, "django ."),
        (SITE | {"requirements.txt": "pytest-django"}, "pytest ."),
        (SITE | {"pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = a"}, "pytest ."),
        (
            SITE | ci("python manage.py test --settings=ci", "python manage.py migrate"),
            "django . python manage.py test --settings=ci",
        ),
        (
            NESTED | {"pyproject.toml": "# pytest-django"} | ci("poetry run ./web/manage.py test"),
            "django web",
        ),
        (NESTED | {"pyproject.toml": "[tool.pytest.ini_options]"}, "pytest ."),
    ],
)
def test_init_writes_the_runner_and_the_command_that_the_project_uses(tmp_path, files, expected):
    write(tmp_path, files)

    assert covergen("init", "--root", tmp_path).code == 0

    (repo,) = load_config(
        config_file=tmp_path / "covergen.yaml",
        root=None,
        runner=None,
        sources=(),
        plugins=plugins(),
    ).repos
    assert " ".join([repo.runner, repo.cwd, *repo.runner_options.get("command", ())]) == expected


def test_init_passes_on_the_variables_that_settings_read_but_no_secret(tmp_path, monkeypatch):
    given = {"SQLITE": "True", "SECRET_KEY": "x", "DB_URL": "postgres://me:hunter22@db/shop"}
    settings = "".join(f"os.getenv('{name}')\n" for name in (*given, "UNSET", "HOME"))
    write(tmp_path, SITE | {"shop/settings.py": settings, ".env": "A=1"})
    for name, value in given.items():
        monkeypatch.setenv(name, value)

    written = covergen("init", "--dry-run", "--root", tmp_path).out

    assert 'pass_env: ["SQLITE"]' in written
    assert "# env_file: .env" in written


def project_of(root, names, command=""):
    write(root, dict.fromkeys(names, ""))
    sources = tuple(name for name in names if "test" not in name)
    options = {"command": command.split()} if command else {}
    return Project(name="it", root=root, files=tuple(names), sources=sources, options=options)


@pytest.mark.parametrize(
    ("files", "command", "spec"),
    [
        ([], "", "shop/tests.py"),
        (["shop/tests/__init__.py"], "", "shop/tests/test_views_cart.py"),
        (["shop/tests/data.json"], "", "shop/test_views_cart.py"),
        (["tests/__init__.py"], "", "tests/test_views_cart.py"),
        (["tests/__init__.py", "shop/tests.py"], "", "shop/tests.py"),
        (["qa/__init__.py"], "python manage.py test qa -v 2", "qa/test_shop_views_cart.py"),
        ([], "django-admin test --pattern=*_spec.py", "shop/views_cart_spec.py"),
    ],
)
def test_a_django_spec_goes_where_the_command_finds_it(tmp_path, files, command, spec):
    source = "shop/views/cart.py"
    project = project_of(tmp_path, ["shop/__init__.py", "shop/apps.py", source, *files], command)

    assert DJANGO.covergen_place_spec(project, source, "tests/shop/views/test_cart.py") == spec


@pytest.mark.parametrize(
    ("files", "command", "spec"),
    [
        ([], "", "test_views_cart.py"),
        (["tests/test_a.py"], "", "tests/test_views_cart.py"),
        (["tests/__init__.py", "tests/shop/__init__.py"], "", "tests/shop/test_views_cart.py"),
        (["qa/a.py"], "python -m unittest discover qa *_test.py", "qa/views_cart_test.py"),
        (["test_all.py"], "python -m unittest test_all.ATests", "test_all.py"),
    ],
)
def test_a_unittest_spec_goes_where_the_command_finds_it(tmp_path, files, command, spec):
    source = "shop/views/cart.py"
    project = project_of(tmp_path, ["shop/__init__.py", source, *files], command)
    project = replace(project, sources=(source,))

    assert UNITTEST.covergen_place_spec(project, source, "tests/shop/views/test_cart.py") == spec


def test_specs_are_the_files_that_discovery_reaches(tmp_path):
    found = ["shop/tests.py", "test_top.py"]
    missed = ["shop/testing.py", "shop/loose/test_a.py", "shop/a_test.py", "shop/__init__.py"]

    assert DJANGO.covergen_find_specs(project_of(tmp_path, found + missed)) == found


def test_a_command_that_cannot_be_entered_is_named(tmp_path):
    config = "repos: [{runner: unittest, unittest: {command: [make, test]}}]"
    write(tmp_path, LIBRARY | {"covergen.yaml": config})

    done = covergen("gaps", "--root", tmp_path)

    assert done.code != 0
    assert "`unittest.command` must run a Python module or script" in done.err
