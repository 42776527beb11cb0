"""The published hooks under the real pre-commit, less its installing of covergen."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from covergen_core.execution.git import git
from support.history import commit
from support.projects import GOOD, SOURCE, code, write

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


@pytest.mark.slow
def test_the_hooks_pass_a_tested_change_and_fail_an_untested_one(monorepo, tmp_path, monkeypatch):
    def pre_commit(*arguments):
        argv = [sys.executable, "-m", "pre_commit", *arguments]
        return subprocess.run(argv, cwd=monorepo, capture_output=True, text=True)

    # pre-commit puts an environment like this first, and its Python has no pytest.
    own = tmp_path / "py_env-python3"
    write(own, {"bin/python": "#!/bin/sh\nexit 1\n", "bin/python3": "#!/bin/sh\nexit 1\n"})
    for program in (own / "bin").iterdir():
        program.chmod(0o755)
    monkeypatch.setenv("VIRTUAL_ENV", str(own))
    monkeypatch.setenv("PATH", str(own / "bin"), prepend=":")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    hooks = [hook | {"language": "system"} for hook in yaml.safe_load(MANIFEST.read_text())]
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]})
    tested = code(SOURCE).replace("total - 5", "-5 + total")
    package = monorepo / "packages/shop"
    write(package, {"shop.py": tested, "tests/test_deal.py": GOOD})
    commit(monorepo, {".pre-commit-config.yaml": config})
    write(package, {"scratch.py": "never_added = 1\n"})

    passed = pre_commit("run", "--all-files", "--verbose")
    assert passed.returncode == 0, passed.stdout
    assert "accepted  packages/shop/tests/test_deal.py > test_deal" in passed.stdout

    write(package, {"shop.py": tested.replace("<{name}>", "[{name}]")})
    git(monorepo, "add", "--update")
    failed = pre_commit("run", "covergen-gaps")
    assert failed.returncode == 1
    assert 'packages/shop/shop.py:10:     return f"[{name}]"' in failed.stdout
