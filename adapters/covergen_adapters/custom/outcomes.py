"""Tells a failed check from a crash by the words of a JUnit entry. In doubt, it is a crash."""

from __future__ import annotations

import re
from collections.abc import Callable

from covergen_core.api import JUnitCase, Outcome

_WRONG_ERROR = re.compile(
    r"to throw .*, but it threw|to be rejected with .* but it was rejected with|exception expected,"
    r" not|Regex pattern did not match|threw unexpected|rejected with unexpected exception"
    r'|Unexpected exception type|expected \w.*, got #<|^AssertionError: ".*" does not match "',
    re.MULTILINE,
)
_ERROR_ESCAPED = re.compile(
    r"not to throw|to not throw|to be resolved.* but it was rejected|Got unwanted (exc|rej)"
    r"|expected no Exception|Error thrown in test|Rejected promise returned|^\s*panic: ",
    re.MULTILINE,
)
_ERROR_CLASS = re.compile(r"[\w.:]*(Error|Exception|Exit|Timeout)\b")
_CHECK = re.compile(r"[\w.:]*(Assert|Expectation|Comparison|Failed\b)|Error: expected|assert\b")
_PLACE = re.compile(r'([^\s("\']+\.\w+)(?::|", line )\d+')


def outcome_of(entry: JUnitCase, is_source: Callable[[str], bool]) -> Outcome:
    """`is_source` says whether a path in a stack trace is that of a source."""
    if entry.status in ("passed", "skipped"):
        return "passed" if entry.status == "passed" else "skipped"
    if _ERROR_ESCAPED.search(entry.message):
        return "crashed"
    if _WRONG_ERROR.search(entry.message):
        return "wrong_error"
    if any(map(is_source, set(_PLACE.findall(entry.message)))):
        return "crashed"
    heads = (entry.type, entry.message.removeprefix("Failed: ").lstrip())
    if any(_CHECK.match(head) for head in heads):
        return "failed"
    is_error = entry.status == "error" or entry.type == "exception"
    return "crashed" if is_error or any(_ERROR_CLASS.match(head) for head in heads) else "failed"
