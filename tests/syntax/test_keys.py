import pytest

from covergen_core.plugins import Plugins
from covergen_core.syntax.document import parse
from covergen_core.syntax.tokens import is_a_key


@pytest.mark.parametrize(
    ("language", "path", "code", "expected"),
    [
        ("python", "a.py", 'x = {"text": 1}', True),
        ("python", "a.py", 'x = {"text"  # why\n : 1}', True),
        ("python", "a.py", 'x = {1: "text", 2: 3}', False),
        ("ruby", "a.rb", 'x = {"text" => 1}', True),
        ("ruby", "a.rb", 'x = a ? "text" : b', False),
        ("javascript", "a.js", 'x = a ? "text" : b', False),
    ],
)
def test_a_key_is_told_from_a_value_whatever_the_layout(language, path, code, expected):
    document = parse(Plugins().languages[language], path, code)

    assert is_a_key(document, code.index("text") + len('text"')) is expected
