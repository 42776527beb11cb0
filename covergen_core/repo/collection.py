"""Whether the tree has tests that its runner may not collect."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from itertools import islice

from covergen_core.api import Unsupported
from covergen_core.config import asides
from covergen_core.config.claims import spec_globs
from covergen_core.config.detect import NAMES_THE_RUNNER, packages_in
from covergen_core.config.globs import matches
from covergen_core.repo.codebase import Codebase

_FILES_READ = 50


def a_file_with_tests(repo: Codebase) -> str | None:
    """One of the package's files that holds a case, for this runner or another of its language."""
    candidates = islice(_likely_specs(repo), _FILES_READ)
    return next((path for path in candidates if repo.language.cases(repo.document(path))), None)


def rival_runner(repo: Codebase) -> tuple[str, str] | None:
    """Another runner that the project names, with the evidence."""
    for found in packages_in(repo.project.folder, repo.plugins):
        name = found.runner if isinstance(found, Unsupported) else found.runner.name
        is_sure = found.language == repo.runner.language and found.confidence >= NAMES_THE_RUNNER
        if name and is_sure and name != repo.runner.name:
            return name, found.reason
    return None


def is_in_doubt(repo: Codebase) -> bool:
    """Whether it takes a run to know that the runner collects the tree's tests."""
    example = a_file_with_tests(repo)
    return example is not None and (example not in repo.specs or rival_runner(repo) is not None)


def none_passes(repo: Codebase) -> tuple[str, str] | None:
    """For a run of the suite in which no case passed: the problem and its fix, if it has tests."""
    if (example := a_file_with_tests(repo)) is None:
        return None
    problem = f"{example} holds tests, but {repo.runner.name} runs none that passes"
    if rival := rival_runner(repo):
        fix = f"The project seems to use {rival[0]}: {rival[1]}. Correct `runner`"
        return problem, f"{fix}; `covergen init --dry-run` shows what covergen would choose."
    return problem, "Make `runner`, `cwd` and its `command` match the project's own test command."


def _likely_specs(repo: Codebase) -> Iterator[str]:
    yield from repo.specs
    project, known = repo.project, set(repo.specs)
    globs = spec_globs(repo.plugins).get(repo.runner.language, ())
    others = (each.cwd for each in repo.config.repos if each.root == repo.root)
    inner = tuple(f"{project.from_cwd(cwd)}/" for cwd in others)
    prefix = f"{project.from_root('.')}/".removeprefix("./")
    for path in project.files:
        if not (path.startswith(prefix) and path.endswith(repo.language.extensions)):
            continue
        name = path.removeprefix(prefix)
        if path in known or name.startswith(inner) or not matches(name, globs):
            continue
        folders = posixpath.dirname(name).split("/")
        kinds = {found[1] for found in map(asides.aside, folders) if found}
        if kinds <= {asides.TESTS} and not matches(name, repo.settings.exclude):
            yield path
