"""Names a case for what the function does, and for the branch or the input that leads to it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from covergen_core.api import Example, Parameter, Value

_MOST_WORDS = 12
_UNTELLING = re.compile(r"^$|^!?ok$|^\(|\berr |\[|[^&]&[^&]")
_SHORT = re.compile(r'(?!.*\d{7})[\w .,:*&"(){}\[\]-]{1,24}')
_QUALITIES = ("no ", "empty ", "zero ", "negative ")
_PHRASES = (
    (r"errors\.(?:Is|As)\(\w+, (.*)\)|^err == (.*)", r"the error is \1\2"),
    (r"\b(self|Self|time|[a-z])\.(?=[A-Za-z])|\b\w+(::|\.(?=Err))|\b(Ok|Some)\(", ""),
    (r"len\(([\w.]+)\) == 0|(\w+)\.len\(\) == 0|(\w+) == \"\"", r"\1\2\3 is empty"),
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
    (r" \* (?=[a-z\d])", " times "),
    (r" / ", " over "),
    (r"(?<!\w)-", " minus "),
    (r"!", " not "),
)


def titles_for(
    examples: Sequence[Example],
    outcomes: Sequence[str],
    parameters: Sequence[Parameter],
    conditions: Mapping[int, str],
    inside: range,
) -> list[str]:
    """Plain words, each title unlike the others.

    An outcome is empty where the gist says it. `conditions` is by the line that each guards, and
    `inside` is the function's own lines.
    """
    runs = Counter(line for example in examples for line in example.observation.lines)
    titles: list[str] = []
    facts = [[*_facts(parameters, each.call)] for each in examples]
    counts = Counter(fact for each in facts for fact in each)
    for example, outcome, known in zip(examples, outcomes, facts, strict=True):
        own = [line for line in example.observation.lines if runs[line] <= len(examples) / 2]
        own.sort(key=lambda line: (runs[line], abs(line)))
        telling = [n for n in own if not _UNTELLING.search(conditions.get(n, ""))]
        near = [f"when {_spoken(conditions[line])}" for line in telling if line in inside]
        failing = [f"when {each}" for each in known if each.endswith(" fails")]
        rare = [each for each in known if counts[each] <= len(examples) / 2]
        notable = [f"with {each}" for each in rare if each.startswith(_QUALITIES)]
        plain = [f"with {each}" for each in sorted(rare, key=counts.__getitem__)]
        reasons = failing or [*near, *([] if outcome else notable), "", *plain]
        outcome = outcome or _outcome(example)
        # A message says when, unless another case has the same one.
        reasons = ["", *reasons] if outcome.startswith("fails with") else reasons
        options = [" ".join(re.findall(r"[^\W_]+", f"{outcome} {each}")) for each in reasons]
        fitting = [option for option in options if len(option.split()) <= _MOST_WORDS] or options
        numbered = (f"{fitting[0]} {number}" for number in range(2, len(examples) + 2))
        taken = {title.lower() for title in titles}
        titles.append(next(t for t in (*fitting, *numbered) if t.lower() not in taken))
    return titles


def _outcome(example: Example) -> str:
    gist = example.observation.gist
    if example.observation.kind == "raised":
        message = re.sub(r'(?<=.)"[^"]+"|^\w+(\.\w+|\(\)): |^Err\(|\w+::|, calls .*', "", gist)
        message = re.sub(r"(?<=[a-z])[A-Z]", lambda letter: f" {letter[0]}", message)
        words = re.findall(r"\b(?:[a-z]{2,}|a(?= ))\b", message.lower())
        return " ".join(["fails with", *words[:6]]) if words else "fails"
    first = re.sub(r"^([^\[{(]*?), .*", r"\1", gist)
    if re.fullmatch(r'""|(\[\]|map).*\{\}|\[\]|[\w:]+::new\(\)', first):
        return "returns nothing"
    is_sayable = _SHORT.fullmatch(first) and re.search(r"\w", first)
    return f"returns {_spoken(first)}" if is_sayable else "returns its result"


def _facts(parameters: Sequence[Parameter], values: Sequence[Value | None]) -> Iterator[str]:
    for parameter, value in zip(parameters, values, strict=False):
        while value and len(value.parts) == 1 and value.shape.kind in ("either", "record"):
            if value.shape.fields:
                break
            value = value.parts[0]
        if value is None or value.shape.name == "absent" or parameter.optional:
            continue
        name, kind, data = parameter.name, value.shape.kind, value.data
        if kind == "record":
            names = value.shape.fields or [name] * len(value.parts)
            yield from _facts([Parameter(each, value.shape) for each in names], value.parts)
        elif name.endswith("Err"):
            yield f"{name[0].upper()}{name[1:-3]} fails"
        elif kind in ("list", "map"):
            yield f"{len(value.parts) // len(value.shape.parts) or 'empty'} {name}"
            yield from _facts([parameter], value.parts)
        elif kind == "null" or data == "":
            yield f"{'no' if kind == 'null' else 'empty'} {name}"
        elif kind in ("int", "float") and isinstance(data, int | float) and data <= 0:
            yield f"{'negative' if data else 'zero'} {name}"
        elif data != "abc" and _SHORT.fullmatch(str(data)):
            yield f"{name} {_spoken(str(data))}"


def _spoken(code: str) -> str:
    for pattern, phrase in _PHRASES:
        code = re.sub(pattern, phrase, code)
    return code
