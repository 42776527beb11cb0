import json

import pytest

from covergen_core.config.schema import Config, RepoConfig
from covergen_core.plugins import Plugins
from covergen_core.repo.codebase import Codebase
from covergen_core.targets.placement import Placement
from support.projects import write

FILES = ("test/a.js", "test/deep/b.js", "test/c.ts", "spec/d.spec.js", "lib/e.js", "lib/e.test.js")


def opened(root, script, files=None, **manifest):
    package = json.dumps({"scripts": {"test": script}, **manifest})
    write(root, {**dict.fromkeys((*FILES, "lib/new.js"), ""), "package.json": package})
    write(root, files or {})
    entry = RepoConfig(name="it", root=root, runner="mocha")
    return Codebase(Config(repos=[entry]), entry, Plugins())


@pytest.mark.parametrize(
    ("script", "files", "specs"),
    [
        ("mocha", {}, "test/a.js"),
        ("nyc mocha -R dot --recursive", {}, "test/a.js test/deep/b.js"),
        ("mocha --require test/a spec/ test/deep", {}, "spec/d.spec.js test/deep/b.js"),
        ("mocha 'test/**/*.js' --exclude test/a.js", {}, "test/deep/b.js"),
        ("mocha test/**/*.js", {}, "test/deep/b.js"),  # The shell reads `**` as `*`.
        ("mocha", {".mocharc.yml": "extension: [ts]"}, "test/c.ts"),
        ("mocha", {".mocharc.jsonc": '\ufeff{"spec": "spec"} // ours'}, "spec/d.spec.js"),
        ("mocha", {".mocharc.js": "module.exports = {spec: ['lib/*.test.js']}"}, "lib/e.test.js"),
        ("mocha --config m.json", {"m.json": '{"spec": "spec"}'}, "spec/d.spec.js"),
        ("mocha --no-config", {".mocharc.json": '{"spec": "spec"}'}, "test/a.js"),
    ],
)
def test_the_specs_are_those_that_mocha_would_load(tmp_path, script, files, specs):
    assert opened(tmp_path, script, files).specs == tuple(specs.split())


def test_package_json_adds_to_the_command_line(tmp_path):
    repo = opened(tmp_path, "mocha test", mocha={"spec": "spec"})

    assert repo.specs == ("spec/d.spec.js", "test/a.js")


@pytest.mark.parametrize("script", ["mocha", "mocha 'spec/**/*.spec.js'", "mocha test/deep"])
def test_a_new_spec_goes_where_mocha_collects_it(tmp_path, script):
    spec = Placement(opened(tmp_path, script)).spec_for("lib/new.js")

    assert spec in opened(tmp_path, script, {spec: ""}).specs
