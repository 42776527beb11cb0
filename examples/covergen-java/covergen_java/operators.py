"""The bugs to plant in Java. Each keeps its expression's type, so that it nearly always builds."""

from collections.abc import Iterator

from covergen_core.api import Change, Document, Match, Operator, ancestors, rewriting, swapping

_BINARY = "(binary_expression operator: _ @target)"
_THROWN = "(throw_statement (object_creation_expression {}))"
_ANOTHER_VALUE = {
    **dict.fromkeys(["int", "long", "float", "double"], "({}) + 1"),
    **dict.fromkeys(["Integer", "Long", "Float", "Double"], "({}) + 1"),
    **dict.fromkeys(["boolean", "Boolean"], "!({})"),
    **{kind: f"({kind}) (({{}}) + 1)" for kind in ("byte", "short", "char")},
    "String": '({}) + "!"',
    "BigDecimal": "({}).add(java.math.BigDecimal.ONE)",
    "BigInteger": "({}).add(java.math.BigInteger.ONE)",
}


def _another_result(document: Document, match: Match) -> Iterator[Change]:
    value = match["value"]
    owners = (n for n in ancestors(value) if n.type in ("method_declaration", "lambda_expression"))
    owner = next(owners, None)
    declared = document.text_of(owner.child_by_field_name("type")) if owner else ""
    if declared in _ANOTHER_VALUE and value.type != "null_literal":
        yield Change(value, _ANOTHER_VALUE[declared].format(document.text_of(value)), "output")


def _example(before: str, after: str) -> tuple[str, str]:
    return f"class A {{ int f() {{ {before} }} }}", f"class A {{ int f() {{ {after} }} }}"


OPERATORS = (
    swapping(
        "boundary",
        _BINARY,
        {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
        example=_example("g(a < b);", "g(a <= b);"),
    ),
    swapping(
        "comparison",
        _BINARY,
        {"==": "!=", "!=": "=="},
        example=_example("g(a == b);", "g(a != b);"),
    ),
    swapping(
        "arithmetic",
        # Without its types, `+` is known to be arithmetic only where it is beside a number.
        '(binary_expression operator: ["-" "*" "/" "%"] @target)'
        "(binary_expression (identifier) operator: _ @target (decimal_integer_literal))",
        {"+": "-", "-": "+", "*": "/", "/": "*", "%": "*"},
        example=_example("g(a + 1);", "g(a - 1);"),
    ),
    swapping(
        "logical",
        _BINARY,
        {"&&": "||", "||": "&&"},
        example=_example("g(a && b);", "g(a || b);"),
    ),
    swapping(
        "boolean",
        "[(true) (false)] @target",
        {"true": "false", "false": "true"},
        example=_example("g(true);", "g(false);"),
    ),
    rewriting(
        "negated_condition",
        "(if_statement condition: (_ (_) @target))(ternary_expression condition: (_) @target)",
        "!(@target)",
        example=_example("if (a) g();", "if (!(a)) g();"),
    ),
    rewriting(
        "number",
        "(decimal_integer_literal) @target",
        "(@target + 1)",
        example=_example("g(2);", "g((2 + 1));"),
    ),
    rewriting(
        "string",
        "(string_literal) @target",
        '(@target + "!")',
        example=_example('g("a");', 'g(("a" + "!"));'),
    ),
    rewriting(
        "removed_statement",
        "(block (expression_statement (method_invocation)) @target)",
        ";",
        role="output",
        example=_example("g();", ";"),
    ),
    Operator(
        name="return_value",
        query="(return_statement (_) @value)",
        rewrite=_another_result,
        examples=(_example("return a;", "return (a) + 1;"),),
    ),
    rewriting(
        "error_message",
        _THROWN.format("arguments: (_ . (string_literal) @target)"),
        '"another message"',
        role="error",
        example=_example('throw new E("a");', 'throw new E("another message");'),
    ),
    swapping(
        "error_class",
        _THROWN.format("type: (_) @target"),
        {
            "IllegalArgumentException": "IllegalStateException",
            "IllegalStateException": "IllegalArgumentException",
            "IndexOutOfBoundsException": "IllegalStateException",
            "NullPointerException": "IllegalStateException",
            "UnsupportedOperationException": "IllegalStateException",
        },
        role="error",
        example=_example(
            "throw new IllegalStateException();", "throw new IllegalArgumentException();"
        ),
    ),
)
