"""Python in a container. The stock image has no packages, so it borrows the project's."""

from __future__ import annotations

import os
import re
from dataclasses import replace

from covergen_adapters.languages.python import interpreter
from covergen_core.api import Environment, Project


def environment(project: Project, variables: dict[str, str]) -> Environment:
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
