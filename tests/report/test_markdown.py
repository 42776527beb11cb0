import re
from datetime import UTC, datetime
from pathlib import Path

from covergen_core.gate.model import Verdict
from covergen_core.report.markdown import report_markdown
from covergen_core.report.model import CandidateResult, RepoResult, Report

HOSTILE = "a|b\n@octocat <img src=x> [link](x) `"


def test_names_and_output_stay_text():
    candidates = (
        CandidateResult(
            spec=HOSTILE, symbol=HOSTILE, verdict=Verdict(status="accepted", assertions=(HOSTILE,))
        ),
        CandidateResult(spec="b", verdict=Verdict(status="flaky", reason=f"`{HOSTILE} {HOSTILE}")),
    )
    repo = RepoResult(name=HOSTILE, runner="r", root=Path(), candidates=candidates)

    body = report_markdown(Report(started=datetime.now(UTC), repos=(repo,)))

    table = [line for line in body.splitlines() if line.startswith("|")]
    assert [len(re.findall(r"(?<!\\)\|", row)) for row in table] == [8, 8, 8]
    assert not re.search(r"@octocat|<img|(?<!\\)\[link", body)


def test_the_address_of_its_own_draft_can_be_copied():
    url = "https://example.com/shop/pull/1"
    notes = (f"The draft is open: `{url}`", "It closes `shop/pull/2`")
    repo = RepoResult(name="shop", runner="r", root=Path(), notes=notes, pr_urls=(url,))

    body = report_markdown(Report(started=datetime.now(UTC), repos=(repo,)))

    assert url in body
    assert "shop/pull/2" not in body
