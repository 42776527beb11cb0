"""Times the workspace of a large tree in each sandbox: python benchmarks/workspace.py [FILES]"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from covergen_core.api import Environment, Project, Runner
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.execution.workspace.factory import Workspaces
from covergen_core.execution.workspace.file_tree import Tree, scan
from covergen_core.plugins import Plugins

RUNNER = Runner(name="benchmark", language="none", sources=(), specs=(), spec_template="")
FILES_A_FOLDER = 25
REPEATS = 10


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


@contextmanager
def timed(label: str, times: int = 1) -> Iterator[None]:
    wall, cpu = time.perf_counter(), cpu_seconds()
    yield
    wall, cpu = (time.perf_counter() - wall) / times, (cpu_seconds() - cpu) / times
    print(f"{label:<34}{wall * 1000:9.1f} ms wall{cpu * 1000:9.1f} ms CPU", flush=True)


def fill(root: Path, count: int) -> None:
    for number in range(count):
        folder = root / f"p{number // 1000}" / f"m{number // FILES_A_FOLDER}"
        if number % FILES_A_FOLDER == 0:
            folder.mkdir(parents=True)
        (folder / f"f{number}.txt").write_text("a line of source\n" * 100)
    for args in (["init", "-q"], ["add", "."]):
        subprocess.run(["git", *args], cwd=root, check=True)
    time.sleep(2)  # the hashes of files younger than this are not remembered


def listed(root: Path) -> Tree:
    return scan(
        root,
        cwd=".",
        runner=RUNNER,
        all_runners=[],
        extensions=(),
        copy_ignored=(),
        state_dir=".covergen",
    )


def measure(tree: Tree, sandbox: str) -> None:
    with Workspaces(
        project=Project(name="large", root=tree.root),
        tree=tree,
        repo=RepoConfig(name="large", root=tree.root),
        config=Config(sandbox=sandbox),
        runner=RUNNER,
        environment=Environment(),
        plugins=Plugins(),
    ) as workspaces:
        with timed(f"{sandbox}: workspace ready"):
            workspace = workspaces.open(0)
        with timed(f"{sandbox}: an empty command", REPEATS):
            assert all(workspace.run(["true"]).ok for _ in range(REPEATS))
        workspace.run(["touch", "p0/left"])
        with timed(f"{sandbox}: find and undo litter"):
            assert workspace.litter() == ["p0/left"]


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        fill(root, count)
        with timed(f"list {count} files"):
            tree = listed(root)
        for label, fresh in (("first", tree), ("later", listed(root))):
            with timed(f"fingerprint, {label} run"):
                fresh.fingerprint()
        for sandbox in ("bubblewrap", "local"):
            measure(tree, sandbox)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
