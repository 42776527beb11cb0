"""`covergen-hook`: `covergen`, as the pre-commit framework needs it."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.cli import main as covergen


def main() -> None:
    if sys.platform == "win32":
        covergen.main()  # It points to WSL and exits, where the imports below would fail.
    from covergen_core.execution.git import head
    from covergen_core.repo.changes import TRACKED_ONLY

    if head(Path()) is None:
        print("covergen: there is no earlier commit to compare with.", file=sys.stderr)
        return
    _leave_our_environment()
    os.environ[TRACKED_ONLY] = "1"
    if not any(argument.startswith("--changed-since") for argument in sys.argv):
        sys.argv += ["--changed-since", os.environ.get("PRE_COMMIT_FROM_REF") or _trunk()]
    covergen.main()


def _trunk() -> str:
    from covergen_core.repo.changes import default_branch, merge_base

    with suppress(CovergenError):
        merge_base(Path(), ref := default_branch(Path()))
        return ref
    return "HEAD"


def _leave_our_environment() -> None:
    """pre-commit activates the environment that it made for us, which lacks the project's tools."""
    ours = Path(os.environ.get("VIRTUAL_ENV", ""))
    if ours.name.startswith("py_env-"):
        del os.environ["VIRTUAL_ENV"]
        others = (entry for entry in os.get_exec_path() if Path(entry).parent != ours)
        os.environ["PATH"] = os.pathsep.join(others)
