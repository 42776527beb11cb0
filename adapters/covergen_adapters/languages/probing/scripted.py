"""`probe` for a language whose driver evaluates code, so that each call is a short script.

A call is sent as its `set_up` statements, the `act`, the names of its `fakes`, and `looks`: code
that shows the receiver or an argument. Looks count where the act returns nothing, or `changes`.
With `in_folder` it has an empty `dir`, in which each file that it looks for holds any `content`.

`expected` has the files that were `made` so, and `checks`. Each has a `subject` and its `text`,
and is `of` the `result`, an `error`, a `fake`, a `print`, a `file`, or a `look` that changed.
"""

from __future__ import annotations

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

from covergen_adapters.languages.probing.calls import KnownCalls
from covergen_adapters.languages.probing.driven import Driven, Result
from covergen_adapters.languages.probing.entries import Members, refuse_plain_storing
from covergen_adapters.languages.probing.examples import signature_of
from covergen_adapters.languages.probing.hints import TEXT
from covergen_adapters.languages.probing.literals import literals_near
from covergen_adapters.languages.probing.phrases import SHORT, conditions_met, returning
from covergen_adapters.languages.probing.results import with_sort
from covergen_adapters.languages.probing.scripts import Script, Setting
from covergen_adapters.languages.probing.shapes import IMPOSSIBLE, MAP, partial_of
from covergen_adapters.languages.probing.titles import Behaviour, facts_of, names_taken, titles_for
from covergen_adapters.languages.probing.usage import Usage
from covergen_core.api import (
    Call,
    CannotProbe,
    Document,
    Example,
    Node,
    Observation,
    Parameter,
    Shape,
    Signature,
    Subject,
    Target,
    Workspace,
    descendants,
)

Check = Mapping[str, Any]

FOLDER = "covergen-folder"
_IDLE = ("[]", '""')
_MOST_LOOKS = 2
_LONGEST_CALL = 76


@dataclass(frozen=True)
class Draft:
    """One case, before it has a style."""

    title: str
    script: Script
    named: Collection[str]
    """The script's variables that it needs."""
    checks: Sequence[Check]
    made: Sequence[tuple[str, str | None]]
    """Files with their text, and folders."""

    def of(self, *kinds: str) -> list[Check]:
        return [each for each in self.checks if each["of"] in kinds]


