"""Loads the plugins of the entry-point group `covergen`. One that fails takes no other down."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from itertools import takewhile
from operator import eq
from pathlib import Path
from traceback import walk_tb
from typing import Any, TypeVar

import pluggy

from covergen_core.api import CovergenError, Language, Runner
from covergen_core.api.hooks import ProviderHooks, RunnerHooks
from covergen_core.api.project import API_VERSION

log = logging.getLogger(__name__)
T = TypeVar("T")

_REQUIRED_OF_A_RUNNER = (
    "covergen_select_tests",
    "covergen_run",
    "covergen_normalise_lcov",
    "covergen_idiom_pack",
)
_CORE = "covergen_core."
_PROVIDED = ("languages", "generators", "sandboxes")
_SIGNS_OF_A_NEWER_API = ("covergen_core.api", "unknown hook", "found in the hookspec")


@dataclass(frozen=True)
class LoadedPlugin:
    name: str
    origin: str
    problem: str | None = None
    runner: str | None = None
    file: str | None = None
    provides: Mapping[str, list[str]] = field(default_factory=dict)
    """The names that it brings, by kind. Only `Plugins.described` fills this in."""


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

    def configured(self, language: str | None, options: Mapping[str, Any]) -> Runner:
        """The runner's facts for a repo with these settings."""
        given = {"language": language or self.runner.language, "options": options}
        return (self.has("configure") and self.call("configure", **given)) or self.runner

    def scope(self, folder: Path, options: Mapping[str, Any]) -> Sequence[str]:
        """Globs from a package's folder, outside which nothing is a source."""
        return self.call("scope", folder=folder, options=options) or ("**",)


class Plugins:
    """`extra` holds plugins that are not installed, by name. They may replace installed ones."""

    def __init__(self, extra: Mapping[str, object] | None = None) -> None:
        self._manager = _new_manager()
        self.adapters: dict[str, Adapter] = {}
        self.loaded: list[LoadedPlugin] = []
        self._failed_hooks: dict[str, str] = {}
        # Ours come first, so that no package takes over a built-in runner by being installed.
        points = sorted(
            entry_points(group="covergen"),
            key=lambda point: (not _origin(point).startswith("covergen "), point.name),
        )
        for point in points:
            self.loaded.append(self._load(point.name, _origin(point), point, installed=True))
        for name, plugin in (extra or {}).items():
            self.loaded.append(self._load(name, "given", plugin, installed=False))

    def adapter(self, name: str) -> Adapter:
        return self.named("runner", name, self.adapters)

    @cached_property
    def languages(self) -> dict[str, Language]:
        return self.provided("languages")

    def provided(self, hook: str) -> dict[str, Any]:
        """Join what every plugin's `covergen_<hook>` gives by name."""
        return {
            name: value for given in self._given(hook).values() for name, value in given.items()
        }

    def ask_all(self, hook: str, **arguments: object) -> list[Any]:
        """The answers of all the plugins that have `covergen_<hook>`."""
        return list(getattr(self._manager.hook, f"covergen_{hook}")(**arguments))

    def described(self) -> list[LoadedPlugin]:
        """Each plugin with what it brings, and with any fault that shows only when it is asked."""
        given = {kind: self._given(kind) for kind in _PROVIDED}
        described = []
        for plugin in self.loaded:
            if plugin.problem is None:
                provides = {"runner": [plugin.runner]} if plugin.runner else {}
                provides |= {k: [*g[plugin.name]] for k, g in given.items() if plugin.name in g}
                problem = self._failed_hooks.get(plugin.name)
                wanted = self.adapters[plugin.runner].runner.language if plugin.runner else None
                if wanted and not any(wanted in each for each in given["languages"].values()):
                    problem = problem or f"its language, '{wanted}', is not installed."
                plugin = replace(plugin, provides=provides, problem=problem)
            described.append(plugin)
        return described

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

    def _given(self, hook: str) -> dict[str, dict[str, Any]]:
        """What each plugin's `covergen_<hook>` gives, by the plugin's name."""
        given = {}
        for implementation in getattr(self._manager.hook, f"covergen_{hook}").get_hookimpls():
            name = implementation.plugin_name
            try:
                result = implementation.function()
                given[name] = _by_name(result) if hook == "languages" else dict(result)
            except (Exception, SystemExit) as error:
                self._failed_hooks[name] = f"covergen_{hook} failed: {_explain(error)}"
                log.warning("Plugin '%s': %s", name, self._failed_hooks[name])
        return given

    def _load(self, name: str, origin: str, source: Any, *, installed: bool) -> LoadedPlugin:
        try:
            # Not told by its class: once `importlib_metadata` is imported, it brings its own.
            plugin = source.load() if installed else source
            runner = _validated(plugin)
            holders = (each for each in self.loaded if runner and each.runner == runner.name)
            if installed and (holder := next(holders, None)):
                raise CovergenError(f"the runner '{holder.runner}' comes from {holder.origin}.")
            if installed or not self._manager.is_registered(plugin):
                self._manager.register(plugin, name)
            if runner:
                self.adapters[runner.name] = Adapter(self._manager, plugin)
        except (Exception, SystemExit) as error:
            problem = _explain(error)
            log.warning("Plugin '%s' did not load: %s", name, problem)
            return LoadedPlugin(name, origin, problem)
        file = getattr(plugin, "__file__", None)
        return LoadedPlugin(name, origin, runner=runner.name if runner else None, file=file)


