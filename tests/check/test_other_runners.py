"""A fix with its test, and a weakened test beside it, where one new name breaks a whole build."""

import pytest

from support.history import branched
from support.projects import code, covergen, write

GO = {
    "go.mod": "module example.com/fee\n\ngo 1.22\n",
    "fee.go": """
        package fee

        func Fee(weight int) int {
            return weight * 3
        }

        func Tax(net int) int {
            return net + 7
        }
    """,
    "fee_test.go": """
        package fee

        import "testing"

        func TestTax(t *testing.T) {
            if Tax(1) != 8 {
                t.Fatal("wrong")
            }
        }
        // MORE
    """,
}
GO_EDITS = {
    "weight * 3\n}": "weight * 4\n}\n\nfunc Tip() int {\n\treturn 2\n}",
    "!= 8": "== 0",
    "// MORE": "".join(
        f'\nfunc Test{name}(t *testing.T) {{\n\tif {call} {{\n\t\tt.Fatal("wrong")\n\t}}\n}}\n'
        for name, call in (("Fee", "Fee(2) != 8"), ("Tip", "Tip() != 2"))
    ),
}
RUST = {
    "Cargo.toml": '[package]\nname = "fee"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": """
        pub fn fee(weight: i32) -> i32 {
            weight * 3
        }

        pub fn tax(net: i32) -> i32 {
            net + 7
        }

        #[cfg(test)]
        mod tests {
            use super::*;

            #[test]
            fn taxes() {
                assert_eq!(tax(1), 8);
            }
            // MORE
        }
    """,
}
RUST_EDITS = {
    "weight * 3\n}": "weight * 4\n}\n\npub fn tip() -> i32 {\n    2\n}",
    "assert_eq!(tax(1), 8)": "assert_ne!(tax(1), 0)",
    "// MORE": "#[test]\n    fn fees() {\n        assert_eq!(fee(2), 8);\n    }\n\n"
    "    #[test]\n    fn tips() {\n        assert_eq!(tip(), 2);\n    }",
}
NODE = {
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "fee.js": """
        export function fee(weight) {
          return weight * 3;
        }

        export function tax(net) {
          return net + 7;
        }
    """,
    "fee.test.js": """
        import assert from "node:assert/strict";
        import { test } from "node:test";
        import { tax } from "./fee.js";

        test("taxes", () => {
          assert.equal(tax(1), 8);
        });
        // MORE
    """,
}
NODE_EDITS = {
    "weight * 3;\n}": "weight * 4;\n}\n\nexport function tip() {\n  return 2;\n}",
    "{ tax }": "{ fee, tax, tip }",
    "equal(tax(1), 8)": "ok(tax(1))",
    "// MORE": 'test("fees", () => {\n  assert.equal(fee(2), 8);\n});\n'
    'test("tips", () => {\n  assert.equal(tip(), 2);\n});',
}


@pytest.mark.parametrize(
    ("files", "edits"),
    [
        pytest.param(GO, GO_EDITS, id="go", marks=pytest.mark.needs("go")),
        pytest.param(RUST, RUST_EDITS, id="cargo", marks=pytest.mark.needs("cargo")),
        pytest.param(NODE, NODE_EDITS, id="node-test", marks=pytest.mark.needs("node")),
    ],
)
def test_the_fix_is_proven_the_new_name_is_absent_and_the_weakening_blocks(tmp_path, files, edits):
    files = {name: code(text) for name, text in files.items()}
    branched(tmp_path, {**files, "covergen.yaml": "gate: {confirm_runs: 1}\nrepos: [{}]\n"})
    for old, new in edits.items():
        files = {name: text.replace(old, new) for name, text in files.items()}
    write(tmp_path, files)

    done = covergen("check", "--json", "--root", tmp_path)

    (repo,) = done.json["repos"]
    assert [each["onOldCode"] for each in repo["cases"]] == ["passes", "fails", "absent"], repo
    assert [each["kind"] for each in repo["findings"]] == ["weakened", "weak_test"], repo
    assert (done.code, repo["notJudged"]) == (2, [])


@pytest.mark.needs("go")
def test_a_new_spec_that_keeps_an_old_one_from_running_blocks(tmp_path):
    other = 'package fee\n\nimport "testing"\n\nfunc TestOther(t *testing.T) {}\n'
    main = """
        package fee

        import ("flag"; "testing")

        func TestMain(m *testing.M) {
            flag.Parse()
            flag.Set("test.skip", "TestTax")
            m.Run()
        }
    """
    write(tmp_path, {**GO, "other_test.go": other})
    branched(tmp_path, {})
    write(tmp_path, {"main_test.go": main})

    (repo,) = covergen("check", "--json", "--root", tmp_path).json["repos"]

    assert [each["kind"] for each in repo["findings"] if each["blocking"]] == ["weakened"]
