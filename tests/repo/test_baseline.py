from support.projects import Shop

FAILING = """
    def test_later():
        assert "second" == ""


    def test_earlier():
        assert "first" == ""
"""


def test_the_failure_that_is_quoted_is_the_first_that_is_listed(tmp_path):
    shop = Shop(tmp_path, {"tests/test_failing.py": FAILING})

    said = shop("gate", "tests/test_shop.py").err

    listed, _, quoted = said.partition("The first failure:")
    assert listed.index("test_earlier") < listed.index("test_later")
    assert "'first'" in quoted
    assert "'second'" not in quoted


def test_the_coverage_of_some_specs_is_not_given_as_that_of_the_suite(tmp_path):
    said = Shop(tmp_path)("audit", "tests/test_shop.py").err

    assert "lines covered by 1 of the specs" in said
