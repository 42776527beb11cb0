"""Overrules the project's settings that would spoil a partial run or leave files behind."""

from __future__ import annotations

import os
import sys
from typing import Any

from ..job import JOB

_ALWAYS: dict[str, Any] = {
    # Every case is accounted for, at its first attempt.
    "maxfail": 0,
    "continue_on_collection_errors": True,
    "reruns": 0,
    "retries": 0,
    "lf": False,
    "failedfirst": False,
    "newfirst": False,
    "stepwise": False,
    "testmon": False,
    # Nothing waits for a person.
    "usepdb": False,
    "trace": False,
    "looponfail": False,
    # A benchmark runs once, like any other test.
    "benchmark_disable": True,
    "benchmark_only": False,
    # No reports but ours.
    "xmlpath": None,
    "htmlpath": None,
    "json_report": False,
    "report_log": None,
    "allure_report_dir": None,
    "pastebin": None,
    "basetemp": None,
    "log_file": os.devnull,
    "cov_source": [],
    "cov_fail_under": None,
    "tbstyle": "native",
    "color": "no",
    "showlocals": False,
    "no_header": True,
    "no_summary": True,
    # A snapshot that is written during the run would pass whatever the code does.
    "update_snapshots": False,
    "snapshot_update": False,
}
_ONE_PROCESS = {"numprocesses": 0, "dist": "no", "distload": False, "tx": []}


def overrule(options: Any) -> None:
    wanted: dict[str, Any] = dict(_ALWAYS)
    if JOB.selection or JOB.first or JOB.variation:
        wanted.update(_ONE_PROCESS)
        if reruns := sys.modules.get("pytest_rerunfailures"):
            # Or it serves xdist's workers from a thread, and no fork could share the set-up.
            vars(reruns)["HAS_PYTEST_HANDLECRASHITEM"] = False
    if str(getattr(options, "randomly_seed", "default")) in ("default", "last"):
        wanted["randomly_seed"] = JOB.variation + 1
    if str(getattr(options, "random_order_seed", "")).startswith("default:"):
        wanted["random_order_seed"] = f"default:{JOB.variation}"
    vars(options).update({name: value for name, value in wanted.items() if name in options})


def allow_no_tests(config: Any) -> None:
    """pytest warns when `testpaths` is not there yet, and a project may make that an error."""
    issue = config.issue_config_time_warning

    def unless_about_testpaths(warning: Warning, stacklevel: int) -> None:
        if "found in testpaths" not in str(warning):
            issue(warning, stacklevel + 1)

    config.issue_config_time_warning = unless_about_testpaths
