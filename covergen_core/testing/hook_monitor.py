"""Stands between the core and an adapter, to name the hook that raised or gave the wrong thing."""

from __future__ import annotations

import traceback
from pathlib import Path
from typing import Any

import pluggy

import covergen_core
from covergen_core.api import CovergenError, Detection, Environment, Runner, RunResult, SpecContext
from covergen_core.execution.output import gist, plain
from covergen_core.plugins import Adapter
from covergen_core.testing.results import Nonconformance, expect

_RETURNS: dict[str, tuple[type, ...]] = {
    "select_tests": (list, tuple),
    "run": (RunResult,),
    "normalise_lcov": (str,),
    "idiom_pack": (str,),
    "configure": (Runner,),
    "detect": (Detection,),
    "environment": (Environment,),
    "preflight": (list, tuple),
    "find_specs": (list, tuple),
    "find_test_code": (list, tuple),
    "scope": (list, tuple),
    "place_spec": (str,),
    "spec_context": (SpecContext,),
    "format": (str,),
    "fixture": (Path,),
}
_NEVER_NONE = ("select_tests", "run", "idiom_pack")
_NOT_A_PLUGIN = tuple(str(Path(each.__file__ or "").parent) for each in (covergen_core, pluggy))
_OUTPUT_SHOWN = 1200


class MonitoredAdapter(Adapter):
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self.runner = adapter.runner
        self.last: dict[str, Any] = {}
        """What each hook gave when it was last called."""

    def has(self, hook: str) -> bool:
        return self._adapter.has(hook)

    def call(self, hook: str, **arguments: object) -> Any:
        name = f"covergen_{hook}"
        try:
            given = self._adapter.call(hook, **arguments)
        except CovergenError as error:
            raise Nonconformance(name, f"It raised CovergenError: {error}") from error
        except Exception as error:
            raise Nonconformance(name, blame(error).problem) from error
        if (wanted := _RETURNS.get(hook)) and (given is not None or hook in _NEVER_NONE):
            problem = f"It gave {given!r:.200}, which is not a {wanted[0].__name__}."
            expect(isinstance(given, wanted), name, problem)
        self.last[hook] = given
        return given


def blame(error: Exception) -> Nonconformance:
    """Lay an exception at the door of the first function outside the core that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame
        for frame in frames
        if not frame.filename.startswith(_NOT_A_PLUGIN) and not _is_standard(frame.filename)
    ]
    inherited = [frame for frame in frames if Path(frame.filename).parent.name == "api"]
    place = (theirs or frames)[-1]
    problem = f"It raised {type(error).__name__}: {error}\n({place.filename}:{place.lineno})"
    if theirs or inherited:
        return Nonconformance(f"`{(theirs or inherited)[0].name}`", problem)
    return Nonconformance(f"what the plugin gave to the core's `{place.name}`", problem)


def _is_standard(file: str) -> bool:
    standard = str(Path(traceback.__file__).parent)
    return file.startswith(("<", standard)) and "-packages" not in file


def summary(result: RunResult) -> str:
    """A run in a few lines, to go under a failure."""
    ending = "timed out" if result.timed_out else f"exit code {result.exit_code}"
    lines = [f"The run gave {ending}, and {len(result.cases)} case(s)."]
    lines += [
        f"  {case.outcome}: spec={case.spec!r} name={case.name!r}"
        + (f": {gist(case.message)}" if case.message else "")
        for case in result.cases[:8]
    ]
    lines += [f"  broken[{spec!r}]: {gist(error)}" for spec, error in result.broken.items()]
    if not result.cases and (output := plain(result.output)):
        lines += ["Its output ends:", output[-_OUTPUT_SHOWN:]]
    return "\n".join(lines)
