import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        if missing := [program for program in marker.args if not shutil.which(program)]:
            verdict = pytest.fail if os.environ.get("CI") else pytest.skip
            verdict(f"not installed: {', '.join(missing)}")


@pytest.fixture(autouse=True)
def no_real_model(monkeypatch):
    """No test may find a key, an address or a generator in the environment that it inherits."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "OPENAI_", "CLAUDE")) or name == "COVERGEN_GENERATOR":
            monkeypatch.delenv(name)
