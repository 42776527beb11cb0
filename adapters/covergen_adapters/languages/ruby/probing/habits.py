"""Which of minitest's styles a new case takes: its spec's, or else that of the nearest specs."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal

from covergen_adapters.languages.ruby.cases import case_nodes, is_group
from covergen_adapters.languages.ruby.nodes import SCOPES, arguments, method_name
from covergen_adapters.languages.ruby.probing.styles import MinitestStyle
from covergen_core.api import Document, Node, Project, ancestors, descendants

_FILES_READ = 12
_Kind = Literal["def", "test", "it"]
_Habit = tuple[_Kind, tuple[str, ...], str, bool]
"""A spec's kind of case, its modules and superclass, and whether it checks with `must_`."""


def minitest_style(
    project: Project, spec: str, owner: str, parsed: Callable[[str], Document]
) -> MinitestStyle:
    if spec in project.files and (found := case_nodes(parsed(spec))):
        document, case = parsed(spec), found[0][1]
        openings = [_opening(document, node) for node in _around(document, case)]
        if openings:
            kind = _kind(document, case)
            return MinitestStyle(cases=kind, openings=openings, expectations=_expects(document))
    habits = Counter(_habits(project, spec, parsed))
    usual: _Habit = ("def", (), "Minitest::Test", False)
    if (project.folder / "config/application.rb").is_file():
        usual = ("test", (), "ActiveSupport::TestCase", False)
    kind, modules, parent, expectations = next(iter(habits.most_common(1)), (usual, 0))[0]
    stem = posixpath.basename(spec).removesuffix(".rb")
    name = owner.replace("::", "") if owner != "Object" else ""
    name = name or stem.removeprefix("test_").removesuffix("_test").title().replace("_", "")
    name = f"Test{name}" if stem.startswith("test_") else f"{name}Test"
    opening = f"class {name} < {parent}" if parent else f"describe {owner} do"
    openings = [*modules, opening]
    return MinitestStyle(cases=kind, openings=openings, expectations=expectations)


def _habits(project: Project, spec: str, parsed: Callable[[str], Document]) -> Iterator[_Habit]:
    top = project.from_root(project.from_cwd(spec).split("/")[0])
    others = [path for path in project.files if path.startswith(f"{top}/") and path.endswith(".rb")]
    beside = [path for path in others if posixpath.dirname(path) == posixpath.dirname(spec)]
    for path in islice(beside if len(beside) > 1 else others, _FILES_READ):
        document = parsed(path)
        for _, case in case_nodes(document)[:1]:
            around = _around(document, case)
            if not around or around[-1].type == "module":
                continue
            parent = document.text_of(around[-1].child_by_field_name("superclass")).lstrip("< ")
            own = {document.text_of(m["it"]) for m in document.matches("(class name: (_) @it)")}
            if parent in own or parent.endswith(("IntegrationTest", "SystemTestCase")):
                continue
            # A superclass that is not minitest's or Rails's may be named from inside a module.
            is_global = not parent or parent.lower().startswith(("minitest", "acti", "::"))
            modules = () if is_global else tuple(_opening(document, n) for n in around[:-1])
            yield _kind(document, case), modules, parent, _expects(document)


def _around(document: Document, case: Node) -> list[Node]:
    """The modules around a case, and then its class or else its outermost group."""
    outer = [*ancestors(case)][::-1]
    scopes = [node for node in outer if node.type in SCOPES]
    groups = [node for node in outer if is_group(document, node)]
    return scopes if scopes and scopes[-1].type == "class" else [*scopes, *groups[:1]]


def _opening(document: Document, node: Node) -> str:
    if node.type not in SCOPES:
        return f"describe {', '.join(map(document.text_of, arguments(node)))} do"
    name, parent = (document.text_of(node.child_by_field_name(f)) for f in ("name", "superclass"))
    return f"{node.type} {name} {parent}".strip()


def _kind(document: Document, case: Node) -> _Kind:
    name = method_name(document, case)
    return "it" if name in ("it", "specify") else "test" if name == "test" else "def"


def _expects(document: Document) -> bool:
    names = [method_name(document, node) for node in descendants(document.root)]
    musts = sum(name.startswith(("must_", "wont_")) for name in names)
    return musts > sum(name.startswith(("assert", "refute")) for name in names)
