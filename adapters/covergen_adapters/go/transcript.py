"""What a test binary said, read from `go test -json` or from the binary itself."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field

_FRAME = re.compile(r"\s*(?:=== (RUN|PAUSE|CONT|NAME)|--- (PASS|FAIL|SKIP):) *(\S*)(?: \((.+)s\))?")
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

    @property
    def text(self) -> str:
        return "".join(self.lines)

    def note(self, test: str, state: str, seconds: float = 0.0) -> None:
        entry = self.tests.setdefault(test, Test())
        if entry.state != "fail":  # Two packages of one folder may each have a test of this name.
            entry.state, entry.seconds = state, seconds

    def say(self, test: str, text: str) -> None:
        self.finished |= text in ("PASS\n", "FAIL\n") and not test
        if not _FRAME.match(text):
            self.lines.append(text)
            if test in self.tests:
                self.tests[test].output.append(text)
        elif "--- FAIL" in text:
            self.lines.append(text)


def from_json(stdout: str, stderr: str) -> dict[str, Transcript]:
    """By import path."""
    packages: dict[str, Transcript] = defaultdict(Transcript)
    builds: dict[str, str] = defaultdict(str)
    for line in stdout.split("\n"):
        if unbuilt := re.match(r"FAIL\s+(\S+) \[(build|setup) failed\]", line):
            packages[unbuilt[1]].build_error = stderr or line
        try:
            event = json.loads(line) if line.startswith("{") else {}
        except ValueError:
            continue
        action, test, said = event.get("Action"), event.get("Test", ""), event.get("Output", "")
        if action == "build-output":
            builds[event["ImportPath"]] += said
        elif "Package" in event:
            transcript = packages[event["Package"]]
            if action == "output":
                transcript.say(test, said)
                if not test and re.search(r"\[(build|setup) failed\]$", said):
                    transcript.build_error = stderr or said
            elif test and action in ("run", "pause", "cont", "pass", "fail", "skip"):
                transcript.note(test, action, event.get("Elapsed", 0.0))
            elif action == "fail":
                transcript.failed = True
                transcript.build_error = (
                    builds[event.get("FailedBuild", "")] or transcript.build_error
                )
    return packages


def from_binary(stdout: str, stderr: str, *, failed: bool) -> Transcript:
    """Read the output of -test.v=test2json, which marks the testing package's own lines."""
    transcript, current = Transcript(failed=failed), ""
    plain = re.sub("[\x0e\x0f]", "", stdout)
    for line in re.findall(rf"{_MARK}?[^\n{_MARK}]*\n?", plain):
        if line.startswith(_MARK) and (frame := _FRAME.match(line, 1)):
            current = frame[3]
            if frame[1] != "NAME":
                transcript.note(current, (frame[1] or frame[2]).lower(), float(frame[4] or 0))
        elif line in (f"{_MARK}PASS\n", f"{_MARK}FAIL\n"):
            current = ""
        transcript.say(current, line.removeprefix(_MARK))
    for line in stderr.splitlines(keepends=True):
        transcript.say("", line)
    return transcript
