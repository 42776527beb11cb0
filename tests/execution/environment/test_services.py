"""A suite that needs a database, against a PostgreSQL that the test starts."""

import os
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from support.workspaces import sh, workspaces_for

pytestmark = pytest.mark.needs("bwrap", "psql")


class Postgres:
    def __init__(self, folder):
        on_path = shutil.which("initdb")
        self.programs = Path(
            on_path or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        ).parent
        self.folder = folder
        self.user = "nobody" if os.getuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(folder, self.user)
            folder.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.call("initdb", "--no-sync", "--no-locale", "-A", "trust", "-U", "app")
        options = f"-F -h 127.0.0.1 -p {self.port} -k {folder}"
        self.call("pg_ctl", "start", "-l", "log", "-o", options)

    def call(self, program, *args, check=True):
        argv = [self.programs / program, "-D", "data", *args]
        subprocess.run(argv, cwd=self.folder, user=self.user, check=check, capture_output=True)

    def stop(self):
        self.call("pg_ctl", "stop", "-m", "immediate", check=False)

    def env(self, host):
        return {"PGHOST": host, "PGPORT": str(self.port), "PGUSER": "app", "PGDATABASE": "postgres"}


@pytest.fixture
def postgres(short_folder):
    server = Postgres(short_folder)
    yield server
    server.stop()


def query(shell, sql):
    return sh(shell, f'psql -XAtc "{sql}"')


def test_a_suite_is_told_how_to_reach_its_database_gets_one_a_worker_and_sees_an_outage(
    root, postgres
):
    by_port, by_socket = postgres.env("127.0.0.1"), postgres.env(str(postgres.folder))
    path = f"{postgres.folder}/.s.PGSQL.{postgres.port}"
    for env, setting in ((by_port, "network: true"), (by_socket, f"allow_sockets: [{path}]")):
        with workspaces_for(root, "bubblewrap", env=env) as workspaces:
            output = query(workspaces.open(0), "select 1").output
            assert setting in workspaces.explain_failure(output)
            assert not workspaces.looks_like_outage(output)

    databases = "select datname from pg_database where datname like 'w_' order by 1"
    with workspaces_for(
        root,
        "bubblewrap",
        env=by_socket,
        allow_sockets=[path],
        setup=[["sh", "-c", "createdb w$COVERGEN_WORKER"]],
        teardown=[["sh", "-c", "dropdb w$COVERGEN_WORKER"]],
    ) as workspaces:
        assert any("mutants" in c.detail and c.warning for c in workspaces.checks())
        workspaces.open(0)
        assert query(workspaces.open(1), databases).stdout == "w0\nw1\n"

    with workspaces_for(root, "bubblewrap", env=by_port, network=True) as workspaces:
        workspace = workspaces.open(0)
        assert query(workspace, f"select count(*) from ({databases}) d").stdout == "0\n"
        assert not workspaces.looks_like_outage(query(workspace, "select nonsense").output)
        postgres.stop()
        assert workspaces.looks_like_outage(query(workspace, "select 1").output)
