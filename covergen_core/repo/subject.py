"""The code itself, for whatever calls it rather than reads about it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from covergen_core.api import Subject, Target, Workspace
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness
from covergen_core.repo.recording import is_private, recorded_calls
from covergen_core.repo.repo import Repo


def subject_of(repo: Repo, target: Target, old_code: Files) -> Subject:
    lent: dict[Workspace, Harness] = {}

    @contextmanager
    def workspace() -> Iterator[Workspace]:
        with repo.harnesses.borrow() as harness:
            harness.stage({})
            lent[harness.workspace] = harness
            try:
                yield harness.workspace
            finally:
                harness.workspace.litter()

    def before_change(borrowed: Workspace) -> AbstractContextManager[None]:
        return lent[borrowed].staging(old_code)

    return Subject(
        runner=repo.runner.name,
        language=repo.language,
        tools=repo.tools,
        context=repo.spec_context(target.source, target.spec),
        workspace=workspace,
        dialect=repo.runner.dialect,
        before_change=before_change if old_code else None,
        record=lambda borrowed, how: recorded_calls(repo, target, lent[borrowed], how),
        is_private=lambda code: is_private(repo, code),
    )
