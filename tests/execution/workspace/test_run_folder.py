import os
import tempfile

from covergen_core.execution.state import run_folder


def test_a_run_inside_another_clears_dead_runs_but_not_the_one_around_it(tmp_path, monkeypatch):
    base = tmp_path / f"covergen-{os.getuid()}"
    for folder in (base / "outer/home", base / "dead"):
        folder.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("HOME", str(base / "outer/home"))

    with run_folder(tmp_path / "project") as own:
        assert {*base.iterdir()} == {own, base / "outer"}
