"""Starts the driver in every Python process of a run, the tests' own children included."""

import importlib
import importlib.machinery
import os
import sys


def _run_the_one_this_hides() -> None:
    here = os.path.dirname(__file__)
    others = [entry for entry in sys.path if entry != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.import_module("importlib.util").module_from_spec(spec))


if sys.version_info >= (3, 8):
    importlib.import_module("covergen_driver.loading").install()
_run_the_one_this_hides()
