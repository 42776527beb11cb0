"""The code itself, for whatever calls it rather than reads about it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from covergen_core.api import Subject, Target, Workspace
from covergen_core.repo.codebase import Files
from covergen_core.repo.harness import Harness
from covergen_core.repo.recording import recorded_calls
from covergen_core.repo.repo import Repo


@dataclass(frozen=True, kw_only=True)
class RepoSubject(Subject):
    before_change: Callable[[Workspace], AbstractContextManager[None]]
    """Puts the old code into a borrowed workspace for a while."""


def subject_of(repo: Repo, target: Target, old_code: Files) -> RepoSubject:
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

    return RepoSubject(
        runner=repo.runner.name,
        language=repo.language,
        tools=repo.tools,
        context=repo.spec_context(target.source, target.spec),
        workspace=workspace,
        dialect=repo.runner.dialect,
        before_change=lambda borrowed: lent[borrowed].staging(old_code),
        record=lambda borrowed, how: recorded_calls(repo, target, lent[borrowed], how),
    )
