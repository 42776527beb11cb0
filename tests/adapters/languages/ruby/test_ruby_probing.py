"""`probe` for Ruby, through its real driver."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support.offers import write_offers
from support.projects import write

pytestmark = pytest.mark.needs("ruby", "rspec")

PROBED = Path(__file__).with_name("probed")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return shutil.copytree(PROBED, tmp_path_factory.mktemp("ruby") / "probed")


@pytest.fixture(scope="module")
def offers(root):
    written = write_offers(root, "rspec", ["lib/kinds.rb", "lib/service.rb"])
    return {symbol.rpartition(".")[2]: text for symbol, text in written.items()}


@pytest.mark.parametrize(
    ("method", "pieces"),
    [
        ("left", ["described_class.new(", 'raise_error(ArgumentError, "over the quota")']),
        ("ticket", ['ticket(65)).to eq("senior ticket")', 'eq("adult ticket")']),
        ("parse", ['parse("v', "be_nil"]),
        ("listed", ['listed(["', "commas: false"]),
        ("padded", ["{ side: :left }", "{ bare: true", "returns '  abc'"]),
        ("diagonal", ["be_within("]),
        ("year", ["eq(1999)"]),
        ("add", ["cart.add(", "expect(cart.total).to eq("]),
        ("each_price", ["yields after add", "expect(yielded).to eq(["]),
        ("review", ["calls alert", 'expect(alert_calls).to eq([["bad stock: ']),
        ("greet", ['.to output("Hello, Ann\\n").to_stdout']),
        ("log", [' sent\\n").to_stdout_from_any_process']),
        ("report", ["out = StringIO.new", "expect(out.string)"]),
        ("first_line", ["Dir.mktmpdir", "File.write(", 'eq("none")']),
        ("store", ['expect(File.read(File.join(dir, "count.txt")))']),
    ],
)
def test_arguments_are_built_and_results_pinned(offers, method, pieces):
    assert [piece for piece in pieces if piece not in offers[method]] == []


def test_what_varies_reaches_outside_or_has_a_public_caller_is_left_alone(offers):
    assert not {"roll", "serial", "save", "band", "initialize"} & offers.keys()
    assert "year(false)" not in offers["year"]


def test_an_accidental_crash_is_not_pinned(offers):
    assert "raise_error" not in offers["shout"]


def test_the_offers_pass_under_plain_rspec(root, offers):
    done = subprocess.run(["rspec"], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_starts_from_what_the_suite_passes(tmp_path):
    source = "module Post\n  def self.zone(code, by:)\n    code.split(by).size\n  end\nend\n"
    spec = "require 'post'\nRSpec.describe(Post) { it { Post.zone('nw-x'.upcase, by: '-') } }"
    write(tmp_path, {"lib/post.rb": source, "spec/post_spec.rb": spec})
    offers = write_offers(tmp_path, "rspec", ["lib/post.rb"], records=True)
    assert "NW-X" in offers["Post.zone"]
