"""What the release offered may grow, but never shrink."""

import json

import pytest
from api.surface import new_demands, promises
from release.interface import DECLARED, JSON_COMMANDS, fields_of, json_fields
from release.stored_files import STORED


def released(name):
    lines = set((STORED / name).read_text().splitlines())
    assert lines
    return lines


@pytest.mark.parametrize("part", DECLARED)
def test_nothing_that_the_release_declared_is_gone(part):
    assert sorted(released(f"interface/{part}.txt") - set(DECLARED[part]())) == []


@pytest.mark.slow
@pytest.mark.parametrize("command", JSON_COMMANDS)
def test_no_json_field_is_gone_or_has_another_type(root, command):
    fields = set(json_fields(command, root))

    assert sorted(released(f"interface/{command}-json.txt") - fields) == []


def test_the_released_api_holds_whatever_becomes_of_surface_txt():
    then, now = released("surface.txt"), set(promises())

    assert sorted(then - now) == []
    assert new_demands(now, then) == []


def test_a_field_that_is_renamed_or_retyped_is_noticed():
    report = (STORED / "run.json").read_text()
    changed = json.loads(report.replace('"newLines"', '"lines"')) | {"dryRun": "no", "extra": 1}

    lost = set(fields_of(json.loads(report))) - set(fields_of(changed))

    assert {"$.dryRun: boolean", "$.repos[].candidates[].newLines"} <= lost
