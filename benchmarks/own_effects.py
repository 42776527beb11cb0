"""Reads projects' own test files, and counts what `no-outside-effects` makes of them.

    python benchmarks/own_effects.py [--show] PROJECT...

Nothing is run. `--show` prints each line that breaks the rule, to tell false alarms from true ones.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from covergen_core.api import Document, Language
from covergen_core.gate.effects.static import effects_in
from covergen_core.plugins import Plugins
from covergen_core.syntax.document import parse

_INSTALLED = {"node_modules", "vendor", "target", "site-packages", ".git"}


def specs(project: Path) -> Iterator[tuple[Language, Document]]:
    for language in Plugins().languages.values():
        for file in sorted(f for end in language.extensions for f in project.rglob(f"*{end}")):
            path = file.relative_to(project)
            named = "test" in str(path) or "spec" in str(path)
            if named and file.is_file() and _INSTALLED.isdisjoint(path.parts):
                yield language, parse(language, str(path), file.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("projects", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true")
    given = parser.parse_args()
    for project in given.projects:
        counts: Counter[str] = Counter()
        for language, spec in specs(project):
            cases = language.cases(spec)
            effects = effects_in(language, spec) if cases else []
            for case in cases:
                own = [e for e in effects if any(at in case.lines for at in {e.line, *e.callers})]
                counts.update(cases=1, listed=bool(own), broken=any(e.harm for e in own))
            for line, harm in sorted({(e.line, e.harm) for e in effects if e.harm and given.show}):
                print(f"  {spec.path}:{line}: {harm}: {spec.text.splitlines()[line - 1].strip()}")
        said = f"{counts['listed']} have effects, {counts['broken']} break the rule"
        print(f"{project.name}: {counts['cases']} cases, {said}", flush=True)


if __name__ == "__main__":
    main()
