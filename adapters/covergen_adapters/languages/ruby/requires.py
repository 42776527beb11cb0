"""Keeps a spec's `require` lines in step with its code."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from covergen_adapters.languages.ruby.nodes import line_span, method_name, parts
from covergen_core.api import Document, Edit, Node

_FEATURE = re.compile(r"""require(?:_relative)?[ (]+["']([^"']+?)(?:\.rb)?["']""")
# These add nothing to other classes, so a spec that does not name them does not need them.
_TEST_TOOLS = {
    "fileutils": r"\bFileUtils\.",
    "ostruct": r"\bOpenStruct\b",
    "stringio": r"\bStringIO\b",
    "tempfile": r"\bTempfile\b",
    "tmpdir": r"\bDir\.(mktmpdir|tmpdir)\b",
}
_STANDARD = {
    **_TEST_TOOLS,
    "bigdecimal": r"\bBigDecimal\(",
    "date": r"(?<![:\w])Date(Time)?\.",
    "json": r"(?<![:\w])JSON\.",
    "logger": r"(?<![:\w])Logger\.new\b",
    "pathname": r"(?<![:\w])Pathname[.(]",
    "securerandom": r"\bSecureRandom\.",
    "set": r"(?<![:\w])Set(\.new\b|\[)",
    "time": r"(?<![:\w])Time\.(parse|iso8601|strptime)\b",
    "yaml": r"(?<![:\w])YAML\.",
}


def is_require(document: Document, node: Node) -> bool:
    return method_name(document, node) in ("require", "require_relative")


def requires(document: Document) -> list[Node]:
    return [node for node in parts(document.root) if is_require(document, node)]


def with_requires(document: Document, lines: Iterable[str]) -> str:
    """The file with those of these lines that load something it does not load yet."""
    present = requires(document)
    loaded = [_feature(document.path, document.text_of(node)) for node in present]
    added = ""
    for line in lines:
        feature = _feature(document.path, line)
        if not any(_is_same(feature, other) for other in loaded):
            loaded.append(feature)
            added += f"{line}\n"
    if not added:
        return document.text
    if present:
        offset = line_span(document, present[-1])[1]
        added = added if document.data[:offset].endswith(b"\n") else f"\n{added}"
    elif code := parts(document.root):
        offset, added = line_span(document, code[0])[0], f"{added}\n"
    else:
        offset = len(document.data)
    return document.edited([Edit(offset, offset, added)])


def missing_standard(document: Document) -> list[str]:
    quote = "'" if document.text.count("'") > document.text.count('"') else '"'
    return [f"require {quote}{name}{quote}" for name in sorted(_used(document))]


def unused_requires(
    document: Document, *, before: Document | None = None, also_read: Document | None = None
) -> list[Node]:
    """The test tools that the file loads and never names; with `before`, those it named then."""
    unused = set(_TEST_TOOLS) - _used(document) - (_used(also_read) if also_read else set())
    if before is not None:
        unused &= _used(before)
    return [n for n in requires(document) if _feature(document.path, document.text_of(n)) in unused]


def required_file(line: str, spec: str, load_path: str) -> str:
    """The file that a line of `spec` loads, if it is in that folder of the load path."""
    feature = _feature(spec, line)
    return posixpath.normpath(posixpath.join(f"/{load_path}", f"{feature}.rb")).lstrip("/")


def _used(document: Document) -> set[str]:
    code = bytearray(document.data)
    for match in document.matches("[(comment) (string_content) (heredoc_content)] @text"):
        text = match["text"]
        code[text.start_byte : text.end_byte] = b" " * (text.end_byte - text.start_byte)
    return {name for name, use in _STANDARD.items() if re.search(use.encode(), code)}


def _feature(spec: str, line: str) -> str:
    found = _FEATURE.match(line)
    if found is None:
        return line
    if line.startswith("require_relative"):
        return posixpath.normpath(posixpath.join("/", posixpath.dirname(spec), found[1]))
    return found[1]


def _is_same(one: str, other: str) -> bool:
    """A path from the root is the same as a feature that the load path resolves to it."""
    return one == other or any(
        path.startswith("/") and path.endswith((f"/lib/{name}", f"/spec/{name}", f"/test/{name}"))
        for path, name in ((one, other), (other, one))
    )
