"""Config files, read from their syntax trees."""

import pytest

from covergen_adapters.jest import plugin as jest
from covergen_adapters.jest.config import needed_packages
from covergen_adapters.languages.javascript import LANGUAGE
from covergen_adapters.languages.javascript.package import read_json
from covergen_adapters.node.config_files import exported
from covergen_adapters.vitest import plugin as vitest
from covergen_core.api import Project
from covergen_core.repo.toolbox import Toolbox

TABLE = "{ test: { include: ['a', `b`] } }"


@pytest.mark.parametrize(
    "text",
    [
        f"export default {TABLE}",
        f"export = {TABLE};",
        f"module.exports = /* test: {{ include: ['old'] }} */ {TABLE}",
        f"const config: Config = {TABLE} satisfies Config;\nexport default config",
        f"export default defineConfig(({{ mode }}) => ({TABLE}))",
        f"export default async function () {{ const x = 1; return {TABLE} }}",
        f"function make() {{ return {TABLE} }}\nmodule.exports = make()",
        f"const unused = {{ test: {{ include: ['c'] }} }};\nexport default {TABLE}",
        "const include = ['a', 'b'], test = { include };\nexport default { test }",
        "const x = { 'include': ['a'] };\nexport default {test: {include: [...x.include, 'b']}}",
        "export default mergeConfig({ test: { include: ['a'] } }, { test: { include: ['b'] } })",
    ],
)
def test_settings_are_read_however_they_are_exported(text):
    assert exported(text) == {"test": {"include": ["a", "b"]}}


def test_what_takes_a_run_to_know_is_none():
    text = "const a = a; export default { a, b: `${x}`, c: resolve(__dirname, 'src'), d: /x\\.js/ }"
    assert exported(text) == {"a": None, "b": None, "c": None, "d": r"x\.js"}


@pytest.mark.parametrize(
    ("plugin", "name", "text"),
    [
        (jest, "jest.config.js", "module.exports = {testMatch: ['**/!(*.e2e).test.ts']}"),
        (jest, "jest.config.json", '{"testMatch": ["**/(a|c).test.[jt]s?(x)"], /* no e2e */}'),
        (
            vitest,
            "vite.config.ts",
            "export default { test: { coverage: { include: ['src/**'] }, include:"
            " ['**/!(*.e2e).test.ts'] }, plugins: [dts({ exclude: ['**/*.test.ts'] })] }",
        ),
    ],
)
def test_specs_are_those_that_the_configs_globs_match(tmp_path, plugin, name, text):
    (tmp_path / name).write_text(text)
    files = ("src/a.test.ts", "src/b.e2e.test.ts", "src/a.ts")
    project = Project(name="it", root=tmp_path, files=files, options={"command": ["x"]})
    assert plugin.covergen_find_specs(project, Toolbox([LANGUAGE])) == ["src/a.test.ts"]


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("module.exports = { preset: 'ts-jest' }", ["ts-jest"]),
        ("const { createDefaultPreset } = require('ts-jest')", ["ts-jest"]),
        (
            "// preset: 'ts-jest'\nexport default {testEnvironment: 'jsdom'}",
            ["jest-environment-jsdom"],
        ),
    ],
)
def test_preflight_asks_for_what_the_config_relies_on(tmp_path, text, needed):
    (tmp_path / "jest.config.js").write_text(text)
    assert needed_packages(tmp_path) == needed


def test_json_may_have_comments_and_trailing_commas(tmp_path):
    (tmp_path / "tsconfig.json").write_text('\ufeff{"a": ["//x/*", /* b */], // c\n} // end')
    assert read_json(tmp_path / "tsconfig.json") == {"a": ["//x/*"]}
