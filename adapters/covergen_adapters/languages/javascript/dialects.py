"""The ways of writing tests that a runner may declare in `Runner.dialect`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """The defaults describe Jest's globals, which is what an unknown dialect gets."""

    library: str | None = "expect"
    """The assertion library that comes with the runner. None where each project brings its own."""
    module: str = ""
    """The module that exports `describe`, `it` and `expect`."""
    has_globals: bool = True
    """Whether those names also work without an import."""
    has_tables: bool = True
    """Whether it has `it.each`."""
    needs_const_rows: bool = False
    """Whether TypeScript accepts the rows of a table only with `as const`."""
    runtime: Literal["node", "bun"] = "node"
    aliases: Literal["", "jest-config", "vite"] = ""
    """The tool whose settings may give import paths other names."""
    mocks: Literal["jest", "vi", "jasmine", "mock"] = "jest"
    """The object that makes mock functions. `mock` is that of node:test."""


_DIALECTS = {
    "jest": Dialect(module="@jest/globals", aliases="jest-config"),
    "vitest": Dialect(module="vitest", has_globals=False, aliases="vite", mocks="vi"),
    "bun:test": Dialect(module="bun:test", has_globals=False, needs_const_rows=True, runtime="bun"),
    "node:test": Dialect(library="strict assert", has_tables=False, mocks="mock"),
    "jasmine": Dialect(library="jasmine", has_tables=False, mocks="jasmine"),
    "mocha": Dialect(library=None, has_tables=False, mocks="mock"),
}


def dialect_named(name: str) -> Dialect:
    return _DIALECTS.get(name, Dialect())
