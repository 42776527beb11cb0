import json
import shutil

from support.projects import GOOD, SOURCE, Shop, code, snapshot, write

SECRET = "tok_8f3a9c2e71d04b65"
TWINS = """
    def Price(total):
        return total + 1
"""


def replaying(folder, files=None):
    return Shop(folder, files, generator="replay", replay={"dir": "../recording"})


def test_a_recording_replays_elsewhere_after_the_prompt_and_the_lines_have_changed(tmp_path):
    here = Shop(tmp_path / "here", repo={"env": {"SHOP_TOKEN": SECRET}})
    here.script("price", "NEED: label", f"Use {SECRET}.\n```python\ndef test_(\n```", GOOD)
    first = here("run", "--json", "--record", tmp_path / "here/recording")

    recorded = snapshot(tmp_path / "here/recording")
    assert [(each["status"], each["rounds"]) for each in first.candidates] == [("accepted", 3)]
    assert recorded["shop.py.price.1.md"] == b"NEED: label\n"
    assert json.loads(recorded["recording.json"])["version"] == 1
    assert SECRET.encode() not in b"".join(recorded.values())

    there = replaying(tmp_path / "there", {"shop.py": f"import os\n\n\n{code(SOURCE)}"})
    shutil.move(tmp_path / "here/recording", tmp_path / "there")
    second = there("run", "--json")

    assert [(each["status"], each["rounds"]) for each in second.candidates] == [("accepted", 3)]
    assert there.text("tests/test_shop.py") == here.text("tests/test_shop.py")


def test_a_reply_that_the_release_filed_under_the_top_level_is_found_by_name(tmp_path):
    shop = replaying(tmp_path)
    write(tmp_path / "recording", {"shop.py.(top-level).1.md": GOOD})

    (candidate,) = shop("run", "--json", "--dry-run").candidates

    assert (candidate["symbol"], candidate["status"]) == ("price", "accepted")


def test_a_folder_written_by_hand_needs_only_the_replies_and_missing_ones_are_named(tmp_path):
    shop = replaying(tmp_path, {"shop.py": f"{code(SOURCE)}\n\n{code(TWINS)}"})
    write(tmp_path / "recording", {"shop.py.price.1.md": GOOD, "shop.py.label.1.md": "NEED: x"})
    write(tmp_path / "recording", {"shop.py.label.1.json": '{"usage": 3}'})

    result = shop("run", "--json", "--dry-run")

    assert result.statuses == ["accepted", "error"]
    assert "label.1.json is damaged" in result.candidates[1]["reason"]
    assert "shop.py.Price@20.1.md" in result.err


def test_a_missing_folder_or_a_newer_format_stops_the_run_with_its_fix(tmp_path):
    shop = replaying(tmp_path)
    missing = shop("run")
    write(tmp_path / "recording", {"recording.json": '{"version": 2}'})
    newer = shop("run")
    overwriting = shop("run", "--generator", "command", "--record", tmp_path / "recording")

    assert (missing.code, newer.code, overwriting.code) == (1, 1, 1)
    assert "--record DIR" in missing.err
    assert "Upgrade covergen" in newer.err
    assert snapshot(tmp_path / "recording") == {"recording.json": b'{"version": 2}'}
