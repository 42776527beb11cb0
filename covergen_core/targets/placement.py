"""Which spec a source's tests join: its own, else one in the project's layout, else the default."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from covergen_core.api import CovergenError
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import imported_names, module_name, subject_name
from covergen_core.syntax.text import words

Parts = tuple[str, ...]


@dataclass(frozen=True)
class _Layout:
    """Sources under `sources` have specs at the same place under `specs`, then in `inner`."""

    sources: Parts
    specs: Parts
    inner: Parts
    name: str

    def place(self, source: PurePosixPath) -> str | None:
        folder = source.parent.parts
        if folder[: len(self.sources)] != self.sources:
            return None
        name = _filled(self.name, source)
        return posixpath.join(*self.specs, *folder[len(self.sources) :], *self.inner, name)


class Placement:
    def __init__(self, repo: Codebase) -> None:
        self._repo = repo

    def spec_for(self, source: str) -> str:
        repo = self._repo
        local = self._named(repo.project.from_cwd(source))
        if template := repo.settings.spec_template:
            return self._checked(repo.project.from_root(_filled(template, local)), source)
        if not repo.runner.inline_specs and source in self._own_specs:
            return self._own_specs[source]
        if named_alike := self._named_alike(source) or self._named_after_its_class(source):
            return named_alike
        proposed = self._in_layout(source) or repo.project.from_root(
            _filled(repo.runner.spec_template, local)
        )
        return self._checked(
            repo.call("place_spec", source=source, proposed=proposed) or proposed, source
        )

    def _named(self, source: str) -> PurePosixPath:
        """An index file whose name is no word takes its folder's, so that a spec can bear it."""
        path, name = PurePosixPath(source), module_name(self._repo.language, source)
        return path if path.stem.isalnum() else path.with_name(name + path.suffix)

    @cached_property
    def _own_specs(self) -> dict[str, str]:
        """A spec belongs to the nearest source of its name, and a source takes its nearest."""
        by_name: dict[str, list[str]] = {}
        for source in self._repo.project.sources:
            names = PurePosixPath(source).stem, module_name(self._repo.language, source)
            for name in set(map(_plain, names)):
                by_name.setdefault(name, []).append(source)
        claims: dict[str, list[str]] = {}
        for spec in self._repo.specs:
            sources = by_name.get(_plain(subject_name(spec)), [])
            if self._repo.runner.process_scope == "folder":
                sources = [s for s in sources if posixpath.dirname(s) == posixpath.dirname(spec)]
            if _plain(PurePosixPath(spec).parent.name) in by_name:
                sources = [s for s in sources if self._is_about(spec, s)]
            if sources:
                claims.setdefault(min(sources, key=lambda s: _distance(s, spec)), []).append(spec)
        return {s: min(specs, key=lambda spec: _distance(s, spec)) for s, specs in claims.items()}

    def _is_about(self, spec: str, source: str) -> bool:
        """For a spec whose folder is named after a source, as `test/cli/yarn` after `cli`."""
        repo, folder, text = self._repo, PurePosixPath(spec).parent.name, self._repo.text(spec)
        name = module_name(repo.language, source)
        if folder in (*PurePosixPath(source).parent.parts, name) or name in imported_names(text):
            return True
        defined = repo.language.definitions(repo.document(source))
        return not words(text).isdisjoint(each.name for each in defined if not each.owner)

    def _named_alike(self, source: str) -> str | None:
        """A spec that imports it, such as `test_user` or `test_shop_users` for `shop/users`."""
        repo, folders = self._repo, PurePosixPath(source).parent.parts
        if repo.runner.inline_specs or repo.runner.process_scope == "folder" or not folders:
            return None
        name = module_name(repo.language, source)
        own, allowed = _stems(name), _stems(" ".join((name, *folders, "test")))
        namesakes = {
            spec for s, spec in self._own_specs.items() if module_name(repo.language, s) == name
        }
        found = (
            spec
            for spec in repo.specs
            if spec not in namesakes
            if own and own <= _stems(subject_name(spec)) <= allowed
            if name in imported_names(text := repo.text(spec))
            if folders[-1] in words(f"{spec} {text}")
        )
        return min(found, key=lambda spec: _distance(source, spec), default=None)

    def _named_after_its_class(self, source: str) -> str | None:
        """Such as `webhook.test` for an index file, if no other source has a `Webhook`."""
        repo = self._repo
        if repo.runner.inline_specs or repo.runner.process_scope == "folder":
            return None
        classes = {_plain(name): name for name in self._classes(source)}
        for spec in sorted(set(repo.specs).difference(self._own_specs.values())):
            name = classes.get(_plain(subject_name(spec)))
            if name and name in words(repo.text(spec)):
                others = (s for s in repo.project.sources if s != source and name in repo.text(s))
                if not any(name in self._classes(other) for other in others):
                    return spec
        return None

    def _classes(self, source: str) -> list[str]:
        defined = self._repo.language.definitions(self._repo.document(source))
        return [each.name for each in defined if each.kind == "class"]

    @cached_property
    def _layouts(self) -> list[_Layout]:
        votes = Counter(_layout_of(source, spec) for source, spec in self._own_specs.items())
        return [layout for layout, _ in votes.most_common() if "{base}" in layout.name]

    def _in_layout(self, source: str) -> str | None:
        runner, path = self._repo.runner, self._named(source)
        if runner.inline_specs or runner.process_scope == "folder" or not self._repo.specs:
            return None
        if placed := next(filter(None, (layout.place(path) for layout in self._layouts)), None):
            return placed
        folder = Counter(map(posixpath.dirname, self._repo.specs)).most_common(1)[0][0]
        names = Counter(
            _name_pattern(spec, subject_name(spec), path.suffix) for spec in self._repo.specs
        )
        return posixpath.join(folder, _filled(names.most_common(1)[0][0], path))

    def _checked(self, spec: str, source: str) -> str:
        root = self._repo.root.resolve()
        if not (root / spec).resolve().is_relative_to(root) or ".git" in spec.split("/"):
            problem = "which is outside the repo"
        elif spec in self._repo.sources and not self._repo.runner.inline_specs:
            problem = "which is a source"
        else:
            return spec
        raise CovergenError(
            f"The tests of {source} would go to {spec}, {problem}.",
            "Correct `spec_template`, or the link on that path.",
        )


