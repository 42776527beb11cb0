"""How a project writes its specs, where the runner leaves that open: read from a nearby spec."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from covergen_adapters.languages.javascript import imports, layout, names
from covergen_adapters.languages.javascript.cases import blocks_of
from covergen_adapters.languages.javascript.nodes import chain, field, kind, parts, string_value
from covergen_core.api import Document, Node, Project, Tools, descendants

_MOST_SAMPLES = 20
_USUAL_IMPORTS = {
    "assert": ("assert", "node:assert"),
    "chai assert": ("{ assert }", "chai"),
    "chai expect": ("{ expect }", "chai"),
    "expect": ("{ expect }", "expect"),
}
# These have an `expect(x).to` that looks like chai's, but compares loosely.
_CHAI_LOOKALIKES = ("expect.js", "unexpected", "@hapi/code")
_SHOULD_MODULES = ("should", "chai/register-should")


@dataclass(frozen=True, kw_only=True)
class Conventions:
    library: str = "assert"
    preamble: tuple[str, ...] = ()
    """The statements that bring in the library, and `describe` and `it` if specs import them."""
    group: str = "describe"
    """Empty where cases stand alone."""
    case: str = "it"
    uses_arrows: bool = True
    style: layout.Style | None = None


def conventions_near(project: Project, spec: str, tools: Tools, *, is_esm: bool) -> Conventions:
    """Those of the spec itself, or else of the nearest spec that uses a known library."""
    nearest = None
    for sample in samples_near(project, spec, tools):
        if library := _library_of(sample):
            return _conventions_of(sample, library, spec, is_esm)
        nearest = nearest or sample
    if nearest:
        return _conventions_of(nearest, "", spec, is_esm)
    return Conventions(preamble=(import_statement(*_USUAL_IMPORTS["assert"], is_esm),))


def samples_near(project: Project, spec: str, tools: Tools) -> Iterator[Document]:
    """Files with cases in them and the spec's extension, the nearest first."""
    extension, sources = posixpath.splitext(spec)[1], frozenset(project.sources)
    alike = [path for path in project.files if path.endswith(extension) and path not in sources]
    alike.sort(key=lambda path: -len(posixpath.commonprefix([path, spec])))
    for path in alike[:_MOST_SAMPLES]:
        if (file := project.root / path).is_file():
            document = tools.parse(path, file.read_bytes())
            if blocks_of(document):
                yield document


def words_of(sample: Document | None) -> tuple[str, str]:
    """How a spec declares its groups and its cases."""
    if sample is None:
        return "describe", "it"
    heads = Counter(chain(sample, block.call)[0] for block in blocks_of(sample))
    own = (each for each in imports.bindings_of(sample) if each.local == "test")
    is_standard = all(each.module in imports.FRAMEWORKS for each in own)
    case = "test" if heads["test"] > heads["it"] and is_standard else "it"
    is_flat = case == "test" and not any(block.is_group for block in blocks_of(sample))
    return "suite" if heads["suite"] else "" if is_flat else "describe", case


def import_statement(clause: str, specifier: str, is_esm: bool) -> str:
    if is_esm:
        return f'import {clause} from "{specifier}";'
    return f'const {clause} = require("{specifier}");'


def _conventions_of(sample: Document, library: str, spec: str, is_esm: bool) -> Conventions:
    blocks = blocks_of(sample)
    group, case = words_of(sample)
    setup = _setup_of(sample, library) if library else []
    # A relative path would lead elsewhere from another folder.
    is_beside = posixpath.dirname(sample.path) == posixpath.dirname(spec)
    is_relative = any(text.startswith(".") for node in setup for text in _strings(sample, node))
    is_portable = all(map(_is_single, setup)) and (is_beside or not is_relative)
    wanted = {*_declaring(sample, {group, case}), *(setup if is_portable else ())}
    preamble = [sample.text_of(node) for node in parts(sample.root) if node in wanted]
    library = library or "assert"
    is_global = library != "assert" and not setup
    if not (setup and is_portable) and not is_global and library in _USUAL_IMPORTS:
        preamble.append(import_statement(*_USUAL_IMPORTS[library], is_esm))
    return Conventions(
        library=library,
        preamble=tuple(preamble),
        group=group,
        case=case,
        uses_arrows=kind(blocks[0].callback) != "function_expression",
        style=layout.style_of(sample),
    )


def _library_of(sample: Document) -> str:
    """The library that most of the sample's checks use; empty if none is known."""
    counts: Counter[str] = Counter()
    for node in descendants(sample.root):
        if node.type == "member_expression":
            head, *rest = chain(sample, node)
            if rest[-1] == "should":
                counts["should"] += 1
            elif len(rest) == 1 and head == "assert":
                counts["assert"] += 1
            elif len(rest) == 1 and head == "expect" and rest[0].startswith("to"):
                counts["chai expect" if rest[0] == "to" else "expect"] += 1
    library = counts.most_common(1)[0][0] if counts else ""
    modules = {name for node in _setup_of(sample, library) for name in _strings(sample, node)}
    if library == "assert" and "chai" in modules:
        return "chai assert"
    return library if modules.isdisjoint(_CHAI_LOOKALIKES) else ""


def _setup_of(sample: Document, library: str) -> list[Node]:
    """The top-level statements without which the library's checks would not run."""
    if library != "should":
        return _declaring(sample, {library.rpartition(" ")[2]})
    enabling = [node for node in parts(sample.root) if _enables_should(sample, node)]
    used = {name for node in enabling for name in names.used_in(sample, node)}
    return [*enabling, *_declaring(sample, used)]


def _enables_should(sample: Document, statement: Node) -> bool:
    """`require("should")`, or a call of chai's `should()`."""
    inner = next(iter(parts(statement)), None)
    value = field(inner, "value") or inner
    if kind(value) == "call_expression" and chain(sample, value)[-1] == "should":
        return True
    found = (entry for entry in imports.imports_of(sample) if entry.statement == statement)
    return any(imports.module_key(entry.bindings[0].module) in _SHOULD_MODULES for entry in found)


def _declaring(sample: Document, wanted: set[str]) -> list[Node]:
    """The top-level statements that declare these names, and the names that those use."""
    bound = {e.statement: {b.local for b in e.bindings} for e in imports.imports_of(sample)}
    found = []
    for statement in reversed(parts(sample.root)):
        if not wanted.isdisjoint(bound.get(statement) or names.declared_by(sample, statement)):
            found.append(statement)
            if statement not in bound:
                wanted = wanted | names.used_in(sample, statement)
    return found


def _is_single(statement: Node) -> bool:
    return sum(part.type == "variable_declarator" for part in parts(statement)) < 2


def _strings(sample: Document, statement: Node) -> list[str]:
    values = (string_value(sample, node) for node in descendants(statement) if node.is_named)
    return [value for value in values if value]
