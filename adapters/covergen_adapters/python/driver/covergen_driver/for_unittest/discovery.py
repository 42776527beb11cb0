"""Narrows the project's own discovery to the selected specs, and names what it finds.

A selected spec is never loaded by name: one that the project's command would miss must not run.
"""

from __future__ import annotations

import os
import sys
import unittest
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..job import JOB
from ..measuring import METER
from ..results import record
from ..selecting import Place, selected_specs
from ..tracing import attributed

_ORIGIN = "_covergen_origin"


def install() -> None:
    loaders: Any = unittest.TestLoader
    discover, find, by_name = loaders.discover, loaders._find_test_path, loaders.loadTestsFromName

    def discover_if_there(loader: Any, start_dir: str, *rest: Any, **more: Any) -> Any:
        try:
            return discover(loader, start_dir, *rest, **more)
        except ImportError as error:
            # The first spec of a project makes the folder.
            if str(error).startswith("Start directory") and not os.path.exists(start_dir):
                return loader.suiteClass()
            raise

    def find_if_selected(loader: Any, path: str, *rest: Any, **more: Any) -> Any:
        inside = os.path.join(os.path.realpath(path), "")
        if JOB.selection and not any(f"{spec}/".startswith(inside) for spec in selected_specs()):
            return None, False
        # A package may load other specs, and its own code serves them all.
        with attributed(METER.coverage, "" if os.path.isdir(path) else _relative(path)):
            tests, goes_deeper = find(loader, path, *rest, **more)
        return _noted(tests, path), goes_deeper

    def by_name_noted(loader: Any, name: str, *rest: Any, **more: Any) -> Any:
        return _noted(by_name(loader, name, *rest, **more), name.replace(".", "/") + ".py")

    loaders.discover, loaders._find_test_path = discover_if_there, find_if_selected
    loaders.loadTestsFromName = by_name_noted


def tests_in(suite: Any) -> Iterator[Any]:
    if isinstance(suite, unittest.BaseTestSuite):
        for inner in suite:
            yield from tests_in(inner)
    elif suite is not None:
        yield suite


def spec_of(test: Any) -> str:
    """The file of its class. For a doctest or the like, the file that it was loaded from."""
    file = getattr(sys.modules.get(type(test).__module__), "__file__", None)
    return _relative(file) or _relative(getattr(test, _ORIGIN, None))


def method_of(test: Any) -> str:
    return str(getattr(test, "_testMethodName", ""))


def name_of(test: Any) -> str:
    if method_of(test) in ("", "runTest"):
        return str(test.id() if hasattr(test, "id") else test)
    return f"{type(test).__name__} > {method_of(test)}"


def place_of(test: Any) -> Place:
    return Place(spec_of(test), name_of(test), (type(test).__module__, type(test), id(test)))


def is_unloaded(test: Any) -> bool:
    """The loader makes up a test to stand for a module that raised an error as it was imported."""
    return type(test).__module__ == "unittest.loader"


def report_unloaded(test: Any) -> bool:
    if not is_unloaded(test):
        return False
    if hasattr(test, "_exception"):
        record(broken=spec_of(test), message=str(test._exception)[-4000:])
    else:
        reason = getattr(getattr(test, method_of(test)), "__unittest_skip_why__", "")
        record(skipped=spec_of(test), message=reason)
    return True


def _noted(tests: Any, path: str) -> Any:
    file = os.path.abspath(os.path.join(path, "__init__.py") if os.path.isdir(path) else path)
    for test in tests_in(tests) if os.path.isfile(file) else ():
        getattr(test, "__dict__", {}).setdefault(_ORIGIN, file)
    return tests


@lru_cache(maxsize=None)
def _relative(file: str | None) -> str:
    return (file and JOB.relative(file)) or ""
