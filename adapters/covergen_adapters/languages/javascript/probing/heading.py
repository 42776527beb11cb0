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
from covergen_adapters.languages.javascript.layout import style_of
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
    sample = next(samples_near(project, spec, subject.tools), None)
    group, case = words_of(sample)
    preamble = tuple(re.sub(r"\bit\b", f"{case}, {dialect.mocks}", line) for line in hinted)
    return Conventions(
        library=dialect.library,
        preamble=preamble,
        group=group,
        case=case,
        style=style_of(sample) if sample else None,
    )


def heading(
    subject: Subject, project: Project, writer: Writer, imports: Mapping[str, Imported], body: str
) -> str:
    own, target = subject.context.import_hint.rstrip().rpartition("\n")[2], writer.target
    is_esm, dialect = own.startswith("import"), writer.dialect
    preamble, code = writer.conventions.preamble, re.sub(r'"(\\.|[^"\\])*"', "", body)
    used = {*re.findall(r"(?<![\w$.])\w+(?=[.(])", code)}
    used -= {*imports, *re.findall(r"\w+", " ".join(preamble))}
    offered = dict(writer.tables["imports"])
    if dialect.module and Package.at(project.folder).is_module:
        offered[dialect.module] = dialect.mocks  # Jest gives an ES module no `jest`.
    needed = {module: ", ".join(sorted(used & {*n.split()})) for module, n in offered.items()}
    lines = [
        *(import_statement(f"{{ {n} }}", m, is_esm) for m, n in needed.items() if n),
        *preamble,
    ]
    ending = re.search(r"""(\.[cm]?[jt]sx?)?['"]\)?;?$""", own)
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
    return "\n".join([*lines, "", ""])


def _lacks_jest_globals(project: Project, spec: str) -> bool:
    """Whether the project imports them, or TypeScript would not know them."""
    package = Package.at(project.folder)
    is_untyped = spec.endswith(("ts", "tsx")) and not package.installed("@types/jest")
    return package.declares("@jest/globals") or (
        is_untyped and package.installed("@jest/globals") is not None
    )
