"""Adds a candidate's cases, helpers and imports to the one place where a spec keeps its tests."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from covergen_adapters.languages.import_style import is_one_a_line
from covergen_adapters.languages.rust.cases import cases_in
from covergen_adapters.languages.rust.imports import Use, declaration, rustfmt_order, uses_of
from covergen_adapters.languages.rust.items import (
    STRINGS,
    Item,
    indent_at,
    is_test_file,
    items_in,
    items_under,
    line_start,
    whole_lines,
    words_in,
)
from covergen_adapters.languages.rust.naming import fingerprint, renamed_apart
from covergen_core.api import Document, Edit, MergeError, descendants

_PARENT = Use(("super", "*"))


def merge(spec: Document, candidate: Document) -> str:
    if not cases_in(candidate):
        raise MergeError("The reply holds no test.", "Write functions marked `#[test]`.")
    module = _test_module(spec)
    outer = items_in(spec, spec.root)
    at_top = module is None and is_test_file(spec)
    present = outer if at_top else items_in(spec, module.body) if module and module.body else []
    shadowed = [] if at_top else outer

    candidate = renamed_apart(
        candidate, _offered(candidate, spec, shadowed), spec, present, shadowed
    )
    offered = _offered(candidate, spec, shadowed)
    known = {fingerprint(spec, item) for item in present}
    added = [
        item
        for item in offered
        if item.kind != "use_declaration" and fingerprint(candidate, item) not in known
    ]
    bound = [use for item in present for use in uses_of(spec, item)]
    apart = is_one_a_line([use.path[:-1] for use in uses_of(spec, item)] for item in present)
    defined = {item.name for item in present}
    imports = _new_imports(candidate, offered, added, bound, defined, one_a_line=apart)
    if at_top and "src" not in spec.path.split("/"):
        imports = [line for line in imports if not line.startswith("use super::")]
    elif _needs_parent(
        spec, shadowed, words_in(candidate, *(i.node for i in added), bare=True), bound
    ):
        imports.append(declaration([_PARENT]))
    imports.sort(key=rustfmt_order)

    indent = "" if at_top else indent_at(spec, present[0].start) if present else ""
    indent = indent or ("" if at_top else "\t" if b"\n\t" in spec.data else "    ")
    blocks = [_indented(candidate, item, indent) for item in added]
    if not present and imports:
        blocks.insert(0, "\n".join(indent + line for line in imports))
    edits = _import_edits(spec, present, imports, indent) if present else []
    body = "\n\n".join(blocks) + "\n"
    if module is not None:
        return spec.edited([*edits, _inside(spec, module, body, after_items=bool(present))])
    if not at_top:
        taken = {item.name for item in outer if item.kind == "mod_item"}
        names = (("tests", "more_tests")[n] if n < 2 else f"tests_{n}" for n in count())
        body = f"#[cfg(test)]\nmod {next(n for n in names if n not in taken)} {{\n{body}}}\n"
    text = spec.edited(edits)
    gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return text + gap + body


def _test_module(spec: Document) -> Item | None:
    """The inline module that new cases join. One behind a feature may never be built."""
    outer = items_in(spec, spec.root)
    if is_test_file(spec) and any(item.is_case for item in outer):
        return None
    modules = [item for item in outer if item.body and "cfg(test)" in item.attributes]
    modules = [item for item in modules if sum(a.startswith("cfg(") for a in item.attributes) == 1]
    usual = [item for item in modules if item.name in ("tests", "test")]
    return next(iter(usual or [item for item in modules if _holds_cases(spec, item)]), None)


def _holds_cases(document: Document, module: Item) -> bool:
    body = module.body
    return body is not None and any(item.is_case for _, item in items_under(document, body))


def _offered(candidate: Document, spec: Document, source: Sequence[Item]) -> list[Item]:
    """The candidate's test code, out of its test module and less what it repeats of the spec."""
    names = {item.name for item in source if not item.is_case} - {""}
    headers = {_header(spec, item) for item in source}
    source_uses = {use for item in source for use in uses_of(spec, item)}
    top = items_in(candidate, candidate.root)
    wrappers = [i for i in top if i.body and (i.only_in_tests or i.name in ("tests", "test"))]
    offered: list[Item] = []
    repeats_source = False
    for item in top:
        if item in wrappers and item.body and (item is wrappers[0] or item.name not in names):
            is_main = item is wrappers[0] or item.name in ("tests", "test")
            offered += items_in(candidate, item.body) if is_main else [item]
        elif item.kind == "use_declaration":
            if not (wrappers and source_uses.issuperset(uses_of(candidate, item))):
                offered.append(item)
        elif not item.is_case and (item.name in names or _header(candidate, item) in headers):
            repeats_source = True
        else:
            offered.append(item)
    existing = {fingerprint(spec, item) for _, item in items_under(spec, spec.root)}
    fresh = [i for i in offered if not (i.is_case and fingerprint(candidate, i) in existing)]
    return fresh if repeats_source or any(item.is_case for item in fresh) else offered


