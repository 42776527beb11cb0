"""What the adapter learns by reading a project's files."""

import pytest

from covergen_adapters.languages.python import LANGUAGE, interpreter
from covergen_adapters.pytest import layout
from covergen_adapters.python.detection import detect
from covergen_core.api import Project
from covergen_core.repo.toolbox import Toolbox
from support.workspaces import write

TOOLS = Toolbox([LANGUAGE])


def project_of(root, files, **fields):
    write(root, files)
    sources = tuple(sorted(f for f in files if f.endswith(".py") and "test" not in f))
    return Project(name="it", root=root, files=tuple(sorted(files)), sources=sources, **fields)


def test_detection_leaves_out_what_is_not_the_product(tmp_path):
    files = ["shop/__init__.py", "docs/conf.py", "tests/test_a.py", "venv/pyvenv.cfg", "venv/a.py"]
    write(tmp_path, {**dict.fromkeys(files, ""), "pytest.ini": "[pytest]\n"})

    found = detect(tmp_path)

    assert (found.confidence, found.sources) == (3, ("shop/**/*.py",))


def test_a_manifest_with_no_python_beside_it_is_no_package(tmp_path):
    assert detect(write(tmp_path, {"pyproject.toml": "[tool.ruff]\n", "main.go": ""})) is None


def test_specs_follow_the_projects_settings(tmp_path):
    settings = "[pytest]\ntestpaths = checks\npython_files = check_*.py\n"
    files = dict.fromkeys(["checks/check_a.py", "checks/test_b.py", "other/check_c.py"], "")
    project = project_of(tmp_path, {**files, "pytest.ini": settings, "shop.py": ""})

    assert layout.specs(project, TOOLS) == ["checks/check_a.py"]
    assert layout.place_spec(project, "shop.py", "tests/test_shop.py") == "checks/check_shop.py"


def test_a_spec_may_be_named_after_conftest(tmp_path):
    project = project_of(tmp_path, {"tests/conftest.py": "", "tests/test_conftest.py": ""})

    assert layout.specs(project, TOOLS) == ["tests/test_conftest.py"]


@pytest.mark.parametrize(
    ("source", "proposed", "placed"),
    [
        ("src/a/__init__.py", "tests/a/test___init__.py", "tests/test_a.py"),
        ("src/a/util.py", "tests/a/test_util.py", "tests/a/test_util.py"),
        ("src/b/util.py", "tests/b/test_util.py", "tests/b/test_b_util.py"),
        ("src/b/_base.py", "tests/b/test_base.py", "tests/b/test_b__base.py"),
        ("src/b/es.py", "tests/b/test_es.py", "tests/b/test_b_es.py"),
        ("src/b/db/__init__.py", "tests/b/db/test_db.py", "tests/b/test_b_db.py"),
    ],
)
def test_new_specs_get_names_that_pytest_can_import_together(tmp_path, source, proposed, placed):
    names = ("util.py", "_base.py", "es.py", "db/__init__.py")
    twice = [f"src/{package}/{name}" for package in "ab" for name in names]
    files = dict.fromkeys(["src/a/__init__.py", *twice, "tests/a/test_db.py"], "")

    assert layout.place_spec(project_of(tmp_path, files), source, proposed) == placed


@pytest.mark.parametrize(
    ("spec", "module"),
    [("import shop", "shop.cart"), ("from src.shop import cart", "src.shop.cart")],
)
def test_a_source_is_imported_as_the_existing_tests_do(tmp_path, spec, module):
    project = project_of(tmp_path, {"src/shop/cart.py": "", "tests/test_a.py": spec})

    assert layout.module_name(project, "src/shop/cart.py") == module


def test_the_projects_environment_beats_the_active_one_and_is_never_synced(tmp_path, monkeypatch):
    write(tmp_path, {"active/bin/python": ""})
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "active"))
    options = {"command": ["uv", "run", "pytest", "-m", "fast"]}
    project = project_of(tmp_path / "it", {"a.py": ""}, options=options)

    assert interpreter.interpreter(project) == str(tmp_path / "active/bin/python")
    write(project.root, {".venv/bin/python": ""})
    assert interpreter.interpreter(project) == str(project.root / ".venv/bin/python")
    assert interpreter.command(project, "pytest") == ["pytest", "-m", "fast"]


def test_a_version_managers_shim_is_resolved(tmp_path, monkeypatch):
    pythons = [f"pyenv/versions/{version}/bin/python3" for version in ("3.12.2", "3.12.10")]
    write(tmp_path, dict.fromkeys(["pyenv/shims/python3", *pythons], ""))
    (tmp_path / "pyenv/shims/python3").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "pyenv/shims"))
    for name in ("VIRTUAL_ENV", "PYENV_VERSION"):
        monkeypatch.delenv(name, raising=False)

    project = project_of(tmp_path / "it", {".python-version": "3.12\n"})

    assert interpreter.interpreter(project) == str(tmp_path / pythons[1])
