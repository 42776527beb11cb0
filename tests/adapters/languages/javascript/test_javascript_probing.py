"""`probe` for TypeScript under vitest, and for plain JavaScript under node:test."""

import shutil
import subprocess
from pathlib import Path

import pytest

from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.offers import write_offers
from support.projects import write

pytestmark = pytest.mark.needs("node", "npm")

PROBED = Path(__file__).with_name("probed")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = copy_fixture(FIXTURES / "vitest" / "project", tmp_path_factory.mktemp("vitest"))
    shutil.copytree(PROBED, root / "src", dirs_exist_ok=True)
    return root


@pytest.fixture(scope="module")
def offers(root):
    return write_offers(root, "vitest", ["src/kinds.ts", "src/service.ts"])


@pytest.mark.parametrize(
    ("symbol", "pieces"),
    [
        ("postage", ['size: "large"', 'size: "small"']),
        ("Stack.pop", ['new Stack().pop()).toThrow("the stack is empty")', ".pop()).toBe("]),
        ("ticket", ["it.each([", '[65, "senior ticket"]', '[18, "adult ticket"]']),
        ("parse", ['parse("v', 'toThrow("not a version")']),
        ("isScript", ["toBe(true)", "toBe(false)"]),
        ("dictionary", ["toEqual({ _size: ", '["__proto__"]: 1']),
        ("pair", ["[...pair("]),
        ("doubled", ["expect(await doubled("]),
        ("root", ["toBeCloseTo("]),
        ("year", ["expect(year(true)).toBe(1999)"]),
        ("Cart.add", ['new Cart("Ann");', "cart.add(", "expect(cart.total()).toBe("]),
        ("Cart.total", [" after add", "cart.add("]),
        ("review", ["calls warn when stock is below 0", "{ warn }", "onEmpty = vi.fn();"]),
        ("greet", ['consoleLog.mock.calls).toEqual([["Hello, Ann"]])']),
        (
            "nameIn",
            ['"package.json"), \'{"name', 'nameIn(dir)).toBe("unnamed")'],
        ),
        ("store", ['readFileSync(join(dir, "count.txt")']),
    ],
)
def test_arguments_are_built_from_types_and_results_pinned(offers, symbol, pieces):
    assert [piece for piece in pieces if piece not in offers[symbol]] == []


def test_what_varies_reaches_outside_or_has_a_public_caller_is_left_alone(offers):
    assert not {"roll", "serial", "save", "band", "stamp", "Cart.send"} & offers.keys()
    assert "Cart.constructor" not in offers and ".send(" not in offers["Cart.total"]
    assert "year(false)" not in offers["year"]


def test_a_call_never_opens_with_a_gap(offers):
    assert "joined(undefined" not in offers["joined"]


def test_the_offers_pass_under_plain_vitest(root, offers):
    argv = ["node_modules/.bin/vitest", "run", "kinds", "service"]
    done = subprocess.run(argv, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_untyped_code_is_called_as_its_usage_and_jsdoc_suggest(tmp_path):
    source = (PROBED / "untyped.cjs").read_text()
    write(tmp_path, {"package.json": '{"name": "probed"}', "src/untyped.js": source})
    offers = write_offers(tmp_path, "node-test", ["src/untyped.js"])
    assert 'assert.equal(shout("running"), "RUNNING!")' in offers["shout"]
    assert "throws" not in offers["shout"]
    assert 'message: "nothing to add"' in offers["total"]
    done = subprocess.run(["node", "--test"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_starts_from_what_the_suite_passes_and_follows_its_style(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "kept-out-of-tests-9")
    source = "exports.zone = (code) => code.split('-').length;\nexports.key = (k) => k.length;"
    spec = (
        "const test = require('node:test');\nconst { key, zone } = require('../src/post');\n"
        "test('a', () => { zone(['nw', 'x'].join('-').toUpperCase());"
        "key('kept-out-of-tests-' + 9) });"
    )
    files = {"package.json": '{"name": "p"}', "src/post.js": source, "test/post.test.js": spec}
    write(tmp_path, files)
    offers = write_offers(tmp_path, "node-test", ["src/post.js"], records=True)
    assert """test("zone returns 2 when code is 'NW-X'", """ in offers["zone"]
    assert "kept-out-of-tests-9" not in offers["key"]


def test_a_call_that_is_given_up_while_it_waits_still_writes_nothing(tmp_path):
    source = f"""
        const fs = require('node:fs');
        const gzip = require('node:util').promisify(require('node:zlib').gzip);
        exports.archive = async (text) => {{
          const data = await gzip(String(text));
          fs.writeFileSync('{tmp_path}/leak', data);
        }};
        exports.twice = (n) => n * 2;
    """
    write(tmp_path / "p", {"package.json": '{"name": "p"}', "src/zip.js": source})

    offers = write_offers(tmp_path / "p", "node-test", ["src/zip.js"])

    assert ([*offers], (tmp_path / "leak").exists()) == (["twice"], False)
