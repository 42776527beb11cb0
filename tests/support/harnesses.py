"""Opens one of a runner's scenarios, and runs parts of it through the harness."""

from contextlib import contextmanager
from pathlib import Path

from covergen_core.api import Selection
from covergen_core.config.load import load_config
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.plugins import Plugins
from covergen_core.repo.harness import Plan
from covergen_core.repo.repo import Repo
from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES


def write_files(root: Path, files) -> Path:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


@contextmanager
def opened_scenario(runner: str, folder: Path, scenario: str, files=None, settings=""):
    root = copy_fixture(FIXTURES / runner / "scenarios" / scenario, folder / "a project")
    write_files(root, files or {})
    file = folder / "covergen.yaml"
    file.write_text(f"repos: [{{name: p, root: a project, runner: {runner}, {settings}}}]")
    plugins = Plugins()
    config = load_config(config_file=file, root=None, runner=None, sources=(), plugins=plugins)
    with Repo(config, config.repos[0], plugins, jobs=1) as repo, repo.harnesses.borrow() as harness:
        yield harness


def run(harness, spec, *cases, timeout=60, **plan):
    return harness.run(Plan(timeout=timeout, selection=(Selection(spec, cases),), **plan))


def cases_of(harness, spec):
    return harness.repo.language.cases(harness.document(spec))


def mutant_of(harness, source, operator):
    found = mutants_of(harness.repo.language, harness.document(source))
    return next(mutant for mutant in found if mutant.operator == operator)


def outcomes(done):
    return [case.outcome for case in done.result.cases]
