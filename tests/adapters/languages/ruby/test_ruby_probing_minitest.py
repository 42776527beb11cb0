"""`probe` writes minitest code, in the style of the project's own tests."""

import subprocess
from pathlib import Path

import pytest

from support.harnesses import write_files
from support.offers import write_offers

pytestmark = pytest.mark.needs("ruby", "rake")

SOURCE = """module Fare
  Quote = Struct.new(:share, :tags)

  def self.quote(zones)
    raise ArgumentError, "too far" if zones > 9
    return nil if zones.zero?

    zones == 1 ? { flat: true } : [Quote.new(1.0 / 3, [:far])]
  end
end
"""
OPENING = 'require "minitest/autorun"\n'
DECLARATIVE = 'require "active_support"\nrequire "active_support/test_case"\n'
STYLES = {
    "none": ({}, "class FareTest < Minitest::Test\n  def test_quote_"),
    "spec": (
        {"test/b_test.rb": f"{OPENING}describe 'b' do\n  it('c') {{ _(1).must_equal 1 }}\nend\n"},
        "_(Fare.quote(0)).must_be_nil",
    ),
    "declarative": (
        {
            "test/fare_test.rb": f"{OPENING}{DECLARATIVE}require 'fare'\n"
            "class Fares < ActiveSupport::TestCase\n  test('c') { assert true }\nend\n"
        },
        'class Fares < ActiveSupport::TestCase\n  test "quote ',
    ),
}


def offered(root: Path, files) -> str:
    task = 'require "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "test/*_test.rb" }'
    write_files(root, {"Rakefile": task, "lib/fare.rb": SOURCE, **files})
    return write_offers(root, "minitest", ["lib/fare.rb"])["Fare.quote"]


@pytest.mark.parametrize(("files", "piece"), STYLES.values(), ids=STYLES)
def test_the_offers_follow_the_style_and_pass_under_rake(tmp_path, files, piece):
    text = offered(tmp_path, files)
    done = subprocess.run(["rake", "test"], cwd=tmp_path, capture_output=True, text=True)

    assert [each for each in (piece, '"too far"', "result[0].share") if each not in text] == []
    assert done.returncode == 0 and not done.stdout.startswith("0 runs"), done.stdout + done.stderr


def test_the_offers_are_the_same_where_forks_are_unsafe(tmp_path, monkeypatch):
    forked = offered(tmp_path / "a", {})
    monkeypatch.setattr("covergen_adapters.languages.ruby.probing.prober.can_fork", lambda: False)
    no_fork = "def fork = raise('forked')\n"

    assert offered(tmp_path / "b", {"lib/fare.rb": SOURCE + no_fork}) == forked


def test_a_source_that_needs_its_gems_entry_file_loads_though_no_spec_requires_that(tmp_path):
    files = {
        "Rakefile": 'task(:test) { require "./lib/bus"; require "./test/fare_test" }',
        "lib/bus.rb": 'LIMIT = 9\nrequire_relative "bus/fare"\n',
        "lib/bus/fare.rb": f"FARTHEST = LIMIT\n{SOURCE}",
        "test/fare_test.rb": f"{OPENING}class FareTest < Minitest::Test\n"
        "  def test_a = assert(true)\nend\n",
    }

    offers = write_offers(write_files(tmp_path, files), "minitest", ["lib/bus/fare.rb"])

    assert '"too far"' in offers["Fare.quote"]
