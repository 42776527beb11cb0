"""What a model needs around a target, the most needed first."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from covergen_core.api import Definition, Document, Finding, Target
from covergen_core.index.store import Snapshot
from covergen_core.prompts.excerpts import DefinitionSite, Section, excerpt, lines_of, signature
from covergen_core.prompts.fakes import factories, fake_endpoints
from covergen_core.prompts.library import Library
from covergen_core.prompts.outline import (
    Reference,
    headers_around,
    names_in,
    references_in,
    rows_of,
)
from covergen_core.prompts.samples import nearby_specs, nearby_test, usual_imports
from covergen_core.prompts.support import accepted_helpers, shared_support
from covergen_core.prompts.wiring import wiring
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import is_test_support

_CLASS_LINES = 80
_DEFINITION_LINES = 60
_IMPORT_LINES = 60
_SIGNATURES = 40
_SMALL_LINES = 15
_FIRST_USED = 5
_MOST_INDIRECT = 6
_MOST_LARGE_INDIRECT = 2
_MOST_CALLERS = 2
_EFFECTS_OF_A_KIND = 3
_CALLS_DEEP = 3


@dataclass(frozen=True)
class TargetContext:
    """`whole` is the definition that the target is, or is a part of.

    `helpers` are the functions that are shown with it, and `accepted` holds its spec's new tests.
    """

    repo: Codebase
    library: Library
    target: Target
    whole: range
    helpers: Sequence[range]
    latest_run: Snapshot | None
    accepted: Document | None

    def sections(self) -> Iterator[Section]:
        repo, library, target = self.repo, self.library, self.target
        if imports := self._imports():
            yield Section(f"The imports of `{target.source}`", imports)
        if self.accepted:
            yield accepted_helpers(repo, self.accepted)
        around = self._class_and_constructors()
        if around:
            known = {target.source: self._lines}
            codes = [library.code_of(f, _CLASS_LINES, known=known.get(f.path, ())) for f in around]
            yield Section(f"`{self._owner}`, and how it is made", "\n\n".join(codes))
        whole = [each for each in around if len(each.definition.lines) <= _CLASS_LINES]
        used = [
            each
            for each in self._used
            if each not in around and not any(_holds(c, each.path, each.definition) for c in whole)
        ]
        yield from map(self._use_of, used[:_FIRST_USED])
        sample = list(nearby_test(repo, library, target, self.whole, self.latest_run))
        yield from sample
        specs = nearby_specs(repo, library, target, self.latest_run)
        helpers = [each.helper for each in sample if each.helper]
        symbols = {each.definition.symbol for each in helpers}
        support = list(shared_support(repo, library, target, specs, symbols))
        yield from support
        yield from fake_endpoints(repo, library, target.source, self._rows_reached())
        seen = "\n".join(each.code for each in (*sample, *support))
        made = factories(library, target.source, target.symbol)
        yield from (each for each in made if each.code.partition("\n")[0] not in seen)
        yield from wiring(repo, library, target)
        yield from usual_imports(repo, specs)
        yield from map(self._use_of, used[_FIRST_USED:])
        yield from self._other_methods(around)
        shown = {*around, *used}
        callers = [each for each in self._callers() if each not in shown]
        for caller in callers[:_MOST_CALLERS]:
            title = f"It is called by `{caller.definition.symbol}`"
            yield Section(title, library.code_of(caller, _DEFINITION_LINES, self._name))
        for each in self._indirect([*used[: 2 * _FIRST_USED], *around], helpers, shown):
            yield self._use_of(each, "Those use")

    def effects(self) -> list[Finding]:
        """What the target, or a function that it calls, does outside the process."""
        called = (f for f in self._used if f.definition.kind == "function")
        places = {self.target.source: set(self._lines)}
        for found in called:
            places.setdefault(found.path, set()).update(found.definition.lines)
        by_kind: dict[str, dict[str, Finding]] = {}
        for path, lines in places.items():
            for effect in self.repo.language.effects(self.repo.document(path)):
                if effect.line in lines:
                    by_kind.setdefault(effect.kind, {}).setdefault(effect.text, effect)
        return [each for kind in by_kind.values() for each in [*kind.values()][:_EFFECTS_OF_A_KIND]]

    @property
    def _source(self) -> Document:
        return self.repo.document(self.target.source)

    @property
    def _owner(self) -> str:
        return self.target.symbol.rpartition(".")[0]

    @property
    def _name(self) -> str:
        return self.target.symbol.rpartition(".")[2]

    @cached_property
    def _lines(self) -> frozenset[int]:
        return frozenset(self.whole).union(*self.helpers)

    @cached_property
    def _function_lines(self) -> frozenset[int]:
        defined = self.library.defined_in(self.target.source)
        return frozenset(n for each in defined if each.kind == "function" for n in each.lines)

    def _imports(self) -> str:
        """With the conditions that they stand under. Those inside functions are left out."""
        source, language = self._source, self.repo.language
        hidden = set(self._function_lines)
        hidden.update(line for node in language.test_code(source) for line in source.lines_of(node))
        spans = (s for s in map(source.lines_of, language.imports(source)) if s.start not in hidden)
        lines = {line for span in spans for line in (*span, *headers_around(source, span.start))}
        return excerpt(source, sorted(lines)[:_IMPORT_LINES])

    def _class_and_constructors(self) -> list[DefinitionSite]:
        """In some languages a type's constructors stand outside it, or in another file."""
        library, target, owner = self.library, self.target, self._owner
        if not owner:
            return []
        named = library.used_by(target.source, [Reference("", owner)])
        types = [each for each in named if each.definition.kind == "class"][:1]
        makers = [
            DefinitionSite(path, each)
            for path in dict.fromkeys([target.source, *(found.path for found in types)])
            for each in library.defined_in(path)
            if each.constructor
            and each.symbol != target.symbol
            and (each.owner == owner or (not each.owner and owner.lower() in each.name.lower()))
            and not any(t.path == path and each.lines.start in t.definition.lines for t in types)
        ]
        return types + makers[:2]

    @cached_property
    def _used(self) -> list[DefinitionSite]:
        """By the target, and by its class outside methods. The marked lines' names come first."""
        source, target, owner = self._source, self.target, self._owner
        defined = self.library.defined_in(source.path)
        fields = {n for each in defined if each.symbol == owner for n in each.lines}
        fields -= self._function_lines
        names = [r for r in references_in(source, self._lines | fields) if r.name != owner]
        used = [
            found
            for found in self.library.used_by(source.path, names, owner)
            if not (self._is_shown(found) or found.definition.name == self._name)
        ]
        urgent = names_in(source, target.uncovered)
        return sorted(used, key=lambda found: found.definition.name not in urgent)

    def _rows_reached(self) -> list[str]:
        """Of the target and the project's functions that it leads to, the nearest first."""
        rows, layer = [rows_of(self._source)[n] for n in sorted(self._lines)], self._used
        seen = set(layer)
        for _ in range(_CALLS_DEEP):
            further: dict[DefinitionSite, None] = {}
            for each in [f for f in layer if f.definition.kind == "function"][: 2 * _FIRST_USED]:
                document, lines = self.repo.document(each.path), each.definition.lines
                rows += lines_of(document, lines)
                used = self.library.used_by(each.path, references_in(document, lines))
                further |= {found: None for found in used if found not in seen}
            seen.update(layer := [*further])
        return rows

    def _indirect(
        self,
        used: Sequence[DefinitionSite],
        helpers: Sequence[DefinitionSite],
        shown: Collection[DefinitionSite],
    ) -> list[DefinitionSite]:
        """What is small, without which an exact result is a guess. Then the types that a test
        has to build, and the application's own code that the tests' helpers set up."""
        small, large = dict[DefinitionSite, None](), dict[DefinitionSite, None]()
        for each in (*used, *helpers):
            lines = each.definition.lines if len(each.definition.lines) <= _CLASS_LINES else ()
            names = references_in(self.repo.document(each.path), lines)
            for found in self.library.used_by(each.path, names):
                is_known = found in shown or found in helpers or self._is_shown(found)
                if is_known or found.definition.owner:
                    continue
                if each in helpers:
                    if not is_test_support(found.path):
                        large[found] = None
                elif self.library.code_of(found, _CLASS_LINES).count("\n") < _SMALL_LINES:
                    small[found] = None
                elif found.definition.kind == "class":
                    large[found] = None
        return [*dict.fromkeys([*[*small][:_MOST_INDIRECT], *[*large][:_MOST_LARGE_INDIRECT]])]

    def _other_methods(self, around: Sequence[DefinitionSite]) -> Iterator[Section]:
        """Where methods stand outside their type, the type's text does not list them."""
        methods = [
            each
            for each in self.library.defined_in(self.target.source)
            if each.owner == self._owner
            and each.symbol != self.target.symbol
            and not any(_holds(found, self.target.source, each) for found in around)
        ][:_SIGNATURES]
        if methods:
            rows = (
                lines_of(self._source, signature(self._source, m.name, m.lines))[-1]
                for m in methods
            )
            code = "\n".join(row.strip().removesuffix("{").strip() for row in rows)
            yield Section(f"More of `{self._owner}`", code)

    def _callers(self) -> list[DefinitionSite]:
        """A private function is best reached through these. The shortest say the most.

        A class counts where one of its fields refers to the target, as to a validator.
        """
        source, defined = self._source, self.library.defined_in(self.target.source)
        rows, in_functions = rows_of(source), self._function_lines
        callers = []
        for each in defined:
            own = (n for n in each.lines if each.kind == "function" or n not in in_functions)
            lines = [n for n in own if self._name in rows[n] and n not in self.whole]
            names = [r for r in references_in(source, lines) if r.name == self._name != each.name]
            used = self.library.used_by(source.path, names, each.owner or "") if names else ()
            if any(found.definition.symbol == self.target.symbol for found in used):
                callers.append(DefinitionSite(source.path, each))
        return sorted(callers, key=lambda found: len(found.definition.lines))

    def _use_of(self, found: DefinitionSite, subject: str = "It uses") -> Section:
        where = "" if found.path == self.target.source else f", from `{found.path}`"
        title = f"{subject} `{found.definition.symbol}`{where}"
        return Section(title, self.library.code_of(found, _DEFINITION_LINES))

    def _is_shown(self, found: DefinitionSite) -> bool:
        return found.path == self.target.source and found.definition.lines.start in self._lines


def _holds(found: DefinitionSite, path: str, inner: Definition) -> bool:
    return found.path == path and inner.lines.start in found.definition.lines
