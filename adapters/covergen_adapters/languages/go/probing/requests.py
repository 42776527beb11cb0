"""What a handler looks for in a request, and the helpers that make a router's context."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from covergen_adapters.languages.go.probing.naming import qualifier
from covergen_core.api import Scalar

_MOST_GUESSES = 4
_READS = {
    "param": r"(?:\bParam|PathValue|ByName)\(|URLParam\(\w+, |(?:Vars\(\w+\)|\bvars)\[",
    "query": r"(?:Query(?:Param)?|\bFormValue|(?:Query\(\)|\bq|query|values|\bForm)\.(?:Get|Has))\("
    r"|Query\(\)\[",
    "form": r"PostForm(?:Value|\.Get)?\(",
    "header": r"(?:Header\.(?:Get|Values)|GetHeader)\(",
}
_DECODED = re.compile(r"(?:[dD]ecode|Bind|Unmarshal|[rR]ead)\w*\((?:[^()\n]*, )?&?(\w+)\)")


def keys_in(code: str, literals: Sequence[Scalar]) -> dict[str, list[str]]:
    """By the part of a request. Where a key is a variable, the code's first words stand in."""
    texts = [each for each in literals if isinstance(each, str)]
    words = [text for text in texts if re.fullmatch(r"[A-Za-z][\w-]+", text)][:_MOST_GUESSES]
    keys: dict[str, list[str]] = {}
    for part, reading in _READS.items():
        found = re.findall(rf'(?:{reading})(?:"([^"\\]+)"|\w)', code)
        keys[part] = [key for literal in found for key in ([literal] if literal else words)]
    keys["header"] += ["User-Agent"] * (".UserAgent()" in code)
    if re.search(r"\.Method\b", code):
        keys["method"] = ["POST", *map(str.upper, re.findall(r"http\.Method(\w+)", code))]
    if re.search(r"URL\.Path|\.Handle", code):
        paths = [text for text in texts if re.fullmatch(r"/[\w/{}:.-]+", text)]
        keys["path"] = [*(re.sub(r"\{\w+\}|:\w+", "1", path) for path in paths), "/items/1"]
    if re.search(r"\.Body\b|Bind", code):
        keys["body"] = ["text", *decoded_types(code)]
    return {part: list(dict.fromkeys(found)) for part, found in keys.items()}


def decoded_types(code: str) -> Iterator[str]:
    for name in _DECODED.findall(code):
        for types in re.findall(
            rf"var {name} ([\w.]+)\n|\b{name} := (?:&|new\()?([\w.]+)[{{)]", code
        ):
            yield "".join(types)


def helpers_for(imports: Mapping[str, str], code: str) -> dict[str, str]:
    """By name, for the routers that a package uses. `imports` has its paths by their names."""
    found = {}
    for text in Path(__file__).with_name("helpers.go.txt").read_text("utf-8").split("\n\n"):
        router = "".join(re.findall(r"\b(gin|echo|chi|mux)\.", text)[:1])
        if router in imports:
            text = text.replace(f"{router}.", qualifier(imports[router], router))
        if router in imports or (not router and ".PathValue(" in code):
            found[re.findall(r"\w+", text)[1]] = text
    return found
