"""The most direct assertion that a value's traits allow."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

from covergen_adapters.languages.probing.driven import Result
from covergen_adapters.languages.probing.shapes import HOLE
from covergen_adapters.languages.rust.probing.code import quoted
from covergen_adapters.languages.rust.probing.crate import Crate
from covergen_adapters.languages.rust.probing.results import literal_for
from covergen_adapters.languages.rust.probing.types import FLOATS, Type, parse_type

_ADDRESS = re.compile(r"\b0x[0-9a-f]{10,}")
_EXACT_DIGITS = 8


@dataclass(frozen=True)
class Check:
    code: str
    """A statement, with a hole for the value."""
    gist: str


def check_of(crate: Crate, shown: Result) -> Check | None:
    kind, debug, inner = parse_type(shown["type"]), shown["debug"], shown["inner"]
    if _ADDRESS.search(debug or ""):
        return None
    literal = literal_for(crate, kind, debug) if debug and shown["compares"] else None
    if literal and not (inner and inner["shown"]["type"] in (*FLOATS, "alloc::string::String")):
        return _equal(kind, literal, debug)
    if inner:
        return _unwrapped(crate, inner)
    if kind.name == "Option" and debug == "None":
        return Check(f"assert!({HOLE}.is_none());", debug)
    if kind.name in FLOATS:
        return None
    if shown["display"] is not None:
        text = quoted(shown["display"])
        return Check(f"assert_eq!({HOLE}.to_string(), {text});", text)
    # How the standard library prints its own types may change with its version.
    if debug and not re.search(r"\b(std|core)::(?!option|result)", shown["type"]):
        return Check(f'assert_eq!(format!("{{:?}}", {HOLE}), {quoted(debug)});', debug)
    return None


def _unwrapped(crate: Crate, inner: Result) -> Check | None:
    if inner["side"] == "Ok" and inner["shown"]["type"] == "()":
        return Check(f"assert!({HOLE}.is_ok());", "Ok")
    check = check_of(crate, inner["shown"])
    if inner["side"] == "Ok":
        opened = ".unwrap()" if inner["unwraps"] else ".ok().unwrap()"
    else:
        opened = ".unwrap_err()" if inner["unwraps"] else ".err().unwrap()"
    return check and Check(check.code.replace(HOLE, HOLE + opened), check.gist)


def _equal(kind: Type, literal: str, debug: str) -> Check:
    if kind.name == "bool":
        return Check(f"assert!({'!' * (literal == 'false')}{HOLE});", literal)
    if kind.name in FLOATS and len(literal) > _EXACT_DIGITS:
        # The last digits differ between platforms.
        digits = 5 if kind.name == "f32" else 9
        tolerance = f"1e{math.floor(math.log10(abs(float(literal)))) - digits}"
        sign = "+" if literal.startswith("-") else "-"
        return Check(
            f"assert!(({HOLE} {sign} {literal.lstrip('-')}).abs() < {tolerance});", literal
        )
    if debug == "[]":
        return Check(f"assert!({HOLE}.is_empty());", debug)
    is_text = kind.name in ("String", "Cow") and debug.startswith('"')
    is_texts = kind.name == "Vec" and kind.arguments[0].name == "String"
    literal = debug if is_text or is_texts else literal.removeprefix("vec!")
    return Check(f"assert_eq!({HOLE}, {literal});", literal)
