"""Sources that are measured, but are not worth a test: settings, migrations, generated code."""

from __future__ import annotations

import re

from covergen_core.repo.codebase import Codebase
from covergen_core.repo.related import is_test_support
from covergen_core.syntax.document import code_lines

# A migration has a number or a version. The code that runs migrations has none.
_MIGRATION = re.compile(r"(^|/)(migrations?|migrate|alembic)/(.*/)?(versions/|[mvV]?\d)", re.I)
_SETTINGS = re.compile(r"(^|[/_.-])settings[/_.-]|(^|/)config/(environments|initializers)/")
_GENERATED = re.compile(
    r"@generated\b|\b(auto-?|automatically )generated (by|from|file|code)\b"
    r"|\b(file|code) (is|was|has been) (auto-?|automatically )?generated\b"
    r"|generated\b(?s:.{0,200})\bdo not (edit|modify)\b",
    re.IGNORECASE,
)
_SIDELINE = re.compile(
    r"(^|/)(scripts?|tools|examples?|demos?|seeds?|benchmarks?|management/commands|templatetags)/"
    r"|(^|/)(admin|main|setup|demo|seeds?|[aw]sgi)\.\w+$|\.stories\.\w+$"
)
_LEADING_STRING = re.compile(r"""\s*(\"{3}|'{3})(?s:.*?)\1""")


def is_boilerplate(repo: Codebase, source: str) -> bool:
    path = repo.project.from_cwd(source)
    return bool(
        _MIGRATION.search(path)
        or (_SETTINGS.search(path) and _is_mostly_values(repo, source))
        or _is_generated(repo, source)
    )


def is_sideline(path: str) -> bool:
    """Scripts, start-up, display helpers and test support are targets, but seldom the best."""
    return is_test_support(path) or _SIDELINE.search(path) is not None


def _is_mostly_values(repo: Codebase, source: str) -> bool:
    """An application's settings page has the name too, but its lines are in functions."""
    document = repo.parsed(source, repo.text(source))
    code = code_lines(document)
    functions = (each for each in repo.language.definitions(document) if each.kind == "function")
    return 3 * len(code & {line for each in functions for line in each.lines}) < len(code)


def _is_generated(repo: Codebase, source: str) -> bool:
    """Only what stands ahead of the code counts, since a generator holds the same words."""
    text = repo.text(source)
    if not _GENERATED.search(text):
        return False
    first = min(code_lines(repo.parsed(source, text)), default=1)
    *comments, rest = text.split("\n", first - 1)
    docstring = _LEADING_STRING.match(rest)
    return bool(_GENERATED.search("\n".join([*comments, docstring[0] if docstring else ""])))
