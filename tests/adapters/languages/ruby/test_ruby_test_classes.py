"""Cases, checks, merging and removal in minitest's styles."""

import pytest

from covergen_adapters.languages.ruby import LANGUAGE
from covergen_core.testing import parse

SPEC = """require "test_helper"

module Shop
  class CartTest < Minitest::Test
    def setup
      @cart = Cart.new
    end

    def test_empty
      assert_equal 0, total
    end

    private

    def total
      @cart.total
    end
  end
end
"""


def ruby(text):
    return parse(LANGUAGE, "test/cart_test.rb", text)


def names(text):
    return [case.name for case in LANGUAGE.cases(ruby(text))]


def candidate(*members):
    inside = "\n\n".join(members).replace("\n", "\n    ").replace("\n    \n", "\n\n")
    return ruby(f"module Shop\n  class CartTest < Minitest::Test\n    {inside}\n  end\nend\n")


def test_a_helpers_methods_are_no_cases():
    assert names("class Fake\n def test_connection; end\nend") == []
    assert names("class T < Base\n def test_with(x); end\nend") == []
    assert names("RSpec.describe A do\n def test_data; end\n it('b') {}\nend") == ["A > b"]


def test_a_new_test_goes_ahead_of_private_and_its_helper_after():
    new = candidate("def test_empty\n  assert_equal 1, one\nend", "private", "def one\n  1\nend")
    merged = LANGUAGE.merge(ruby(SPEC), new)

    assert names(merged) == ["Shop::CartTest > test_empty", "Shop::CartTest > test_empty_2"]
    assert merged == SPEC.replace(
        "    private\n", "    def test_empty_2\n      assert_equal 1, one\n    end\n\n    private\n"
    ).replace("total\n    end\n  end", "total\n    end\n\n    def one\n      1\n    end\n  end")


@pytest.mark.parametrize(
    "member", ["def setup; end", "def teardown; end", "setup { 1 }", "def total; 1; end"]
)
def test_set_up_that_would_reach_the_old_tests_gets_a_class_of_its_own(member):
    merged = LANGUAGE.merge(ruby(SPEC), candidate(member, "def test_new; end"))

    assert names(merged) == ["Shop::CartTest > test_empty", "Shop::Cart2Test > test_new"]
    assert merged.startswith(SPEC.removesuffix("end\n"))


def test_a_class_reopened_under_its_full_name_replaces_no_test():
    new = ruby("class Shop::CartTest < Minitest::Test\n  def test_empty; end\nend\n")

    assert names(LANGUAGE.merge(ruby(SPEC), new))[1] == "Shop::CartTest > test_empty_2"


def test_a_group_with_its_own_hook_is_a_describe_since_minitest_has_no_context():
    spec = ruby("describe A do\n  before { 1 }\n  it('a') { 1 }\nend\n")
    new = ruby("describe A do\n  before { 2 }\n  it('b') { 2 }\nend\n")

    assert '  describe "with its own set-up" do\n    before { 2 }' in LANGUAGE.merge(
        spec, new
    ).replace("'", '"')


def test_removing_a_merged_case_gives_the_spec_back():
    merged = ruby(LANGUAGE.merge(ruby(SPEC), candidate('test "adds" do\n  assert true\nend')))

    assert LANGUAGE.without_cases(merged, LANGUAGE.cases(merged)[1:]) == SPEC


@pytest.mark.parametrize(
    ("code", "shape"),
    [
        ("assert_equal 1, f(2)", "value"),
        ("assert_nil f(2)", "value"),
        ("assert f(2) == 1", "value"),
        ("_(f(2)).must_equal 1", "value"),
        ("assert_raises(KeyError) { f(2) }", "value"),
        ("assert f(2), 'why'", "vague"),
        ("refute_nil f(2)", "vague"),
        ("assert_not_nil f(2)", "vague"),
        ("_(f(2)).must_be_kind_of Integer", "vague"),
        ("assert_raises { f(2) }", "vague"),
        ("assert true", "constant"),
        ("assert_equal(f(2), # the same\n f( 2 ))", "constant"),
        ("_(1).must_equal 1", "constant"),
    ],
)
def test_each_check_has_a_shape(code, shape):
    assert [each.shape for each in LANGUAGE.assertions(ruby(code))] == [shape]
