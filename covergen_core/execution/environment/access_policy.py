"""Works out, from a repo's settings, what its commands must be able to reach, and what not."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from covergen_core.api import Environment, Project
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.execution.environment import host
from covergen_core.execution.environment.secrets import is_secret_file
from covergen_core.execution.workspace.file_tree import Tree


def is_foreign(repo: RepoConfig, config: Config) -> bool:
    """Whether commands will run in a container: the value for `Project.foreign_toolchain`."""
    if repo.workspace == "in-place":
        return repo.container_root is not None
    return config.sandbox == "docker" or (config.sandbox == "auto" and bool(config.docker.image))


def has_stock_image(repo: RepoConfig, config: Config) -> bool:
    """The value for `Project.stock_image`."""
    return config.sandbox == "docker" and not (config.docker.image or repo.container_root)


def uses_services(repo: RepoConfig) -> bool:
    """The value for `Project.uses_services`."""
    return repo.network or bool(repo.allow_sockets) or repo.workspace == "in-place"


def sockets(repo: RepoConfig, config: Config) -> tuple[Path, ...]:
    names = map(os.path.expanduser, repo.allow_sockets)
    return tuple(Path(os.path.abspath(config.folder / name)) for name in names)


def secrets(tree: Tree, repo: RepoConfig, config: Config) -> tuple[Path, ...]:
    found = [tree.root / path for path in tree.left_out if is_secret_file(os.path.basename(path))]
    found += config.folder.glob(".env*")
    if repo.env_file:
        found.append(config.folder / repo.env_file)
    return tuple(file.absolute() for file in found)


def readable(
    project: Project,
    tree: Tree,
    repo: RepoConfig,
    environment: Environment,
    variables: Mapping[str, str],
) -> tuple[Path, ...]:
    """What commands on this machine need from outside the tree."""
    links = (Path(os.path.realpath(tree.root / p)) for p in (*tree.links, *tree.dependencies))
    commands = [repo.command_prefix, *repo.validate_commands, *repo.setup, *repo.teardown]
    commands += [project.options.get("command") or [], *(v.split(":") for v in repo.env.values())]
    return (
        *environment.readable,
        *host.tool_folders(variables),
        *host.named_by(commands),
        *(path for path in links if not is_secret_file(path.name)),
    )


def with_tools(tree: Tree, variables: Mapping[str, str]) -> Tree:
    """Count as installed the git-ignored folders of programs that are on PATH, such as ./bin."""
    folders = map(Path, variables.get("PATH", "").split(os.pathsep))
    within = {f.relative_to(tree.root).as_posix() for f in folders if f.is_relative_to(tree.root)}
    tools = [
        path
        for path in sorted(within - {"."})
        if (tree.root / path).is_dir()
        and not any(f"{path}/".startswith(f"{other}/") for other in tree.dependencies)
        and not any(other.startswith(f"{path}/") for other in (*tree.files, *tree.dependencies))
    ]
    if not tools:
        return tree

    def outside_tools(paths: tuple[str, ...]) -> Iterator[str]:
        return (p for p in paths if not any(f"{p}/".startswith(f"{tool}/") for tool in tools))

    return replace(
        tree,
        dependencies=(*tree.dependencies, *tools),
        folders=tuple(outside_tools(tree.folders)),
        left_out=tuple(outside_tools(tree.left_out)),
    )


def into_copy(variables: Mapping[str, str], original: Path, copy: Path) -> dict[str, str]:
    """Point paths at the copy, or they would load the original. What it lacks stays as it is."""
    pattern = re.compile(rf"(?<![\w.-]){re.escape(str(original))}(?![\w.-])([^:]*)")

    def moved(found: re.Match[str]) -> str:
        inside = f"{copy}{found[1]}"
        return found[0] if os.path.exists(found[0]) and not os.path.exists(inside) else inside

    return {name: pattern.sub(moved, value) for name, value in variables.items()}
