"""Tells a failed check from a crash, by where a panic was raised and by what."""

from __future__ import annotations

import re
from collections.abc import Callable

from covergen_adapters.languages.rust.cases import cases_in
from covergen_adapters.languages.rust.errors import made_the_error
from covergen_adapters.languages.rust.items import items_under, test_regions
from covergen_core.api import Document, Outcome, descendants

Reader = Callable[[str], Document | None]
"""Gives the project's file at a path in a panic message, as it was built."""
Test = Callable[[Document], bool]
"""Says whether a whole file is test code."""

_PANIC = re.compile(
    r"^thread '(?P<thread>[^\n]*?)'(?: \(\d+\))? panicked at (?:'(?P<old>.*?)', )?"
    r"(?P<file>[^\n]+?):(?P<line>\d+):(?P<column>\d+):?\n(?P<message>[^\n]*)",
    re.MULTILINE | re.DOTALL,
)
_CHECKING_CRATES = re.compile(
    r"/(insta|expect[-_]test|assert\w*|pretty_assertions|similar-asserts|predicates|snapbox|trycmd"
    r"|mock\w*|wiremock|httpmock|proptest|quickcheck|googletest|spec\w+|claims?)-\d[^/]*/"
)
_UNMET_EXPECTATION = re.compile(
    r"No matching expectation found|: Expectation\(.*\) (called|should not)|^Unexpected \w+"
)
_THREAD = re.compile(r"^thread '.*?'(?: \(\d+\))? panicked at (.*)\n", re.MULTILINE)
_COMPARED = re.compile(r"\n +left: (.*)\n +right: ")
_BACKTRACE_HINT = re.compile(r"note: run with `RUST_BACKTRACE.*\n?")
_UNWRAPPED = re.compile(r"called `\w+::unwrap\(\)`")
_CALLED = re.compile(r"(?:\w*::)*(\w+)\s*(!?)")


def outcome_of(test: str, note: str, output: str, read: Reader, is_for_tests: Test) -> Outcome:
    """How a test failed. `note` is libtest's own word on a `should_panic` test."""
    if "did not panic as expected" in note:
        return "failed"
    if "panic did not contain expected string" in note or "expected panic with string" in note:
        return "wrong_error"
    panics = list(_PANIC.finditer(output))
    if not panics:  # It returned an `Err`.
        return "crashed"
    last = next((panic for panic in reversed(panics) if panic["thread"] == test), panics[-1])
    # A property test, or a joined thread, passes on an earlier panic.
    passed_on = "Any { .. }" in last["message"] or last["message"].startswith(
        ("Test failed", "[quickcheck]", "a scoped thread panicked")
    )
    if passed_on and panics[0] is not last:
        last = panics[0]
    return "failed" if _is_check(last, read, is_for_tests) else "crashed"


def returned_its_own_error(output: str, name: str, spec: Document | None) -> bool:
    """Whether a test's `Err` or exit code is its own, and did not come up from the source."""
    if spec is None or _PANIC.search(output):
        return False
    spans = [range(case.start, case.end) for case in cases_in(spec) if case.is_reported_as(name)]
    items = [item for _, item in items_under(spec, spec.root)]
    tests = [i.node for i in items if i.is_case and any(i.node.start_byte in at for at in spans)]
    written = tests or [i.node for i in items if i.kind == "macro_definition"]
    if "Error: " not in output:
        return any("ExitCode::FAILURE" in spec.code_of(node) for node in written)
    if tests:
        return any(made_the_error(spec, test, output[output.index("Error: ") :]) for test in tests)
    # A macro wrote the test, so there are only its tokens to go by.
    tokens = {spec.text_of(t) for node in written for t in descendants(node) if not t.children}
    return "?" not in tokens and not tokens.isdisjoint(("Err", "bail", "ensure"))


def message_of(note: str, output: str) -> str:
    """The cause on the first line, and whatever the test printed before it at the end."""
    output = _BACKTRACE_HINT.sub("", output)
    start = max((found.start() for found in _THREAD.finditer(output)), default=0)
    cause = _THREAD.sub(r"panicked at \1 ", output[start:])
    cause = _COMPARED.sub(r"; left: \1, right: ", cause)
    return "\n".join(part.strip() for part in (note, cause, output[:start]) if part.strip())


def _is_check(panic: re.Match[str], read: Reader, is_for_tests: Test) -> bool:
    message = panic["old"] or panic["message"]
    if _UNMET_EXPECTATION.search(message):
        in_source = message.startswith("Unexpected") and not panic["file"].startswith("/rustc/")
        if not in_source:
            return True
    document = read(panic["file"])
    if document is None:
        return bool(_CHECKING_CRATES.search(panic["file"])) and not _UNWRAPPED.search(message)
    line, lines = int(panic["line"]), document.text.split("\n")
    regions = [document.root] if is_for_tests(document) else test_regions(document)
    if not any(line in document.lines_of(region) for region in regions):
        return False
    # Columns count a tab as four.
    called = _CALLED.match(lines[line - 1].replace("\t", "    "), int(panic["column"]) - 1)
    if called is None or _UNWRAPPED.search(message):
        return False
    if called[2]:
        return not message.startswith(("attempt to ", "index out of bounds"))
    helpers = {
        item.name
        for _, item in items_under(document, document.root)
        if "track_caller" in item.attributes
        and any(region.start_byte <= item.node.start_byte < region.end_byte for region in regions)
    }
    name = called[1]
    return name in ("unwrap_err", "expect_err", *helpers) or name.startswith("assert")
