"""Finds the packages under a folder by asking every runner about every folder in it."""

from __future__ import annotations

import logging
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from covergen_core.api import Detection, Runner
from covergen_core.config.commands import ProjectCommands
from covergen_core.config.folders import FolderTree
from covergen_core.config.globs import matches
from covergen_core.config.schema import RepoConfig
from covergen_core.plugins import Adapter, Plugins

log = logging.getLogger(__name__)

_HAS_A_MANIFEST = 2
_NAMES_THE_RUNNER = 3
_EXAMPLES = frozenset(
    ["examples", "_examples", "samples", "demos", "fixtures", "__fixtures__", "testdata"]
)
# These may as well be the name of the project's own code, so only a manifest marks an example.
_MAY_BE_AN_EXAMPLE = frozenset(["example", "demo", "sample", "playground"])
_TESTS = ("test", "tests", "__tests__", "spec", "e2e", "fuzz", "benches", "benchmarks")
_HOLDS_NO_PACKAGE = _EXAMPLES.union(_MAY_BE_AN_EXAMPLE, _TESTS, ("doc", "docs", "templates"))
_FILES_SAMPLED = 2000


@dataclass(frozen=True)
class Package:
    folder: Path
    runner: Runner
    detection: Detection

    @property
    def sources(self) -> list[str]:
        return list(self.detection.sources or self.runner.sources)


@dataclass
class _Claim:
    """A package that may be one, and what is found to lie in it."""

    package: Package
    place: str
    parent: _Claim | None
    """The nearest claim above it in the same language."""
    has_sources: bool = False
    has_specs: bool = False
    not_its_own: list[str] = field(default_factory=list)

    @property
    def confidence(self) -> int:
        return self.package.detection.confidence


def detect(
    adapter: Adapter, folder: Path, commands: ProjectCommands | None = None
) -> Package | None:
    evidence = (commands or ProjectCommands()).run_in(folder)
    try:
        detection = adapter.call("detect", folder=folder, commands=evidence)
    except Exception as error:  # One odd manifest must not hide the other packages.
        log.warning("%s could not look at %s: %s", adapter.runner.name, folder, error)
        return None
    return Package(folder, adapter.runner, detection) if detection else None


def packages_in(
    folder: Path, plugins: Plugins, commands: ProjectCommands | None = None
) -> list[Package]:
    """The surest runner of each language that claims this very folder, the surest first."""
    commands = commands or ProjectCommands()
    found = filter(None, (detect(each, folder, commands) for each in plugins.adapters.values()))
    best: dict[str, Package] = {}
    for package in sorted(found, key=lambda package: -package.detection.confidence):
        best.setdefault(package.runner.language, package)
    return list(best.values())


def discover(top: Path, plugins: Plugins) -> list[RepoConfig]:
    """Every package at or under `top`, parents first, with its `validate` commands proposed."""
    runners = [adapter.runner for adapter in plugins.adapters.values()]
    tree = FolderTree(
        top, (name for runner in runners for name in runner.dependencies + runner.caches)
    )
    claims = _claims(tree, plugins)
    kept = _worth_testing(claims) or [claim for claim in claims if claim.place == "."][:1]
    for claim in kept:
        for outer in _outer(claim):
            outer.not_its_own.append(claim.place)
    return with_names([_described(claim, tree) for claim in kept])


def repo_of(package: Package, top: Path) -> RepoConfig:
    root = top
    if (above := package.detection.root) and top.is_relative_to(above.resolve()):
        root = above.resolve()
    return RepoConfig(
        root=root,
        cwd=package.folder.relative_to(root).as_posix(),
        runner=package.runner.name,
        sources=package.sources,
        exclude=list(package.detection.exclude),
        validate=[list(command) for command in package.detection.validate],
    )


def with_names(repos: Sequence[RepoConfig]) -> list[RepoConfig]:
    """Give each repo that has no name the shortest one that tells it from the others."""
    choices = []
    for index, repo in enumerate(repos):
        short = (repo.root / repo.cwd).name or "root"
        long = short if repo.cwd == "." else repo.cwd.replace("/", "-")
        choices.append([short, long, f"{long}-{repo.runner}", f"{long}-{repo.runner}-{index + 1}"])
    names = [repo.name or choice.pop(0) for repo, choice in zip(repos, choices, strict=True)]
    for _ in range(3):
        counts = Counter(names)
        for index, repo in enumerate(repos):
            if counts[names[index]] > 1 and not repo.name:
                names[index] = choices[index].pop(0)
    return [repo.model_copy(update={"name": name}) for repo, name in zip(repos, names, strict=True)]


