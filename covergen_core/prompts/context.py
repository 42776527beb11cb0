"""What a model needs around a target, the most needed first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from covergen_core.api import Definition, Document, Finding, Target
from covergen_core.index.store import Snapshot
from covergen_core.prompts.excerpts import Section, excerpt, lines_of, signature
from covergen_core.prompts.library import DefinitionSite, Library
from covergen_core.prompts.outline import headers_around, names_in
from covergen_core.prompts.samples import nearby_test, shared_support, usual_imports
from covergen_core.prompts.wiring import wiring
from covergen_core.repo.codebase import Codebase

_CLASS_LINES = 80
_DEFINITION_LINES = 40
_IMPORT_LINES = 60
_SIGNATURES = 40
_SMALL_LINES = 15
_FIRST_USED = 5
_MOST_INDIRECT = 6
_MOST_CALLERS = 2
_EFFECTS_OF_A_KIND = 3


@dataclass(frozen=True)
class TargetContext:
    """`whole` is the definition that the target is, or is a part of."""

    repo: Codebase
    library: Library
    target: Target
    whole: range
    latest_run: Snapshot | None = None

    def sections(self) -> Iterator[Section]:
        repo, library, target = self.repo, self.library, self.target
        if imports := self._imports():
            yield Section(f"The imports of `{target.source}`", imports)
        around = self._class_and_constructors()
        if around:
            codes = [library.code_of(each, _CLASS_LINES) for each in around]
            yield Section(f"`{self._owner}`, and how it is made", "\n\n".join(codes))
        used = [each for each in self._used() if each not in around]
        yield from map(self._use_of, used[:_FIRST_USED])
        yield from nearby_test(repo, library, target, self.whole, self.latest_run)
        yield from shared_support(repo, library, target)
        yield from wiring(repo, library, target)
        yield from usual_imports(repo, library, target, self.latest_run)
        yield from map(self._use_of, used[_FIRST_USED:])
        yield from self._other_methods(around)
        shown = {*around, *used}
        callers = [each for each in self._callers() if each not in shown]
        for caller in callers[:_MOST_CALLERS]:
            title = f"It is called by `{caller.definition.symbol}`"
            yield Section(title, library.code_of(caller, _DEFINITION_LINES))
        if further := self._indirect([*used, *around]):
            codes = [library.code_of(each, _SMALL_LINES) for each in further]
            yield Section("Those in turn use", "\n\n".join(codes))

    def effects(self) -> list[Finding]:
        """What the target, or a function that it calls, does outside the process."""
        called = (f for f in self._used() if f.definition.kind == "function")
        places = {self.target.source: set(self.whole)}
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

    def _imports(self) -> str:
        """With the conditions that they stand under. Those inside functions are left out."""
        source, language = self._source, self.repo.language
        functions = (d for d in self.library.defined_in(source.path) if d.kind == "function")
        hidden = {line for each in functions for line in each.lines}
        hidden.update(line for node in language.test_code(source) for line in source.lines_of(node))
        spans = (s for s in map(source.lines_of, language.imports(source)) if s.start not in hidden)
        lines = {line for span in spans for line in (*span, *headers_around(source, span.start))}
        return excerpt(source, sorted(lines)[:_IMPORT_LINES])

    def _class_and_constructors(self) -> list[DefinitionSite]:
        """In some languages a type's constructors stand outside it, or in another file."""
        library, target, owner = self.library, self.target, self._owner
        if not owner:
            return []
        named = library.used_by(target.source, {owner})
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

    def _used(self) -> list[DefinitionSite]:
        """Those that the marked lines name come first."""
        source, target = self._source, self.target
        names = names_in(source, self.whole)
        owners = {None, self._owner, *names}
        used = [
            found
            for found in self.library.used_by(target.source, names - {self._owner})
            if not self._is_shown(found) and found.definition.owner in owners
        ]
        urgent = {name for n in target.uncovered for name in names_in(source, range(n, n + 1))}
        return sorted(used, key=lambda found: found.definition.name not in urgent)

    def _indirect(self, shown: Sequence[DefinitionSite]) -> list[DefinitionSite]:
        """Constants, types and small functions, without which an exact result is a guess."""
        further: dict[DefinitionSite, None] = {}
        known = set(shown)
        for each in shown[: 2 * _FIRST_USED]:
            if len(each.definition.lines) <= _CLASS_LINES:
                names = names_in(self.repo.document(each.path), each.definition.lines)
                further.update(dict.fromkeys(self.library.used_by(each.path, names)))
        return [
            found
            for found in further
            if not (found in known or found.definition.owner or self._is_shown(found))
            and self.library.code_of(found, _CLASS_LINES).count("\n") < _SMALL_LINES
        ][:_MOST_INDIRECT]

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
            rows = (lines_of(self._source, signature(self._source, m))[-1] for m in methods)
            code = "\n".join(row.strip().removesuffix("{").strip() for row in rows)
            yield Section(f"More of `{self._owner}`", code)

    def _callers(self) -> list[DefinitionSite]:
        """A private function is best reached through these. The shortest say the most."""
        source, name = self._source, self.target.symbol.rpartition(".")[2]
        callers = [
            DefinitionSite(source.path, each)
            for each in self.library.defined_in(source.path)
            if each.kind == "function"
            and each.symbol != self.target.symbol
            and name in "\n".join(lines_of(source, each.lines))
            and name in names_in(source, each.lines) - {each.name}
        ]
        return sorted(callers, key=lambda found: len(found.definition.lines))

    def _use_of(self, found: DefinitionSite) -> Section:
        where = "" if found.path == self.target.source else f", from `{found.path}`"
        title = f"It uses `{found.definition.symbol}`{where}"
        return Section(title, self.library.code_of(found, _DEFINITION_LINES))

    def _is_shown(self, found: DefinitionSite) -> bool:
        return found.path == self.target.source and found.definition.lines.start in self.whole


def _holds(found: DefinitionSite, path: str, inner: Definition) -> bool:
    return found.path == path and inner.lines.start in found.definition.lines
