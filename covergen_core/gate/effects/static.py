"""Finds a spec's effects, and says which of them reach outside its temporary folder."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from covergen_core.api import Document, Language, Node
from covergen_core.gate.effects import values as v
from covergen_core.gate.effects.catalog import catalog_in
from covergen_core.gate.effects.flow import Call, Flow
from covergen_core.gate.effects.model import KINDS, Effect
from covergen_core.gate.effects.program import Program
from covergen_core.gate.effects.values import NAME, TEXT, Value, either

_SHELLS = re.compile(r"(ba|da|z|k|c|tc|fi|pw)?sh|cmd|powershell")
_COMMANDS = re.compile(
    "rm|rmdir|unlink|shred|mv|cp|ln|dd|tee|touch|truncate|mkdir|install|chmod|chown|find|sed|rsync"
    "|env|xargs|nohup|sudo|su|busybox|crontab|kill|pkill|killall|curl|wget|ssh|scp|nc"
)
_WRITING_MODE = re.compile(
    r"[rbt]*[wax+][bstx+]*(:.*)?|.*\b(O_)?(WRONLY|RDWR|CREATE?|TRUNC|APPEND)"
)
_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr")
_SHELL = "runs a shell command"


def command_harm(words: Sequence[str]) -> str:
    """A shell may run a script, which may be the project's own program, but not a command."""
    program = posixpath.basename(words[0]).removesuffix(".exe") if words else ""
    script = len(words) > 1 and not words[1].startswith("-") and words[1].lower() != "/c"
    shell = _COMMANDS.fullmatch(program) or (_SHELLS.fullmatch(program) and not script)
    return _SHELL if shell else ""


@lru_cache(maxsize=16)
def effects_in(language: Language, spec: Document) -> list[Effect]:
    return _Finder(language, spec).effects()


class _Finder:
    def __init__(self, language: Language, spec: Document) -> None:
        self._program = Program(language, spec)
        self._catalog = catalog_in(language.queries)
        self._flow = Flow(self._program, self._catalog)
        self._cases = [case.lines for case in language.cases(spec)]
        forms = self._program.expressions.items()
        self._shells = [node for node, each in forms if each.form == "shell"]
        written = [c for node, each in forms if each.form == "call" for c in self._flow.calls(node)]
        self._calls = [*written, *(each for call in written for each in _deferred(call))]
        self._moved = list(self._redirections())

    def effects(self) -> list[Effect]:
        found = [
            (node, Effect("process", self._program.line(node), _SHELL)) for node in self._shells
        ]
        found += [(call.node, each) for call in self._calls for each in self._effects_of(call)]
        return list(dict.fromkeys(replace(e, callers=self._callers(node)) for node, e in found))

    def _given(self, role: str, call: Call) -> list[Value]:
        groups = call.given(self._catalog.arguments(role, call.name))
        return [value for group in groups for value in self._flow.rooted(group)]

    def _effects_of(self, call: Call) -> Iterator[Effect]:
        line = self._program.line(call.node)
        for kind in KINDS:
            if self._catalog.arguments(kind, call.name):
                yield Effect(kind, line)
        # The code under test touches files too, when it is handed a real folder.
        handed = self._flow.rooted(either([*call.positional, *call.keywords.values()]))
        if any(each.root in (v.TEMPORARY, v.SYSTEM_TEMPORARY, v.HOME) for each in handed):
            yield Effect("files", line)
        if self._given("shell", call):
            yield Effect("process", line, _SHELL)
        if command := self._given("starts", call):
            words = [each.text if each.root in (TEXT, v.ABSOLUTE) else "?" for each in command]
            asked = any(each.text.lower() != "false" for each in call.keywords.get("shell", ()))
            whole_line = command[0].root == TEXT and " " in words[0].strip()
            harm = _SHELL if asked or whole_line else command_harm(words)
            yield Effect("process", line, harm, command[0].line)
        opened = self._given("opens", call)
        modes = (each.text for each in handed if each not in opened and not each.is_path)
        writing = opened and any(map(_WRITING_MODE.fullmatch, modes))
        for verb, paths in (
            ("", opened),
            ("writes", [*self._given("writes", call), *(opened if writing else ())]),
            ("deletes", self._given("deletes", call)),
        ):
            for path in paths:
                place = verb and self._outside(path, line, deletes=verb == "deletes")
                yield Effect("files", line, place and f"{verb} {place}", path.line)

    def _outside(self, value: Value, line: int, *, deletes: bool) -> str:
        """Where the path leads, if that is known to be outside the test's temporary folder."""
        path = value.as_path()
        if self._program.fakes_files or path.root == NAME or value.text in _DEVICES:
            return ""
        if value.root == TEXT and not value.text:
            return ""
        root = v.WORKING if path.root == v.RELATIVE else path.root
        if any(root == moved and line in lines for moved, lines in self._moved):
            root = v.TEMPORARY
        first = posixpath.normpath(f"./{path.text}").partition("/")[0]
        if root in (v.TEMPORARY, v.SYSTEM_TEMPORARY):
            if root == v.SYSTEM_TEMPORARY and deletes and first == ".":
                return "the system's temporary folder"
            return "above its temporary folder" if first == ".." else ""
        places = {v.HOME: "in the home folder", v.ABSOLUTE: "at an absolute path"}
        return places.get(
            root, "in the project" if root in (v.WORKING, v.PROJECT) else f"in {root}"
        )

    def _redirections(self) -> Iterator[tuple[str, range]]:
        """The roots that the spec points at a folder of its own, and the lines where that holds."""
        program, flow = self._program, self._flow
        moves: list[tuple[Node, str, Sequence[Value]]] = []
        for call in self._calls:
            if self._catalog.arguments("changes_folder", call.name):
                moves.append(
                    (call.node, v.WORKING, self._given("changes_folder", call) or [v.UNKNOWN])
                )
            if given := self._given("sets_variable", call):
                moves.append((call.node, f"${given[0].text}", given[1:]))
        for binding in (each for group in program.bindings.values() for each in group):
            if (target := binding.get("assigned")) and "value" in binding:
                roots = [each.root for each in flow.rooted(flow.unbound(target)) if each.is_path]
                moves += [(target, root, flow.rooted(flow.of(binding["value"]))) for root in roots]
        for node, root, folders in moves:
            if any(each.root in (v.TEMPORARY, v.SYSTEM_TEMPORARY, NAME) for each in folders):
                line = program.line(node)
                case = next((lines for lines in self._cases if line in lines), None)
                yield (
                    root,
                    range(line, case.stop)
                    if case
                    else program.document.lines_of(program.document.root),
                )

    def _callers(self, node: Node) -> frozenset[int]:
        reached = [node]
        for each in reached:
            for function in self._program.functions_around(each):
                reached += [c for c in self._flow.callers.get(function, ()) if c not in reached]
        return frozenset(map(self._program.line, reached[1:]))


def _deferred(call: Call) -> Iterator[Call]:
    """A function that is passed with arguments after it, as to a cleanup, gets called with them."""
    for index, argument in enumerate(call.positional[:-1]):
        for each in argument:
            if each.root == NAME:
                yield replace(
                    call, name=each.text, receiver=(), positional=call.positional[index + 1 :]
                )
