"""The command that runs a project's tests: `bin/rails test`, or Ruby as `rake test` starts it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from covergen_adapters.languages.ruby.rakefile import TestTask, rake_test
from covergen_adapters.languages.ruby.toolchain import ruby_command
from covergen_adapters.ruby.jobs import Launch
from covergen_core.api import Project, Tools, Workspace

_DRIVER = Path(__file__).with_name("driver")
# Rails's worker processes would each hold a part of the coverage, and ignore the order asked for.
_ONE_PROCESS = {"PARALLEL_WORKERS": "1"}


def is_rails(project: Project) -> bool:
    """An engine has `bin/rails` too, but only an application has its own settings."""
    return all((project.folder / path).is_file() for path in ("bin/rails", "config/application.rb"))


def suite_of(project: Project, tools: Tools) -> TestTask:
    if is_rails(project):
        excluded = ["test/{system,dummy,fixtures}/**/*_test.rb"]
        return TestTask(patterns=["test/**/*_test.rb"], excluded=excluded)
    return rake_test(project, tools)


def command(project: Project, *, needs_rake: bool = False) -> list[str]:
    if given := project.options.get("command"):
        return list(given)
    if is_rails(project):
        return ["ruby", "bin/rails", "test"]
    return [*ruby_command(project), *(["-S", "rake", "test"] if needs_rake else [])]


def launch(workspace: Workspace, tools: Tools, specs: Sequence[str] = ()) -> Launch:
    task = suite_of(workspace.project, tools)
    argv: list[str | Path] = [*command(workspace.project, needs_rake=task.needs_rake)]
    env = dict(_ONE_PROCESS)
    if _is_bare_ruby(argv):
        libs = (f"-I{lib}" for lib in task.libs)
        argv += [*libs, *task.ruby_flags, workspace.install(_DRIVER) / "load.rb", *task.flags]
        env |= task.env
    elif "rake" in _names(argv):
        if specs:
            env["TEST"] = specs[0] if len(specs) == 1 else f"{{{','.join(specs)}}}"
    elif "rails" not in _names(argv):
        argv += specs
    rows = [("pattern", *task.patterns), ("except", *task.excluded)]
    return Launch(title="minitest", driver=_DRIVER, command=argv, env=env, rows=rows)


def loads_specs_itself(launched: Launch) -> bool:
    """Whether the driver loads the specs, and so can wait for a selection before it does."""
    return not {"load.rb", "rails"}.isdisjoint(_names(launched.command))


def _is_bare_ruby(argv: Sequence[str | Path]) -> bool:
    """Whether the command is Ruby with flags at most, and no program to run."""
    words = [word for word in map(str, argv) if not word.startswith("-")]
    return _names(words)[-1] == "ruby"


def _names(argv: Sequence[str | Path]) -> list[str]:
    return [Path(word).name for word in argv]
