"""A fake is a struct whose fields are what its methods return. They log their calls."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from covergen_adapters.languages.go.declarations import unique_name
from covergen_adapters.languages.go.probing.code import lowered, numbered, quoted
from covergen_adapters.languages.go.probing.types import Type, Types

LOG = "«calls := &callLog{}»"
_FEW_METHODS = 3
_UNLOGGED = re.compile(r"[Ll]og(ger)?$|Trace|Metric|metrics\.")


@dataclass(frozen=True)
class Fake:
    name: str
    source: str
    answers: Mapping[str, Mapping[str, str]]
    """For each method, the fields that it returns, with their types."""


def fakes_for(
    types: Types, starts: Iterable[str], given: Collection[str], code: str, taken: Collection[str]
) -> dict[str, Fake]:
    """One for each interface that these types lead to, except those that are `given` otherwise.

    All the specs of a package get the same fakes, so that merging can share them.
    """
    used, found = set(re.findall(r"\.(\w+)", code)), dict[str, Fake]()
    queue, seen = [(name, "") for name in starts], set(given)
    for name, field in queue:
        if name in seen:
            continue
        seen.add(name)
        kind = types[name]
        queue += [(each, "") for each in (*kind.parts, *kind.results)]
        if kind.kind == "struct" and kind.ours:
            queue += [(each["type"], each["name"]) for each in kind.members]
        elif kind.kind == "interface" and kind.size and "?" not in name:
            words = [field] if "{" in name else name.partition("[")[0].split(".")
            is_shared = sum(bool(re.fullmatch(rf"(\w+\.)?{words[-1]}", t)) for t in types) > 1
            own = "fake" + "".join(w[:1].upper() + w[1:] for w in words[-1 - is_shared :])
            others = [each.name for each in found.values()]
            own = unique_name(own, [*taken, *others]) if own in (*taken, *others) else own
            found[name] = _fake(types, kind, own, used)
            queue += [(t, "") for fields in found[name].answers.values() for t in fields.values()]
    return found


def _fake(types: Types, kind: Type, name: str, used: Collection[str]) -> Fake:
    """It embeds a large interface, and has only those of its methods that the package names."""
    names = [each["name"] for each in kind.members]
    is_whole = kind.size <= _FEW_METHODS or "{" in kind.name or kind.name.split(".")[-1] in names
    fields, methods, answers = dict[str, str](), [], {}
    for method, function in ((each["name"], types[each["type"]]) for each in kind.members):
        if "?" in function.name or not (is_whole or method in used):
            continue
        stem, is_logged = lowered(method), not _UNLOGGED.search(kind.name)
        plain = iter(numbered(f"{stem}Result", sum(t != "error" for t in function.results)))
        own = [(f"{stem}Err" if t == "error" else next(plain), t) for t in function.results]
        answers[method] = {field: t for field, t in own if t != kind.name}
        returned = ", ".join("f" if t == kind.name else f"f.{field}" for field, t in own)
        kept = [t for t in function.parts if _is_record(types, types[t])][:is_logged]
        fields |= answers[method] | dict.fromkeys([f"{stem}Arg"] * len(kept), "".join(kept))
        code = recording(types, function, method * is_logged, "f.calls", returned, kept)
        methods.append(f"\nfunc (f *{name}) {method}{code}\n")
    lines = [f"{kind.name}\n"] * (len(methods) < kind.size)
    lines += ["calls *callLog"] * any("f.calls" in each for each in methods)
    body = "\n".join([*lines, *map(" ".join, fields.items())])
    return Fake(name, f"type {name} struct {{\n{body}\n}}\n{''.join(methods)}", answers)


def recording(
    types: Types, function: Type, label: str, log: str, returned: str, kept: Sequence[str] = ()
) -> str:
    """A signature, and a body that logs the plain arguments and keeps one of the type `kept`."""
    parts, body = [*function.parts], []
    plain = [n for n, t in enumerate(parts) if label and (types[t].is_scalar or t == "[]byte")]
    named = sorted([*plain, *map(parts.index, kept)])
    names = dict(zip(named, numbered("arg", len(named)), strict=True))
    if label and (parts or function.results[:1] in ([], ["error"])):
        verbs = ("%q" if types[parts[n]].kind in ("string", "slice") else "%v" for n in plain)
        logged = [quoted(f"{label}({', '.join(verbs)})"), *(names[n] for n in plain)]
        body.append(f"{log}.Addf({', '.join(logged)})")
    body += [f"f.{lowered(label)}Arg = {names[parts.index(t)]}" for t in kept]
    body += [f"return {returned}"] * bool(function.results)
    if function.variadic:
        parts[-1] = "..." + parts[-1][2:]
    listed = (f"{names.get(n, '_')} {t}" if names else t for n, t in enumerate(parts))
    return f"({', '.join(listed)}) ({', '.join(function.results)}) {{\n" + "\n".join([*body, "}"])


def _is_record(types: Types, kind: Type) -> bool:
    return kind.ours and (types[kind.parts[0]] if kind.kind == "ptr" else kind).kind == "struct"
