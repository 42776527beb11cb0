"""Runs the project's own command, and steps in where it hands a suite to a result."""

from __future__ import annotations

import os
import runpy
import sys
import unittest
from collections.abc import Callable
from typing import Any

from .. import forking, selecting, session
from ..job import JOB
from ..results import record
from ..shrinking import stop_at_first_example
from . import discovery
from .recording import Recorder

_run_suite = unittest.TestSuite.run


def main(ordered: Callable[[list[Any]], list[Any]] = list) -> None:
    """`ordered` restores what the runner guarantees about the order of tests."""

    def run(suite: Any, result: Any, debug: bool = False) -> Any:
        suites.run = _run_suite  # The suites inside it, and any that a test runs, are not ours.
        try:
            return _run_recorded(suite, result, debug, ordered)
        finally:
            suites.run = run

    suites: Any = unittest.TestSuite
    suites.run = run
    discovery.install()
    session.begin()
    record(started=True)
    exit_code = _run_command(sys.argv[1:])
    session.report_coverage()
    if JOB.warm:
        forking.note_exit(exit_code)
    sys.exit(exit_code)


def _run_recorded(
    suite: Any, result: Any, debug: bool, ordered: Callable[[list[Any]], list[Any]]
) -> Any:
    found = list(discovery.tests_in(suite))
    tests = [test for test in found if not discovery.report_unloaded(test)]
    if JOB.warm:
        missing = {spec for spec, _ in JOB.selection} - set(map(discovery.spec_of, tests))
        forking.serve_collected(len(tests) == len(found) and not missing)
    if JOB.selection or JOB.first or JOB.variation:
        tests = ordered(selecting.arranged(tests, discovery.place_of))
        # What did not load stays in, so that the run fails as the project's own would.
        suite = unittest.TestSuite([*filter(discovery.is_unloaded, found), *tests])
    if JOB.mutant:
        stop_at_first_example(
            getattr(type(test), discovery.method_of(test), None) for test in tests
        )
    result.failfast = False
    Recorder(tests).listen_to(result)
    return _run_suite(suite, result, debug)


def _run_command(arguments: list[str]) -> int:
    try:
        if arguments[0] == "-m":
            sys.argv = arguments[1:]
            runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv = arguments
            sys.path[0] = os.path.dirname(os.path.realpath(arguments[0]))
            runpy.run_path(os.path.abspath(arguments[0]), run_name="__main__")
    except SystemExit as leaving:
        if isinstance(leaving.code, int) or leaving.code is None:
            return int(leaving.code or 0)
        print(leaving.code, file=sys.stderr)
        return 1
    return 0
