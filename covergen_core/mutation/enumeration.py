"""Runs a language's operators over a source."""

from __future__ import annotations

from covergen_core.api import Document, Language, Mutant


def mutants_of(language: Language, document: Document) -> list[Mutant]:
    """Every bug that can be planted in the file, in its order."""
    spared = [
        (node.start_byte, node.end_byte)
        for node in (*language.unpinned(document), *language.test_code(document))
    ]
    found: dict[tuple[int, int, str], Mutant] = {}
    for operator in language.operators:
        for match in document.matches(operator.query):
            for change in operator.rewrite(document, match):
                start, end = change.node.start_byte, change.node.end_byte
                original = document.text_of(change.node)
                if change.replacement == original or any(
                    a <= start and end <= b for a, b in spared
                ):
                    continue
                key = (start, end, change.replacement)
                if key not in found or found[key].role == "logic" != change.role:
                    found[key] = Mutant(
                        source=document.path,
                        line=document.line_at(start),
                        operator=operator.name,
                        start=start,
                        end=end,
                        original=original,
                        replacement=change.replacement,
                        role=change.role,
                        tripwire=change.tripwire,
                        control=change.control,
                        shown=change.shown,
                    )
    return [found[key] for key in sorted(found)]
