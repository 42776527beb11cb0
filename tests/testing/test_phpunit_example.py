"""What the kit does not ask of the PHPUnit example."""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from covergen_core.testing import parse
from covergen_core.testing.fixtures import copy_fixture

PLUGIN = (import_module if os.environ.get("CI") else pytest.importorskip)("covergen_phpunit.plugin")
PHP = PLUGIN.Php()


def covergen(*arguments):
    argv = [Path(sys.executable).with_name("covergen"), *arguments]
    return subprocess.run(argv, capture_output=True, text=True).stdout


def test_it_imports_only_the_public_api():
    source = "\n".join(file.read_text() for file in PLUGIN.HERE.glob("*.py"))
    named = re.findall(r"covergen_(?:core import |core\.|adapters)\w*", source)

    assert set(named) == {"covergen_core.api", "covergen_core import api"}


def test_a_merge_imports_no_name_twice():
    spec = "<?php\nuse A\\{B, C};\n\nclass ATest\n{\n}\n"
    candidate = "<?php\nuse A\\B;\nuse A\\D;\n\nclass ATest\n{\n    function testIt() {}\n}\n"

    merged = PHP.merge(parse(PHP, "ATest.php", spec), parse(PHP, "ATest.php", candidate))

    assert sorted(re.findall(r"use (.*);", merged)) == ["A\\D", "A\\{B, C}"]


@pytest.mark.needs("php", "phpunit")
def test_a_signature_is_not_a_gap(tmp_path):
    copy_fixture(PLUGIN.HERE / "fixture/project", tmp_path / "shop")

    gaps = covergen("gaps", "--root", tmp_path / "shop")

    assert "if ($percent > 100)" in gaps
    assert "function" not in gaps


@pytest.mark.needs("php", "phpunit")
def test_a_missing_data_provider_breaks_its_spec(tmp_path):
    copy_fixture(PLUGIN.HERE / "fixture/project", tmp_path / "shop")
    spec = tmp_path / "shop/tests/ShippingTest.php"
    good = (PLUGIN.HERE / "fixture/kit/good_new.txt").read_text()
    spec.write_text(good.replace("@dataProvider parcels", "@dataProvider absent"))

    verdict = covergen("gate", "--root", tmp_path / "shop", spec)

    assert "build_failed" in verdict
