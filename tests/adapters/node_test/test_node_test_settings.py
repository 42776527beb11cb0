import json

import pytest

from covergen_adapters.node_test import plugin
from covergen_adapters.node_test.settings import SPECS, launch_of
from covergen_core.api import Completed, Project
from covergen_core.repo.toolbox import Toolbox


def project(folder, script, **fields):
    (folder / "package.json").write_text(json.dumps({"scripts": {"test": script}}))
    return Project(name="it", root=folder, **fields)


@pytest.mark.parametrize(
    ("script", "flags", "specs"),
    [
        ("c8 --100 node --test", (), SPECS),
        (
            "node build.js && node -r ./env.js --test --watch t/*.js",
            ("--require=./env.js",),
            ("t/*.js",),
        ),
        (
            "tsx --test --test-reporter spec './src/**/*.spec.ts'",
            ("--import=tsx",),
            ("src/**/*.spec.ts",),
        ),
        ("node --test $(find . -name '*.test.js')", (), SPECS),
    ],
)
def test_the_script_gives_the_flags_and_the_specs(tmp_path, script, flags, specs):
    launch = launch_of(project(tmp_path, script))
    assert (launch.command, launch.flags, launch.specs) == (("node",), flags, specs)


def test_options_beat_the_script(tmp_path):
    options = {"command": ["/opt/node", "--no-warnings", "--test"], "test_glob": "spec/*.mjs"}
    launch = launch_of(project(tmp_path, "node --import tsx --test", options=options))
    assert (launch.command, launch.flags) == (("/opt/node",), ("--no-warnings",))
    assert launch.specs == ("spec/*.mjs",)


def test_a_new_spec_goes_where_the_script_looks(tmp_path):
    here = project(tmp_path, "node --test 'spec/**/*.spec.{mjs,cjs}'")
    assert plugin.covergen_place_spec(here, "test/a.test.js", Toolbox([])) == "spec/a.spec.mjs"


@pytest.mark.parametrize(
    ("script", "confidence"),
    [("node --test", 3), ("echo 'no test specified'", 1), ("node node_modules/.bin/jest", None)],
)
def test_a_package_with_another_runner_is_not_claimed(tmp_path, script, confidence):
    project(tmp_path, script)
    assert getattr(plugin.covergen_detect(tmp_path, ()), "confidence", None) == confidence


@pytest.mark.parametrize(
    ("version", "script", "fix"),
    [
        ("v18.19.0", "node --test", "Install Node.js 20.11"),
        ("v20.20.2", "node --test", "npm install --save-dev tsx, and add `--import tsx`"),
        ("v20.20.2", "node --import tsx --test", "npm install --save-dev tsx"),
        ("v22.18.0", "node --test", None),
    ],
)
def test_preflight_says_what_a_typescript_project_lacks(tmp_path, version, script, fix):
    shell = type("Shell", (), {"run": lambda *_: Completed(0, version)})()
    checks = plugin.covergen_preflight(project(tmp_path, script, sources=("a.ts",)), shell)
    assert [c.fix[: len(fix or "")] for c in checks if not c.ok] == ([fix] if fix else [])
