"""The environment of a workspace's commands. Nothing of ours gets in unless it is named."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from covergen_core.api import CovergenError, Environment
from covergen_core.config.schema import RepoConfig
from covergen_core.encoding import text_of
from covergen_core.execution.environment import host
from covergen_core.execution.environment.secrets import is_secret_name

_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?(?P<name>[A-Za-z_][\w.]*)[ \t]*=[ \t]*
        (?:'(?P<single>[^']*)'|"(?P<double>(?:\\.|[^"\\])*)"|(?P<bare>[^\n]*))""",
    re.MULTILINE | re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}


def given_variables(repo: RepoConfig, folder: Path) -> dict[str, str]:
    """What the config hands over: `env` beats `pass_env`, which beats `env_file`."""
    from_file = read_env_file(folder / repo.env_file) if repo.env_file else {}
    return {**from_file, **ours_matching(repo.pass_env), **repo.env}


def read_env_file(file: Path) -> dict[str, str]:
    try:
        text = re.sub(r"\r\n?", "\n", text_of(file.read_bytes()))
    except OSError as error:
        raise CovergenError(
            f"Cannot read the env_file {file}: {error.strerror}.",
            "Create it, or correct `env_file`, which is relative to the config file.",
        ) from error
    return {found["name"]: _value(found) for found in _ASSIGNMENT.finditer(text)}


def _value(found: re.Match[str]) -> str:
    if found["double"] is not None:
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), found["double"])
    if found["single"] is not None:
        return found["single"]
    return re.sub(r"(^|\s)#.*", "", found["bare"]).strip()


def ours_matching(patterns: Iterable[str]) -> dict[str, str]:
    return {
        name: value
        for pattern in patterns
        for name, value in os.environ.items()
        if fnmatchcase(name, pattern)
    }


def command_variables(
    environment: Environment, given: Mapping[str, str], *, foreign: bool
) -> dict[str, str]:
    """In a container, `PATH` holds only what goes in front of the container's own."""
    variables = {"CI": "true", "TERM": "dumb", "LANG": _locale(foreign)}
    if not foreign:
        inherited = ours_matching(host.facts()["inherited"])
        variables |= {name: text for name, text in inherited.items() if not is_secret_name(name)}
        variables |= {"PATH": os.environ.get("PATH", os.defpath), **host.manager_variables()}
    variables |= {**environment.variables, **given}
    if not variables["CI"]:
        del variables["CI"]  # Some languages take an empty string for true.
    path = [*map(str, environment.path), variables.pop("PATH", "")]
    return variables | ({"PATH": os.pathsep.join(filter(None, path))} if any(path) else {})


def _locale(foreign: bool) -> str:
    if foreign:
        return "C.UTF-8"
    ours = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    if ours.lower().endswith((".utf-8", ".utf8")):
        return ours
    return "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
