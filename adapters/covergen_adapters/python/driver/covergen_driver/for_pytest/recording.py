"""Turns pytest's reports into results."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from .. import outcomes
from ..job import JOB
from ..results import record, worst
from .naming import name_of, spec_of


class Recorder:
    """A pytest plugin. Under xdist, each worker records its own cases."""

    def __init__(self) -> None:
        self._reports: dict[str, list[tuple[Any, BaseException | None]]] = {}
        self.collected_everything = True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        error = call.excinfo.value if call.excinfo else None
        self._reports.setdefault(item.nodeid, []).append((report, error))
        if call.when == "teardown":
            self._finish(item, self._reports.pop(item.nodeid))
            outcomes.forget()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        self.collected_everything = self.collected_everything and report.passed
        if report.failed:
            in_a_file = collector.getparent(pytest.File) is not None
            spec = spec_of(collector) if in_a_file else ""
            record(broken=spec, message=str(report.longrepr)[-4000:])
        elif report.skipped and isinstance(collector, pytest.File):
            record(skipped=spec_of(collector), message=_skip_reason(report))

    def _finish(self, item: Any, reports: list[tuple[Any, BaseException | None]]) -> None:
        calls = [report for report, _ in reports if report.when == "call"]
        # Subtests report before their case. One that is skipped does not skip the case.
        judged = [
            _judge(report, error)
            for report, error in reports
            if not (report.skipped and any(report is subtest for subtest in calls[:-1]))
        ]
        outcome, message = worst(judged)
        if outcome != "passed" or calls:
            seconds = sum(report.duration for report, _ in reports)
            spec, name = spec_of(item), name_of(item)
            record(spec=spec, name=name, outcome=outcome, message=message, seconds=seconds)
        if outcome == "failed" and JOB.mutant:
            _drop_later_rows(item)


def _drop_later_rows(item: Any) -> None:
    """Its function has caught the bug. The next item stays, since pytest has chosen it already."""
    items, function = item.session.items, item.nodeid.partition("[")[0]
    later = slice(items.index(item) + 2, None)
    items[later] = [each for each in items[later] if each.nodeid.partition("[")[0] != function]


def _judge(report: Any, error: BaseException | None) -> tuple[str, str]:
    if hasattr(report, "wasxfail"):
        return "skipped", "expected to fail"
    if report.skipped:
        return "skipped", _skip_reason(report)
    if report.passed:
        return "passed", ""
    if error is None:
        return "crashed", str(report.longrepr)[-4000:]
    if isinstance(error, pytest.FixtureLookupError):
        return "crashed", str(report.longrepr)[-4000:]
    return outcomes.outcome_of(error), outcomes.describe(error)


def _skip_reason(report: Any) -> str:
    return str(report.longrepr[-1] if isinstance(report.longrepr, tuple) else report.longrepr)
