"""The driver's processes. Importing a module can be slow, so they serve all of its targets."""

from __future__ import annotations

import logging
import sys
from pathlib import Path
from typing import Any

from covergen_adapters.languages.python import commands, nudging
from covergen_adapters.languages.python.interpreter import interpreter
from covergen_core.api import Channel, Workspace

log = logging.getLogger(__name__)

_DRIVER = Path(__file__).with_name("driver")
_START = "import sys; sys.path.append(sys.argv[1]); import covergen_probe.server as s; s.serve()"
_SECONDS = 120.0
_ZONES = ("UTC0", "EAST-13:45", "WEST+11")
_MOST_TEXTS = 6
_LARGEST_TEXT = 200_000


class Processes:
    """Number 0 does the search. Each of the others has its own hash seed, and a moved clock."""

    def __init__(self, source: str, module: str, texts: list[str], dialect: str) -> None:
        self.source = source
        self.fault: str | None = None
        self._module, self._texts, self.dialect = module, texts, dialect
        self._channels: dict[int, Channel] = {}

    def ask(self, workspace: Workspace, number: int, request: dict[str, Any]) -> dict[str, Any]:
        """Empty when there is no answer."""
        # A process that was kept may have been ended since.
        for _ in range(1 + (number in self._channels)):
            channel = self._channels.get(number) or self._start(workspace, number)
            if channel and (answer := channel.ask(request, _SECONDS)) is not None:
                if not answer and channel.errors:
                    log.debug("probe's driver said: %s", channel.errors)
                return answer
            self._channels.pop(number, None)
        return {}

    def close(self) -> None:
        while self._channels:
            self._channels.popitem()[1].close()

    def _start(self, workspace: Workspace, number: int) -> Channel | None:
        if self.fault:
            return None
        channel = workspace.spawn(
            [interpreter(workspace.project), "-Bc", _START, workspace.install(_DRIVER)],
            env={"PYTHONHASHSEED": str(number), "TZ": _ZONES[number % len(_ZONES)]},
        )
        command = commands.of_project(workspace.project, commands.MANAGE_TEST)
        opening = {
            "dialect": self.dialect,
            "django": command.program if command and self.dialect == "django" else None,
            "module": self._module,
            "root": str(workspace.root),
            "file": str(workspace.root / self.source),
            "texts": [str(workspace.root / text) for text in self._texts],
            "nudge": str(workspace.install(nudging.DRIVER)),
            "shifted": number > 0,
            # macOS's system libraries may crash in a fork, once an import has started them.
            "fork": sys.platform == "linux" or workspace.project.foreign_toolchain,
        }
        answer = channel.ask(opening, _SECONDS)
        if answer is None or "fault" in answer:
            last_words = channel.errors.strip().rpartition("\n")[2] or "it did not answer"
            self.fault = answer["fault"] if answer else last_words
            channel.close()
            return None
        self._channels[number] = channel
        return channel


def texts_about(workspace: Workspace, module: str, spec: str) -> list[str]:
    """The tests and documents that are likeliest to call the module."""
    package, stem = module.partition(".")[0], module.rpartition(".")[2].strip("_")
    found = []
    for file in workspace.project.files:
        name = file.rpartition("/")[2].lower()
        is_text = name.endswith((".md", ".rst")) or (name.endswith(".py") and "test" in name)
        if is_text and (file == spec or stem in name or name.startswith(("readme", "usage"))):
            path = workspace.root / file
            fits = path.is_file() and path.stat().st_size < _LARGEST_TEXT
            if fits and package.encode() in path.read_bytes():
                found.append(file)
    return sorted(found, key=lambda file: (file != spec, file.count("/")))[:_MOST_TEXTS]
