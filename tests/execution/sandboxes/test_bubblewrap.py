import os
import socket
import sys
from contextlib import closing

import pytest

from covergen_core.api import Environment
from covergen_core.execution.sandboxes import bubblewrap, visibility
from support.workspaces import contents, sh, workspaces_for, write

pytestmark = pytest.mark.needs("bwrap")

CONNECT = """
import socket, sys
where = sys.argv[1]
family, address = (socket.AF_INET, ("127.0.0.1", int(where))) if where.isdigit() else (1, where)
socket.socket(family).connect(address)
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("HOME", str(folder))
    return write(folder, {})


@pytest.fixture
def nothing_hidden(monkeypatch):
    """As for a project under /srv: its surroundings are in sight, though read-only."""
    monkeypatch.setattr(visibility, "_personal_folders", lambda: iter(()))


def connects(root, where, **settings):
    python = {"validate": [[sys.executable]]}
    with workspaces_for(root, "bubblewrap", **python, **settings) as workspaces:
        done = workspaces.open(0).run([sys.executable, "-S", "-c", CONNECT, str(where)])
        return done.ok, workspaces.explain_failure(f"{done.output} {where}")


def listening(family, address):
    server = socket.socket(family)
    server.bind(address)
    server.listen()
    return closing(server)


@pytest.mark.parametrize("surroundings", ["home", "nothing_hidden"])
def test_nothing_outside_the_workspace_can_be_written(root, tmp_path, request, surroundings):
    request.getfixturevalue(surroundings)
    shown = write(tmp_path / "toolchain", {"tool": "x"})
    before = contents(tmp_path)
    targets = [tmp_path / "x", shown / "tool", root / "src/a.toy", root / "modules/dep/main"]
    with workspaces_for(root, "bubblewrap", Environment(readable=(shown,))) as workspaces:
        for shell in (workspaces.open(0), workspaces.shell()):
            assert shell.run(["cat", shown / "tool"]).stdout == "x"
            assert shell.run(["tee", *targets], stdin="changed").stdout == "changed"
    assert contents(tmp_path) == before


def test_decoy_secrets_cannot_be_read_while_tools_under_home_still_run(root, home, monkeypatch):
    decoys = [".ssh/id_rsa", ".aws/credentials", "other/.env", "diary", ".kit/credentials.toml"]
    write(home, dict.fromkeys(decoys, "decoy"))
    tool = '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/answer"'
    for prefix in (".kit", ".local/pipx/venvs/lint"):
        write(home / prefix, {"bin/tool": tool, "lib/answer": "works "})
        (home / prefix / "bin/tool").chmod(0o755)
    (home / ".local/bin").mkdir()
    (home / ".local/bin/lint").symlink_to(home / ".local/pipx/venvs/lint/bin/tool")
    (root / "keys").symlink_to(home / ".aws")
    (home / "current").symlink_to(".kit")
    monkeypatch.setenv("PATH", f"{home}/.local/bin:{home}/current/bin:{home}:/usr/bin:/bin")
    with workspaces_for(root, "bubblewrap") as workspaces:
        for shell in (workspaces.open(0), workspaces.shell()):
            assert sh(shell, "lint; tool").stdout == "works works "
            assert shell.run(["cat", ".env", *(home / name for name in decoys)]).stdout == ""


def test_env_files_around_a_project_outside_home_are_covered(root, home, nothing_hidden):
    write(root.parent, {".env": "decoy", "sibling/.env.local": "decoy", "sibling/code": "code"})
    write(home, {".ssh/id_rsa": "decoy"})
    with workspaces_for(root, "bubblewrap") as workspaces:
        script = f"cat ../.env ../sibling/.env.local ../sibling/code {home}/.ssh/id_rsa"
        assert sh(workspaces.open(0), script).stdout == "code"


def test_a_server_outside_is_reached_only_with_network(root):
    with listening(socket.AF_INET, ("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        reached, hint = connects(root, port)
        assert not reached
        assert "network: true" in hint
        assert connects(root, port, network=True)[0]


@pytest.mark.parametrize("surroundings", ["home", "nothing_hidden"])
def test_a_socket_outside_is_reached_only_if_allowed(root, short_folder, request, surroundings):
    request.getfixturevalue(surroundings)
    path = str(short_folder / "service.sock")
    with listening(socket.AF_UNIX, path):
        reached, hint = connects(root, path)
        assert not reached
        assert f"allow_sockets: [{path}]" in hint
        assert connects(root, path, allow_sockets=[path])[0]


def test_its_own_loopback_works(root):
    script = "import socket as s; a = s.create_server(('127.0.0.1', 0)); s.create_connection(a.getsockname())"  # noqa: E501
    with workspaces_for(root, "bubblewrap", validate=[[sys.executable]]) as workspaces:
        assert workspaces.open(0).run([sys.executable, "-S", "-c", script]).ok


def test_a_hard_coded_tmp_is_private_shared_by_passes_and_reset(root):
    marker = f"/tmp/marker-{os.urandom(4).hex()}"
    with workspaces_for(root, "bubblewrap") as workspaces:
        workspace = workspaces.open(0)
        assert workspace.run(["mkdir", marker]).ok
        assert not os.path.exists(marker)
        assert not workspace.run(["mkdir", marker]).ok
        workspace.reset_home()
        assert workspace.run(["mkdir", marker]).ok


def test_without_overlays_dependencies_are_read_only_links_in_a_writable_folder(root, monkeypatch):
    monkeypatch.setattr(bubblewrap, "_MOST_OVERLAYS", 0)
    (root / "modules/dep/deep").mkdir()
    (root / "modules/dep/deep/own").symlink_to("../../../src")
    with workspaces_for(root, "bubblewrap") as workspaces:
        workspace = workspaces.open(0)
        workspace.put("src/a.toy", b" copy")
        done = sh(
            workspace, "mkdir modules/.cache && cat modules/dep/main modules/dep/deep/own/a.toy"
        )
        assert done.stdout == "dependency copy"
        assert not sh(workspace, "echo x > modules/dep/main").ok


def test_a_root_reached_through_a_link_works(root):
    (alias := root.with_name("alias")).symlink_to(root)
    with workspaces_for(alias, "bubblewrap") as workspaces:
        workspace = workspaces.open(0)
        workspace.put("src/a.toy", b"copy")
        assert workspace.run(["cat", alias / "src/a.toy"]).stdout == "copy"
        assert workspaces.shell().run(["cat", "src/a.toy"]).stdout == "a = 1\n"
