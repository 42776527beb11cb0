"""Writes examples as test functions, one an example, in a `#[cfg(test)]` module."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Iterator, Sequence

from covergen_adapters.languages.probing.driven import Result
from covergen_adapters.languages.probing.phrases import snake
from covergen_adapters.languages.probing.shapes import HOLE, filled
from covergen_adapters.languages.rust.imports import rustfmt_order
from covergen_adapters.languages.rust.probing.building import STANDARD_NAMES
from covergen_adapters.languages.rust.probing.calls import Callee
from covergen_adapters.languages.rust.probing.code import quoted, written
from covergen_adapters.languages.rust.probing.crate import Crate
from covergen_core.api import Call

_USES = {"ToString": r"\.to_string\(", "format": r"\bformat!", "vec": r"\bvec!"}
_CONSTANTS = (math.e, math.sqrt(2), math.sqrt(0.5), math.log(2), math.log(10), math.tau)
_CONSTANTS_TOO = (math.log2(math.e), math.log10(math.e), math.log10(2), math.log2(10))
_FAMOUS = {*_CONSTANTS, *_CONSTANTS_TOO, *(math.pi / n for n in (1, 2, 3, 4, 6, 8))}
_LOOKS_FAMOUS = re.compile("|".join(rf"\b{re.escape(str(n)[:4])}" for n in sorted(_FAMOUS)))


def module_of(crate: Crate, callee: Callee, cases: Sequence[tuple[str, Call, Result]]) -> str:
    body = "\n\n".join("\n".join(_case(callee, *case)) for case in cases)
    imports = ["use super::*;"]
    if not crate.has_std:
        lacking = [
            f"use std::{path};"
            for name, path in STANDARD_NAMES.items()
            if name not in crate.in_scope and re.search(_USES.get(name, rf"\b{name}(::|<)"), body)
        ]
        if lacking or "std::" in body:
            imports = ["extern crate std;", *sorted([*imports, *lacking], key=rustfmt_order)]
    inner = textwrap.indent("\n".join([*imports, "", body]), "    ")
    return f"#[cfg(test)]\nmod tests {{\n{inner}\n}}\n"


def _case(callee: Callee, title: str, call: Call, details: Result) -> Iterator[str]:
    body = list(_statements(callee, call, details))
    yield "#[test]"
    if "panic" in details:
        yield f"#[should_panic(expected = {quoted(details['panic'])})]"
    if _LOOKS_FAMOUS.search(re.sub(r'"(\\.|[^"])*"', "", "".join(body))):
        yield "#[allow(clippy::approx_constant)]"
    yield f"fn {callee.title}_{snake(title)}() {{"
    yield from (f"    {line}" for line in body)
    yield "}"


def _statements(callee: Callee, call: Call, details: Result) -> Iterator[str]:
    arguments = [written(value) for value in call if value]
    for index in callee.changed:
        name = callee.parameters[index].name
        name += str(index) * (name in arguments)
        yield f"let mut {name} = {arguments[index]};"
        arguments[index] = name
    if callee.template.startswith(f"{HOLE}.") and 0 not in callee.changed:
        shape = callee.parameters[0].shape
        arguments[0] += f"_{shape.name}" * (shape.kind in ("int", "float"))
        if arguments[0].startswith(("-", "&")) or "UNIX_EPOCH +" in arguments[0]:
            arguments[0] = f"({arguments[0]})"
    made = filled(callee.template, arguments)
    if check := details.get("result"):
        is_operation = callee.template.startswith((f"{HOLE} ", "-", "!"))
        yield filled(check, [f"({made})" if is_operation and f"{HOLE}." in check else made])
    else:
        gives = callee.member.node.child_by_field_name("return_type")
        yield f"let _ = {made};" if gives else f"{made};"
    if check := details.get("after"):
        yield filled(check, [arguments[callee.changed[0]]])
