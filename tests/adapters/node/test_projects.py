"""What is read from a package's files, with nothing run."""

import json

import pytest

from covergen_adapters.jest import plugin as jest
from covergen_adapters.languages.javascript import LANGUAGE
from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node.imports import name_of, spec_context
from covergen_adapters.node.launch import launch_of
from covergen_adapters.node.scripts import Invocation, scripted, without_flags
from covergen_adapters.vitest import plugin as vitest
from covergen_core.api import Completed, Project
from covergen_core.repo.toolbox import Toolbox

TOOLS = Toolbox([LANGUAGE])
JEST = {"node_modules/jest/package.json": {"version": "30.0.0", "bin": "bin/jest.js"}}


class Node:
    def run(self, argv):
        return Completed(0, "v20.0.0\n")


def project_of(root, files, **fields):
    (root / ".git").mkdir()
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content if isinstance(content, str) else json.dumps(content))
    return Project(name="it", root=root, files=tuple(files), **fields)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("eslint . && jest -i 2>&1 | tee log", Invocation(("-i",))),
        ("jest -i types && jest -i", Invocation(("-i",))),
        ("cross-env TZ=UTC jest", Invocation(env={"TZ": "UTC"})),
        ("export A='b c'; npx jest", Invocation(env={"A": "b c"})),
        ('NODE_OPTIONS="$NODE_OPTIONS --x" jest', Invocation(env={"NODE_OPTIONS": "--x"})),
        ('OPTIONS="${OPTIONS:-} --x" jest', Invocation(env={"OPTIONS": "--x"})),
        ("NODE_PATH=$PWD/src jest", Invocation(env={"NODE_PATH": "./src"})),
        ("TZ=${TZ:-UTC} jest", Invocation(env={"TZ": "UTC"})),
        ("node --x node_modules/jest/bin/jest.js", Invocation(node_flags=("--x",))),
        ("npm run inner -- --ci", Invocation(("-c", "unit.js", "--ci"))),
        ("run-s lint inner", Invocation(("-c", "unit.js"))),
        ("dotenv -- jest", Invocation(wrapper=("dotenv", "--"))),
        ("npm test", None),
        ("mocha 'unclosed", None),
    ],
)
def test_the_test_script_gives_the_runners_flags_and_variables(script, expected):
    assert scripted({"test": script, "inner": "jest -c unit.js"}, "jest") == expected


def test_flags_go_in_every_spelling_and_take_their_values_along():
    args = [
        "--watch-all",
        "src",
        "--coverage.reporter",
        "text",
        "--no-coverage",
        "--reporter",
        "dot",
        "-c",
        "a.ts",
    ]
    kept = without_flags(args, ("--watchAll", "--coverage"), ("--reporter",))
    assert kept == ["src", "-c", "a.ts"]


@pytest.mark.parametrize(
    ("command", "program", "args"),
    [
        (["npx", "jest", "-i"], ("node_modules/jest/bin/jest.js",), ("-i",)),
        (["./tools/jest"], ("./tools/jest",), ()),
        (["npm", "run", "other"], ("npm", "run", "other", "--"), ()),
    ],
)
def test_a_command_is_taken_apart_only_when_it_plainly_starts_the_runner(
    tmp_path, command, program, args
):
    launch = launch_of(project_of(tmp_path, JEST, options={"command": command}), "jest")
    assert (launch.program, launch.args) == (program, args)


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({}, "npm install --save-dev jest"),
        ({"yarn.lock": ""}, "yarn add --dev jest"),
        ({"package.json": {"packageManager": "bun@1.2.0"}}, "bun add --dev jest"),
        ({"pnpm-workspace.yaml": "packages: [a]"}, "pnpm add --save-dev --workspace-root jest"),
        ({"package.json": {"devDependencies": {"jest": "*"}}}, "npm install"),
        ({"package.json": "{not json"}, "npm install --save-dev jest"),
    ],
)
def test_the_install_command_suits_the_package_manager(tmp_path, files, command):
    assert Package.at(project_of(tmp_path, files).root).install_command("jest") == command


def test_a_comment_names_no_member_of_a_pnpm_workspace(tmp_path):
    listed = "packages: # ours\n  # all in apps/\n  - 'apps/*' # and no more\n  # - 'old/*'\n"
    root = project_of(tmp_path, {"pnpm-workspace.yaml": listed}).root
    assert Package.at(root).members == ["apps/*"]


@pytest.mark.parametrize(
    ("folder", "is_member"),
    [("apps/a", True), ("apps/a/demo", False), ("libs/x/y", True), ("libs/x/test/y", False)],
)
def test_workspace_globs_match_name_by_name_and_may_exclude(tmp_path, folder, is_member):
    top = {"package.json": {"workspaces": ["apps/*", "libs/**", "!**/test/**"]}}
    root = project_of(tmp_path, top).root
    assert Package.at(root / folder).workspace_root == (root if is_member else None)


