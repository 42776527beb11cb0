import os
import shutil
import subprocess
from functools import cache

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

ABSENT = "not installed: "
# These can be on the PATH and still not work, such as rustup's proxy with no toolchain behind it.
PROOFS = {
    "cargo": [
        "sh",
        "adapters/covergen_adapters/languages/rust/project/driver/toolchain.sh",
        "rustc",
    ],
    "bwrap": ["bwrap", "--ro-bind", "/", "/", "--unshare-net", "true"],
}
# These run a real test suite, so a test file that imports one is slow without being marked.
SUITE_RUNNERS = {"Shop", "Packages", "rig_for", "write_offers", "run_kit", "assert_conforms"}
SERVICE_VARIABLES = (
    *("ANTHROPIC_", "OPENAI_", "CLAUDE", "COVERGEN_GENERATOR"),
    *("AWS_", "BOTO_", "GOOGLE_", "GCLOUD_", "CLOUDSDK_", "CLOUD_ML_", "GCE_"),
)
# A cloud's library that is given no credentials looks in these files, then asks a metadata server.
DEAD_ENDS = {
    **dict.fromkeys(("CLAUDE_CONFIG_DIR", "AWS_CONFIG_FILE", "BOTO_CONFIG"), os.devnull),
    **dict.fromkeys(("AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS"), os.devnull),
    **dict.fromkeys(("AWS_EC2_METADATA_DISABLED", "NO_GCE_CHECK"), "true"),
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the slow tests before `-m` chooses among them."""
    for item in items:
        if item.get_closest_marker("needs") or SUITE_RUNNERS & vars(item.module).keys():
            item.add_marker("slow")


@cache
def works(program, root):
    if not shutil.which(program):
        return False
    if program not in PROOFS:
        return True
    done = subprocess.run(PROOFS[program], cwd=root, capture_output=True, text=True)
    return done.returncode == 0 and (program != "cargo" or "llvm-cov=" in done.stdout)


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        if missing := [each for each in marker.args if not works(each, item.config.rootpath)]:
            verdict = pytest.fail if os.environ.get("CI") else pytest.skip
            verdict(ABSENT + ", ".join(missing))


def pytest_terminal_summary(terminalreporter):
    reasons = (report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    absent = {name for text in reasons for name in text.partition(ABSENT)[2].split(", ") if name}
    if absent:
        terminalreporter.write_line(f"Skipped for want of: {', '.join(sorted(absent))}")


@pytest.fixture(autouse=True)
def no_real_model(monkeypatch):
    """No test may find a key, an address or a generator in the environment that it inherits."""
    for name in list(os.environ):
        if name.startswith(SERVICE_VARIABLES):
            monkeypatch.delenv(name)
    for name, value in DEAD_ENDS.items():
        monkeypatch.setenv(name, value)
