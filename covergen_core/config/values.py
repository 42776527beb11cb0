"""YAML nodes to plain values. The schema says what each should be, so `name: no` stays text."""

from __future__ import annotations

import logging
import shlex
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import yaml
from pydantic import BaseModel

from covergen_core.config.schema import Argv, Config, RepoConfig, user_fields
from covergen_core.config.yaml_file import ConfigError

log = logging.getLogger(__name__)

Place = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""
PluginBlocks = Callable[[type[BaseModel]], dict[str, dict[str, Any] | None]]
"""The further keys that plugins add to a block, each with the types of its own keys if known."""

_TAG = "tag:yaml.org,2002:"
_SHELL_ONLY = frozenset(["&&", "||", "|", ";", ">", ">>", "<", "2>&1"])


class ValueReader:
    """Reads one file, and remembers the line of every value."""

    def __init__(self, file: Path, plugin_blocks: PluginBlocks) -> None:
        self._file = file
        self._plugin_blocks = plugin_blocks
        self._lines: dict[Place, int] = {(): 1}

    def error(self, place: Place, problem: str, fix: str) -> ConfigError:
        while place not in self._lines:
            place = place[:-1]
        return ConfigError(self._file, self._lines[place], problem, fix)

    def read(self, node: yaml.Node, kind: Any, place: Place = ()) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if node.tag.removeprefix(_TAG) not in ("map", "seq", *_PLAIN_SCALARS):
            raise self.error(place, f"the tag {node.tag} means nothing here.", _NO_TAGS)
        if get_origin(kind) in (Union, UnionType):
            kind = next(option for option in get_args(kind) if option is not NoneType)
        if kind == Argv:
            return self._argv(node, place)
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            return self._block(node, _types_of(kind), place, kind)
        if get_origin(kind) is dict or (kind is Any and isinstance(node, yaml.MappingNode)):
            inner = get_args(kind)[1] if get_args(kind) else Any
            entries = self._entries(node, place).items()
            return {key: self.read(value, inner, (*place, key)) for key, value in entries}
        if get_origin(kind) is list or (kind is Any and isinstance(node, yaml.SequenceNode)):
            return self._list(node, get_args(kind)[0] if get_args(kind) else Any, place)
        return self._scalar(node, kind, place)

    def _block(
        self, node: yaml.Node, types: dict[str, Any], place: Place, model: type[BaseModel] | None
    ) -> dict[str, Any]:
        block = {}
        for key, value in self._entries(node, place).items():
            here = (*place, key)
            extra = self._plugin_blocks(model) if model and key not in types else {}
            if key == "explore" and model in (Config, RepoConfig):
                log.warning("%s", self.error(here, "`explore` is ignored.", "").problem)
            elif key not in types and key not in extra:
                raise self._unknown(here, [*types, *extra])
            elif _is_null(value) and here == ("generator",):  # Its default costs money.
                raise self.error(here, "`generator` is empty.", "Name one, such as probe.")
            elif _is_null(value):
                continue
            elif key in types:
                block[key] = self.read(value, types[key], here)
            elif (inner := extra[key]) is not None:
                block[key] = self._block(value, inner, here, None)
            else:
                block[key] = self.read(value, dict[str, Any], here)
        return block

    def _unknown(self, place: Place, known: list[str]) -> ConfigError:
        key = str(place[-1])
        where = f" in `{dotted(place[:-1])}`" if place[:-1] else ""
        plain = key.strip().lower().replace("-", "_")
        if home := _home_of(plain) if plain not in known else None:
            fix = f"It belongs {home}. "
        else:
            fix = ""
        if nearest := get_close_matches(plain, known, n=1, cutoff=0.6 if fix else 0):
            fix += f"The nearest known key is `{nearest[0]}`."
        return self.error(place, f"unknown key `{key[:80]}`{where}.", fix.strip() or "Remove it.")

    def _entries(self, node: yaml.Node, place: Place) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            raise self.error(
                place,
                f"{_called(place)} must be a block of keys, not {_described(node)}.",
                "Write each as `key: value`, with a space after the colon.",
            )
        inherited: dict[str, yaml.Node] = {}
        entries: dict[str, yaml.Node] = {}
        lines: dict[str, int] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise ConfigError(self._file, line, "a key must be a name.", "Quote the value.")
            if key.tag == f"{_TAG}merge":
                for parent in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    inherited = self._entries(parent, place) | inherited
            elif key.value in entries:
                problem = f"duplicate key `{key.value}`: line {lines[key.value]} has it too."
                raise ConfigError(self._file, line, problem, "Keep one of them.")
            else:
                entries[key.value], lines[key.value] = value, line
        self._lines |= {(*place, key): line for key, line in lines.items()}
        return inherited | entries

    def _list(self, node: yaml.Node, kind: Any, place: Place) -> list[Any]:
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        if kind == Argv and len(items) > 1 and any(map(_is_one_word, items)):
            raise self.error(
                place,
                f"{_called(place)} must be a list of commands, each itself a list.",
                "Write one command as [[program, argument]], and two as [[one], [other]].",
            )
        if kind is RepoConfig and not isinstance(node, yaml.SequenceNode):
            raise self.error(
                place,
                f"{_called(place)} must be a list, not {_described(node)}.",
                "Start each entry with `- name:`.",
            )
        return [self.read(item, kind, (*place, index)) for index, item in enumerate(items)]

    def _argv(self, node: yaml.Node, place: Place) -> list[str]:
        if not isinstance(node, yaml.ScalarNode):
            return self._list(node, str, place)
        try:
            words = shlex.split(self._scalar(node, str, place))
            if operator := next((word for word in words if word in _SHELL_ONLY), None):
                raise ValueError(f"{operator} needs a shell")
        except ValueError as error:
            raise self.error(
                place,
                f"{_called(place)} cannot be split into arguments: {error}.",
                'Write it as a list, such as [sh, -c, "one && other"].',
            ) from None
        return words

    def _scalar(self, node: yaml.Node, kind: Any, place: Place) -> Any:
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(
                place,
                f"{_called(place)} must be a single value, not {_described(node)}.",
                "Give one value, in quotes if it has braces, brackets or a colon.",
            )
        text: str = node.value
        if "\0" in text or (text[:1] in "“”‘’" and text[-1:] in tuple("“”‘’")):  # noqa: RUF001
            problem = f"{_called(place)} has curly quotes or a control character."
            raise self.error(place, problem, 'Use straight quotes (") and plain text.')
        tag = node.tag.removeprefix(_TAG)
        if kind in (str, Path):
            return text
        if get_origin(kind) is Literal:
            return next((one for one in get_args(kind) if str(one) == text.lower()), text)
        if kind is not Any or tag not in ("int", "float", "bool", "null"):
            return text  # pydantic reads numbers as people do, so 010 is ten.
        try:
            return yaml.constructor.SafeConstructor().construct_object(node)
        except (ValueError, LookupError):
            return text