def _header(document: Document, item: Item) -> str:
    """What identifies an item that has no name, such as an `impl` block."""
    body = item.node.child_by_field_name("body")
    end = body.start_byte if body else item.node.end_byte
    return "".join(document.data[item.node.start_byte : end].decode().split())


def _new_imports(
    candidate: Document,
    offered: Sequence[Item],
    added: Sequence[Item],
    bound: list[Use],
    defined: set[str],
    *,
    one_a_line: bool,
) -> list[str]:
    """Declarations for the paths that are not in `bound`, which grows by them."""
    mentioned = words_in(candidate, *(item.node for item in added))
    lines: list[str] = []
    for item in offered:
        wanted = []
        for use in uses_of(candidate, item):
            rival = next((b for b in bound if b.name == use.name not in ("*", "_")), None)
            if use in bound or use.name in defined or (rival and rival.is_local and use.is_local):
                continue
            if rival and use.name in mentioned and rival.path[1:] != use.path[1:]:
                raise MergeError(
                    f"`{use.name}` already means `{'::'.join(rival.path)}` among these tests.",
                    f"Write `{'::'.join(use.path)}` in full, or import it under another name.",
                )
            if not rival or rival.path[1:] != use.path[1:]:
                wanted.append(Use(use.path, "_") if rival else use)
        bound += wanted
        if one_a_line and len(wanted) > 1:
            lines += (declaration([use]) for use in wanted)
        elif wanted:
            written = candidate.text_of(item.node)
            whole = wanted == uses_of(candidate, item) and "\n" not in written
            lines.append(written if whole else declaration(wanted))
    return lines


def _needs_parent(
    spec: Document, source: Sequence[Item], words: set[str], bound: list[Use]
) -> bool:
    if any(use.is_local and use.name == "*" for use in bound):
        return False
    provided = {item.name for item in source} | {u.name for i in source for u in uses_of(spec, i)}
    return bool((words & provided) - {use.name for use in bound})


def _import_edits(
    spec: Document, present: Sequence[Item], imports: Sequence[str], indent: str
) -> list[Edit]:
    """Each declaration at its sorted place in the nearest group."""
    uses = [item for item in present if item.kind == "use_declaration"]
    if not uses:
        at = whole_lines(spec, present[0].start, present[0].end)[0]
        lines = "".join(f"{indent}{line}\n" for line in imports)
        return [Edit(at, at, f"{lines}\n")] if lines else []
    edits = []
    for line in imports:
        order = rustfmt_order(line)
        earlier = [item for item in uses if rustfmt_order(spec.text_of(item.node)) < order]
        if earlier:
            anchor = max(earlier, key=lambda item: rustfmt_order(spec.text_of(item.node)))
            edits.append(Edit(anchor.end, anchor.end, f"\n{indent}{line}"))
        else:
            edits.append(Edit(uses[0].start, uses[0].start, f"{line}\n{indent}"))
    return edits


def _inside(spec: Document, module: Item, body: str, *, after_items: bool) -> Edit:
    brace = module.node.end_byte - 1
    at = line_start(spec, brace)
    if spec.data[at:brace].strip():
        return Edit(brace, brace, f"\n{body}")
    gap = "\n" if after_items and not spec.data[:at].endswith(b"\n\n") else ""
    return Edit(at, at, gap + body)


def _indented(document: Document, item: Item, indent: str) -> str:
    """The item at a new depth. The lines inside a string are its value, and stay as they are."""
    strings = [node for node in descendants(item.node) if node.type in STRINGS]
    old = indent_at(document, item.start)
    lines, offset = [], item.start
    for line in document.data[item.start : item.end].split(b"\n"):
        text = line.decode()
        if not any(node.start_byte < offset < node.end_byte for node in strings):
            text = indent + text.removeprefix(old) if text.strip() else ""
        lines.append(text)
        offset += len(line) + 1
    return "\n".join(lines)
