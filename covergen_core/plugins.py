"""Loads the plugins of the entry-point group `covergen`. One that fails takes no other down."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

import pluggy

from covergen_core.api import API_VERSION, CovergenError, Language, Runner
from covergen_core.api.hooks import ProviderHooks, RunnerHooks

log = logging.getLogger(__name__)
T = TypeVar("T")

_REQUIRED_OF_A_RUNNER = (
    "covergen_select_tests",
    "covergen_run",
    "covergen_normalise_lcov",
    "covergen_idiom_pack",
)


@dataclass(frozen=True)
class LoadedPlugin:
    name: str
    origin: str
    problem: str | None = None


class Adapter:
    """One runner's facts and hooks."""

    def __init__(self, manager: pluggy.PluginManager, plugin: object) -> None:
        self._manager = manager
        self._plugin = plugin
        self.runner: Runner = self.call("runner")

    def has(self, hook: str) -> bool:
        callers = self._manager.get_hookcallers(self._plugin) or ()
        return any(caller.name == f"covergen_{hook}" for caller in callers)

    def call(self, hook: str, **arguments: object) -> Any:
        """Call `covergen_<hook>` on this plugin alone. None if it lacks the hook."""
        others = [plugin for plugin in self._manager.get_plugins() if plugin is not self._plugin]
        return self._manager.subset_hook_caller(f"covergen_{hook}", others)(**arguments)


class Plugins:
    """`extra` holds plugins that are not installed, by name."""

    def __init__(self, extra: Mapping[str, object] | None = None) -> None:
        self._manager = _new_manager()
        self.adapters: dict[str, Adapter] = {}
        self.loaded = [
            self._load(point.name, _origin(point), point)
            for point in sorted(entry_points(group="covergen"), key=lambda point: point.name)
        ]
        self.loaded += [self._load(name, "given", plugin) for name, plugin in (extra or {}).items()]

    def adapter(self, name: str) -> Adapter:
        return self.named("runner", name, self.adapters)

    @cached_property
    def languages(self) -> dict[str, Language]:
        return {
            language.name: language
            for languages in self._results("languages")
            for language in languages
        }

    def provided(self, hook: str) -> dict[str, Any]:
        """Join what every plugin's `covergen_<hook>` gives by name."""
        return {name: value for given in self._results(hook) for name, value in given.items()}

    def named(self, kind: str, name: str, known: Mapping[str, T]) -> T:
        if name in known:
            return known[name]
        for plugin in self.loaded:
            if plugin.name == name and plugin.problem:
                raise CovergenError(
                    f"The {kind} '{name}' did not load: {plugin.problem}",
                    f"Mend or reinstall {plugin.origin}.",
                )
        nearest = get_close_matches(name.lower(), known, n=1)
        hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
        raise CovergenError(
            f"There is no {kind} named '{name}'.", f"{hint}Installed: {', '.join(sorted(known))}."
        )

    def _results(self, hook: str) -> Iterable[Any]:
        for implementation in getattr(self._manager.hook, f"covergen_{hook}").get_hookimpls():
            try:
                yield implementation.function()
            except Exception as error:
                log.warning("Plugin '%s' gave no %s: %s", implementation.plugin_name, hook, error)

    def _load(self, name: str, origin: str, source: object) -> LoadedPlugin:
        try:
            plugin = source.load() if isinstance(source, EntryPoint) else source
            _validate(plugin)
            self._manager.register(plugin, name)
            if hasattr(plugin, "covergen_runner"):
                adapter = Adapter(self._manager, plugin)
                self.adapters[adapter.runner.name] = adapter
        except (Exception, SystemExit) as error:
            problem = _explain(error)
            log.warning("Plugin '%s' did not load: %s", name, problem)
            return LoadedPlugin(name, origin, problem)
        return LoadedPlugin(name, origin)


def _new_manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("covergen")
    manager.add_hookspecs(RunnerHooks)
    manager.add_hookspecs(ProviderHooks)
    return manager


def _validate(plugin: object) -> None:
    """Try the plugin in a manager of its own, so that a bad one leaves nothing behind."""
    describe = getattr(plugin, "covergen_runner", None)
    if describe and (wanted := describe().api_version) > API_VERSION:
        raise CovergenError(
            f"it was built for plugin API {wanted}, and this covergen has API {API_VERSION}. "
            "Upgrade covergen."
        )
    trial = _new_manager()
    trial.register(plugin)
    trial.check_pending()
    if describe:
        present = {caller.name for caller in trial.get_hookcallers(plugin) or ()}
        if missing := [h for h in ("covergen_runner", *_REQUIRED_OF_A_RUNNER) if h not in present]:
            raise CovergenError(f"a runner needs {', '.join(missing)}, marked with @hookimpl.")


def _explain(error: BaseException) -> str:
    if isinstance(error, CovergenError):
        return str(error)
    text = f"{type(error).__name__}: {error}"
    if isinstance(error, ImportError) and (error.name or "").startswith("covergen_core.api"):
        return (
            f"{text}. It may be built for a newer plugin API than {API_VERSION}: upgrade covergen."
        )
    return text


def _origin(point: EntryPoint) -> str:
    package = f"{point.dist.name} {point.dist.version}" if point.dist else "an unknown package"
    return f"{package} ({point.value})"
