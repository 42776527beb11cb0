"""The cases of a spec: Test, Fuzz and Example functions, testify's methods and Ginkgo's specs.

Subtests and table rows are results of their function, since they may build on each other.
"""

from __future__ import annotations

import re

from covergen_adapters.languages.go import ginkgo
from covergen_adapters.languages.go.tree import field, parameters, receiver_type, with_comments
from covergen_core.api import Case, Document, Node

_OUTPUT = re.compile(r"(//|/\*)\s*(unordered )?output:", re.IGNORECASE)
_RUNS_SUITE = r"""
((call_expression function: (_) @_callee arguments: (argument_list (identifier) (_) @_suite))
  (#eq? @_callee "suite.Run")
  (#not-match? @_suite "^(func\\b|//|/\\*)"))
"""


def cases_of(document: Document) -> list[Case]:
    found = [ginkgo.case_of(document, spec) for spec in ginkgo.specs_of(document)]
    for node in document.root.named_children:
        if titles := titles_of(document, node):
            start, end = with_comments(document, node)
            pattern = re.escape(" > ".join(titles)) + "( > .*)?"
            lines = document.lines_of(node)
            found.append(Case(titles=titles, lines=lines, start=start, end=end, pattern=pattern))
    return sorted(found, key=lambda case: case.start)


def titles_of(document: Document, node: Node) -> tuple[str, ...]:
    """Empty for a declaration that is no case."""
    if node.type not in ("function_declaration", "method_declaration"):
        return ()
    name = field(document, node, "name")
    takes = [kind for _, kind in parameters(document, node.child_by_field_name("parameters"))]
    if node.type == "method_declaration":
        in_suite = name.startswith("Test") and not takes and not field(document, node, "result")
        return (receiver_type(document, node), name) if in_suite else ()
    prefix = re.match(r"(Test|Fuzz|Example)(?![a-z])", name)
    if prefix is None or runs_suite(document, node) or ginkgo.starts_specs(document, node):
        return ()
    if prefix[1] == "Example":
        # Without an output comment, an example is compiled and never run.
        return (name,) if _OUTPUT.search(document.text_of(node)) else ()
    return (name,) if len(takes) == 1 and not takes[0].endswith("M") else ()


def runs_suite(document: Document, node: Node) -> bool:
    """Whether this is the Test function that hands a suite to testify."""
    return (
        node.type == "function_declaration"
        and field(document, node, "name").startswith("Test")
        and b"testify/suite" in document.data
        and bool(document.matches(_RUNS_SUITE, node))
    )


def sets_up_suite(document: Document) -> bool:
    """Whether the file starts the tests of others in its package, or runs code around them."""
    functions = (n for n in document.root.named_children if n.type == "function_declaration")
    return ginkgo.sets_up_suite(document) or any(
        field(document, node, "name") == "TestMain" for node in functions
    )
