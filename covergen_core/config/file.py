"""covergen.yaml as a checked `Config`, before detection fills in what it leaves out."""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from covergen_core.api import CovergenError
from covergen_core.config.globs import matches
from covergen_core.config.schema import Argv, Config, RepoConfig, block_name
from covergen_core.config.values import Place, ValueReader, dotted
from covergen_core.config.yaml_file import read_yaml
from covergen_core.plugins import Plugins

B = TypeVar("B", bound=BaseModel)

PLACEHOLDERS = ("dir", "dir_sans_src", "dir_sans_app", "base", "ext")
RULES = (
    "no-sleep",
    "no-deadline-poll",
    "no-os-specific",
    "no-real-network",
    "no-real-clock",
    "no-skipped-tests",
    "no-outside-effects",
    "no-tautology",
    "no-snapshot-only",
    "behavioral-evidence",
)
_SANDBOXES = ("auto", "local", "bubblewrap", "docker")
_GENERATORS_WITH_NO_BLOCK = ("api", "probe")


def read_config(file: Path, plugins: Plugins) -> Config:
    """Each repo's `runner_options` holds every runner's block, by name, until one is chosen."""
    values = ValueReader(file, partial(_plugin_blocks, plugins))
    node = read_yaml(file)
    data = {} if node is None else values.read(node, Config)
    if any(key not in Config.model_fields for key in data):
        data["generator_options"] = {
            name: data.pop(block_name(name))
            for name in plugins.provided("generators")
            if block_name(name) in data and block_name(name) not in Config.model_fields
        }
    for entry in data.get("repos", []):
        names = [name for name in plugins.adapters if block_name(name) in entry]
        entry["runner_options"] = {name: entry.pop(block_name(name)) for name in names}
    path = Path(os.path.abspath(file))
    try:
        config = Config.model_validate(data | {"file": path, "folder": path.parent})
    except ValidationError as error:
        raise _explained(error, values) from None
    repos = [
        _checked(repo, config.folder, plugins, values, ("repos", index))
        for index, repo in enumerate(config.repos)
    ]
    names = [repo.name for repo in repos]
    for index, name in enumerate(names):
        if name and name in names[:index]:
            raise values.error(("repos", index), f"two repos are named `{name}`.", "Rename one.")
    checks = {
        "generator": lambda: _generator(config.generator, plugins),
        "sandbox": lambda: _spelt("sandbox", config.sandbox, _SANDBOXES),
    }
    return _applied(config, checks, values, ()).model_copy(update={"repos": repos})


def _plugin_blocks(plugins: Plugins, model: type[BaseModel]) -> dict[str, dict[str, Any] | None]:
    if model is RepoConfig:
        return {
            block_name(name): {key: Argv if key == "command" else Any for key in a.runner.options}
            for name, a in plugins.adapters.items()
        }
    names = plugins.provided("generators") if model is Config else {}
    return {block_name(name): None for name in names if name not in _GENERATORS_WITH_NO_BLOCK}


def _explained(error: ValidationError, values: ValueReader) -> CovergenError:
    first = error.errors()[0]
    place = first["loc"]
    if first["type"] == "missing":
        return values.error(place, f"`{dotted(place)}` is missing.", "Add it.")
    wanted = first["msg"].replace("Input should", "It should", 1).partition(", unable")[0]
    problem = f"`{dotted(place)}` cannot be {first['input']!r:.80}."
    return values.error(place, problem, f"{wanted}.")


def _checked(
    repo: RepoConfig, folder: Path, plugins: Plugins, values: ValueReader, place: Place
) -> RepoConfig:
    root = _path_from(folder, str(repo.root)).resolve()
    checks: dict[str, Callable[[], Any]] = {
        "cwd": lambda: _inside(root, repo.cwd),
        "runner": lambda: repo.runner and plugins.adapter(repo.runner.lower()).runner.name,
        "sources": lambda: plain_globs(repo.sources),
        "exclude": lambda: plain_globs(repo.exclude),
        "copy_ignored": lambda: plain_globs(repo.copy_ignored),
        "spec_template": lambda: repo.spec_template and _template(repo.spec_template),
        "disable_rules": lambda: [_spelt("rule", rule, RULES) for rule in repo.disable_rules],
        "generator": lambda: repo.generator and _generator(repo.generator, plugins),
        "env_file": lambda: repo.env_file and str(_path_from(folder, repo.env_file)),
        "idiom_pack": lambda: repo.idiom_pack and str(_path_from(folder, repo.idiom_pack)),
    }
    if repo.runner in plugins.adapters:
        del checks["runner"]
    for key, commands in (
        ("validate", repo.validate_commands),
        ("setup", repo.setup),
        ("teardown", repo.teardown),
        ("install", repo.install),
    ):
        if not all(commands):
            raise values.error((*place, key), f"`{key}` has an empty command.", "Remove it.")
    return _applied(repo, checks, values, place).model_copy(update={"root": root})


def plain_globs(globs: list[str]) -> list[str]:
    """With forward slashes. Raises for a glob that could only match by accident."""
    plain = [glob.strip().replace("\\", "/") for glob in globs]
    for glob in plain:
        if glob.startswith("!"):
            raise CovergenError(f"The glob {glob} starts with !.", "List it under `exclude`.")
        if glob.count("{") != glob.count("}"):
            raise CovergenError(
                f"The glob {glob} has an unmatched brace.", "Put globs with {a,b} in quotes."
            )
        matches("", [glob])  # Compiling it now gives its fault a line.
    return plain


def _path_from(folder: Path, written: str) -> Path:
    return Path(os.path.normpath(folder / os.path.expanduser(written.replace("\\", "/"))))


def _inside(root: Path, cwd: str) -> str:
    plain = posixpath.normpath(cwd.replace("\\", "/"))
    if posixpath.isabs(plain):
        plain = posixpath.relpath(Path(plain).resolve(), root)
    if plain.split("/")[0] == "..":
        raise CovergenError(f"`cwd` ({cwd}) is outside `root`.", "Set `root` to a folder above it.")
    return plain


def _template(template: str) -> str:
    for name in re.findall(r"\{([^{}]*)\}", template):
        if name not in PLACEHOLDERS:
            known = ", ".join(f"{{{known}}}" for known in PLACEHOLDERS)
            raise CovergenError(
                f"`spec_template` has the unknown part {{{name}}}.", f"Use {known}."
            )
    return template.replace("\\", "/")


def _spelt(kind: str, written: str, known: Collection[str]) -> str:
    """A plugin that is not installed here may bring the name, so only a near miss is an error."""
    if written in known:
        return written
    plain = unicodedata.normalize("NFKC", written).strip().lower()
    if plain in known:
        return plain
    if nearest := get_close_matches(plain, known, n=1, cutoff=0.8):
        raise CovergenError(f"There is no {kind} `{written}`.", f"Did you mean `{nearest[0]}`?")
    return written


def _generator(written: str, plugins: Plugins) -> str:
    return _spelt("generator", written, plugins.provided("generators"))


def _applied(
    block: B, checks: Mapping[str, Callable[[], Any]], values: ValueReader, place: Place
) -> B:
    """Each key that the user wrote gets the result of its check, or an error with its line."""
    changes = {}
    for key in (key for key in checks if key in block.model_fields_set):
        try:
            changes[key] = checks[key]()
        except CovergenError as error:
            raise values.error((*place, key), error.problem, error.fix) from None
    return block.model_copy(update=changes)
