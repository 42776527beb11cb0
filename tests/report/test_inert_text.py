"""What a model or a test says is shown, and does nothing."""

import re

import pytest

from covergen_core.report import markdown
from support.projects import GOOD, Shop, code

CONTROLS = "\x1b[2J\x1b]0;title\x07 \x9b1m \N{RIGHT-TO-LEFT OVERRIDE}"
ISSUES = ["#12", "GH-12", "gh-12", "o/r#12", "https://forge.invalid/o/r/issues/12"]
LINKS = ["@octocat", "!12", "www.forge.invalid", "https://forge.invalid", "JIRA-12"]


def has_controls(text):
    return bool(re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", text))


@pytest.mark.parametrize(
    "said", [*ISSUES, *LINKS, *(f"`closes {issue}`" for issue in ISSUES)], ids=ascii
)
def test_a_reference_reads_the_same_and_links_nothing(said):
    shown = markdown.prose(f"closes {said}")

    assert said not in shown
    assert shown.replace("\N{ZERO WIDTH SPACE}", "") == f"closes {said}"


def test_a_reply_cannot_drive_the_terminal_the_page_or_the_forge(tmp_path):
    shop = Shop(tmp_path)
    doubt = f"POSSIBLE BUG: closes GH-12 {CONTROLS}"
    failing = f"def test_label():\n    raise ValueError({CONTROLS!a})\n"
    shop.script("price", f"{doubt}\n```python\n{code(GOOD)}```")
    shop.script("label", failing, f"UNREACHABLE: {CONTROLS}")

    result = shop("run", "--log-level", "debug", "--html", tmp_path / "page.html")

    page = (tmp_path / "page.html").read_text()
    assert "closes GH-\N{ZERO WIDTH SPACE}12" in result.out
    assert "u202e" in result.out
    assert [has_controls(text) for text in (result.out, result.err, page)] == [False] * 3
