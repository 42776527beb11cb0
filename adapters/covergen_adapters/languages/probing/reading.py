"""Reads the value of an expression in any language, by the roles in its `queries/values.scm`.

That query gives a node a role by capturing it as `@is.ROLE`:

- `text`, `raw` (text without escapes), `number`, `pattern`, `true`, `false`, `null`, `list`, `map`.
- `pair`, with `@key` and `@value`. `member`, with `@object` and `@key`. `name`, of any variable.
- `operation`: arithmetic. `wrapper`: the same as its first part. `function`. `closed`: other code
  that means the same anywhere, such as a symbol.
- `call` and `new`, with `@name` and any `@arguments`. `@own` marks the class under test.
- `definition`, with `@name` and any `@value`, where the `Reader` is given no `find`.
- `untelling`: code whose literals are no inputs, such as an error's message.

`queries/probing.toml` has the language's tables of names.
"""

from __future__ import annotations

import ast
import operator
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from covergen_core.api import Document, Language, Match, Node, Scalar

Place = tuple[Document, Node]


@dataclass(frozen=True)
class Code:
    """A value that is no plain literal. Where `role` is `new`, `text` names the class."""

    text: str
    role: str = ""
    arguments: list[Data] = field(default_factory=list)


Data = Scalar | Code | list["Data"] | dict[str, "Data"]

_WORDS = {"true": True, "false": False, "null": None}
_OPERATORS = {"*": operator.mul, "/": operator.truediv, "+": operator.add, "-": operator.sub}
_QUOTED = re.compile(r"""(?s)[a-zA-Z]{0,2}(#*)("{3}|'{3}|["'`])(.*)\2\1|%[qQ]?\W(.*)\W""")
_ESCAPE = re.compile(r"(?si)\\(?:u\{([\da-f]+)\}|[ux]((?<=u)[\da-f]{4}|[\da-f]{2})|(.))")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "\n": ""}
_NUMBER_SUFFIX = re.compile(r"_|[iu](8|16|32|64|128|size)$|(?<=[\d.])f(32|64)$|n$")
_DEEPEST = 12


@dataclass(frozen=True)
class Reader:
    language: Language
    find: Callable[[Document, str], Sequence[Place]] | None = None
    """The definitions that a name in a document may stand for."""
    depth: int = 0

    @property
    def tables(self) -> Mapping[str, Any]:
        return _tables(self.language.queries / "probing.toml")

    def roles(self, document: Document) -> Mapping[Node, Mapping[str, Match]]:
        return _roles(self.language, document)

    def definitions(self, document: Document, name: str) -> Sequence[Place]:
        if self.find:
            return self.find(document, name)
        return _definitions(self.language, document).get(name, ())

    def data(self, document: Document, node: Node) -> Data:
        roles, text = self.roles(document).get(node, {}), document.text_of(node)
        inner, deeper = parts(node), replace(self, depth=self.depth + 1)
        role = next((each for each in roles if each != "untelling"), "")
        match role if self.depth < _DEEPEST else "":
            case "text" | "raw":
                return _text(text, is_raw=role == "raw")
            case "true" | "false" | "null":
                return _WORDS[role]
            case "number":
                with suppress(ValueError, SyntaxError):
                    number = re.sub(r"^0(?=\d+$)", "0o", _NUMBER_SUFFIX.sub("", text))
                    return _calculated("+", [ast.literal_eval(number)], Code(text))
            case "list":
                return [deeper.data(document, each) for each in inner]
            case "map":
                return deeper._pairs(document, inner)
            case "wrapper" if inner:
                return deeper.data(document, inner[0])
            case "operation":
                sign = "".join(child.type for child in node.children if not child.is_named)
                return _calculated(sign, [deeper.data(document, n) for n in inner], Code(text))
            case "member":
                held = deeper.data(document, roles[role]["object"])
                items = {str(n): v for n, v in enumerate(held)} if isinstance(held, list) else held
                if isinstance(items, dict):
                    return items.get(self.key(document, roles[role]["key"]), Code(text))
            case "new":
                name = document.text_of(roles[role]["name"])
                return Code(name, role, deeper.arguments(document, roles[role]))
            case "name":
                return deeper._variable(document, node)
        return Code(text, role)

    def arguments(self, document: Document, call: Match) -> list[Data]:
        """Those given by name come last, as one map."""
        given, roles = parts(call.get("arguments")), self.roles(document)
        named = [node for node in given if "pair" in roles.get(node, ())]
        plain = [self.data(document, node) for node in given if node not in named]
        return [*plain, self._pairs(document, named)] if named else plain

    def key(self, document: Document, node: Node) -> str:
        """A key that is not quoted ends in the language's `symbol_mark`, as in `size:`."""
        text = document.text_of(node)
        if re.fullmatch(r":?[^\W\d][\w$?]*", text):
            return text.lstrip(":") + str(self.tables.get("symbol_mark", ""))
        return _text(text, is_raw=False)

    def _pairs(self, document: Document, nodes: Sequence[Node]) -> dict[str, Data]:
        pairs = filter(None, (self.roles(document).get(node, {}).get("pair") for node in nodes))
        return {self.key(document, p["key"]): self.data(document, p["value"]) for p in pairs}

    def _variable(self, document: Document, node: Node) -> Data:
        name = document.text_of(node)
        if (assigned := document.value_of(node)) != node:
            return self.data(document, assigned)
        for home, found in self.definitions(document, name)[:1]:
            return self.data(home, found.child_by_field_name("value") or found)
        return Code(name)


def parts(node: Node | None) -> list[Node]:
    """The named children, less comments."""
    return [c for c in node.named_children if not c.type.endswith("comment")] if node else []


def comment_above(document: Document, node: Node) -> str:
    lines = document.text.split("\n")[: document.line_at(node.start_byte) - 1]
    above = []
    while lines and re.match(r"\s*(//|/?\*|#|@)", lines[-1]):
        above.append(lines.pop())
    return "\n".join(reversed(above))


@cache
def _tables(file: Path) -> Mapping[str, Any]:
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


@lru_cache(maxsize=64)
def _roles(language: Language, document: Document) -> dict[Node, dict[str, Match]]:
    found: dict[Node, dict[str, Match]] = {}
    for match in language.query(document, "values"):
        for capture in (name for name in match if name.startswith("is.")):
            found.setdefault(match[capture], {}).setdefault(capture[3:], match)
    return found


@lru_cache(maxsize=64)
def _definitions(language: Language, document: Document) -> dict[str, list[Place]]:
    found: dict[str, list[Place]] = {}
    for node, roles in _roles(language, document).items():
        if match := roles.get("definition"):
            name = document.text_of(match["name"]).lstrip(":")
            found.setdefault(name, []).append((document, match.get("value", node)))
    return found


def _text(written: str, *, is_raw: bool) -> str:
    def character(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2]
        return chr(min(int(digits, 16), 0x10FFFF)) if digits else _ESCAPED.get(escape[3], escape[3])

    quoted = _QUOTED.fullmatch(written)
    text = (quoted[3] or quoted[4] or "") if quoted else written
    units = (text if is_raw else _ESCAPE.sub(character, text)).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace")


def _calculated(sign: str, operands: Sequence[Any], otherwise: Code) -> Data:
    """The value of a constant expression, such as `60 * SECOND`."""
    if sign not in _OPERATORS or not all(type(each) in (int, float) for each in operands):
        return otherwise
    with suppress(ArithmeticError, ValueError):
        number = _OPERATORS[sign](*[0, *operands][-2:])
        return int(number) if number == int(number) and abs(number) < 2**64 else float(number)
    return otherwise
