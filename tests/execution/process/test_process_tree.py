import os
import subprocess

import pytest

from covergen_core.execution.process import process_tree

pytestmark = pytest.mark.skipif(not os.path.exists("/proc/self/stat"), reason="needs /proc")


def test_a_process_that_takes_over_a_members_id_is_a_stranger(monkeypatch):
    mark, pipes = os.urandom(6).hex(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["cat"], env={process_tree.MARK: mark}, **pipes) as member:
        os.write(member.stdin.fileno(), b"\n")
        member.stdout.readline()
        found = process_tree.ProcessTree(None, mark, set())
        assert found.members() == {member.pid}

        # An id cannot be reused at will, so /proc is made to show another process under it.
        read = process_tree._read
        monkeypatch.setattr(
            process_tree,
            "_read",
            lambda pid, name: read(os.getpid() if pid == member.pid else pid, name),
        )
        assert found.members() == set()
