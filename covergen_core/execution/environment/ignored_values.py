"""Finds the values in a file that git ignores, and the ways in which a runner may print them."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import quote, quote_plus, unquote

from covergen_core.execution.environment.secrets import URL_PASSWORD, is_secret_name

SHORTEST = 4
_LONGEST_NAME = 80
_QUOTED = re.compile(r""""((?>(?:\\.|[^"\\\n])*))"|'((?>(?:\\.|[^'\\\n])*))'""")
_MULTILINE = re.compile(r"""(?s)(\"\"\"|'''|`)(.*?)\1|<<[~-]["']?(\w+)(.*?)\n[ \t]*\3\b""")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//)\s+(.+)")
_NUMBER = re.compile(r"(?<![\w.])\d[\d_]{3,}(?![\w.])")
_SETTING = re.compile(r"""\s*(?:export\s+|-\s+)?(?:["']?[\w.-]+["']?\s*(?:=|:(?!//)))?\s*(.*)""")
_ELEMENT = re.compile(r">([^<>]+)</")
_ASSIGNED_TO = re.compile(r"""\b(\w++)["'\]]*\s*(?::\s*[&\w]+\s*)?(?:=>|:=|=|:)[^=:]*$""")
_AFTER_A_KEY = re.compile(r":|\s*=>|\]\s*=")
_SEPARATOR = re.compile(r"""[\s:/@,;?&="'\\]+""")
_RANDOM_WORD = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d]{12,}")
# Any runner may print these, so hiding them would ruin its messages and protect nothing.
_ORDINARY = re.compile(
    r"[\W_]*|\w*(error|exception|warning)|true|false|none|null|undefined|function|object|string"
    r"|number|boolean|default|value|type|name|test(s|ing)?|expected|actual|received|assert(ion)?"
    r"|fail(ed|ure)?|pass(ed)?|module|utf-?8|localhost|127\.0\.0\.1|password|secret|development",
    re.IGNORECASE,
)
_ESCAPES: tuple[Callable[[str], str], ...] = (
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: re.sub(r"#(?=[{$@])", r"\\#", json.dumps(text, ensure_ascii=False)[1:-1]),
    lambda text: repr(text)[1:-1],
    lambda text: repr(f'{text}"')[1:-2],  # With both kinds of quote in it, `'` is escaped.
    lambda text: repr(text.encode(errors="replace"))[2:-1],
)


def values_in(text: str, *, is_code: bool) -> Iterator[tuple[str, bool]]:
    """Each value and its parts, with whether its name or its looks mark it as a credential."""
    for name, written in _literals(text) if is_code else _settings(text):
        for value in {written, _unescaped(written)}:
            passwords = {form for p in URL_PASSWORD.findall(value) for form in (p, unquote(p))}
            parts = (part for part in _SEPARATOR.split(value) if _is_telling(part))
            for each in {value, *value.splitlines(), *passwords, *parts}:
                each = each.strip()
                if len(each) >= SHORTEST and not _ORDINARY.fullmatch(each):
                    named = bool(passwords) or is_secret_name(name)
                    random = any(map(_RANDOM_WORD.fullmatch, re.split(r"[^A-Za-z\d]", each)))
                    yield each, random or (named and len(each) >= 6)


def printed_forms(value: str) -> set[str]:
    """As it is, escaped once or twice as a string, and as part of a URL or of HTML."""
    if re.fullmatch(r"[A-Za-z\d_.-]+", value):
        return {value}
    once = {escape(value) for escape in _ESCAPES}
    twice = {escape(form) for form in once - {value} for escape in _ESCAPES}
    data = value.encode(errors="replace")
    return {value, *once, *twice, quote(data), quote_plus(data), html.escape(value)}


def _literals(code: str) -> Iterator[tuple[str, str]]:
    """Strings, long numbers and comments, each with the name that it is assigned to."""
    for found in _MULTILINE.finditer(code):
        yield _name_before(code, found.start()), found[2] or found[4] or ""
    for line in code.split("\n"):
        yield from _quoted(line)
        yield from (("", comment) for comment in _COMMENT.findall(line))
        for found in _NUMBER.finditer(line):
            name, digits = _name_before(line, found.start()), found[0].replace("_", "")
            if is_secret_name(name) or _is_telling(digits):
                yield name, digits


def _settings(text: str) -> Iterator[tuple[str, str]]:
    """In a file of data, a value needs no quotes, and may be all that is on its line."""
    for line in text.split("\n"):
        yield from _quoted(line)
        yield from (("", content) for content in _ELEMENT.findall(line))
        if (found := _SETTING.match(line)) and not found[1].startswith(("'", '"')):
            name = _name_before(line, found.start(1))
            for value in {found[1], found[1].partition(" #")[0].rstrip(", ")}:
                if not value.isdigit() or is_secret_name(name) or _is_telling(value):
                    yield name, value


def _quoted(line: str) -> Iterator[tuple[str, str]]:
    for found in _QUOTED.finditer(line):
        value = found[1] or found[2] or ""
        is_key = value.isidentifier() and _AFTER_A_KEY.match(line, found.end())
        if not is_key or _is_telling(value):
            yield _name_before(line, found.start()), value


def _name_before(text: str, position: int) -> str:
    found = _ASSIGNED_TO.search(text[max(0, position - _LONGEST_NAME) : position])
    return found[1] if found else ""


def _is_telling(part: str) -> bool:
    """Whether it is more than a word or a round number."""
    if part.isdigit():
        return len(part) >= 6 and len(set(part)) >= 4
    return len(part) >= 6 and bool(re.search(r"\d|\w[^\w\s]\w", part))


def _unescaped(written: str) -> str:
    def character(found: re.Match[str]) -> str:
        with suppress(ValueError):
            return chr(int(found[1][1:].strip("{}"), 16))
        return {"n": "\n", "r": "\r", "t": "\t"}.get(found[1], found[1])

    return re.sub(r"\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|u\{\w+\}|.)", character, written)
