"""Java, with JUnit's way of writing cases. The rest of it is in `queries/`."""

from pathlib import Path

from covergen_core.api import XUnitLanguage
from covergen_java.operators import OPERATORS


class Java(XUnitLanguage):
    name = "java"
    extensions = (".java",)
    queries = Path(__file__).with_name("queries")
    operators = OPERATORS
    row_suffix = r"[(\[{].*"  # As in `rounds(int, int)[2]`.

    def grammar(self, path: str) -> object:
        import tree_sitter_java

        return tree_sitter_java.language()