def _claims(tree: FolderTree, plugins: Plugins) -> list[_Claim]:
    claims, commands = [], ProjectCommands()
    owners: dict[str, dict[str, _Claim]] = {}  # For each folder, by language.
    for place, names in tree.files.items():
        above = {} if place == "." else owners[posixpath.dirname(place) or "."]
        owners[place] = dict(above)
        if place == "." or _HOLDS_NO_PACKAGE.isdisjoint(place.lower().split("/")):
            for package in packages_in(tree.top / place, plugins, commands):
                parent = above.get(package.runner.language)
                if parent is None or not _is_part_of(package, parent):
                    claims.append(_Claim(package, place, parent))
                    owners[place][package.runner.language] = claims[-1]
        for language, claim in list(owners[place].items()):
            if _is_an_example_of(claim, place, plugins):
                claim.not_its_own.append(place)
                del owners[place][language]
            else:
                _count(claim, place, names)
    return claims


def _is_an_example_of(claim: _Claim, place: str, plugins: Plugins) -> bool:
    inner = posixpath.relpath(f"/{place}", f"/{claim.place}")
    name, package = posixpath.basename(inner).lower(), claim.package
    if inner in _EXAMPLES:
        return not any(glob.startswith(f"{inner}/") for glob in package.sources)
    if name not in _EXAMPLES and name not in _MAY_BE_AN_EXAMPLE:
        return False
    found = detect(plugins.adapter(package.runner.name), package.folder / inner)
    return found is not None and found.detection.confidence >= _HAS_A_MANIFEST


def _is_part_of(package: Package, parent: _Claim) -> bool:
    if package.detection.confidence < _HAS_A_MANIFEST:
        return True
    outer = parent.package
    has_its_own_runner = (
        package.runner != outer.runner and package.detection.confidence >= _NAMES_THE_RUNNER
    )
    return outer.detection.includes_nested and not has_its_own_runner


def _count(claim: _Claim, place: str, names: Sequence[str]) -> None:
    if claim.has_sources and claim.has_specs:
        return
    package, inner = claim.package, posixpath.relpath(f"/{place}", f"/{claim.place}")
    unwanted = (*package.runner.not_sources, *package.detection.exclude)
    for path in (f"{inner}/{name}" for name in names):
        if matches(path, package.runner.specs):
            claim.has_specs = True
        elif matches(path, package.sources) and not matches(path, unwanted):
            claim.has_sources = True


def _worth_testing(claims: Sequence[_Claim]) -> list[_Claim]:
    """Leave out a workspace's bare top, a manifest that only sets up tools, and stray scripts."""
    parents = {id(claim.parent) for claim in claims if claim.has_sources}
    tested: dict[str, bool] = defaultdict(bool)
    for claim in claims:
        tested[claim.place] |= claim.has_specs and claim.has_sources

    def is_worth_it(claim: _Claim) -> bool:
        if claim.has_specs:
            return True
        if claim.confidence < _HAS_A_MANIFEST:
            return False
        if id(claim) in parents:
            return claim.package.runner.inline_specs or claim.confidence >= _NAMES_THE_RUNNER
        return claim.confidence >= _NAMES_THE_RUNNER or not tested[claim.place]

    return [claim for claim in claims if claim.has_sources and is_worth_it(claim)]


def _outer(claim: _Claim) -> Iterator[_Claim]:
    while claim.parent:
        claim = claim.parent
        yield claim


def _described(claim: _Claim, tree: FolderTree) -> RepoConfig:
    package = claim.package
    # Under a folder of clones, each clone is a root of its own.
    clones = (f for f in (package.folder, *package.folder.parents) if (f / ".git").exists())
    clone = next(clones, tree.top)
    repo = repo_of(package, clone if clone.is_relative_to(tree.top) else tree.top)
    inside = "" if claim.place == "." else f"{claim.place}/"
    exclude = list(repo.exclude)
    for place in (*claim.not_its_own, *tree.left_out):
        folder = place.removeprefix(inside)
        is_open = not matches(f"{folder}/any", (*exclude, *package.runner.not_sources))
        if place.startswith(inside) and is_open and _reaches(package, folder):
            exclude.append(f"{folder}/**")
    return repo.model_copy(update={"exclude": exclude})


def _reaches(package: Package, folder: str) -> bool:
    """Whether the package's globs take in any file of one of its folders."""
    files = (path.relative_to(package.folder) for path in (package.folder / folder).rglob("*.*"))
    return any(matches(file.as_posix(), package.sources) for file in islice(files, _FILES_SAMPLED))
