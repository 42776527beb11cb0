"""docs/adapters.md must be enough to write an adapter from."""

import dataclasses
import re
from pathlib import Path

import pytest
from api.surface import promises
from release.stored_files import STORED

from covergen_core import api, testing
from covergen_core.api.hooks import ProviderHooks, RunnerHooks
from covergen_core.testing.kit import SCENARIOS

TOP = Path(__file__).parents[2]
PAGE = (TOP / "docs/adapters.md").read_text()
EXAMPLE = TOP / "examples/covergen-java/covergen_java"
WORDS = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", PAGE))))


def test_the_tutorials_code_is_the_examples():
    source = "\n".join(f.read_text() for end in ("py", "scm") for f in EXAMPLE.rglob(f"*.{end}"))
    blocks = re.findall(r"```(?:python|scheme)\n(.*?)```", PAGE, re.DOTALL)

    assert blocks
    assert [block for block in blocks if block not in source] == []


def test_the_example_imports_only_the_public_api():
    source = "\n".join(file.read_text() for file in EXAMPLE.glob("*.py"))

    assert set(re.findall(r"(?:from|import) (covergen_(?!java)[\w.]+)", source)) == {
        "covergen_core.api"
    }


def test_every_hook_and_scenario_is_described():
    hooks = {name for name in (*vars(RunnerHooks), *vars(ProviderHooks)) if "covergen_" in name}

    assert {*hooks, *SCENARIOS, *testing.__all__} - WORDS == set()


def test_every_name_added_to_the_api_is_described():
    added = set(promises()).difference((STORED / "surface.txt").read_text().splitlines())
    names = (re.match(r"(?:hook |\w+\.)([\w.(]+)", line)[1] for line in added)

    assert {word for name in names for word in re.findall(r"\w+", name)} - WORDS == set()


@pytest.mark.parametrize(
    "kind",
    [
        *(api.Runner, api.Project, api.RunRequest, api.RunResult, api.CaseResult, api.Check),
        *(api.Detection, api.Environment, api.SpecContext, api.JUnitCase, api.Case, api.Change),
    ],
)
def test_every_field_that_a_runner_meets_is_described(kind):
    assert {field.name for field in dataclasses.fields(kind)} - WORDS == set()
