"""Whether Ruby, the bundle and the test framework are ready."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import bundler, ruby_command
from covergen_core.api import Check, Project, Shell


@dataclass(frozen=True, kw_only=True)
class Framework:
    name: str
    gem: str
    """The gem whose version counts."""
    oldest: tuple[int, ...]
    unbundled: str
    """The `command` that runs it from the installed gems."""


def checks(
    framework: Framework, command: Sequence[str], project: Project, shell: Shell
) -> list[Check]:
    bundled = ruby_command(project) != ["ruby"]
    script = Path(__file__).with_name("versions.rb").read_text(encoding="utf-8")
    done = shell.run(["ruby", "-e", script, framework.gem, *(["bundle"] if bundled else [])])
    facts = dict(line.split("=", 1) for line in done.stdout.splitlines() if "=" in line)
    if "ruby" not in facts:
        fix = "Install Ruby 2.7 or later, such as with `apt install ruby`."
        return [Check("ruby", False, done.output.strip() or "it did not start", fix)]
    engine, version = facts["ruby"].split()
    supported = engine == "ruby" and _numbers(version) >= (2, 7)
    fix = "" if supported else "Use CRuby 2.7 or later."
    found = [Check("ruby", supported, facts["ruby"], fix)]
    if bundled:
        found += _bundle_checks(framework, project, facts)
    elif not project.options.get("command") or command[0] == framework.unbundled:
        found.append(_gem_check(framework, facts, f"gem install {framework.name}"))
    if project.options.get("command") and command[0] != framework.unbundled:
        found.append(_command_check(framework, command, shell))
    return found


def _bundle_checks(framework: Framework, project: Project, facts: Mapping[str, str]) -> list[Check]:
    bundle = f"cd {shlex.quote(str(project.folder))} && {bundler(project)}"
    if "bundler" not in facts:
        fix = (
            f"Run `{bundle} install`. To use the installed gems without Bundler, "
            f"set `{framework.name}: {{command: [{framework.unbundled}]}}`."
        )
        return [Check("bundle", False, facts.get("problem", "Bundler did not start"), fix)]
    add = f"{bundle} add {framework.name} --group test"
    return [Check("bundle", True, facts["bundler"]), _gem_check(framework, facts, add)]


def _gem_check(framework: Framework, facts: Mapping[str, str], install: str) -> Check:
    version = facts.get("gem", "")
    if version and _numbers(version) >= framework.oldest:
        return Check(framework.name, True, version)
    oldest = ".".join(map(str, framework.oldest))
    problem = f"{version} is older than {oldest}" if version else "it is not installed"
    return Check(framework.name, False, facts.get("problem", problem), f"Run `{install}`.")


def _command_check(framework: Framework, command: Sequence[str], shell: Shell) -> Check:
    """The command may start Bundler, which writes a lock file, so it is looked up and not run."""
    if shell.run(["sh", "-c", 'command -v "$0"', command[0]]).ok:
        return Check("command", True, shlex.join(command))
    fix = f"Correct `{framework.name}.command`."
    return Check("command", False, f"{command[0]} was not found", fix)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split(".")[:2] if part.isdigit())
