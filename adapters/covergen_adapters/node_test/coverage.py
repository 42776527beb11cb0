"""Node's lcov report, with the lines of transpiled sources put right."""

from __future__ import annotations

import re

from covergen_adapters.node.v8 import v8_records
from covergen_adapters.node_test.settings import listed
from covergen_core.api import RunRequest, Tools, Workspace

LCOV = "lcov.info"
COUNTS = "v8"
_RECORD = re.compile(r"^SF:(.*)\n(?:.*\n)*?end_of_record$", re.M)


def lcov_of(workspace: Workspace, request: RunRequest, tools: Tools) -> str | None:
    if not (report := request.out / LCOV).is_file():
        return None
    text = report.read_text(encoding="utf-8", errors="replace")
    records = {record[1]: record[0] for record in _RECORD.finditer(text)}
    records |= v8_records(workspace, request, request.out / COUNTS, only_mapped=True)
    include = listed(workspace.project, "coverage_include")
    kept = (text for path, text in records.items() if not include or tools.matches(path, include))
    return "".join(f"{record}\n" for record in kept)
