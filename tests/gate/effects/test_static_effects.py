"""What the syntax of a spec shows of its effects, in each language."""

from pathlib import Path

import pytest
import yaml

from covergen_core.gate.effects.static import effects_in
from covergen_core.plugins import Plugins
from covergen_core.repo.toolbox import Toolbox

SAMPLES = yaml.safe_load(Path(__file__).with_name("samples.yaml").read_text())
GAUNTLETS = Path(__file__).parents[3] / "benchmarks" / "gauntlets"
LANGUAGES = list(Plugins().languages.values())


def effects(path, text):
    language = next(each for each in LANGUAGES if path.endswith(each.extensions))
    return effects_in(language, Toolbox([language]).parse(path, text))


@pytest.mark.parametrize(
    ("extension", "expected", "sample"),
    [
        (extension, expected, sample)
        for extension, groups in SAMPLES.items()
        for expected, samples in groups.items()
        if expected != "file"
        for sample in samples
    ],
)
def test_a_sample_is_harmful_or_listed_or_neither(extension, expected, sample):
    file = SAMPLES[extension]["file"]
    line = file[: file.index("SAMPLE")].count("\n") + 1
    found = effects(f"a.{extension}", file.replace("SAMPLE", sample))
    kinds = {each.kind for each in found if line in {each.line, *each.callers}}
    shown = {"harm"} if any(each.harm for each in found) else kinds or {"nothing"}
    assert shown == {expected}


def test_no_good_gauntlet_test_breaks_the_rule():
    good = [
        candidate
        for file in GAUNTLETS.glob("*.yaml")
        for candidate in yaml.load(file.read_text(), yaml.CSafeLoader)["candidates"]
        if candidate["expect"] == ["accepted"]
    ]
    found = [(each["name"], effects(each["spec"], each["text"])) for each in good]
    assert [(name, each) for name, own in found for each in own if each.harm] == []
    assert sum(bool(own) for _, own in found) > 10


@pytest.mark.parametrize(
    "text",
    [
        "def a(p): return a(p) / b(p)\ndef b(p): return a(p)\na(b(1)).unlink()",
        "a = 'x'\n" + "a = a + a\n" * 300 + "open(a)",
        "open(" + "'a' + " * 500 + "'a')",
    ],
    ids=["recursion", "doubling", "depth"],
)
def test_values_with_no_end_are_still_listed(text):
    assert {each.kind for each in effects("a.py", text)} == {"files"}
