"""A test of what passes through is weak. One whose result no bug but a whole one changes is not."""

from support.projects import Shop

SOURCES = {
    "quotes.py": """
        def quote(carrier, box):
            grams = box[0] * box[1] * box[2]
            return carrier(grams)
    """,
    "names.py": """
        def tidy(name, width, pad):
            room = width - pad * 2
            return name.strip().title()[:room]
    """,
    "ranges.py": """
        def within(values, low, high):
            big = [each for each in values if each >= low]
            small = [each for each in big if each <= high]
            return sorted(small)
    """,
}


def spec(module, check):
    return f"from {module} import *\n\n\ndef test_it():\n    assert {check}\n"


def test_only_an_echo_is_rejected(tmp_path):
    result = Shop(tmp_path, SOURCES).gate(
        {
            "tests/test_quotes.py": spec("quotes", "quote(lambda _: 1250, (2, 3, 4)) == 1250"),
            "tests/test_names.py": spec("names", 'tidy(" ann lee ", 40, 2) == "Ann Lee"'),
            "tests/test_ranges.py": spec("ranges", "within([7, 0, 5, 10], 1, 9) == [5, 7]"),
        }
    )

    assert result.statuses == ["weak_assertions", "accepted", "accepted"]
    assert "passes through" in result.candidates[0]["reason"]


def test_an_edge_case_on_covered_lines_is_no_echo(tmp_path):
    files = {
        "cuts.py": "def cut(amount, rate):\n    off = amount * rate * 2\n    return amount - off\n",
        "tests/test_cuts.py": spec("cuts", "cut(80, 0.25) == 40"),
    }
    edge = {"tests/test_edge.py": spec("cuts", "cut(80, 0) == 80")}

    assert Shop(tmp_path, files).gate(edge, "--gain", "optional").statuses == ["accepted"]
