import tempfile
from pathlib import Path

import pytest

from covergen_core.execution.process import spawn
from covergen_core.execution.workspace import overlay
from support.engine import engine_at
from support.workspaces import track, write


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    yield
    spawn.resume()


@pytest.fixture
def root(tmp_path):
    files = {
        ".gitignore": "modules/\n.env\n*.db\n",
        ".env": "DB_PASSWORD=decoy-in-dotenv\n",
        "data.db": "ignored",
        "modules/dep/main": "dependency",
        "src/a.toy": "a = 1\n",
        "src/deep/b.toy": "b = 2\n",
    }
    return track(write(tmp_path / "my project", files))


@pytest.fixture
def short_folder():
    """A socket's path may hold only about 100 bytes."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def engine(short_folder, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{short_folder}/engine.sock")
    monkeypatch.setenv("DOCKER_CONFIG", str(short_folder))
    for name in ("DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH", "DOCKER_CONTEXT"):
        monkeypatch.delenv(name, raising=False)
    with engine_at(short_folder / "engine.sock") as running:
        yield running


@pytest.fixture(
    params=[
        "local",
        pytest.param("bubblewrap", marks=pytest.mark.needs("bwrap")),
        pytest.param("overlay", marks=pytest.mark.needs("bwrap", "nsenter")),
    ]
)
def sandbox(request, monkeypatch):
    if request.param != "overlay":
        return request.param
    monkeypatch.setattr(overlay, "FROM_FILES", 0)
    return "bubblewrap"
