"""Sets coverage.py up for greenlets, and for the processes that multiprocessing starts."""

from __future__ import annotations

import configparser
import os
from importlib.util import find_spec
from typing import Any

from .job import JOB

_FOR_CHILDREN = ("branch", "parallel", "data_file", "concurrency", "sigterm", "core", "timid")


def trace_greenlets(config: Any) -> None:
    """Libraries such as SQLAlchemy switch greenlets unseen, and lines after a switch are lost."""
    if not isinstance(config.concurrency, list):
        return  # Before coverage.py 6.2, it is greenlets or threads.
    core = os.environ.get("COVERAGE_CORE") or getattr(config, "core", None)
    is_able = not config.timid and core != "pytrace" and find_spec("coverage.tracer")
    is_chosen = {"greenlet", "gevent", "eventlet"}.intersection(config.concurrency)
    if is_able and not is_chosen and find_spec("greenlet"):
        config.concurrency = sorted({*config.concurrency, "thread", "greenlet"})


def tell_children(config: Any) -> None:
    """A child reads its settings from a file, and the project's would send its data elsewhere."""
    if JOB.warm or "multiprocessing" not in (config.concurrency or ()):
        return
    values = {name: getattr(config, name, None) for name in _FOR_CHILDREN}
    values.update(include=config.run_include, omit=config.run_omit)
    settings = configparser.RawConfigParser()
    settings["run"] = {
        name: ("\n".join(value) if isinstance(value, list) else str(value)).replace("$", "$$")
        for name, value in values.items()
        if value
    }
    config.config_file = os.path.join(JOB.out, f"settings-{os.getpid()}.ini")
    with open(config.config_file, "w", encoding="utf-8") as stream:
        settings.write(stream)
    os.environ.pop("COVERAGE_FILE", None)  # It would overrule that file.
