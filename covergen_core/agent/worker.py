"""Runs a session's calls off the event loop, one at a time, with progress and cancellation."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import count

import anyio
import anyio.to_thread
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from covergen_core.agent.session import ToolSession
from covergen_core.api import CovergenError
from covergen_core.execution.process.spawn import end_all_children, resume

_PROGRESS_SECONDS = 2.0
_MOST_WARNINGS = 5
_LONGEST_MESSAGE = 2000


class _LogRelay(logging.Handler):
    """An agent sees no standard error, so steps become progress and warnings join the answer."""

    def __init__(self) -> None:
        super().__init__()
        self.step = "starting"
        self.warnings: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.warnings[f"warning: {_shortened(record.getMessage())}"] = None
        elif record.levelno == logging.INFO:
            self.step = record.getMessage()


class Worker:
    def __init__(self, session: ToolSession) -> None:
        self.session = session
        self._thread = ThreadPoolExecutor(1)
        self._turn = anyio.Lock()

    async def answer(self, work: Callable[[], list[str]], context: Context) -> str:
        heard, logger = _LogRelay(), logging.getLogger("covergen_core")
        async with self._turn:
            logger.addHandler(heard)
            future = self._thread.submit(work)
            try:
                for tick in count(1):
                    if await _ended(future):
                        break
                    await context.report_progress(tick, message=heard.step)
            finally:
                logger.removeHandler(heard)
                if not future.done():
                    with anyio.CancelScope(shield=True):
                        await anyio.to_thread.run_sync(self.stop)
                    resume()
        try:
            return "\n".join([*future.result(), *list(heard.warnings)[:_MOST_WARNINGS]])
        except (CovergenError, OSError) as error:
            raise ToolError(_shortened(str(error))) from None

    def stop(self) -> None:
        """End the call under way, if any, and the runners."""
        end_all_children()
        self._thread.submit(self.session.close).result()


async def _ended(future: Future[list[str]]) -> bool:
    await anyio.to_thread.run_sync(wait, [future], _PROGRESS_SECONDS, abandon_on_cancel=True)
    return future.done()


def _shortened(text: str) -> str:
    """The cause is at the start of a message, and the fix at its end."""
    half = _LONGEST_MESSAGE // 2
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:half]}\n[cut]\n{text[-half:]}"
