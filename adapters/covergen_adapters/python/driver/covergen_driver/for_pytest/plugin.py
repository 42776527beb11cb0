"""The plugin that covergen names with `-p`. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import sys
from collections.abc import Generator
from contextlib import nullcontext, suppress
from typing import Any

import pytest

from .. import forking, selecting
from ..for_django import databases
from ..job import JOB
from ..measuring import METER
from ..results import record
from ..session import begin, report_coverage
from ..shrinking import stop_at_first_example
from ..tracing import attributed
from . import naming, rewriting, settings
from .recording import Recorder

_RECORDER = Recorder()

rewriting.install()
begin()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Generator[None, Any, None]:
    record(started=True)
    options = early_config.known_args_namespace
    settings.overrule(options)
    settings.allow_no_tests(early_config)
    if JOB.selection:
        options.file_or_dir = selecting.selected_specs()
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: Any) -> Generator[None, Any, None]:
    settings.overrule(config.option)
    config.pluginmanager.register(_RECORDER, "covergen-recorder")
    outcome = yield
    if JOB.warm and outcome.excinfo is None:
        forking.note_exit(outcome.get_result())


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection(session: Any) -> Generator[None, Any, None]:
    if JOB.warm:
        forking.serve_configured()
        session.config.args = selecting.selected_specs()
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: Any, name: str, obj: object) -> list[Any] | None:
    """Build no items for the functions that were not selected."""
    if JOB.selection and name.startswith("test") and not isinstance(obj, type):
        wanted = selecting.wanted_functions(naming.spec_of(collector))
        if wanted and name not in wanted:
            return []
    return None


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtestloop(session: Any) -> Generator[None, Any, None]:
    if JOB.warm:
        forking.serve_collected(_RECORDER.collected_everything)
    session.items[:] = selecting.arranged(session.items, naming.place_of)
    if _builds_django_databases(session.config):
        # MySQL grants rights by name. A database that no test uses may lack its driver.
        with suppress(sys.modules["django.core.exceptions"].ImproperlyConfigured):
            databases.rename(("postgresql",))
    if JOB.mutant:
        stop_at_first_example(getattr(item, "function", None) for item in session.items)
    yield


def _builds_django_databases(config: Any) -> bool:
    """With `--reuse-db`, pytest-django takes the one that is there."""
    is_set_up = getattr(getattr(sys.modules.get("django.apps"), "apps", None), "ready", False)
    return is_set_up and not getattr(config.option, "reuse_db", True)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report(collector: Any) -> Generator[None, Any, None]:
    spec = naming.spec_of(collector) if collector.getparent(pytest.File) else ""
    with attributed(METER.coverage, spec):
        yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: Any) -> Generator[None, Any, None]:
    with attributed(METER.coverage, naming.spec_of(item), naming.name_of(item)):
        yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_fixture_setup(fixturedef: Any) -> Generator[None, Any, None]:
    """A fixture of a wider scope serves later cases too."""
    with nullcontext() if fixturedef.scope == "function" else attributed(METER.coverage):
        yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_sessionfinish(session: Any) -> Generator[None, Any, None]:
    is_worker = hasattr(session.config, "workerinput")
    if is_worker:
        METER.stop()  # Before xdist tells the controller that this worker is done.
    yield
    if not is_worker:
        report_coverage()
