"""A suite that needs a database, against a PostgreSQL that the test starts."""

import pytest

from support.postgres import Postgres
from support.workspaces import sh, workspaces_for

pytestmark = pytest.mark.needs("bwrap", "psql")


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