class ScriptedProbing(ABC):
    compiles = False
    shifts_clock = True  # The driver finds each call that reads the clock, and calls it unusable.
    driver: Driven

    def __init__(
        self, subject: Subject, target: Target, workspace: Workspace, members: Members
    ) -> None:
        self.subject, self.target, self.workspace = subject, target, workspace
        self.members, self.document = members, members.document
        own = members.at((target.uncovered or target.lines)[0])
        entry = next(filter(None, (each.entry() for each in members.callers(own))), None)
        if entry is None:
            raise CannotProbe("have no public caller whose arguments can be built")
        self.entry, self._own = entry, own[0].node
        if entry.function == self._own and (entry.receiver or entry.constructs):
            refuse_plain_storing(members.reader, (self.document, self._own), target)
        self.is_indirect = entry.function != self._own
        self._lines = self.document.lines_of(entry.function)
        # A caller that is a target too has examples that take in this one's lines.
        self.is_left_to_caller = self.is_indirect and bool({*self._lines} & {*target.elsewhere})
        self._setting = Setting(entry, members.reader.tables, *members.relatives(entry))
        self._changes = any(each.function == entry.function for each in self._setting.changers)
        self._script = cache(partial(Script, self._setting))

    @staticmethod
    @abstractmethod
    def recording(source: Document, out: str) -> str:
        """The source, changed to append each call that it gets to the file `out`, as code."""

    @abstractmethod
    def took(self, lines: frozenset[int], branch: Node) -> bool:
        """Whether these `Observation.lines` tell that a branch was taken."""

    def is_accident(self, check: Check) -> bool:
        return False

    def lines_of(self, marks: Sequence[int]) -> frozenset[int]:
        return frozenset(marks)

    def observe(
        self, calls: Sequence[Call], *, source: str | None = None, afresh: bool = False
    ) -> list[Observation]:
        asked = [self._message(s) if s.is_sensible else None for s in map(self._script, calls)]
        return [*map(self._observation, calls, self.driver.call(asked, source, afresh=afresh))]

    def close(self) -> None:
        self.driver.close()

    def drafts(self, examples: Sequence[Example]) -> Iterator[Draft]:
        seen = [json.loads(each.observation.expected) for each in examples]
        cases = [*map(partial(self._behaviour, is_alone=len(examples) == 1), examples, seen)]
        taken = names_taken(self.subject, self.target, self.workspace, self.entry.name)
        for title, example, each in zip(titles_for(cases, taken), examples, seen, strict=True):
            script, checks = self._script(example.call), each["checks"]
            title = title.replace('"', "'")
            yield Draft(title, script, _named(script, checks), checks, each["made"])

    @cached_property
    def signature(self) -> Signature:
        entry, document, setting, subject = self.entry, self.document, self._setting, self.subject
        reader, first = self.members.reader, self._lines[:2][-1]
        has_run = entry.receiver or first not in (*self.target.uncovered, *self.target.elsewhere)
        calls = subject.record(self.workspace, self.recording) if subject.record and has_run else ()
        known = KnownCalls(reader, self.workspace.project, subject.tools, document, calls)
        plain = [*([Parameter("(self)", entry.receiver)] if entry.receiver else []), *entry.own]
        # A planted bug could aim a removal, or a write to the home folder, at real files.
        uses, risks = (re.search(reader.tables[k], document.text) for k in ("uses_files", "risks"))
        placed = [replace(p, shape=setting.with_paths(p.name, p.shape)) for p in plain]
        has_folder = bool(uses) and not risks and placed != plain
        starts = filter(None, (self._own, entry.function, entry.constructor))
        found = signature_of(
            entry.name,
            placed if has_folder else plain,
            literals_near(reader, [(document, node) for node in dict.fromkeys(starts)]),
            known.of(entry.name),
            known.of(entry.owner.rpartition(":")[2]) if entry.receiver else None,
            is_typed=bool(re.search(r"\.[cm]?tsx?$", self.target.spec)),
        )
        around = (d for d in subject.language.definitions(document) if d.kind == "function")
        symbols = (d.symbol for d in around if first in d.lines and self._lines[-1] in d.lines)
        content = self._content() if has_folder else IMPOSSIBLE
        return replace(
            found,
            parameters=(*found.parameters, *setting.around(content)),
            examples=tuple((*call, None, None) for call in found.examples),
            helpers=self.members.private_lines,
            through=next(symbols, entry.name) if self.is_indirect else None,
            contained=frozenset(["files"] * has_folder),
        )

    def _content(self) -> Shape:
        """What a file may hold: text, or the data that the code looks for once it has parsed it."""
        document, found = self.document, [TEXT, MAP]
        usage = Usage(self.members.reader, document, self._own, lambda *_: None)
        for field in (node.child_by_field_name for node in descendants(self._own)):
            name, value = field("name") or field("left"), field("value") or field("right")
            if name and re.match(r"(?i)[\w. ]*(json|yaml|parse|load)", document.text_of(value)):
                found[1:1] = [partial_of(used)] if (used := usage.of(name)) and used.fields else []
        return Shape("either", parts=tuple(found))

    def _message(self, script: Script) -> dict[str, Any]:
        return {
            "set_up": script.set_up(script.variables, self._setting.tables["fake"]),
            "act": script.act(script.variables),
            "fakes": [*script.fakes],
            "looks": script.looks,
            "holder": script.holder,
            "changes": self._changes,
            "in_folder": script.in_folder,
            "content": script.content,
        }

    def _observation(self, call: Call, result: Result) -> Observation:
        script, lines = self._script(call), self.lines_of(result.get("marks", ()))
        expected = result.get("expected", {})
        found = expected.get("checks", ())
        if found and found[0]["of"] == "result":  # Beside that, a fake that is idle says little.
            found = [c for c in found if c["of"] != "fake" or c["text"] not in _IDLE]
        checks = [each for each in found if each["of"] != "look"]
        looks = [each for each in found if each["of"] == "look" and not self.is_accident(each)]
        # What an object's methods say of it beats its fields.
        checks += ([c for c in looks if c["subject"] != script.holder] or looks)[:_MOST_LOOKS]
        named = _named(script, checks)
        shown = (each["subject"] for each in checks if each["of"] == "look")
        code = "; ".join([*script.set_up(named), script.act(named), *shown])
        text = json.dumps({"checks": checks, "made": expected.get("made", [])})
        if not checks or FOLDER in text or any(map(self.is_accident, checks)):
            gist = result.get("gist", "") if result["kind"] == "unusable" else ""
            return Observation(kind="unusable", lines=lines, call=code, gist=gist)
        gists = (f"{c['subject']}: {c['text']}" if c["subject"] else c["text"] for c in checks)
        gist = result.get("gist") or ", ".join(gists)
        seen = Observation(kind=result["kind"], expected=text, lines=lines, call=code, gist=gist)
        telling = checks[0]["of"] in ("result", "fake")
        return with_sort(seen, call, checks[0]["text"] if telling else "")

    def _behaviour(self, example: Example, seen: Result, *, is_alone: bool) -> Behaviour:
        entry, script = self.entry, self._script(example.call)
        outcomes = dict.fromkeys(self._outcome(script, each) for each in seen["checks"])
        done = [each for each in outcomes if not each.startswith("does not")] or [*outcomes]
        steps = " and ".join(dict.fromkeys(step.name for step, _ in script.steps))
        met = conditions_met(self.document, self._own, partial(self.took, example.new_lines))
        if script.in_folder and not done[-1].startswith("writes"):
            made = seen["made"]
            met.append(f"when {made[-1][0]} exists" if made else "when the folder is empty")
        # What the receiver was built from matters only where the cases differ in it.
        values = (*script.given, None if is_alone else script.receiver)
        facts = facts_of([*(each.name for each in entry.own), ""], values, entry.written)
        phrases = [
            done[0],
            *(f"and {each}" for each in done[1:2]),
            *[f"after {steps}"] * bool(steps),
        ]
        return Behaviour(phrases, met, [*facts])

    def _outcome(self, script: Script, check: Check) -> str:
        subject, text = check["subject"], check["text"]
        match check["of"]:
            case "error":
                verb = self._setting.tables["raises"]
                return f"{verb} {text if SHORT.fullmatch(text) else check['name']}"
            case "fake":
                verb = "yield" if subject == "yielded" else "write to" if text[0] == '"' else "call"
                doing = f"{verb} {re.sub(r'_?calls$|^yielded$', '', subject)}".strip()
                return f"does not {doing}" if text in _IDLE else re.sub(r"^\w+", r"\g<0>s", doing)
            case "print":
                return "prints a warning" if re.search("err|warn", subject) else "prints a message"
            case "file":
                return f"writes {subject}"
            case "look":
                name = [*re.findall(r"\.(\w+)", subject.partition("(")[0]), ""][0]
                return f"changes {name}" if name else "updates the " + re.split(r"\W", subject)[0]
        pairs = zip(self.entry.own, script.given, strict=True)
        same = (p.name for p, value in pairs if value and self.entry.written(value) == text)
        if (name := next(same, "").rstrip(":")).isidentifier() and len(text) > len("false"):
            return f"returns {name} unchanged"
        return returning(text)


def _named(script: Script, checks: Sequence[Check]) -> set[str]:
    """A short call and its result need no variables."""
    if len(script.act(())) > _LONGEST_CALL:
        return {*script.variables}
    looked_at = {re.split(r"\W", each["subject"])[0] for each in checks if each["of"] == "look"}
    is_lone = not script.steps and all(each["of"] in ("result", "error") for each in checks)
    return set() if is_lone else {script.holder, *looked_at}
