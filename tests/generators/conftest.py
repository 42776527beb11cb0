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
def no_machine_settings(monkeypatch, tmp_path):
    """Puts an administrator's Claude Code settings and any cloud's credentials out of reach."""
    monkeypatch.setattr(claude_settings, "MANAGED", (tmp_path / "managed",))
    for name in list(os.environ):
        if name.startswith(("AWS_", "GOOGLE_", "CLOUD_ML_")):
            monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
