import os
import sys
from pathlib import Path

import pytest

from support.history import branched
from support.projects import SOURCE, SPEC, code

PYTEST_INI = "[pytest]\npythonpath = .\naddopts = --disable-plugin-autoload\n"
CONFIG = """
    gate: {k: 1, confirm_runs: 0}
    repos:
      - {name: cart, root: ., cwd: packages/cart, runner: pytest, jobs: 1}
      - {name: shop, root: ., cwd: packages/shop, runner: pytest, jobs: 1}
"""


@pytest.fixture
def monorepo(tmp_path, monkeypatch):
    """On a branch. The suite of `cart` fails, which shows if it is run for a change to `shop`."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "PRE_COMMIT", "RUNNER_", "INPUT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    files = {
        "covergen.yaml": CONFIG,
        "packages/cart/pytest.ini": PYTEST_INI,
        "packages/cart/cart.py": "SIZE = 1\n",
        "packages/cart/tests/test_cart.py": "def test_cart():\n    assert False\n",
        "packages/shop/pytest.ini": PYTEST_INI,
        "packages/shop/shop.py": SOURCE,
        "packages/shop/tests/test_shop.py": SPEC,
    }
    return branched(tmp_path / "mono", {path: code(text) for path, text in files.items()})
