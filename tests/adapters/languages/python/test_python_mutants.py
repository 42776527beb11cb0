import argparse
import asyncio
import builtins
import copy
import enum
from collections import namedtuple
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path, PurePath
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from covergen_adapters.languages.python import LANGUAGE
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.syntax.document import parse


@dataclass(frozen=True)
class Point:
    x: int


Colour = enum.Enum("Colour", "RED BLUE")
Pair = namedtuple("Pair", "left right")


def parsed(text):
    return parse(LANGUAGE, "it.py", dedent(text))


def planted(document, mutant):
    names = {}
    exec(LANGUAGE.plant(document, mutant), names)
    return names["f"]


@pytest.fixture(scope="module")
def echo():
    """A function that returns its argument, with the output mutant and with its tripwire."""
    document = parsed("def f(value):\n    return value\n")
    (mutant,) = (m for m in mutants_of(LANGUAGE, document) if m.role == "output")
    yield planted(document, mutant), planted(document, replace(mutant, replacement=mutant.tripwire))
    vars(builtins).pop("_covergen_nudge", None)


LEAVES = st.integers() | st.text("aZ9 .é") | st.binary() | st.floats(-1e9, 1e9)
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.integers(), inner),
    max_leaves=5,
)


@given(VALUES)
def test_an_output_mutant_fools_vague_checks_but_not_a_comparison(echo, value):
    before = copy.deepcopy(value)

    changed = echo[0](value)

    assert changed != value == before
    assert type(changed) is type(value)
    assert changed
    assert changed == echo[0](value)


@pytest.mark.parametrize(
    "value",
    [
        *(Point(1), Pair(1, "a"), Colour.RED, {1, 2}, Decimal("1.5"), True),
        *(date(2020, 1, 1), timedelta(0), PurePath("a/b.txt")),
    ],
    ids=repr,
)
def test_an_output_mutant_changes_objects_and_keeps_their_type(echo, value):
    changed = echo[0](value)

    assert changed != value
    assert type(changed) is type(value)


def test_an_output_mutant_reaches_lazy_results(echo):
    async def later():
        return 4

    assert list(echo[0](n for n in [4])) == [asyncio.run(echo[0](later()))] == [7]


def test_the_tripwire_raises_only_where_something_would_change(echo):
    assert [echo[1](value) for value in (None, len, Point)] == [None, len, Point]
    with pytest.raises(BaseException) as raised:
        echo[1](1)
    assert raised.type.__name__ == "Tripped"


def test_a_swapped_error_is_still_an_exception_with_the_same_message():
    document = parsed("def f():\n    raise ValueError('no')\n")
    (mutant,) = (m for m in mutants_of(LANGUAGE, document) if m.operator == "error_class")

    with pytest.raises(Exception, match=r"^no$") as raised:
        planted(document, mutant)()

    assert not isinstance(raised.value, ValueError)


def test_nothing_is_planted_in_logs_types_docstrings_or_assertions():
    document = parsed('''
        """Module."""
        __all__ = ["f"]
        if TYPE_CHECKING:
            Size = Literal[1]
        def f(a: Literal["x"]) -> "Size":
            """Function."""
            self.logger.info("got %s", a + 1)
            assert a > 1
    ''')

    assert mutants_of(LANGUAGE, document) == []


def test_mutants_of_real_code_compile_and_keep_their_lines():
    text = Path(argparse.__file__).read_text(encoding="utf-8")
    start = text.index("class HelpFormatter")
    document = parsed(text[start : text.index("    def _format_usage(", start)])
    mutants = mutants_of(LANGUAGE, document)

    for mutant in mutants:
        mutated = LANGUAGE.plant(document, mutant)
        compile(mutated, mutant.operator, "exec")
        assert mutated.count("\n") == document.text.count("\n")
    assert len({mutant.operator for mutant in mutants}) >= 10
