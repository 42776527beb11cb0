"""The start and the end of a run, whichever runner it is in."""

from __future__ import annotations

import os

from . import effects, loading, outcomes
from .job import JOB
from .measuring import METER


def begin() -> None:
    """In a warm process, only the forks that have a request to run return."""
    loading.install()
    os.environ[loading.STARTED] = "1"
    outcomes.watch_expected_errors()
    loading.plant_for_runpy()
    if JOB.warm or (JOB.measure and JOB.selection):
        effects.watch()
    if JOB.warm:
        from . import forking

        forking.serve_from_start()
    elif JOB.measure:
        METER.start()


def report_coverage() -> None:
    if JOB.measure:
        METER.stop()
        METER.write_lcov(loaded_only=bool(JOB.selection))
