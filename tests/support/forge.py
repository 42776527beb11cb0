"""A bare remote, and stand-ins for `gh`, `glab` and `ssh` on the PATH."""

import json
import os
import shlex
import sys
from pathlib import Path

from covergen_core.execution.git import git
from support.history import commit

_STAND_IN = Path(__file__).with_name("forge_stand_in.py")
_SSH = """#!/bin/sh
[ "$1" = -G ] || exit 255
case $2 in
  work) echo hostname gitlab.invalid ;;
  github-work) echo hostname github.invalid ;;
  *) echo "hostname $2" ;;
esac
"""


class Forge:
    def __init__(self, folder, monkeypatch):
        self.folder, self.remote = folder / "forge", folder / "forge" / "remote.git"
        self._store = self.folder / "state.json"
        (self.folder / "bin").mkdir(parents=True)
        self._store.write_text(json.dumps({"calls": [], "pulls": [], "failing": []}))
        for program in ("gh", "glab"):
            words = shlex.join([sys.executable, "-S", str(_STAND_IN), str(self._store), program])
            (self.folder / "bin" / program).write_text(f'#!/bin/sh\nexec {words} "$@"\n')
            (self.folder / "bin" / program).chmod(0o755)
        (self.folder / "bin/ssh").write_text(_SSH)
        (self.folder / "bin/ssh").chmod(0o755)
        monkeypatch.setenv("PATH", f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.delenv("GITLAB_CI", raising=False)
        git(self.folder, "init", "--quiet", "--bare", "--initial-branch", "main", "remote.git")

    def adopt(self, root):
        """Commit all that is in `root`, and push it as main."""
        git(root, "init", "--quiet", "--initial-branch", "main")
        commit(root, {})
        git(root, "remote", "add", "origin", str(self.remote))
        git(root, "push", "--quiet", "--set-upstream", "origin", "main")
        return root

    def clone(self, destination, branch="main"):
        git(self.folder, "clone", "--quiet", "--branch", branch, str(self.remote), str(destination))
        return destination

    def advance(self, files):
        """Somebody else pushes to main."""
        other = self.clone(self.folder / f"other-{len(list(self.folder.iterdir()))}")
        commit(other, files)
        git(other, "push", "--quiet")

    @property
    def pulls(self):
        return json.loads(self._store.read_text())["pulls"]

    @property
    def calls(self):
        return json.loads(self._store.read_text())["calls"]

    def set(self, **changes):
        """`failing` lists words that fail a call, such as "create". `pulls` replaces them."""
        self._store.write_text(json.dumps({**json.loads(self._store.read_text()), **changes}))
