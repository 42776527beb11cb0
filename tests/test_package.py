"""The wheel holds all that covergen needs, away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PACKAGES = ("covergen_core", "adapters", "idioms", "fixtures")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "uv", "build", "-q", "--wheel", "-o", folder, ROOT])
    return next(folder.glob("*.whl"))


def test_every_file_of_the_packages_is_in_the_wheel(wheel):
    listed = subprocess.check_output(["git", "ls-files", *PACKAGES], cwd=ROOT, text=True)
    expected = {path[path.index("covergen_") :] for path in listed.splitlines()}

    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_main_job_runs_from_the_wheel(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    project = shutil.copytree(ROOT / "fixtures/covergen_fixtures/pytest/project", tmp_path / "shop")
    # -S ignores the .pth file that leads to the checkout.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    start = f"import sys; sys.path[:0] = {path!r}.split(':'); import covergen_core.__main__"

    done = subprocess.run(
        [sys.executable, "-S", "-c", start, "run"],
        cwd=project,
        env={**os.environ, "VIRTUAL_ENV": sys.prefix},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    assert "def test_" in (project / "tests/test_shipping.py").read_text()
