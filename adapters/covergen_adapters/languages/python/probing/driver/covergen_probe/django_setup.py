"""Sets Django up as the project's own test command does, with every database closed off."""

from __future__ import annotations

import importlib
import os
import runpy
import sys
from typing import Any

from .guard import Guard


class _Ready(BaseException):
    pass


def set_up(program: list[str], guard: Guard) -> None:
    """Run the command until it would look for tests. Only it knows which settings are meant."""

    def ready(*_: Any, **__: Any) -> None:
        raise _Ready

    def refuse(_: Any) -> None:
        # A driver written in C connects with no audit event, and this would be the real database.
        guard.stop_call("database")
        raise importlib.import_module("django.db").OperationalError("probe opens no database")

    importlib.import_module("django.test.runner").DiscoverRunner.build_suite = ready
    importlib.import_module("django.db.backends.base.base").BaseDatabaseWrapper.connect = refuse
    try:
        if program[0] == "-m":
            sys.argv[:] = program[1:]
            runpy.run_module(program[1], run_name="__main__")
        else:
            sys.argv[:] = program
            sys.path.insert(0, os.path.dirname(os.path.abspath(program[0])))
            runpy.run_path(os.path.abspath(program[0]), run_name="__main__")
    except _Ready:
        return
    raise ImportError(f"`{' '.join(program)}` did not start Django's test runner")
