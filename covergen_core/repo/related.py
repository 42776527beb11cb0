"""Which specs have to do with which sources, judged by names alone."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from covergen_core.api import Language
from covergen_core.repo.codebase import Codebase

_SPEC_AFFIX = re.compile(r"^tests?[_-]|[._-](tests?|spec)$|(?<=[a-z0-9])(Tests?|Spec)$")
_SUPPORT = re.compile(
    r"(^|/)_*(tests?|testing|specs?|test[_-]?(utils?|helpers?|support|db|data)|mocks?|fakes?)_*/"
    r"|(^|[/_.-])(factories|fixtures|mocks?|fakes?|test[_-]?(utils?|helpers?))\.\w+$"
)
# This is asked of every file, which parsing is too slow for.
_IMPORT = re.compile(
    r"""
      ^[ \t]* (?:\S+[ ])? (?:import|from|use)\b (?:\\\n|[^\n({#])*  # A statement, with any list
      (?: \( (?:\#.*|//.*|[^)])* | \{ (?:[^{}]|\{[^{}]*\})* )? .*    # that it wraps over lines.
    | ^.*\b(?:import|from|require\w*|use|include)\b.*
    """,
    re.MULTILINE | re.VERBOSE,
)


def module_name(language: Language, path: str) -> str:
    """The word by which other files would name this source."""
    folder, _, name = path.rpartition("/")  # It is asked of every file, so pathlib is too slow.
    stem = name.rpartition(".")[0] or name
    return folder.rpartition("/")[2] or stem if stem in language.index_names else stem


def subject_name(spec: str) -> str:
    """A spec's file name, less its extension and the affix that makes it a spec."""
    return _SPEC_AFFIX.sub("", PurePosixPath(spec).stem)


def is_test_support(path: str) -> bool:
    return _SUPPORT.search(path) is not None


def imported_names(text: str) -> frozenset[str]:
    lines = " ".join(_IMPORT.findall(text))
    return frozenset([*re.findall(r"\w+", lines), *re.findall(r"[\w-]+", lines)])


def sources_of(repo: Codebase, specs: Collection[str]) -> list[str]:
    names = {subject_name(spec) for spec in specs}
    names.update(name for spec in specs for name in imported_names(repo.text(spec)))
    folders = _shared_folders(repo, specs)
    return [
        source
        for source in repo.project.sources
        if source in specs
        or module_name(repo.language, source) in names
        or _folder(source) in folders
    ]


def specs_of(repo: Codebase, sources: Collection[str]) -> list[str]:
    names = {module_name(repo.language, source) for source in sources}
    folders = _shared_folders(repo, sources)
    inline = [source for source in sources if _holds_cases(repo, source)]
    return sorted(
        {
            spec
            for spec in repo.specs
            if subject_name(spec) in names
            or _folder(spec) in folders
            or names & imported_names(repo.text(spec))
        }.union(inline)
    )


def sharing_a_process(repo: Codebase, specs: Collection[str]) -> list[str] | None:
    """The specs whose cases run in one process with these. None for the whole suite."""
    if repo.runner.process_scope == "suite":
        return None
    folders = _shared_folders(repo, specs)
    return sorted({*specs, *(spec for spec in repo.specs if _folder(spec) in folders)})


def _holds_cases(repo: Codebase, source: str) -> bool:
    return repo.runner.inline_specs and bool(repo.language.cases(repo.document(source)))


def _shared_folders(repo: Codebase, paths: Collection[str]) -> set[str]:
    return {_folder(path) for path in paths} if repo.runner.process_scope == "folder" else set()


def _folder(path: str) -> str:
    return path.rpartition("/")[0]
