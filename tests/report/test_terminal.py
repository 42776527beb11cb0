from datetime import UTC, datetime
from pathlib import Path

from covergen_core.api import Mutant
from covergen_core.gate.model import Trial, Verdict
from covergen_core.report.model import CandidateResult, RepoResult, Report
from covergen_core.report.terminal import verdict_lines


def details(verdict):
    candidate = CandidateResult(spec="a", verdict=verdict)
    repo = RepoResult(name="shop", runner="r", root=Path(), candidates=(candidate,))
    return list(verdict_lines(Report(started=datetime.now(UTC), repos=(repo,))))[1:-1]


def test_missed_bugs_that_are_not_shown_are_counted():
    mutant = Mutant(
        source="a", line=1, operator="number", start=0, end=1, original="1", replacement="2"
    )
    trials = (Trial(mutant, 1, "survived", frozenset()),) * 7

    assert details(Verdict(status="accepted", trials=trials))[5:] == [
        "  missed  2 more, which --report lists"
    ]


def test_a_rule_that_is_broken_on_many_lines_is_told_once():
    warnings = (
        "line 3: no-sleep: `sleep(1)`: it waits",
        "line 4: no-real-clock: `now()`: it reads the clock",
        "line 5: no-sleep: `sleep(2)`: it waits",
        "line 9: no-sleep: `sleep(3)`: it waits",
        "`b` caught no planted bug",
    )

    assert details(Verdict(status="accepted", warnings=warnings)) == [
        "  warning  line 3: no-sleep: `sleep(1)`: it waits (also on lines 5, 9)",
        "  warning  line 4: no-real-clock: `now()`: it reads the clock",
        "  warning  `b` caught no planted bug",
    ]
