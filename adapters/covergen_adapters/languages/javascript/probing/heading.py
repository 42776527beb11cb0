"""The imports at the top of a spec. Those that it does not use are tidied away afterwards."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping

from covergen_adapters.languages.javascript.conventions import (
    Conventions,
    conventions_near,
    import_statement,
    samples_near,
    words_of,
)
from covergen_adapters.languages.javascript.dialects import dialect_named
from covergen_adapters.languages.javascript.imports import DEFAULT
from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.languages.javascript.probing.modules import WHOLE
from covergen_adapters.languages.javascript.probing.signatures import Imported
from covergen_adapters.languages.javascript.probing.writing import Writer
from covergen_core.api import Project, Subject


def conventions_for(subject: Subject, project: Project, spec: str) -> Conventions:
    """The dialect's own, or else the project's."""
    dialect = dialect_named(subject.dialect)
    *hinted, own = subject.context.import_hint.splitlines() or [""]
    is_esm = own.startswith("import")
    if dialect.library is None:
        return conventions_near(project, spec, subject.tools, is_esm=is_esm)
    if dialect.module and (not dialect.has_globals or _lacks_jest_globals(project, spec)):
        hinted = [import_statement("{ describe, expect, it }", dialect.module, is_esm)]
    group, case = words_of(next(samples_near(project, spec, subject.tools), None))
    preamble = tuple(re.sub(r"\bit\b", case, line) for line in hinted)
    return Conventions(library=dialect.library, preamble=preamble, group=group, case=case)


def heading(
    subject: Subject, project: Project, writer: Writer, imports: Mapping[str, Imported], body: str
) -> str:
    own, target = subject.context.import_hint.rstrip().rpartition("\n")[2], writer.target
    is_esm, dialect = own.startswith("import"), writer.dialect
    used = {*re.findall(r"(?<![\w$.])\w+(?=[.(])", re.sub(r'"(\\.|[^"\\])*"', "", body))} - {
        *imports
    }
    offered, preamble = dict(writer.tables["imports"]), "\n".join(writer.conventions.preamble)
    if (
        dialect.mocks in used
        and (own_line := re.search(r"\{ describe, (expect, )?(it|test)", preamble))
        and dialect.library
    ):
        preamble = preamble.replace(own_line[0], f"{own_line[0]}, {dialect.mocks}")
        used.remove(dialect.mocks)
    elif dialect.module and Package.at(project.folder).is_module:
        offered[dialect.module] = dialect.mocks  # Jest gives an ES module no `jest`.
    needed = {module: sorted(used & {*names.split()}) for module, names in offered.items()}
    framework = [
        import_statement(f"{{ {', '.join(n)} }}", m, is_esm) for m, n in needed.items() if n
    ]
    ending = re.search(r"""(\.[cm]?[jt]sx?)?['"]\)?;?$""", own)
    lines = []
    for path in dict.fromkeys(each.path for each in imports.values()):
        relative = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{target.spec}"))
        stem = posixpath.splitext(relative if relative.startswith("../") else f"./{relative}")[0]
        specifier = stem + ((ending and ending[1]) or "")
        keys = {name: each.key for name, each in imports.items() if each.path == path}
        whole = [name for name, key in keys.items() if key == WHOLE or (key == DEFAULT and is_esm)]
        named = [
            f"default: {n}" if keys[n] == DEFAULT else n for n in sorted(keys) if n not in whole
        ]
        clauses = [*whole, *([f"{{ {', '.join(named)} }}"] if named else [])]
        for clause in [", ".join(clauses)] if is_esm else clauses:
            lines.append(import_statement(clause, specifier, is_esm))
    return "\n".join([*framework, *filter(None, [preamble]), *lines, "", ""])


def _lacks_jest_globals(project: Project, spec: str) -> bool:
    """Whether the project imports them, or TypeScript would not know them."""
    package = Package.at(project.folder)
    is_untyped = spec.endswith(("ts", "tsx")) and not package.installed("@types/jest")
    return package.declares("@jest/globals") or (
        is_untyped and package.installed("@jest/globals") is not None
    )
