"""Imports the workspace's files as they are now, with the mutant planted in memory."""

from __future__ import annotations

import _imp
import marshal
import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader

from .caching import remembered
from .job import JOB, VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import CodeType
    from typing import Any

STARTED = "COVERGEN_PYTHON_STARTED"
"""Set once the runner runs, to tell it from the processes that its tests start."""

loaded: dict[str, set[str]] = {}
"""The project's files that this process has imported, with the paths that it used for each."""

_get_code = SourceFileLoader.get_code
_source_to_code: Any = SourceFileLoader.source_to_code


def install() -> None:
    if JOB.root or not os.path.exists(os.environ.get(VARIABLE, "")):
        return
    JOB.load(os.environ[VARIABLE])
    loader: Any = SourceFileLoader
    loader.get_code, loader.source_to_code = _code_of_module, _code_of_text
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _InstalledParts())


def text_of(path: str) -> bytes:
    """What to run for this file."""
    if JOB.mutant and JOB.relative(path) == JOB.mutant[0]:
        return mutated_text()
    with open(path, "rb") as stream:
        return stream.read()


def mutated_text() -> bytes:
    """The mutant is UTF-8 whatever the source declares, so any declaration is spoilt."""
    with open(JOB.mutant[1] if JOB.mutant else os.devnull, "rb") as stream:
        lines = stream.read().split(b"\n", 2)
    head = [b"#" if line.lstrip().startswith(b"#") else line for line in lines[:2]]
    return b"\n".join(head + lines[2:])


def cached_code(path: str, kind: str, inputs: bytes, build: Callable[[], CodeType]) -> CodeType:
    relative = JOB.relative(path)
    if JOB.mutant and relative == JOB.mutant[0]:
        return build()
    stored = remembered(f"{kind} {relative or path}", inputs, lambda: marshal.dumps(build()))
    code: CodeType = marshal.loads(stored)
    vars(_imp)["_fix_co_filename"](code, path)  # Another workspace may have compiled it.
    return code


def note_import(relative: str, path: str) -> None:
    if JOB.mutant and relative == JOB.mutant[0] and relative not in loaded:
        _plant_for_decorators(path)
    loaded.setdefault(relative, set()).add(path)
    if JOB.measure and not JOB.warm and STARTED not in os.environ:
        from .measuring import METER  # pytest itself imports the project, ahead of our plugin.

        METER.start()


def plant_for_runpy() -> None:
    """`runpy.run_path` compiles a file by itself."""
    import runpy

    def planted(text: Any, path: str, *rest: Any, **options: Any) -> Any:
        return compile(text_of(path) if JOB.relative(path) else text, path, *rest, **options)

    vars(runpy)["compile"] = planted


def _plant_for_decorators(path: str) -> None:
    """Some compile a function anew from its source. Only what the source calls sees the mutant."""
    import linecache

    lines_of = linecache.getlines

    def planted(filename: str, *rest: Any, **more: Any) -> list[str]:
        frame: Any = sys._getframe() if filename == path else None
        while frame and frame.f_code.co_filename != path:
            frame = frame.f_back
        if frame is None:
            return lines_of(filename, *rest, **more)
        return [line.decode("utf-8", "replace") for line in mutated_text().splitlines(True)]

    linecache.getlines = planted


def _code_of_module(loader: SourceFileLoader, name: str) -> CodeType | None:
    path = loader.get_filename(name)
    relative = JOB.relative(path) if path.startswith(JOB.root) or "/lib/" not in path else None
    if relative is None:
        return _get_code(loader, name)
    note_import(relative, path)
    return loader.source_to_code(text_of(path), path)


def _code_of_text(loader: SourceFileLoader, data: Any, path: Any, *rest: Any, **more: Any) -> Any:
    def build() -> Any:
        return _source_to_code(loader, data, path, *rest, **more)

    if more or not isinstance(data, bytes) or not isinstance(path, str):
        return build()
    return cached_code(path, "plain", data, build)


class _InstalledParts:
    """Lets the copy of a plainly installed package find the files that only its build made."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if path is not None:
            return None
        spec = PathFinder.find_spec(name)
        if not spec or not spec.origin or not spec.submodule_search_locations:
            return None
        if not JOB.relative(spec.origin):
            return None
        folders = (os.path.join(entry, name) for entry in sys.path if entry.endswith("-packages"))
        built = [folder for folder in folders if os.path.isdir(folder)]
        spec.submodule_search_locations.extend(built)
        return spec if built else None
