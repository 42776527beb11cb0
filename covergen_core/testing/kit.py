"""Takes an adapter and its fixture through the scenarios, with the real toolchain."""

from __future__ import annotations

import logging
import platform
import re
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from covergen_core.api import Check, CovergenError
from covergen_core.config.load import load_config
from covergen_core.plugins import Plugins
from covergen_core.repo.repo import Repo
from covergen_core.testing.fixtures import copy_fixture
from covergen_core.testing.hook_monitor import MonitoredAdapter, blame
from covergen_core.testing.manifest import Fixture, read_fixture
from covergen_core.testing.results import (
    KitResult,
    Nonconformance,
    NotOffered,
    ScenarioResult,
    Unproven,
)
from covergen_core.testing.scenarios import commands, gating, reading, running
from covergen_core.testing.session import GATE, MUTATION, KitSession

log = logging.getLogger(__name__)

Scenario = Callable[[KitSession], None]

_IN_ORDER: tuple[Scenario, ...] = (
    *(reading.files, reading.detection, reading.idiom_pack, reading.operators, reading.merging),
    *(running.baseline, running.unloaded, running.branches, running.selection),
    *(running.none_selected, running.outcomes, running.warm, running.canary),
    *(gating.existing_spec, gating.new_spec, gating.together),
    *(gating.rule_violation, gating.build_failed, gating.test_failed, gating.early_exit),
    *(gating.flaky, gating.pollutes, gating.no_coverage_gain, gating.weak_assertions),
    *(gating.validate_failed, gating.hang),
    *(running.order, running.retries, running.wrong_error),
    *(commands.probe, commands.gate_file, commands.gate_changed),
    reading.unchanged,
)
SINCE_VERSION_2 = ("order", "retries", "wrong_error", "probe", "gate_file", "gate_changed")
"""An adapter asks for these in its `kit.yaml`, so that an older one still conforms."""
_FOUNDATIONS = (reading.files, running.baseline)
"""Where one of these fails, every later scenario would only fail for the same cause."""

SCENARIOS: Mapping[str, str] = MappingProxyType(
    {each.__name__: (each.__doc__ or each.__name__) for each in _IN_ORDER}
)
"""Each scenario's name and title, in the order in which they run."""


def run_kit(
    runner: str,
    *,
    plugin: object = None,
    sandbox: str = "auto",
    only: Collection[str] = (),
    folder: Path | None = None,
) -> KitResult:
    """`plugin` is the runner's module, if it is not installed. `only` names scenarios.

    `folder` is a fixture to use in place of the adapter's own.
    """
    plugins = Plugins(extra={f"{runner} (given)": plugin} if plugin else None)
    if plugin and (problem := plugins.loaded[-1].problem):
        raise CovergenError(f"The runner '{runner}' did not load: {problem}")
    for name in only:
        plugins.named("scenario", name, SCENARIOS)
    if sandbox != "auto":
        plugins.named("sandbox", sandbox, plugins.provided("sandboxes"))
    adapter = plugins.adapters[runner] = MonitoredAdapter(plugins.adapter(runner))
    system = platform.system().replace("Darwin", "macOS")
    result = KitResult(runner=runner, system=system, sandbox=sandbox, scenarios=())
    found: dict[str, ScenarioResult] = {}
    with ExitStack() as stack:
        try:
            fixture = read_fixture(folder or adapter.call("fixture"))
            kit = fixture.manifest
            result = replace(result, install=kit.install, gaps=kit.gaps, example=kit.example)
            repo = stack.enter_context(_opened(fixture, runner, plugins, sandbox))
            session = KitSession(repo, adapter, fixture)
            result = replace(result, sandbox=repo.workspaces.sandbox_name)
            _require([*repo.workspaces.checks(), *repo.toolchain])
            result = replace(result, versions=_versions(repo.toolchain))
        except _NotInstalled as missing:
            needs = f"\nIt needs: {result.install}" if result.install else ""
            result = replace(result, skipped=f"{missing}{needs}")
        except Exception as error:
            found["files"] = _failure("files", error)
        else:
            found = _run_scenarios(session, only)
    scenarios = (found.get(name, ScenarioResult(name, "unproven")) for name in SCENARIOS)
    return replace(result, scenarios=tuple(scenarios))


def assert_conforms(
    runner: str, *, plugin: object = None, sandbox: str = "auto", only: Collection[str] = ()
) -> None:
    """For an adapter's own tests. A toolchain that is missing fails too."""
    result = run_kit(runner, plugin=plugin, sandbox=sandbox, only=only)
    if not result.conforms:
        raise AssertionError(str(result))


class _NotInstalled(Exception):
    pass


@contextmanager
def _opened(fixture: Fixture, runner: str, plugins: Plugins, sandbox: str) -> Iterator[Repo]:
    with tempfile.TemporaryDirectory(prefix="covergen-kit-") as folder:
        try:
            root = copy_fixture(fixture.project, Path(folder).resolve() / runner)
        except CovergenError as error:
            raise _NotInstalled(str(error).strip()) from None
        config = load_config(
            config_file=None, root=root, runner=runner, sources=(), plugins=plugins
        )
        if sandbox != "auto":
            config = config.model_copy(update={"sandbox": sandbox})
        settings = config.repos[0].model_copy(update={"gate": GATE, "mutation": MUTATION})
        with Repo(config, settings, plugins, jobs=1) as repo:
            yield repo


def _require(checks: list[Check]) -> None:
    for check in checks:
        if not check.ok and not check.warning:
            raise _NotInstalled(f"{check.name}: {check.detail}\n{check.fix}".strip())


def _versions(checks: Collection[Check]) -> dict[str, str]:
    """The numbers alone, since a check's detail may hold a path of this machine."""
    return {
        check.name: number[0]
        for check in checks
        if check.ok and (number := re.search(r"(?<![\d.])\d+(\.\d+)+", check.detail))
    }


def _run_scenarios(session: KitSession, only: Collection[str]) -> dict[str, ScenarioResult]:
    chosen = [s for s in _IN_ORDER if not only or s.__name__ in only or s in _FOUNDATIONS]
    found = {}
    for done, scenario in enumerate(chosen, 1):
        name = scenario.__name__
        try:
            if name in SINCE_VERSION_2 and session.kit.version < 2:
                raise Unproven("Set `version: 2` in kit.yaml to run them.")
            scenario(session)
            found[name] = ScenarioResult(name, "pass")
        except NotOffered:
            found[name] = ScenarioResult(name, "absent")
        except Unproven as why:
            found[name] = ScenarioResult(name, "unproven", problem=str(why))
        except Exception as error:
            found[name] = _failure(name, error)
        progress = {"done": done, "total": len(chosen)}
        log.info("%s %s: %s", session.repo.runner.name, name, found[name].status, extra=progress)
        if scenario in _FOUNDATIONS and found[name].status == "fail":
            break
    return found


def _failure(name: str, error: Exception) -> ScenarioResult:
    log.debug("The scenario %s failed:", name, exc_info=error)
    fault = error if isinstance(error, Nonconformance) else blame(error)
    return ScenarioResult(name, "fail", fault.hook, fault.problem)
