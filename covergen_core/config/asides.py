"""Tells, by a folder's name, the packages that a project keeps beside its product."""

from __future__ import annotations

import re
from collections.abc import Mapping

EXAMPLE, FIXTURE = "an example", "a fixture"
TEMPLATE, DOCUMENTATION = "a template", "documentation"
TESTS, BENCHMARK = "a package of tests", "a benchmark"

_ALWAYS = {
    EXAMPLE: r"(.*[-_.])?(examples?|samples|demos?|playgrounds?)([-_.].*)?|sample(-app)?|tutorials",
    FIXTURE: r"(tests?[-_]|__)?fixtures(__)?|test[-_]?data",
    DOCUMENTATION: r"docs?|documentation",
    TESTS: r"tests?|__tests__|spec|fuzz|(.*[-_.])?(tests|e2e)",
    BENCHMARK: r"bench(es|marks?)?",
}
# A product may have such a name too: a template engine, or a company's own site.
_PERHAPS = {
    TEMPLATE: r"(.*[-_.])?(templates?|starters?|boilerplates?)([-_.].*)?",
    FIXTURE: r"(.*[-_.])?fixtures?([-_.].*)?",
    EXAMPLE: r"sample[-_.].*|.*[-_.]sample|sandbox",
    DOCUMENTATION: r"website|site|www|(.*[-_.])?docs([-_.].*)?",
}
_HOLDERS = {TEMPLATE: r"_*(templates?|starters)_*|\{\{.*"}


def aside(place: str) -> tuple[str, str] | None:
    """The outermost folder on the way to `place` that holds no product, and what it holds."""
    names = place.split("/")
    for depth, name in enumerate(names, 1):
        is_above = depth < len(names)
        if kind := _kind(name, _ALWAYS) or (is_above and _kind(name, _HOLDERS)):
            return "/".join(names[:depth]), kind
    return None


def possible_aside(place: str) -> str | None:
    """What a package with this name is, unless it stands by itself and has tests."""
    return _kind(place.rpartition("/")[2], _PERHAPS)


def _kind(name: str, patterns: Mapping[str, str]) -> str | None:
    found = (kind for kind, pattern in patterns.items() if re.fullmatch(pattern, name.lower()))
    return next(found, None)
