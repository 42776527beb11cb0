"""What the docker sandbox gets when the config names no image."""

import pytest

from covergen_core.api import Project
from support.workspaces import plugins, write

IMAGES = {
    "pytest": "python:3.11",
    "go": "golang:1",
    "cargo": "rust:1",
    "rspec": "ruby:3.2",
    "bun": "oven/bun:1",
    **dict.fromkeys(("vitest", "jest", "node-test"), "node:22"),
}
INSTALLED = {
    "pytest": ("VIRTUAL_ENV", "lib/python3.11/site-packages", "PYTHONPATH"),
    "go": ("GOMODCACHE", ".", "GOMODCACHE"),
    "cargo": ("CARGO_HOME", "registry", "CARGO_HOME"),
    "rspec": ("GEM_HOME", ".", "GEM_PATH"),
}


@pytest.fixture
def environment(tmp_path, monkeypatch):
    write(tmp_path / "app", {".ruby-version": "ruby-3.2.4\n"})
    write(tmp_path / "pytest", {"bin/python": ""})
    for runner, (variable, folder, _) in INSTALLED.items():
        (tmp_path / runner / folder).mkdir(parents=True)
        monkeypatch.setenv(variable, str(tmp_path / runner))

    def of(runner, *, stock):
        root = tmp_path / "app"
        project = Project(name="app", root=root, foreign_toolchain=True, stock_image=stock)
        return plugins().adapter(runner).call("environment", project=project)

    return of


@pytest.mark.parametrize("runner", IMAGES)
def test_each_runner_suggests_an_image(environment, runner):
    assert environment(runner, stock=True).image == IMAGES[runner]


@pytest.mark.parametrize("runner", INSTALLED)
def test_only_a_stock_image_borrows_the_dependencies_here(environment, runner, tmp_path):
    (_, folder, variable), stock = INSTALLED[runner], environment(runner, stock=True)
    assert tmp_path / runner / folder in stock.readable
    assert str(tmp_path / runner) in stock.variables[variable]
    own = environment(runner, stock=False)
    assert (own.readable, str(tmp_path / runner) in str(own.variables)) == ((), False)
