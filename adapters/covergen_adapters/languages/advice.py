"""The commands that a failed check tells the user to type."""

from __future__ import annotations

import shlex

from covergen_core.api import Project


def in_package(project: Project, command: str) -> str:
    """A command as the user would type it at the root."""
    return command if project.cwd == "." else f"cd {shlex.quote(project.cwd)} && {command}"
