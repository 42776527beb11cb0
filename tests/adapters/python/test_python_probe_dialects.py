"""What `probe` writes for unittest and Django runs under the project's own command."""

import subprocess

import pytest

from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.projects import covergen, write
from support.python_environments import environment_with

EVERY_KIND = """
    import warnings


    def third(n: int):
        return n + 1 / 3


    def size(n: int):
        if n > 10:
            return "large"
        return "small"


    def greet(name: str):
        print("Hello", name)


    def old(n: int):
        if n < 0:
            raise ValueError("too small")
        warnings.warn("old", DeprecationWarning)
        return n + 1
"""
NEEDS_DJANGO = """
    from django.conf import settings

    from shop.models import Product


    def label(name: str):
        return f"{Product(name=name).name} of {settings.INSTALLED_APPS[0]}"


    def stock(extra: int):
        return Product.objects.count() + extra
"""


def probed(root, fixture, source, *packages):
    copy_fixture(FIXTURES / fixture / "project", root)
    environment_with(root, "coverage", *packages)
    write(root, {"shop/extra.py": source})
    done = covergen(
        "run", "--file", "shop/extra.py", "--generator", "probe", "--json", "--root", root
    )
    return {each["symbol"] for each in done.candidates if each["status"] == "accepted"}


def own_command(root, *arguments):
    return subprocess.run([root / ".venv/bin/python", *arguments], cwd=root).returncode


@pytest.mark.slow
def test_floats_output_warnings_and_errors_need_no_pytest(tmp_path):
    accepted = probed(tmp_path, "unittest", EVERY_KIND)

    assert accepted == {"third", "size", "greet", "old"}
    assert own_command(tmp_path, "-m", "unittest") == 0
    text = (tmp_path / "tests/test_extra.py").read_text()
    for used in ("subTest", "assertAlmostEqual", "redirect_stdout", "assertWarns", "RaisesRegex"):
        assert used in text


@pytest.mark.slow
def test_django_is_set_up_and_its_database_is_left_closed(tmp_path):
    accepted = probed(tmp_path, "django", NEEDS_DJANGO, "django", "asgiref", "sqlparse")

    assert accepted == {"label"}
    assert "class LabelTests(SimpleTestCase)" in (tmp_path / "shop/tests.py").read_text()
    assert own_command(tmp_path, "manage.py", "test") == 0
