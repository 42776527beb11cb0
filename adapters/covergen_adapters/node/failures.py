"""Tells a failed check from a wrong error and from a crash, by what was thrown and where."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import unquote

from covergen_adapters.node.globs import TEST_SUPPORT
from covergen_core.api import Document, Node, Outcome, Tools, Workspace, ancestors

_FRAME = re.compile(r"^\s*at (?:async )?(?:.*? \()??((?:file://)?/.*?):(\d+):(\d+)\)?$", re.M)
_CHECK_CLASS = re.compile(r"Assert(ion)?Error|ExpectationError|TestingLibraryElementError")
_CHECK_MESSAGE = re.compile(
    r"expect(ed)?\b|assert[.(]|promise resolved|snapshot\b|Received function did not throw", re.I
)
_ERROR_ESCAPED = re.compile(
    r"Received promise rejected instead|promise rejected .* instead of resolving"
    r"|\.not\.toThrow|to not throw|Got unwanted (exc|rej)|assert\.doesNot(Throw|Reject)"
    r"|not to throw|to be fulfilled but",
    re.DOTALL,
)
_NO_ERROR_CAME = re.compile(
    r"did not throw|didn't( throw|$)|resolved .*instead of reject|Missing expected (exc|rej)"
    r"|to throw (an error|\w+)$|but it was fulfilled|But it didn't throw anything",
    re.DOTALL | re.MULTILINE,
)
_EXPECTS_ERROR = re.compile(
    r"\.\s*(rejects\b|toThrow|throws?\s*\(|rejectedWith\b)|be rejected with"
)
_HANDS_OVER = re.compile(r"(return\s+)?done(\.fail)?\(.*\bnew \w*Error\(", re.DOTALL)
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")


@dataclass(frozen=True)
class Failure:
    """An error that ended a case. The fields are those of the JavaScript error."""

    name: str
    message: str
    stack: str
    matcher: bool = False
    """Whether the runner knows that one of its own matchers threw it."""
    operator: str = ""
    """Set by node:assert, such as `rejects`."""

    @property
    def text(self) -> str:
        """The message and the frames, for `CaseResult.message`."""
        frames = (frame[0] for frame in _FRAME.finditer(self.stack))
        named = self.message if self.matcher else f"{self.name}: {self.message}"
        return "\n".join((named, *frames))


class Judge:
    """Judges the failures of one run."""

    def __init__(self, workspace: Workspace, tools: Tools) -> None:
        self._workspace = workspace
        self._tools = tools
        self._documents: dict[str, Document] = {}

    def outcome(self, spec: str, failure: Failure) -> Outcome:
        """`failed`, `wrong_error` or `crashed`, for a case of `spec`."""
        # supertest puts the place of its `.expect` first, and after this rule the place that threw.
        frames = self._frames(failure.stack.partition("\n----\n")[2]) or self._frames(failure.stack)
        in_source = [not self._is_test_code(path, spec) for path, _, _ in frames]
        if in_source and in_source[0] and not failure.matcher:
            return "crashed"
        statement = self._statement(*frames[0]) if frames else ""
        if not _is_check(failure):
            # A test may check by hand, with `throw`. One in a fake is called by the source.
            by_hand = statement.startswith("throw ") and not any(in_source)
            is_handed_over = _HANDS_OVER.match(statement)
            return "failed" if by_hand or is_handed_over else "crashed"
        headline = failure.message[:600]
        # The stack of `assert.rejects` may not reach the spec, but its operator tells.
        if failure.operator in ("throws", "rejects"):
            return "failed" if headline.startswith("Missing expected") else "wrong_error"
        if failure.operator in ("doesNotThrow", "doesNotReject") or _ERROR_ESCAPED.search(headline):
            return "crashed"
        expects_error = _EXPECTS_ERROR.search(statement or headline.partition("\n")[0])
        return "wrong_error" if expects_error and not _NO_ERROR_CAME.search(headline) else "failed"

    def _frames(self, stack: str) -> list[tuple[str, int, int]]:
        """The places in the project's own files, innermost first."""
        frames = []
        for file, line, column in _FRAME.findall(stack):
            reported = unquote(file.removeprefix("file://")) if file.startswith("file:") else file
            path = self._workspace.relative(reported)
            if path and "node_modules" not in path.split("/"):
                frames.append((path, int(line), int(column)))
        return frames

    def _is_test_code(self, path: str, spec: str) -> bool:
        if path in self._workspace.project.sources:
            return False
        return path == spec or self._tools.matches(path, TEST_SUPPORT)

    def _statement(self, path: str, line: int, column: int) -> str:
        """The text of the innermost statement, or function body, at a place."""
        file = self._workspace.root / path
        if not (file.is_file() and re.search(r"\.[cm]?[jt]sx?$", path)):
            return ""
        if path not in self._documents:
            self._documents[path] = self._tools.parse(path, file.read_bytes())
        document = self._documents[path]
        *above, here = document.text.split("\n")[: max(line, 1)]
        node = _node_at(document.root, len("\n".join((*above, here[: column - 1])).encode()))
        for outer in ancestors(node):
            if node.type.endswith(("_statement", "_declaration")) or outer.type in _FUNCTIONS:
                break
            node = outer
        return "" if node.parent is None else document.text_of(node)


def _is_check(failure: Failure) -> bool:
    if failure.matcher or _CHECK_CLASS.search(failure.name):
        return True
    return failure.name == "Error" and _CHECK_MESSAGE.match(failure.message) is not None


def _node_at(node: Node, offset: int) -> Node:
    while inner := next((c for c in node.children if c.start_byte <= offset < c.end_byte), None):
        node = inner
    return node
