"""The lint, format and type checks that a JavaScript package has, as `validate` commands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from covergen_adapters.languages.javascript.package import Package, read_json
from covergen_adapters.node.evidence import reached

Argv = tuple[str, ...]

_CHECK_SCRIPTS = (
    ("typecheck", "type-check", "check-types", "check:types", "test:types", "lint:types", "tsc"),
    ("lint", "test:lint", "test:eslint", "eslint"),
    ("format:check", "check:format", "prettier:check", "fmt:check", "lint:format"),
)
_CHANGES_FILES = re.compile(r"--(fix|write|apply|watch)\b")
_LEAVES_THE_PACKAGE = re.compile(
    r"\b(nx|turbo|lerna)\b"
    r"|\b(pnpm|npm|yarn)\b.* (-r|--recursive|--filter|-ws|--workspaces|workspaces)\b"
)
# Each tool that takes files: its package, the globs of its settings, and its arguments.
_TOOLS = {
    "eslint": ("eslint", ("eslint.config.*", ".eslintrc*"), ()),
    "biome": (
        "@biomejs/biome",
        ("biome.json", "biome.jsonc"),
        ("check", "--no-errors-on-unmatched"),
    ),
    "prettier": ("prettier", (".prettierrc*", "prettier.config.*"), ("--check",)),
}
_PLAIN_OPTION = re.compile(r"--(ext|cache|check|max-warnings|error-on-warnings|format)\b")
_CODE = re.compile(r"\b[cm]?[jt]sx?\b|\*\.\*|\[[jt]{2}\]s| \.( |$)")
_SPECS = ("*.test.*", "*.spec.*")
_TYPE_CHECKER = re.compile(r"\b(tsc|tsgo|svelte-check)\b")


def validators(package: Package) -> tuple[Argv, ...]:
    """A script is the project's own word on a check, so it is used where it stays in bounds."""
    scripts = list(filter(None, (_script(package, names) for names in _CHECK_SCRIPTS)))
    covered = " ".join(reached(package, (package.scripts[name] for name in scripts)))
    found: list[Argv] = [(package.manager, "run", name) for name in scripts]
    if not _TYPE_CHECKER.search(covered):
        found += _tsc(package)
    for tool, (_, _, arguments) in _TOOLS.items():
        if tool not in covered.split() and _uses(package, tool) and _is_for_code(package, tool):
            strict = _strictness(package, tool)
            found.append((*_executor(package), tool, *arguments, *strict, "{files}"))
    return tuple(found)


def _is_for_code(package: Package, tool: str) -> bool:
    """False where the scripts give it only other kinds of file, as in `"**/*.{md,css}"`."""
    runs = [each for each in reached(package, package.scripts.values()) if tool in each.split()]
    return not runs or any(
        "*." not in run or _CODE.search(run) or _folders(package, run) for run in runs
    )


def _strictness(package: Package, tool: str) -> Argv:
    """The options by which the project's scripts fail on a mere warning."""
    checks = (package.scripts.get(name, "") for names in _CHECK_SCRIPTS for name in names)
    scripts = " ".join(reached(package, checks))
    if tool == "eslint" and re.search(r"--max-warnings[= ]0\b", scripts):
        return "--max-warnings=0", *["--no-warn-ignored"] * bool(package.find("eslint.config.*"))
    return ("--error-on-warnings",) * (tool == "biome" and "--error-on-warnings" in scripts)


def _script(package: Package, names: tuple[str, ...]) -> str | None:
    for name in (name for name in names if name in package.scripts):
        commands = reached(package, [package.scripts[name]])
        unfit = (_CHANGES_FILES.search(c) or _LEAVES_THE_PACKAGE.search(c) for c in commands)
        by_file = any(_walks_all(package, c) for c in commands) or all(
            _is_plain_run(package, c) for c in commands
        )
        if commands and not any(unfit) and not by_file:
            return name
    return None


def _walks_all(package: Package, command: str) -> bool:
    """`eslint .` also reads a virtual environment or another language's build in the folder."""
    words = command.split()
    tools = (tool for tool in _TOOLS if tool in words)
    return bool({".", "./"} & set(words)) and any(_uses(package, tool) for tool in tools)


def _is_plain_run(package: Package, command: str) -> bool:
    """Whether the tool would judge a spec the same way if given that file alone, which is quick."""
    tool, *words = command.split()
    if tool not in _TOOLS or not _uses(package, tool) or words[:1] in (["lint"], ["format"]):
        return False
    folders = _folders(package, command.replace("/", " ").replace("{", " ").replace(",", " "))
    kinds = {spec.suffix[1:] for each in folders for glob in _SPECS for spec in each.rglob(glob)}
    takes_specs = kinds.intersection(re.findall(r"\w+", command)) if "*." in command else kinds
    return bool(takes_specs) and all(_PLAIN_OPTION.match(w) for w in words if w[0] == "-")


def _folders(package: Package, command: str) -> list[Path]:
    named = (package.folder / word.rstrip("}") for word in command.split()[1:] if len(word) < 99)
    return [each for each in named if each.is_dir()]


def _uses(package: Package, tool: str) -> bool:
    name, settings, _ = _TOOLS[tool]
    above = [Package.at(folder) for folder in package.upwards()]
    keyed = any(key in each.manifest for each in above for key in (tool, f"{tool}Config"))
    return any(each.declares(name) for each in above) and bool(keyed or package.find(*settings))


def _tsc(package: Package) -> Iterator[Argv]:
    above = [Package.at(folder) for folder in package.upwards()]
    # Plain tsc cannot follow an import of a .vue or .svelte file.
    if package.declares("vue") or package.declares("svelte"):
        return
    for name in ("tsconfig.spec.json", "tsconfig.test.json", "tsconfig.json"):
        settings = read_json(package.folder / name)
        has_inputs = settings.get("files") != [] or settings.get("include")
        projects = [name] if settings and has_inputs else _referenced(package, settings)
        if projects and any(each.declares("typescript") for each in above):
            yield from ((*_executor(package), "tsc", "--noEmit", "--project", p) for p in projects)
            return


def _referenced(package: Package, settings: Mapping[str, Any]) -> list[str]:
    """The parts of a tsconfig that only lists others, less one that holds just tools' settings."""
    names = (str(each.get("path")).removeprefix("./") for each in settings.get("references", ()))
    return [
        name
        for name in names
        if "/" not in name and (part := read_json(package.folder / name))
        if not all(".config." in glob for glob in part.get("include", [""]))
    ]


def _executor(package: Package) -> Argv:
    return ("yarn", "run", "--top-level") if package.uses_pnp else ("npx", "--no-install")
