import os
import socket
from types import SimpleNamespace

import pytest

from covergen_core.generators import claude_settings, faults, service
from support.model_server import ModelServer


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def closed_address():
    """A port of our own that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits between retries, noted and not sat through."""
    noted = []
    monkeypatch.setattr(service, "time", SimpleNamespace(sleep=noted.append))
    monkeypatch.setattr(faults, "time", SimpleNamespace(time=lambda: 0))
    return noted


@pytest.fixture(autouse=True)
def no_machine_settings(monkeypatch, tmp_path_factory, tmp_path):
    """Puts an administrator's Claude Code settings, and logins kept in the home, out of reach."""
    monkeypatch.setattr(claude_settings, "MANAGED", (tmp_path / "managed",))
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Fails a test whose client tries another host, before it does, even if the error is caught."""
    look_up, refused = socket.getaddrinfo, []

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            refused.append(host)
            raise socket.gaierror(f"tests may not reach {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    yield
    assert refused == []
