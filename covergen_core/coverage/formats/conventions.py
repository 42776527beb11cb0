"""How the tools that write reports name files.

These are facts of the formats, not of a runner: a report is read with no plugin loaded, and may
be of a language that covergen cannot run.
"""

import re

DEPENDENCY_FOLDERS = frozenset(
    ["node_modules", "vendor", "third_party", "site-packages", "dist-packages", "gems", ".cargo"]
)
"""A report may list the files in these, but they are never the project's own."""

NAMED_BY_PACKAGE = (".java", ".kt", ".scala", ".groovy")
"""Reports name these files by package, and leave out the source folder above it."""
PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)", re.MULTILINE)

NAMED_BY_MODULE = (".go",)
"""Profiles name these files by import path, whose start is declared in a manifest."""
MODULE_MANIFEST = "go.mod"
MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
