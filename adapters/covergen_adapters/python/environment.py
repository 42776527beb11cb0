"""What Python needs in order to run the workspace's copy of a project in a sandbox."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path

from covergen_adapters.languages.python import interpreter
from covergen_adapters.python import imports
from covergen_core.api import Environment, Project


def environment(project: Project) -> Environment:
    variables = {
        "PYTHONPATH": os.pathsep.join(str(root) for root in imports.import_roots(project)),
        "PYTHONDONTWRITEBYTECODE": "1",
        "UV_NO_SYNC": "1",
        "UV_OFFLINE": "1",
    }
    if project.foreign_toolchain:
        return _in_container(project, variables)
    prefixes = interpreter.prefixes(project)
    if not prefixes:
        return Environment(variables=variables)
    readable = [*prefixes, *imports.outside_roots(project)]
    if (prefixes[0] / "pyvenv.cfg").is_file():
        variables["VIRTUAL_ENV"] = str(prefixes[0])
    if base := interpreter.user_base(project):
        variables["PYTHONUSERBASE"] = str(base)
        readable += [base / "lib", base / "bin"]
    return Environment(
        variables=variables,
        path=(Path(interpreter.interpreter(project)).parent,),
        readable=tuple(path for path in readable if not path.is_relative_to(project.root)),
    )


def _in_container(project: Project, variables: dict[str, str]) -> Environment:
    """The stock image has no packages, so it borrows the project's."""
    here = replace(project, foreign_toolchain=False)
    sites = interpreter.site_packages(here) if project.stock_image else []
    # Compiled packages load only in the version of Python that they were installed for.
    named = (re.fullmatch(r"python(3\.\d+)", site.parent.name) for site in sites)
    path = os.pathsep.join([variables["PYTHONPATH"], *map(str, sites)])
    return Environment(
        variables=variables | {"PYTHONPATH": path},
        readable=tuple(site for site in sites if not site.is_relative_to(project.root)),
        image=f"python:{next((found[1] for found in named if found), '3')}",
    )
