from datetime import UTC, datetime
from pathlib import Path

from covergen_core.gate.model import Verdict
from covergen_core.report.model import CandidateResult, RepoResult, Report
from covergen_core.report.terminal import verdict_lines


def test_a_rule_that_is_broken_on_many_lines_is_told_once():
    warnings = (
        "line 3: no-sleep: `sleep(1)`: it waits",
        "line 4: no-real-clock: `now()`: it reads the clock",
        "line 5: no-sleep: `sleep(2)`: it waits",
        "line 9: no-sleep: `sleep(3)`: it waits",
        "`b` caught no planted bug",
    )
    candidate = CandidateResult(spec="a", verdict=Verdict(warnings=warnings))
    repo = RepoResult(name="shop", runner="r", root=Path(), candidates=(candidate,))

    lines = list(verdict_lines(Report(started=datetime.now(UTC), repos=(repo,))))

    assert lines[1:-1] == [
        "  warning  line 3: no-sleep: `sleep(1)`: it waits (also on lines 5, 9)",
        "  warning  line 4: no-real-clock: `now()`: it reads the clock",
        "  warning  `b` caught no planted bug",
    ]
