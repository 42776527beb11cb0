"""The JSON Schema and the reference page of covergen.yaml, made from the settings' classes.

`python -m covergen_core.config.reference docs` brings both up to date.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from covergen_core.api import Runner
from covergen_core.config.schema import LOADED_ONLY, Config, block_name
from covergen_core.plugins import Plugins

Schema = dict[str, Any]

GENERATED = "<!-- The rest is generated: python -m covergen_core.config.reference docs -->\n"
_TEXT: Schema = {"type": "string"}
_COMMAND: Schema = {"type": ["array", "string"], "items": {"type": ["string", "number"]}}
_COMMANDS = ("command_prefix", "argv")
_WORDS = {
    "string": "text",
    "integer": "whole number",
    "boolean": "true or false",
    "object": "block",
}


def json_schema(runners: Sequence[Runner]) -> Schema:
    """What a user may write, with these runners installed."""
    schema = Config.model_json_schema()
    for block in (schema, *schema["$defs"].values()):
        block.pop("description", None)
        keys = block["properties"].items()
        block["properties"] = {k: _as_written(k, v) for k, v in keys if k not in LOADED_ONLY}
    repo = schema["$defs"]["RepoConfig"]["properties"]
    repo["runner"]["examples"] = [runner.name for runner in runners]
    repo["env"]["additionalProperties"] = {"type": ["string", "number", "boolean"]}
    for runner in runners:
        repo[block_name(runner.name)] = {
            "description": f"Options of the `{runner.name}` runner: {_coded(runner.options)}.",
            "type": "object",
            "properties": {key: _COMMAND if key == "command" else {} for key in runner.options},
            "additionalProperties": False,
        }
    draft = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": draft, **schema, "title": "covergen.yaml"}


def reference(schema: Schema) -> str:
    """A table of keys for the top level, and for each block."""
    sections = [("Top level", schema)]
    for key, value in schema["properties"].items():
        inner = value.get("items") or value.get("additionalProperties") or value
        if "$ref" in inner:
            title = f"`{key}`" if inner is value else f"An entry of `{key}`"
            sections.append((title, schema["$defs"][inner["$ref"].rpartition("/")[2]]))
    return "".join(f"\n## {title}\n\n{''.join(_rows(block))}" for title, block in sections)


def published(folder: Path, plugins: Plugins) -> dict[Path, str]:
    """What each of the two files in the docs' folder should hold."""
    ours = {plugin.name for plugin in plugins.loaded if plugin.origin.startswith("covergen ")}
    schema = json_schema([a.runner for name, a in plugins.adapters.items() if name in ours])
    page = folder / "configuration.md"
    written = page.read_text(encoding="utf-8").partition(GENERATED)[0]
    return {
        page: written + GENERATED + reference(schema),
        folder / "covergen.schema.json": json.dumps(schema, indent=2) + "\n",
    }


def _as_written(key: str, value: Schema) -> Schema:
    value = {name: part for name, part in value.items() if name not in ("title", "format")}
    if "$ref" in value:
        value.pop("default", None)
    elif key in _COMMANDS:
        value |= _COMMAND
    elif value.get("items") == _TEXT:
        value["type"] = ["array", "string"]
    elif value.get("items", {}).get("type") == "array":
        value |= {"type": ["array", "string"], "items": _COMMAND}
    return value


def _rows(block: Schema) -> Iterator[str]:
    yield "| Key | Type | Default | Meaning |\n|---|---|---|---|\n"
    for key, value in block["properties"].items():
        default = value.get("default")
        shown = default if isinstance(default, str) else json.dumps(default)
        cell = "" if default in (None, "", [], {}) else f"`{shown}`"
        cell = "required" if key in block.get("required", ()) else cell
        meaning = " ".join(value.get("description", "").split())
        yield f"| `{key}` | {_kind(key, value)} | {cell} | {meaning} |\n"


def _kind(key: str, value: Schema) -> str:
    value = value.get("anyOf", [value])[0]
    if "enum" in value:
        return _coded(value["enum"])
    if key in _COMMANDS:
        return "command"
    if "items" in value:
        return "list of commands" if value["items"] == _COMMAND else "list"
    kind: str = value.get("type", "object")
    return _WORDS.get(kind, kind)


def _coded(words: Sequence[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


if __name__ == "__main__":
    for file, text in published(Path(sys.argv[1]), Plugins()).items():
        file.write_text(text, encoding="utf-8")
