"""Test support that suits a target though no spec near it uses it: fake endpoints, factories."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from covergen_core.prompts.excerpts import DefinitionSite, Section, excerpt
from covergen_core.prompts.library import Library
from covergen_core.prompts.outline import code_in, piece_around, references_in, rows_of
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import is_test_support

_MOST_ENDPOINTS = 2
_ENDPOINT_LINES = 60
_MOST_USED = 2
_MOST_FACTORIES = 3
_HELPER_LINES = 20
_ADDRESS = re.compile(r"""["'`](?:\$?\{[^{}]*\}|https?://[^/"'`]+)?(/\w[^"'`?\s]*)["'`?]""")
_PARAMETER = re.compile(r"\$?\{[^{}]*\}|[:%]\w+")
_VERB = re.compile(r"(?i)\b(get|post|put|patch|delete)\b")
_WORD = re.compile(r"[A-Z]?[a-z]+")
_MAKERS = frozenset({"builder", "factory", "fake", "mock"})
_MAKES = _MAKERS | {"build", "create", "generate", "make", "new"}


def fake_endpoints(
    repo: Codebase, library: Library, source: str, rows: Sequence[str]
) -> Iterator[Section]:
    """The handlers that answer the requests in these rows of code, and the stores they read."""
    requests = dict.fromkeys(_requests_in(rows).values())
    paths = library.support_near(source) if requests else ()
    served = {path: _requests_in(rows_of(repo.document(path))) for path in paths}
    answering = (
        (path, number)
        for request in requests
        for path in paths
        for number, answered in served[path].items()
        if answered == request
    )
    used: dict[DefinitionSite, None] = {}
    for path, number in islice(answering, _MOST_ENDPOINTS):
        document = repo.document(path)
        lines = code_in(document, piece_around(document, number, _ENDPOINT_LINES))
        yield Section(f"In tests, `{path}` answers its request", excerpt(document, lines))
        helpers = library.used_by(path, references_in(document, lines))
        used |= {each: None for each in helpers if is_test_support(each.path)}
    for each in [each for each in used if each.definition.kind != "function"][:_MOST_USED]:
        yield _section("That uses", library, each)


def factories(library: Library, source: str, symbol: str) -> Iterator[Section]:
    """Those that make a thing which the target is named after."""
    nouns = _words(symbol) - _MAKES
    found = (
        DefinitionSite(path, each)
        for path in library.support_near(source)
        for each in library.defined_in(path)
        if not each.owner and nouns & (own := _words(each.name))
        if own & (_MAKERS if each.kind == "class" else _MAKES)
    )
    for each in islice(found, _MOST_FACTORIES):
        yield _section("Tests can make data with", library, each)


def _section(said: str, library: Library, found: DefinitionSite) -> Section:
    title = f"{said} `{found.definition.symbol}`, from `{found.path}`"
    return Section(title, library.code_of(found, _HELPER_LINES))


def _requests_in(rows: Sequence[str]) -> dict[int, tuple[str, str]]:
    """By the row that opens the call: its method, and its path with `*` for each parameter."""
    found = {}
    for number, (row, following) in enumerate(pairwise([*rows, ""])):
        call = row + following if row.endswith("(") else row
        address = _ADDRESS.search(call)
        if address and (verb := _VERB.search(row[: address.start()])):
            found[number] = verb[0].lower(), _PARAMETER.sub("*", address[1])
    return found


def _words(name: str) -> set[str]:
    return {word.lower().removesuffix("s") for word in _WORD.findall(name)}
