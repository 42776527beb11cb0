"""Scenarios that run no test."""

from __future__ import annotations

from covergen_core.api import Edit
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.syntax.document import parse
from covergen_core.testing.results import Nonconformance, NotOffered, expect
from covergen_core.testing.session import KitSession


def files(session: KitSession) -> None:
    """Sources, specs and cases are found"""
    repo, kit = session.repo, session.kit
    for source in (kit.source, kit.unloaded):
        expect(
            source in repo.sources,
            "covergen_runner (sources, specs, not_sources) and covergen_detect",
            f"{source} is not among the sources, which are {sorted(repo.sources)}.",
        )
        document = repo.document(source)
        expect(not document.root.has_error, "Language.grammar", f"{source} does not parse.")
        expect(
            any(each.kind == "function" for each in repo.language.definitions(document)),
            "Language.definitions (definitions.scm)",
            f"It finds no function in {source}.",
        )
    expect(
        kit.spec in repo.specs or (repo.runner.inline_specs and kit.spec in repo.sources),
        "covergen_runner (specs) and covergen_find_specs",
        f"{kit.spec} is not among the specs, which are {list(repo.specs)}.",
    )
    spec = repo.document(kit.spec)
    expect(repo.language.cases(spec), "Language.cases", f"It finds no case in {kit.spec}.")
    expect(repo.language.assertions(spec), "Language.assertions", f"It finds none in {kit.spec}.")


def detection(session: KitSession) -> None:
    """The project is detected"""
    if not session.adapter.has("detect"):
        raise NotOffered
    root = session.repo.root
    found = session.adapter.call("detect", folder=root, commands=())
    expect(found, "covergen_detect", "It does not claim the fixture's project.")
    empty = root.with_name("empty")
    empty.mkdir(exist_ok=True)
    found = session.adapter.call("detect", folder=empty, commands=())
    expect(found is None, "covergen_detect", "It claims an empty folder.")


def idiom_pack(session: KitSession) -> None:
    """It has an idiom pack"""
    expect(session.repo.call("idiom_pack").strip(), "covergen_idiom_pack", "It gave no text.")


def operators(session: KitSession) -> None:
    """Each mutation operator makes its examples"""
    language = session.repo.language
    expect(language.operators, "Language.operators", "There are none, so no bug can be planted.")
    for operator in language.operators:
        hook = f"the operator `{operator.name}`"
        expect(operator.examples, hook, "It has no examples.")
        for before, after in operator.examples:
            documents = [parse(language, f"example{e}", before) for e in language.extensions]
            try:
                documents[0].matches(operator.query)
            except ValueError as error:
                raise Nonconformance(hook, f"Its query does not compile: {error}") from None
            made = {
                document.edited([Edit(m.start, m.end, m.shown or m.replacement)])
                for document in documents
                for m in mutants_of(language, document)
            }
            expect(
                after in made,
                hook,
                f"From {before!r} it should make {after!r}. All that was made: {sorted(made)}",
            )


def merging(session: KitSession) -> None:
    """Merging keeps the old cases, and removing undoes it"""
    repo, spec = session.repo, session.kit.spec
    candidate = session.candidate("good")
    old, new = repo.document(spec), repo.parsed(spec, candidate.files[spec] or b"")
    expect(not new.root.has_error, "Language.merge", f"This does not parse:\n{new.text}")
    for case in repo.language.cases(old):
        expect(
            old.data[case.start : case.end].strip() in new.data,
            "Language.merge",
            f"The existing case `{case.name}` changed:\n{new.text}",
        )
    rest = new.reparse(repo.language.without_cases(new, candidate.cases))
    left, wanted = ([case.name for case in repo.language.cases(each)] for each in (rest, old))
    expect(
        left == wanted and not rest.root.has_error,
        "Language.without_cases, and Case.start and end",
        f"Without the new cases, the spec should parse and hold only {wanted}:\n{rest.text}",
    )


def unchanged(session: KitSession) -> None:
    """The project and its dependencies are unchanged afterwards"""
    now = session.snapshot()
    changed = sorted({path for path, _ in now.items() ^ session.before.items()})
    expect(
        not changed,
        "every hook that uses Project.root",
        f"These changed in the user's tree: {', '.join(changed[:8])}. "
        "Write only under workspace.root, workspace.scratch, workspace.cache and request.out.",
    )