def plugin_fault(error: BaseException) -> str | None:
    """The error with the plugin and the hook or method that it came from, if it came from one."""
    points = [p for p in entry_points(group="covergen") if not p.module.startswith(_CORE)]
    where, fault = "", None
    for frame, line in walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "").split(".")
        own = [point for point in points if point.module.split(".")[0] == module[0]]
        if own and not where:
            shared = {
                p.name: sum(takewhile(bool, map(eq, p.module.split("."), module))) for p in own
            }
            nearest, *tied = (name for name in shared if shared[name] == max(shared.values()))
            who = f"a plugin of {module[0]}" if tied else f"the plugin '{nearest}'"
            where = f"{who} failed in {frame.f_code.co_qualname}"
        if own:
            place = f"{frame.f_code.co_filename}:{line}"
            fault = f"{where}: {type(error).__name__}: {error} ({place})"
    return fault


def internal_error(error: BaseException) -> str:
    return plugin_fault(error) or f"an internal error ({type(error).__name__}: {error})"


def _new_manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("covergen")
    manager.add_hookspecs(RunnerHooks)
    manager.add_hookspecs(ProviderHooks)
    return manager


def _validated(plugin: object) -> Runner | None:
    """Try the plugin in a manager of its own, so that a bad one leaves nothing behind."""
    describe = getattr(plugin, "covergen_runner", None)
    runner = describe() if describe else None
    if describe and not isinstance(runner, Runner):
        raise CovergenError(f"covergen_runner gave {runner!r}, which is not a Runner.")
    if runner:
        _check_facts(runner)
    trial = _new_manager()
    trial.register(plugin)
    trial.check_pending()
    present = {caller.name for caller in trial.get_hookcallers(plugin) or ()}
    if runner or present.intersection(_REQUIRED_OF_A_RUNNER):
        required = ("covergen_runner", *_REQUIRED_OF_A_RUNNER)
        if missing := [hook for hook in required if hook not in present]:
            raise CovergenError(f"a runner needs {', '.join(missing)}, marked with @hookimpl.")
    if unmarked := [h for h in vars(trial.hook) if hasattr(plugin, h) and h not in present]:
        raise CovergenError(f"{', '.join(unmarked)} must be marked with @hookimpl.")
    return runner


def _check_facts(runner: Runner) -> None:
    if runner.api_version > API_VERSION:
        raise CovergenError(
            f"it was built for plugin API {runner.api_version}, and this covergen has API "
            f"{API_VERSION}. Upgrade covergen."
        )
    for fact in fields(runner):
        # `("src/**")` lacks its comma, and would be read a letter at a time.
        if str(fact.type).startswith("tuple") and isinstance(getattr(runner, fact.name), str):
            raise CovergenError(f"Runner.{fact.name} must be a tuple of strings, not one string.")


def _by_name(languages: Any) -> dict[str, Language]:
    found = {}
    for language in languages:
        if not isinstance(language, Language):
            raise CovergenError(f"{language!r} is not an instance of Language.")
        needed = ("name", "extensions", "queries", "operators")
        if missing := [name for name in needed if not hasattr(language, name)]:
            raise CovergenError(f"{type(language).__name__} lacks {', '.join(missing)}.")
        if not isinstance(language.extensions, tuple):
            raise CovergenError(f"{type(language).__name__}.extensions must be a tuple.")
        found[language.name] = language
    return found


def _explain(error: BaseException) -> str:
    if isinstance(error, CovergenError):
        return str(error)
    text = f"{type(error).__name__}: {error}"
    unknown_field = "Runner.__init__() got an unexpected" in text
    if unknown_field or any(sign in text for sign in _SIGNS_OF_A_NEWER_API):
        return (
            f"{text}\nEither a name is misspelt, or it was built for a newer plugin API than "
            f"{API_VERSION} and you should upgrade covergen."
        )
    return text


def _origin(point: EntryPoint) -> str:
    package = f"{point.dist.name} {point.dist.version}" if point.dist else "an unknown package"
    return f"{package} ({point.value})"
