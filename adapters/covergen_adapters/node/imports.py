"""The line by which a spec imports a source, written as the project would write it."""

from __future__ import annotations

import posixpath
import re
from itertools import islice
from pathlib import Path

from covergen_adapters.languages.javascript.conventions import conventions_near, samples_near
from covergen_adapters.languages.javascript.imports import name_of
from covergen_adapters.languages.javascript.package import Package, read_json
from covergen_adapters.node.aliases import aliased
from covergen_adapters.node.globs import SPECS
from covergen_core.api import Document, Node, Project, SpecContext, Tools

_COMPILED = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}
_RELATIVE_IMPORT = re.compile(r"""(?:from\s*|require\(\s*)(['"])(\.{1,2}/[^'"\n]*)\1""")
_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_ESM = re.compile(r"^(import\s+[\w{*'\"]|export\s)", re.MULTILINE)
_SUPPORT = re.compile(
    r"(^|/)((vitest|jest|tests?)[.-]?(setup|utils|helpers)|setup-?tests"
    r"|(tests?|__tests__)/(setup|utils|helpers?|factories))(/index)?\.[cm]?[jt]sx?$",
    re.IGNORECASE,
)
_MOST_SUPPORT_FILES = 4


def spec_context(
    project: Project,
    source: str,
    spec: str,
    tools: Tools,
    *,
    native: bool = False,
    always_esm: bool = False,
    own_library: bool = False,
) -> SpecContext:
    """`native`: Node itself resolves the import, so an ES module needs the real extension.

    `always_esm`: the runner's specs use `import` even in a CommonJS package.

    `own_library`: the project chooses its assertion library, so the hint imports that too.
    """
    document = tools.parse(source, _read(project.root / source))
    nearest = _sample(project, spec, tools)
    sample = _read(project.root / nearest)
    package = Package.at(project.folder)
    esm = always_esm or _is_esm(spec, sample, document.text, package)
    style = _RELATIVE_IMPORT.search(sample) or _RELATIVE_IMPORT.search(document.text)
    quote = style[1] if style else "'" if sample.count("'") > sample.count('"') else '"'
    path = posixpath.relpath(f"/{source}", posixpath.dirname(f"/{spec}"))
    stem, extension = posixpath.splitext(path if path.startswith("../") else f"./{path}")
    example = style[2] if style else None
    if alias := aliased(project, source, nearest, sample):
        stem, example = alias
    if alias or not (native and esm):
        extension = _extension(extension, example, package)
    inside = "" if project.cwd == "." else f"{project.cwd}/"
    support = [f for f in project.files if f.startswith(inside) and _SUPPORT.search(f)]
    preamble = conventions_near(project, spec, tools, is_esm=esm).preamble if own_library else ()
    own = _statement(document, f"{quote}{stem}{extension}{quote}", esm)
    return SpecContext(
        import_hint="\n".join((*preamble, own)),
        support_files=tuple(support[:_MOST_SUPPORT_FILES]),
    )


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""


def _sample(project: Project, spec: str, tools: Tools) -> str:
    """The spec or, for a new one, the nearest spec of its kind."""
    if _read(project.root / spec):
        return spec
    extension = posixpath.splitext(spec)[1]
    alike = [f for f in project.files if f.endswith(extension) and tools.matches(f, SPECS)]
    alike = alike or [sample.path for sample in islice(samples_near(project, spec, tools), 1)]
    return max(alike, key=lambda f: len(posixpath.commonprefix([f, spec])), default=spec)


def _is_esm(spec: str, sample: str, source: str, package: Package) -> bool:
    if spec.endswith((".cjs", ".mjs")):
        return spec.endswith(".mjs")
    if package.is_module or spec.endswith(tuple(_COMPILED)):
        return True
    return bool(_ESM.search(sample or source))


def _extension(real: str, example: str | None, package: Package) -> str:
    compiled = _COMPILED.get(real, real)
    if example is not None and (written := _SCRIPT.search(example)):
        return real if written[0] in _COMPILED else compiled
    if compiled in (".mjs", ".cjs"):
        return compiled
    if example is not None:
        return ""
    if real not in _COMPILED:
        return real if package.is_module else ""
    options = read_json(package.folder / "tsconfig.json").get("compilerOptions")
    strict = re.search(r"node(next|1[68]|2\d)", str(options).lower())
    return compiled if strict and package.is_module else ""


def _statement(document: Document, path: str, esm: bool) -> str:
    default, names = _exports(document)
    listed = f"{{ {', '.join(names)} }}" if names else ""
    if not esm:
        return f"const {default or listed or name_of(document.path)} = require({path});"
    clause = ", ".join(filter(None, (default, listed))) or f"* as {name_of(document.path)}"
    return f"import {clause} from {path};"


def _exports(document: Document) -> tuple[str, list[str]]:
    """A name for the default export, if there is one, and the exported values."""
    default, names = "", []
    for node in document.root.named_children:
        if node.type == "export_statement":
            value = node.child_by_field_name("declaration") or node.child_by_field_name("value")
            if any(child.type == "default" for child in node.children):
                default = _own_name(document, value)
            elif not any(child.type == "type" for child in node.children):
                names += _declared(document, value) if value else _listed(document, node)
        elif node.named_children and node.named_children[0].type == "assignment_expression":
            left = document.text_of(node.named_children[0].child_by_field_name("left"))
            value = node.named_children[0].child_by_field_name("right")
            if member := re.fullmatch(r"(?:module\.)?exports\.([\w$]+)", left):
                names.append(member[1])
            elif left == "module.exports" and value and value.type == "object":
                names += [_key(document, entry) for entry in value.named_children]
            elif left == "module.exports":
                default = _own_name(document, value)
    if "default" in names:
        default = name_of(document.path)
    usable = (name for name in names if re.fullmatch(r"[A-Za-z_$][\w$]*", name))
    return default, [name for name in dict.fromkeys(usable) if name not in ("default", default)]


def _declared(document: Document, node: Node) -> list[str]:
    if node.type in ("interface_declaration", "type_alias_declaration"):
        return []
    declarators = [child for child in node.named_children if child.type == "variable_declarator"]
    return [document.text_of(each.child_by_field_name("name")) for each in declarators or [node]]


def _listed(document: Document, statement: Node) -> list[str]:
    return [
        document.text_of(entry.child_by_field_name("alias") or entry.child_by_field_name("name"))
        for clause in statement.named_children
        for entry in clause.named_children
        if entry.type == "export_specifier" and not document.text_of(entry).startswith("type ")
    ]


def _key(document: Document, entry: Node) -> str:
    key = entry.child_by_field_name("key") or entry.child_by_field_name("name")
    return document.text_of(key or entry)


def _own_name(document: Document, value: Node | None) -> str:
    named = value if not value or value.type == "identifier" else value.child_by_field_name("name")
    return document.text_of(named) or name_of(document.path)
