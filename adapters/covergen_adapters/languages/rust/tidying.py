"""Mends the imports of a generated file."""

from __future__ import annotations

from covergen_adapters.languages.rust.imports import Use, declaration, narrowed, uses_of
from covergen_adapters.languages.rust.items import (
    indent_at,
    is_test_file,
    items_in,
    items_under,
    words_in,
)
from covergen_core.api import Document, Edit, Node

_STANDARD = {
    name: Use(("std", module, name))
    for module, names in {
        "borrow": "Cow",
        "cell": "Cell RefCell",
        "collections": "BTreeMap BTreeSet BinaryHeap HashMap HashSet VecDeque",
        "io": "BufReader Cursor ErrorKind",
        "path": "Path PathBuf",
        "rc": "Rc",
        "sync": "Arc Mutex RwLock",
        "time": "Duration Instant",
    }.items()
    for name in names.split()
}
_PATH_STARTS = """
(scoped_identifier path: (identifier) @name)
(generic_type type: (type_identifier) @name)
(token_tree (identifier) @name . "::")
"""


def tidy(candidate: Document, source: Document, import_hint: str) -> str:
    if candidate.root.has_error:
        return candidate.text
    modules = [item.body for item in items_in(candidate, candidate.root) if item.only_in_tests]
    scope = next((body for body in modules if body is not None), candidate.root)
    items = items_in(candidate, scope)
    code = [item for item in items if item.kind != "use_declaration"]
    if not code:
        return candidate.text
    used = words_in(candidate, *(part for item in code for part in item.parts))
    used |= {use.path[0] for item in items for use in uses_of(candidate, item)}
    types = {d.name for _, d in items_under(source, source.root) if d.kind != "trait_item"}
    edits = []
    for item in items:
        uses = uses_of(candidate, item)
        kept = [use for use in uses if use.name in used or _may_act_unnamed(use, types)]
        if kept != uses:
            edits.append(narrowed(candidate, item, kept))
    if missing := _missing(candidate, scope, source, import_hint):
        indent = indent_at(candidate, items[0].start)
        at = items[0].start - len(indent)
        gap = "" if items[0].kind == "use_declaration" else "\n"
        edits.append(Edit(at, at, "".join(f"{indent}{line}\n" for line in missing) + gap))
    return candidate.edited(edits)


def _may_act_unnamed(use: Use, plain_items: set[str]) -> bool:
    """A trait is used through its methods, and only some names are known not to be traits."""
    if use.name == "*" or use.name == "_":
        return True
    known = use.name in plain_items or _STANDARD.get(use.name) == use
    return use.name[:1].isupper() and not use.name.isupper() and not known


def _missing(candidate: Document, scope: Node, source: Document, import_hint: str) -> list[str]:
    everything = [item for _, item in items_under(candidate, candidate.root)]
    uses = [use for item in everything for use in uses_of(candidate, item)]
    uses += [
        Use((candidate.text_of(match["name"]),))
        for match in candidate.matches("(block (use_declaration (_ name: (identifier) @name)))")
    ]
    bound = {item.name for item in everything} | {use.name for use in uses}
    apart = is_test_file(candidate)
    in_source = words_in(source, source.root)
    if not apart:
        bound |= in_source
    names = {
        candidate.text_of(match["name"])
        for match in candidate.matches(_PATH_STARTS, scope)
        if not candidate.data[: match["name"].start_byte].endswith(b"::")
    }
    reachable = {item.name for item in items_in(source, source.root)}
    lines = [
        declaration([_STANDARD[name]])
        for name in sorted(names & _STANDARD.keys() - bound - reachable)
    ]
    hinted = import_hint.removeprefix("use ").partition("::")[0]
    unreached = (words_in(candidate, scope) & reachable) - bound
    imported = any(use.path[0] == hinted or use.is_local for use in uses)
    if apart and import_hint.startswith("use ") and unreached and not imported:
        lines.append(import_hint.split("\n")[0])
    return lines
