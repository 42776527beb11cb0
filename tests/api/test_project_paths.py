import posixpath
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from covergen_core.api import Project

PATHS = st.lists(st.sampled_from(["a", "ab", "b", ".", "..", ""]), max_size=4).map("/".join)


@given(PATHS, PATHS)
def test_a_path_from_cwd_is_the_relative_path(cwd, path):
    project = Project(name="it", root=Path("/"), cwd=cwd)
    assert project.from_cwd(path) == posixpath.relpath(f"/{path}", f"/{cwd}")
