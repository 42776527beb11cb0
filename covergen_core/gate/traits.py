"""What a candidate's code depends on besides its input, such as the clock or random numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from covergen_core.api import Document, Finding, Language
from covergen_core.coverage.model import Coverage
from covergen_core.gate.model import Candidate
from covergen_core.repo.codebase import Codebase
from covergen_core.syntax.tokens import tokens

_CI_VARIABLES = frozenset(
    [
        *("GITHUB_ACTIONS", "GITHUB_RUN_ID", "GITHUB_WORKFLOW", "GITLAB_CI", "CI_JOB_ID"),
        *("CIRCLECI", "BUILDKITE", "TRAVIS", "APPVEYOR", "DRONE", "TF_BUILD", "JENKINS_URL"),
        *("TEAMCITY_VERSION", "BITBUCKET_BUILD_NUMBER", "CODEBUILD_BUILD_ID", "BUILD_NUMBER"),
        "CONTINUOUS_INTEGRATION",
    ]
)


@dataclass(frozen=True)
class Traits:
    by_file: dict[str, set[str]] = field(default_factory=dict)
    """The kinds of `Language.effects` and `hazards` in the candidate and the lines that it ran."""
    ci_variables: frozenset[str] = frozenset()
    """The variables of CI services that its spec reads."""

    @property
    def kinds(self) -> set[str]:
        return set().union(*self.by_file.values(), ["ci"] if self.ci_variables else [])


def traits_of(repo: Codebase, candidate: Candidate, ran: Coverage) -> Traits:
    spec = repo.parsed(
        candidate.spec, candidate.files.get(candidate.spec) or repo.peek(candidate.spec) or b""
    )
    by_file = {spec.path: {f.kind for f in findings(repo.language, spec) if candidate.owns(f.line)}}
    for path, file in ran.items():
        if covered := file.covered:
            found = findings(repo.language, repo.parsed(path, repo.peek(path) or b""))
            by_file.setdefault(path, set()).update(f.kind for f in found if f.line in covered)
    return Traits(by_file, _CI_VARIABLES.intersection(tokens(spec)))


@lru_cache(maxsize=128)  # Each entry holds a syntax tree, so no more than the repo keeps.
def findings(language: Language, document: Document) -> Sequence[Finding]:
    found = [*language.effects(document), *language.hazards(document)]
    # Nearly every row that an application saves gets a random id, and code does not branch on it.
    ids = [each for each in found if each.kind == "identifier"]
    return [
        each
        for each in found
        if each.kind != "random"
        or not any(one.line == each.line and one.text.startswith(each.text) for one in ids)
    ]
