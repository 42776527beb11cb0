"""What a maintainer would otherwise tidy by hand, in each language."""

from textwrap import dedent

import pytest

from covergen_adapters.languages import covergen_languages
from covergen_adapters.languages.fingerprints import fingerprint
from covergen_core.syntax.document import parse

PY, TS, GO = "shop/tests/test_a.py", "src/ui/a.test.tsx", "shop/a_test.go"
RS, RB = "tests/a.rs", "spec/a_spec.rb"
FILES = {
    PY: "{}\n\n\ndef test_{}():\n    assert make()\n",
    TS: '{}\n\nit("{}", () => {{\n  expect(make()).toBe(1);\n}});\n',
    GO: "package shop\n\n{}\n\nfunc Test_{}(t *testing.T) {{ make() }}\n",
    RS: "{}\n\n#[test]\nfn {}() {{\n    make();\n}}\n",
    RB: '{}\n\nRSpec.describe Cart do\n  it "{}" do\n    expect(make).to eq 1\n  end\nend\n',
}


def language(path):
    return next(each for each in covergen_languages() if path.endswith(each.extensions))


def read(path, text):
    return parse(language(path), path, dedent(text))


def merged(path, *heads):
    """Merge files that each have one case, under these imports and helpers."""
    text, *others = (FILES[path].format(head, "abcd"[n]) for n, head in enumerate(heads))
    for other in others:
        text = language(path).merge(read(path, text), read(path, other))
    assert len(language(path).cases(read(path, text))) == len(heads)
    return text


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        (
            PY,
            "def make():\n    return f('a', [1, 2])",
            'def make():\n    """Why."""\n    return (\n        f("a", [1, 2,],)  # Two.\n    )',
        ),
        (
            PY,
            "@pytest.fixture\ndef make(tmp_path):\n    return 1",
            "@pytest.fixture()\ndef make(tmp_path: Path) -> int:\n    return 1",
        ),
        (
            TS,
            "const make = () => <a b={[1]}>c d</a>",
            "const make = () => (\n  // Why.\n  <a b={[1,]}>\n    c d\n  </a>\n);",
        ),
        (GO, "func make() { f(1); g() }", "// make.\nfunc make() {\n\tf(\n\t\t1,\n\t)\n\tg()\n}"),
        (RS, "fn make() -> A { A { b: 1 } }", "/// Why.\nfn make() -> A {\n    A { b: 1, }\n}"),
        (
            RB,
            "def make\n  f('a').map { |x| g x }\nend",
            'def make # Why.\n  f("a",).map do |x|\n    # How.\n    g(x)\n  end\nend',
        ),
    ],
)
def test_helpers_that_differ_only_in_layout_become_one(path, one, other):
    assert merged(path, one, other) == merged(path, one, one)
    assert "make2" not in merged(path, one, one).replace("_", "")


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        (PY, "x = (a + b) * c", "x = a + b * c"),
        (PY, "x = (1,)", "x = (1)"),
        (PY, "x = a[1,]", "x = a[1]"),
        (PY, "if a:\n    b\n    c", "if a:\n    b\nc"),
        (PY, "x = 'a\\n b'", "x = 'a\\n  b'"),
        (PY, "x = f'{a} {b}'", "x = f'{a}{b}'"),
        (TS, "x = [a, , b]", "x = [a, b]"),
        (TS, "x = `${a} ${b}`", "x = `${a}${b}`"),
        (GO, 'var x = "a\\n b"', 'var x = "a\\n  b"'),
        (RS, "const X: A = vec![1; 2];", "const X: A = vec![1, 2];"),
        (RS, "fn f() { g(); }", "fn f() { g() }"),
        (RB, "X = 'a b'", "X = 'a  b'"),
        (RB, "X = '#{a}'", 'X = "#{a}"'),
    ],
)
def test_code_that_only_looks_alike_is_told_apart(path, one, other):
    first, second = read(path, one), read(path, other)
    assert fingerprint(first, first.root) != fingerprint(second, second.root)


