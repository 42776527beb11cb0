import pytest

from covergen_core.api import JUnitCase
from covergen_core.coverage.junit import read_junit

REPORT = """<testsuites><testsuite name="a.test" file="a.test"><testsuite name="sums">
<testcase name="adds" classname="c" time="0.5" line="3"/>
<testcase name="fails"><failure type="Mismatch" message="1 != 2">at &#27;[31mline\x1b 4</failure>
</testcase>
<testcase name="breaks" time="NaN"><error/></testcase><testcase name="waits"><skipped/></testcase>
</testsuite></testsuite></testsuites>"""


def test_cases_come_with_their_suites_and_outcomes_despite_colour_codes(tmp_path):
    (tmp_path / "r.xml").write_text(REPORT)
    cases = read_junit(tmp_path / "r.xml")
    assert cases[0] == JUnitCase(
        name="adds",
        classname="c",
        suites=("a.test", "sums"),
        file="a.test",
        line=3,
        seconds=0.5,
        status="passed",
        type="",
        message="",
    )
    assert [case.status for case in cases] == ["passed", "failure", "error", "skipped"]
    assert (cases[1].type, cases[1].message.split("\n")[0]) == ("Mismatch", "1 != 2")
    assert cases[2].seconds == 0


@pytest.mark.parametrize("text", [None, "", REPORT[:-20]], ids=["missing", "empty", "cut off"])
def test_an_unfinished_report_has_no_cases(tmp_path, text):
    if text is not None:
        (tmp_path / "r.xml").write_text(text)
    assert read_junit(tmp_path / "r.xml") == []
