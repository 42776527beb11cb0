"""What names say about the arguments that a function expects."""

from __future__ import annotations

import re
from collections.abc import Iterable

from covergen_core.api import Shape

TEXT, INT, FLOAT, BOOL, NULL, UNKNOWN = (
    Shape("text"),
    Shape("int"),
    Shape("float"),
    Shape("bool"),
    Shape("null"),
    Shape("unknown"),
)

_TEXTS = {
    "url|uri|href|link|origin": ("https://example.com/a/b?x=1#top", "/a/b", "//example.com"),
    "path|pathname|file|filename|dir": ("/a/b", "a/b.txt", "../a/"),
    "query|qs|search": ("?a=1&b=2", "a=1&a=2"),
    "host|hostname|domain": ("example.com", "example.com:8080"),
    "email|mail": ("ann@example.com",),
    "version|semver": ("1.2.3", "2.0.0", "1.2.3-beta.1"),
    "hex|color|colour": ("#336699", "#fff"),
    "date|iso|timestamp": ("2020-03-04", "2020-03-04T05:06:07Z"),
    "ip|cidr": ("192.0.2.1", "192.0.2.0/24", "2001:db8::1"),
    "json": ('{"a":1}', "[1,2]"),
    "word|sentence": ("running", "cities", "The quick brown fox"),
    "name|user|username|owner|author": ("Ann",),
    "message|title|description|label|summary": ("Order shipped",),
}
_SHAPES = {
    "str|string|text|word|name|key|prefix|suffix|label|title|message|sep|separator": TEXT,
    "url|uri|path|email|host|hex": TEXT,
    "n|i|count|index|idx|len|length|size|width|depth|limit|precision|digits|year|offset": INT,
    "num|number|amount|min|max|seconds|ms|price|rate|ratio|percent": Shape(
        "either", parts=(INT, FLOAT)
    ),
}


def texts_for(names: Iterable[str]) -> list[str]:
    """Realistic texts for a function and parameters of these names."""
    words = [word for name in names for word in words_in(name)]
    return [t for key, texts in _TEXTS.items() if set(key.split("|")) & set(words) for t in texts]


def shape_for(name: str) -> Shape | None:
    """The last word decides: `maxLength` is a length."""
    last = ["", *words_in(name)]
    return next((shape for key, shape in _SHAPES.items() if last[-1] in key.split("|")), None)


def either(shapes: Iterable[Shape]) -> Shape | None:
    """Any one of these, flattened. None if there are none."""
    flat = (p for shape in shapes for p in (shape.parts if shape.kind == "either" else (shape,)))
    parts = tuple(dict.fromkeys(flat))
    return Shape("either", parts=parts) if len(parts) > 1 else next(iter(parts), None)


def is_buildable(shape: Shape) -> bool:
    if shape.kind == "code":
        return bool(shape.options)
    return shape.kind != "record" or all(map(is_buildable, shape.parts))


def words_in(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
