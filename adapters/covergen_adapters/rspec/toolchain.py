"""The command that starts RSpec, and whether it is ready."""

from __future__ import annotations

import shlex
import shutil
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import bundler, gemfile
from covergen_core.api import Check, Project, Shell

_BYPASS = "To use the installed gems without Bundler, set `rspec: {command: [rspec]}`."


def command(project: Project) -> list[str]:
    if given := project.options.get("command"):
        return list(given)
    if gemfile(project):
        return [bundler(project), "exec", "rspec"]
    if project.foreign_toolchain or shutil.which("rspec"):
        return ["rspec"]
    # `gem install --user-install` leaves the program in a folder that is seldom on PATH.
    return ["ruby", "-e", "$0 = 'rspec'; load Gem.bin_path('rspec-core', 'rspec')", "--"]


def preflight(project: Project, shell: Shell) -> list[Check]:
    argv = command(project)
    bundled = Path(argv[0]).name.startswith("bundle")
    probe = Path(__file__).with_name("probe.rb").read_text(encoding="utf-8")
    done = shell.run(["ruby", "-e", probe, *(["bundle"] if bundled else [])])
    facts = dict(line.split("=", 1) for line in done.stdout.splitlines() if "=" in line)
    if "ruby" not in facts:
        fix = "Install Ruby 2.7 or later, such as with `apt install ruby`."
        return [Check("ruby", False, done.output.strip() or "it did not start", fix)]
    engine, version = facts["ruby"].split()
    supported = engine == "ruby" and tuple(map(int, version.split(".")[:2])) >= (2, 7)
    ruby = Check("ruby", supported, facts["ruby"], "" if supported else "Use CRuby 2.7 or later.")
    if bundled:
        return [ruby, *_bundle_checks(project, argv[0], facts)]
    if project.options.get("command") and argv != ["rspec"]:
        return [ruby, _command_check(argv, shell)]
    return [ruby, _rspec_check(facts, "gem install rspec")]


def _bundle_checks(project: Project, bundler: str, facts: dict[str, str]) -> list[Check]:
    folder = shlex.quote(str(project.folder))
    if "bundler" not in facts:
        fix = f"Run `cd {folder} && {bundler} install`. {_BYPASS}"
        return [Check("bundle", False, facts.get("problem", "Bundler did not start"), fix)]
    add = f"cd {folder} && {bundler} add rspec --group test"
    return [Check("bundle", True, facts["bundler"]), _rspec_check(facts, add)]


def _rspec_check(facts: dict[str, str], install: str) -> Check:
    version = facts.get("rspec", "")
    if version and int(version.split(".")[0]) >= 3:
        return Check("rspec", True, version)
    problem = f"{version} is older than RSpec 3" if version else "it is not installed"
    return Check("rspec", False, facts.get("problem", problem), f"Run `{install}`.")


def _command_check(argv: list[str], shell: Shell) -> Check:
    """The command may start Bundler, which writes a lock file, so it is looked up and not run."""
    if shell.run(["sh", "-c", 'command -v "$0"', argv[0]]).ok:
        return Check("rspec", True, shlex.join(argv))
    return Check("rspec", False, f"{argv[0]} was not found", "Correct `rspec.command`.")
