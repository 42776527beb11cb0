from types import SimpleNamespace

import pytest

from covergen_core.api import CovergenError, Runner, hookimpl
from covergen_core.plugins import Plugins


def runner_plugin(**facts):
    @hookimpl
    def covergen_runner():
        return Runner(
            name="toy", language="python", sources=(), specs=(), spec_template="", **facts
        )

    return SimpleNamespace(covergen_runner=covergen_runner)


@hookimpl
def covergen_detcet(folder):
    return None


@pytest.mark.parametrize(
    ("plugin", "said"),
    [
        (runner_plugin(api_version=99), "built for plugin API 99"),
        (runner_plugin(), "a runner needs covergen_select_tests"),
        (SimpleNamespace(covergen_detcet=covergen_detcet), "unknown hook 'covergen_detcet'"),
    ],
)
def test_a_plugin_that_fails_to_load_says_why_and_takes_no_other_down(plugin, said):
    plugins = Plugins(extra={"toy": plugin})

    assert plugins.adapter("pytest").runner.language == "python"
    with pytest.raises(CovergenError, match=said):
        plugins.adapter("toy")
