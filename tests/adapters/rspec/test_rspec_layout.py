from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import environment as ruby_environment
from covergen_adapters.rspec import layout
from covergen_core.api import Project
from covergen_core.repo.toolbox import Toolbox


def project_of(root: Path, files: dict[str, str]) -> Project:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return Project(name="p", root=root, files=tuple(sorted(files)))


def test_specs_are_those_that_dot_rspec_names(tmp_path):
    options = "--default-path test\n--exclude-pattern='test/slow/**/*_spec.rb'"
    files = dict.fromkeys(["test/a_spec.rb", "test/slow/b_spec.rb", "spec/c_spec.rb"], "")
    project = project_of(tmp_path, {".rspec": options, **files})

    assert layout.find_specs(project, Toolbox([])) == ["test/a_spec.rb"]
    assert layout.place_spec(project, "spec/lib/gem/d_spec.rb") == "test/gem/d_spec.rb"


def test_a_new_spec_requires_only_what_nothing_loads_for_it(tmp_path):
    files = {"spec/spec_helper.rb": "", "lib/gem.rb": 'require "gem/a"', "lib/gem/a.rb": ""}
    project = project_of(tmp_path, {**files, "lib/gem/b.rb": ""})

    def hint(name):
        return layout.spec_context(project, f"lib/gem/{name}.rb", "spec/x_spec.rb").import_hint

    assert hint("a") == 'require "spec_helper"\nrequire "gem"'
    (tmp_path / ".rspec").write_text("--require spec_helper")
    assert hint("b") == 'require "gem"\nrequire "gem/b"'


def test_gems_and_rubies_in_the_home_folder_stay_in_sight_but_credentials_do_not(
    tmp_path, monkeypatch
):
    home = tmp_path / "home"
    files = dict.fromkeys([".gem/ruby/3.1.0/x", ".gem/credentials", ".rbenv/version"], "")
    settings = 'BUNDLE_WITHOUT: "docs"\nBUNDLE_GEMS__EXAMPLE__COM: "user:secret"\n'
    project_of(home, {**files, ".bundle/config": settings})
    monkeypatch.setenv("HOME", str(home))
    for name in ("RBENV_ROOT", "GEM_PATH", "XDG_DATA_HOME", "BUNDLE_WITHOUT"):
        monkeypatch.delenv(name, raising=False)

    environment = ruby_environment(Project(name="p", root=tmp_path / "p"))

    in_home = {path for path in environment.readable if path.is_relative_to(home)}
    assert in_home == {home / ".gem/ruby/3.1.0", home / ".rbenv"}
    assert environment.variables["GEM_PATH"] == f"{home}/.gem/ruby/3.1.0:"
    assert environment.variables["BUNDLE_WITHOUT"] == "docs"
    assert "secret" not in str(environment)
