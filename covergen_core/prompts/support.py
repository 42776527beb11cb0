"""What a new test can build on: the project's test helpers, and those accepted in this run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from covergen_core.api import Document, Target
from covergen_core.prompts.excerpts import Section, excerpt, signature
from covergen_core.prompts.library import Library
from covergen_core.prompts.outline import code_in, references_in, rows_of
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import is_test_support

_SPECS_READ = 10
_MOST_FILES = 4
_FILE_LINES = 50
_SHORT_FILE_LINES = 30
_SHORT_HELPER_LINES = 2
_HELPER_LINES = 25
_ACCEPTED_LINES = 120


def shared_support(
    repo: Codebase, library: Library, target: Target, specs: Sequence[str], shown: Collection[str]
) -> Iterator[Section]:
    """The files that the adapter names, and the helpers that these nearby specs import.

    `shown` are the names of the helpers that the prompt has already.
    """
    in_use, imported = set[str](), Counter[str]()
    for spec in specs[:_SPECS_READ]:
        document = repo.document(spec)
        references = references_in(document, range(1, len(rows_of(document))))
        in_use.update(each.name for each in references)
        used = (each.path for each in library.used_by(spec, references))
        imported.update({*filter(is_test_support, used)} - {spec, target.source})
    named = repo.spec_context(target.source, target.spec).support_files
    paths = dict.fromkeys([*named, *sorted(imported, key=lambda path: (-imported[path], path))])
    for path in islice(filter(library.may_show, paths), _MOST_FILES):
        if code := _outlined(repo, repo.document(path), in_use, shown):
            yield Section(f"Shared test support in `{path}`", code)


def accepted_helpers(repo: Codebase, accepted: Document) -> Section:
    """All but the bodies of its cases."""
    bodies = {
        line
        for case in repo.language.cases(accepted)
        for line in case.lines[len(signature(accepted, case.titles[-1], case.lines)) :]
    }
    lines = [n for n in code_in(accepted, range(1, len(rows_of(accepted)))) if n not in bodies]
    title = (
        "These tests were just accepted for the same spec. Follow their style. To use one of "
        "their helpers, copy it unchanged, and the copies become one. Write no second helper "
        "for the same job. Give another name to a different helper, and to a class or group whose "
        "helpers or set-up differ"
    )
    return Section(title, excerpt(accepted, lines[:_ACCEPTED_LINES]))


def _outlined(
    repo: Codebase, document: Document, in_use: Collection[str], shown: Collection[str]
) -> str:
    """Without cases. In a long file, only short helpers and those in use keep their bodies."""
    language = repo.language
    left_out = {line for case in language.cases(document) for line in case.lines}
    left_out.update(n for node in language.imports(document) for n in document.lines_of(node))
    defined = language.definitions(document)
    left_out.update(n for each in defined if each.symbol in shown for n in each.lines)
    lines = {n for n in code_in(document, range(1, len(rows_of(document)))) if n not in left_out}
    if len(lines) > _SHORT_FILE_LINES:
        functions = [each for each in defined if each.kind == "function"]
        bodies = {
            each: lines.intersection(each.lines[len(signature(document, each.name, each.lines)) :])
            for each in functions
        }
        lines.difference_update(*bodies.values())
        for each in sorted(functions, key=lambda f: (f.name not in in_use, len(bodies[f]))):
            most = _HELPER_LINES if each.name in in_use else _SHORT_HELPER_LINES
            if len(bodies[each]) <= min(most, _FILE_LINES - len(lines)):
                lines |= bodies[each]
    return excerpt(document, sorted(lines)[:_FILE_LINES]) if len(lines) > 1 else ""
