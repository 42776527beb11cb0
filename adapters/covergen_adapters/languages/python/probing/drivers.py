"""Starts the driver. Importing a module can be slow, so its processes serve all of its targets."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from covergen_adapters.languages.probing.driven import Driven
from covergen_adapters.languages.python import commands, nudging
from covergen_adapters.languages.python.interpreter import interpreter
from covergen_core.api import Channel, Subject, Target, Workspace

_DRIVER = Path(__file__).with_name("driver")
_SERVE = "import sys; sys.path.append(sys.argv[1]); import covergen_probe.server as s; s.serve()"
_RECORD = """
__import__("sys").path.append({!r})
__import__("covergen_probe.recording").recording.Recorder({!r}, __file__, {!r})
"""
_PROGRAMS = {"django": commands.MANAGE_TEST, "unittest": ("-m", "unittest"), "": ("-m", "pytest")}
_ZONES = ("UTC0", "EAST-13:45", "WEST+11")
_PROCESSES = 7  # Two strings in a set keep their order under half of all hash seeds.
_MOST_TEXTS = 6
_LARGEST_TEXT = 200_000


def module_of(subject: Subject) -> str:
    """The hint may be a relative import, so it serves only for a runner that names no module."""
    return subject.context.module or subject.context.import_hint.removeprefix("import ")


def drivers_for(subject: Subject, target: Target, workspace: Workspace) -> list[Driven]:
    """The first does the search. Each of the others has its own hash seed, and a moved clock."""
    module, project = module_of(subject), workspace.project
    program: tuple[str, ...] = _PROGRAMS.get(subject.dialect, _PROGRAMS[""])
    command = commands.of_project(project, program)
    if command and (subject.dialect == "django" or command.program[:2] == ("-m", "pytest")):
        program = command.program
    places = [*map(workspace.visible, (workspace.install(_DRIVER), workspace.root))]
    recorded = subject.record and subject.record(
        workspace, lambda source, out: source.text + _RECORD.format(*places, out)
    )
    conftests = [workspace.root / each for each in subject.context.support_files]
    opening = {
        "dialect": subject.dialect,
        "program": program,
        "conftests": [str(each.parent) for each in conftests if each.name == "conftest.py"],
        "module": module,
        "root": str(workspace.root),
        "scratch": str(workspace.scratch),
        "file": str(workspace.root / target.source),
        "texts": _documents_about(workspace, module),
        "recorded": [*map(json.loads, recorded or ())],
        "nudge": str(workspace.install(nudging.DRIVER)),
        # macOS's system libraries may crash in a fork, once an import has started them.
        "fork": sys.platform == "linux" or project.foreign_toolchain,
    }

    def spawn(number: int, _: Mapping[str, str]) -> Channel:
        return workspace.spawn(
            [interpreter(project), "-Bc", _SERVE, workspace.install(_DRIVER)],
            env={"PYTHONHASHSEED": str(number), "TZ": _ZONES[number % len(_ZONES)]},
        )

    return [Driven(partial(spawn, n), {**opening, "shifted": n > 0}) for n in range(_PROCESSES)]


def _documents_about(workspace: Workspace, module: str) -> list[str]:
    """Those that are likeliest to call the module."""
    package, stem = module.partition(".")[0], module.rpartition(".")[2].strip("_")
    named = re.compile(rf"(?i)(readme|usage|.*{re.escape(stem)}).*\.(md|rst)")
    paths = (workspace.root / file for file in workspace.project.files)
    fitting = (p for p in paths if named.fullmatch(p.name) and p.is_file())
    small = (path for path in fitting if path.stat().st_size < _LARGEST_TEXT)
    found = (str(path) for path in small if package.encode() in path.read_bytes())
    return sorted(found, key=lambda file: file.count("/"))[:_MOST_TEXTS]
