"""Top-level `import` and `require` statements: reading, growing and pruning them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from covergen_adapters.languages.import_style import is_one_a_line
from covergen_adapters.languages.javascript import layout
from covergen_adapters.languages.javascript.names import used_in
from covergen_adapters.languages.javascript.nodes import arguments, field, kind, parts, string_value
from covergen_core.api import Document, Edit, Node, descendants

DEFAULT, NAMESPACE = "default", "*"
FRAMEWORKS = ("vitest", "@jest/globals", "bun:test", "node:test", "mocha")
# Reserved words, and what a spec needs for itself.
_UNUSABLE_NAME = re.compile(
    "arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum"
    "|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface"
    "|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try"
    "|typeof|var|void|while|with|yield|describe|expect|it|test|require|module|exports"
)


@dataclass(frozen=True)
class Binding:
    """One imported name. An import made only for its effect has an empty `local`."""

    module: str
    imported: str
    local: str
    is_type: bool = False
    is_required: bool = False

    @property
    def origin(self) -> tuple[str, str]:
        """Equal for two ways to spell one import."""
        module = module_key(self.module)
        whole = self.imported in (DEFAULT, NAMESPACE) or (module, self.imported) in (
            ("test", "test"),
            ("assert", "strict"),
        )
        return module.removesuffix("/strict"), DEFAULT if whole else self.imported


@dataclass(frozen=True)
class Import:
    statement: Node
    bindings: tuple[Binding, ...]
    braces: Node | None = None


def module_key(module: str) -> str:
    return re.sub(r"^node:|/?(?:(?<=/)index)?(?:\.[cm]?[jt]sx?)?$", "", module)


def path_of(document: Document, module: str) -> list[str] | None:
    """The folders and name by which a module may be one of the project's. None for a package."""
    if module.startswith("."):
        path = posixpath.normpath(posixpath.join("/", posixpath.dirname(document.path), module))
        return re.findall(r"[^/-]+", module_key(path))
    # After an alias such as `@/`, `#app/` or a monorepo's scope.
    alias = re.match(r"[@~#$][\w-]*/|#|(?=src/)", module)
    words = re.findall(r"[^/-]+", module_key(module[alias.end() :])) if alias else []
    return words if words and (len(words) > 1 or not re.match(r"@\w", module)) else None


def name_of(path: str) -> str:
    """`src/date-range.js` and `src/date-range/index.js` both give `dateRange`."""
    stem = posixpath.basename(posixpath.splitext(path)[0].removesuffix("/index"))
    words: list[str] = re.findall(r"[A-Za-z][A-Za-z0-9]*", stem)
    first, *rest = words or ["subject"]
    name = first + "".join(word[0].upper() + word[1:] for word in rest)
    return f"{name}Module" if _UNUSABLE_NAME.fullmatch(name) else name


def imports_of(document: Document) -> list[Import]:
    found = (_read(document, statement) for statement in parts(document.root))
    return [entry for entry in found if entry is not None]


def bindings_of(document: Document) -> list[Binding]:
    return [binding for entry in imports_of(document) for binding in entry.bindings]


def names_in_use(document: Document) -> set[str]:
    """The names that appear outside the imports."""
    starts = {entry.statement.start_byte for entry in imports_of(document)}
    body = [node for node in parts(document.root) if node.start_byte not in starts]
    used = {name for node in body for name in used_in(document, node)}
    if any(node.type.startswith("jsx_") for node in descendants(document.root)):
        used |= {"React", "h", "jsx", "Fragment"}
    return used


def with_imports(document: Document, wanted: Sequence[Binding]) -> Document:
    """The file with these bindings too, in an import of their module where there is one."""
    if not wanted:
        return document
    style = layout.style_of(document)
    for binding in wanted:
        present = imports_of(document)
        systems = {old.is_required for entry in present for old in entry.bindings}
        if len(systems) == 1 and not binding.is_type:
            binding = replace(binding, is_required=systems.pop())
        edit = _grown(document, present, binding) or _added(document, present, binding, style)
        document = document.reparse(document.edited([edit]))
    return document


def without_imports(document: Document, names: Collection[str]) -> Document:
    for name in filter(None, names):
        for entry in imports_of(document):
            if any(binding.local == name for binding in entry.bindings):
                document = document.reparse(_without(document, entry, name))
                break
    return document


def _read(document: Document, statement: Node) -> Import | None:
    if statement.type == "import_statement":
        return _read_import(document, statement)
    declarators = parts(statement)
    if len(declarators) != 1:
        return None
    if statement.type == "expression_statement":
        module = _required(document, declarators[0])
        return Import(statement, (Binding(module, "", "", is_required=True),)) if module else None
    name = field(declarators[0], "name")
    if name is None or not (module := _required(document, field(declarators[0], "value"))):
        return None
    if name.type == "identifier":
        whole = Binding(module, DEFAULT, document.text_of(name), is_required=True)
        return Import(statement, (whole,))
    pairs = [
        re.fullmatch(r"([\w$]+)(?:\s*:\s*([\w$]+))?", document.text_of(p)) for p in parts(name)
    ]
    if name.type != "object_pattern" or not pairs or not all(pairs):
        return None
    named = (Binding(module, p[1], p[2] or p[1], is_required=True) for p in pairs if p)
    return Import(statement, tuple(named), name)


