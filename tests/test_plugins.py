import subprocess
import sys
from types import SimpleNamespace

import pytest

from covergen_core.api import CovergenError, Runner, hookimpl
from covergen_core.plugins import Plugins
from support.projects import covergen, write
from support.starter import PACKAGE, RUNNER, install, starter_plugin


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
        (runner_plugin(colour="red"), "built for a newer plugin API"),
        (runner_plugin(caches="target"), "Runner.caches must be a tuple"),
        (runner_plugin(), "a runner needs covergen_select_tests"),
        (SimpleNamespace(covergen_detcet=covergen_detcet), "unknown hook 'covergen_detcet'"),
    ],
)
def test_a_plugin_that_fails_to_load_says_why_and_takes_no_other_down(plugin, said):
    plugins = Plugins(extra={"toy": plugin})

    assert plugins.adapter("pytest").runner.language == "python"
    with pytest.raises(CovergenError, match=said):
        plugins.adapter("toy")


def test_plugins_says_what_came_from_where_and_why_the_rest_failed(tmp_path, monkeypatch):
    modules = {
        "newer": "from covergen_core.api import NotInventedYet",
        "exits": "raise SystemExit(3)",
        "thief": "from covergen_adapters.go.plugin import *",
        "unmarked": "def covergen_languages(): return []",
        "classy": "from covergen_core.api import Language, hookimpl\n"
        "@hookimpl\ndef covergen_languages(): return [Language]",
    }
    write(tmp_path, {f"odd_{name}.py": text for name, text in modules.items()})
    install(monkeypatch, tmp_path, "odd", **{name: f"odd_{name}" for name in modules})

    listed = {each["name"]: each for each in covergen("plugins", "--json").json["plugins"]}
    shown = covergen("plugins")

    assert listed["go"]["provides"] == {"runner": ["go"]}
    assert "python" in listed["languages"]["provides"]["languages"]
    assert listed["newer"]["origin"] == "odd 1.0 (odd_newer)"
    assert "newer plugin API" in listed["newer"]["problem"]
    assert "SystemExit" in listed["exits"]["problem"]
    assert "the runner 'go' comes from covergen" in listed["thief"]["problem"]
    assert "must be marked with @hookimpl" in listed["unmarked"]["problem"]
    assert "not an instance of Language" in listed["classy"]["problem"]
    assert (shown.code, shown.out.count("FAILED")) == (0, len(modules))


@pytest.mark.parametrize("fault", ["KeyError('lost')", "FileNotFoundError(2, 'lost')"])
def test_an_error_in_a_hook_names_the_plugin_and_the_hook(fault, tmp_path, monkeypatch):
    change = ("plugin.py", "    arguments = []\n", f"    raise {fault}\n")
    starter_plugin(tmp_path, change)
    install(monkeypatch, tmp_path, "toy", toy=f"{PACKAGE}.plugin")
    project = tmp_path / PACKAGE / "fixture/project"
    command = [sys.executable, "-m", "covergen_core", "gaps", "--runner", RUNNER]
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    done = subprocess.run(command, cwd=project, capture_output=True, text=True)

    assert done.returncode == 1
    assert "the plugin 'toy' failed in covergen_select_tests" in done.stderr
    assert "plugin.py:" in done.stderr
    assert "Traceback" not in done.stderr


def test_plugins_load_after_the_metadata_backport_has_been_imported():
    script = (
        "import importlib_metadata\n"
        "from covergen_core.plugins import Plugins\n"
        "assert 'pytest' in Plugins().adapters"
    )

    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
