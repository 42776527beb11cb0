"""Builds a probing program once, and puts calls to it.

A call is a line: the function's name, how often to repeat it, and its arguments as words. The
answer is a line of JSON after a record separator, since the project's code may print too.
"""

from __future__ import annotations

import hashlib
import json
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from covergen_adapters.languages.compiled.marks import Mark
from covergen_core.api import Value, Workspace

Answer = dict[str, Any]

BUILD_SECONDS = 900.0
_BATCH_SECONDS = 60.0
_MOST_DEATHS = 4
_LIMITED = ("sh", "-c", 'ulimit -c 0; ulimit -d 1048576 2>/dev/null; exec "$@"', "sh")
_FAR_ZONE = "Pacific/Chatham"


@dataclass(frozen=True, kw_only=True)
class Program:
    file: Path
    marks: Sequence[Mark]
    cwd: str
    arguments: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)

    def ask(
        self, workspace: Workspace, questions: Sequence[str], *, afresh: bool = False
    ) -> list[Answer | None]:
        """None for a call that ended the process. After a few of those, the rest are given up."""
        order = list(reversed(questions) if afresh else questions)
        answers: list[Answer | None] = []
        for _ in range(_MOST_DEATHS):
            if len(answers) < len(order):
                done = workspace.run(
                    [*_LIMITED, self.file, *self.arguments],
                    stdin="".join(f"{question}\n" for question in order[len(answers) :]),
                    env={**self.env, "TZ": _FAR_ZONE if afresh else "UTC"},
                    cwd=self.cwd,
                    timeout=_BATCH_SECONDS,
                )
                answers += [*_answers(done.stdout), None]
        answers = [*answers, *[None] * len(order)][: len(order)]
        return answers[::-1] if afresh else answers


class Programs:
    """The programs built so far. A workspace takes a copy of what another has built."""

    def __init__(self) -> None:
        self._built: dict[str, Program] = {}
        self._failed: set[tuple[Path, str]] = set()
        self._locks: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def get(
        self, workspace: Workspace, inputs: object, build: Callable[[Path], Program | None]
    ) -> Program | None:
        """`build` is given an empty folder, and is called only for new `inputs`."""
        project = workspace.project
        key = hashlib.sha256(ascii((project.folder, project.options, inputs)).encode()).hexdigest()
        folder = workspace.scratch / f"probe-{key[:16]}"
        with self._locks[key]:
            if (folder, key) in self._failed:
                return None
            folder.mkdir(exist_ok=True)
            known = self._built.get(key)
            if known is None or not known.file.is_file():
                if (known := build(folder)) is None:
                    self._failed.add((folder, key))
                    return None
                self._built[key] = known
            own = folder / known.file.name
            if not own.is_file():
                shutil.copy(known.file, own)
            return replace(known, file=own)


def words_of(value: Value) -> Iterator[str]:
    """An argument as the drivers read it. Text is in hexadecimal, after an `x`."""
    shape, data = value.shape, value.data
    match shape.kind:
        case "bool" | "int":
            yield str(int(data or 0))
        case "float":
            yield repr(float(data or 0))
        case "char":
            yield str(ord(str(data)))
        case "text":
            yield f"x{str(data).encode('utf-8', 'replace').hex()}"
        case "code":
            yield str(shape.options.index(str(data)))
        case "either":
            yield str(shape.parts.index(value.parts[0].shape))
        case "list" | "map":
            yield str(len(value.parts) // len(shape.parts))
    for part in value.parts:
        yield from words_of(part)


def _answers(output: str) -> Iterator[Answer]:
    for line in output.split("\n"):
        if line.startswith("\x1e{"):
            try:
                yield json.loads(line[1:], strict=False)
            except ValueError:
                return