@pytest.mark.parametrize(
    ("path", "helper"),
    [
        (PY, "def make():\n    return %d"),
        (TS, "const make = () => %d;"),
        (GO, "func make() int { return %d }"),
        (RS, "fn make() -> u32 { %d }"),
        (RB, "def make\n  %d\nend"),
    ],
)
def test_a_helper_that_had_to_be_numbered_is_shared_too(path, helper):
    text = merged(path, helper % 7, helper % 8, helper % 8).replace("_", "")
    assert (text.count("7"), text.count("8"), text.count("make2")) == (1, 1, 3)


@pytest.mark.parametrize(
    ("path", "one", "other", "is_same"),
    [
        (PY, "from ..models import make", "from shop.models import make", True),
        (PY, "from ..models import make", "from shop.schemas import make", False),
        (TS, 'import { make } from "./a";', 'import { make } from "@/ui/a";', True),
        (TS, 'import { make } from "./a";', 'import { make } from ".";', True),
        (TS, 'import { make } from "./a";', 'import { make } from "@acme/ui-a";', True),
        (TS, 'import { make } from "./a";', 'import { make } from "../lib/a";', False),
        (TS, 'import { make } from "./a";', 'import { make } from "a";', False),
        (TS, 'import make from "./a";', 'import make from ".";', False),
    ],
)
def test_an_import_that_is_spelt_another_way_needs_no_alias(path, one, other, is_same):
    assert (merged(path, one, other) == merged(path, one, one)) == is_same


def test_an_import_of_a_type_becomes_that_of_a_value():
    text = merged(TS, 'import type { make } from "./a";', 'import { make } from "./a";')
    assert text == merged(TS, 'import { make } from "./a";', 'import { make } from "./a";')


def test_a_name_that_the_source_only_imports_is_taken_from_its_home():
    source = read("shop/service.py", "from .models import Progress\ndef run(): ...\n")
    reply = read(PY, "from shop.service import Progress, run\n\ndef test_a(): run(Progress)\n")

    assert (language(PY).tidy(reply, source, "import shop.service")).startswith(
        "from shop.models import Progress\nfrom shop.service import run\n\n"
    )


@pytest.mark.parametrize(
    ("path", "line", "grouped"),
    [
        (PY, "from m import %s\n", "from m import b, d"),
        (TS, 'import { %s } from "m";\n', 'import { d } from "m";'),
        (GO, 'import "%s"\n', 'import (\n\t"b"\n\t"d"\n)'),
        (RS, "use m::%s;\n", "use m::{b, d};"),
    ],
)
def test_imports_stay_one_a_line(path, line, grouped):
    wanted = "acd" if path == TS else "abcd"
    text = merged(path, line % "a" + line % "c", grouped)
    assert "".join(line % name for name in wanted) in text


def test_imports_that_are_sorted_by_module_alone_stay_so():
    text = merged(PY, "from abc import ABC\nimport os\nimport sys", "from pathlib import Path")
    assert "import os\nfrom pathlib import Path\nimport sys\n" in text


FIXTURE = "@pytest.fixture\ndef repos():\n    return [Path(ROOT)]\n\n\n"
CONFTEST = f'from pathlib import Path\n\nimport pytest\n\nROOT = "a"\n\n\n{FIXTURE}'


@pytest.mark.parametrize(("root", "is_copy"), [("a", True), ("b", False)])
def test_a_fixture_that_was_copied_from_conftest_is_left_out(root, is_copy):
    spec, case = "def test_a(repos): ...\n", "def test_b(repos): ...\n"
    reply = read(PY, CONFTEST.replace('"a"', f'"{root}"') + case)

    text = language(PY).merge_among(read(PY, spec), reply, [read("conftest.py", CONFTEST)])

    assert (text == f"{spec}\n\n{case}") == is_copy
    assert ("def test_b(repos_2)" in text) != is_copy


def test_a_new_fixture_does_not_replace_one_that_the_old_tests_get_through_another():
    reply = read(PY, CONFTEST.replace('"a"', '"b"') + "def test_b(repos): ...\n")
    spec = read(PY, "def test_a(client): ...\n")

    text = language(PY).merge_among(spec, reply, [read("conftest.py", CONFTEST)])

    assert "def repos(" not in text and "def test_b(repos_2)" in text


