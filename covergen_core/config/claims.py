"""Walks a tree, and gives each file to the nearest package of its language."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from covergen_core.api import Unsupported
from covergen_core.config import asides
from covergen_core.config.commands import ProjectCommands
from covergen_core.config.detect import HAS_A_MANIFEST, NAMES_THE_RUNNER, Package, packages_in
from covergen_core.config.folders import FolderTree
from covergen_core.config.globs import matches
from covergen_core.plugins import Plugins

_NOT_CODE = (asides.EXAMPLE, asides.FIXTURE)
_TOOLING = (".", "bin", "ci", "config", "scripts", "tasks", "tools")


@dataclass(eq=False)
class Claim:
    """A package that may be one, and what is found to lie in it."""

    found: Package | Unsupported
    place: str
    parent: Claim | None
    """The nearest claim above it in the same language."""
    has_sources: bool = False
    has_product: bool = False
    """Whether some source is more than a script or a settings file."""
    has_specs: bool = False
    members: int = 0
    """How many packages further down its suite runs."""
    not_its_own: list[str] = field(default_factory=list)

    def outer(self) -> Iterator[Claim]:
        claim = self
        while claim.parent:
            claim = claim.parent
            yield claim

    def within(self, place: str) -> str:
        return posixpath.relpath(f"/{place}", f"/{self.place}")


def claims_in(tree: FolderTree, plugins: Plugins) -> list[Claim]:
    """Parents first. Tests that no package holds get a claim too, so that none goes unmentioned."""
    claims: list[Claim] = []
    commands, specs = ProjectCommands(), spec_globs(plugins)
    owners: dict[str, dict[str, Claim]] = {}  # For each folder, by language.
    for place, names in tree.files.items():
        above = {} if place == "." else owners[posixpath.dirname(place) or "."]
        here = owners[place] = dict(above)
        for found in packages_in(tree.top / place, plugins, commands, guess=place == "."):
            parent = above.get(found.language)
            if parent is None or not _is_part_of(found, place, parent):
                here[found.language] = Claim(found, place, parent)
                claims.append(here[found.language])
            elif found.confidence >= HAS_A_MANIFEST:
                parent.members += 1
        for language, globs in specs.items():
            if language not in here and any(matches(f"{place}/{n}", globs) for n in names):
                here[language] = Claim(_loose_tests(language), place, None, has_specs=True)
                claims.append(here[language])
        for language, claim in here.items():
            if _holds_examples_of(claim, place):
                claim.not_its_own.append(place)
                here[language] = Claim(_loose_tests(language), place, claim)
                claims.append(here[language])
            else:
                _count(claim, place, names, specs.get(language, ()))
    return claims


def spec_globs(plugins: Plugins) -> dict[str, tuple[str, ...]]:
    """For each language, what any of its runners would take for a spec."""
    globs: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for adapter in plugins.adapters.values():
        globs[adapter.runner.language] += adapter.runner.specs
    return dict(globs)


def _loose_tests(language: str) -> Unsupported:
    return Unsupported(
        language=language,
        confidence=0,
        reason=f"it has {language} tests, but no package that a runner knows holds them",
        fix="Add an entry with `runner` and `sources`.",
    )


def _holds_examples_of(claim: Claim, place: str) -> bool:
    """A deeper folder with such a name may well be the package's own code."""
    inner, package = claim.within(place), claim.found
    if "/" in inner or not isinstance(package, Package):
        return False
    is_plural = inner.rstrip("_").endswith(("s", "data"))
    if not is_plural or asides.aside(inner) not in [(inner, kind) for kind in _NOT_CODE]:
        return False
    # A package may be named `examples`, but then it is all that its sources hold.
    return not all(glob.startswith(f"{inner}/") for glob in package.sources)


def _is_part_of(found: Package | Unsupported, place: str, parent: Claim) -> bool:
    outer = parent.found
    if isinstance(found, Unsupported):
        return False
    if found.confidence < HAS_A_MANIFEST:
        return True
    if isinstance(outer, Unsupported) or not outer.detection.includes_nested:
        return False
    inner = parent.within(place)
    has_its_own_runner = found.runner != outer.runner and found.confidence >= NAMES_THE_RUNNER
    # A workspace excludes the packages under it that are not its members.
    is_no_member = matches(f"{inner}/any", outer.detection.exclude)
    kind = (asides.aside(inner) or ("", None))[1]
    return not (has_its_own_runner or is_no_member or kind not in (None, asides.TESTS))


def _count(claim: Claim, place: str, names: Sequence[str], specs: Sequence[str]) -> None:
    if claim.has_sources and claim.has_specs:
        return
    package, inner = claim.found, claim.within(place)
    for path in (f"{inner}/{name}" for name in names):
        if matches(path, specs):
            claim.has_specs = True
        elif isinstance(package, Package) and matches(path, package.sources):
            unwanted = (*package.runner.not_sources, *package.detection.exclude)
            if not matches(path, unwanted):
                claim.has_sources = True
                claim.has_product |= inner.partition("/")[0] not in _TOOLING
