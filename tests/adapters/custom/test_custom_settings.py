import json

import pytest

from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.projects import covergen, write

BLOCK = {"command": "true {specs}", "junit": "{out}/j.xml", "lcov": "{out}/l.info"}
JUNIT = '<testsuite><testcase name="test_a"/></testsuite>'


@pytest.mark.parametrize(
    ("language", "changes", "said"),
    [
        (None, {}, "needs `language` in its entry"),
        ("cobol", {}, "cobol"),
        ("python", {"junit": None}, "needs `custom.junit`"),
        ("python", {"command": "true"}, "lacks {specs}"),
        ("python", {"command": "true {files}"}, "unknown placeholder {files}"),
        ("python", {"lcov": "../l.info"}, "`custom.lcov` cannot be '../l.info'"),
        ("python", {"specs": 3}, "`custom.specs` cannot be 3"),
        ("python", {"command": "no-such-runner {specs}"}, "not found"),
        ("python", {"junit": "old.xml"}, "wrote nothing at old.xml"),
        ("python", {"command": "cp old.xml {out}/j.xml {specs}"}, "wrote nothing at {out}/l.info"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, language, changes, said):
    block = {key: value for key, value in (BLOCK | changes).items() if value}
    repo = {"runner": "custom", "custom": block} | ({"language": language} if language else {})
    files = {"a.py": "A = 1\n", "tests/test_a.py": "def test_a(): pass\n", "old.xml": JUNIT}
    write(tmp_path, {"covergen.yaml": json.dumps({"repos": [repo]}), **files})

    result = covergen("gaps", "--root", tmp_path)

    assert result.code == 1
    assert said in result.err


@pytest.mark.needs("node", "npm")
def test_a_spec_that_the_runner_does_not_collect_is_refused(tmp_path):
    root = copy_fixture(FIXTURES / "custom/project", tmp_path / "parcels")
    config = (root / "covergen.yaml").read_text().replace("spec/**/*.spec.js", "spec/*.js")
    quick = "gate: {k: 1, confirm_runs: 0}\nmutation: {enabled: false}\n"
    spec = (FIXTURES / "custom/kit/good_new.txt").read_text()
    write(root, {"covergen.yaml": quick + config, "spec/tracking.js": spec})

    result = covergen("gate", "spec/tracking.js", "--root", root, "--json")

    assert result.statuses == ["test_failed"], result.out + result.err
