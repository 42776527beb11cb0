"""The conformance kit, for any adapter. Names here are never renamed or removed."""

from covergen_core.syntax.document import parse
from covergen_core.testing.fixtures import copy_fixture
from covergen_core.testing.kit import SCENARIOS, assert_conforms, run_kit
from covergen_core.testing.results import KitResult, ScenarioResult

__all__ = [
    "SCENARIOS",
    "KitResult",
    "ScenarioResult",
    "assert_conforms",
    "copy_fixture",
    "parse",
    "run_kit",
]
