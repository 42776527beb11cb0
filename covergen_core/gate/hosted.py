"""It still catches a bug on a CI service, which a spec can tell by a variable of the service's."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from covergen_core.gate.model import Rejection, Trial
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.syntax.text import words

_SET_BY_SERVICES = (
    *("GITHUB_ACTIONS", "GITHUB_RUN_ID", "GITHUB_WORKFLOW", "GITLAB_CI", "CI_JOB_ID", "CIRCLECI"),
    *("BUILDKITE", "TRAVIS", "APPVEYOR", "DRONE", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"),
    *("BITBUCKET_BUILD_NUMBER", "CODEBUILD_BUILD_ID", "BUILD_NUMBER", "CONTINUOUS_INTEGRATION"),
)


def idle_on_a_service(bench: MutantRunner, spec: str, trials: Sequence[Trial]) -> Rejection | None:
    """Only a spec that names such a variable is tried."""
    named = words(bench.harness.document(spec).text)
    env = {name: "true" for name in _SET_BY_SERVICES if name in named}
    caught = [trial.mutant for trial in trials if trial.outcome == "killed"]
    hosted = replace(bench, env=env)
    if env and caught and all(hosted.trial(mutant).outcome == "survived" for mutant in caught):
        reason = f"it catches no planted bug where {' and '.join(env)} is set, as in CI"
        return Rejection("weak_assertions", reason)
    return None
