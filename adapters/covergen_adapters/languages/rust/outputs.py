"""Bugs in what a function hands out: results, writes, arguments, text and errors.

Syntax does not tell a value's type, so these call functions in `crate::covergen`, a module that
the runner adds to a mutant's build. Each function has a twin in `crate::covergen::trip`, which
ends the process when it would have changed the value.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from covergen_adapters.languages.rust import flow
from covergen_adapters.languages.rust.tokens import macro_arguments, macro_name, spanned
from covergen_core.api import Change, Document, Match, Node, Operator, Role

SUPPORT = "crate::covergen"

_SHOWN = {
    "nudge": "<a changed {}>",
    "nudge_each": "<a changed {}>",
    "nudge_error": "<another error than {}>",
    "invert": "<the opposite variant of {}>",
}
_INTEGER_TYPE = re.compile(r"[iu](8|16|32|64|128|size)")
_UNIT_RESULT = re.compile(r"|\(\)|(\w+::)*Result(<\(\)[,>].*)?", re.DOTALL)
_MESSAGE_AT = {"panic": 0, "bail": 0, "anyhow": 0, "eyre": 0, "ensure": 1, "assert": 1}
_MESSAGE_AT |= {"assert_eq": 2, "assert_ne": 2}
_TEXT_AT = {"print": 0, "println": 0, "write": 1, "writeln": 1}


def _through(document: Document, node: Node, function: str, role: Role) -> Iterator[Change]:
    text = document.text_of(node)
    if text.startswith("&mut ") or flow.runs_at_compile_time(document, node):
        return
    yield Change(
        node,
        f"{SUPPORT}::{function}({text})",
        role,
        tripwire=f"{SUPPORT}::trip::{function}({text})",
        shown=_SHOWN[function].format(text),
    )


def _return_value(document: Document, match: Match) -> Iterator[Change]:
    function = match["function"]
    declared = flow.return_type(document, function)
    if declared in ("", "()", "!") or declared.endswith("fmt::Result"):
        return
    for node in flow.returned(document, function):
        text = document.text_of(node)
        if flow.is_const(document, function):
            yield from _constant_result(node, text, declared)
        elif re.match(r"impl\s+(\w+::)*Iterator\b", declared):
            yield from _through(document, node, "nudge_each", "output")
        elif document.code_of(node) not in ("None", "Ok(())") and _error_in(document, node) is None:
            yield from _through(document, node, "nudge", "output")


def _constant_result(node: Node, text: str, declared: str) -> Iterator[Change]:
    """A `const fn` can call nothing of ours, so its declared type must say how to change it."""
    if declared == "bool":
        yield Change(node, f"!({text})", "output")
    elif _INTEGER_TYPE.fullmatch(declared):
        step = "match v.checked_mul(2) { Some(0) => 1, Some(w) => w, None => v / 2 }"
        changed = f"({{ let v: {declared} = {text}; {step} }})"
        yield Change(node, changed, "output", shown=_SHOWN["nudge"].format(text))
    elif node.type == "string_literal":
        yield Change(node, flow.scrambled(text), "output")


def _variant(document: Document, match: Match) -> Iterator[Change]:
    declared = flow.return_type(document, match["function"])
    if re.match(r"(\w+::)*(Option|\w*Result)<", declared):
        for node in flow.returned(document, match["function"]):
            yield from _through(document, node, "invert", "logic")


def _branch_value(document: Document, match: Match) -> Iterator[Change]:
    """A value that stays in the function. Its line may have nothing else to plant a bug in."""
    for node in flow.results(document, match["value"]):
        if not node.type.endswith("_literal"):
            yield from _through(document, node, "nudge", "logic")


def _written_value(document: Document, match: Match) -> Iterator[Change]:
    target = document.text_of(match["target"])
    local = match["target"].type == "identifier" and target not in _statics(document)
    for node in flow.results(document, match["value"]) if target != "_" else ():
        yield from _through(document, node, "nudge", "logic" if local else "output")
        if not local and document.text_of(node) == "None":
            yield from _kept(document, node, target)


@lru_cache(maxsize=4)
def _statics(document: Document) -> set[str]:
    return {document.text_of(m["name"]) for m in document.matches("(static_item name: (_) @name)")}


def _kept(document: Document, nothing: Node, target: str) -> Iterator[Change]:
    """No other value can be made for an unknown type, so the old one is kept."""
    if not flow.runs_at_compile_time(document, nothing):
        old = f"({target}).take()"
        yield Change(nothing, old, "output", f"{SUPPORT}::trip::invert({old})", shown=target)


def _argument(document: Document, match: Match) -> Iterator[Change]:
    if "statement" in match:
        ends = list(flow.results(document, match["statement"]))
    elif _UNIT_RESULT.fullmatch(flow.return_type(document, match["function"])):
        ends = list(flow.returned(document, match["function"]))
    else:
        return
    for call in filter(None, (flow.effect_call(document, node) for node in ends)):
        arguments = flow.arguments_of(call)
        keyed = document.code_of(call.child_by_field_name("function")).endswith(".insert")
        for argument in arguments[-1:] if keyed else arguments:
            if argument.type not in ("closure_expression", "self", "async_block"):
                yield from _through(document, argument, "nudge", "output")


def _error_in(document: Document, node: Node) -> Node | None:
    """The `error` of `Err(error)`."""
    if document.text_of(node.child_by_field_name("function")) != "Err":
        return None
    return next(iter(flow.arguments_of(node)), None)


def _error_class(document: Document, match: Match) -> Iterator[Change]:
    call = match["call"]
    function = document.code_of(call.child_by_field_name("function"))
    arguments = flow.arguments_of(call)
    if len(arguments) != 1:
        return
    if function == "Err" or function.endswith(".ok_or"):
        errors = arguments
    elif function.endswith((".map_err", ".ok_or_else")):
        errors = list(flow.results(document, arguments[0].child_by_field_name("body")))
    else:
        return
    for error in errors:
        # Once converted, the error may be of a type that cannot be looked into.
        converter = error.child_by_field_name("function")
        if converter and document.text_of(converter.child_by_field_name("field")) == "into":
            error = converter.named_children[0]
        elif document.text_of(converter) == "Box::new":
            error = flow.arguments_of(error)[0]
        yield from _through(document, error, "nudge_error", "error")


def _error_message(document: Document, match: Match) -> Iterator[Change]:
    if "message" in match:
        if document.text_of(match["method"]) in ("expect", "context"):
            yield from _through(document, match["message"], "nudge", "error")
    else:
        yield from _reworded(document, match["macro"], _MESSAGE_AT, "error")


def _printed_text(document: Document, match: Match) -> Iterator[Change]:
    yield from _reworded(document, match["macro"], _TEXT_AT, "output")


def _reworded(
    document: Document, call: Node, positions: dict[str, int], role: Role
) -> Iterator[Change]:
    """The macro with its formatted text changed all through, or the error that it is given."""
    name = macro_name(document, call)
    arguments = macro_arguments(call)
    if name not in positions or len(arguments) <= positions[name]:
        return
    first, last = arguments[positions[name]][0], arguments[-1][-1]
    head = document.data[call.start_byte : first.start_byte].decode()
    tail = document.data[last.end_byte : call.end_byte].decode()
    text = spanned(document, first, last)
    if flow.runs_at_compile_time(document, call):
        return
    if first.type.endswith("string_literal") or role == "output":
        template, shown = '"{{}}", {}::reword(format_args!({}))', f"<other text than {text}>"
    else:
        template, shown = "{}::nudge_error({})", _SHOWN["nudge_error"].format(text)
    yield Change(
        call,
        head + template.format(SUPPORT, text) + tail,
        role,
        tripwire=head + template.format(f"{SUPPORT}::trip", text) + tail,
        shown=head + shown + tail,
    )


def _example(signature: str, body: str, value: str, shown: str) -> tuple[str, str]:
    before = f"fn f{signature} {{ {body} }}\n"
    return before.replace("@", value), before.replace("@", shown.format(value))


_FUNCTION = "(function_item) @function"
_CHANGED = _SHOWN["nudge"]
OUTPUTS = (
    Operator(
        name="return_value",
        query=_FUNCTION,
        rewrite=_return_value,
        examples=(
            _example("(a: u8) -> Option<u8>", "@", "Some(a)", _CHANGED),
            _example("(a: u8) -> u8", "if a > 1 { return @; } 0", "a", _CHANGED),
        ),
    ),
    Operator(
        name="variant",
        query=_FUNCTION,
        rewrite=_variant,
        examples=(_example("() -> Option<u8>", "@", "None", _SHOWN["invert"]),),
    ),
    Operator(
        name="written_value",
        query="""[(assignment_expression left: (_) @target right: (_) @value)
                  (compound_assignment_expr left: (_) @target right: (_) @value)]""",
        rewrite=_written_value,
        examples=(_example("(a: &mut A, n: u8)", "a.size = @;", "n", _CHANGED),),
    ),
    Operator(
        name="argument",
        query=f"(block (expression_statement (_) @statement)) {_FUNCTION}"
        " (for_expression body: (_) @statement) (while_expression body: (_) @statement)",
        rewrite=_argument,
        examples=(_example("(a: &mut Vec<u8>, n: u8)", "a.push(@);", "n", _CHANGED),),
    ),
    Operator(
        name="printed_text",
        query="(macro_invocation) @macro",
        rewrite=_printed_text,
        examples=(_example("(n: u8)", "println!(@);", '"got {}", n', "<other text than {}>"),),
    ),
    Operator(
        name="error_class",
        query="(call_expression) @call",
        rewrite=_error_class,
        examples=(_example("() -> Result<(), E>", "Err(@)", "E::Full", _SHOWN["nudge_error"]),),
    ),
    Operator(
        name="error_message",
        query="""(macro_invocation) @macro
          (call_expression
            function: (field_expression field: (field_identifier) @method)
            arguments: (arguments . (string_literal) @message .))""",
        rewrite=_error_message,
        examples=(_example("()", "panic!(@);", '"full"', "<other text than {}>"),),
    ),
    Operator(
        name="branch_value",
        query="""(let_declaration value: [(if_expression) (match_expression)] @value)
                 (closure_expression body: (_) @value)""",
        rewrite=_branch_value,
        examples=(_example("(a: u8)", "let b = if a > 1 { @ } else { 0 };", "a", _CHANGED),),
    ),
)
