"""The files that the release wrote, and the project on which it wrote them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

STORED = Path(__file__).with_name("stored")
PLACEHOLDER = "@FOLDER@"
INTERRUPTED_RUN = ".covergen/runs/20260101T000000.000000Z-1-sweep"

# A fixed author and date give the commit the same id on every machine.
_SAME_COMMIT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in (("NAME", "t"), ("EMAIL", "t@example.com"), ("DATE", "1767225600 +0000"))
    },
}


def search_path():
    """The project's config runs `python`, which must be one that has pytest."""
    return f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def set_up_project(folder):
    """Commit the project in `folder`/shop, with its generator's replies beside it."""
    root = folder / "shop"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(STORED / "project", root, copy_function=shutil.copyfile, ignore=ignore)
    shutil.copytree(STORED / "replies", folder / "replies")
    for words in ("init --initial-branch main", "add --all", "commit --message shop"):
        environment = os.environ | _SAME_COMMIT
        subprocess.run(
            ["git", *words.split()], cwd=root, env=environment, check=True, capture_output=True
        )
    return root


def restore(name, root, place=None):
    """Copy a stored file to `place`, or beside the project, with its paths filled in."""
    place = place or root.parent / name
    place.parent.mkdir(parents=True, exist_ok=True)
    place.write_text((STORED / name).read_text().replace(PLACEHOLDER, str(root.parent)))
    return place
