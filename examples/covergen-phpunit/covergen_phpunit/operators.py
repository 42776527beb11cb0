"""The bugs to plant in PHP."""

from collections.abc import Iterator

from covergen_core.api import Change, Document, Match, Operator, rewriting, swapping

_BINARY = "(binary_expression operator: _ @target)"
_THROWN = "(throw_expression (object_creation_expression {}))"
# Types need not be declared, so a result is changed at run time. A number never becomes zero.
_ANOTHER = (
    "if (is_bool($v)) return !$v; if (is_string($v)) return $v . '!'; "
    "if (is_scalar($v)) return $v < 0 ? $v - 1 : $v + 1; "
    "if (is_array($v) && $v) $v[] = end($v);"
)
_TRIPWIRE = r"if (is_scalar($v) || (is_array($v) && $v)) throw new \Error('changed');"


def _another_result(document: Document, match: Match) -> Iterator[Change]:
    value = match["value"]
    text = document.text_of(value)
    if value.type not in ("null", "object_creation_expression") and text != "$this":
        changed, tripwire = (
            f"(static function ($v) {{ {body} return $v; }})({text})"
            for body in (_ANOTHER, _TRIPWIRE)
        )
        yield Change(value, changed, "output", tripwire=tripwire, shown=f"changed({text})")


def _example(before: str, after: str) -> tuple[str, str]:
    return f"<?php function f() {{ {before} }}", f"<?php function f() {{ {after} }}"


OPERATORS = (
    swapping(
        "boundary",
        _BINARY,
        {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
        example=_example("g($a < $b);", "g($a <= $b);"),
    ),
    swapping(
        "comparison",
        _BINARY,
        {"==": "!=", "!=": "==", "===": "!==", "!==": "==="},
        example=_example("g($a === $b);", "g($a !== $b);"),
    ),
    swapping(
        "arithmetic",
        _BINARY,
        {"+": "-", "-": "+", "*": "/", "/": "*", "%": "*"},
        example=_example("g($a + $b);", "g($a - $b);"),
    ),
    swapping(
        "logical",
        _BINARY,
        {"&&": "||", "||": "&&", "and": "or", "or": "and"},
        example=_example("g($a && $b);", "g($a || $b);"),
    ),
    swapping(
        "boolean",
        "(boolean) @target",
        {"true": "false", "false": "true", "TRUE": "FALSE", "FALSE": "TRUE"},
        example=_example("g(true);", "g(false);"),
    ),
    rewriting(
        "negated_condition",
        "(if_statement condition: (_ (_) @target))(else_if_clause condition: (_ (_) @target))"
        "(conditional_expression condition: (_) @target body: (_))",
        "!(@target)",
        example=_example("if ($a) g();", "if (!($a)) g();"),
    ),
    rewriting(
        "number",
        "[(integer) (float)] @target",
        "(@target + 1)",
        example=_example("g(2);", "g((2 + 1));"),
    ),
    rewriting(
        "string",
        "[(string) (encapsed_string)] @target",
        "(@target . '!')",
        example=_example("g('a');", "g(('a' . '!'));"),
    ),
    rewriting(
        "removed_statement",
        "(compound_statement (expression_statement"
        " [(function_call_expression) (member_call_expression) (scoped_call_expression)]) @target)",
        ";",
        role="output",
        example=_example("g();", ";"),
    ),
    Operator(
        name="return_value",
        query="(return_statement (expression) @value)",
        rewrite=_another_result,
        examples=(_example("return $a;", "return changed($a);"),),
    ),
    rewriting(
        "error_message",
        _THROWN.format("(arguments . (argument . [(string) (encapsed_string)] @target))"),
        "'another message'",
        role="error",
        example=_example("throw new E('a');", "throw new E('another message');"),
    ),
    rewriting(
        "error_class",
        "("
        + _THROWN.format("[(name) (qualified_name)] @target")
        + ' (#not-match? @target "^.?Exception$"))',
        r"\Exception",
        role="error",
        example=_example("throw new E();", r"throw new \Exception();"),
    ),
)
