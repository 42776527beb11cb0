from textwrap import dedent

import pytest

from covergen_adapters.languages.javascript import LANGUAGE
from covergen_core.api import MergeError
from covergen_core.syntax.document import parse

SPEC = """\
import { describe, expect, it } from 'vitest'
import { add } from './cart'

const item = { id: 1 }

describe('cart', () => {
\tit('adds', () => {
\t\texpect(add(item)).toBe(1)
\t})
\t// More to come.
}) // cart
"""


def read(text):
    return parse(LANGUAGE, "cart.test.ts", dedent(text))


def merge(candidate, spec=SPEC):
    return LANGUAGE.merge(read(spec), read(candidate))


def names(text):
    return [case.name for case in LANGUAGE.cases(read(text))]


def test_a_case_joins_its_group_in_the_style_of_the_spec():
    candidate = """\
    import { describe, expect, it } from "vitest";
    import { total } from "./cart.js";
    const item = {id: 1};
    describe("cart", () => {
      // Text stays.
      it("totals", () => {
        expect(total(item)).toBe(`a
      b`);
      });
    });
    """
    added = (
        "\n\t// Text stays.\n\tit('totals', () => {\n\t\texpect(total(item)).toBe(`a\n  b`)\n\t})\n"
    )
    expected = SPEC.replace("{ add }", "{ add, total }").replace("}) // cart", added + "}) // cart")
    assert merge(candidate) == expected


def test_the_same_reply_twice_gives_unique_names():
    reply = "describe('cart', () => { it('adds', f); it(row.name, f) })"
    assert len(set(names(merge(reply, merge(reply))))) == 5


def test_a_clashing_helper_or_import_is_renamed_and_properties_are_not():
    merged = merge(
        "import { add } from './sums'\nconst item = 2\nit('b', () => add({ item }).item)"
    )
    assert "import { add as add2 } from './sums'" in merged
    assert merged.endswith("const item2 = 2\nit('b', () => add2({ item: item2 }).item)\n")


@pytest.mark.parametrize("wrap", ["{}", "describe('cart', () => {{\n{}\n}})"])
def test_a_new_hook_does_not_reach_the_existing_cases(wrap):
    merged = merge(wrap.format("beforeEach(reset)\nit('b', f)"))
    assert merged.startswith(SPEC + "\ndescribe('cart', () => {\n")
    assert names(merged) == ["cart > adds", "cart > b"]


def test_a_new_module_mock_is_refused_and_a_repeated_one_is_not():
    reply = "vi.mock('./db')\nit('b', f)"
    with pytest.raises(MergeError, match="existing tests"):
        merge(reply)
    assert merge(reply, f'vi.mock("./db");\n{SPEC}').count("vi.mock") == 1


def test_imports_become_requires_in_a_commonjs_spec():
    spec = "'use strict';\nconst { test } = require('node:test');\n\ntest('a', f);\n"
    merged = merge("import { it } from 'node:test';\nimport os from 'os';\nit('b', os);", spec)
    assert "{ it, test } = require('node:test');\nconst os = require('os');\n" in merged


def test_removing_the_added_cases_gives_back_the_spec():
    reply = """\
    import { total } from './cart'
    import * as os from 'node:os'
    describe('cart', () => { it('totals', total) })
    describe('other', () => {
      beforeEach(os.reset)
      for (const n of [1]) {
        it(`row ${n}`, f)
      }
      ;[1].forEach((n) => it('each', f))
    })
    """
    merged = read(merge(reply))
    assert LANGUAGE.without_cases(merged, LANGUAGE.cases(merged)[1:]) == SPEC


def test_removing_a_case_that_is_no_statement_leaves_valid_code():
    document = read("if (a) it('x', f)\nelse it('y', f)\n")
    assert LANGUAGE.without_cases(document, LANGUAGE.cases(document)[:1]) == (
        "if (a) {}\nelse it('y', f)\n"
    )


def test_tidy_adds_what_is_missing_and_drops_what_is_unused():
    candidate = read("""\
    import fs, { statSync } from "node:fs";
    import { it, mock } from "node:test";
    import "./setup";

    it("a", () => assert.equal(total(fs as Item), 1));
    it("a", () => describe);
    """)
    source = read("export interface Item {}\nexport const add = 1, total = 2;")
    assert LANGUAGE.tidy(candidate, source, 'import { add } from "./cart";') == dedent("""\
    import fs from "node:fs";
    import { describe, it } from "node:test";
    import assert from "node:assert/strict";
    import "./setup";
    import type { Item } from "./cart";
    import { total } from "./cart";

    it("a", () => assert.equal(total(fs as Item), 1));
    it("a (2)", () => describe);
    """)


def test_a_case_stays_out_of_a_group_whose_names_would_hide_its_own():
    spec = "describe('cart', () => {\n  const n = 1\n  it('a', () => n)\n})\n"
    uses_own = merge("const n = 2\ndescribe('cart', () => { it('b', () => n) })", spec)
    uses_the_group_s = merge("describe('cart', () => { it('b', () => n) })", spec)
    assert (uses_own.count("describe"), uses_the_group_s.count("describe")) == (2, 1)
