"""Requests that have only the parts and the keys that a handler looks for."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import urlencode

from covergen_adapters.languages.go.probing.code import on_a_line, quoted, written
from covergen_adapters.languages.go.probing.entries import CONTEXT_VALUE, decoded_types
from covergen_adapters.languages.go.probing.shapes import Shapes
from covergen_adapters.languages.probing.hints import INT
from covergen_adapters.languages.probing.shapes import (
    ABSENT,
    HOLE,
    code,
    one_of,
    record,
    with_fields,
)
from covergen_core.api import Shape, Value

REQUESTS = {"*http.Request": "", "*gin.Context": "ginContext", "echo.Context": "echoContext"}
"""The types that hold a request, each with the helper that makes it."""

_DEEPEST = 3
_READS = {
    "param": r"(?:\bParam|PathValue|ByName)\(|URLParam\(\w+, |(?:Vars\(\w+\)|\bvars)\[",
    "query": r"(?:Query(?:Param)?|\bFormValue)\(|Query\(\)\["
    r"|(?:Query\(\)|\bqs?|query|values|\bForm)\.(?:Get|Has)\(",
    "form": r"PostForm(?:Value|\.Get)?\(",
    "header": r"(?:Header\.(?:Get|Values)|GetHeader)\(",
}
_METHODS = {"Delete": "delete|remove", "Put": "update|put", "Post": "create|add|store|post"}


def request_shape(shapes: Shapes, symbol: str) -> Shape:
    """Where a key is a variable, the function's first words stand in."""
    near, string, readers = shapes.near, shapes.types["string"], shapes.of("io.Reader")
    words = re.findall(r'"([A-Za-z][\w-]+)"', shapes.own)[:4]
    fields: dict[str, Shape | None] = {}
    for part, reading in _READS.items():
        for literal in re.findall(rf'(?:{reading})(?:["`]([^"`\\]+)["`]|\w)', near):
            for key in [literal] if literal else words:
                text = shapes.scalar(string, key)
                fields[f"{part} {key}"] = one_of(INT if part == "param" else ABSENT, text)
    for key, kind in CONTEXT_VALUE.findall(near):
        if key in shapes.values and (held := _declared(shapes, kind)):
            fields[f"context {key}"] = one_of(shapes.of(held, "", 1), ABSENT)
    if re.search(r"\.Body\b|Bind", near):
        decoded = [*decoded_types(shapes.own)] or decoded_types(near)
        kinds = filter(None, (_declared(shapes, each) for each in decoded))
        bodies = [record(f"strings.NewReader(`{HOLE}`)", _json(shapes, k, "", 0)) for k in kinds]
        fields["body"] = one_of(*bodies, readers)
    if re.search(r"URL\.Path|\.Handle", near):
        paths = (re.sub(r"\{\w+\}|:\w+", "1", p) for p in re.findall(r'"/[\w/{}:.-]+"', near))
        fields["path"] = one_of(ABSENT, code(*dict.fromkeys(paths), '"/items/1"'))
    name = symbol.rpartition(".")[2]
    usual = [method for method, verbs in _METHODS.items() if re.match(verbs, name, re.IGNORECASE)]
    usual.append("Post" if {"body", "form"} & {each.split()[0] for each in fields} else "Get")
    asked = re.findall(r"http\.Method(\w+)", near) if re.search(r"\.Method\b", near) else []
    fields["method"] = code(*dict.fromkeys(f"http.Method{each}" for each in (usual[0], *asked)))
    return with_fields("request", fields)


def request_code(value: Value, helper: str, routers: Sequence[str]) -> str:
    """`routers` are the helpers that put the path's parameters in a plain request."""
    parts = defaultdict[str, dict[str, str]](dict)
    for field, given in zip(value.shape.fields, map(written, value.parts), strict=True):
        part, _, key = field.partition(" ")
        parts[part] |= {key: given} if given else {}
    texts = {part: {k: str(json.loads(v)) for k, v in parts[part].items()} for part in _READS}
    body, headers = on_a_line(parts["body"].get("", "nil")), texts["header"]
    if texts["form"]:
        body = f"strings.NewReader({quoted(urlencode(texts['form']))})"
        headers["Content-Type"] = "application/x-www-form-urlencoded"
    elif "`" in body:
        headers.setdefault("Content-Type", "application/json")
    path = json.loads(parts["path"].get("", '"/"'))
    target = quoted(f"{path}?{urlencode(texts['query'])}".removesuffix("?"))
    lines = [f"req := httptest.NewRequest({parts['method']['']}, {target}, {body})"]
    lines += [f"req.Header.Set({quoted(key)}, {quoted(text)})" for key, text in headers.items()]
    for key, held in parts["context"].items():
        lines.append(f"req = req.WithContext(context.WithValue(req.Context(), {key}, {held}))")
    params = _map_of(texts["param"])
    lines += [f"req = {each}(req, {params})" for each in routers if texts["param"] and not helper]
    request = "«" + "\n".join(lines) + "»"
    recorder = "«rec := httptest.NewRecorder()»"
    return f"«c := {helper}({recorder}, {request}, {params})»" if helper else request


def _map_of(texts: Mapping[str, str]) -> str:
    pairs = ", ".join(f"{quoted(key)}: {quoted(text)}" for key, text in texts.items())
    return f"map[string]string{{{pairs}}}" if texts else "nil"


def _declared(shapes: Shapes, written: str) -> str | None:
    """The driver's name for a type that the source has in this form."""
    carrier = shapes.values.get(f"func({written}) {{}}")
    return shapes.types[carrier].parts[0] if carrier else None


def _json(shapes: Shapes, name: str, hint: str, depth: int) -> Shape | None:
    kind = shapes.types[name]

    def fields() -> Iterator[tuple[str, Shape | None]]:
        for each in (each for each in kind.members if each["name"][0].isupper()):
            key = [*re.findall(r'json:"([^",]+)', each["tag"]), each["name"]][0]
            shape = key != "-" and _json(shapes, each["type"], each["name"], depth + 1)
            is_needed = "required" in each["tag"] or f".{each['name']}" in shapes.own
            if shape:
                yield quoted(key), shape if is_needed else one_of(ABSENT, shape)

    if name == "time.Time":
        return code('"2024-03-15T12:00:00Z"')
    if kind.is_scalar or depth > _DEEPEST or kind.kind not in ("ptr", "slice", "struct"):
        return shapes.scalar(kind, hint)
    if kind.kind == "struct":
        return with_fields(f"{{{HOLE}}}", dict(fields()))
    item = _json(shapes, kind.parts[0], hint, depth)
    return Shape("list", f"[{HOLE}]", (item,)) if item and kind.kind == "slice" else item
