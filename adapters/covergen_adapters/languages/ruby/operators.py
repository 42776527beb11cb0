"""Operators that change a decision or a computation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from covergen_adapters.languages.ruby.flow import SEQUENCES, runs_later, use_of
from covergen_adapters.languages.ruby.nodes import method_name
from covergen_adapters.languages.ruby.outputs import OUTPUT_OPERATORS, RAISES, examples
from covergen_core.api import Change, Document, Match, Operator, ancestors

_OPERATOR = "[(binary operator: _ @token) (operator_assignment operator: _ @token)]"
_OPPOSITES = (
    *(("any?", "none?"), ("all?", "any?"), ("min", "max"), ("min_by", "max_by")),
    *(("select", "reject"), ("first", "last"), ("upcase", "downcase"), ("floor", "ceil")),
    *(("even?", "odd?"), ("positive?", "negative?"), ("start_with?", "end_with?")),
)


def _swap(swaps: Mapping[str, str]) -> Callable[[Document, Match], Iterator[Change]]:
    def rewrite(document: Document, match: Match) -> Iterator[Change]:
        if other := swaps.get(document.text_of(match["token"])):
            yield Change(match["token"], other)

    return rewrite


def _both_ways(*pairs: tuple[str, str]) -> dict[str, str]:
    return {second: first for first, second in pairs} | dict(pairs)


def _negated(document: Document, match: Match) -> Iterator[Change]:
    yield Change(match["condition"], f"!({document.text_of(match['condition'])})")


def _number(document: Document, match: Match) -> Iterator[Change]:
    text = document.text_of(match["number"])
    if match["number"].type == "float":
        yield Change(match["number"], repr(float(text) * 2 or 1.0).replace("inf", "1.0"))
    elif not (text.startswith("0") and text[1:2].lower() in tuple("0123456789_d")):
        yield Change(match["number"], str(int(text, 0) + 1))


def _string(document: Document, match: Match) -> Iterator[Change]:
    """An error's text belongs to `error_message`."""
    content = match["content"]
    if not any(method_name(document, outer) in RAISES for outer in ancestors(content)):
        yield Change(content, f"XX{document.text_of(content)}")


def _removed(document: Document, match: Match) -> Iterator[Change]:
    node = match["statement"]
    holder = node.parent.type if node.parent else ""
    if holder not in (*SEQUENCES, "if_modifier", "unless_modifier") or not runs_later(node):
        return
    text = document.text_of(node)
    if node.type == "binary" and document.text_of(node.child_by_field_name("operator")) != "<<":
        return
    if node.type == "assignment" and node.children[0].type in (
        "identifier",
        "left_assignment_list",
    ):
        return
    if use_of(document, node) != "used":
        # Kept but never run, so that its lines, heredocs and local variables stay.
        yield Change(node, f"(({text}) if false)", shown="nil")


OPERATORS = (
    Operator(
        name="boundary",
        query=f"{_OPERATOR} (range operator: _ @token)",
        rewrite=_swap(_both_ways(("<", "<="), (">", ">="), ("..", "..."))),
        examples=examples(("a < 1", "a <= 1"), ("(1..a).sum", "(1...a).sum")),
    ),
    Operator(
        name="comparison",
        query=_OPERATOR,
        rewrite=_swap(_both_ways(("==", "!="), ("=~", "!~"), ("<", ">="), (">", "<="))),
        examples=examples(("a == 1", "a != 1"), ("a =~ /x/", "a !~ /x/")),
    ),
    Operator(
        name="arithmetic",
        query=_OPERATOR,
        rewrite=_swap(
            _both_ways(("+", "-"), ("*", "/"), ("+=", "-="), ("*=", "/=")) | {"%": "*", "**": "*"}
        ),
        examples=examples(("a + 1", "a - 1"), ("a *= 2", "a /= 2")),
    ),
    Operator(
        name="logical",
        query=_OPERATOR,
        rewrite=_swap(_both_ways(("&&", "||"), ("and", "or"), ("||=", "&&="))),
        examples=examples(("a && b", "a || b"), ("@a ||= a", "@a &&= a")),
    ),
    Operator(
        name="boolean",
        query="[(true) (false)] @token",
        rewrite=_swap(_both_ways(("true", "false"))),
        examples=examples(("b = true\n  b", "b = false\n  b")),
    ),
    Operator(
        name="negated_condition",
        query="""
            [(if condition: (_) @condition) (elsif condition: (_) @condition)
             (if_modifier condition: (_) @condition) (conditional condition: (_) @condition)
             (while condition: (_) @condition) (until condition: (_) @condition)]
        """,
        rewrite=_negated,
        examples=examples(("b if a", "b if !(a)")),
    ),
    Operator(
        name="unless",
        query='[(unless "unless" @token) (unless_modifier "unless" @token)]',
        rewrite=_swap({"unless": "if"}),
        examples=examples(("b unless a", "b if a")),
    ),
    Operator(
        name="safe_navigation",
        query='(call operator: "&." @token)',
        rewrite=_swap({"&.": "."}),
        examples=examples(("a&.size", "a.size")),
    ),
    Operator(
        name="opposite_method",
        query="(call receiver: (_) method: (identifier) @token)",
        rewrite=_swap(_both_ways(*_OPPOSITES)),
        examples=examples(("a.min", "a.max"), ("a.select(&:odd?)", "a.reject(&:odd?)")),
    ),
    Operator(
        name="number",
        query="[(integer) (float)] @number",
        rewrite=_number,
        examples=examples(("a * 1_000", "a * 1001"), ("a * 0.5", "a * 1.0")),
    ),
    Operator(
        name="string",
        query="(string . (string_content) @content)",
        rewrite=_string,
        examples=examples(('a == "on"', 'a == "XXon"')),
    ),
    Operator(
        name="removed_statement",
        query="[(call) (yield) (assignment) (operator_assignment) (binary)] @statement",
        rewrite=_removed,
        examples=examples(("save(a)\n  a", "nil\n  a")),
    ),
    *OUTPUT_OPERATORS,
)
