"""Fuzzes the readers of coverage files, JUnit XML and covergen.yaml. It needs atheris.

    python benchmarks/fuzz_readers.py (coverage|junit|config) -max_total_time=30

Any input must give a result or a `CovergenError`, and what is read must survive a round trip
through lcov. libFuzzer saves an input that does not as `crash-*`: make it a test.
"""

from __future__ import annotations

import logging
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

with atheris.instrument_imports(include=["covergen_core.coverage", "covergen_core.config"]):
    from covergen_core.api import CovergenError
    from covergen_core.config.file import read_config
    from covergen_core.coverage.formats import json_reports, load_report, xml_reports  # noqa: F401
    from covergen_core.coverage.junit import read_junit
    from covergen_core.coverage.lcov import read_lcov, write_lcov
    from covergen_core.coverage.paths import map_paths
    from covergen_core.coverage.places import FilesOnDisk
    from support.reports import WRITERS
    from support.toy_runners import toy_plugins

JUNIT = """<testsuite name="s">
<testcase line="1" time="0.1"><failure>&#27;</failure></testcase></testsuite>"""
CONFIG = """\
gate: &g {k: 3, gain: line}
my_oracle: {a: [1, 0x2, 1.5, yes, ~, !!int 3]}
repos:
  - {name: a, root: ~/a, cwd: b, runner: ant, sources: "src/**/*.{a,b}", gate: {<<: *g}}
  - {validate: ["a b"], spec_template: "{dir}", env: {A: 1}, ant: {command: a, race: true}}
"""


def coverage(file: Path) -> None:
    report = load_report(file)
    assert read_lcov(write_lcov(report.coverage)) == report.coverage
    files = FilesOnDisk(file.parent)
    map_paths(report.coverage, root=file.parent, cwd=".", files=files, bases=report.bases)


def config(file: Path) -> None:
    read_config(file, toy_plugins())


TARGETS = {
    "coverage": (coverage, [write("/ci/a/b.go") for write in WRITERS]),
    "junit": (read_junit, [JUNIT]),
    "config": (config, [CONFIG]),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    read, seeds = TARGETS[sys.argv[1]]
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        corpus, file = Path(scratch, "corpus"), Path(scratch, "root", "input")
        corpus.mkdir()
        file.parent.mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_text(seed)

        def try_one(data: bytes) -> None:
            file.write_bytes(data)
            try:
                read(file)
            except CovergenError as error:
                assert error.fix

        atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], try_one)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
