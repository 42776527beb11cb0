from textwrap import dedent

import pytest

from covergen_adapters.languages.ruby import LANGUAGE
from covergen_core.api import MergeError
from covergen_core.syntax.document import parse


def ruby(text):
    return parse(LANGUAGE, "spec/cart_spec.rb", dedent(text).lstrip("\n"))


def group(text, top=""):
    lines = dedent(text).strip("\n").split("\n")
    inside = "".join(f"  {line}\n" if line else "\n" for line in lines)
    return ruby(f"{top}RSpec.describe Cart do\n{inside}end\n")


def names(document):
    return [case.name for case in LANGUAGE.cases(document)]


SPEC = ruby("""
    require "cart"

    RSpec.describe Cart do
      let(:cart) { Cart.new }

      describe "#total" do
        it "starts at zero" do
          expect(cart.total).to eq(0)
        end
      end
    end
    # The end.
""")


def test_cases_without_titles_are_named_by_their_code():
    document = group("""
        shared_examples("a list") { it("is no case of its own") { 1 } }
        def self.adds(n)
          it("adds") { n }
        end
        it { is_expected.to be_empty }
        it { is_expected.to be_empty }
        its(:size) { should eq 0 }
        it_behaves_like "a list"
        adds 2
        [1, 2].each { |n| specify("row #{n}") { n } }
    """)

    assert [name.removeprefix("Cart > ") for name in names(document)] == [
        "is_expected.to be_empty",
        "is_expected.to be_empty (2)",
        ":size should eq 0",
        "it_behaves_like a list",
        "adds 2",
        "row #{n}",
    ]


def test_a_candidate_joins_the_groups_whose_let_it_uses():
    candidate = group(
        'describe "#total" do\n  it("is whole") { expect(cart.total).to be(0) }\nend',
        top='require_relative "../lib/cart"\nrequire "json"\n',
    )

    assert LANGUAGE.merge(SPEC, candidate) == SPEC.text.replace(
        'require "cart"\n', 'require "cart"\nrequire "json"\n'
    ).replace(
        "    end\n  end\n", '    end\n\n    it("is whole") { expect(cart.total).to be(0) }\n  end\n'
    )


def test_set_up_that_would_reach_existing_examples_moves_into_the_new_group():
    candidate = group("""
        let(:cart) { Cart.new(1) }
        before { cart.add(2) }

        describe "#size" do
          it("counts") { expect(cart.size).to eq(2) }
        end
    """)

    assert (
        '  describe "#size" do\n    let(:cart) { Cart.new(1) }\n    before { cart.add(2) }\n'
    ) in LANGUAGE.merge(SPEC, candidate)


def test_moving_an_example_deeper_keeps_its_strings():
    candidate = ruby(
        "RSpec.describe Cart do\n  before { 1 }\n  it { check(<<-TEXT) }\n a\n  TEXT\nend\n"
    )

    merged = LANGUAGE.merge(SPEC, candidate)

    assert "    before { 1 }\n    it { check(<<-TEXT) }\n a\n  TEXT\n  end\n" in merged


@pytest.mark.parametrize(
    "candidate",
    [
        SPEC,
        ruby('it "is bare" do\n  cart\nend'),
        ruby('RSpec.describe "Totals" do\n  it("uses the let") { cart }\nend'),
        ruby("module Shop\n  RSpec.describe Till do\n    it { 1 }\n  end\nend"),
        group("let(:pen) { 1 }\nit { pen }"),
        ruby("RSpec.describe(Cart) { it { 1 } }"),
    ],
)
def test_merging_twice_keeps_every_line_and_name_and_adds_unique_ones(candidate):
    merged = SPEC
    for _ in range(2):
        before, merged = merged, ruby(LANGUAGE.merge(merged, candidate))
        lines = iter(merged.text.splitlines())
        assert all(line in lines for line in before.text.splitlines())
        assert set(names(before)) < set(names(merged))
    assert not merged.root.has_error
    assert len(set(names(merged))) == 3


def test_an_empty_group_takes_the_candidate_as_it_is():
    candidate = group("before { 1 }\n\nit { 2 }")

    assert LANGUAGE.merge(ruby("RSpec.describe Cart do\nend"), candidate) == candidate.text


