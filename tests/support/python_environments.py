"""Virtual environments that hold only some of our own packages."""

import venv
from importlib.metadata import version
from importlib.util import find_spec


def environment_with(root, *packages):
    venv.create(root / ".venv", symlinks=True)
    (site,) = root.glob(".venv/lib/*/site-packages")
    for name in packages:
        (site / name).symlink_to(find_spec(name).submodule_search_locations[0])
        (site / f"{name}-{version(name)}.dist-info").mkdir()
    return site