def _filled(template: str, source: PurePosixPath) -> str:
    folder = source.parent.parts
    values = {
        "dir": "/".join(folder) or ".",
        "dir_sans_src": "/".join(folder[folder[:1] == ("src",) :]) or ".",
        "dir_sans_app": "/".join(folder[folder[:1] == ("app",) :]) or ".",
        "base": source.stem.lstrip("_") if "_{base}" in template else source.stem,
        "ext": source.suffix,
    }
    try:
        return posixpath.normpath(template.format_map(values))
    except (KeyError, ValueError, IndexError, AttributeError):
        known = ", ".join(f"{{{name}}}" for name in values)
        raise CovergenError(
            f"spec_template '{template}' cannot be filled in.", f"It may use {known}."
        ) from None


def _layout_of(source: str, spec: str) -> _Layout:
    sources, specs = PurePosixPath(source).parent.parts, PurePosixPath(spec).parent.parts
    name = _name_pattern(spec, subject_name(spec), PurePosixPath(source).suffix)
    beside_its_package = len(sources) > 0 or not specs
    if specs[: len(sources)] == sources and beside_its_package:
        return _Layout((), (), specs[len(sources) :], name)
    while sources and specs and sources[-1] == specs[-1]:
        sources, specs = sources[:-1], specs[:-1]
    return _Layout(sources, specs, (), name)


def _name_pattern(spec: str, subject: str, source_suffix: str) -> str:
    file = PurePosixPath(spec)
    escaped = (
        text.replace("{", "{{").replace("}", "}}") for text in file.stem.rpartition(subject)[::2]
    )
    return "{base}".join(escaped) + ("{ext}" if file.suffix == source_suffix else file.suffix)


def _distance(source: str, spec: str) -> tuple[int, int, str]:
    ours, theirs = set(PurePosixPath(source).parent.parts), set(PurePosixPath(spec).parent.parts)
    return -len(ours & theirs), len(ours ^ theirs), f"{source} {spec}"


def _stems(name: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", name.lower())}


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