def test_a_module_is_never_named_by_a_reserved_word():
    assert [name_of("src/delete.js"), name_of("src/delete-all.js")] == ["deleteModule", "deleteAll"]


def test_preflight_asks_for_the_projects_provider_at_vitests_version(tmp_path):
    files = {
        "pnpm-workspace.yaml": "packages:\n  - 'apps/*'\n",
        "node_modules/vitest/package.json": {"version": "3.2.4"},
        "apps/web/vitest.config.ts": "export default {test: {coverage: {provider: 'istanbul'}}}",
    }
    checks = vitest.covergen_preflight(project_of(tmp_path, files, cwd="apps/web"), Node())
    assert [check.fix for check in checks if not check.ok] == [
        "cd apps/web && pnpm add --save-dev @vitest/coverage-istanbul@3.2.4"
    ]


def test_the_runner_in_the_test_script_wins_and_a_workspace_is_the_root(tmp_path):
    scripts = {"test": "vitest", "lint": "eslint --fix .", "typecheck": "tsc"}
    files = {
        "package.json": {"workspaces": ["apps/*"]},
        "apps/web/package.json": {"scripts": scripts, "devDependencies": {"jest": "*"}},
    }
    folder = project_of(tmp_path, files).root / "apps/web"
    found = vitest.covergen_detect(folder, ())
    assert jest.covergen_detect(folder, ()) is None
    assert (found.root, found.validate) == (tmp_path, (("npm", "run", "typecheck"),))
    assert vitest.covergen_detect(tmp_path, ()) is None


@pytest.mark.parametrize(
    ("settings", "place"),
    [
        ({}, None),
        ({"testMatch": ["**/?(*.)+(spec|test).[jt]s?(x)"]}, None),
        ({"rootDir": "src", "testRegex": r".*\.spec\.ts$"}, "src/a/b.spec.ts"),
        ({"roots": ["<rootDir>/tests"]}, "tests/a/b.test.ts"),
        ({"testMatch": ["<rootDir>/qa/**/*.test.{js,ts}"]}, "qa/a/b.test.ts"),
        ({"testPathIgnorePatterns": ["<rootDir>/src/"]}, "test/a/b.test.ts"),
    ],
)
def test_a_new_jest_spec_moves_only_when_jest_would_miss_it(tmp_path, settings, place):
    project = project_of(tmp_path, {"package.json": {"jest": settings}})
    proposed = "src/a/__tests__/b.test.ts"
    assert jest.covergen_place_spec(project, "src/a/b.ts", proposed, TOOLS) == place


@pytest.mark.parametrize(
    ("files", "hint"),
    [
        ({"src/a.js": "module.exports = { b, c: 1 };"}, 'const { b, c } = require("../src/a");'),
        ({"src/a-b.js": "module.exports = () => 1;"}, 'const aB = require("../src/a-b");'),
        (
            {"src/a.ts": "export type T = 1; export default class A {}; export const b = 1;"},
            'import A, { b } from "../src/a";',
        ),
        (
            {"src/a.ts": "import x from './x.js'; export { x as y };"},
            "import { y } from '../src/a.js';",
        ),
        (
            {"src/a.js": "export function b() {}", "package.json": {"type": "module"}},
            'import { b } from "../src/a.js";',
        ),
    ],
)
def test_the_import_hint_follows_the_projects_module_style(tmp_path, files, hint):
    source = next(iter(files))
    context = spec_context(project_of(tmp_path, files), source, f"test/a.test{source[-3:]}", TOOLS)
    assert context.import_hint == hint


@pytest.mark.parametrize(
    ("imported", "module"),
    [
        (["@/lib/b"], "@/lib/a"),
        (["#app/lib/b.js"], "#app/lib/a.js"),
        (["src/lib/b"], "src/lib/a"),
        (["./b", "@/ui/c", "@/ui/d"], "./a"),
        (["@/lib/b", "../ui/c", "../ui/d"], "@/lib/a"),
        (["@/lib/b", "./a"], "./a"),
        (["declared/lib/b"], "./a"),
    ],
)
def test_the_import_hint_has_an_alias_where_the_nearest_spec_would(tmp_path, imported, module):
    files = {
        **{f"src/{name}.ts": "export const a = 1;" for name in ("lib/a", "lib/b", "ui/c", "ui/d")},
        "src/lib/b.test.ts": "".join(f'import {{ x }} from "{each}";\n' for each in imported),
        "package.json": {"dependencies": {"declared": "1"}},
    }
    context = spec_context(project_of(tmp_path, files), "src/lib/a.ts", "src/lib/a.test.ts", TOOLS)
    assert context.import_hint == f'import {{ a }} from "{module}";'
