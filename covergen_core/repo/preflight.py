"""Can this repo produce lcov?"""

from __future__ import annotations

from collections.abc import Sequence

from covergen_core.api import Check, CovergenError
from covergen_core.repo.repo import Repo


def preflight(repo: Repo) -> list[Check]:
    return [_sources(repo), *repo.workspaces.checks(), *repo.toolchain]


def missing_validators(repo: Repo) -> list[Sequence[str]]:
    """The `validate` commands whose program is not where a run would look for it."""
    look_for = ["sh", "-c", 'command -v "$0"']
    return [
        argv
        for argv in repo.settings.validate_commands
        if not (repo.project.foreign_toolchain or "/" in argv[0])
        and not repo.workspaces.shell().run([*look_for, argv[0]]).ok
    ]


def validator_checks(repo: Repo) -> list[Check]:
    fix = "Install it with the project's other tools, or correct `validate` in covergen.yaml."
    return [
        Check("validate", False, f"{argv[0]} is not installed", fix)
        for argv in missing_validators(repo)
    ]


def require(checks: list[Check], subject: str) -> None:
    """Stop with the first check that failed."""
    for check in checks:
        if not check.ok and not check.warning:
            raise CovergenError(f"{subject} is not ready. {check.name}: {check.detail}", check.fix)


def _sources(repo: Repo) -> Check:
    if repo.sources:
        counts = {"source": len(repo.sources), "spec": len(repo.specs)}
        words = (f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
        return Check("sources", True, ", ".join(words))
    globs = ", ".join(repo.settings.sources or repo.runner.sources)
    return Check(
        "sources",
        False,
        f"no source file in {repo.project.folder} matches {globs}",
        "Give the sources with --sources GLOB, or `sources` in covergen.yaml. Specs never count.",
    )