def _required(document: Document, call: Node | None) -> str | None:
    if document.text_of(field(call, "function")) != "require" or len(arguments(call)) != 1:
        return None
    return string_value(document, arguments(call)[0])


def _read_import(document: Document, statement: Node) -> Import | None:
    module = string_value(document, field(statement, "source"))
    if module is None or any(part.type == "import_attribute" for part in parts(statement)):
        return None
    clause = next((part for part in parts(statement) if part.type == "import_clause"), None)
    braces = next((part for part in parts(clause) if part.type == "named_imports"), None)
    bindings = tuple(_clause(document, clause, module, _is_type(statement)))
    return Import(statement, bindings or (Binding(module, "", ""),), braces)


def _clause(document: Document, clause: Node | None, module: str, typed: bool) -> Iterator[Binding]:
    for part in parts(clause):
        if part.type == "identifier":
            yield Binding(module, DEFAULT, document.text_of(part), typed)
        elif part.type == "namespace_import":
            yield Binding(module, NAMESPACE, document.text_of(parts(part)[0]), typed)
        else:
            for specifier in parts(part):
                name = document.text_of(field(specifier, "name"))
                local = document.text_of(field(specifier, "alias")) or name
                yield Binding(module, name, local, typed or _is_type(specifier))


def _is_type(node: Node) -> bool:
    return any(child.type == "type" for child in node.children)


def _specifier(binding: Binding) -> str:
    if binding.imported == binding.local:
        return binding.local
    return f"{binding.imported}{': ' if binding.is_required else ' as '}{binding.local}"


def _grown(document: Document, present: Sequence[Import], binding: Binding) -> Edit | None:
    if binding.imported in ("", DEFAULT, NAMESPACE):
        return None
    named = [entry for entry in present if entry.braces and not _is_type(entry.statement)]
    if is_one_a_line([module_key(old.module) for old in entry.bindings] for entry in named):
        return None
    for entry in present:
        first, items = entry.bindings[0], parts(entry.braces)
        same = module_key(first.module) == module_key(binding.module)
        if not (same and items and _is_type(entry.statement) == binding.is_type):
            continue
        text = _specifier(replace(binding, is_required=first.is_required))
        tall = document.line_at(items[0].start_byte) > document.lines_of(entry.statement).start
        gap = f",\n{layout.indent_at(document, items[0].start_byte)}" if tall else ", "
        written = [document.text_of(item).lower() for item in items]
        later = [item for item, old in zip(items, written, strict=True) if old > text.lower()]
        if later and written == sorted(written):
            return Edit(later[0].start_byte, later[0].start_byte, text + gap)
        return Edit(items[-1].end_byte, items[-1].end_byte, gap + text)
    return None


def _added(
    document: Document, present: Sequence[Import], binding: Binding, style: layout.Style
) -> Edit:
    line = _statement(binding, style)
    local = [entry for entry in present if entry.bindings[0].module.startswith(".")]
    packages = [entry for entry in present if entry not in local]
    if not binding.module.startswith("."):
        present = packages or present
        if not packages and local and local[0].bindings[0].local:
            start = layout.extent(document, local[0].statement)[0]
            return Edit(start, start, f"{line}\n")
    key = module_key(binding.module)
    if present := [e for e in present if module_key(e.bindings[0].module) == key] or present:
        end = layout.end_with_comment(document, present[-1].statement)
        return Edit(end, end, f"\n{line}")
    code = (node for node in parts(document.root) if not _is_preamble(node))
    first = next(code, None)
    start = layout.extent(document, first)[0] if first else len(document.data)
    return Edit(start, start, f"{line}\n\n")


def _is_preamble(statement: Node) -> bool:
    directive = [part.type for part in parts(statement)] == ["string"]
    return statement.type == "hash_bang_line" or directive


def _statement(binding: Binding, style: layout.Style) -> str:
    module = f"{style.quote}{binding.module}{style.quote}"
    whole = binding.imported in (DEFAULT, NAMESPACE)
    names = binding.local if whole else f"{{ {_specifier(binding)} }}"
    if not binding.local:
        text = f"require({module})" if binding.is_required else f"import {module}"
    elif binding.is_required:
        text = f"const {names} = require({module})"
    else:
        star = "* as " if binding.imported == NAMESPACE else ""
        text = f"import {'type ' if binding.is_type else ''}{star}{names} from {module}"
    return text + style.semicolon


def _without(document: Document, entry: Import, name: str) -> str:
    if len(entry.bindings) == 1:
        start, end = layout.extent(document, entry.statement)
        if start == 0:  # The comment above a file's first statement is about the file.
            start = entry.statement.start_byte
        return layout.removed(document, [(start, end)])
    items = parts(entry.braces)
    if len(items) < 2 or not any(_binds(document, item, name) for item in items):
        items = parts(next(part for part in parts(entry.statement) if kind(part) != "string"))
    index = next(i for i, item in enumerate(items) if _binds(document, item, name))
    if index:
        return document.edited([Edit(items[index - 1].end_byte, items[index].end_byte, "")])
    return document.edited([Edit(items[0].start_byte, items[1].start_byte, "")])


def _binds(document: Document, item: Node, name: str) -> bool:
    if item.type == "named_imports" and len(parts(item)) != 1:
        return False
    return re.findall(r"[\w$]+", document.text_of(item))[-1:] == [name]
