"""What a test binary said, read from `go test -json` or from the binary itself."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from covergen_core.api import CaseResult

_FRAME = re.compile(
    r"\s*(?:=== (RUN|PAUSE|CONT|NAME)|--- (PASS|FAIL|SKIP):) *(\S*)(?: \(([\d.]+)s\))?"
)
_UNBUILT = re.compile(r"FAIL\s+(\S+) \[(build|setup) failed\]")
_MARK = "\x16"


@dataclass
class Test:
    state: str = "run"
    """`run`, `pause` or `cont` until it ends; then `pass`, `fail` or `skip`."""
    seconds: float = 0.0
    output: list[str] = field(default_factory=list)

    @property
    def ended(self) -> bool:
        return self.state in ("pass", "fail", "skip")


@dataclass
class Transcript:
    """One process of one package."""

    tests: dict[str, Test] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    failed: bool = False
    finished: bool = False
    """Whether the binary reached its closing PASS or FAIL."""
    build_error: str = ""
    ginkgo: list[CaseResult] | None = None
    """What Ginkgo's own report says, where it wrote one."""

    @property
    def text(self) -> str:
        return "".join(self.lines)

    def note(self, frame: re.Match[str]) -> None:
        if frame[1] != "NAME":
            test = self.tests.setdefault(frame[3], Test())
            if test.state != "fail":  # A package and its `_test` twin may both use a name.
                test.state, test.seconds = (frame[1] or frame[2]).lower(), float(frame[4] or 0)

    def say(self, test: str, text: str) -> None:
        self.finished |= text in ("PASS\n", "FAIL\n") and not test
        if not _FRAME.match(text):
            self.lines.append(text)
            if test in self.tests:
                self.tests[test].output.append(text)
        elif "--- FAIL" in text:
            self.lines.append(text)


def from_json(stdout: str, stderr: str) -> dict[str, Transcript]:
    """By import path. Only the binary's own words count: after an exit 0, go invents a pass."""
    packages: dict[str, Transcript] = defaultdict(Transcript)
    builds: dict[str, str] = defaultdict(str)
    for event in _events(stdout):
        action, test, said = event.get("Action"), event.get("Test", ""), event.get("Output", "")
        if action == "build-output":
            builds[event["ImportPath"]] += said
        if "Package" not in event:
            continue
        transcript = packages[event["Package"]]
        if action == "output":
            if (frame := _FRAME.match(said)) and frame[3] == test:
                transcript.note(frame)
            transcript.say(test, said)
            if not test and _UNBUILT.match(said):
                transcript.build_error = stderr or said
        elif action == "fail":
            transcript.failed = True
            transcript.build_error = builds[event.get("FailedBuild", "")] or transcript.build_error
    return packages


def _events(stdout: str) -> Iterator[dict[str, str]]:
    for line in stdout.split("\n"):
        if unbuilt := _UNBUILT.match(line):  # Before Go 1.24, this is not JSON.
            yield {"Action": "output", "Package": unbuilt[1], "Output": f"{line}\n"}
        elif line.startswith("{"):
            with suppress(ValueError):
                yield json.loads(line)


def from_binary(stdout: str, stderr: str, *, failed: bool) -> Transcript:
    """Read the output of -test.v=test2json, which marks the testing package's own lines."""
    transcript, current = Transcript(failed=failed), ""
    plain = re.sub("[\x0e\x0f]", "", stdout)
    for line in re.findall(rf"{_MARK}?[^\n{_MARK}]*\n?", plain):
        if line.startswith(_MARK) and (frame := _FRAME.match(line, 1)):
            current = frame[3]
            transcript.note(frame)
        elif line in (f"{_MARK}PASS\n", f"{_MARK}FAIL\n"):
            current = ""
        transcript.say(current, line.removeprefix(_MARK))
    for line in stderr.splitlines(keepends=True):
        transcript.say("", line)
    return transcript
