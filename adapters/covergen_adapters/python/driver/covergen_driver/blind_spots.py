"""Finds code that runs where no tracer sees it: under a JIT, or from another copy of its file."""

from __future__ import annotations

import ast
import os
import re
import sys
from collections.abc import Iterator

from . import loading
from .job import JOB

# Each compiler's decorators, and the variable that makes it leave functions to Python.
_COMPILERS = {
    r"numba\.(\w+\.)?(n?jit|jitclass|cfunc|stencil|(gu)?vectorize)": "NUMBA_DISABLE_JIT=1",
    r"triton\.jit": "TRITON_INTERPRET=1",
    r"torch\.jit\.script": "PYTORCH_JIT=0",
    r"(taichi|warp)\.(kernel|func)": "",
}
_MENTION = re.compile(rb"\b(numba|triton|torch|taichi|warp)\b")


def compiled_functions(path: str) -> Iterator[tuple[str, range, str]]:
    """The name and the body's lines of each, and the setting that would turn its compiler off."""
    with open(path, "rb") as stream:
        text = stream.read()
    nodes = list(ast.walk(ast.parse(text))) if _MENTION.search(text) else []
    imported = {}
    for node in nodes:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            origin = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imported.update({each.asname or each.name: origin + each.name for each in node.names})
    for node in nodes:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            names = [_dotted(decorator, imported) for decorator in node.decorator_list]
            for pattern, switch in _COMPILERS.items():
                variable, _, off = switch.partition("=")
                if os.environ.get(variable) != off and any(re.fullmatch(pattern, n) for n in names):
                    yield node.name, range(node.body[0].lineno, (node.end_lineno or 0) + 1), switch


def copies() -> Iterator[tuple[str, str]]:
    """Each measured source that was not imported because its name led to another file."""
    roots = {os.path.join(os.path.realpath(entry), "") for entry in sys.path}
    roots = {root for root in roots if root.startswith(os.path.join(JOB.root, ""))}
    for source in set(JOB.measure).difference(loading.loaded):
        path = JOB.path(source)
        for name in (path[len(root) : -3] for root in roots if path.startswith(root)):
            module = sys.modules.get(re.sub(r"/__init__$", "", name).replace("/", "."))
            file = vars(module).get("__file__") if isinstance(module, type(sys)) else None
            if file and name != "__main__" and not _is_own(file) and _is_a_copy(path, file):
                yield source, JOB.relative(file) or file


def _is_own(file: str) -> bool:
    return JOB.relative(file) in JOB.measure or file.startswith(os.path.dirname(__file__))


def _is_a_copy(source: str, other: str) -> bool:
    """A namesake, such as a module of the standard library, defines other things."""
    if not other.endswith(".py"):
        return True  # An extension that was compiled from it.
    ours, theirs = _defined(source), _defined(other)
    return 2 * len(ours & theirs) > len(ours)


def _defined(path: str) -> set[bytes]:
    with open(path, "rb") as stream:
        return set(re.findall(rb"\b(?:def|class) +(\w+)", stream.read()))


def _dotted(node: ast.expr, imported: dict[str, str]) -> str:
    if isinstance(node, ast.Call):
        return _dotted(node.func, imported)
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value, imported)}.{node.attr}"
    return imported.get(node.id, node.id) if isinstance(node, ast.Name) else ""