def test_a_constant_that_clashes_is_renamed():
    spec = group("it { RATE }", top="RATE = 1\n\n")

    merged = LANGUAGE.merge(spec, group("it { RATE + Tax::RATE }", top="RATE = 2\n"))

    assert merged.startswith("RATE = 1\n\nRATE2 = 2\n")
    assert "it { RATE2 + Tax::RATE }" in merged


@pytest.mark.parametrize(
    "text", ["puts 1", 'RSpec.describe Cart do\n  it("a") { 1 }\n  foo(]\nend']
)
def test_a_reply_without_a_valid_example_is_refused(text):
    with pytest.raises(MergeError):
        LANGUAGE.merge(SPEC, ruby(text))


def test_removing_the_merged_cases_restores_the_spec():
    candidate = group(
        """
        describe "#save" do
          let(:io) { StringIO.new }

          # Why.
          it("writes") { io }

          it("closes") { io }
        end
        """,
        top='require "stringio"\n',
    )
    merged = ruby(LANGUAGE.merge(SPEC, candidate))

    assert LANGUAGE.without_cases(merged, LANGUAGE.cases(merged)[1:]) == SPEC.text


def test_tidy_mends_requires_and_titles():
    candidate = group(
        'it("a") { Dir.mktmpdir }\nit("a") { "JSON.parse" }', top='require "tempfile"\n\n'
    )

    assert (
        LANGUAGE.tidy(candidate, ruby(""), 'require "cart"')
        == group(
            'it("a") { Dir.mktmpdir }\nit("a (2)") { "JSON.parse" }',
            top='require "cart"\nrequire "tmpdir"\n\n',
        ).text
    )


@pytest.mark.parametrize(
    ("code", "shape"),
    [
        ("expect(f).to eq(1)", "value"),
        ("expect(f).to be_nil", "value"),
        ("expect { f }.to raise_error(KeyError)", "value"),
        ("expect(f).not_to be_nil", "vague"),
        ("f.should be_a(String)", "vague"),
        ("expect { f }.to raise_error", "vague"),
        ("expect(true).to be true", "constant"),
        ("expect(f(1)).to eq(f(1))", "constant"),
    ],
)
def test_an_assertion_has_a_shape(code, shape):
    assert [found.shape for found in LANGUAGE.assertions(ruby(code))] == [shape]


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        ("sleep 0.1", ["no-sleep"]),
        ("sleep 0; expect(job).to receive(:sleep)", []),
        ("Time.now", ["no-real-clock"]),
        ("allow(Time).to receive(:now); Time.now", []),
        ("poll until Time.now > limit", ["no-deadline-poll", "no-real-clock"]),
        ("RUBY_PLATFORM", ["no-os-specific"]),
        ('Net::HTTP.get(URI("https://example.com"))', ["no-real-network"]),
        ('Net::HTTP.get(URI("http://127.0.0.1:1")); URI.parse("https://example.com")', []),
        ('xit("a") { 1 }', ["no-skipped-tests"]),
        ('it("a", :focus) { 1 }', ["no-skipped-tests"]),
        ('it "a"', ["no-skipped-tests"]),
        ('it("a") { pending; 1 }', ["no-skipped-tests"]),
        ('it("a") { expect(order.pending).to eq(pending) }', []),
    ],
)
def test_rules_flag_only_what_is_unreliable(code, rules):
    assert sorted({found.kind for found in LANGUAGE.violations(ruby(code))}) == rules


def test_groups_are_set_apart_where_the_spec_ends_in_a_blank_line():
    def block(name):
        return f'  describe "{name}" do\n    it("works") {{ expect({name}).to eq(1) }}\n  end\n'

    spec, reply = (
        f"describe A do\n{block('a')}\nend\n",
        f"describe A do\n{block('b')}{block('c')}end\n",
    )

    merged = LANGUAGE.merge(*(parse(LANGUAGE, "a_spec.rb", each) for each in (spec, reply)))

    assert merged == f"describe A do\n{block('a')}\n{block('b')}\n{block('c')}\nend\n"
