"""Writes what a model is told."""

from __future__ import annotations

from collections.abc import Sequence

from covergen_core.api import Target
from covergen_core.repo.repo import Repo


class Prompter:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self.system = ""

    def first(self, target: Target, *, brief: bool = False) -> str:
        return f"{target.source} {target.symbol}"

    def definitions(self, target: Target, names: Sequence[str]) -> str:
        return ""

    def repair(self, target: Target, verdict) -> str:
        return verdict.reason
