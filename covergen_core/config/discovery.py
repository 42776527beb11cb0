"""Accounts for every package under a folder: it gets an entry, or the reason why it has none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from covergen_core.api import Unsupported
from covergen_core.config import asides
from covergen_core.config.claims import Claim, claims_in
from covergen_core.config.detect import (
    HAS_A_MANIFEST,
    NAMES_THE_RUNNER,
    Package,
    repo_of,
    with_names,
)
from covergen_core.config.folders import FolderTree
from covergen_core.config.globs import matches
from covergen_core.config.schema import RepoConfig
from covergen_core.plugins import Plugins

_FILES_SAMPLED = 2000
_IF_IT_IS_THE_PRODUCT = "To test it, run `covergen init` in its own folder."


@dataclass(frozen=True)
class Skipped:
    """A package that gets no entry."""

    path: str
    reason: str
    runner: str | None
    fix: str = ""
    group: str = ""
    """A folder of examples or the like that holds it, for a listing to show as one row."""
    is_unsupported: bool = False

    @property
    def explained(self) -> str:
        return f"{self.reason}. {self.fix}" if self.fix else self.reason


@dataclass(frozen=True)
class Discovery:
    repos: list[RepoConfig]
    reasons: dict[tuple[str, str | None], str] = field(default_factory=dict)
    """Why each repo has its runner, by `key_of`."""
    skipped: list[Skipped] = field(default_factory=list)

    def reason_for(self, repo: RepoConfig) -> str:
        return self.reasons.get(key_of(repo), "--runner names it")


def key_of(repo: RepoConfig) -> tuple[str, str | None]:
    return str(repo.root / repo.cwd), repo.runner


def discover(top: Path, plugins: Plugins) -> Discovery:
    """Every package at or under `top`, parents first, with its `validate` commands proposed."""
    runners = [adapter.runner for adapter in plugins.adapters.values()]
    tree = FolderTree(
        top,
        installed=(name for runner in runners for name in runner.dependencies),
        built=(name for runner in runners for name in runner.caches),
    )
    claims = claims_in(tree, plugins)
    left: dict[Claim, Skipped] = {}
    for claim in claims:
        if why := _set_aside(claim, left) or _unsupported(claim) or _not_worth_it(claim, claims):
            left[claim] = why
    if len(left) == len(claims) and (only := _untested_top(claims)):
        del left[only]
    for claim in claims:
        why = left.get(claim)
        for outer in claim.outer() if why is None or why.group or why.is_unsupported else ():
            # Only a folder right under the package is sure to hold nothing of its own.
            is_whole = why and why.group and "/" not in outer.within(why.group)
            outer.not_its_own.append(why.group if why and is_whole else claim.place)
    kept = [(c, c.found) for c in claims if c not in left and isinstance(c.found, Package)]
    repos = [_described(claim, package, tree) for claim, package in kept]
    reasons = {key_of(repo): _reason(*each) for repo, each in zip(repos, kept, strict=True)}
    skipped = [why for claim, why in left.items() if _is_a_package(claim)]
    skipped += [
        Skipped(place, "another repository", None, _IF_IT_IS_THE_PRODUCT)
        for place in tree.repositories
    ]
    return Discovery(with_names(repos), reasons, sorted(skipped, key=lambda each: each.path))


def _set_aside(claim: Claim, left: dict[Claim, Skipped]) -> Skipped | None:
    """Examples, fixtures, templates and the like, and whatever lies in one."""
    found = asides.aside(claim.place)
    outer = next((left[c] for c in claim.outer() if c in left and left[c].group), None)
    if not found and outer:
        found = outer.group, outer.reason
    if not found and (kind := asides.possible_aside(claim.place)):
        is_inside_another = any(each.place != "." and each not in left for each in claim.outer())
        has_inline_specs = isinstance(claim.found, Package) and claim.found.runner.inline_specs
        if is_inside_another or not (claim.has_specs or has_inline_specs):
            found = claim.place, kind
    if not found:
        return None
    if found[1] == asides.TESTS and isinstance(claim.found, Unsupported) and claim.found.runner:
        return None  # That its runner is not supported says more.
    return Skipped(claim.place, found[1], _runner_of(claim), _IF_IT_IS_THE_PRODUCT, found[0])


def _unsupported(claim: Claim) -> Skipped | None:
    if not isinstance(found := claim.found, Unsupported):
        return None
    return Skipped(claim.place, found.reason, found.runner, found.fix, is_unsupported=True)


def _not_worth_it(claim: Claim, claims: Sequence[Claim]) -> Skipped | None:
    """A workspace's bare top, a manifest that only sets up tools, and stray scripts."""
    assert isinstance(claim.found, Package)
    is_named = claim.found.confidence >= NAMES_THE_RUNNER
    if claim.has_sources and claim.has_specs:
        return None
    inner = (each for each in claims if each.parent is claim and not asides.aside(each.place))
    is_a_top = any(each.has_sources or each.has_specs for each in inner)
    has_product = claim.has_product or (claim.has_sources and claim.found.runner.inline_specs)
    if is_a_top and not (claim.has_specs or (has_product and is_named)):
        return Skipped(claim.place, "the top of other packages, with no tests of its own", None)
    if not claim.has_sources:
        reason = f"it has no {claim.found.language} sources where they are looked for"
        fix = "If it has some, add an entry with `sources`."
        return Skipped(claim.place, reason, _runner_of(claim), fix)
    is_beside_tested_code = any(
        each.place == claim.place and each.has_specs and each.has_sources for each in claims
    )
    if is_named or (claim.found.confidence >= HAS_A_MANIFEST and not is_beside_tested_code):
        return None
    reason = f"its {claim.found.language} code has no tests, and names no runner"
    return Skipped(claim.place, reason, None, "To start some, add an entry with `runner`.")


