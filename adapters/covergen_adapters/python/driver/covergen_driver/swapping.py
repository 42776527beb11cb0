"""Plants a mutant in a module that is loaded already, by giving one function new code.

That equals importing the mutant only if nothing else in the file differs, and the function has
not run yet. Otherwise an earlier stage has to import it.
"""

from __future__ import annotations

import dis
import gc
import os
import warnings
from types import CodeType, FunctionType, GeneratorType
from typing import Any

from . import loading
from .job import JOB
from .measuring import METER

_IS_FUNCTION = 0x2
_CAN_PAUSE = 0x20 | 0x80 | 0x200
"""The flags of generators and coroutines."""
_SHAPE = ("co_code", "co_names", "co_varnames", "co_freevars", "co_cellvars", "co_flags")

_functions: dict[tuple[str, int], list[FunctionType]] = {}
_pending: set[CodeType] = set()


def index_functions() -> None:
    """Call this before each `gc.freeze`, which hides what exists from later searches."""
    if not loading.loaded:
        return
    for thing in gc.get_objects():
        if type(thing) is FunctionType:
            code = thing.__code__
            _functions.setdefault((code.co_filename, code.co_firstlineno), []).append(thing)
        elif type(thing) is GeneratorType:
            _pending.add(thing.gi_code)


class Swap:
    def __init__(self) -> None:
        self._originals: dict[str, CodeType] = {}
        self._planned: list[tuple[FunctionType, CodeType]] = []

    def prepare(self) -> str | None:
        """Work out the swap for the current job, or say why there is none."""
        self._planned = []
        if not JOB.mutant or JOB.mutant[0] not in loading.loaded:
            return None
        paths = loading.loaded[JOB.mutant[0]]
        if len(paths) > 1:
            return "the source is loaded under several paths"
        (path,) = paths
        try:
            if path not in self._originals:
                with open(path, "rb") as stream:
                    self._originals[path] = _compiled(stream.read(), path)
            changes = _changed_functions(
                self._originals[path], _compiled(loading.mutated_text(), path)
            )
        except (SyntaxError, ValueError):
            return "the mutant does not compile"
        if changes is None:
            return "the mutant is in code that runs at import"
        for old, new in changes:
            if not (_holders(old, path) and self._plan(old, new, path)):
                return f"{old.co_name} has run already, or is out of reach"
        return None

    def _plan(self, old: CodeType, new: CodeType, path: str) -> bool:
        """A decorator has run at import, but the function that it made may not have."""
        if old.co_freevars != new.co_freevars or _is_recompiled(old, path):
            return False
        self._planned += [(function, new) for function in _holders(old, path)]
        if not _has_run(old, path):
            return True
        inner = None if old.co_flags & _CAN_PAUSE else _changed_within(old, new)
        return inner is not None and all(self._plan(*pair, path) for pair in inner)

    def apply(self) -> None:
        for function, code in self._planned:
            function.__code__ = code


def _holders(code: CodeType, path: str) -> list[FunctionType]:
    near = _functions.get((path, code.co_firstlineno), ())
    return [function for function in near if function.__code__ == code]


def _compiled(text: bytes, path: str) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(text, path, "exec", dont_inherit=True)


def _changed_functions(old: CodeType, new: CodeType) -> list[tuple[CodeType, CodeType]] | None:
    """The outermost functions that differ. None if a module's or a class's own code does."""
    if old.co_flags & _IS_FUNCTION:
        if old == new:
            return []
        return [(old, new)] if old.co_flags == new.co_flags else None
    return _changed_within(old, new)


def _changed_within(old: CodeType, new: CodeType) -> list[tuple[CodeType, CodeType]] | None:
    if _shape(old) != _shape(new):
        return None
    found = []
    for before, after in zip(old.co_consts, new.co_consts):  # noqa: B905
        if isinstance(before, CodeType):
            inner = _changed_functions(before, after)
            if inner is None:
                return None
            found += inner
    return found


def _shape(code: CodeType) -> list[Any]:
    constants = [None if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    return [*(getattr(code, name) for name in _SHAPE), constants]


def _is_recompiled(code: CodeType, path: str) -> bool:
    """Whether a decorator has put other code under this function's file and name."""
    last = max((line for _, line in dis.findlinestarts(code) if line), default=0)
    near = (_functions.get((path, line), ()) for line in range(code.co_firstlineno, last + 1))
    others = (function.__code__ for functions in near for function in functions)
    return any(other.co_name == code.co_name and other != code for other in others)


def _has_run(code: CodeType, path: str) -> bool:
    path = os.path.realpath(path)
    arcs = METER.arcs.get(path, set()) | METER.aside.get(path, set())
    body = {line for _, line in dis.findlinestarts(code) if line} - {code.co_firstlineno}
    if not arcs or not body or code.co_name.startswith("<") or code in _pending:
        return True
    # A module is entered at line 1 too, so there the function's own lines have to tell.
    entry = -code.co_firstlineno if code.co_firstlineno > 1 else None
    return any(start == entry or start in body or end in body for start, end in arcs)
