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
