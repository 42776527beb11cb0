"""The base class of a language. Most of one is queries; override a method where they fall short."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

from covergen_core.api.mutants import Mutant, Operator
from covergen_core.api.probing import Probing
from covergen_core.api.project import Project, SpecContext
from covergen_core.api.structure import Assertion, Case, Definition, Finding
from covergen_core.api.syntax import Document, Edit, Match, Node, ancestors
from covergen_core.api.target import Target
from covergen_core.api.workspace import Tools, Workspace


@cache
def _read_query(file: Path) -> str:
    return file.read_text(encoding="utf-8") if file.is_file() else ""


class Language(ABC):
    """A grammar, queries, mutation operators and merging. Several runners may share one.

    `queries` is a folder of `.scm` files, each optional, described at the method that reads it.
    Captures whose names start with an underscore are only for predicates.
    """

    name: str
    extensions: tuple[str, ...]
    queries: Path
    operators: Sequence[Operator]
    fences: tuple[str, ...] = ()
    """Other labels than `name` that a model may put on a fenced block of this language."""
    index_names: tuple[str, ...] = ()
    """File names, less the extension, that other files import by their folder's name."""
    crash: str = ""
    """For `traps`: a statement, less its `;`, that builds anywhere and raises when it runs."""

    @abstractmethod
    def grammar(self, path: str) -> object:
        """A grammar wheel's `language()`, or the name of one in tree-sitter-language-pack."""

    @abstractmethod
    def cases(self, document: Document) -> list[Case]:
        """The cases written in a file, in order."""

    @abstractmethod
    def assertions(self, document: Document) -> list[Assertion]:
        """The checks written in a file, in cases and helpers alike."""

    @abstractmethod
    def merge(self, spec: Document, candidate: Document) -> str:
        """The spec with the candidate's cases and helpers added.

        Imports are joined, clashing names are made unique, and no existing case changes its
        text or meaning. Raises `MergeError` where that cannot be done.
        """

    def neighbours(self, spec: str, files: Collection[str]) -> list[str]:
        """Those of `files` whose names the spec sees without importing them."""
        return []

    def merge_among(
        self, spec: Document, candidate: Document, neighbours: Sequence[Document]
    ) -> str:
        """As `merge`, but using the neighbours' helpers and avoiding their names.

        The spec may be empty.
        """
        return self.merge(spec, candidate) if spec.text.strip() else candidate.text

    def package_files(self, spec: str, files: Collection[str]) -> list[str]:
        """The empty files that a new spec's folders need, and that are not among `files`."""
        return []

    def tidy(self, candidate: Document, source: Document, import_hint: str) -> str:
        """Mend what needs no model in a generated file, such as a missing or unused import."""
        return candidate.text

    def without_cases(self, document: Document, cases: Sequence[Case]) -> str:
        """The file less these cases, still fit to build. Helpers stay."""
        return document.edited(Edit(case.start, case.end, "") for case in cases)

    def without_orphans(self, rest: Document, whole: Document) -> str:
        """What `without_cases` left of a generated file, less the helpers of only those cases."""
        return rest.text

    def is_declared(self, spec: str, project: Project, tools: Tools) -> bool:
        """Whether another file names this spec, so that the build would fail without it."""
        return False

    def prober(self) -> Prober | None:
        """The language's part in the `probe` generator, if it has one."""
        return None

    def query(self, document: Document, name: str) -> list[Match]:
        """The matches of `queries/<name>.scm`."""
        text = _read_query(self.queries / f"{name}.scm")
        return document.matches(text) if text else []

    def definitions(self, document: Document) -> list[Definition]:
        """`definitions.scm`: `@function`, `@constructor`, `@class` or `@constant`, with `@name`.

        A method's owner is `@owner`, or else the class around it. What is defined inside a
        function belongs to that function, and is left out.
        """
        found: list[tuple[Node, str, Match]] = [
            (match[kind], kind, match)
            for match in self.query(document, "definitions")
            for kind in ("constructor", "function", "class", "constant")
            if kind in match
        ]
        by_span: dict[tuple[int, int], tuple[Node, str, Match]] = {}
        for node, kind, match in sorted(found, key=lambda entry: entry[1] == "constant"):
            span = (node.start_byte, node.end_byte)
            if span not in by_span or kind == "constructor":
                by_span[span] = (node, kind, match)
        definitions = []
        for span, (node, kind, match) in sorted(by_span.items(), key=lambda entry: entry[0]):
            spans = ((outer.start_byte, outer.end_byte) for outer in ancestors(node))
            around = [by_span[outer] for outer in spans if outer != span and outer in by_span]
            if any(outer_kind in ("function", "constructor") for _, outer_kind, _ in around):
                continue
            owner = match.get("owner") or (around[0][2]["name"] if around else None)
            definitions.append(
                Definition(
                    name=document.text_of(match["name"]),
                    kind="class"
                    if kind == "class"
                    else "constant"
                    if kind == "constant"
                    else "function",
                    lines=document.lines_of(node),
                    owner=document.text_of(owner) or None,
                    constructor=kind == "constructor",
                )
            )
        return definitions

    def imports(self, document: Document) -> list[Node]:
        """`imports.scm`: each `@import` statement."""
        return self._captured(document, "imports", "import")

    def statements(self, document: Document) -> list[Node]:
        """`statements.scm`: each `@statement` that a coverage tool would count."""
        return self._captured(document, "statements", "statement")

    def test_code(self, document: Document) -> list[Node]:
        """`test_code.scm`: each `@test` region of a source file. Its lines are not measured."""
        return self._captured(document, "test_code", "test")

    def sets_up_suite(self, document: Document) -> bool:
        """Whether the specs beside this one need it though they never name it, as for a `main`."""
        return False

    def unpinned(self, document: Document) -> list[Node]:
        """`unpinned.scm`: each `@unpinned` region where no bug is planted, such as log text."""
        return self._captured(document.without_comments(), "unpinned", "unpinned")

    def traps(self, document: Document) -> list[tuple[range, Edit]]:
        """`bodies.scm`: each `@body` of a loop or branch, whose assertions may never run.

        Gives its lines, and an edit that puts `crash` at its start.
        """
        document = document.without_comments()
        bodies = self._captured(document, "bodies", "body") if self.crash else []
        found = (body for body in bodies if body.named_children)
        return [(document.lines_of(body), self.trap(document, body)) for body in found]

    def trap(self, document: Document, body: Node) -> Edit:
        start = body.named_children[0].start_byte
        lead = document.data[document.data.rfind(b"\n", 0, start) + 1 : start].decode()
        return Edit(start, start, f"{self.crash}; " if lead.strip() else f"{self.crash};\n{lead}")

    def violations(self, document: Document) -> list[Finding]:
        """`rules.scm`: captures named after the rule that a spec breaks, such as `@no-sleep`.

        A capture such as `@no-sleep.excused` (a fake clock, say) lifts that rule for the file.
        """
        return self._findings(document, "rules")

    def effects(self, document: Document) -> list[Finding]:
        """`effects.scm`: `@network`, `@database`, `@clock`, `@process`, `@files` or `@random`."""
        return self._findings(document, "effects")

    def hazards(self, document: Document) -> list[Finding]:
        """`hazards.scm`: `@unordered`, `@shared`, `@pid` or `@locale`, which call for more runs,
        and `@seeded` (by the process) or `@zone`, which call for more processes. `@identifier`
        marks a random id or token, which calls for neither."""
        return self._findings(document, "hazards")

    def reflects(self, spec: Document) -> bool:
        """`reflection.scm`: whether anything matches that reads compiled code, mutants and all."""
        return bool(self.query(spec.without_comments(), "reflection"))

    def plant(self, document: Document, mutant: Mutant) -> str:
        """The source with the mutant in it. Override this to add code that a replacement calls."""
        return document.edited([Edit(mutant.start, mutant.end, mutant.replacement)])

    def control(self, mutant: Mutant) -> str:
        """Other text for the mutant's span that behaves as the original does."""
        return f" /* control */ {mutant.original} /* control */ "

    def intercepted(self, document: Document, functions: Mapping[range, int], folder: str) -> str:
        """The source, in which the functions on these lines log their calls or get one wrong.

        A call is a function's number and its arguments as text, which is the same in every run.
        While `folder/aim` is empty, each call and its result go to `folder/calls` as a line of
        three tab-separated parts. The result of a call that fails starts with `error `.

        Otherwise `aim` holds a step, a field and a call, likewise separated. Only that call is
        logged, and its result is changed first; with a field, only what is under that name.

        | Step | Number | Text | List or mapping | Error |
        | 1 | + 1 | other text | its items change | none |
        | 2 | | a space after it | a further item | another message |
        | 3 | - 1 | a letter before it | reversed | another class |
        | 4 | | in the other case | | |
        | under 1 | a float + the step | | | |
        """
        return document.text

    def _captured(self, document: Document, query: str, capture: str) -> list[Node]:
        return [match[capture] for match in self.query(document, query) if capture in match]

    def _findings(self, document: Document, query: str) -> list[Finding]:
        found = dict.fromkeys(
            Finding(kind, document.line_at(node.start_byte), document.text_of(node).split("\n")[0])
            for match in self.query(document.without_comments(), query)
            for kind, node in match.items()
            if not kind.startswith("_")
        )
        excused = {f.kind.removesuffix(".excused") for f in found if f.kind.endswith(".excused")}
        return [f for f in found if f.kind.removesuffix(".excused") not in excused]


@dataclass(frozen=True, kw_only=True)
class Subject:
    """The code itself, for a generator that calls it and needs no prompt."""

    runner: str
    language: Language
    tools: Tools
    context: SpecContext
    workspace: Callable[[], AbstractContextManager[Workspace]]
    """Borrow a workspace. Whatever is changed in it is put back afterwards."""
    dialect: str = ""
    """`Runner.dialect`. A language goes by this, never by the runner's name."""
    is_old: bool = False
    """Whether the workspace holds the code as it was before the change that is being judged."""
    record: Callable[[Workspace, Callable[[Document, str], str]], Sequence[str]] | None = None
    """Runs the source's specs once, and gives the calls that it got. The function that it takes
    rewrites the source, so that it appends each call, as a line of code, to the file named."""


class Prober(Protocol):
    def __call__(self, subject: Subject, target: Target, workspace: Workspace) -> Probing | None:
        """None for a target that a test cannot call, or whose arguments cannot be built."""
