"""Starts the driver. Importing a module can be slow, so its processes serve all of its targets."""

from __future__ import annotations

import json
import logging
import re
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from covergen_adapters.languages.probing.driven import Driven
from covergen_adapters.languages.python import commands, nudging
from covergen_adapters.languages.python.interpreter import interpreter
from covergen_core.api import Channel, Subject, Target, Workspace

log = logging.getLogger(__name__)

_DRIVER = Path(__file__).with_name("driver")
_START = "import sys; sys.path.append(sys.argv[1]); from covergen_probe import {}"
_SERVE = _START.format("server; server.serve()")
_RECORD = _START.format("recording; recording.record(*sys.argv[2:])")
_PROGRAMS = {"django": commands.MANAGE_TEST, "unittest": ("-m", "unittest"), "": ("-m", "pytest")}
_ZONES = ("UTC0", "EAST-13:45", "WEST+11")
_PROCESSES = 7  # Two strings in a set keep their order under half of all hash seeds.
_RECORDING_SECONDS = 20
_MOST_TEXTS = 6
_LARGEST_TEXT = 200_000


def module_of(subject: Subject) -> str:
    """The hint may be a relative import, so it serves only for a runner that names no module."""
    return subject.context.module or subject.context.import_hint.removeprefix("import ")


def drivers_for(
    subject: Subject, target: Target, workspace: Workspace, recordings: dict[str, list[Any]]
) -> list[Driven]:
    """The first does the search. Each of the others has its own hash seed, and a moved clock."""
    module, project = module_of(subject), workspace.project
    program: tuple[str, ...] = _PROGRAMS.get(subject.dialect, _PROGRAMS[""])
    command = commands.of_project(project, program)
    if command and (subject.dialect == "django" or command.program[:2] == ("-m", "pytest")):
        program = command.program
    texts, file = _texts_about(workspace, module, target.spec), workspace.root / target.source
    if target.source not in recordings:
        recordings[target.source] = _recorded(subject, workspace, file, program, texts)
    conftests = [workspace.root / each for each in subject.context.support_files]
    opening = {
        "dialect": subject.dialect,
        "program": program,
        "conftests": [str(each.parent) for each in conftests if each.name == "conftest.py"],
        "module": module,
        "root": str(workspace.root),
        "scratch": str(workspace.scratch),
        "file": str(file),
        "texts": [str(workspace.root / text) for text in texts if text[-3:] != ".py"],
        "recorded": recordings[target.source],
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


def _recorded(
    subject: Subject, workspace: Workspace, file: Path, program: tuple[str, ...], texts: list[str]
) -> list[Any]:
    """The calls that the module's own specs make."""
    project, out = workspace.project, workspace.scratch / "recorded.jsonl"
    specs = [project.from_cwd(text) for text in texts if text.endswith(".py")]
    if not specs or project.uses_services:
        return []
    if program[:2] != ("-m", "pytest"):
        specs = [spec.removesuffix(".py").replace("/", ".") for spec in specs]
    out.write_text("")
    start = (interpreter(project), "-Bc", _RECORD, workspace.install(_DRIVER))
    argv: list[Any] = [*start, workspace.root, file, out, *program, *specs]
    done = workspace.run(argv, env={"PYTHONHASHSEED": "0"}, timeout=_RECORDING_SECONDS)
    lines = out.read_text(encoding="utf-8").split("\n")[:-1]
    log.debug("probe recorded %d calls in %s: %s", len(lines), specs, done.output[-200:])
    return [json.loads(line) for line in dict.fromkeys(lines) if not subject.is_private(line)]


def _texts_about(workspace: Workspace, module: str, spec: str) -> list[str]:
    """The tests and documents that are likeliest to call the module."""
    package, stem = module.partition(".")[0], module.rpartition(".")[2].strip("_")
    found = []
    for file in workspace.project.files:
        name = file.rpartition("/")[2].lower()
        is_text = re.search(r"\.(md|rst)$|(^|_)tests?(_.*)?\.py$", name)
        if is_text and (file == spec or stem in name or name.startswith(("readme", "usage"))):
            path = workspace.root / file
            fits = path.is_file() and path.stat().st_size < _LARGEST_TEXT
            if fits and (file == spec or package.encode() in path.read_bytes()):
                found.append(file)
    return sorted(found, key=lambda file: (file != spec, file.count("/")))[:_MOST_TEXTS]
