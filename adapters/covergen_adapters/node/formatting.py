"""Formats a spec with the project's own Biome or Prettier."""

from __future__ import annotations

from covergen_adapters.languages.javascript.package import Package
from covergen_adapters.node.toolchain import command_of
from covergen_core.api import Workspace


def formatted(workspace: Workspace, spec: str, text: str) -> str | None:
    """None if the project has no formatter, or if it fails."""
    project = workspace.project
    package = Package.at(project.folder)
    path = project.from_cwd(spec)
    if package.find("biome.json", "biome.jsonc") and (
        biome := command_of(project, "@biomejs/biome", "biome")
    ):
        # `check` also sorts the imports, but fails on whatever it cannot mend.
        for action in (("check", "--write", "--linter-enabled=false"), ("format",)):
            done = workspace.run([*biome, *action, f"--stdin-file-path={path}"], stdin=text)
            if done.ok and done.stdout.strip():
                return done.stdout
    if _wants_prettier(package) and (prettier := command_of(project, "prettier")):
        done = workspace.run([*prettier, f"--stdin-filepath={path}"], stdin=text)
        if done.ok and done.stdout.strip():
            return done.stdout
    return None


def _wants_prettier(package: Package) -> bool:
    """Being installed is not enough: other tools bring it along."""
    return bool(package.find(".prettierrc*", "prettier.config.*")) or any(
        above.declares("prettier") or "prettier" in above.manifest
        for above in map(Package.at, package.upwards())
    )
