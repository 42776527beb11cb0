"""Operators that change a decision or a computation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from covergen_adapters.languages.ruby.flow import SEQUENCES, runs_later, use_of
from covergen_adapters.languages.ruby.nodes import method_name
from covergen_adapters.languages.ruby.outputs import OUTPUT_OPERATORS, RAISES, examples
from covergen_core.api import Change, Document, Match, Operator, ancestors, rewriting, swapping

_OPERATOR = "[(binary operator: _ @target) (operator_assignment operator: _ @target)]"
_OPPOSITES = (
    *(("any?", "none?"), ("all?", "any?"), ("min", "max"), ("min_by", "max_by")),
    *(("select", "reject"), ("first", "last"), ("upcase", "downcase"), ("floor", "ceil")),
    *(("even?", "odd?"), ("positive?", "negative?"), ("start_with?", "end_with?")),
)


def _swap(name: str, query: str, swaps: Mapping[str, str], *pairs: tuple[str, str]) -> Operator:
    first, *rest = examples(*pairs)
    return swapping(name, query, swaps, example=first, more_examples=rest)


def _both_ways(*pairs: tuple[str, str]) -> dict[str, str]:
    return {second: first for first, second in pairs} | dict(pairs)


def _number(document: Document, match: Match) -> Iterator[Change]:
    text = document.text_of(match["number"])
    if match["number"].type == "float":
        yield Change(match["number"], repr(float(text) * 2 or 1.0).replace("inf", "1.0"))
    elif not (text.startswith("0") and text[1:2].lower() in tuple("0123456789_d")):
        yield Change(match["number"], str(int(text, 0) + 1))


def _unless_raised(document: Document, change: Change) -> Change | None:
    """An error's text belongs to `error_message`."""
    raised = any(method_name(document, outer) in RAISES for outer in ancestors(change.node))
    return None if raised else change


def _removed(document: Document, match: Match) -> Iterator[Change]:
    node = match["statement"]
    holder = next((a.type for a in ancestors(node) if a.type != "parenthesized_statements"), "")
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
    _swap(
        "boundary",
        f"{_OPERATOR} (range operator: _ @target)",
        _both_ways(("<", "<="), (">", ">="), ("..", "...")),
        ("a < 1", "a <= 1"),
        ("(1..a).sum", "(1...a).sum"),
    ),
    _swap(
        "comparison",
        _OPERATOR,
        _both_ways(("==", "!="), ("=~", "!~"), ("<", ">="), (">", "<=")),
        ("a == 1", "a != 1"),
        ("a =~ /x/", "a !~ /x/"),
    ),
    _swap(
        "arithmetic",
        _OPERATOR,
        _both_ways(("+", "-"), ("*", "/"), ("+=", "-="), ("*=", "/=")) | {"%": "*", "**": "*"},
        ("a + 1", "a - 1"),
        ("a *= 2", "a /= 2"),
    ),
    _swap(
        "logical",
        _OPERATOR,
        _both_ways(("&&", "||"), ("and", "or"), ("||=", "&&=")),
        ("a && b", "a || b"),
        ("@a ||= a", "@a &&= a"),
    ),
    _swap(
        "boolean",
        "[(true) (false)] @target",
        _both_ways(("true", "false")),
        ("b = true\n  b", "b = false\n  b"),
    ),
    rewriting(
        "negated_condition",
        """
            [(if condition: (_) @target) (elsif condition: (_) @target)
             (if_modifier condition: (_) @target) (conditional condition: (_) @target)
             (while condition: (_) @target) (until condition: (_) @target)]
        """,
        "!(@target)",
        example=examples(("b if a", "b if !(a)"))[0],
    ),
    _swap(
        "unless",
        '[(unless "unless" @target) (unless_modifier "unless" @target)]',
        {"unless": "if"},
        ("b unless a", "b if a"),
    ),
    _swap("safe_navigation", '(call operator: "&." @target)', {"&.": "."}, ("a&.size", "a.size")),
    _swap(
        "opposite_method",
        "(call receiver: (_) method: (identifier) @target)",
        _both_ways(*_OPPOSITES),
        ("a.min", "a.max"),
        ("a.select(&:odd?)", "a.reject(&:odd?)"),
    ),
    Operator(
        name="number",
        query="[(integer) (float)] @number",
        rewrite=_number,
        examples=examples(("a * 1_000", "a * 1001"), ("a * 0.5", "a * 1.0")),
    ),
    rewriting(
        "string",
        "(string . (string_content) @target)",
        "XX@target",
        refine=_unless_raised,
        example=examples(('a == "on"', 'a == "XXon"'))[0],
    ),
    Operator(
        name="removed_statement",
        query="[(call) (yield) (assignment) (operator_assignment) (binary)] @statement",
        rewrite=_removed,
        examples=examples(("save(a)\n  a", "nil\n  a")),
    ),
    *OUTPUT_OPERATORS,
)
