"""What scripts and configs rely on, one promise a line. It describes the installed covergen."""

import json
from typing import get_args

import click

from covergen_core.cli.main import cli
from covergen_core.config.reference import json_schema
from covergen_core.gate.model import STATUSES, MutantOutcome
from covergen_core.plugins import Plugins
from covergen_core.report.audit_model import AuditVerdict
from support.projects import covergen, write

JSON_COMMANDS = {
    "init": "init --config other.yaml --dry-run",
    "preflight": "preflight --deep",
    "gaps": "gaps",
    "baseline": "baseline",
    "gate": "gate tests/test_postage.py",
    "run": "run",
    "sweep": "sweep --shard 1/2",
    "audit": "audit",
    "matrix": "matrix --runner pytest --only detection",
    "plugins": "plugins",
    "new-adapter": "new-adapter toy --dir ../toy",
}
_POSTAGE = "from shop import postage\n\n\ndef test_postage():\n    assert postage(3) == 6\n"


def command_line():
    context = click.Context(cli)
    commands = {name: cli.get_command(context, name) for name in cli.list_commands(context)}
    for name, command in {"covergen": cli, **commands}.items():
        yield name
        for parameter in command.params:
            is_option = isinstance(parameter, click.Option)
            for flag in (*parameter.opts, *parameter.secondary_opts) if is_option else ["ARGUMENT"]:
                yield from _uses(f"{name} {flag}", parameter)


def _uses(words, parameter):
    yield f"{words} is a switch" if getattr(parameter, "is_flag", False) else f"{words} has a value"
    if not parameter.required:
        yield f"{words} is optional"
    if parameter.multiple or parameter.nargs == -1:
        yield f"{words} may repeat"
    for choice in getattr(parameter.type, "choices", ()):
        yield f"{words} may be {choice}"


def config_keys():
    plugins = Plugins()
    ours = {plugin.name for plugin in plugins.loaded if plugin.origin.startswith("covergen ")}
    runners = [adapter.runner for name, adapter in plugins.adapters.items() if name in ours]
    yield from (f"repos[].runner may be {runner.name}" for runner in runners)
    schema = json_schema(runners)
    for key, block in schema["properties"].items():
        yield from _keys(key, block, schema["$defs"])


def _keys(path, schema, definitions):
    yield path
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if "type" in schema:
        kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        yield from (f"{path}: {kind}" for kind in kinds)
    yield from (f"{path} may be {value}" for value in schema.get("enum", ()))
    inner = [(f".{key}", block) for key, block in schema.get("properties", {}).items()]
    inner += [("", block) for block in schema.get("anyOf", ())]
    inner += [("[]", schema.get("items")), (".*", schema.get("additionalProperties"))]
    for suffix, block in inner:
        if isinstance(block, dict):
            yield from _keys(path + suffix, block, definitions)


def statuses():
    yield from (f"candidate {status}" for status in STATUSES)
    yield from (f"mutant {outcome}" for outcome in get_args(MutantOutcome))
    yield from (f"audit {verdict}" for verdict in get_args(AuditVerdict))


def json_fields(command, root):
    """Runs the command, in `root`, which must be the current folder."""
    if command == "gate":
        write(root, {"tests/test_postage.py": _POSTAGE})
    outcome = covergen(*JSON_COMMANDS[command].split(), "--json")
    assert outcome.out, outcome.err
    yield f"exit {outcome.code}"
    yield from fields_of(json.loads(outcome.out))


def fields_of(value, path="$"):
    """A field that is null promises only to be there."""
    yield path
    if isinstance(value, dict):
        # A shard's journals are for `merge` alone, which has its own test.
        for key in value.keys() - {"journals"}:
            yield from fields_of(value[key], f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from fields_of(item, f"{path}[]")
    elif value is not None:
        yield f"{path}: {({str: 'string', bool: 'boolean'}).get(type(value), 'number')}"


DECLARED = {"command-line": command_line, "config-keys": config_keys, "statuses": statuses}
