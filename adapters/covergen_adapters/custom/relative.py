"""The installed runner that is most like the project's, and so knows its language's ways."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import entry_points
from inspect import signature
from typing import Any

from covergen_core.api import CovergenError, Project, Runner

# Of their languages' runners, these assume the least about a project.
_PLAINEST = ("mocha", "pytest", "minitest")


@dataclass(frozen=True)
class Relative:
    runner: Runner
    plugin: object

    def ask(self, hook: str, **arguments: Any) -> Any:
        """Its answer for a project with none of its options. None if it lacks the hook."""
        function = getattr(self.plugin, f"covergen_{hook}", None)
        if function is None:
            return None
        if isinstance(project := arguments.get("project"), Project):
            arguments["project"] = replace(project, options={})
        return function(**{name: arguments[name] for name in signature(function).parameters})


def relative_of(language: str, dialect: str) -> Relative:
    if same := [each for each in _installed() if each.runner.language == language]:
        return max(
            same,
            key=lambda each: (
                bool(dialect) and dialect in (each.runner.dialect, each.runner.name),
                each.runner.name in _PLAINEST,
            ),
        )
    known = ", ".join(sorted({each.runner.language for each in _installed()} - {""}))
    problem = f"knows no language '{language}'" if language else "needs `language` in its entry"
    raise CovergenError(f"The runner 'custom' {problem}.", f"Set it to one of {known}.")


@cache
def _installed() -> list[Relative]:
    found = []
    for point in sorted(entry_points(group="covergen"), key=lambda point: point.name):
        try:
            plugin = point.load()
            runner = plugin.covergen_runner()
        except (Exception, SystemExit):
            continue  # It has no runner, or the core has said why it did not load.
        if isinstance(runner, Runner) and runner.language:
            found.append(Relative(runner, plugin))
    return found
