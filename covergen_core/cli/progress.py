"""Progress on standard error: a live bar on a terminal, and plain lines elsewhere.

The work only logs. An INFO record is a step, and may carry `done` and `total` as extras.
One with the extra `minor` is told only if the work falls silent.
"""

from __future__ import annotations

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from covergen_core.execution.steps import log_time_spent, under_way
from covergen_core.syntax.inert import printable_lines

if TYPE_CHECKING:
    from rich.progress import Progress

_SILENCE_SECONDS = 30
_active: list[_PlainLines] = []


class _PlainLines(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._step, self._since = "working", time.monotonic()
        self._minor = ""
        self._ended = threading.Event()
        threading.Thread(target=self._break_silence, daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        text = printable_lines(self.format(record))
        if getattr(record, "minor", False):
            self._minor = text
            return
        if record.levelno >= logging.WARNING:
            text = f"warning: {text}"
        elif record.levelno == logging.INFO:
            self._step, self._since, self._minor = text, time.monotonic(), ""
        self.show(
            text, getattr(record, "done", None), getattr(record, "total", None), record.levelno
        )

    def show(self, text: str, done: int | None, total: int | None, level: int) -> None:
        print(f"[{done}/{total}] {text}" if total else text, file=sys.stderr, flush=True)

    def pause(self) -> None:
        """Clear the way for standard output."""

    def close(self) -> None:
        self._ended.set()
        self.pause()
        super().close()

    def _break_silence(self) -> None:
        waited = 0.0
        while not self._ended.wait(_SILENCE_SECONDS - waited % _SILENCE_SECONDS):
            waited = time.monotonic() - self._since
            if waited >= _SILENCE_SECONDS and logging.getLogger("covergen_core").isEnabledFor(
                logging.INFO
            ):
                now = f"on, at: {self._minor}" if self._minor else f"after: {self._step}"
                now += f"; now: {printable_lines(running)}" if (running := under_way()) else ""
                self.show(f"  still at work, {waited:.0f} s {now}", None, None, logging.INFO)


class _Bar(_PlainLines):
    _progress: Progress | None = None

    def show(self, text: str, done: int | None, total: int | None, level: int) -> None:
        progress = self._progress or self._start()
        if total or level != logging.INFO:
            progress.console.print(text, markup=False, highlight=False, soft_wrap=True)
        if level == logging.INFO:
            task = progress.tasks[0]
            task.total = total
            progress.update(task.id, completed=done or 0, description="" if total else text[:70])

    def pause(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None

    def _start(self) -> Progress:
        from rich import progress
        from rich.console import Console
        from rich.text import Text

        class Step(progress.ProgressColumn):
            def render(self, task: progress.Task) -> Text:
                return Text(printable_lines(under_way()), style="dim")

        self._progress = progress.Progress(
            progress.BarColumn(bar_width=24),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            Step(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._progress.add_task("", total=None)
        self._progress.start()
        return self._progress


@contextmanager
def showing_progress(level: str) -> Iterator[None]:
    handler = _Bar() if sys.stderr.isatty() else _PlainLines()
    loggers = [logging.getLogger(name) for name in ("covergen_core", "covergen_adapters")]
    for logger in loggers:
        logger.setLevel(level.upper())
        logger.addHandler(handler)
    _active.append(handler)
    try:
        yield
    except Exception:
        loggers[0].debug("The error came from:", exc_info=True)
        raise
    finally:
        log_time_spent()
        _active.remove(handler)
        for logger in loggers:
            logger.removeHandler(handler)
        handler.close()


def pause() -> None:
    """Clear any bar away, before writing to standard output."""
    for handler in _active:
        handler.pause()


def say(text: str) -> None:
    """Print a result to standard output, clear of any bar."""
    pause()
    print(printable_lines(text), flush=True)


def complain(text: str) -> None:
    """Print why a command failed to standard error."""
    print(printable_lines(f"covergen: {text}"), file=sys.stderr, flush=True)
