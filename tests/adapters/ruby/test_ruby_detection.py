import pytest

from covergen_adapters.ruby.detection import detect
from support.harnesses import write_files

MINITEST = {"test/test_helper.rb": 'require "minitest/autorun"', "test/a_test.rb": ""}
RSPEC = {"spec/a_spec.rb": "RSpec.describe A do end", "spec/b_spec.rb": ""}


def claims(root, files, commands=()):
    write_files(root, {"lib/a.rb": "", **files})
    found = {name: detect(name, root, commands) for name in ("rspec", "minitest")}
    return {name: each.confidence for name, each in found.items() if each}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"spec/a_spec.rb": ""}, {"rspec": 3}),
        ({"Gemfile": "gem 'rspec-rails'"}, {"rspec": 3}),
        ({"Gemfile": "gem 'minitest'\n# gem 'rspec'"}, {"minitest": 3}),
        ({"Gemfile": "gem 'rake'"}, {"rspec": 2}),
        ({**MINITEST, "Gemfile": "gem 'rspec'"}, {"minitest": 3}),
        ({"spec/a_spec.rb": "", "spec/spec_helper.rb": "require 'minitest/spec'"}, {"minitest": 3}),
        ({"test/a_test.rb": "class ATest < ActiveSupport::TestCase; end"}, {"minitest": 3}),
        ({"test/a_test.rb": "", "test/boot.rb": "require 'minitest'"}, {"minitest": 3}),
        ({"test/test_a.rb": "require 'test/unit'", "Gemfile": "gem 'minitest'"}, {}),
        ({"a.gemspec": "s.add_development_dependency 'test-unit'"}, {}),
        ({"spec/a_spec.rb": "require 'bacon'", "Gemfile": ""}, {}),
        ({"test/a_test.rb": "check { 1 }", "Gemfile": ""}, {}),
    ],
)
def test_the_runner_is_the_one_that_the_evidence_names(tmp_path, files, expected):
    assert claims(tmp_path, files) == expected


def test_of_two_suites_the_one_that_ci_runs_wins_and_otherwise_the_larger(tmp_path):
    assert [*claims(tmp_path, MINITEST | RSPEC)] == ["rspec"]
    assert [*claims(tmp_path, {}, [("bin/rails", "test")])] == ["minitest"]


def test_a_gemfile_with_no_code_is_no_package(tmp_path):
    assert detect("rspec", write_files(tmp_path, {"Gemfile": "gem 'jekyll'"}), ()) is None


def test_the_reason_names_the_file(tmp_path):
    root = write_files(tmp_path, {"lib/a.rb": "", **MINITEST})

    assert detect("minitest", root, ()).reason == "test/test_helper.rb uses minitest"
