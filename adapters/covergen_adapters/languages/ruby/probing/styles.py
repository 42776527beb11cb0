"""The forms that a written case takes: RSpec's, and minitest's three."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Any, Literal, Protocol

from covergen_adapters.languages.ruby.probing.values import quoted

_LONGEST_LINE = 92


@dataclass(frozen=True, kw_only=True)
class Draft:
    """One case, before it has a style."""

    title: str
    setup: Sequence[str]
    code: str
    """The expression that gives the result, or raises the error."""
    raises: bool
    expected: Mapping[str, Any]
    """As the driver's `Showing` describes it."""


class Style(Protocol):
    def group(self, owner: str, title: str, drafts: Sequence[Draft]) -> str:
        """The cases for one method of `owner`, with all that goes around them."""


def _block(opening: str, *inside: str) -> str:
    content = indent("\n\n".join(inside), "  ")
    return f"{opening}\n{content}\nend"


class RSpecStyle:
    def group(self, owner: str, title: str, drafts: Sequence[Draft]) -> str:
        cases = (self._case(owner, draft) for draft in drafts)
        inner = _block(f"describe {quoted(title)} do", *cases)
        return _block(f"RSpec.describe {owner} do", inner) + "\n"

    def _case(self, owner: str, draft: Draft) -> str:
        subject = f"expect {{ {draft.code} }}" if draft.raises else f"expect({draft.code})"
        own = re.compile(rf'"(?:\\.|[^"\\])*"|(?<![\w:])({re.escape(owner)})(?=[.\[)])')
        *setup, actual, matcher = (
            own.sub(lambda found: "described_class" if found[1] else found[0], each)
            for each in (*draft.setup, subject, draft.expected["matcher"])
        )
        gap = "\n  " if len(actual + matcher) > _LONGEST_LINE else ""
        lines = (*setup, f"{actual}{gap}.to {matcher}")
        return _block(f"it {quoted(draft.title)} do", "\n".join(lines))


@dataclass(frozen=True, kw_only=True)
class MinitestStyle:
    cases: Literal["def", "test", "it"]
    openings: Sequence[str]
    """The `module`, `class` and `describe` lines around the cases, outermost first."""
    expectations: bool = False
    """Whether it checks with `_(value).must_equal` in place of `assert_equal`."""

    def group(self, owner: str, title: str, drafts: Sequence[Draft]) -> str:
        method = title[1:].partition(",")[0]
        text = "\n\n".join(self._case(method, draft) for draft in drafts)
        inner = [f"describe {quoted(title)} do"] if self.cases == "it" else []
        for opening in reversed([*self.openings, *inner]):
            text = _block(opening, text)
        return f"{text}\n"

    def _case(self, method: str, draft: Draft) -> str:
        if self.cases == "def":
            plain = f"{method} {draft.title}".lower().replace("-", " minus ")
            opening = "def test_" + "_".join(re.findall(r"[a-z0-9]+", plain))[:80].rstrip("_")
        elif self.cases == "test":
            opening = f"test {quoted(f'{method} {draft.title}')} do"
        else:
            opening = f"it {quoted(draft.title)} do"
        return _block(opening, "\n".join((*draft.setup, *self._checks(draft))))

    def _checks(self, draft: Draft) -> Iterator[str]:
        code, expected = draft.code, draft.expected
        if draft.raises:
            if self.expectations:
                yield f"error = _ {{ {code} }}.must_raise {expected['text']}"
            else:
                yield f"error = assert_raises({expected['text']}) {{ {code} }}"
            yield self._check("error.message", "equal", expected["message"])
            return
        if any(path for path, _, _ in expected["checks"]) and code != "object":
            yield f"result = {code}"
            code = "result"
        for path, kind, value in expected["checks"]:
            yield self._check(f"{code}{path}", kind, value)

    def _check(self, actual: str, kind: str, value: str) -> str:
        if self.expectations:
            if value == "nil":
                return f"_({actual}).must_be_nil"
            near = f"must_be_close_to({value}, 1e-5)"
            return f"_({actual}).{near if kind == 'near' else f'must_equal({value})'}"
        if value == "nil":
            return _call("assert_nil", actual)
        if kind == "near":
            return _call("assert_in_delta", value, actual, "1e-5")
        return _call("assert_equal", value, actual)


def _call(name: str, *arguments: str) -> str:
    """Without parentheses, unless Ruby would then read a block or an operator."""
    listed = ", ".join(arguments)
    return f"{name}({listed})" if listed[0] in "{-/(:*+" else f"{name} {listed}"
