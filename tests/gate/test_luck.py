"""Tests whose outcome hangs on chance, or on something that three passes do not vary."""

import pytest

from support.projects import Shop

DEAL = 'assert price(20, "DEAL") == 15'


def spec(*lines):
    body = "\n".join(f"    {line}" for line in (DEAL, *lines))
    return f"import os, pathlib, random, tempfile\nfrom shop import *\n\n\ndef test_it():\n{body}\n"


COUNTED = (
    'log = pathlib.Path(tempfile.gettempdir(), "log")',
    'with log.open("a") as file: file.write("x")',
)


def test_one_that_fails_its_first_runs_by_chance_is_flaky_and_not_failing(tmp_path):
    late = spec(*COUNTED, "assert random.random() + log.stat().st_size > 6")

    assert Shop(tmp_path).gate({"tests/test_late.py": late}).statuses == ["flaky"]


def test_state_that_builds_up_in_the_temporary_folder_is_found(tmp_path):
    filling = spec(*COUNTED, "assert log.stat().st_size < 8")

    result = Shop(tmp_path).gate({"tests/test_filling.py": filling}, "--cold")

    assert result.statuses == ["flaky"]


@pytest.mark.needs("bwrap")
def test_the_process_id_varies_though_each_sandbox_is_new(tmp_path):
    by_pid = spec("assert os.getpid() < 6")

    result = Shop(tmp_path, sandbox="bubblewrap").gate({"tests/test_pid.py": by_pid}, "--cold")

    assert result.statuses == ["flaky"]


def test_a_file_left_in_the_home_folder_pollutes(tmp_path):
    leaving = spec('(pathlib.Path.home() / ".shoprc").write_text("a")')

    result = Shop(tmp_path).gate({"tests/test_home.py": leaving})

    assert result.statuses == ["pollutes"]
    assert "~/.shoprc" in result.candidates[0]["reason"]


def test_a_property_test_is_not_left_to_shrink_the_example_that_caught_a_bug(tmp_path):
    shrinking_hangs = """
        import time
        from hypothesis import given, settings, strategies
        from shop import price

        failures = []

        @settings(deadline=None, derandomize=True, max_examples=10)
        @given(strategies.integers(1000, 10**9).filter(lambda n: n % 7 == 3))
        def test_deal(total):
            if price(total, "DEAL") != total - 5:
                failures.append(total)
                if len(set(failures)) > 1:
                    time.sleep(60)
            assert price(total, "DEAL") == total - 5
    """

    result = Shop(tmp_path).gate({"tests/test_property.py": shrinking_hangs})

    assert result.statuses == ["accepted"]
    assert "timeout" not in {each["outcome"] for each in result.candidates[0]["mutants"]}


def test_a_wait_for_a_deadline_beside_a_random_name_is_only_a_warning(tmp_path):
    waiting = spec(
        "import time",
        "name, end = random.random(), time.monotonic() + 1",
        "while not name and time.monotonic() < end: pass",
    )

    assert Shop(tmp_path).gate({"tests/test_wait.py": waiting}).statuses == ["accepted"]
