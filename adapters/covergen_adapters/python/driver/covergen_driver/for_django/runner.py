"""Steps into Django's test runner, or the project's subclass, as it is about to find the tests."""

from __future__ import annotations

import importlib
from contextlib import suppress
from typing import Any

from .. import forking
from ..job import JOB
from . import databases

_kinds: list[type] = []


def install() -> None:
    runners = importlib.import_module("django.test.runner").DiscoverRunner
    build_suite = runners.build_suite

    def build_suite_when_ready(runner: Any, *arguments: Any, **options: Any) -> Any:
        if "setup_databases" not in vars(runner):  # A subclass may build several suites.
            _prepare(runner)
        return build_suite(runner, *arguments, **options)

    runners.build_suite = build_suite_when_ready


def in_djangos_order(tests: list[Any]) -> list[Any]:
    """A test that empties the tables runs after those that rely on what migrations put there."""
    return sorted(tests, key=lambda test: [not isinstance(test, kind) for kind in _kinds])


def _prepare(runner: Any) -> None:
    # Every case is accounted for, in this process, and nothing waits for a person.
    vars(runner).update(failfast=False, parallel=0, interactive=False, pdb=False)
    if getattr(runner, "shuffle", False) is None:
        runner.shuffle = JOB.variation + 1
    _kinds[:] = runner.reorder_by
    databases.manage(runner, ahead=forking.will_share())
    if forking.will_share():
        with suppress(Exception):  # The system checks import the views too, and report any error.
            importlib.import_module("django.urls").get_resolver().url_patterns  # noqa: B018
        forking.serve_configured()
