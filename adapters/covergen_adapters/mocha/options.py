"""Mocha's options as the project sets them: on the command line, in `.mocharc`, in package.json."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from covergen_adapters.node.api import Launch, launch_of, read_json
from covergen_core.api import Document, Node, Project, Tools, descendants

Options = Mapping[str, Sequence[str]]

_CONFIGS = tuple(f".mocharc.{end}" for end in ("cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"))
_ALIASES = {"-r": "require", "--exclude": "ignore", "exclude": "ignore", "-n": "node-option"}
_TAKES_VALUE = re.compile(
    r"-[rgfROtsujnp]|--(config|package|extension|file|ignore|exclude|require|f?grep|spec|ui|slow"
    r"|reporter(-options?)?|timeouts?|retries|jobs|globals?|node-option|watch-(files|ignore)"
    r"|import|(experimental-)?loader|conditions|project)"
)


def mocha_launch(project: Project) -> Launch:
    """ts-mocha is a wrapper that registers ts-node, and takes mocha's arguments."""
    wrapped = launch_of(project, "ts-mocha")
    return wrapped if wrapped.args else launch_of(project, "mocha")


def options_of(project: Project, tools: Tools) -> Options:
    """Each option's values from every place, as mocha joins them. `spec` has the plain words."""
    given = parsed_flags(mocha_launch(project).args)
    joined = defaultdict(list, given)
    manifest = project.folder / next(iter(given.get("package", ())), "package.json")
    tables = [] if "no-package" in given else [read_json(manifest).get("mocha")]
    if file := None if "no-config" in given else _config_file(project, given):
        tables.insert(0, _read_config(file, tools))
    for table in tables:
        for key, value in table.items() if isinstance(table, dict) else ():
            values = value if isinstance(value, list) else [value]
            joined[_ALIASES.get(key, str(key))] += [str(each) for each in values if each]
    return joined


def parsed_flags(args: Sequence[str]) -> dict[str, list[str]]:
    found: defaultdict[str, list[str]] = defaultdict(list)
    words = iter(args)
    for word in words:
        flag, has_value, value = word.partition("=")
        if not word.startswith("-"):
            found["spec"].append(word)
            continue
        if not has_value:
            value = next(words, "") if _TAKES_VALUE.fullmatch(flag) else "true"
        found[_ALIASES.get(flag, flag.lstrip("-"))] += [] if value == "false" else [value]
    return dict(found)


def _config_file(project: Project, given: Options) -> Path | None:
    if named := given.get("config"):
        return project.folder / named[-1]
    folders = (
        f for f in (project.folder, *project.folder.parents) if f.is_relative_to(project.root)
    )
    return next((f / name for f in folders for name in _CONFIGS if (f / name).is_file()), None)


def _read_config(file: Path, tools: Tools) -> Any:
    """One that cannot be read is for mocha to report."""
    if file.suffix in (".js", ".cjs", ".mjs") and file.is_file():
        return dict(_literal_pairs(tools.parse(file.name, file.read_bytes())))
    if file.suffix in (".yaml", ".yml"):
        try:
            return yaml.safe_load(file.read_bytes())
        except (OSError, yaml.YAMLError):
            return None
    return read_json(file)


def _literal_pairs(script: Document) -> Iterator[tuple[str, list[str]]]:
    """The script cannot be run here, so only `key: "text"`, lists of such and `true` are seen."""

    def text_of(node: Node | None) -> str:
        return script.text_of(node).strip("'\"`")

    for pair in (node for node in descendants(script.root) if node.type == "pair"):
        if value := pair.child_by_field_name("value"):
            items = value.named_children if value.type == "array" else [value]
            plain = (item for item in items if item.type in ("string", "template_string", "true"))
            yield text_of(pair.child_by_field_name("key")), [*map(text_of, plain)]
