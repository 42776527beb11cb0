"""Records what a spec really tries to do outside its temporary folder, from audit events."""

from __future__ import annotations

import os
import sys
import tempfile
from typing import Any

from .job import JOB
from .results import record

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_PATHS = {
    **dict.fromkeys(("os.remove", "os.rmdir", "shutil.rmtree"), ("deletes",)),
    **dict.fromkeys(("open", "os.mkdir", "os.chmod", "os.chown", "os.truncate"), ("writes",)),
    **dict.fromkeys(("os.link", "os.symlink"), ("", "writes")),
    "os.rename": ("deletes", "writes"),
}
_WITH_A_FOLDER = ("os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.chown")
_EVENTS = {*_PATHS, "os.system", "os.exec", "os.posix_spawn", "subprocess.Popen", "socket.connect"}
# Tests patch these, and the patches are on when an event comes.
_real, _exists, _decoded = os.path.realpath, os.path.lexists, os.fsdecode


def watch() -> None:
    allowed = [_real(each) for each in (tempfile.gettempdir(), "/dev")]
    places = {JOB.root: "project", _real(os.path.expanduser("~")): "home"}
    places.update(dict.fromkeys(allowed, ""))
    seen: set[object] = set()
    busy: list[str] = []

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event not in _EVENTS or busy or not (JOB.measure and JOB.selection):
            return
        if event == "open" and not details[2] & _WRITING:
            return
        busy.append(event)
        try:
            for found in _effects(event, details, places):
                if (key := repr(found)) not in seen:
                    seen.add(key)
                    record(effect=found)
        except Exception:
            pass  # An error in an audit hook would become the test's own.
        finally:
            busy.clear()

    sys.addaudithook(audit)


def _effects(event: str, details: tuple[Any, ...], places: dict[str, str]) -> list[dict[str, Any]]:
    caller = _caller()
    if caller is None:
        return []
    if event == "socket.connect":
        return [{**caller, "action": "connects"}]
    if event not in _PATHS:
        words = ["sh", "-c"] if event == "os.system" else [*map(_decoded, details[1][:2])]
        return [{**caller, "action": "starts", "command": words}]
    if event in _WITH_A_FOLDER and details[-1] not in (None, -1):
        return []  # A step of a walk through a tree, which has an event of its own.
    found = []
    for index, action in enumerate(_PATHS[event]):
        if not action or isinstance(given := details[index], int):
            continue
        folder, name = os.path.split(os.path.abspath(_decoded(given)))
        path = _real(f"{folder}/{name}") if event == "open" else f"{_real(folder)}/{name}"
        around = max(
            (top for top in places if f"{path}/".startswith(f"{top}/")), key=len, default=""
        )
        place = places.get(around, "elsewhere")
        is_idle = event == "os.mkdir" and _exists(path)
        if not caller["direct"] and place != "home":
            # The code under test is often handed a path that is not there, to make it fail.
            is_idle |= not _exists(
                path if place == "project" else "/" + path.lstrip("/").split("/")[0]
            )
        found.append({**caller, "action": action, "place": "" if is_idle else place})
    return found


def _caller() -> dict[str, Any] | None:
    """The spec's lines on the stack. None for the doings of a library, a fixture or an import."""
    specs, direct = {spec for spec, _ in JOB.selection}, None
    lines: list[int] = []
    spec, frame = None, sys._getframe(3)
    while frame is not None:
        file = frame.f_code.co_filename
        own = JOB.relative(file)
        if own is None and direct is None and ("-packages/" in file or "covergen_driver" in file):
            return None
        if not lines and "importlib._bootstrap" in file:
            return None
        if own in specs and spec in (None, own):
            spec = own
            lines.append(frame.f_lineno)
        if own and direct is None:
            direct = own in specs
        frame = frame.f_back  # type: ignore[assignment]
    return {"spec": spec, "lines": lines, "direct": direct} if lines else None
