"""`probe` on a function that the suite already covers in part."""

from support.projects import Shop

SOURCE = """
    def label(count: int, loud: bool = False) -> str:
        if count == 77:
            return "lucky"
        return f"{count}!" if loud else f"{count}."
"""
SPEC = """
    from shop import label


    def test_label():
        assert label(1) == "1."
        assert label(1, loud=True) == "1!"
"""


def test_it_adds_only_calls_that_run_an_uncovered_line(tmp_path):
    shop = Shop(tmp_path, {"shop.py": SOURCE, "tests/test_shop.py": SPEC})
    assert shop("run", "--generator", "probe", "--json").statuses == ["accepted"]
    added = shop.text("tests/test_shop.py").partition('"1!"\n')[2]
    assert [line.strip() for line in added.splitlines() if "assert" in line] == [
        'assert label(77) == "lucky"'
    ]
