import json

import pytest

from covergen_core.report.model import RepoResult
from covergen_core.sweep.state import codec
from support.projects import GOOD, Shop


@pytest.mark.parametrize(
    "sandbox", ["local", pytest.param("bubblewrap", marks=pytest.mark.needs("bwrap"))]
)
def test_generated_code_that_runs_unconfined_is_announced_and_reported(tmp_path, sandbox):
    shop = Shop(tmp_path)
    shop.script("price", GOOD.replace("== 15", "== 16"))

    result = shop("run", "--sandbox", sandbox, "--report", tmp_path / "report.json")

    unconfined = sandbox == "local"
    assert json.loads((tmp_path / "report.json").read_text())["repos"][0]["sandbox"] == sandbox
    assert ("No sandbox was used" in result.out) == unconfined
    assert ("install bubblewrap" in result.err.partition("measuring")[0]) == unconfined


def test_a_stored_result_that_names_no_sandbox_still_opens(tmp_path):
    stored = codec.dump(RepoResult(name="a", runner="r", root=tmp_path))
    del stored["sandbox"]

    assert codec.load(RepoResult, stored).sandbox is None
