import json
from pathlib import Path

import pytest

from covergen_core.api import CovergenError, Selection
from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.node_runs import outcomes, rig_for
from support.offers import write_offers
from support.projects import covergen, write

pytestmark = pytest.mark.needs("node", "npm")

SCENARIO = "mocha/scenarios/commonjs-nyc-chai-supertest"
SPEC = "test/trial.js"
HEAD = "const assert = require('node:assert')\nconst { postage } = require('../lib/postage')\n"


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with rig_for(SCENARIO, tmp_path_factory.mktemp("mocha")) as rig:
        yield rig


@pytest.fixture
def project(tmp_path):
    return copy_fixture(FIXTURES / SCENARIO, tmp_path / "parcels")


def set_script(project, script, *, without=()):
    manifest = json.loads((project / "package.json").read_text())
    manifest["scripts"]["test"] = script
    for name in without:
        del manifest["devDependencies"][name]
    (project / "package.json").write_text(json.dumps(manifest))


def test_failures_are_told_apart_by_what_was_thrown_and_where(rig):
    rig.stage({SPEC: Path(__file__).with_name("outcomes.txt").read_text()})
    found = {n.split(" > ")[-1]: o for n, o in outcomes(rig.run(Selection(SPEC))).items()}

    assert {name: got for name, got in found.items() if not name.startswith(f"{got}:")} == {}
    assert len(found) == 22


def test_the_suite_runs_with_the_scripts_flags_but_not_its_threshold(rig):
    rig.stage({})
    run = rig.run(measure=rig.repo.project.sources)

    assert (run.result.exit_code, [*outcomes(run).values()], run.litter) == (0, ["passed"] * 2, ())
    postage = run.coverage["lib/postage.js"]
    assert (sorted(postage.uncovered), bool(postage.branches)) == ([5, 11, 12, 14], True)


def test_a_selection_keeps_the_root_hooks_of_other_specs_and_ignores_only(rig):
    rig.stage(
        {
            "test/hooks.js": "before(() => { process.env.READY = 'yes' })\n",
            "test/broken.js": "require('./absent')\n",
            SPEC: HEAD + "it.only('other', () => {})\nit('ready', () => assert(process.env.READY))",
        }
    )
    run = rig.run(rig.select(SPEC, "ready"))

    assert outcomes(run) == {"ready": "passed"}
    assert "./absent" in run.result.broken["test/broken.js"]


def test_a_spec_that_the_script_does_not_collect_does_not_run(rig):
    rig.stage({"test/deep/trial.js": "it('passes', () => {})\n"})

    assert rig.run(Selection("test/deep/trial.js")).result.cases == ()


def test_a_case_on_trial_gets_no_second_try(rig):
    case = "it('is lucky', function () { this.retries(40); assert(tries++) })"
    rig.stage({SPEC: f"{HEAD}let tries = 0\n{case}\n"})

    assert outcomes(rig.run(Selection(SPEC))) == {"is lucky": "failed"}


def test_probe_writes_for_the_projects_assertion_library(project):
    offers = write_offers(project, "mocha", ["lib/postage.js"])

    assert ").to.equal(" in offers["postage"]
    assert not any(word in offers["postage"] for word in ("toBe", "toThrow", ".each"))


def test_typescript_is_measured_through_a_loader_with_no_coverage_tool(project):
    set_script(project, "mocha", without=["nyc"])
    source = """
        interface Parcel { grams: number }

        export function band(parcel: Parcel): string {
          if (parcel.grams > 2000) {
            return "parcel";
          }
          return "letter";
        }
    """
    spec = """
        import assert from "node:assert";
        import { band } from "../src/band";
        it("takes a letter", () => assert.equal(band({ grams: 1 }), "letter"));
    """
    settings = "require: tsx\nspec: checks/**/*.ts\n"
    write(project, {".mocharc.yml": settings, "src/band.ts": source, "checks/band.ts": spec})

    result = covergen("gaps", "--root", project, "--runner", "mocha", "--sources", "src/*.ts")

    assert result.out.splitlines()[0] == 'src/band.ts:5:     return "parcel";', result.err
    assert "band.ts:7" not in result.out


def test_a_set_up_that_fails_is_no_empty_suite(tmp_path):
    settings = "mocha: {command: [npx, mocha, --require, ./absent]}"
    with (
        rig_for(SCENARIO, tmp_path, settings=settings) as rig,
        pytest.raises(CovergenError, match=r"(?s)ended before it looked for tests.*absent"),
    ):
        rig.run()
