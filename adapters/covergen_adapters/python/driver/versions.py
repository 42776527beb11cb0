"""Prints the versions that preflight asks about, without importing the packages."""

import json
import os
import platform
import sys
import zlib

installed = sorted(
    name
    for folder in sys.path
    if os.path.isdir(folder) and folder.endswith("-packages")
    for name in os.listdir(folder)
    if name.endswith((".dist-info", ".egg-info"))
)
found = {"python": platform.python_version()}
found["packages"] = format(zlib.crc32(" ".join(installed).encode()), "08x")
for entry in installed:
    name, _, version = entry.rpartition(".")[0].lower().partition("-")
    if name in ("pytest", "django", "coverage"):
        found[name] = version.partition("-")[0]
print(json.dumps(found))