_PLAIN_SCALARS = ("str", "int", "float", "bool", "null", "timestamp", "value")
_NO_TAGS = "Put a value that starts with ! in quotes. To leave files out, use `exclude`."


def dotted(place: Iterable[str | int]) -> str:
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)
    return "".join(parts).removeprefix(".")


def _called(place: Place) -> str:
    return f"`{dotted(place)}`" if place else "the file"


def _described(node: yaml.Node) -> str:
    if isinstance(node, yaml.ScalarNode):
        return f"the text {node.value[:60]!r}"
    return "a list" if isinstance(node, yaml.SequenceNode) else "a block"


def _is_null(node: yaml.Node) -> bool:
    return node.tag == f"{_TAG}null"


def _is_one_word(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and " " not in node.value


def _types_of(model: type[BaseModel]) -> dict[str, Any]:
    return {
        key: Annotated[list[str], "argv"] if "argv" in field.metadata else field.annotation
        for key, field in user_fields(model).items()
    }


def _home_of(key: str) -> str | None:
    """Where a key goes that is known, but stands in the wrong block."""
    homes = ["at the top level"] if key in user_fields(Config) else []
    homes += ["in an entry of `repos`"] if key in user_fields(RepoConfig) else []
    for name, kind in _types_of(Config).items():
        if isinstance(kind, type) and issubclass(kind, BaseModel) and key in user_fields(kind):
            homes.append(f"under `{name}`")
    return " or ".join(homes) or None
