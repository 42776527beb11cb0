"""Runs the real jest or vitest on a copy of a fixture, as the gate would."""

from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from covergen_core.api import Mutant, Selection
from covergen_core.config.load import load_config
from covergen_core.plugins import Plugins
from covergen_core.repo.harness import Harness, Plan
from covergen_core.repo.repo import Repo
from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES

plugins = cache(Plugins)


@dataclass
class Rig:
    repo: Repo
    harness: Harness

    def stage(self, files):
        self.harness.stage({path: text.encode() for path, text in files.items()})

    def select(self, spec, *titles):
        cases = self.harness.written_cases(spec)
        return Selection(spec, tuple(case for case in cases if case.titles[-1] in titles))

    def run(self, *selection, cold=False, timeout=240, **plan):
        self.harness.workspace.reset_home()
        return self.harness.run(Plan(selection=selection, cold=cold, timeout=timeout, **plan))

    def mutant(self, source, original, replacement):
        document = self.harness.document(source)
        start = document.data.index(original.encode())
        return Mutant(
            source=source,
            line=document.line_at(start),
            operator="by_hand",
            start=start,
            end=start + len(original),
            original=original,
            replacement=replacement,
        )


@contextmanager
def rig_for(fixture, folder, *, sandbox="local", cwd=".", settings=""):
    root = copy_fixture(FIXTURES / fixture, folder / "project")
    runner = fixture.partition("/")[0].replace("_", "-")
    entry = f"name: it, root: project, runner: {runner}, cwd: {cwd}, {settings}"
    (folder / "covergen.yaml").write_text(f"sandbox: {sandbox}\nrepos: [{{{entry}}}]\n")
    config = load_config(
        config_file=folder / "covergen.yaml", root=root, runner=None, sources=(), plugins=plugins()
    )
    with (
        Repo(config, config.repos[0], plugins(), jobs=1) as repo,
        repo.harnesses.borrow() as harness,
    ):
        yield Rig(repo, harness)


def outcomes(run):
    return {case.name: case.outcome for case in run.result.cases}
