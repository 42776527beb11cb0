"""Sets the project up as its own test command does, with its databases closed off."""

from __future__ import annotations

import gc
import os
import runpy
import socket
import sys
from contextlib import suppress
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Callable, NoReturn

_CONNECTORS = (
    *("django.db.backends.base.base:BaseDatabaseWrapper.connect", "psycopg2:_connect"),
    *("psycopg.waiting:wait_conn", "psycopg.waiting:wait_conn_async", "pyodbc:connect"),
    *("MySQLdb.connections:Connection.__init__", "mariadb:connect", "pymssql:connect"),
    *("grpc:insecure_channel", "grpc:secure_channel", "pycurl:Curl", "ldap:initialize"),
)
_WITHOUT_PLUGINS = {"xdist": "-n0", "pytest_cov": "--no-cov"}


class _Ready(BaseException):
    pass


def close_databases(refuse: Callable[..., NoReturn]) -> None:
    """A driver in C connects with no audit event, so `refuse` takes its place."""
    for module, _, path in (each.partition(":") for each in _CONNECTORS):
        with suppress(ImportError, AttributeError):
            *owners, name = path.split(".")
            owner = reduce(getattr, owners, import_module(module))
            setattr(owner, name, refuse)


def close_connections() -> None:
    """Django's set-up runs unguarded, and using what it opened raises no audit event."""
    sqlite = getattr(sys.modules.get("sqlite3"), "Connection", ())
    for each in gc.get_objects():
        # `isinstance` would ask a lazy object for its class, and so set it up.
        with suppress(Exception):
            kind = type(each)
            if issubclass(kind, sqlite) or (issubclass(kind, socket.socket) and each.getpeername()):
                each.close()


def set_up_pytest(arguments: list[str]) -> None:
    """Loads plugins, conftests and settings. The module may load even if that fails."""
    plain = (option for plugin, option in _WITHOUT_PLUGINS.items() if find_spec(plugin))
    with suppress(BaseException):
        options = [*arguments, "-s", "--assert=plain", *plain]
        config = import_module("_pytest.config")._prepareconfig(options)
        config._do_configure()
        if "pytest_django" in sys.modules:
            import_module("django.test.utils").setup_test_environment(debug=False)


def set_up_django(program: list[str]) -> None:
    """Run the command until it would look for tests. Only it knows which settings are meant."""

    def ready(*_: Any, **__: Any) -> None:
        raise _Ready

    import_module("django.test.runner").DiscoverRunner.build_suite = ready
    with suppress(_Ready):
        _run(program)
        raise ImportError(f"`{' '.join(program)}` did not start Django's test runner")


def _run(program: list[str]) -> None:
    if program[0] == "-m":
        sys.argv[:] = program[1:]
        runpy.run_module(program[1], run_name="__main__")
    else:
        sys.argv[:] = program
        sys.path.insert(0, os.path.dirname(os.path.abspath(program[0])))
        runpy.run_path(os.path.abspath(program[0]), run_name="__main__")
