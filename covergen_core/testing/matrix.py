"""The support matrix: a page made from the kit's results, which it also stores."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from covergen_core.api import CovergenError
from covergen_core.testing.kit import SCENARIOS, SINCE_VERSION_2
from covergen_core.testing.results import KitResult, ScenarioResult, Status

_FORMAT = 1
_MARKER = "<!-- Written by `covergen matrix --write`. Change nothing below this line by hand. -->"
_RECORD = re.compile(r"<!-- results\n(.*?)\n-->", re.DOTALL)
_PLACES = (("Linux", "bubblewrap"), ("Linux", "local"), ("Linux", "docker"), ("macOS", "local"))
_WORST_FIRST: tuple[Status, ...] = ("fail", "pass", "absent", "unproven")
_FIELD_TRIAL = "docs/field-trial.md"


def read_page(file: Path) -> tuple[str, list[KitResult]]:
    """The text above the generated part, which people write, and the stored results."""
    try:
        text = file.read_text(encoding="utf-8")
    except FileNotFoundError:
        trial = f"\nFor real projects, see the [field trial]({_FIELD_TRIAL}).\n"
        return "# Support matrix\n" + (trial if (file.parent / _FIELD_TRIAL).exists() else ""), []
    except UnicodeDecodeError:
        raise CovergenError(f"{file} is not a text file.", "Name another file.") from None
    head, marked, generated = text.partition(_MARKER)
    if not marked:
        return head, []
    try:
        stored = json.loads(_RECORD.findall(generated)[-1])
        if stored["version"] != _FORMAT:
            raise ValueError
        return head, [_from_record(each) for each in stored["results"]]
    except (IndexError, ValueError, KeyError, TypeError, AttributeError):
        raise CovergenError(
            f"The results stored at the end of {file} are damaged, or from a newer covergen.",
            "Restore the file, or delete it and run every runner again.",
        ) from None


def updated(stored: Iterable[KitResult], fresh: Iterable[KitResult]) -> list[KitResult]:
    """A run replaces the result with its runner, place and label. A skipped one replaces none."""
    results = list(stored)
    for new in fresh:
        if not new.skipped:
            results = [
                old
                for old in results
                if _key(old) != _key(new)
                and (old.runner != new.runner or _verdict(old) != "unproven")
            ]
            results.append(new)
        elif all(old.runner != new.runner for old in results):
            results.append(new)
    return sorted(results, key=lambda result: (result.example, *_key(result)))


def page(head: str, results: Sequence[KitResult]) -> str:
    proven = [(r.system, r.sandbox) for r in results if _verdict(r) != "unproven"]
    places = list(dict.fromkeys([*_PLACES, *proven]))
    runners = []
    for name in dict.fromkeys(result.runner for result in results):
        own = [result for result in results if result.runner == name]
        seen = [result.statuses for result in own]
        runners.append(
            {
                "facts": own[0],
                "statuses": {
                    scenario: _worst(each.get(scenario, "unproven") for each in seen)
                    for scenario in SCENARIOS
                },
            }
        )
    toolchains = []
    for _, group in groupby(results, key=lambda result: (result.runner, result.label)):
        own = list(group)
        verdicts = {(result.system, result.sandbox): _verdict(result) for result in own}
        toolchains.append((own[0], [verdicts.get(place, "unproven") for place in places]))
    template = jinja2.Template(
        Path(__file__).with_name("matrix.md.j2").read_text(encoding="utf-8"),
        lstrip_blocks=True,
        trim_blocks=True,
    )
    rows = ",\n".join(json.dumps(_record(each)).replace("-->", r"--\u003e") for each in results)
    record = f'{{"version": {_FORMAT}, "results": [\n{rows}\n]}}'
    body = template.render(
        runners=runners, toolchains=toolchains, places=places, scenarios=SCENARIOS, record=record
    )
    return f"{head.rstrip()}\n\n{_MARKER}\n\n{body}".lstrip()


def as_json(results: Iterable[KitResult]) -> dict[str, Any]:
    return {
        "version": _FORMAT,
        "runners": [
            {
                **_record(result),
                "status": _verdict(result),
                "skipped": result.skipped or None,
                "failures": [
                    {"scenario": each.name, "hook": each.hook, "problem": each.problem}
                    for each in result.failures
                ],
            }
            for result in results
        ],
    }


def _key(result: KitResult) -> tuple[str, ...]:
    return result.runner, result.label, result.system, result.sandbox


def _verdict(result: KitResult) -> Status:
    if result.failures:
        return "fail"
    required = SCENARIOS.keys() - SINCE_VERSION_2
    complete = all(result.statuses.get(name, "unproven") != "unproven" for name in required)
    return "pass" if complete else "unproven"


def _worst(statuses: Iterable[Status]) -> Status:
    return min(statuses, key=_WORST_FIRST.index)


def _record(result: KitResult) -> dict[str, Any]:
    return {
        "runner": result.runner,
        "example": result.example,
        "system": result.system,
        "sandbox": result.sandbox,
        "versions": dict(result.versions),
        "install": result.install,
        "gaps": list(result.gaps),
        "scenarios": result.statuses,
        **({"label": result.label} if result.label else {}),
    }


def _from_record(record: dict[str, Any]) -> KitResult:
    if not set(record["scenarios"].values()) <= set(_WORST_FIRST):
        raise ValueError
    scenarios = tuple(ScenarioResult(*each) for each in record["scenarios"].items())
    return KitResult(**{**record, "scenarios": scenarios, "gaps": tuple(record["gaps"])})
