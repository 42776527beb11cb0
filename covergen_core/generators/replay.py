"""Answers from a recording, and makes one of any generator."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from covergen_core.api import (
    Check,
    CovergenError,
    Generator,
    GeneratorError,
    GeneratorSettings,
    Reply,
    Request,
)
from covergen_core.generators.recording import Recording

log = logging.getLogger(__name__)

_NAME = "generator replay"


class ReplayGenerator:
    concurrency = 1

    def __init__(self, settings: GeneratorSettings) -> None:
        self._named: str | None = settings.options["dir"]
        self._recording = Recording(settings.folder / Path(self._named or "").expanduser())

    @property
    def converses(self) -> bool:
        return self._recording.converses()

    def check(self) -> list[Check]:
        folder = self._recording.folder
        fix = "Write a folder with --record DIR, and put `replay: {dir: DIR}` in covergen.yaml."
        if not self._named:
            return [Check(_NAME, False, "replay.dir is not set", fix)]
        if not folder.is_dir():
            return [Check(_NAME, False, f"{folder} is not a folder", fix)]
        try:
            self._recording.converses()
        except GeneratorError as error:
            return [Check(_NAME, False, error.problem, error.fix)]
        return [Check(_NAME, True, str(folder))]

    def reply(self, request: Request) -> Reply:
        reply = self._recording.read(request)
        if reply is None:
            log.info("No reply is recorded at %s", self._recording.file_for(request))
        return reply or Reply(text="")


class Recorder:
    """Another generator, with each of its replies saved."""

    def __init__(self, generator: Generator, folder: Path, redact: Callable[[str], str]) -> None:
        self.concurrency, self.converses = generator.concurrency, generator.converses
        self._generator = generator
        self._redact = redact
        self._recording = Recording(folder.absolute())
        self._recording.begin(converses=self.converses)

    def check(self) -> list[Check]:
        return self._generator.check()

    def reply(self, request: Request) -> Reply:
        reply = self._generator.reply(request)
        try:
            self._recording.write(request, replace(reply, text=self._redact(reply.text)))
        except CovergenError as error:
            log.warning("%s", error)  # The reply is paid for, so it is still used.
        return reply
