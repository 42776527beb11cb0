import pytest
from release.stored_files import search_path, set_up_project

collect_ignore = ["stored"]


@pytest.fixture
def root(tmp_path, monkeypatch):
    """The project on which the release ran, at the very commit that its files name."""
    monkeypatch.setenv("PATH", search_path())
    root = set_up_project(tmp_path)
    monkeypatch.chdir(root)
    return root
