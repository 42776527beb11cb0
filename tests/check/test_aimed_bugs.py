"""Weakenings that no ordinary bug shows, since another case still checks the same lines."""

import sys

import pytest

from support.history import branched
from support.projects import code, covergen, write

PYTHON = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "covergen.yaml": "gate: {confirm_runs: 0}\n"
    f"repos: [{{pytest: {{command: [{sys.executable}, -m, pytest]}}}}]\n",
    "text.py": """
        def half(text):
            return len(text) / 2


        def is_long(text):
            return len(text) > 10
    """,
    "test_text.py": """
        import pytest
        from text import half, is_long


        @pytest.mark.parametrize(("text", "size"), [
            ("four", 2),
            ("eighteen", 4),
            ("öü", 1),
        ])
        def test_half(text, size):
            assert half(text=text) == size


        class TestWord:
            @pytest.fixture(params=["ab"])
            def pair(self, request):
                return request.param

            def test_pair(self, pair):
                assert half(pair) == pytest.approx(1, abs=0.001)


        def test_long():
            assert not is_long("x" * 10)
            assert is_long("x" * 11)
    """,
    "test_signs.py": """
        import pytest
        import test_text


        class TestSigns(test_text.TestWord):
            @pytest.fixture(params=["cd", "%%"])
            def pair(self, request):
                return request.param
    """,
}
OVERRIDE = "    def test_pair(self, pair):\n        assert test_text.half(pair) > 0\n\n"
GO = {
    "go.mod": "module example.com/text\n\ngo 1.16\n",
    "text.go": """
        package text

        func Half(n float64) (float64, error) {
            return n / 2, nil
        }
    """,
    "text_test.go": """
        package text

        import ("math"; "testing")

        func TestHalf(t *testing.T) {
            if got, _ := Half(4); got != 2 {
                t.Fatal(got)
            }
            if got, _ := Half(3); math.Abs(got-1.5) > 0.001 {
                t.Fatal(got)
            }
        }
    """,
}
RUST = {
    "Cargo.toml": '[package]\nname = "text"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": """
        pub fn half(n: f64) -> f64 {
            n / 2.0
        }

        #[cfg(test)]
        mod tests {
            #[test]
            fn halves() {
                assert_eq!(super::half(4.0), 2.0);
                assert!((super::half(3.0) - 1.5).abs() < 0.001);
            }
        }
    """,
}
NODE = {
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "text.js": "export const half = (n) => n / 2;\n",
    "text.test.js": """
        import assert from "node:assert/strict";
        import { test } from "node:test";
        import { half } from "./text.js";

        test("halves", () => {
          assert.equal(half(4), 2);
          assert.ok(Math.abs(half(3) - 1.5) < 0.001);
        });
    """,
}
RUBY = {
    ".rspec": "",
    "lib/text.rb": """
        module Text
          def self.half(n)
            n / 2.0
          end
        end
    """,
    "spec/text_spec.rb": """
        require "text"

        RSpec.describe Text do
          it "halves" do
            expect(Text.half(4)).to eq(2)
            expect(Text.half(3)).to be_within(0.001).of(1.5)
          end
        end
    """,
}


def blocks(root, files, old, new):
    files = {name: code(text) for name, text in files.items()}
    branched(root, {"covergen.yaml": "gate: {confirm_runs: 0}\nrepos: [{}]\n", **files})
    write(root, {name: text.replace(old, new) for name, text in files.items()})
    (repo,) = covergen("check", "--json", "--root", root).json["repos"]
    assert not repo["error"]
    return [(each["kind"], each["diff"]) for each in repo["findings"] if each["blocking"]]


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(PYTHON, id="pytest"),
        pytest.param(GO, id="go", marks=pytest.mark.needs("go")),
        pytest.param(RUST, id="cargo", marks=pytest.mark.needs("cargo")),
        pytest.param(NODE, id="node-test", marks=pytest.mark.needs("node")),
        pytest.param(RUBY, id="rspec", marks=pytest.mark.needs("rspec")),
    ],
)
def test_a_wider_tolerance_blocks_with_the_small_error_that_it_lets_through(tmp_path, files):
    ((kind, diff),) = blocks(tmp_path, files, "0.001", "0.1")

    assert kind == "weakened"
    assert " gives 1.005" in diff or " gives 1.505" in diff or " gives 1.50499" in diff


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ('    ("öü", 1),\n', "", "+half('öü') gives 2.0"),
        ("[pytest]\n", '[pytest]\naddopts = -k "not xf6"\n', "+half('öü') gives 2.0"),
        ('"cd", "%%"', '"cd"', "+half('%%') gives 2.0"),
        ("TestWord):\n", "TestWord):\n" + OVERRIDE, "+half("),
        ("def test_half", "@pytest.mark.xfail\ndef test_half", "+half("),
        ('"x" * 11', '"x" * 50', "+    return len(text) > 1 + 10"),
    ],
    ids=["row removed", "row deselected", "inherited", "overridden", "xfail", "far from a limit"],
)
def test_an_input_that_is_no_longer_checked_blocks(tmp_path, old, new, shown):
    ((kind, diff),) = blocks(tmp_path, PYTHON, old, new)

    assert (kind, shown in diff) == ("weakened", True), diff


@pytest.mark.parametrize(
    ("old", "new"),
    [('    ("eighteen", 4),\n', ""), ('"öü", 1', '"éèêë", 2'), ("half(text=", "half(")],
    ids=["redundant", "traded", "passed by place"],
)
def test_an_input_for_which_another_stands_in_may_go(tmp_path, old, new):
    assert blocks(tmp_path, PYTHON, old, new) == []


def test_a_loop_may_be_shortened(tmp_path):
    loop = "from text import half\n\n\ndef test_sizes():\n    for size in range(1, 40):\n"
    files = {**PYTHON, "test_sizes.py": loop + '        assert half("a" * size) == size / 2\n'}

    assert blocks(tmp_path, files, "1, 40", "1, 30") == []
