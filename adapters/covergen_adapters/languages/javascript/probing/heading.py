"""The imports at the top of a spec. Those that it does not use are tidied away afterwards."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping

from covergen_adapters.languages.javascript.imports import DEFAULT
from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.languages.javascript.probing.modules import WHOLE
from covergen_adapters.languages.javascript.probing.signatures import Imported
from covergen_core.api import Project, Subject, Target


def heading(
    subject: Subject, project: Project, target: Target, imports: Mapping[str, Imported]
) -> str:
    *framework, own = subject.context.import_hint.splitlines()
    is_esm = own.startswith("import")
    if subject.runner == "vitest":
        framework = [_statement("{ describe, expect, it }", "vitest", is_esm)]
    elif subject.runner == "bun":
        framework = [_statement("{ describe, expect, it }", "bun:test", is_esm)]
    elif subject.runner == "jest" and _lacks_jest_globals(project, target.spec):
        framework = [_statement("{ describe, expect, it }", "@jest/globals", is_esm)]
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
            lines.append(_statement(clause, specifier, is_esm))
    return "\n".join([*framework, *lines])


def _statement(clause: str, specifier: str, is_esm: bool) -> str:
    if is_esm:
        return f'import {clause} from "{specifier}";'
    return f'const {clause} = require("{specifier}");'


def _lacks_jest_globals(project: Project, spec: str) -> bool:
    """Whether the project imports them, or TypeScript would not know them."""
    package = Package.at(project.folder)
    is_untyped = spec.endswith(("ts", "tsx")) and not package.installed("@types/jest")
    return package.declares("@jest/globals") or (
        is_untyped and package.installed("@jest/globals") is not None
    )
