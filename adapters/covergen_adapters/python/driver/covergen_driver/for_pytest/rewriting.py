"""Makes pytest's assertion rewriting cheap, and shows it the mutant."""

from __future__ import annotations

import ast
from types import CodeType
from typing import Any

import pytest
from _pytest.assertion import rewrite

from .. import loading
from ..job import JOB
from ..selecting import wanted_functions

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def install() -> None:
    vars(rewrite).update(
        _read_pyc=lambda *_: None, _write_pyc=lambda *_: False, _rewrite_test=_rewritten
    )


def _rewritten(file: Any, config: Any) -> tuple[None, CodeType]:
    path = str(file)
    relative = JOB.relative(path)
    if relative:
        loading.note_import(relative, path)
    text = loading.text_of(path)
    wanted = wanted_functions(relative)

    def build() -> CodeType:
        tree = ast.parse(text, filename=path)
        # Rewriting is most of the cost of a long spec, so the cases that will not run are spared.
        idle = _other_tests(tree, wanted) if wanted else []
        bodies = {function: function.body for function in idle}
        for function in idle:
            function.body = []
        rewrite.rewrite_asserts(tree, text, path, config)
        for function, body in bodies.items():
            function.body = body
        return compile(tree, path, "exec", dont_inherit=True)

    settings = (pytest.__version__, config.getini("enable_assertion_pass_hook"), sorted(wanted))
    kind = "some cases" if wanted else "all cases"
    return None, loading.cached_code(path, kind, repr(settings).encode() + text, build)


def _other_tests(scope: Any, wanted: set[str]) -> list[Any]:
    found = []
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            found += _other_tests(node, wanted)
        elif (
            isinstance(node, _FUNCTIONS)
            and node.name.startswith("test")
            and node.name not in wanted
        ):
            found.append(node)
    return found
