"""The adapter that `covergen new-adapter` writes, loaded without installing it."""

import importlib.util

from covergen_core.testing.scaffold import starter_files

RUNNER = "toy-unit"
PACKAGE = "covergen_toy_unit"


def starter_plugin(folder, *faults):
    """Each fault is a file of the package, a text in it, and what to put in its place."""
    files = starter_files(RUNNER)
    for file, old, new in faults:
        assert old in files.setdefault(f"{PACKAGE}/{file}", "")
        files[f"{PACKAGE}/{file}"] = files[f"{PACKAGE}/{file}"].replace(old, new)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    spec = importlib.util.spec_from_file_location(PACKAGE, folder / PACKAGE / "plugin.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def install(monkeypatch, folder, package, **entry_points):
    """Make `folder` look like the place where a package with these plugins is installed."""
    info = folder / f"{package.replace('-', '_')}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    lines = (f"{name} = {module}\n" for name, module in entry_points.items())
    (info / "entry_points.txt").write_text("".join(["[covergen]\n", *lines]))
    monkeypatch.syspath_prepend(folder)
