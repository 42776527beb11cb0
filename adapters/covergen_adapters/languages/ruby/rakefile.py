"""What `rake test` runs, as far as the Rakefile says it in literals."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

from covergen_adapters.languages.ruby.nodes import arguments, method_name, parts, receiver
from covergen_adapters.languages.ruby.toolchain import read
from covergen_core.api import Document, Node, Project, Tools, ancestors, descendants

USUAL_PATTERNS = ("{test,tests,spec}/**/{*_test,test_*,*_spec,spec_*}.rb",)
_DEFAULTS = {
    "Rake::TestTask": (["lib"], ["test/test*.rb"]),
    "Minitest::TestTask": (["lib", "test", "."], ["test/**/test_*.rb", "test/**/*_test.rb"]),
}
_LISTS = {"libs": "libs", "ruby_opts": "ruby_flags", "options": "flags", "extra_args": "flags"}
_FILES = ("pattern", "test_files", "test_globs")
_GLOBBING = ("FileList", "Rake::FileList", "Dir")
_SAME_FILES = ("sort", "to_a", "uniq", "flatten", "shuffle", "freeze")


@dataclass
class TestTask:
    """Paths are relative to the project's `cwd`."""

    libs: list[str] = field(default_factory=lambda: ["lib", "test", "spec", "."])
    patterns: list[str] = field(default_factory=lambda: [*USUAL_PATTERNS])
    excluded: list[str] = field(default_factory=list)
    ruby_flags: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    needs_rake: bool = False
    """Whether the Rakefile works the task out in code, so that only rake can run it."""


class _Computed(Exception):
    """A value that only running the Rakefile would give."""


def rake_test(project: Project, tools: Tools) -> TestTask:
    """The usual folders and patterns, where the project has no such task."""
    text = read(project.folder / "Rakefile") or read(project.folder / "Rakefile.rb")
    document = tools.parse("Rakefile.rb", text)
    calls = [node for node in descendants(document.root) if node.type == "call"]
    tasks = [call for call in calls if _class_of(document, call) in _DEFAULTS]
    plain = [call for call in calls if method_name(document, call) == "task"]
    by_hand = any(_name(document, call) == "test" and _does_work(call) for call in plain)
    named = [call for call in tasks if _name(document, call) == "test"]
    if by_hand and not named:
        return TestTask(needs_rake=True)
    chosen = named or tasks
    if not chosen:
        return TestTask()
    try:
        task = _read(document, chosen[0])
    except _Computed:
        return TestTask(needs_rake=bool(named))
    task.env = dict(_variables(document))
    return task


def _class_of(document: Document, call: Node) -> str:
    is_made = method_name(document, call) in ("new", "create")
    return document.text_of(receiver(call)).removeprefix("::") if is_made else ""


def _name(document: Document, call: Node) -> str:
    if any(method_name(document, outer) == "namespace" for outer in ancestors(call)):
        return ""
    first = next(iter(arguments(call)), None)
    if first is not None and first.type == "pair":
        first = first.child_by_field_name("key")
    return document.text_of(first).strip(":'\"") if first else "test"


def _does_work(task: Node) -> bool:
    has_prerequisites = any(argument.type == "pair" for argument in arguments(task))
    return has_prerequisites or task.child_by_field_name("block") is not None


def _read(document: Document, call: Node) -> TestTask:
    libs, usual = _DEFAULTS[_class_of(document, call)]
    task = TestTask(libs=[*libs], patterns=[])
    files: dict[str, list[str]] = {"test_globs": [*usual]}
    warns = True
    block = call.child_by_field_name("block")
    for statement in parts(block.child_by_field_name("body") if block else None):
        setting, values, replaces = _setting(document, statement)
        if setting == "warning":
            warns = document.text_of(values[0]) != "false"
        elif setting in _FILES or setting in _LISTS:
            strings = [each for value in values for each in _strings(document, value, task)]
            if setting in _FILES:
                if setting != "test_globs":
                    files.pop("test_globs", None)
                files[setting] = [*([] if replaces else files.get(setting, [])), *strings]
            else:
                words = strings if setting == "libs" else shlex.split(" ".join(strings))
                known = [] if replaces else getattr(task, _LISTS[setting])
                setattr(task, _LISTS[setting], [*known, *words])
        elif setting in ("test_prelude", "framework"):
            raise _Computed
        elif not setting and any(
            method_name(document, node) in (*_FILES, "libs") for node in descendants(statement)
        ):
            raise _Computed  # It is set under a condition, or in a loop.
    task.patterns = [posixpath.normpath(each) for globs in files.values() for each in globs]
    task.ruby_flags[:0] = ["-w"] * warns
    return task


def _setting(document: Document, statement: Node) -> tuple[str, list[Node], bool]:
    """The attribute that a statement sets, the values, and whether they replace earlier ones."""
    values: list[Node] = []
    node: Node | None = statement
    while node is not None:
        operator = document.text_of(node.child_by_field_name("operator"))
        if node.type == "assignment" or operator in ("<<", "+="):
            values[:0] = parts(node)[1:]
            node = parts(node)[0]
        elif method_name(document, node) in ("push", "unshift", "concat", "append", "prepend"):
            values[:0] = arguments(node)
            node = receiver(node)
        else:
            name = method_name(document, node) if values else ""
            return name, values, statement.type == "assignment"
    return "", [], False


def _strings(document: Document, node: Node, task: TestTask) -> list[str]:
    """The strings that an expression stands for. Those that it takes away go to `task.excluded`."""

    def of(nodes: list[Node]) -> list[str]:
        return [each for inner in nodes for each in _strings(document, inner, task)]

    inner, name = parts(node), method_name(document, node)
    operator = document.text_of(node.child_by_field_name("operator"))
    if node.type in ("string", "bare_string") and all(p.type == "string_content" for p in inner):
        return ["".join(map(document.text_of, inner))]
    if node.type in ("array", "string_array", "parenthesized_statements", "splat_argument"):
        return of(inner)
    if node.type == "binary" and operator in ("+", "|") and inner[0].type != "string":
        return of(inner)
    if node.type == "binary" and operator == "-":
        task.excluded += of(inner[1:])
        return of(inner[:1])
    if node.type == "element_reference" and document.text_of(inner[0]) in _GLOBBING:
        return of(inner[1:])
    if name and node.child_by_field_name("block") is None:
        if name in ("glob", "new") and document.text_of(receiver(node)) in _GLOBBING:
            return of(arguments(node))
        if name == "exclude":
            task.excluded += of(arguments(node))
        if name in (*_SAME_FILES, "exclude"):
            return of(inner[:1])
    raise _Computed


def _variables(document: Document) -> Iterator[tuple[str, str]]:
    """The Rakefile's own `ENV["NAME"] = "value"` lines, which its tasks inherit."""
    query = """(program (assignment
      left: (element_reference object: (constant) @_env (string . (string_content) @name .))
      right: (string . (string_content) @value .)) (#eq? @_env "ENV"))"""
    for match in document.matches(query):
        yield document.text_of(match["name"]), document.text_of(match["value"])
