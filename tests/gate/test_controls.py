"""A test is blamed only after a control has shown that the fault is its own. Real runners."""

import pytest

from support.projects import GOOD, Shop

RECOMPILED = """
    import inspect
    import textwrap


    def recompiled(function):
        source = textwrap.dedent(inspect.getsource(function)).split("\\n", 1)[1]
        padding = "\\n" * function.__code__.co_firstlineno
        names = {}
        exec(compile(padding + source, function.__code__.co_filename, "exec"), names)
        return names[function.__name__]
"""
FEES = """
    from recompiling import recompiled


    @recompiled
    def fee(days):
        if days > 3:
            return days * 2 + 1
        return 0
"""


def fee_spec(check):
    return f"from fees import fee\n\n\ndef test_it():\n    assert {check}\n"


def test_a_function_that_is_recompiled_from_its_source_gets_its_bugs_on_disk(tmp_path):
    files = {
        "recompiling.py": RECOMPILED,
        "fees.py": FEES,
        "tests/test_fees.py": fee_spec("fee(1) == 0"),
    }

    result = Shop(tmp_path, files).gate(
        {
            "tests/test_weak.py": fee_spec("fee(5) is not None"),
            "tests/test_good.py": fee_spec("fee(5) == 11"),
        }
    )

    assert result.statuses == ["weak_assertions", "accepted"]


def test_an_existing_test_that_fails_at_times_is_noted_and_no_new_test_is_blamed(tmp_path):
    counter = tmp_path / "runs"
    unreliable = f"""
        def test_every_second_run():
            with open({str(counter)!r}, "a") as file:
                file.write("x")
                assert file.tell() % 2
    """
    shop = Shop(tmp_path, {"tests/test_old.py": unreliable}, sandbox="local")

    result = shop.gate({"tests/test_deal.py": GOOD})

    assert result.statuses == ["accepted"]
    assert "test_every_second_run` is unreliable" in result.candidates[0]["warnings"][0]


@pytest.mark.parametrize("comment", ["", '  # gives "Ann Lee"'])
def test_a_comment_changes_no_verdict(tmp_path, comment):
    source = """
        def tidy(name, width, pad):
            room = width - pad - pad
            return name.strip().title()[:room]
    """
    check = f'tidy(" ann lee ", 40, 2) == "Ann Lee"{comment}'
    spec = f"from names import tidy\n\n\ndef test_it():\n    assert {check}\n"

    result = Shop(tmp_path, {"names.py": source}).gate({"tests/test_names.py": spec})

    assert result.statuses == ["accepted"]
