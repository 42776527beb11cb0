"""The test libraries that a package declares, so that a model asks for no other."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from covergen_core.prompts.library import Library
from covergen_core.repo.codebase import Codebase
from covergen_core.syntax.text import words

_MOST_LIBRARIES = 25
_MOST_SPECS = 200
_MANIFEST = re.compile(r"(?i)(?!.*(lock|config))[^.].*(\.(toml|cfg|json|mod|txt|\w+spec)|file)")
# Manifests agree on this much: a name, first in its line or quoted, then a version or nothing.
_DEPENDENCY = re.compile(
    r"""(?mx) (?: ^[ \t]* | ["'] ) (@?[a-zA-Z][\w./-]*) (?: \[[\w, ]*\] )?
    (?: ["']? [ \t]* (?: [=~<>]= | [:=,] [ \t]* (?: \{.*?=[ ])? ["'] [~^<>= ]* | v )
      [ ]? (\d[\d.]*)
      | ["']? (?= [ \t]*(?: [,\]] | $ ) ) )"""
)
_FOR_TESTS = re.compile(r"(?i)test|spec\b|mock|fake|stub|factory|fixture|assert|freeze|snapshot")
_PLAIN_WORD = re.compile(r"(?i)tests?|specs?|testing|fixtures?")
_NO_LIBRARY = re.compile(rf"{_PLAIN_WORD.pattern}|.*[./].*|.*spec")
"""With no version beside it, such a word is a path or a directive."""


def libraries_for_tests(repo: Codebase, library: Library) -> list[str]:
    """Those whose name says so, and those that only specs import. With versions, where given."""
    folder, declared = PurePosixPath(repo.project.from_root(".")), dict[str, str]()
    for path in (p for above in (*folder.parents[::-1], folder) for p in library.files_in(above)):
        if _MANIFEST.fullmatch(PurePosixPath(path).name):
            for name, version in _DEPENDENCY.findall(repo.text(path)):
                declared[name] = version or declared.get(name, "")
    specs = map(repo.document, sorted(repo.specs)[:_MOST_SPECS])
    imported = words(" ".join(d.text_of(n) for d in specs for n in repo.language.imports(d)))

    def is_for_tests(name: str) -> bool:
        if name.endswith("version"):  # A manifest's own, as in `spec.version = "1.0"`.
            return False
        if _FOR_TESTS.search(name):
            return not (_PLAIN_WORD if declared[name] else _NO_LIBRARY).fullmatch(name)
        is_imported = bool(declared[name]) and name in imported
        return is_imported and not any(name in repo.text(each) for each in repo.project.sources)

    found = sorted(filter(is_for_tests, declared))[:_MOST_LIBRARIES]
    return [f"{name} {declared[name]}".strip() for name in found]
