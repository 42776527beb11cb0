"""Names a case for what the function does, and for when it does that."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

from covergen_adapters.languages.probing.phrases import SHORT, bare, snake, spoken
from covergen_adapters.languages.probing.shapes import ABSENT, chosen
from covergen_core.api import Call, Subject, Target, Value, Workspace

_OTHERS = ("with other values", "with further values", "with more values")


@dataclass(frozen=True)
class Behaviour:
    phrases: Sequence[str]
    """What the function does. The last are dropped from a title that is too long."""
    reasons: Sequence[str]
    """When it does that, the best first. An empty one lets the phrases stand alone."""
    facts: Sequence[str]
    """About its arguments, for where no reason sets it apart."""


def titles_for(cases: Sequence[Behaviour], taken: Iterable[str], longest: int = 72) -> list[str]:
    """Each unlike the others and those `taken`, even once it is made into a name."""
    counts, used = Counter(fact for each in cases for fact in {*each.facts}), [*taken]
    titles = []
    for case in cases:
        told = [fact for fact in dict.fromkeys(case.facts) if counts[fact] < max(2, len(cases))]
        told.sort(key=lambda fact: (" has " in fact, counts[fact], len(cases) > 1 and '"' in fact))
        groups = (*(told[:size] for size in (1, 2, 3) if told), *zip(told))
        reasons = (*case.reasons, *(f"when {' and '.join(each)}" for each in groups), "", *_OTHERS)
        starts = [" ".join(case.phrases[:size]) for size in range(len(case.phrases), 0, -1)]
        options = [f"{start} {reason}".strip() for start in starts for reason in reasons]
        options.sort(key=lambda option: max(len(name_of(option)), longest))
        for title in chain(options, (f"{starts[0]} {number}" for number in count(2))):
            if not any(f"_{each}".endswith(f"_{name_of(title)}") for each in used):
                break
        used.append(name_of(title))
        titles.append(title)
    return titles


def name_of(title: str) -> str:
    return snake(spoken(title))


def names_taken(subject: Subject, target: Target, workspace: Workspace, function: str) -> list[str]:
    """Those of the spec's cases about a function. Merging would number a second of one name."""
    file = workspace.root / target.spec
    spec = subject.tools.parse(target.spec, file.read_bytes() if file.is_file() else b"")
    names = (name_of(" ".join(case.titles)) for case in subject.tools.cases(spec))
    return [name for name in names if snake(function) in name]


def facts_of(
    names: Iterable[str], values: Call, written: Callable[[Value], str], verb: str = "is"
) -> Iterator[str]:
    for label, given in zip(names, values, strict=False):
        value, name = chosen(given or Value(ABSENT)), label.strip(":='\" ")
        text, kind = bare(written(value)), value.shape.kind
        if kind == "record" and value.shape.fields and text != "{}":
            yield from facts_of(value.shape.fields, value.parts, written)
        elif not re.fullmatch(r"\w[\w -]*", name) or value.shape.name in ("path", "fake"):
            continue
        elif text in ('""', "{}") or (kind in ("list", "map") and not value.parts):
            yield f"{name} is empty" if verb == "is" else f"{name} has an empty value"
        elif SHORT.fullmatch(text):
            yield f"{name} {verb} {text}"
        elif kind == "text":
            yield f"{name} has {len(str(value.data))} characters"
        else:
            size = len(value.parts) // (1 + (kind == "map")) * (kind in ("list", "map"))
            inner = [*facts_of([name] * len(value.parts), value.parts, written, "has")]
            yield from [f"{name} has {size} items"] * (size > 1)
            yield from inner or [f"{name} has one item"] * (size == 1)
