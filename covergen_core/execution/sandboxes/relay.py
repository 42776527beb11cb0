"""A script that runs one command in a container, and stands in for it on this machine.

Its arguments are the container and the command. COVERGEN_VARIABLES holds the command's
environment as JSON. Its streams and exit code are the command's.
"""

import json
import os
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any

import docker
from docker.utils.socket import STDERR, frames_iter


def _feed(stream: Any) -> None:
    connection = getattr(stream, "_sock", stream)
    with suppress(OSError):
        # The command waits for this line: the SDK drops output that comes with the HTTP headers.
        connection.sendall(b"\n")
        while data := os.read(0, 1 << 16):
            connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)


def _run(container: str, argv: list[str]) -> int:
    api = docker.from_env(version=os.environ["COVERGEN_ENGINE_API"]).api
    variables = json.loads(os.environ["COVERGEN_VARIABLES"])
    job = api.exec_create(container, argv, stdin=True, environment=variables)
    stream = api.exec_start(job, socket=True)
    threading.Thread(target=_feed, args=(stream,), daemon=True).start()
    for kind, data in frames_iter(stream, tty=False):
        output = (sys.stderr if kind == STDERR else sys.stdout).buffer
        output.write(data)
        output.flush()
    while (state := api.exec_inspect(job))["Running"]:
        time.sleep(0.01)
    return int(state["ExitCode"])


if __name__ == "__main__":
    try:
        sys.exit(_run(sys.argv[1], sys.argv[2:]))
    except (docker.errors.DockerException, OSError) as error:
        sys.exit(f"covergen-sandbox: {' '.join(str(error).split())}")
