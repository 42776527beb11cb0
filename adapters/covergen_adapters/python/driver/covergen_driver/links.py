"""Forked children, and the pipes over which each is asked and answers."""

from __future__ import annotations

import json
import os
import select
import signal
import sys
import time
from contextlib import suppress
from typing import Any, Dict

Message = Dict[str, Any]

_GLANCE_SECONDS = 0.05


class Link:
    """One JSON object a line, in each direction by turns."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming, self.outgoing = incoming, outgoing

    def send(self, message: Message) -> None:
        with suppress(BrokenPipeError):
            os.write(self.outgoing, json.dumps(message).encode() + b"\n")

    def receive(self) -> Message | None:
        line = b""
        while not line.endswith(b"\n"):
            piece = os.read(self.incoming, 65536)
            if not piece:
                return None
            line += piece
        return dict(json.loads(line))

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)


class Child:
    """Making one forks. The child either answers and stays, or runs the tests and exits."""

    def __init__(self) -> None:
        down, up = os.pipe(), os.pipe()
        parent_side, child_side = Link(up[0], down[1]), Link(down[0], up[1])
        sys.stdout.flush()
        self.pid = os.fork()
        self.is_this_process = self.pid == 0
        self.has_ended = False
        with suppress(OSError):  # Both do it, because either may run first.
            os.setpgid(self.pid, self.pid)
        self.link = child_side if self.is_this_process else parent_side
        (parent_side if self.is_this_process else child_side).close()

    def ask(self, request: Message, deadline: float) -> Message:
        self.link.send(request)
        return self.answer(deadline)

    def answer(self, deadline: float) -> Message:
        while time.monotonic() < deadline:
            if select.select([self.link.incoming], [], [], _GLANCE_SECONDS)[0]:
                if (message := self.link.receive()) is not None:
                    return message
                time.sleep(0.0005)  # The pipe closes just before the process can be reaped.
            if os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                return {"exit_code": self.end(), "timed_out": False}
        return {"exit_code": self.end(), "timed_out": True}

    def end(self) -> int:
        """End the child and whatever it started, and give its exit code."""
        if self.has_ended:
            return 0
        self.has_ended = True
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        os.kill(self.pid, signal.SIGKILL)
        self.link.close()
        status = os.waitpid(self.pid, 0)[1]
        return os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status)
