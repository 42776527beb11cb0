"""Build output that git ignores lies beside its source, and the tests load it instead."""

import subprocess

import pytest

from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.projects import covergen, write

pytestmark = pytest.mark.needs("node", "npm")

QUOTA = "function left(used%s) {\n  return 100 - used;\n}\n"
MODULE = 'import assert from "node:assert";\nimport { left } from "../src/quota.js";\n'
SCRIPT = 'const assert = require("node:assert");\nconst { left } = require("../src/quota");\n'
HEADS = {
    "bun": f'import {{ it }} from "bun:test";\n{MODULE}',
    "jest": SCRIPT,
    "mocha": MODULE,
    "node-test": f'import {{ it }} from "node:test";\n{MODULE}',
    "vitest": f'import {{ it }} from "vitest";\n{MODULE}',
}


@pytest.mark.parametrize("runner", HEADS)
def test_the_error_names_the_copy(tmp_path, runner):
    root = copy_fixture(FIXTURES / runner.replace("-", "_") / "project", tmp_path / "project")
    export = "exports.left = left;" if runner == "jest" else "export { left };"
    files = {
        ".gitignore": "node_modules/\nsrc/quota.js\n",
        "src/quota.ts": "export " + QUOTA % ": number",
        "src/quota.js": QUOTA % "" + export,
        "test/quota.test.js": HEADS[runner] + 'it("counts", () => assert.equal(left(30), 70));\n',
    }
    write(root, files)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)

    result = covergen("gate", "test/quota.test.js", "--root", root, "--runner", runner, "--json")

    assert (result.code, result.statuses) == (1, ["error"]), result.out + result.err
    assert "load src/quota.js in place of src/quota.ts" in result.candidates[0]["reason"]
