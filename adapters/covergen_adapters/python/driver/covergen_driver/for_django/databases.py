"""The test databases: built once for all forks, or under a name that is this worker's alone."""

from __future__ import annotations

import importlib
import os
from typing import Any

from .. import forking
from ..job import JOB
from ..measuring import METER


def manage(runner: Any, *, ahead: bool) -> None:
    """Django builds them after it has imported the specs. `ahead` is for building them now."""
    connections = importlib.import_module("django.db").connections
    every = [connections[alias] for alias in connections]
    if not runner.keepdb:
        rename(("postgresql", "mysql"))
    set_up = runner.setup_databases
    if ahead and all(map(_is_in_memory, every)):
        set_up = _built_now(runner, every)

    def setup_databases(**options: Any) -> Any:
        built = set_up(**options)
        for connection in every if JOB.selection else ():
            is_wanted = connection.alias in options.get("aliases", connections)
            if not (is_wanted or connection.settings_dict["TEST"].get("MIRROR")):
                _close_off(connection)
        return built

    runner.setup_databases = setup_databases


def _built_now(runner: Any, every: list[Any]) -> Any:
    """Build them, and give what stands in for building them later."""
    with METER.setting_aside():
        try:
            runner.setup_databases(aliases={c.alias for c in every}, serialized_aliases=set())
        except (Exception, SystemExit):
            forking.decline()  # The selected cases may not need the one that failed.

    def set_up(**options: Any) -> list[Any]:
        if options.get("aliases", True):
            METER.add(METER.aside)
        for connection in every:
            if connection.alias in (options.get("serialized_aliases") or ()):
                connection._test_serialized_contents = connection.creation.serialize_db_to_string()
        return []  # There is nothing to tear down.

    return set_up


def _is_in_memory(connection: Any) -> bool:
    creation = connection.creation
    is_sqlite = connection.vendor == "sqlite"
    return bool(is_sqlite and creation.is_in_memory_db(creation._get_test_db_name()))


def rename(vendors: tuple[str, ...]) -> None:
    """Django drops a test database that it finds, which may be the user's or another worker's."""
    suffix = f"_covergen{os.environ.get('COVERGEN_WORKER', '')}"
    for connection in importlib.import_module("django.db").connections.all():
        if connection.vendor in vendors and connection.settings_dict["NAME"]:
            name = connection.creation._get_test_db_name()[: 63 - len(suffix)]
            connection.settings_dict["TEST"]["NAME"] = name + suffix


def _close_off(connection: Any) -> None:
    """Where no selected case asks for a test database, Django would hand out the real one."""

    def refuse() -> None:
        raise RuntimeError(
            f"No test that is run here declares the database '{connection.alias}'. "
            "Subclass django.test.TestCase, and name it in `databases` if it is not the default."
        )

    connection.ensure_connection = refuse
