"""Coverage as coverage.py counts it under the project's settings, written as lcov."""

from __future__ import annotations

import os
import pickle
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Dict, Set, Tuple

from . import blind_spots, concurrency
from .caching import remembered
from .job import JOB
from .results import record
from .tracing import write_traces

Arcs = Dict[str, Set[Tuple[int, int]]]

_FEW = 20


class Meter:
    def __init__(self) -> None:
        self.coverage: Any = None
        self.arcs: Arcs = {}
        """What has run of each traced file. Unlike coverage.py's database, this survives a fork."""
        self.aside: Arcs = {}
        """What a warm process ran in advance, which counts only for the runs that need it."""
        self._running = False

    def prepare(self) -> None:
        with _quietly():
            self.coverage = self.coverage or _configured()

    def start(self) -> None:
        if not self._running:
            self._running = True
            self.prepare()
            with _quietly():
                self.coverage.start()

    def stop(self) -> None:
        if self._running:
            self._running = False
            with _quietly():
                self.coverage.stop()
                self.coverage.save()
                if JOB.warm:
                    self._take_arcs()
                    self.coverage.get_data().erase()

    @contextmanager
    def setting_aside(self) -> Iterator[None]:
        self.stop()
        counted, self.arcs = self.arcs, self.aside
        self.start()
        yield
        self.stop()
        self.arcs = counted
        self.start()

    def add(self, arcs: Arcs) -> None:
        for path, ran in arcs.items():
            self.arcs.setdefault(path, set()).update(ran)

    @property
    def follows_children(self) -> bool:
        """Whether the project also measures the processes that its tests start."""
        config = self.coverage.config
        return bool(getattr(config, "patch", ())) or "multiprocessing" in (config.concurrency or ())

    def write_lcov(self, loaded_only: bool) -> None:
        records, reported = [], []
        with _quietly():
            if not JOB.warm:
                self.coverage.combine([JOB.out])
                self._take_arcs()
            for path in self._reported(loaded_only):
                try:
                    records.append(f"SF:{path}\n{self._record(path)}end_of_record\n")
                    reported.append(path)
                except OSError:
                    pass  # It is not in this workspace.
                except Exception as error:  # Such as too deep a recursion, for a very long `elif`.
                    said = f"{type(error).__name__}: {error}".replace(f"{JOB.root}/", "")[:200]
                    record(
                        unmeasured=JOB.relative(path),
                        message=f"coverage.py cannot read it ({said})",
                    )
            for source, copy in blind_spots.copies():
                record(copied=source, message=copy)
            if JOB.traced:
                write_traces(self.coverage, reported, self._reporter)
        with open(os.path.join(JOB.out, "lcov.info"), "wb") as stream:
            stream.write(os.fsencode("".join(records)))

    def _take_arcs(self) -> None:
        data = self.coverage.get_data()
        self.add({path: set(data.arcs(path) or ()) for path in data.measured_files()})

    def _reported(self, loaded_only: bool) -> Iterator[str]:
        from coverage import files

        config = self.coverage.config
        matcher = getattr(files, "GlobMatcher", None) or vars(files)["FnmatchMatcher"]
        omit = [*(config.run_omit or ()), *(config.report_omit or ())]
        omitted = matcher(files.prep_patterns(omit), "omit")
        included = matcher(files.prep_patterns(config.report_include or ["*"]), "include")
        for path in map(JOB.path, JOB.measure):
            is_wanted = path in self.arcs or not loaded_only
            if is_wanted and included.match(path) and not (omit and omitted.match(path)):
                yield path

    def _record(self, path: str) -> str:
        reporter = self._reporter(path)
        arcs = self.arcs.get(os.path.realpath(path), ())
        ran = reporter.translate_lines({line for arc in arcs for line in arc if line > 0})
        taken = reporter.translate_arcs(arcs)
        statements, excluded = reporter.lines(), reporter.excluded_lines()
        statements = statements - _compiled_lines(path, ran)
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


def _compiled_lines(path: str, ran: set[int]) -> set[int]:
    found = [each for each in blind_spots.compiled_functions(path) if ran.isdisjoint(each[1])]
    if found:
        names, switch = ", ".join(name for name, _, _ in found), found[0][2]
        fix = f"; to measure that, set {switch} in `env`" if switch else ""
        record(unmeasured=JOB.relative(path), message=f"a JIT compiles {names}{fix}")
    return {line for _, lines, _ in found for line in lines}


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
    if JOB.traced and getattr(config, "core", "") in (None, "sysmon"):
        config.core = "ctrace"
    concurrency.trace_greenlets(config)
    concurrency.tell_children(config)
    vars(meter)["_warn"] = lambda *_, **__: None
    return meter


@contextmanager
def _quietly() -> Iterator[None]:
    """The project may turn warnings into errors."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


METER = Meter()
