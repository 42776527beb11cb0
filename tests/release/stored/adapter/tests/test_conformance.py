from covergen_core.testing import assert_conforms

from covergen_released_unit import plugin


def test_the_adapter_passes_the_conformance_kit():
    assert_conforms("released-unit", plugin=plugin)
