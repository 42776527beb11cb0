"""The plugin that covergen names with `-p`. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import pytest

from . import loading, outcomes, rewriting, selecting, settings
from .job import JOB
from .measuring import METER
from .recording import Recorder, record

_RECORDER = Recorder()

loading.install()
os.environ[loading.STARTED] = "1"
rewriting.install()
outcomes.watch_expected_errors()
loading.plant_for_runpy()
if JOB.warm:
    from . import forking

    forking.serve_from_start()
elif JOB.measure:
    METER.start()


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Generator[None, Any, None]:
    record(started=True)
    options = early_config.known_args_namespace
    settings.overrule(options)
    settings.allow_no_tests(early_config)
    if JOB.selection:
        options.file_or_dir = _specs()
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
        session.config.args = _specs()
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: Any, name: str, obj: object) -> list[Any] | None:
    """Build no items for the functions that were not selected."""
    if JOB.selection and name.startswith("test") and not isinstance(obj, type):
        wanted = selecting.wanted_functions(selecting.spec_of(collector))
        if wanted and name not in wanted:
            return []
    return None


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtestloop(session: Any) -> Generator[None, Any, None]:
    if JOB.warm:
        forking.serve_collected(_RECORDER.collected_everything)
    session.items[:] = selecting.arranged(session.items)
    if JOB.mutant:
        settings.stop_at_first_example(session.items)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_sessionfinish(session: Any) -> Generator[None, Any, None]:
    is_worker = hasattr(session.config, "workerinput")
    if is_worker:
        METER.stop()  # Before xdist tells the controller that this worker is done.
    yield
    if JOB.measure and not is_worker:
        METER.stop()
        METER.write_lcov(loaded_only=bool(JOB.selection))


def _specs() -> list[str]:
    return [JOB.path(spec) for spec in dict.fromkeys(spec for spec, _ in JOB.selection)]
