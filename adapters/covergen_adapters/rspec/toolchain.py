"""The command that starts RSpec, and whether it is ready."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import bundler, gemfile
from covergen_adapters.ruby.jobs import Launch
from covergen_adapters.ruby.preflight import Framework, checks
from covergen_core.api import Check, Project, Shell

_RSPEC = Framework(name="rspec", gem="rspec-core", oldest=(3,), unbundled="rspec")


def command(project: Project) -> list[str]:
    if given := project.options.get("command"):
        return list(given)
    if gemfile(project):
        return [bundler(project), "exec", "rspec"]
    if project.foreign_toolchain or shutil.which("rspec"):
        return ["rspec"]
    # `gem install --user-install` leaves the program in a folder that is seldom on PATH.
    return ["ruby", "-e", "$0 = 'rspec'; load Gem.bin_path('rspec-core', 'rspec')", "--"]


def launch(project: Project, specs: Sequence[str] = ()) -> Launch:
    driver = Path(__file__).with_name("driver")
    return Launch(title="RSpec", driver=driver, command=[*command(project), *specs])


def preflight(project: Project, shell: Shell) -> list[Check]:
    return checks(_RSPEC, command(project), project, shell)
