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


def test_line_breaks_and_the_order_of_sides_change_no_verdict(tmp_path):
    source = "def quote(carrier, box):\n    grams = box[0] * box[1]\n    return carrier(grams)\n"
    checks = [
        "quote(lambda _: 1250, (2, 3)) == 1250",
        "1250 == quote(\n        lambda _: 1250,\n        (2, 3),\n    )",
    ]
    sources = {f"quotes{n}.py": source for n in range(len(checks))}
    spec = "from quotes{} import quote\ndef test_it():\n    assert {}\n"
    specs = {f"tests/test_quotes{n}.py": spec.format(n, check) for n, check in enumerate(checks)}

    plain, relaid = Shop(tmp_path, sources).gate(specs).statuses

    assert plain == relaid != "error"


def test_a_case_that_checks_a_cleared_value_stays_though_few_bugs_are_planted(tmp_path):
    source = """
        def settle(p):
            if p.get("t", 1) <= 0:
                p["t"] = None
            return len(p) + 1
    """
    reply = """
        ```python
        from limits import settle


        def test_size():
            assert settle({"t": 5}) == 2


        def test_zero_means_none():
            options = {"t": 0}
            settle(options)
            assert options["t"] is None
        ```
    """
    files, repo = {"limits.py": source}, {"sources": ["limits.py"]}
    shop = Shop(tmp_path, files, repo=repo, mutation={"max_mutants": 2})
    shop.script("settle", reply)

    assert shop("run", "--json").statuses == ["accepted"]
    assert "test_zero_means_none" in shop.text("tests/test_limits.py")
