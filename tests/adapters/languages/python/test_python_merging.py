from textwrap import dedent

import pytest

from covergen_adapters.languages.python import LANGUAGE
from covergen_core.api import MergeError
from covergen_core.syntax.document import parse

SPEC = '''\
"""Prices."""

import pytest

from shop import cost


def make():
    return 1


def test_cost(client):
    assert cost(make()) == 1
'''


def parsed(text):
    return parse(LANGUAGE, "test_it.py", dedent(text))


def merged(spec, candidate):
    return LANGUAGE.merge(parsed(spec), parsed(candidate))


def names(text):
    return [case.name for case in LANGUAGE.cases(parsed(text))]


def test_imports_join_their_sections_and_equal_helpers_are_shared():
    candidate = """\
        import re
        import pytest
        from shop import Cart, cost, tax

        def make():
            return 1

        # Rounds down.
        def test_tax():
            assert tax(Cart(make()), re.I) == 0
    """

    assert merged(SPEC, candidate) == (
        SPEC.replace("import pytest", "import re\n\nimport pytest").replace(
            "import cost", "import Cart, cost, tax"
        )
        + "\n\n# Rounds down.\ndef test_tax():\n    assert tax(Cart(make()), re.I) == 0\n"
    )


def test_the_same_reply_twice_gets_unique_names():
    assert names(merged(merged(SPEC, SPEC), SPEC)) == ["test_cost", "test_cost_2", "test_cost_3"]


def test_names_that_mean_something_else_in_the_spec_are_renamed():
    candidate = """\
        from other import cost

        def make():
            return 2

        @pytest.fixture
        def client():
            return make()

        @pytest.mark.usefixtures("client")
        def test_other(client):
            assert cost(client.make, make=make()) == 2
    """

    text = merged(SPEC, candidate)

    assert "from other import cost as cost_2\n" in text
    assert "def client_2():\n    return make_2()\n" in text
    assert text.endswith(
        '@pytest.mark.usefixtures("client_2")\ndef test_other(client_2):\n'
        "    assert cost_2(client_2.make, make=make_2()) == 2\n"
    )


def test_methods_join_the_class_of_the_same_name_and_setting():
    spec = "class TestCart:\n    def test_a(self):\n        assert a()"
    with_set_up = "class TestCart:\n    def setup_method(self): ...\n    def test_b(self): ...\n"

    assert merged(spec, spec) == f"{spec}\n\n    def test_a_2(self):\n        assert a()\n"
    assert names(merged(spec, with_set_up)) == ["TestCart > test_a", "TestCart2 > test_b"]


@pytest.mark.parametrize(("method", "group"), [("fill", "TestCart"), ("setUp", "TestCart2")])
def test_a_helper_method_that_only_the_old_tests_call_does_not_split_a_class(method, group):
    spec = f"class TestCart:\n    def {method}(self): ...\n    def test_a(self): self.{method}()\n"

    text = merged(spec, "class TestCart:\n    def test_b(self): ...\n")

    assert names(text) == ["TestCart > test_a", f"{group} > test_b"]


def test_module_wide_settings_reach_only_the_new_cases():
    candidate = """\
        import pytest

        pytestmark = pytest.mark.asyncio

        @pytest.fixture(autouse=True)
        def quiet(): ...

        async def test_new(): ...
    """

    assert merged(SPEC, candidate) == SPEC + dedent("""

        @pytest.fixture
        def quiet(): ...


        @pytest.mark.asyncio
        @pytest.mark.usefixtures("quiet")
        async def test_new(): ...
    """)


def test_a_module_hook_that_would_change_existing_cases_is_refused():
    with pytest.raises(MergeError, match="setup_function"):
        merged(SPEC, "def setup_function(): ...\ndef test_new(): ...\n")


def test_new_cases_go_above_the_main_guard():
    guard = '\n\nif __name__ == "__main__":\n    main()\n'

    text = merged(SPEC + guard, "def test_new(): ...\n" + guard)

    assert text == f"{SPEC}\n\ndef test_new(): ...\n{guard}"


def test_new_cases_go_above_a_suite_that_is_made_of_the_module():
    end = "\n\nsuite = TestLoader().loadTestsFromModule(sys.modules[__name__])\nrun(suite)\n"

    assert merged(SPEC + end, "def test_new(): ...\n") == f"{SPEC}\n\ndef test_new(): ...\n{end}"


def test_tidy_adds_missing_imports_drops_unused_ones_and_numbers_twins():
    candidate = parsed("""\
        import os


        def test_a(tmp_path):
            assert cost(Decimal(1)) == pytest.approx(math.pi)


        def test_a():
            assert unknown()
    """)

    text = LANGUAGE.tidy(candidate, parsed("def cost(x): ...\n"), "import shop.prices")

    assert text.startswith(
        "import math\nfrom decimal import Decimal\n\nimport pytest\n\n"
        "from shop.prices import cost\n\n\ndef test_a(tmp_path):"
    )
    assert names(text) == ["test_a", "test_a_2"]


def test_removing_what_was_merged_gives_the_spec_back():
    candidate = """\
        import json
        from shop import tax

        class TestTax:
            \"""Tax.\"""

            @slow
            def test_a(self):
                assert tax(json.loads("1"))

        def test_b(): ...
    """
    document = parsed(merged(SPEC, candidate))

    assert LANGUAGE.without_cases(document, LANGUAGE.cases(document)[1:]) == SPEC


def test_removing_cases_keeps_helpers_and_base_classes():
    document = parsed("""\
        class TestBase:
            def test_a(self): ...


        class TestMore(TestBase):
            def test_b(self): ...

            def helper(self): ...
    """)

    assert LANGUAGE.without_cases(document, LANGUAGE.cases(document)) == (
        "class TestBase:\n    pass\n\n\nclass TestMore(TestBase):\n    def helper(self): ...\n"
    )


def test_an_import_is_sorted_into_the_block_that_holds_its_package():
    spec = "import aiohttp_jinja2\nimport pytest\nfrom aiohttp import web\n\nimport a\n"

    text = merged(spec, "import aiohttp\n\ndef test_it():\n    assert aiohttp\n")

    assert text.startswith(f"import aiohttp\n{spec}")
