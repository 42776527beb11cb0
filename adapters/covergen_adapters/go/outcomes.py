"""Tells a failed check from a crash, and runs the cases that a crash cut off."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from covergen_adapters.go.naming import Package
from covergen_adapters.go.transcript import Test, Transcript
from covergen_adapters.languages.go.project.modules import folder_of
from covergen_adapters.languages.go.support import TRIPPED
from covergen_core.api import CaseResult, Outcome, RunRequest, RunResult

Rerun = Callable[[Sequence[str]], Transcript]
"""Runs the package again, less these tests."""

_MOST_RERUNS = 25
_MOST_CHARACTERS = 4000
_PANIC = re.compile(r"^(panic: |fatal error: |runtime: goroutine stack)", re.MULTILINE)
_TIMED_OUT = re.compile(r"^(panic: test timed out after|\*\*\* Test killed)", re.MULTILINE)
_MOCK_REFUSED = re.compile(r"(panic|panicked): \s*(mock: |assert: mock: )")
_RECOVERED = re.compile(r"test panicked: |should not panic|race detected during execution")
_OTHER_ERROR = re.compile(
    r'Error message not equal|Error ".*" does not contain|should panic with (value|error message)'
    r"|(Target error should be in err|Should be in error) chain:.*?in chain: *[^\s]",
    re.DOTALL,
)


def package_result(
    package: Package, request: RunRequest, transcript: Transcript, rerun: Rerun
) -> RunResult:
    """A panic ends the process, and takes its coverage and its later cases with it."""
    first = transcript
    if first.build_error:
        return RunResult(
            exit_code=1,
            broken=_broken(package, request, first.build_error),
            output=first.build_error,
        )
    cases: dict[str, CaseResult] = {}
    left_out: dict[str, None] = {}
    for _ in range(_MOST_RERUNS):
        results = dict(_results(package, transcript))
        cases |= {test: result for test, result in results.items() if test not in cases}
        culprits = _culprits(transcript)
        if not culprits or TRIPPED in transcript.text or _TIMED_OUT.search(transcript.text):
            break
        done = culprits if request.measure else results
        skipped = dict.fromkeys(map(package.case_test, done))
        if skipped.keys() <= left_out.keys():
            break
        left_out |= skipped
        if request.selection and left_out.keys() >= set(package.tests(request.selection)):
            break
        transcript = rerun(list(left_out))
    if request.mutant and not first.failed:
        # A TestMain that exits 0 hides every failure from those who run the tests.
        cases = {test: replace(result, outcome="passed") for test, result in cases.items()}
    timed_out = _TIMED_OUT.search(transcript.text) is not None
    died_loading = first.failed and not first.tests and not timed_out
    return RunResult(
        exit_code=int(first.failed),
        cases=tuple(cases.values()),
        broken=_broken(package, request, first.text) if died_loading else {},
        output=first.text,
        timed_out=timed_out,
    )


def combined(results: Sequence[RunResult]) -> RunResult:
    return RunResult(
        exit_code=max((result.exit_code for result in results), default=0),
        cases=tuple(case for result in results for case in result.cases),
        broken={spec: error for result in results for spec, error in result.broken.items()},
        output="".join(result.output for result in results),
        timed_out=any(result.timed_out for result in results),
    )


def _broken(package: Package, request: RunRequest, error: str) -> dict[str, str]:
    """A package's specs are compiled together, so none of them ran."""
    chosen = [s.spec for s in request.selection if folder_of(s.spec) == package.folder]
    return dict.fromkeys(chosen or package.specs or [package.folder], error[:_MOST_CHARACTERS])


def _culprits(transcript: Transcript) -> list[str]:
    """The innermost tests that were under way when the process died."""
    if transcript.finished and all(test.ended for test in transcript.tests.values()):
        return []
    running = [name for name, test in transcript.tests.items() if test.state in ("run", "cont")]
    panicked = _panicked(transcript.text)
    innermost = [name for name in running if not any(o.startswith(f"{name}/") for o in running)]
    return [panicked] if panicked else innermost


def _panicked(text: str) -> str | None:
    """The testing package reports a test that panics as failed, then its parents, and dies."""
    panic = _PANIC.search(text)
    if panic is None or "testing.tRunner.func1" not in text[panic.start() :]:
        return None
    failed: list[str] = re.findall(r"--- FAIL: (\S+)", text[: panic.start()])
    name = failed.pop() if failed else None
    is_subtest = "testing.(*T).Run in goroutine 1\n" not in text
    while is_subtest and failed and failed[-1].startswith(f"{name}/"):
        name = failed.pop()
    return name


def _results(package: Package, transcript: Transcript) -> Iterator[tuple[str, CaseResult]]:
    text, culprits = transcript.text, _culprits(transcript)
    if _TIMED_OUT.search(text):
        culprits = []
    panic = _PANIC.search(text)
    death = text[panic.start() :] if panic else f"The process exited.\n{text[-1000:]}"
    troubled = [name for name, test in transcript.tests.items() if test.state == "fail"] + culprits
    parents = {name[: cut.start()] for name in troubled for cut in re.finditer("/", name)}
    for number, result in enumerate(transcript.ginkgo or ()):
        yield f"{next(iter(package.ginkgo_runners), 'Ginkgo')}/{number}", result
    for name, test in transcript.tests.items():
        if name in parents or (package.is_suite(name) and name not in troubled):
            continue
        if name in package.ginkgo_runners and transcript.ginkgo is not None:
            continue
        if name in culprits:
            outcome: Outcome = "failed" if _MOCK_REFUSED.match(death) else "crashed"
            message = death
        elif test.ended:
            outcome, message = _outcome(test), "".join(test.output)
        else:
            continue
        spec, title = package.reported(name)
        message = "" if outcome == "passed" else message.strip()[:_MOST_CHARACTERS]
        yield (
            name,
            CaseResult(
                spec=spec, name=title, outcome=outcome, message=message, seconds=test.seconds
            ),
        )


def _outcome(test: Test) -> Outcome:
    if test.state != "fail":
        return "passed" if test.state == "pass" else "skipped"
    said = "".join(test.output)
    if _RECOVERED.search(said) and not _MOCK_REFUSED.search(said):
        return "crashed"
    checks = said.split("Error Trace:")[1:]
    return "wrong_error" if checks and all(map(_OTHER_ERROR.search, checks)) else "failed"
