import json

import pytest

from covergen_adapters.bun import plugin
from covergen_adapters.bun.settings import launch_of
from covergen_core.api import Completed, CovergenError, Project
from covergen_core.repo.toolbox import Toolbox


def project(folder, script=None, bunfig=None, **fields):
    (folder / "package.json").write_text(
        json.dumps({"scripts": {"test": script} if script else {}})
    )
    if bunfig:
        (folder / "bunfig.toml").write_text(bunfig)
    return Project(name="it", root=folder, **fields)


def test_the_script_keeps_its_set_up_and_loses_what_spoils_a_run(tmp_path):
    script = "bun run lint && TZ=UTC bun test --preload ./setup.ts --bail 2 --retry 3 -u unit"
    launch = launch_of(project(tmp_path, script))
    assert launch.flags == ("--preload=./setup.ts",)
    assert (launch.filters, launch.env) == (("unit",), {"TZ": "UTC"})


@pytest.mark.parametrize(
    ("command", "expected"),
    [(["bun", "run", "test"], ("--timeout=9",)), (["bun", "test", "--smol"], ("--smol",))],
)
def test_a_configured_command_may_name_a_script_or_bun_itself(tmp_path, command, expected):
    launch = launch_of(project(tmp_path, "bun test --timeout 9", options={"command": command}))
    assert (launch.command, launch.flags) == (("bun", "test"), expected)


def test_specs_are_found_and_placed_under_the_root_that_bunfig_names(tmp_path):
    here = project(tmp_path, bunfig='[test]\nroot = "./t"', files=("t/a_test.ts", "e/b.test.ts"))
    assert plugin.covergen_find_specs(here, Toolbox([])) == ["t/a_test.ts"]
    assert plugin.covergen_place_spec(here, "src/c.test.ts", Toolbox([])) == "t/c.test.ts"


def test_a_malformed_bunfig_is_named(tmp_path):
    with pytest.raises(CovergenError, match=r"bunfig\.toml cannot be read"):
        launch_of(project(tmp_path, bunfig="[test"))


@pytest.mark.parametrize(("script", "confidence"), [("bun test", 3), ("bun run vitest", None)])
def test_a_package_is_claimed_only_if_bun_is_its_runner(tmp_path, script, confidence):
    project(tmp_path, script, bunfig="smol = true")
    assert getattr(plugin.covergen_detect(tmp_path, ()), "confidence", None) == confidence


@pytest.mark.parametrize(
    ("done", "fix"),
    [(Completed(127), "npm install --global bun"), (Completed(0, "1.1.9\n"), "bun upgrade")],
)
def test_preflight_gives_the_command_for_a_missing_or_old_bun(tmp_path, done, fix):
    shell = type("Shell", (), {"run": lambda *_: done})()
    [check] = plugin.covergen_preflight(project(tmp_path), shell)
    assert (check.ok, check.fix) == (False, fix)
