"""Coverage as coverage.py counts it under the project's settings, written as lcov."""

from __future__ import annotations

import os
import pickle
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .caching import remembered
from .job import JOB

_FEW = 20


class Meter:
    def __init__(self) -> None:
        self.coverage: Any = None
        self._running = False

    def start(self) -> None:
        if not self._running:
            self._running = True
            with _quietly():
                self.coverage = self.coverage or _configured()
                self.coverage.start()

    def stop(self) -> None:
        if self._running:
            self._running = False
            with _quietly():
                self.coverage.stop()
                self.coverage.save()

    @property
    def follows_children(self) -> bool:
        """Whether the project also measures the processes that its tests start."""
        config = self.coverage.config
        return bool(getattr(config, "patch", ())) or "multiprocessing" in (config.concurrency or ())

    def arcs(self, path: str) -> list[tuple[int, int]] | None:
        """What has run of a file so far; None if it is not traced."""
        arcs: list[tuple[int, int]] | None = self.coverage.get_data().arcs(path)
        return arcs

    def write_lcov(self, loaded_only: bool) -> None:
        from coverage.exceptions import CoverageException

        records = []
        with _quietly():
            if not JOB.warm:
                self.coverage.combine([JOB.out])
            traced = self.coverage.get_data().measured_files()
            for source in self._reported():
                path = os.path.realpath(JOB.path(source))
                if path in traced or not loaded_only:
                    with suppress(CoverageException, SyntaxError, UnicodeError):
                        records.append(f"SF:{path}\n{self._record(path)}end_of_record\n")
        with open(os.path.join(JOB.out, "lcov.info"), "wb") as stream:
            stream.write(os.fsencode("".join(records)))

    def _reported(self) -> Iterator[str]:
        from coverage import files

        config = self.coverage.config
        matcher = getattr(files, "GlobMatcher", None) or vars(files)["FnmatchMatcher"]
        omit = [*(config.run_omit or ()), *(config.report_omit or ())]
        omitted = matcher(files.prep_patterns(omit))
        included = matcher(files.prep_patterns(config.report_include or ["*"]))
        for source in JOB.measure:
            if included.match(JOB.path(source)) and not (omit and omitted.match(JOB.path(source))):
                yield source

    def _record(self, path: str) -> str:
        reporter = self._reporter(path)
        data = self.coverage.get_data()
        ran = reporter.translate_lines(data.lines(path) or ())
        taken = reporter.translate_arcs(data.arcs(path) or ())
        statements, excluded = reporter.lines(), reporter.excluded_lines()
        rows = [f"DA:{line},{int(line in ran)}\n" for line in sorted(statements)]
        exits, waived = reporter.exit_counts(), reporter.no_branch_lines()
        for start, end in sorted(reporter.arcs()):
            if exits.get(start, 0) > 1 and start in statements and end not in excluded:
                hits = int((start, end) in taken or start in waived) if start in ran else "-"
                name = f"jump to line {end}" if end > 0 else "exit"
                rows.append(f"BRDA:{start},0,{name},{hits}\n")
        return "".join(rows)

    def _reporter(self, path: str) -> Any:
        """Parsing costs far more than tracing, so coverage.py's parser is kept between runs."""
        import coverage
        from coverage.python import PythonFileReporter

        reporter: Any = PythonFileReporter(path, self.coverage)

        def parse() -> bytes:
            reporter.arcs()
            try:
                return pickle.dumps(reporter.parser)
            except Exception:
                return b""  # Some versions' parsers cannot be stored.

        settings = repr((coverage.__version__, self.coverage.config.exclude_list)).encode()
        with open(path, "rb") as stream:
            stored = remembered(f"parser {JOB.relative(path)}", settings + stream.read(), parse)
        if stored:
            reporter._parser = pickle.loads(stored)
        return reporter


def _configured() -> Any:
    import coverage

    meter = coverage.Coverage(
        data_file=None if JOB.warm else os.path.join(JOB.out, "coverage"),
        data_suffix=not JOB.warm or None,
        branch=True,
        config_file=JOB.rcfile or True,
    )
    few = not JOB.warm and len(JOB.measure) <= _FEW
    traced = [JOB.path(path) for path in (JOB.measure if few else JOB.folders)]
    config: Any = meter.config
    config.run_include = [re.sub(r"[\[\]]", "?", os.path.realpath(path)) for path in traced]
    config.run_omit = [*(config.run_omit or ()), "*/site-packages/*"]
    config.source, config.source_pkgs, config.source_dirs = None, [], []
    config.relative_files, config.dynamic_context, config.paths = False, None, {}
    config.parallel = not JOB.warm
    vars(meter)["_warn"] = lambda *_, **__: None
    return meter


@contextmanager
def _quietly() -> Iterator[None]:
    """The project may turn warnings into errors."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


METER = Meter()
