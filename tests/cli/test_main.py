import subprocess
import sys

import pytest

from support.projects import Shop, covergen, snapshot


@pytest.mark.parametrize(
    "arguments", [["run", "--no-such-flag"], ["nonsense"], ["gate"], ["run", "--jobs", "x"]]
)
def test_a_wrong_command_line_exits_1_and_never_as_a_verdict(arguments):
    result = covergen(*arguments)

    assert (result.code, result.out) == (1, "")
    assert "Error" in result.err


def test_options_may_come_first_and_a_second_baseline_is_cached_until_the_tree_changes(tmp_path):
    shop = Shop(tmp_path)

    def measured():
        return covergen("--json", "--root", shop.root, "baseline").json["repos"][0]

    first, second = measured(), measured()
    (shop.root / "tests/data.txt").write_text("new")

    assert [each["cached"] for each in (first, second, measured())] == [False, True, False]
    assert second["files"] == first["files"]
    assert first["files"][0]["uncovered"] == 4


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["run", "--sources", "lib/*.py", "app/*.py"], "no source file"),
        (["run", "--file", "tests/test_shop.py"], "not one of the sources"),
        (["run", "--generator", "comand"], "Did you mean 'command'"),
        (["run", "--repo", "other"], "no repo named 'other'"),
        (["gate", "tests/test_missing.py"], "There is no file"),
    ],
)
def test_bad_input_gets_one_clear_message_and_changes_nothing(tmp_path, arguments, said):
    shop = Shop(tmp_path)
    before = snapshot(shop.root)

    result = shop(*arguments)

    assert result.code == 1
    assert said in result.err
    assert "Traceback" not in result.err
    assert snapshot(shop.root) == before


def test_a_source_that_does_not_parse_is_left_alone(tmp_path):
    result = Shop(tmp_path, {"broken.py": "def f(:\n    return 1\n"})("run", "--show-prompt")

    assert result.code == 0
    assert "broken.py" not in result.out
    assert "broken.py does not parse" in result.err


@pytest.mark.parametrize("module", ["main", "hook"])
def test_on_windows_one_line_points_to_wsl(module):
    script = f"""
import sys, click
sys.platform = "win32"
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "termios"]))
from covergen_core.cli.{module} import main
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "gaps"], capture_output=True, text=True)

    (line,) = done.stderr.splitlines()
    assert (done.returncode, "WSL" in line) == (1, True)
