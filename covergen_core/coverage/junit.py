"""JUnit XML, as test runners write it."""

from __future__ import annotations

import logging
import math
import re
from pathlib import Path

from covergen_core.api import JUnitCase
from covergen_core.coverage.markup import Element, parse_xml, plain_xml
from covergen_core.coverage.text import as_text

log = logging.getLogger(__name__)

# Runners copy colour codes and other controls from a test's output, though XML forbids them.
_FORBIDDEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcefBCEF]|1[\da-fA-F]));"
)


def read_junit(path: Path) -> list[JUnitCase]:
    """The cases in the order of the file. A report that is missing or cut off has none."""
    try:
        with path.open("rb") as stream, as_text(stream) as text:
            root = parse_xml(plain_xml(_FORBIDDEN.sub("\ufffd", text.read())), long_texts=True)
    except (OSError, ValueError) as error:
        log.debug("No cases were read from %s: %s", path, error)
        return []
    return [_case(element) for element in root.iter("{*}testcase")]


def _case(element: Element) -> JUnitCase:
    suites = list(element.iterancestors("{*}testsuite"))
    flaky = next(element.iterchildren("{*}flakyFailure", "{*}flakyError"), None)
    status, detail = "passed", flaky
    for kind in ("skipped", "error", "failure"):  # A failure outranks an error in its clean-up.
        if (found := element.find(f"{{*}}{kind}")) is not None:
            status, detail = kind, found
    said = () if detail is None else (detail.get("message"), "".join(detail.itertext()).strip())
    line = element.get("line", "")
    return JUnitCase(
        name=element.get("name", ""),
        classname=element.get("classname", ""),
        suites=tuple(suite.get("name", "") for suite in reversed(suites)),
        file=next((file for holder in (element, *suites) if (file := holder.get("file"))), ""),
        line=int(line) if re.fullmatch(r"[0-9]{1,9}", line) else None,
        seconds=_seconds(element.get("time", "")),
        status=status,
        type="" if detail is None else detail.get("type", ""),
        message="\n".join(filter(None, said)),
        retried=flaky is not None and status == "passed",
    )


def _seconds(text: str) -> float:
    try:
        seconds = float(text.replace(",", "" if "." in text else "."))
    except ValueError:
        return 0.0
    return seconds if math.isfinite(seconds) else 0.0
