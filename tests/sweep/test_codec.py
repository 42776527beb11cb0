import json
from pathlib import Path

import pytest

from covergen_core.coverage.model import FileCoverage
from covergen_core.gate.model import Verdict
from covergen_core.report.model import CandidateResult, RepoResult
from covergen_core.sweep.state.codec import dump, load

VERDICT = Verdict(status="flaky", detail="not UTF-8: \udce9", bad_cases=frozenset(["a"]))
RESULT = RepoResult(
    name="shop",
    runner="pytest",
    root=Path("/shop"),
    candidates=(CandidateResult(spec="test_a.py", verdict=VERDICT),),
    before={"a.py": FileCoverage({1: 2}, {(1, "0,1"): 0}), "b.py": FileCoverage({})},
    files={"test_a.py": b"caf\xe9\r\n"},
)


def test_what_is_stored_is_read_back():
    assert load(RepoResult, json.loads(json.dumps(dump(RESULT)))) == RESULT


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        ({"status": "fine"}, "status"),
        ({"candidates": [{"spec": "a"}]}, "candidates.0.verdict"),
        ({"files": {"a": 1}}, "int"),
        ({"before": [1]}, "int"),
    ],
)
def test_a_value_of_another_type_is_refused(damage, said):
    with pytest.raises(ValueError, match=said):
        load(RepoResult, dump(RESULT) | damage)
