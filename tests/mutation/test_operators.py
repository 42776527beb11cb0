import pytest

from covergen_core.api import Edit
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.plugins import Plugins
from covergen_core.syntax.document import parse

LANGUAGES = Plugins().languages
EVERYWHERE = {
    *("boundary", "comparison", "arithmetic", "logical", "boolean", "negated_condition"),
    *("number", "string", "return_value", "removed_statement"),
}


@pytest.mark.parametrize("name", ["python", "javascript", "go", "rust", "ruby"])
def test_each_language_has_the_common_operators(name):
    assert {operator.name for operator in LANGUAGES[name].operators} >= EVERYWHERE


@pytest.mark.parametrize(
    ("language", "operator"),
    [
        pytest.param(language, operator, id=f"{name}-{operator.name}")
        for name, language in LANGUAGES.items()
        for operator in language.operators
    ],
)
def test_each_operator_makes_its_own_examples(language, operator):
    assert operator.examples
    for before, after in operator.examples:
        documents = [parse(language, f"example{each}", before) for each in language.extensions]
        made = {
            document.edited([Edit(mutant.start, mutant.end, mutant.shown or mutant.replacement)])
            for document in documents
            for mutant in mutants_of(language, document)
        }
        assert after in made
