"""The forms that a written case takes: RSpec's, and minitest's three."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Literal

from covergen_adapters.languages.probing.scripted import Check, Draft
from covergen_adapters.languages.probing.titles import name_of
from covergen_adapters.languages.ruby.probing.values import quoted

_LONGEST_LINE = 92


class Style(ABC):
    @abstractmethod
    def group(self, owner: str, title: str, drafts: Sequence[Draft]) -> str:
        """The cases for one method of `owner`, with all that goes around them."""

    @abstractmethod
    def checks(self, actual: str, check: Check) -> Iterator[str]: ...

    @abstractmethod
    def printing(self, act: str, printed: Mapping[str, str]) -> str: ...

    def body(self, draft: Draft) -> str:
        script, act = draft.script, draft.script.act(draft.named)
        lines = [
            f"Dir.mkdir({_path(n)})" if text is None else f"File.write({_path(n)}, {quoted(text)})"
            for n, text in draft.made
        ]
        lines += script.set_up(draft.named)
        printed = {each["subject"]: each["text"] for each in draft.of("print")}
        if printed and draft.of("result"):
            lines += ["result = nil", self.printing(f"result = {act}", printed)]
            act = "result"
        elif not draft.of("result", "error"):
            lines.append(self.printing(act, printed) if printed else act)
        for check in draft.of("result", "error", "fake", "file", "look"):
            actual = check["subject"] or act
            actual = f"File.read({_path(actual)})" if check["of"] == "file" else actual
            view, is_operation = check.get("view", ""), re.search(r"[\w)] [^\w{]+ |^\W", actual)
            lines += self.checks(
                f"({actual}){view}" if view and is_operation else actual + view, check
            )
        text = "\n".join(lines)
        return _block("Dir.mktmpdir do |dir|", text) if script.in_folder else text


def _block(opening: str, *inside: str) -> str:
    content = indent("\n\n".join(inside), "  ")
    return f"{opening}\n{content}\nend"


def _path(name: str) -> str:
    return f"File.join(dir, {quoted(name)})"


class RSpecStyle(Style):
    def group(self, owner: str, title: str, drafts: Sequence[Draft]) -> str:
        own = re.compile(rf'"(?:\\.|[^"\\])*"|(?<![\w:])({re.escape(owner)})(?=[.\[)])')
        cases = "\n\n".join(_block(f"it {quoted(d.title)} do", self.body(d)) for d in drafts)
        cases = own.sub(lambda found: "described_class" if found[1] else found[0], cases)
        return (
            _block(f"RSpec.describe {owner} do", _block(f"describe {quoted(title)} do", cases))
            + "\n"
        )

    def checks(self, actual: str, check: Check) -> Iterator[str]:
        subject = f"expect {{ {actual} }}" if check["of"] == "error" else f"expect({actual})"
        yield self._expectation(subject, check["matcher"])

    def printing(self, act: str, printed: Mapping[str, str]) -> str:
        matcher = ".and ".join(f"output({text}).to_{stream}" for stream, text in printed.items())
        return self._expectation(f"expect {{ {act} }}", matcher)

    def _expectation(self, subject: str, matcher: str) -> str:
        gap = "\n  " if len(subject + matcher) > _LONGEST_LINE else ""
        return f"{subject}{gap}.to {matcher}"


@dataclass(frozen=True, kw_only=True)
class MinitestStyle(Style):
    cases: Literal["def", "test", "it"]
    openings: Sequence[str]
    """The `module`, `class` and `describe` lines around the cases, outermost first."""
    expectations: bool = False
    """Whether it checks with `_(value).must_equal` in place of `assert_equal`."""

    def group(self, owner: str, title: str, drafts: Sequence[Draft]) -> str:
        method = title[1:].partition(",")[0]
        text = "\n\n".join(_block(self._opening(method, d.title), self.body(d)) for d in drafts)
        inner = [f"describe {quoted(title)} do"] if self.cases == "it" else []
        for opening in reversed([*self.openings, *inner]):
            text = _block(opening, text)
        return f"{text}\n"

    def _opening(self, method: str, title: str) -> str:
        if self.cases == "def":
            return f"def {name_of(f'test {method} {title}')}"
        return f"{self.cases} {quoted(f'{method} {title}' if self.cases == 'test' else title)} do"

    def printing(self, act: str, printed: Mapping[str, str]) -> str:
        if any("_" in stream for stream in printed):
            texts = {stream[:6]: text for stream, text in printed.items()}
            both = ", ".join(texts.get(each, '""') for each in ("stdout", "stderr"))
            check = self._check("printed", "equal", f"[{both}]")
            return f"printed = capture_subprocess_io {{ {act} }}\n{check}"
        streams = ", ".join(printed.get(each, "nil") for each in ("stdout", "stderr"))
        streams = streams.removesuffix(", nil")
        if self.expectations:
            return f"_ {{ {act} }}.must_output({streams})"
        return f"assert_output({streams}) {{ {act} }}"

    def checks(self, actual: str, check: Check) -> Iterator[str]:
        if check["of"] == "error":
            if self.expectations:
                yield f"error = _ {{ {actual} }}.must_raise {check['name']}"
            else:
                yield f"error = assert_raises({check['name']}) {{ {actual} }}"
            yield self._check("error.message", "equal", check["text"])
            return
        if any(path for path, _, _ in check["parts"]) and not actual.isidentifier():
            yield f"result = {actual}"
            actual = "result"
        for path, kind, value in check["parts"]:
            yield self._check(f"{actual}{path}", kind, value)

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
