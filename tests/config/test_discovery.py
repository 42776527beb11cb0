"""What the built-in runners make of whole trees."""

import json
from functools import cache

import pytest

from covergen_core.config.discovery import discover
from covergen_core.config.package_table import package_table
from covergen_core.plugins import Plugins
from support.reports import write_files

plugins = cache(Plugins)
PYTHON = {"pyproject.toml": "[project]\nname = 'a'\n", "a/__init__.py": "", "tests/test_a.py": ""}


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def npm(script, spec="", **manifest):
    manifest = {"name": "a", "scripts": {"test": script}, **manifest}
    return {"package.json": json.dumps(manifest), "src/a.js": "", "test/a.test.js": spec}


def gem(spec):
    return {"Gemfile": "", "lib/a.rb": "", "test/a_test.rb": spec}


@pytest.fixture
def find(tmp_path):
    return lambda files: discover(write_files(tmp_path, {".git/HEAD": "", **files}), plugins())


def entries(found):
    return {(repo.cwd, repo.runner) for repo in found.repos}


def skipped(found):
    return {(each.path, each.runner) for each in found.skipped}


@pytest.mark.parametrize(
    ("files", "runner"),
    [
        (gem("require 'minitest/autorun'"), "minitest"),
        (npm("nyc mocha"), "mocha"),
        (npm("node run.js", "import { test } from 'vitest';"), "vitest"),
        (
            {
                "manage.py": "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'site.settings')",
                "shop/models.py": "",
                "shop/tests.py": "from django.test import TestCase",
                ".github/workflows/ci.yml": "jobs: {a: {steps: [{run: python manage.py test}]}}",
            },
            "django",
        ),
    ],
)
def test_a_package_gets_the_runner_that_it_uses(find, files, runner):
    assert entries(find(files)) == {(".", runner)}


@pytest.mark.parametrize(
    ("files", "runner"),
    [(npm("karma start"), "karma"), (npm("./check.sh"), None), (gem("require 'test/unit'"), None)],
)
def test_no_runner_stands_in_for_one_that_is_not_supported(find, files, runner):
    found = find(files)

    assert (entries(found), skipped(found)) == (set(), {(".", runner)})
    assert found.skipped[0].fix


@pytest.mark.parametrize(
    "top",
    [
        {"vitest.shared.js": "", "package.json": '{"devDependencies": {"vitest": "4"}}'},
        {".mocharc.yml": "", "scripts/release.js": "", "package.json": '{"name": "top"}'},
        {"Gemfile": "gem 'minitest'", "version.rb": ""},
    ],
)
def test_a_top_that_only_holds_shared_settings_gives_way_to_its_packages(find, top):
    member = gem("require 'minitest'") if "Gemfile" in top else npm("vitest")
    folders = ("packages/a", "packages/b", "examples/a")

    found = find(top | {k: v for folder in folders for k, v in under(folder, member).items()})

    assert [repo.cwd for repo in found.repos] == ["packages/a", "packages/b"]
    assert [each.path for each in found.skipped] == [".", "examples/a"]


def test_every_package_of_a_mixed_tree_is_in_the_table(find):
    found = find(
        {
            "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\n',
            "crates/core/Cargo.toml": '[package]\nname = "core"\n',
            "crates/core/src/lib.rs": "",
            **under("crates/core/bindings", npm("jest")),
            **under("js-examples/todo", npm("jest")),
            **under("api", PYTHON | {"alembic/env.py": "", "alembic/versions/1_start.py": ""}),
            "ads/build.gradle": "",
            "cart/cart.csproj": "",
        }
    )

    assert entries(found) == {(".", "cargo"), ("crates/core/bindings", "jest"), ("api", "pytest")}
    assert skipped(found) == {("js-examples/todo", "jest"), ("ads", "gradle"), ("cart", "dotnet")}
    table = "\n".join(package_table(found))
    assert "scripts.test runs jest" in table and "it has cart.csproj" in table