def test_a_new_import_does_not_hide_a_builtin_that_the_old_tests_use():
    text = merged(PY, "OLD = ConnectionError", "from requests import ConnectionError")

    assert "from requests import ConnectionError as " in text


# The lines that are marked `-` go with the case named `bad`.
DROPPED = {
    PY: """\
        -import json
        -
        import pytest

        -ROWS = json.loads("[]")
        -

        -# Never saves.
        -class FakeStore:
        -    def rows(self):
        -        return ROWS
        -
        -
        -@pytest.fixture
        -def store():
        -    return FakeStore()
        -
        -
        class Clock:
            zone = "UTC"

            def now(self): ...


        @pytest.fixture(autouse=True)
        def quiet(): ...


        @pytest.fixture
        def anyio_backend(): ...


        -class TestStore:
        -    def setup_method(self): ...
        -
        -    def test_bad(self, store, quiet):
        -        assert self.total(Clock().now())
        -
        -    def total(self): ...
        -
        -
        def test_good():
            assert run(Clock(), "no store here")
    """,
    TS: """\
        -import { render } from "lib";
        import { describe, expect, it, vi } from "vitest";

        const spy = vi.spyOn(console, "log");
        const shared = 1;

        -// Mounts it.
        -function mount(props: Props) {
        -  return render(props);
        -}
        -
        -type Props = { a: 1 };
        -
        describe("cart", () => {
        -  const empty = mount({});
        -
        -  it("bad", () => expect(spy).toBe(empty + shared));
        -
          it("is not empty", () => expect(shared).toBe(1));
        });
    """,
    GO: """\
        package shop

        import (
        -\t"errors"
        \t"testing"
        )

        -var errDown = errors.New("down")
        -
        -// failingDB fails.
        -type failingDB struct{}
        -
        -var _ DB = (*failingDB)(nil)
        -
        -func (*failingDB) Get() error { return errDown }
        -
        func shared() int { return 1 }

        -func Test_bad(t *testing.T) { run(&failingDB{}, shared()) }
        -
        func TestGood(t *testing.T) { shared() }
    """,
    RS: """\
        -use std::rc::Rc;
        -
        -fn make() -> Rc<u8> { Rc::new(1) }
        -
        -#[test]
        -fn bad() { make(); }
        -
        #[test]
        fn good() {}
    """,
    RB: """\
        -require "stringio"
        -
        RSpec.describe Cart do
        -  ROWS = StringIO.new(<<~TEXT)
        -    []
        -  TEXT
        -
        -  let(:rows) { ROWS }
          let(:cart) { Cart.new }
          let!(:user) { User.create }

        -  def filled
        -    cart.add(rows)
        -  end
        -
        -  it("bad") { expect(filled).to eq user }
        -
          it("has no rows") { expect(cart).to be_empty }
        end
    """,
}


@pytest.mark.parametrize("path", DROPPED)
def test_a_dropped_case_takes_what_only_it_used(path):
    lines, own = dedent(DROPPED[path]).splitlines(keepends=True), language(path)
    whole = read(path, "".join(line.removeprefix("-") for line in lines))
    bad = [case for case in own.cases(whole) if case.name.endswith("bad")]

    rest = whole.reparse(own.without_cases(whole, bad))
    text = own.tidy(whole.reparse(own.without_orphans(rest, whole)), read(path, "package shop"), "")

    assert text == "".join(line for line in lines if not line.startswith("-"))


@pytest.mark.parametrize(
    ("path", "helper"), [(PY, "def store"), (TS, "mount("), (GO, "Get()"), (RB, "def filled")]
)
def test_removing_a_users_case_keeps_its_helpers(path, helper):
    whole = read(path, dedent(DROPPED[path]).replace("\n-", "\n").removeprefix("-"))
    bad = [case for case in language(path).cases(whole) if case.name.endswith("bad")]

    assert helper in language(path).without_cases(whole, bad)
