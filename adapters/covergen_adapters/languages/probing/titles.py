"""Names a case for what the function does, and for when it does that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from covergen_adapters.languages.probing.entries import Entry
from covergen_adapters.languages.probing.scripts import Script
from covergen_adapters.languages.probing.shapes import ABSENT, chosen
from covergen_core.api import Call, Value

Check = Mapping[str, Any]
"""What a driver saw: see `scripted.py`."""
Case = tuple[Script, Sequence[Check], Sequence[tuple[str, object]], str]
"""With the files made for it, and the condition that it was the first to meet, if any."""

_SHORT = re.compile(r'"[^"\\]{1,36}"|[\w.:-]{1,24}')
_CONDITIONS = {
    r"X\.(?:(?:length|size) ===? 0|empty\?)": r"\1 is empty",
    r"!X\.length": r"\1 is empty",
    r"""typeof X ===? ['"](\w+)['"]""": r"\1 is of type \2",
    r"X(?: instanceof |\.is_a\?[( ])X\)?": r"\1 is of type \2",
    r"X\.(?:includes|include\?|has|key\?)[( ]X\)?": r"\1 has \2",
    r"X\.(start|end)(?:sWith|_with\?)[( ]X\)?": r"\1 \2s with \3",
    r"X\.(nil|zero|negative|positive|even|odd|blank|present)\?": r"\1 is \2",
    **{f"X {sign} X": rf"\1 is {words}\2" for sign, words in (("===?", ""), ("!==?", "not "))},
    **{f"X {sign} X": rf"\1 is {words} \2" for sign, words in ((">", "above"), ("<", "below"))},
    **{f"X {sign}= X": rf"\1 is at {words} \2" for sign, words in ((">", "least"), ("<", "most"))},
    "!X": r"\1 is not set",
    "X": r"\1 is set",
}
_OPERAND = r"""([\w$.:-]+|'[^'\\]*'|"[^"\\]*")"""
_LONGEST_CONDITION = 60
_KINDS = {'""': "an empty string", "[]": "an empty list", "{}": "an empty object"}
_OPENINGS = {'"': "a string", "[": "a list", "{": "an object"}


def in_words(condition: str) -> str:
    """Empty for a condition that only code can say."""
    pieces = re.split(
        r"\s+(&&|\|\|)\s+", re.sub(r"\b(?:this|self)\.#?|\B@|[?&](?=\.)", "", condition)
    )
    words = [{"&&": "and", "||": "or"}.get(piece) or _phrase(piece) for piece in pieces]
    return " ".join(words) if all(words) and len(condition) <= _LONGEST_CONDITION else ""


def titles_for(entry: Entry, cases: Sequence[Case], raises: str) -> Iterator[str]:
    facts = [[*_facts(entry, [p.name for p in entry.own], s.given)] for s, *_ in cases]
    if (
        len(cases) > 1
    ):  # What the receiver was built from matters only where the cases differ in it.
        facts = [
            [*f, *_facts(entry, [""], (c[0].receiver,))] for f, c in zip(facts, cases, strict=True)
        ]
    counts, taken = Counter(fact for each in facts for fact in {*each}), set[str]()
    for (script, checks, made, condition), own in zip(cases, facts, strict=True):
        outcomes = dict.fromkeys(_outcome(entry, script, each, raises) for each in checks)
        done = [each for each in outcomes if not each.startswith("does not")] or [*outcomes]
        steps = " and ".join(dict.fromkeys(step.name for step, _ in script.steps))
        start = " and ".join(done[:2]) + f" after {steps}" * bool(steps)
        told = [fact for fact in own if counts[fact] < max(2, len(cases))]
        told.sort(key=lambda fact: (counts[fact], len(cases) > 1 and '"' in fact))
        if script.in_folder and not done[-1].startswith("writes"):
            told.insert(0, f"{made[-1][0]} exists" if made else "the folder is empty")
        whens = (f"when {' and '.join(told[:size])}" for size in (1, 2, 3) if told)
        options = [f"{start} {each}" for each in (condition, *whens) if each] or [start]
        taken.add(title := next((each for each in options if each not in taken), options[0]))
        yield title.replace('"', "'")


def _phrase(condition: str) -> str:
    found = ((re.fullmatch(p.replace("X", _OPERAND), condition), t) for p, t in _CONDITIONS.items())
    return next((match.expand(template) for match, template in found if match), "")


def _outcome(entry: Entry, script: Script, check: Check, raises: str) -> str:
    subject, text = check["subject"], check["text"]
    match check["of"]:
        case "error":
            return f"{raises} {text if _SHORT.fullmatch(text) else check['name']}"
        case "fake":
            verb = "yield" if subject == "yielded" else "write to" if text[0] == '"' else "call"
            doing = f"{verb} {re.sub(r'_?calls$|^yielded$', '', subject)}".strip()
            return (
                f"does not {doing}" if text in _KINDS else re.sub(r"\w+", r"\g<0>s", doing, count=1)
            )
        case "print":
            return "prints a warning" if re.search("err|warn", subject) else "prints a message"
        case "file":
            return f"writes {subject}"
        case "look":
            name = [*re.findall(r"\.(\w+)", subject.partition("(")[0]), ""][0]
            return f"changes {name}" if name else "updates the " + re.split(r"\W", subject)[0]
    pairs = zip(entry.own, script.given, strict=True)
    same = (p.name for p, value in pairs if value and entry.written(value) == text)
    if (name := next(same, "").rstrip(":")).isidentifier() and len(text) > len("false"):
        return f"returns {name} unchanged"
    shown = text if _SHORT.fullmatch(text) else _KINDS.get(text) or _OPENINGS.get(text[0])
    return f"returns {shown or (text if re.match(r'an? |about ', text) else 'its result')}"


def _facts(entry: Entry, names: Sequence[str], values: Call) -> Iterator[str]:
    for name, given in zip((each.rstrip(":") for each in names), values, strict=True):
        value = chosen(given or Value(ABSENT))
        text, size = entry.written(value), len(value.parts)
        if value.shape.fields and text != "{}":
            yield from _facts(entry, value.shape.fields, value.parts)
        elif not name.isidentifier() or value.shape.name in ("path", "fake"):
            continue
        elif text in _KINDS or _SHORT.fullmatch(text):
            yield f"{name} is {'empty' if text in _KINDS else text}"
        elif value.shape.kind == "list":
            is_short = size == 1 and _SHORT.fullmatch(text[1:-1])
            yield f"{name} has {text[1:-1] if is_short else f'{size} item' + 's' * (size > 1)}"
