"""How a test calls a function: by its path, as a method, or through the syntax of its trait."""

from __future__ import annotations

import re
from dataclasses import dataclass

from covergen_adapters.languages.probing.phrases import snake
from covergen_adapters.languages.probing.shapes import HOLE, filled
from covergen_adapters.languages.rust.probing.code import reader
from covergen_adapters.languages.rust.probing.crate import Crate, Member
from covergen_adapters.languages.rust.probing.shapes import Shapes, is_callable, parameters_of
from covergen_adapters.languages.rust.probing.types import Type
from covergen_core.api import Parameter, Shape

_FORMATS = {"Debug": "?", "LowerHex": "x", "UpperHex": "X", "Binary": "b", "Octal": "o"}
_SIGNS = {"Add": "+", "Sub": "-", "Mul": "*", "Div": "/", "Rem": "%"}
_SIGNS |= {"BitAnd": "&", "BitOr": "|", "BitXor": "^", "Shl": "<<", "Shr": ">>"}
_IN_PRELUDE = re.compile(r"(Partial)?(Eq|Ord)|(Into|DoubleEnded)?Iterator|Default|(Try)?From|Clone")
_RESERVED = (
    *("type", "match", "ref", "loop", "box", "move", "mod", "use", "impl", "struct", "enum"),
    *("mut", "fn", "dyn", "trait", "const", "static", "let", "if", "for", "while", "in", "as"),
)
COLLECT = ".collect::<Vec<_>>()"


@dataclass(frozen=True)
class Callee:
    member: Member
    title: str
    """The start of its tests' names."""
    template: str
    """The call, with a hole for each argument."""
    parameters: tuple[Parameter, ...]
    changed: tuple[int, ...]
    """The arguments that it takes as `&mut`. Each needs a variable."""

    def wrapper(self, number: int) -> str:
        """A function for the probing program, on one line so that an error in it can be told."""
        names = [f"covergen_{n}" for n in range(len(self.parameters))]
        lets = [
            f"let mut {n} = {reader(p.shape)};" for n, p in zip(names, self.parameters, strict=True)
        ]
        call = filled(self.template, names)
        if call.endswith(COLLECT):
            call = f"covergen_probe::gather({call.removesuffix(COLLECT)})"
        state = f"covergen_probe::show(&{names[self.changed[0]] if self.changed else '()'})"
        return (
            f"fn covergen_call_{number}(input: &mut covergen_probe::Input) -> [String; 2] {{ "
            f"{' '.join(lets)} input.ready = true; "
            f"let result = covergen_probe::show(&({call})); [result, {state}] }}"
        )


def callee_of(crate: Crate, shapes: Shapes, function: Member) -> Callee | None:
    """None where an argument cannot be built, or a test could not make the call."""
    trait = function.trait
    if not is_callable(function) or not (trait or crate.sees(function, function.node)):
        return None
    # A test that calls what is deprecated would bring a warning.
    is_old_error = trait and trait.name == "Error" and function.item.name != "source"
    if is_old_error or "deprecated" in function.item.attributes:
        return None
    if (trait and trait.name == "Drop") or (function.item.name == "main" and not function.block):
        return None
    types = crate.scope_of(function)
    declared = list(parameters_of(function))
    is_format = bool(trait and trait.name in ("Display", *_FORMATS))
    parameters, holes, changed = [], [], []
    for index, (name, kind) in enumerate(declared[:1] if is_format else declared):
        kind = crate.unaliased(kind.substituted(types))
        if kind.name == "&mut" or (name == "self" and kind.name == "&"):
            changed += [index] * (kind.name == "&mut")
            shape = _owned(shapes, kind.arguments[0])
        else:
            shape = shapes.of(kind)
        if shape is None:
            return None
        holes.append(f"&mut {HOLE}" if index in changed and name != "self" else HOLE)
        label = snake(types["Self"].name).rpartition("_")[2] if name == "self" else name.strip("_")
        is_name = re.fullmatch(r"[a-z]\w*", label) and label != function.item.name
        parameters.append(
            Parameter(label if is_name and label not in _RESERVED else "value", shape)
        )
    is_method = bool(declared) and declared[0][0] == "self"
    template = _template(crate, shapes, function, types.get("Self"), holes, is_method=is_method)
    returned = function.type("return_type")
    if returned.name == "impl" and any(b.name.endswith("Iterator") for b in returned.arguments):
        template += COLLECT
    owner = types["Self"].name if "Self" in types and crate.declaration(types["Self"]) else ""
    action = trait.name if trait and is_format else function.item.name.removeprefix("r#")
    title = snake(f"{owner}_{action}")
    return Callee(function, title, template, tuple(parameters), tuple(changed))


def _owned(shapes: Shapes, kind: Type) -> Shape | None:
    is_slice = kind.name == "[]" and len(kind.arguments) == 1
    return shapes.of(Type("Vec", kind.arguments) if is_slice else kind)


def _template(
    crate: Crate,
    shapes: Shapes,
    function: Member,
    owner: Type | None,
    holes: list[str],
    *,
    is_method: bool,
) -> str:
    name, trait = function.item.name, function.trait.name if function.trait else ""
    if owner is None:
        path = function.module[len(crate.here) :]
        return f"{'::'.join((*path, name))}({', '.join(holes)})"
    if trait == "Display":
        return f"{HOLE}.to_string()"
    if trait in _FORMATS:
        return f'format!("{{:{_FORMATS[trait]}}}", {HOLE})'
    if trait == "FromStr":
        return f"{HOLE}.parse::<{shapes.path_of(owner, '<')}>()"
    if trait.removesuffix("Assign") in _SIGNS:
        sign = _SIGNS[trait.removesuffix("Assign")] + "=" * trait.endswith("Assign")
        return f"{HOLE} {sign} {HOLE}"
    if trait in ("Neg", "Not"):
        return f"{'-' if trait == 'Neg' else '!'}({HOLE})"
    if trait and trait not in crate.in_scope and not _IN_PRELUDE.fullmatch(trait):
        assert function.trait is not None
        first = next(parameters_of(function), ("", Type("")))[1].name if is_method else ""
        borrow = {"&": "&", "&mut": "&mut "}.get(first, "")
        qualified = "::".join((*function.trait.path, trait))
        return f"{qualified}::{name}({borrow}{', '.join(holes)})"
    if is_method:
        return f"{HOLE}.{name}({', '.join(holes[1:])})"
    return f"{shapes.path_of(owner)}::{name}({', '.join(holes)})"
