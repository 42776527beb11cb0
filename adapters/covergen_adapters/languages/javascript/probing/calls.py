"""A call as code. The driver runs the very text that the spec will hold."""

from __future__ import annotations

from dataclasses import dataclass

from covergen_adapters.languages.javascript.probing.entries import Entry
from covergen_adapters.languages.javascript.probing.values import argument_list, written
from covergen_core.api import Call


@dataclass(frozen=True)
class CallText:
    entry: Entry
    receiver: str
    arguments: tuple[str, ...]

    @classmethod
    def of(cls, entry: Entry, call: Call) -> CallText:
        receiver = call[0] if entry.receiver else None
        given = argument_list(call[bool(receiver) :])
        return cls(entry, written(receiver) if receiver else "", tuple(given))

    @property
    def held(self) -> str:
        """What a call that returns nothing may change: the receiver, or the first argument."""
        return self.receiver or next(iter(self.arguments), "undefined")

    @property
    def message(self) -> dict[str, str]:
        return {"held": self.held, "code": self.code(holder="$held")}

    def code(self, holder: str = "") -> str:
        """`holder` is a variable that has `held` in it."""
        receiver, given = self.receiver, list(self.arguments)
        if holder and receiver:
            receiver = holder
        elif holder and given:
            given[0] = holder
        brackets = "" if self.entry.is_getter else f"({', '.join(given)})"
        return f"{receiver}{self.entry.callee}{brackets}"
