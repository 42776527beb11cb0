"""The pages, in headless Chromium with the network off."""

import shutil
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect, sync_playwright

from covergen_core.api import Mutant
from covergen_core.cli.output import write_page
from covergen_core.coverage.model import FileCoverage
from covergen_core.gaps.source_check import parser_of
from covergen_core.gate.model import STATUSES, Gain, Trial, Verdict
from covergen_core.plugins import Plugins
from covergen_core.report.audit_model import AuditReport, CaseAudit, RepoAudit
from covergen_core.report.html.of_audit import audit_page
from covergen_core.report.html.of_verdicts import STEPS, verdicts_page
from covergen_core.report.model import CandidateResult, RepoResult, Report
from support.projects import GOOD, SPEC, Shop, covergen, write

pytestmark = pytest.mark.needs("chromium")

MARKUP = "</pre></script><script>document.title='ran'</script><img src=x onerror=alert(1)>{{ 7 }}"
ODD_NAME = "<b>\"odd'.py"
NOW = datetime.now(UTC)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def show(browser):
    """Opens a file. Any error, or any request for another file, fails the test."""
    context, faults = browser.new_context(offline=True), []
    context.set_default_timeout(120_000)

    def open_file(file):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("request", lambda each: each.url == file.as_uri() or faults.append(each.url))
        page.goto(file.as_uri())
        return page

    yield open_file
    context.close()
    assert not faults


def trial(line, outcome):
    place = {"source": ODD_NAME, "line": line, "operator": "boundary", "start": 0, "end": 1}
    return Trial(Mutant(**place, original=MARKUP, replacement=">"), line, outcome)


def sweep_report(root):
    write(root, {ODD_NAME: b"\nfirst\n" + MARKUP.encode() + b"\n" + b"filler\n" * 30})
    trials = (trial(3, "killed"), trial(30, "survived"), trial(2, "crashed"))
    kept = Verdict(status="accepted", gain=Gain({ODD_NAME: (3,)}), trials=trials)
    lost = [Verdict(status=s, reason=MARKUP, detail=MARKUP) for s in ("flaky", "weak_assertions")]
    ran = RepoResult(
        name=MARKUP,
        runner="pytest",
        root=root,
        candidates=tuple(
            CandidateResult(spec=ODD_NAME, verdict=each, symbol=MARKUP, text=MARKUP)
            for each in (*lost, kept)
        ),
        before={ODD_NAME: FileCoverage({2: 1, 3: 0, 4: 0}), "gone.py": FileCoverage({7: 0})},
        after={ODD_NAME: FileCoverage({2: 1, 3: 1, 4: 0}), "gone.py": FileCoverage({7: 0})},
    )
    failed = RepoResult(name="web", runner="jest", root=root, status="failed", reason="no node")
    return Report(started=NOW, repos=(ran, failed))


def test_every_status_falls_at_one_step():
    assert [*(status for step in STEPS.values() for status in step), "accepted"] == [*STATUSES]


def test_a_sweep_shows_its_figures_and_its_source_as_text(tmp_path, show):
    write_page(tmp_path / "page.html", verdicts_page(sweep_report(tmp_path), "sweep"))
    page = show(tmp_path / "page.html")
    assert page.title() == "covergen sweep: 2 repos"
    assert page.locator("img, b, script").count() == 1
    assert page.locator(".value").all_inner_texts() == ["25.0% → 50.0%", "1", "1", "1"]
    assert page.locator("#steps .number").all_inner_texts() == [*"33322211"]
    assert page.locator(".notice").all_inner_texts() == ["web: no node"]
    kept = page.locator(".test").first
    assert kept.locator("pre").inner_text() == MARKUP
    assert kept.locator(".outcome").all_inner_texts() == ["missed", "caught", "crashed"]
    assert "1 of 2 bugs caught" in kept.locator("summary").inner_text()
    assert page.locator('.marked .n[data-line="3"]').inner_text() == MARKUP
    assert page.locator('.marked .u[data-line="4"]').inner_text() == "filler"
    assert "33.3% → 66.7%" in page.locator(".file summary").first.inner_text()
    assert "not on disk. Uncovered lines: 7." in page.locator(".file").last.text_content()

    folded = page.locator('[data-line="30"]')
    expect(folded).to_be_hidden()
    kept.locator(".missed a").press("Enter")
    expect(folded).to_be_focused()

    def shade():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = shade()
    page.emulate_media(color_scheme="dark")
    assert shade() != light
    page.reload()
    page.get_by_role("button", name="Dark").press("Space")
    assert shade() == light
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_one_of_two_thousand_files_is_found_and_read_by_keyboard(tmp_path, show):
    paths = [f"src/m{number}.py" for number in range(2000)]
    write(tmp_path, {path: f"a = 1\nname = '{path}'\n" for path in paths})
    report = "".join(f"SF:{path}\nDA:1,1\nDA:2,0\nend_of_record\n" for path in paths)
    write(tmp_path, {"lcov.info": report})
    arguments = ("--coverage", tmp_path / "lcov.info", "--html", tmp_path / "out/page.html")
    assert covergen("gaps", "--root", tmp_path, "--fail-under", 60, *arguments).code == 2
    page = show(tmp_path / "out/page.html")
    assert "under the threshold of 60%" in page.locator(".notice").inner_text()
    assert page.locator(".file").count() == 2000
    page.keyboard.press("/")
    page.keyboard.insert_text("M1987")
    assert page.locator("#files [role=status]").inner_text() == "1 of 2000"
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator(".file:not([hidden]) .u").inner_text() == "name = 'src/m1987.py'"


def test_gate_writes_a_page_of_what_it_ran(tmp_path, show):
    weak = {"tests/test_deal.py": GOOD.replace("== 15", "is not None")}
    outcome = Shop(tmp_path).gate(weak, "--html", tmp_path / "page.html")
    page = show(tmp_path / "page.html")
    assert page.title() == "covergen gate: shop"
    assert page.locator(".badge").all_inner_texts() == outcome.statuses
    assert "is not None" in page.locator(".test pre").first.inner_text()
    assert page.locator(".missed a").first.inner_text() == "shop.py:3"


def test_an_audit_shows_flagged_cases_first_with_their_text(tmp_path, show):
    write(tmp_path, {"test_shop.py": SPEC})
    shared = {"spec": "test_shop.py", "reason": "", "seconds": 0.1}
    cases = (
        CaseAudit(**shared, case="test_full_price", line=4, verdict="keeps"),
        CaseAudit(
            **shared,
            case="test_currency",
            line=8,
            verdict="weak_dynamic",
            trials=(trial(1, "survived"),),
        ),
    )
    repo = RepoAudit(name="shop", runner="pytest", root=tmp_path, cases=cases)
    report = AuditReport(started=NOW, repos=(repo,))
    write_page(tmp_path / "page.html", audit_page(report, parser_of(Plugins)))
    page = show(tmp_path / "page.html")
    assert page.locator(".badge").all_inner_texts() == ["weak_dynamic", "keeps"]
    assert page.locator(".test pre").first.inner_text().startswith("def test_currency():")
    assert page.locator("#steps .number").all_inner_texts() == [*"2211"]
