"""Finds Node and the project's tools, and keeps them in sight of a sandbox."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from covergen_adapters.languages.advice import in_package
from covergen_adapters.languages.javascript.package import Package
from covergen_core.api import Check, Environment, Project, Shell

# Version managers keep their programs in the home folder, which a sandbox hides.
_MANAGER_HOMES = {
    "VOLTA_HOME": ".volta",
    "ASDF_DATA_DIR": ".asdf",
    "MISE_DATA_DIR": ".local/share/mise",
    "NODENV_ROOT": ".nodenv",
    "PNPM_HOME": ".local/share/pnpm",
    "COREPACK_HOME": ".cache/node/corepack",
}
_OFFLINE = {
    "NO_UPDATE_NOTIFIER": "1",
    "npm_config_update_notifier": "false",
    "npm_config_offline": "true",
    "npm_config_verify_deps_before_run": "false",
    "npm_config_manage_package_manager_versions": "false",
    "COREPACK_ENABLE_NETWORK": "0",
    "COREPACK_ENABLE_AUTO_PIN": "0",
    "YARN_ENABLE_NETWORK": "0",
}


def environment(project: Project, *programs: str, image: str = "node:22") -> Environment:
    """What Node, the package manager and any other `programs` on PATH need."""
    variables = dict(_OFFLINE)
    if project.foreign_toolchain:
        return Environment(variables=variables, image=image)
    package = Package.at(project.folder)
    found = [Path(p) for p in map(shutil.which, ("node", package.manager, *programs)) if p]
    readable = [folder for program in found for folder in _installation(program)]
    homes = _MANAGER_HOMES | ({"YARN_GLOBAL_FOLDER": ".yarn/berry"} if package.uses_pnp else {})
    for name, default in homes.items():
        if (home := Path(os.environ.get(name) or Path.home() / default)).is_dir():
            variables[name] = str(home)
            readable.append(home)
    above = (folder / "node_modules" for folder in project.root.parents)
    readable += [folder for folder in above if folder.is_dir()]
    return Environment(variables=variables, readable=tuple(dict.fromkeys(readable)), image=image)


def command_of(project: Project, package: str, program: str = "") -> list[str] | None:
    """The command, for the project's `cwd`, that starts a program of an installed package."""
    program = program or package
    here = Package.at(project.folder)
    installed = here.installed(package)
    if script := installed and installed.bin(program):
        inside = script.is_relative_to(project.root)
        return ["node", os.path.relpath(script, project.folder) if inside else str(script)]
    if here.uses_pnp and here.declares(package):
        return ["yarn", "run", "--binaries-only", program]
    return None


def node_check(shell: Shell) -> Check:
    done = shell.run(["node", "--version"])
    if done.ok:
        return Check("node", True, done.stdout.strip())
    return Check("node", False, done.output.strip(), "Install Node.js 20 or later, on PATH.")


def package_check(project: Project, name: str, version: str = "", *, oldest: int = 0) -> Check:
    """Whether `name` is installed. `version` is the one to ask for if it is not."""
    package = Package.at(project.folder)
    if installed := package.installed(name):
        if installed.major >= oldest:
            return Check(name, True, installed.version)
        fix = in_package(project, package.add_command(name, "latest"))
        return Check(name, False, f"{installed.version} is older than {oldest}", fix)
    if package.uses_pnp and package.declares(name):
        return Check(name, True, "through Yarn Plug'n'Play")
    fix = in_package(project, package.install_command(name, version))
    return Check(name, False, "not installed", fix, warning=project.foreign_toolchain)


def _installation(program: Path) -> list[Path]:
    """The folders of a program and its libraries. Never the home folder or its `.local`."""
    real = program.resolve().parent
    too_wide = (Path.home(), Path.home() / ".local", *Path.home().parents)
    prefix = real.parent if real.name == "bin" and real.parent not in too_wide else real
    return [folder for folder in (program.parent, prefix) if folder not in too_wide]
