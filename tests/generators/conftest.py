import socket
from types import SimpleNamespace

import pytest

from covergen_core.generators import retries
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
    monkeypatch.setattr(retries, "time", SimpleNamespace(sleep=noted.append, time=lambda: 0))
    return noted
