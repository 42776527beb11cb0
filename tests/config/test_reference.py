import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from covergen_core.config.file import read_config
from covergen_core.config.reference import published
from covergen_core.plugins import Plugins

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture(scope="module")
def validator():
    schema = json.loads((DOCS / "covergen.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_the_page_and_the_schema_are_current():
    for file, text in published(DOCS, Plugins()).items():
        assert file.read_text() == text, "run: python -m covergen_core.config.reference docs"


def test_the_example_on_the_page_loads_and_fits_the_schema(validator, tmp_path):
    example = re.findall(r"```yaml\n(.*?)```", (DOCS / "configuration.md").read_text(), re.DOTALL)[
        0
    ]
    (tmp_path / "covergen.yaml").write_text(example)
    assert read_config(tmp_path / "covergen.yaml", Plugins()).repos[0].cwd == "services/api"
    validator.validate(yaml.safe_load(example))


@pytest.mark.parametrize(
    "text", ["gate: {k: 0}", "folder: .", "repos: [{go: {rase: true}}]", "repos: [{source: a}]"]
)
def test_the_schema_refuses_what_covergen_refuses(validator, text):
    assert not validator.is_valid(yaml.safe_load(text))
