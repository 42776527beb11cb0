"""From a type to the shape of its values. `options` holds any other code that the driver needs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice

from covergen_adapters.languages.probing.shapes import HOLE, filled, one_of, record
from covergen_adapters.languages.rust.probing.crate import (
    Crate,
    Member,
    construction,
    fields_of,
    variants_of,
)
from covergen_adapters.languages.rust.probing.types import FLOATS, INTEGERS, Type, type_of
from covergen_core.api import Node, Shape

_DEEPEST = 5
_MOST_WAYS = 4
_LONGEST_ARRAY = 8
_TEXT = Shape("text", HOLE)
_BYTES = Shape("text", f"b{HOLE}", options=(f"{HOLE}.as_bytes()",))
_SECONDS = Shape("int", "u64", bounds=INTEGERS["u64"])
_LEAKED = f"covergen_probe::leak({HOLE})"
_POINTERS = {"Box": "", "Rc": "rc", "Arc": "sync", "RefCell": "cell", "Cell": "cell"}
COLLECTIONS = ("HashMap", "BTreeMap", "HashSet", "BTreeSet", "VecDeque")


def parameters_of(function: Member) -> Iterator[tuple[str, Type]]:
    document, listed = function.document, function.node.child_by_field_name("parameters")
    for node in listed.named_children if listed else ():
        if node.type == "self_parameter":
            words = {child.type for child in node.children}
            reference = "&mut" if "mutable_specifier" in words else "&"
            yield "self", Type(reference, (Type("Self"),)) if "&" in words else Type("Self")
        elif node.type == "parameter":
            yield document.text_of(node.child_by_field_name("pattern")), type_of(document, node)


def is_callable(function: Member) -> bool:
    modifiers = [c for c in function.node.children if c.type == "function_modifiers"]
    words = function.document.text_of(modifiers[0]).split() if modifiers else []
    return function.item.kind == "function_item" and not {"async", "unsafe"} & set(words)


class Shapes:
    def __init__(self, crate: Crate) -> None:
        self._crate = crate
        self._known: dict[tuple[Type, int], Shape | None] = {}

    def of(self, given: Type, depth: int = 0) -> Shape | None:
        """None for a type whose values cannot be built."""
        if depth <= _DEEPEST and (given, depth) not in self._known:
            self._known[given, depth] = self._shape(self._crate.unaliased(given), depth + 1)
        return self._known.get((given, depth))

    def _shape(self, given: Type, depth: int) -> Shape | None:
        if declared := self._crate.declaration(given):
            return self._own(declared, given, depth)
        name, arguments = given.name, given.arguments
        if name in INTEGERS:
            number = Shape("int", name, bounds=INTEGERS[name])
            # With nothing else to go by, Rust takes a whole number for an `i32`.
            needs_suffix = given.inferred and name != "i32"
            return record(f"{HOLE}_{name}", number, built=HOLE) if needs_suffix else number
        if name in (*FLOATS, "bool", "char"):
            return Shape("bool" if name == "bool" else "char" if name == "char" else "float", name)
        if name == "impl":
            return self.of(self._crate.meeting(list(arguments)), depth)
        if name in ("&", "&mut"):
            return self._reference(name, self._crate.unaliased(arguments[0]), depth - 1)
        if name == "()":
            holes = ", ".join([HOLE] * len(arguments)) + "," * (len(arguments) == 1)
            return record(f"({holes})", *(self.of(each, depth) for each in arguments))
        if name == "[]" and len(arguments) == 2:
            size = int(arguments[1].name) if arguments[1].name.isdigit() else 0
            item = self.of(arguments[0], depth) if 0 < size <= _LONGEST_ARRAY else None
            return item and Shape("list", f"[{HOLE}]", (item,), bounds=(size, size))
        return self._generic(given, depth) if arguments else self._standard(name)

    def _standard(self, name: str) -> Shape | None:
        standard = self._crate.standard
        seconds = f"{standard('time', 'Duration')}::from_secs({HOLE})"
        match name:
            case "str":
                return _TEXT
            case "String":
                return record(f"String::from({HOLE})", _TEXT)
            case "PathBuf":
                return record(f"{standard('path', name)}::from({HOLE})", _TEXT)
            case "Duration":
                units = (seconds.replace("secs", unit) for unit in ("secs", "millis", "nanos"))
                return one_of(*(record(code, _SECONDS) for code in units))
            case "SystemTime":
                return record(f"{standard('time', 'UNIX_EPOCH')} + {seconds}", _SECONDS)
        return None

    def _generic(self, given: Type, depth: int) -> Shape | None:
        name, first, standard = given.name, given.arguments[0], self._crate.standard
        inner = self.of(first, depth)
        if name == "Option":
            none = f"None::<{self._spelled(first)}>" if first.is_inferred() else "None"
            return one_of(record(f"Some({HOLE})", inner), Shape("null", none))
        if name in ("Vec", "IntoIter"):
            items = self._list(f"vec![{HOLE}]", first, depth)
            return items if name == "Vec" else record(f"{HOLE}.into_iter()", items)
        if name in COLLECTIONS:
            item = Type("()", given.arguments[:2]) if name.endswith("Map") else first
            built = f"{HOLE}.into_iter().collect::<{standard('collections', name)}<_>>()"
            built = built.replace("<_>", "<_, _>") if name.endswith("Map") else built
            code = f"{standard('collections', name)}::from({HOLE})"
            return record(code, self._list(f"[{HOLE}]", item, depth), built=built)
        if first.name == "str" and name in ("Cow", *_POINTERS):
            return record(f"{HOLE}.into()", _TEXT)
        if name in _POINTERS:
            pointer = standard(_POINTERS[name], name) if _POINTERS[name] else name
            return record(f"{pointer}::new({HOLE})", inner)
        if name in ("Range", "RangeInclusive"):
            return record(f"{HOLE}..{'=' * (name != 'Range')}{HOLE}", inner, inner)
        return None

    def _reference(self, sign: str, inner: Type, depth: int) -> Shape | None:
        opening = "&mut " if sign == "&mut" else "&"
        if inner.name == "str":
            return _TEXT
        if inner.name == "Path":
            return record(f"{self._crate.standard('path', 'Path')}::new({HOLE})", _TEXT)
        if (sign, inner.name, [each.name for each in inner.arguments]) == ("&", "[]", ["u8"]):
            return _BYTES
        if inner.name == "[]" and len(inner.arguments) == 1:
            items = self._list(f"[{HOLE}]", inner.arguments[0], depth + 1, borrowed=True)
            return record(opening + HOLE, items, built=f"{opening}{_LEAKED}[..]")
        return record(opening + HOLE, self.of(inner, depth), built=f"{opening}*{_LEAKED}")

    def _list(self, code: str, item: Type, depth: int, *, borrowed: bool = False) -> Shape | None:
        shape = self.of(item, depth)
        if shape is None or not item.is_inferred():
            return shape and Shape("list", code, (shape,))
        # A bare empty list would leave its items' type unknown.
        name = self._spelled(item)
        empty = f"Vec::<{name}>::new()" if code.startswith("vec") else f"[] as [{name}; 0]"
        empty = f"({empty})" if borrowed else empty
        return Shape("list", code, (shape,), (empty,))

    def _spelled(self, given: Type) -> str:
        is_bound = given.name == "impl"
        return self.path_of(self._crate.meeting(list(given.arguments)) if is_bound else given, "<")

    def _own(self, declared: Member, given: Type, depth: int) -> Shape | None:
        """Where there are constructors, hidden fields are never set: they may have rules."""
        crate, node = self._crate, declared.node
        if declared.item.kind == "trait_item":
            return None
        name, types = crate.name_of(declared), crate.arguments_for(declared, given)
        if declared.item.kind == "enum_item":
            variants = variants_of(declared).items()
            return one_of(
                *(self._fields(f"{name}::{v}", declared, n, types, depth) for v, n in variants)
            )
        holders = [holder for *_, holder in fields_of(declared.document, node)]
        public = all(
            declared.document.text_of(each).lstrip("(").startswith("pub") for each in holders
        )
        made = list(islice(filter(None, self._constructed(declared, given, depth)), _MOST_WAYS))
        if (public or not made) and all(crate.sees(declared, each) for each in holders):
            return one_of(*made, self._fields(name, declared, node, types, depth))
        return one_of(*made)

    def _fields(
        self, name: str, declared: Member, node: Node, types: Mapping[str, Type], depth: int
    ) -> Shape | None:
        fields = fields_of(declared.document, node)
        parts = (self.of(kind.substituted(types), depth) for _, kind, _ in fields)
        return record(construction(name, [(field, HOLE) for field, *_ in fields]), *parts)

    def _constructed(self, declared: Member, given: Type, depth: int) -> Iterator[Shape | None]:
        crate, name = self._crate, self.path_of(given)
        functions = [each for each in crate.members_of(given.name) if is_callable(each)]
        traits = {each.trait.name for each in functions if each.trait}
        for function in sorted(functions, key=lambda each: each.item.name != "new"):
            if function.trait is None and crate.sees(function, function.node):
                yield self._by_function(function, given, depth)
                if function.item.name == "parse":
                    traits.discard("FromStr")
        if "FromStr" in traits:
            yield record(f"{HOLE}.parse::<{name}>().unwrap()", _TEXT)
        if "Default" in traits or declared.derives("Default"):
            yield record(f"{name}::default()")

    def _by_function(self, function: Member, given: Type, depth: int) -> Shape | None:
        types = self._crate.scope_of(function, given)
        result = self._crate.unaliased(function.type("return_type").substituted(types))
        fallible = result.name in ("Result", "Option") and bool(result.arguments)
        taken = [kind.substituted(types) for _, kind in parameters_of(function)]
        if (result.arguments[0] if fallible else result).name != given.name or any(
            given.name in (kind.name, *(inner.name for inner in kind.arguments)) for kind in taken
        ):
            return None
        call = f"{self.path_of(given)}::{function.item.name}({', '.join([HOLE] * len(taken))})"
        return record(call + ".unwrap()" * fallible, *(self.of(kind, depth + 1) for kind in taken))

    def path_of(self, given: Type, opening: str = "::<") -> str:
        """A type as it stands before `::`."""
        declared = self._crate.declaration(given)
        name = self._crate.name_of(declared) if declared else given.name
        inner = ", ".join(self.path_of(each, "<") for each in given.arguments)
        if name in ("&", "[]", "()"):
            return filled(f"&{HOLE}" if name == "&" else f"{name[0]}{HOLE}{name[1]}", [inner])
        return f"{name}{opening}{inner}>" if inner else name