def _untested_top(claims: Sequence[Claim]) -> Claim | None:
    """Where nothing is tested yet, the top is the project. It stands in for no unsupported one."""
    if any(
        isinstance(c.found, Unsupported) and c.found.confidence >= HAS_A_MANIFEST for c in claims
    ):
        return None
    return next((c for c in claims if c.place == "." and isinstance(c.found, Package)), None)


def _is_a_package(claim: Claim) -> bool:
    """Loose files with no tests are not worth a row."""
    least = HAS_A_MANIFEST if isinstance(claim.found, Package) else 1
    return claim.has_specs or claim.found.confidence >= least


def _runner_of(claim: Claim) -> str | None:
    """A runner that is only the language's default is not known to be the package's."""
    if isinstance(claim.found, Unsupported):
        return claim.found.runner
    return claim.found.runner.name if claim.found.confidence >= NAMES_THE_RUNNER else None


def _reason(claim: Claim, package: Package) -> str:
    if not claim.members:
        return package.reason
    members = "the package" if claim.members == 1 else f"the {claim.members} packages"
    return f"{package.reason}; it covers {members} in it"


def _described(claim: Claim, package: Package, tree: FolderTree) -> RepoConfig:
    # Under a folder of clones, each clone is a root of its own.
    clones = (f for f in (package.folder, *package.folder.parents) if (f / ".git").exists())
    clone = next(clones, tree.top)
    repo = repo_of(package, clone if clone.is_relative_to(tree.top) else tree.top)
    inside = "" if claim.place == "." else f"{claim.place}/"
    exclude = list(repo.exclude)
    for place in dict.fromkeys((*claim.not_its_own, *tree.left_out)):
        folder = place.removeprefix(inside)
        is_open = not matches(f"{folder}/any", (*exclude, *package.runner.not_sources))
        if place.startswith(inside) and is_open and _reaches(package, folder):
            exclude.append(f"{folder}/**")
    return repo.model_copy(update={"exclude": exclude})


def _reaches(package: Package, folder: str) -> bool:
    """Whether the package's globs take in any file of one of its folders."""
    files = (path.relative_to(package.folder) for path in (package.folder / folder).rglob("*.*"))
    sample = [file.as_posix() for file in islice(files, _FILES_SAMPLED)]
    # Installed dependencies can fill the sample before any source is reached.
    return len(sample) == _FILES_SAMPLED or any(matches(file, package.sources) for file in sample)