@pytest.mark.parametrize(
    ("files", "tools"),
    [
        (
            PYTHON | {"setup.cfg": "[isort]\nprofile = black\n[mypy]\nstrict = true\n"},
            ["isort", "mypy"],
        ),
        (PYTHON | {".pre-commit-config.yaml": "hooks:\n  - id: black\n"}, ["black"]),
        (PYTHON | {"mypy.ini": "[mypy]\nfiles = a\n"}, []),
        (
            PYTHON
            | {"Makefile": "lint:\n\truff check a\n", ".pre-commit-config.yaml": "- id: ruff"},
            ["ruff"],
        ),
        (gem("require 'minitest'") | {"Gemfile": "gem 'rubocop'", ".rubocop.yml": ""}, ["rubocop"]),
        (
            npm("", scripts={"test": "jest", "lint": "eslint ."}, devDependencies={"eslint": "9"})
            | {"eslint.config.js": ""},
            ["eslint"],
        ),
    ],
)
def test_linters_get_only_the_changed_files_so_none_walks_a_venv(find, files, tools):
    commands = find(files).repos[0].validate_commands

    assert len(commands) == len(tools)
    assert all(
        tool in argv and argv[-1] == "{files}" for tool, argv in zip(tools, commands, strict=True)
    )


def workflow(*steps):
    return {".github/workflows/ci.yml": "".join(f"- {step}\n" for step in steps)}


TYPESCRIPT = {"devDependencies": {"typescript": "5", "eslint": "9"}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            PYTHON | workflow("run: flake8 . --select=E9,F82 --count", "run: flake8 . --exit-zero"),
            ["flake8 --select E9,F82 {files}"],
        ),
        (
            PYTHON
            | {"a/tests/test_b.py": "", "types.ini": ""}
            | workflow("run: mypy --config types.ini --strict a/", "run: pylint tests"),
            ["mypy --config types.ini --strict {files}", "pylint {files}"],
        ),
        (
            npm("", scripts={"test": "jest", "lint": 'eslint "{src,lib}/**/*.ts"'}, **TYPESCRIPT)
            | {".eslintrc": "", "src/b.spec.ts": ""},
            ["npx --no-install eslint {files}"],
        ),
        (
            npm(
                "",
                scripts={"test": "jest", "format": 'prettier --write "**/*.{md,css}"'},
                devDependencies={"prettier": "3"},
            )
            | {".prettierrc": ""},
            [],
        ),
        (
            PYTHON | workflow("run: mypy --strict a", "run: mypy --allow-untyped-defs tests"),
            ["mypy --allow-untyped-defs {files}"],
        ),
        (PYTHON | workflow("run: pylint --fail-under=7 a tests"), []),
        (
            PYTHON
            | {"a/tests/test_b.py": "", "mypy.ini": "[mypy]\nexclude = tests\n"}
            | workflow("run: mypy a"),
            [],
        ),
        (
            npm("", scripts={"test": "jest", "lint": "eslint src && knip"}, **TYPESCRIPT)
            | {".eslintrc": "", "src/b.spec.ts": ""},
            ["npm run lint"],
        ),
        (PYTHON | workflow("run: mypy a/", "run: pip install pylint ty"), []),
        (
            {"go.mod": "module a", "a.go": "package a"}
            | workflow("uses: golangci/golangci-lint-action@v9"),
            ["golangci-lint run {folders}"],
        ),
        (
            npm("", scripts={"test": "jest", "lint": "eslint . --max-warnings 0"}, **TYPESCRIPT)
            | {
                ".eslintrc": "",
                "tsconfig.json": '{"files": [], "references": [{"path": "./a.json"},'
                ' {"path": "./b.json"}]}',
                "a.json": '{"include": ["src"]}',
                "b.json": '{"include": ["vite.config.ts"]}',
            },
            [
                "npx --no-install tsc --noEmit --project a.json",
                "npx --no-install eslint --max-warnings=0 {files}",
            ],
        ),
    ],
)
def test_new_tests_are_held_to_the_rules_that_ci_applies(find, files, expected):
    assert [" ".join(argv) for argv in find(files).repos[0].validate_commands] == expected


def test_a_module_called_setup_is_no_package_even_without_an_init_file(find):
    found = find(PYTHON | {"config/loggers/setup.py": "class Loggers: ...\n"})

    assert [repo.cwd for repo in found.repos] == ["."]
