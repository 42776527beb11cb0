"""The settings that a config file exports, read from its syntax tree: it is never run."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from covergen_adapters.languages.javascript.nodes import unescape

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = (Path(__file__).parent / "config_files.scm").read_text(encoding="utf-8")
_PASSED_THROUGH = frozenset(
    {
        "as_expression",
        "await_expression",
        "non_null_expression",
        "parenthesized_expression",
        "return_statement",
        "satisfies_expression",
        "spread_element",
    }
)


def config_text(file: Path | None) -> str:
    """Empty where there is no such file. JSON becomes a module that exports it."""
    if not (file and file.is_file()):
        return ""
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    return f"export default {text}" if file.suffix == ".json" else text


def exported(text: str) -> dict[str, Any]:
    """Strings, lists and tables. None stands for any other value, and for what takes a run."""
    return table(_module(text).exported)


def imported(text: str) -> list[str]:
    return _module(text).imported


def table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> tuple[str, ...]:
    """The strings in `"a"` or `["a", "b"]`."""
    return tuple(s for s in (value if isinstance(value, list) else [value]) if isinstance(s, str))


@lru_cache(maxsize=64)
def _module(text: str) -> _Module:
    return _Module(text)


class _Module:
    def __init__(self, text: str) -> None:
        import tree_sitter
        import tree_sitter_typescript

        grammar = tree_sitter.Language(tree_sitter_typescript.language_typescript())
        root = tree_sitter.Parser(grammar).parse(text.encode("utf-8", "replace")).root_node
        cursor = tree_sitter.QueryCursor(tree_sitter.Query(grammar, _QUERY))
        found = [{k: nodes[0] for k, nodes in match.items()} for _, match in cursor.matches(root)]
        self._unread = {_text(m["name"]): m["value"] for m in found if "name" in m}
        self._variables: dict[str, Any] = {}
        self.exported = _merged([self._value(m["export"]) for m in found if "export" in m])
        self.imported = [self._value(m["import"]) for m in found if "import" in m]

    def _value(self, node: Node | None) -> Any:
        if node is None:
            return None
        parts = [child for child in node.named_children if child.type != "comment"]
        field = node.child_by_field_name
        match node.type:
            case "string" | "template_string":
                is_plain = all(part.type != "template_substitution" for part in parts)
                return unescape(_text(node)[1:-1]) if is_plain else None
            case "regex":
                return _text(field("pattern"))
            case "array":
                values = map(self._value, parts)
                return [x for each in values for x in (each if isinstance(each, list) else [each])]
            case "object":
                return {k: v for part in parts for k, v in table(self._value(part)).items()}
            case "pair":
                return {_text(field("key")).strip("'\""): self._value(field("value"))}
            case "shorthand_property_identifier":
                return {_text(node): self._variable(_text(node))}
            case "identifier":
                return self._variable(_text(node))
            case "member_expression":
                return table(self._value(field("object"))).get(_text(field("property")))
            case "call_expression":  # `defineConfig(x)`, `mergeConfig(x, y)`, or a local function.
                given = [self._value(field("function")), self._value(field("arguments"))]
                return _merged(given)
            case "arguments":
                return _merged([self._value(part) for part in parts])
            case "arrow_function" | "function_expression" | "function_declaration":
                return self._value(field("body"))
            case "statement_block":
                return self._value(parts[-1]) if parts else None
        return self._value(parts[0]) if parts and node.type in _PASSED_THROUGH else None

    def _variable(self, name: str) -> Any:
        if name in self._unread:  # Taking it out first ends a definition that refers to itself.
            self._variables[name] = self._value(self._unread.pop(name))
        return self._variables.get(name)


def _merged(values: list[Any]) -> Any:
    """As vite's `mergeConfig` does it: tables are joined at every depth, and lists too."""
    result = None
    for value in values:
        if isinstance(value, dict):
            old = table(result)
            result = old | {key: _joined(old.get(key), new) for key, new in value.items()}
    return result


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, list) and isinstance(new, list):
        return old + new
    return _merged([old, new]) if isinstance(new, dict) else new


def _text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""
