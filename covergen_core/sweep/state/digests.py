"""Short digests that are the same on every machine."""

from __future__ import annotations

import hashlib

from covergen_core.api import Target
from covergen_core.repo.codebase import Codebase


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def code_digest(repo: Codebase, source: str) -> str:
    """Of a source's own code: tests inside it, blank lines and line endings do not count."""
    document = repo.document(source)
    tests = {at for node in repo.language.test_code(document) for at in document.lines_of(node)}
    lines = enumerate(document.text.split("\n"), 1)
    return digest([text.rstrip() for at, text in lines if at not in tests and text.strip()])


def target_name(target: Target, generator: str | None) -> str:
    return f"{generator} {target.source}:{target.lines.start} {target.symbol}"
