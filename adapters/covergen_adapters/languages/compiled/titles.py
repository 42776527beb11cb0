"""Names a case after what it shows: the error, the branch that only it takes, or its input."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from covergen_core.api import Example, Parameter, Value

_MOST_WORDS = 8
_UNTELLING = re.compile(r"^$|^!?ok$|^\(|\berr |\[|[^&]&[^&]")
_SHORT = re.compile(r'(?:Ok\(|Some\()?(-?\d{1,6}(\.\d\d?)?|[A-Za-z:]{1,30}|"\w[\w .]{0,20}")\)?')
_PHRASES = (
    (r"\b(self|Self)(\.|::)|\b\w+::", ""),
    (r"len\((\w+)\) == 0|(\w+)\.len\(\) == 0|(\w+) == \"\"", r"\1\2\3 is empty"),
    (r'(\w+) != ""', r"\1 is not empty"),
    (r"(?<=\d)\.0\b", ""),
    (r"(?<=\d)\.(?=\d)", " point "),
    (r"len\(([\w.]+)\)", r"\1 length"),
    (r"!([\w.]+)\.is_(\w+)\(\)", r"\1 is not \2"),
    (r"' '|\" \"", "space"),
    (r"'\.'|\"\.\"", "dot"),
    (r"','|\",\"", "comma"),
    (r"'-'|\"-\"", "dash"),
    (r"'\+'|\"\+\"", "plus"),
    (r"'_'|\"_\"", "underscore"),
    (r"""'\\?[^\w']'|'\\\w+'|"[^\w\s"]+\"""", "that sign"),
    (r" == ", " is "),
    (r" != ", " is not "),
    (r" <= ", " is at most "),
    (r" >= ", " is at least "),
    (r" < ", " is below "),
    (r" > ", " is above "),
    (r"&&", " and "),
    (r"\|\|?", " or "),
    (r"\.\.=?", " to "),
    (r" % ", " mod "),
    (r" \+ ", " plus "),
    (r" \* ", " times "),
    (r" / ", " over "),
    (r"(?<!\w)-", " minus "),
    (r"!", " not "),
)


def titles_for(
    examples: Sequence[Example],
    gists: Sequence[str],
    parameters: Sequence[Parameter],
    conditions: Mapping[int, str],
    inside: range,
) -> list[str]:
    """Plain words, each title unlike the others.

    `conditions` is by the line that each guards, and `inside` is the function's own lines.
    """
    runs = Counter(line for example in examples for line in example.observation.lines)
    titles: list[str] = []
    for example, gist in zip(examples, gists, strict=True):
        own = [line for line in example.observation.lines if runs[line] <= len(examples) / 2]
        own.sort(key=lambda line: (runs[line], abs(line)))
        telling = [n for n in own if not _UNTELLING.search(conditions.get(n, ""))]
        near = [f"when {_spoken(conditions[line])}" for line in telling if line in inside]
        far = [f"when {_spoken(conditions[line])}" for line in telling if line not in inside]
        circumstances = [*near, *_inputs(example, parameters)]
        options = [
            " ".join(re.findall(r"[^\W_]+", option))
            for option in _options(example, gist, circumstances, far)
        ]
        fitting = [option for option in options if len(option.split()) <= _MOST_WORDS]
        numbered = (f"{fitting[0]} {number}" for number in range(2, len(examples) + 2))
        taken = {title.lower() for title in titles}
        titles.append(next(t for t in (*fitting, *numbered) if t.lower() not in taken))
    return titles


def _options(
    example: Example, gist: str, circumstances: list[str], far: list[str]
) -> Iterator[str]:
    """The best first. The last always fits. `far` conditions speak of a helper's variables."""
    if example.observation.kind == "raised":
        message = re.sub(r'(?<=.)"[^"]+"|^\w+(\.\w+|\(\)): |^Err\(|\w+::', "", gist)
        message = re.sub(r"(?<=[a-z])[A-Z]", lambda letter: f" {letter[0]}", message)
        if words := re.findall(r"\b(?:[a-z]{2,}|a(?= ))\b", message.lower()):
            yield " ".join(["fails with", *words[: _MOST_WORDS - 2]])
        yield from (f"fails {each}" for each in (*circumstances, *far))
        yield "fails"
        return
    yield from circumstances
    if short := _SHORT.fullmatch(gist.partition(", ")[0]):
        yield f"gives {_spoken(short[1])}"
    yield from far
    yield "with ordinary input" if example.call else "gives its value"


def _inputs(example: Example, parameters: Sequence[Parameter]) -> Iterator[str]:
    notable = [
        f"{quality} {parameter.name}"
        for parameter, value in zip(parameters, example.call, strict=True)
        if value and (quality := _quality(value))
    ]
    if notable:
        yield f"with {' and '.join(notable[:2])}"


def _quality(value: Value) -> str:
    kind, data = value.shape.kind, value.data
    if kind == "either":
        return _quality(value.parts[0])
    if kind == "null":
        return "no"
    if data == "" or (kind in ("list", "map") and not value.parts):
        return "empty"
    if kind == "record" and len(value.parts) == 1:
        return _quality(value.parts[0])
    if kind in ("int", "float") and isinstance(data, int | float) and data <= 0:
        return "negative" if data else "zero"
    return ""


def _spoken(code: str) -> str:
    for pattern, phrase in _PHRASES:
        code = re.sub(pattern, phrase, code)
    return code
