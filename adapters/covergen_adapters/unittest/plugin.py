"""`python -m unittest`: its arguments, and where they make it look for tests."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath

from covergen_adapters.python import imports
from covergen_adapters.python.discovery import PATTERN, Discovery, arguments
from covergen_adapters.python.unittest_plugin import UnittestPlugin
from covergen_core.api import Project, SpecContext, hookimpl

_START, _PATTERN = ("-s", "--start-directory"), ("-p", "--pattern")
_VALUED = (*_START, *_PATTERN, "-t", "--top-level-directory", "-k", "--durations")


class Unittest(UnittestPlugin):
    name = "unittest"
    packages = ("coverage",)

    def default_program(self, project: Project) -> Sequence[str]:
        """With no arguments, discovery misses a folder of tests that is no package."""
        folders = [project.folder / name for name in ("tests", "test")]
        folder = next((each for each in folders if any(each.glob("*.py"))), None)
        if folder is None or (folder / "__init__.py").is_file():
            return ("-m", "unittest")
        return ("-m", "unittest", "discover", "-s", folder.name)

    def discovery(self, project: Project) -> Discovery:
        program = self.command(project).program
        if program[0] != "-m":
            is_a_spec = PurePosixPath(program[0]).name.startswith("test")
            return Discovery.of_names(project, program[:1] if is_a_spec else (), PATTERN)
        options, plain = arguments(program[2:], _VALUED)
        if plain[:1] != ["discover"]:
            return Discovery.of_names(project, plain, PATTERN)
        starts = plain[1:2] or [options[flag] for flag in _START if flag in options]
        patterns = plain[2:3] or [options[flag] for flag in _PATTERN if flag in options]
        return Discovery.of_names(project, starts, next(iter(patterns), PATTERN))

    @hookimpl
    def covergen_place_spec(self, project: Project, source: str, proposed: str) -> str:
        return self.discovery(project).place(source, PurePosixPath(project.from_cwd(proposed)))

    @hookimpl
    def covergen_spec_context(self, project: Project, source: str, spec: str) -> SpecContext:
        return imports.spec_context(project, source, spec, imports.module_name(project, source))


PLUGIN = Unittest()
