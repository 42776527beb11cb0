"""PHP, with PHPUnit's way of writing cases. The rest of it is in `queries/`."""

from pathlib import Path

from covergen_core.api import Document, Edit, Node, XUnitLanguage, descendants
from covergen_phpunit.operators import OPERATORS


class Php(XUnitLanguage):
    name = "php"
    extensions = (".php",)
    queries = Path(__file__).with_name("queries")
    operators = OPERATORS
    row_suffix = r" with data set .*"
    crash = r"throw new \Error('reached')"

    def grammar(self, path: str) -> object:
        import tree_sitter_php

        return tree_sitter_php.language_php()

    def merge(self, spec: Document, candidate: Document) -> str:
        """PHP refuses a name that is imported twice, as by `use A\\{B, C}` and `use A\\B`."""
        known = {name for node in self.imports(spec) for name in _used(spec, node)}
        repeats = (
            Edit(node.start_byte, node.end_byte, "")
            for node in self.imports(candidate)
            if (names := _used(candidate, node)) and names <= known
        )
        return super().merge(spec, candidate.reparse(candidate.edited(repeats)))


def _used(document: Document, statement: Node) -> set[str]:
    """What a `use` statement imports, each name in full."""
    group = [document.text_of(n) for n in statement.children if n.type == "namespace_name"]
    clauses = (n for n in descendants(statement) if n.type == "namespace_use_clause")
    return {"\\".join([*group, document.text_of(n)]).lstrip("\\") for n in clauses}
