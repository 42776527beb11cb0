"""Keeps property tests brief under a mutant."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

_HYPOTHESIS_SETTINGS = "_hypothesis_internal_use_settings"


def stop_at_first_example(tests: Iterable[Any]) -> None:
    """Hypothesis would shrink the example that caught a mutant for longer than the time allowed."""
    hypothesis = sys.modules.get("hypothesis")
    for test in tests:
        own = getattr(test, _HYPOTHESIS_SETTINGS, None)
        if hypothesis and own is not None:
            phases = [each for each in own.phases if each.name not in ("shrink", "explain")]
            brief = hypothesis.settings(own, phases=phases, report_multiple_bugs=False)
            setattr(test, _HYPOTHESIS_SETTINGS, brief)
