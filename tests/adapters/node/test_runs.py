"""What jest and vitest must both do, cold and warm."""

from pathlib import Path

import pytest

from support.node_runs import outcomes, rig_for

pytestmark = pytest.mark.needs("node", "npm")

HEADERS = {
    "jest": """const assert = require("node:assert");
const fs = require("node:fs");
const { shippingCents } = require("./shipping");
const { insist, visit } = require("./visit");
""",
    "vitest": """import assert from "node:assert";
import fs from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { shippingCents } from "./shipping.js";
import { insist, visit } from "./visit.cjs";
""",
}
VISIT = """const assert = require("node:assert");
exports.insist = (claim) => assert.ok(claim);
exports.visit = (callback) => callback();
"""
SPEC = "src/trial.test.js"
HEAVY = 'it("heavy", () => expect(shippingCents("europe", 3500)).toBe(1400));\n'
warm_and_cold = pytest.mark.parametrize("cold", [False, True], ids=["warm", "cold"])


@pytest.fixture(scope="module", params=["jest", "vitest"])
def rig(request, tmp_path_factory):
    with rig_for(f"{request.param}/project", tmp_path_factory.mktemp(request.param)) as rig:
        yield rig


@pytest.fixture
def source(rig):
    return rig.repo.project.sources[0]


def stage(rig, body, **others):
    header = HEADERS[rig.repo.runner.name]
    files = {SPEC: body, **{f"src/{name}.test.js": text for name, text in others.items()}}
    visit = "src/visit.js" if rig.repo.runner.name == "jest" else "src/visit.cjs"
    rig.stage({visit: VISIT, **{path: header + text for path, text in files.items()}})
    return rig.select(SPEC)


@warm_and_cold
def test_failures_are_told_apart_by_what_was_thrown_and_where(rig, cold):
    run = rig.run(stage(rig, Path(__file__).with_name("outcomes.txt").read_text()), cold=cold)
    found = {name.split(" > ")[-1]: outcome for name, outcome in outcomes(run).items()}
    assert {name: got for name, got in found.items() if not name.startswith(f"{got}:")} == {}
    assert (len(found), run.result.exit_code, run.warm) == (32, 1, not cold)


def test_warm_and_cold_runs_take_the_same_cases_and_lines(rig, source):
    stage(
        rig,
        """describe("a (b)", () => {
          it.each([3000, 4000])("costs $1.50+ at %i", (g) => void shippingCents("world", g));
          it("costs", () => shippingCents("world", 0));
        });""",
    )
    selection = rig.select(SPEC, "costs $1.50+ at %i")
    warm, cold = (rig.run(selection, measure=(source,), cold=cold) for cold in (False, True))
    assert warm.warm and outcomes(warm) == outcomes(cold)
    assert list(outcomes(cold).values()) == ["passed", "passed"]
    assert warm.coverage == cold.coverage
    [refusal] = (
        n for n, text in enumerate(rig.repo.text(source).split("\n"), 1) if "throw" in text
    )
    assert refusal in cold.coverage[source].uncovered
    assert refusal + 5 in cold.coverage[source].covered


@warm_and_cold
def test_a_mutant_runs_but_cannot_be_read(rig, source, cold):
    reader = f'it("reads", () => expect(fs.readFileSync("{source}", "utf8")).toContain("250"));'
    run = rig.run(stage(rig, HEAVY + reader), mutant=rig.mutant(source, "250", "251"), cold=cold)
    assert outcomes(run) == {"heavy": "failed", "reads": "passed"}


def test_each_warm_run_sees_its_own_mutant_and_the_files_as_they_are(rig, source):
    selection = stage(rig, HEAVY)
    mutants = [rig.mutant(source, "250", "251"), None, rig.mutant(source, "450", "451")]
    runs = [rig.run(selection, mutant=mutant) for mutant in mutants]
    runs.append(rig.run(stage(rig, HEAVY.replace("1400", "1401"))))
    assert [outcomes(run)["heavy"] for run in runs] == ["failed", "passed", "passed", "failed"]
    assert all(run.warm for run in runs)


def test_a_mutant_that_does_not_parse_breaks_the_spec(rig, source):
    run = rig.run(stage(rig, HEAVY), mutant=rig.mutant(source, "250", ")]}"))
    assert (list(run.result.broken), run.result.cases) == ([SPEC], ())


def test_a_warm_run_finds_nothing_that_an_earlier_one_left(rig):
    selection = stage(
        rig,
        """it("leaves", () => {
          const holders = [globalThis, process.env, Array.prototype, fs, visit];
          expect(holders.filter((holder) => holder.left)).toEqual([]);
          for (const holder of holders) holder.left = "yes";
          delete Array.prototype.left;
          expect(fs.existsSync("package.json")).toBe(true);
          process.chdir("src");
        });""",
    )
    runs = [rig.run(selection) for _ in range(2)]
    assert [(outcomes(run), run.warm) for run in runs] == [({"leaves": "passed"}, True)] * 2


def test_chosen_cases_run_first_and_each_spec_keeps_its_own_filter(rig):
    body = """const ran = [];
      it("old", () => expect(ran).toEqual(["new"]));
      it("other", () => void ran.push("other"));
      describe("group", () => { it("new", () => void ran.push("new")); });"""
    stage(rig, body, second='it("other", () => {});')
    selection = (rig.select(SPEC, "old", "new"), rig.select("src/second.test.js"))
    run = rig.run(*selection, first=(rig.select(SPEC, "new"),), cold=True)
    assert outcomes(run) == {"old": "passed", "group > new": "passed", "other": "passed"}


def test_a_variation_shuffles_the_cases_for_that_run_alone(rig):
    selection = stage(
        rig,
        """let next = 0;
        for (let n = 0; n < 8; n++) it(`case ${n}`, () => expect(next++).toBe(n));""",
    )
    assert [rig.run(selection, variation=seed).result.exit_code for seed in (7, 0)] == [1, 0]


def test_an_endless_loop_is_a_time_out_and_the_next_run_is_warm_again(rig):
    hung = rig.run(stage(rig, 'it("spins", () => { for (;;); });'), timeout=1)
    after = rig.run(stage(rig, HEAVY))
    assert hung.result.timed_out
    assert (outcomes(after), after.warm) == ({"heavy": "passed"}, True)


def test_a_rejection_that_nobody_handles_is_no_pass(rig):
    body = """it("forgets", async () => {
      Promise.reject(new Error("lost"));
      await new Promise((done) => setTimeout(done, 5));
    });"""
    result = rig.run(stage(rig, body)).result
    assert result.exit_code != 0
    assert "lost" in result.output


def test_a_case_sees_none_of_our_flags(rig):
    seen = 'process.execArgv.filter((flag) => flag.includes("preload"))'
    body = f'it("plain", () => expect({seen}).toEqual([]));\n'

    assert outcomes(rig.run(stage(rig, body), cold=True)) == {"plain": "passed"}
