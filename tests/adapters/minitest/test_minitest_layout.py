import pytest

from covergen_adapters.languages.ruby import LANGUAGE
from covergen_adapters.languages.ruby.rakefile import rake_test
from covergen_adapters.minitest import layout
from covergen_core.api import Project
from covergen_core.repo.toolbox import Toolbox
from support.harnesses import write_files

TOOLS = Toolbox([LANGUAGE])
RAILS = {"bin/rails": "", "config/application.rb": "", "test/test_helper.rb": ""}


def project_of(root, files):
    return Project(name="p", root=write_files(root, files), files=tuple(sorted(files)))


def task(settings):
    return f"Rake::TestTask.new do |t|\n{settings}\nend"


@pytest.mark.parametrize(
    ("rakefile", "libs", "patterns"),
    [
        ("Rake::TestTask.new", ["lib"], ["test/test*.rb"]),
        (task("t.libs << 'a' << 'b'\nt.pattern = './t/*.rb'"), ["lib", "a", "b"], ["t/*.rb"]),
        (task("t.libs = %w[a]\nt.test_files = Dir['x'] + Dir.glob('y').sort"), ["a"], ["x", "y"]),
        (task("t.libs.push 'a'\nt.test_files = FileList['x', 'y']"), ["lib", "a"], ["x", "y"]),
        ("Minitest::TestTask.create { |t| t.test_globs = ['x'] }", ["lib", "test", "."], ["x"]),
        (
            "Rake::TestTask.new(:bench) { |t| t.pattern = 'b' }\n"
            "Rake::TestTask.new(test: :compile) { |t| t.pattern = 't' }",
            ["lib"],
            ["t"],
        ),
    ],
)
def test_the_rakefile_gives_the_load_path_and_the_patterns(tmp_path, rakefile, libs, patterns):
    found = rake_test(project_of(tmp_path, {"Rakefile": rakefile}), TOOLS)

    assert (found.libs, found.patterns, found.needs_rake) == (libs, patterns, False)


@pytest.mark.parametrize(
    "rakefile",
    [
        task("t.test_files = files"),
        task('t.pattern = "#{dir}/*.rb"'),
        task("t.libs << 'ext' if jruby?"),
        "task(:test) { ruby 'test/all.rb' }",
    ],
)
def test_a_task_that_is_worked_out_in_code_is_left_to_rake(tmp_path, rakefile):
    assert rake_test(project_of(tmp_path, {"Rakefile": rakefile}), TOOLS).needs_rake


@pytest.mark.parametrize(
    ("files", "source", "spec"),
    [
        ({}, "lib/gem/a.rb", "test/gem/a_test.rb"),
        ({"Rakefile": "Rake::TestTask.new"}, "lib/gem/a.rb", "test/test_a.rb"),
        ({"Rakefile": task("t.pattern = 'spec/**/*_spec.rb'")}, "lib/g/a.rb", "spec/g/a_spec.rb"),
        (RAILS, "app/models/a.rb", "test/models/a_test.rb"),
        (RAILS, "lib/a.rb", "test/lib/a_test.rb"),
    ],
)
def test_a_new_spec_goes_where_the_project_collects_it(tmp_path, files, source, spec):
    assert layout.place_spec(project_of(tmp_path, files), source, "test/a_test.rb", TOOLS) == spec


@pytest.mark.parametrize(
    ("files", "hint"),
    [
        ({}, 'require "minitest/autorun"\nrequire "a"'),
        ({"test/test_helper.rb": "require 'a'"}, 'require "test_helper"'),
        (
            {"test/boot.rb": "", "test/b_test.rb": "require_relative 'boot'"},
            'require_relative "../boot"\nrequire "a"',
        ),
    ],
)
def test_a_new_spec_requires_the_helper_as_the_others_do(tmp_path, files, hint):
    project = project_of(tmp_path, {"lib/a.rb": "", **files})

    assert layout.spec_context(project, "lib/a.rb", "test/x/a_test.rb", TOOLS).import_hint == hint
