"""Whether the bugs that a test caught show that it checks a result.

Not every kill does: `is not None` kills `return None`. So where the lines have an output mutant,
which changes a value but not its type, one of those must be killed.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from covergen_core.config.schema import MutationSettings
from covergen_core.gate.model import Rejection, Trial
from covergen_core.mutation.selection import describe, shows_output

SIDE_EFFECTS = ("argument", "written_value")
"""The output operators that change what the code hands on or stores, and not what it returns."""
_KILLS_THAT_SHOW_BEHAVIOUR = 3


def weakness(
    trials: Collection[Trial], settings: MutationSettings, *, checks_values: bool
) -> Rejection | None:
    """Why these trials are not enough, if they are not."""
    tried = [trial for trial in trials if trial.tried]
    if not tried:
        return Rejection("weak_assertions", _why_none_tried(trials))
    kills = len(killed(tried))
    outputs = [trial for trial in tried if shows_output(trial.mutant)]
    # A test of an event handler pins when it calls its collaborators, and not with what.
    pins_calls = (
        checks_values
        and all(trial.mutant.operator in SIDE_EFFECTS for trial in outputs)
        and kills >= max(_KILLS_THAT_SHOW_BEHAVIOUR, 2 * (len(tried) - kills))
    )
    if settings.min_killed and outputs and not killed(outputs) and not pins_calls:
        return missed(tried, outputs)
    if kills < min(settings.min_killed, len(tried)) or kills < settings.min_killed_ratio * len(
        tried
    ):
        return missed(tried, tried)
    return None


def killed(trials: Collection[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.outcome == "killed"]


def missed(trials: Collection[Trial], examples: Sequence[Trial]) -> Rejection:
    """A rejection that shows the first survivor among `examples`."""
    survivor = next(trial for trial in examples if trial.outcome == "survived")
    kills = killed(trials)
    score = f"it catches {len(kills)} of {sum(trial.tried for trial in trials)} planted bugs"
    if kills and shows_output(survivor.mutant) and not any(shows_output(t.mutant) for t in kills):
        score += ", but no changed result"
    place = f"{survivor.mutant.source}:{survivor.line}"
    reason = f"{score}: it still passes with {describe(survivor.mutant)} at {place}"
    return Rejection("weak_assertions", reason)


def _why_none_tried(trials: Collection[Trial]) -> str:
    outcomes = {trial.outcome for trial in trials}
    if "timeout" in outcomes:
        return "no planted bug could be judged in time; raise mutation.timeout_ms if it is low"
    if "crashed" in outcomes:
        return "every planted bug crashed the code, so nothing shows that it checks a result"
    return "no bug can be planted on the lines that it runs; allow_no_mutants accepts such tests"
