"""Calls a Python function through the driver."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from covergen_adapters.languages.probing.driven import Driven, Result
from covergen_adapters.languages.probing.entries import refuse_plain_storing
from covergen_adapters.languages.probing.hints import texts_for
from covergen_adapters.languages.probing.literals import literals_near
from covergen_adapters.languages.probing.patterns import samples_of
from covergen_adapters.languages.probing.phrases import conditions_met, opens_on
from covergen_adapters.languages.probing.results import with_sort
from covergen_adapters.languages.probing.titles import facts_of, names_taken
from covergen_adapters.languages.python import nudging
from covergen_adapters.languages.python.probing.arguments import (
    RECEIVER,
    Entry,
    Script,
    code_of,
    value_from,
)
from covergen_adapters.languages.python.probing.drivers import drivers_for, module_of
from covergen_adapters.languages.python.probing.inferring import Inference
from covergen_adapters.languages.python.probing.layout import plain, width_of
from covergen_adapters.languages.python.probing.modules import Modules
from covergen_adapters.languages.python.probing.rows import Row
from covergen_adapters.languages.python.probing.writing import spec_for
from covergen_core.api import (
    Call,
    CannotProbe,
    Example,
    Observation,
    Parameter,
    Probing,
    Signature,
    Subject,
    Target,
    Workspace,
)

log = logging.getLogger(__name__)

_UNUSABLE = Observation(kind="unusable")


class _Module(NamedTuple):
    drivers: list[Driven]
    syntax: Modules
    inference: Inference


class PythonProber:
    def __init__(self) -> None:
        self._kept: WeakKeyDictionary[Workspace, dict[bool, dict[tuple[str, bytes], _Module]]]
        self._kept = WeakKeyDictionary()
        self._reported: set[str] = set()

    def __call__(self, subject: Subject, target: Target, workspace: Workspace) -> Probing | None:
        module = module_of(subject)
        if not module or module.endswith("__main__"):
            raise CannotProbe("are in a module that does not import")
        # A module that reads the same in the old code may import others that do not.
        kept = self._kept.setdefault(workspace, {}).setdefault(subject.is_old, {})
        for other in [each for each in kept if each[0] != target.source]:
            for driver in kept.pop(other).drivers:
                driver.close()
        version = (target.source, (workspace.root / target.source).read_bytes())
        if version not in kept:
            drivers = drivers_for(subject, target, workspace)
            modules = Modules(subject, workspace)
            kept[version] = _Module(drivers, modules, Inference(modules, drivers[0].ask))
        driver = _alive(kept[version].drivers[0])
        if driver.problem and module not in self._reported:
            self._reported.add(module)
            log.warning("probe cannot import %s, so it is left alone: %s", module, driver.problem)
        driver.start()
        line = max(target.uncovered, default=target.lines[-1])
        effects = subject.language.effects(subject.tools.parse(*version))
        barred = [each.line for each in effects if each.kind not in ("files", "clock")]
        found = driver.ask({"line": line, "elsewhere": list(target.elsewhere), "effects": barred})
        if "declined" in found:
            raise CannotProbe(found["declined"])
        if not found:
            return None
        if not re.search(r"\b__(?!init__)", found["symbol"]):
            syntax = kept[version].syntax
            refuse_plain_storing(syntax.reader, syntax.function_at(*found["reached"][0]), target)
        taken = names_taken(subject, target, workspace, found["symbol"])
        return _Function(found, kept[version], subject.dialect, taken)


class _Function:
    compiles = False
    shifts_clock = True

    def __init__(self, found: Result, module: _Module, dialect: str, taken: list[str]) -> None:
        self._taken = taken
        self._found, self._drivers, self._dialect = found, module.drivers, dialect
        self._own = {*found["lines"], *found["helpers"]}
        self._scripts: dict[Call, tuple[Script, dict[str, Any], str]] = {}
        self._notes: dict[Call, dict[str, Any]] = {}
        declared, shape = found["parameters"], module.inference.shape
        self._entry = Entry(
            symbol=found["symbol"],
            template=found["template"],
            passing={each["name"]: each["passing"] for each in declared},
            optional=frozenset(each["name"] for each in declared if each["optional"]),
            constructs=found["constructs"],
        )
        parameters = [Parameter(p["name"], shape(p["shape"]), p["optional"]) for p in declared]
        starts = [module.syntax.function_at(*place) for place in found["reached"][:12]]
        self._place = starts[0]
        near = literals_near(module.syntax.reader, starts)
        literals = [
            *(text for pattern in found["patterns"] for text in samples_of(pattern)),
            *[each for each in near if str(each).count(" ") < 2][:100],
            *found["texts"],
        ]
        named = texts_for([found["symbol"], *found["words"], *self._entry.passing])
        self.signature = Signature(
            parameters=tuple(parameters),
            literals=tuple(dict.fromkeys([*literals[:12], *named, *literals[12:]])),
            examples=tuple(
                tuple(value_from(given[p.name]) if p.name in given else None for p in parameters)
                for given in found["examples"]
                if all(each.optional or each.name in given for each in parameters)
            ),
            helpers=frozenset(found["helpers"]),
            through=found["symbol"],
            contained=frozenset(["files", *["database"] * found["has_models"]]),
        )

    def observe(
        self, calls: Sequence[Call], *, source: str | None = None, afresh: bool = False
    ) -> list[Observation]:
        if not afresh:
            return self._ask(self._drivers[0], calls, source and nudging.without_loader(source))
        seen = self._ask(_alive(self._drivers[1]), calls[::-1])[::-1]
        for driver in self._drivers[2:] if self._found["uses_sets"] else ():
            again = zip(seen, self._ask(_alive(driver), calls), strict=True)
            seen = [one if one.expected == other.expected else _UNUSABLE for one, other in again]
        return seen

    def write(self, examples: Sequence[Example]) -> str:
        rows, width = [*map(self._row, examples)], width_of(self._place[0].text)
        return spec_for(self._entry, rows, self._dialect, width, self._taken)

    def close(self) -> None:
        """The processes stay for the module's next target, and end with the workspace."""

    def _row(self, example: Example) -> Row:
        call, seen = example.call, example.observation
        met = conditions_met(*self._place, partial(opens_on, self._place[0], seen.lines))
        names = ("it" if name == RECEIVER else name for name in self._entry.passing)
        facts = [*facts_of(names, call, lambda value: plain(code_of(value, {})))]
        shown = json.loads(seen.expected)
        return Row(self._script(call)[0], shown, reasons=met, facts=facts, **self._notes[call])

    def _ask(
        self, driver: Driven, calls: Sequence[Call], source: str | None = None
    ) -> list[Observation]:
        results = driver.call([self._script(call)[1] for call in calls], source, afresh=False)
        if source is None:
            pairs = zip(calls, results, strict=True)
            self._notes.update({call: each["notes"] for call, each in pairs if each.get("shown")})
        return [*map(self._observation, calls, results)]

    def _script(self, call: Call) -> tuple[Script, dict[str, Any], str]:
        """A call as its parts, as the driver takes it, and as a reader would write it."""
        if call not in self._scripts:
            script, act = self._entry.script(call), self._entry.act
            variables = {name: f"_{name}" for name in script.given}
            message = {
                "given": {**script.fakes, **{f"_{n}": code for n, code in script.given.items()}},
                "steps": [variables[owner] + step for owner, step in script.steps],
                "act": script.with_body(act(variables) + script.after),
                "content": script.content,
                "constructs": self._entry.constructs,
                "answers": self._found["answers"] or "raise" in script.inside,
            }
            named = {owner: owner.replace(RECEIVER, "it") for owner, _ in script.steps}
            lines = [
                *(f"{name} = {code}" for name, code in script.fakes.items()),
                *(f"{name} = {script.given[owner]}" for owner, name in named.items()),
                *(named[owner] + step for owner, step in script.steps),
                script.with_body(act(script.given | named) + script.after),
            ]
            self._scripts[call] = script, message, plain("; ".join(lines))
        return self._scripts[call]

    def _observation(self, call: Call, seen: Result) -> Observation:
        shown, written, gist = seen.get("shown"), self._script(call)[2], seen.get("gist", "")
        lines = frozenset(n for n in seen.get("marks", ()) if n > 0 or -n // 10**5 in self._own)
        if not shown:
            return Observation(kind="unusable", lines=lines, call=written, gist=gist)
        views = [
            code
            if (name, view) == ("result", "{}")
            else f"{view.format(name.strip('_'))} == {code}"
            for name, view, code in shown["checks"]
        ]
        observation = Observation(
            kind="raised" if "error" in shown else "returned",
            expected=json.dumps(shown),
            lines=lines,
            call=written,
            gist=" and ".join(filter(None, [gist, *map(plain, views)])),
        )
        result = next((code for name, _, code in shown["checks"] if name == "result"), "")
        return observation if plain(result) in written else with_sort(observation, call, result)


def _alive(driver: Driven) -> Driven:
    """A process that was kept may have been ended since."""
    if not driver.ask({}):
        driver.close()
    return driver
