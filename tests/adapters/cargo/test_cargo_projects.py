import pytest

from covergen_adapters.cargo import plugin
from covergen_adapters.languages.rust import LANGUAGE
from covergen_adapters.languages.rust.project.layout import Target, edition_of
from covergen_adapters.languages.rust.project.modules import Crates
from covergen_adapters.languages.rust.project.options import options_of
from covergen_adapters.languages.rust.project.toolchain import Toolchain
from covergen_core.api import CovergenError, Project
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.plugins import Plugins
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.toolbox import Toolbox
from covergen_fixtures import FIXTURES
from support.harnesses import write_files

ROOT = FIXTURES / "cargo/scenarios/workspace-inline-and-integration"
PROJECT = Project(name="it", root=ROOT)
TOOLS = Toolbox([LANGUAGE])


def options(**given):
    return options_of(Project(name="it", root=ROOT, options=given))


def test_a_member_is_detected_with_its_workspace():
    assert plugin.covergen_detect(ROOT, ()).includes_nested
    assert plugin.covergen_detect(ROOT / "cli", ()).root == ROOT
    assert plugin.covergen_detect(ROOT / "cli/src", ()) is None
    assert edition_of(ROOT, "cli/src/main.rs") == "2024"


def test_new_cases_go_to_the_file_of_a_declared_test_module():
    def place(source):
        return plugin.covergen_place_spec(PROJECT, source, source, TOOLS)

    assert place("words/src/plural.rs") == "words/src/plural/tests.rs"
    assert place("words/src/lib.rs") is None


@pytest.mark.parametrize(
    ("spec", "hint"),
    [
        ("words/src/plural/tests.rs", "use super::*;"),
        ("words/src/lib.rs", "use crate::plural::*;"),
        ("words/tests/plural.rs", "use word_count::plural::*;"),
    ],
)
def test_the_import_hint_fits_the_place_of_the_spec(spec, hint):
    context = plugin.covergen_spec_context(PROJECT, "words/src/plural.rs", spec, TOOLS)
    assert context.import_hint == hint


def test_modules_are_found_through_paths_macros_and_inline_modules(tmp_path):
    files = {
        "lib.rs": '#[path = "x/y.rs"] mod a; mod b { mod c; } cfg_if! { if #[cfg(x)] { mod d; } }',
        "x/y.rs": "mod r#type;",
        "x/type.rs": "",
        "b/c/mod.rs": "",
        "d.rs": "",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    crates = Crates(tmp_path, TOOLS)

    assert set(crates.modules("lib.rs").values()) == set(files)
    assert crates.locate("lib.rs", "b::c::tests::one") == ("b/c/mod.rs", "tests > one")
    assert crates.locate("lib.rs", "b::one") == ("lib.rs", "b > one")


def test_options_are_sorted_between_cargo_and_the_test_programs():
    found = options(
        command=["cargo", "+beta", "nextest", "run", "--all-features", "--no-fail-fast"],
        packages=["count", "-p", "word-count"],
        test_args="--test-threads 1 --release -- --skip slow --nocapture",
    )

    assert found.cargo == ("cargo", "+beta")
    assert found.flags == ("--all-features", "--release")
    assert found.harness == ("--test-threads", "1", "--skip", "slow")
    assert found.scope() == ["--package=count", "-p", "word-count", "--tests"]


def test_a_selection_builds_only_its_own_target():
    target = Target("count", "test", "cli", "cli/tests/cli.rs")

    assert options().scope() == ["--workspace", "--tests"]
    assert options().scope([target]) == ["--package=count", "--test=cli"]
    assert options(test_args=["--features=loud"]).scope([target]) == ["--workspace", "--test=cli"]


def test_an_option_of_the_wrong_type_is_explained():
    with pytest.raises(CovergenError, match=r"cargo\.packages"):
        options(packages={"count": True})


def test_missing_llvm_tools_come_with_the_command_for_this_toolchain():
    with_rustup = Toolchain({"llvm": "22", "rustup": "yes"}).llvm_check("llvm-cov")

    assert (with_rustup.ok, with_rustup.fix) == (False, "rustup component add llvm-tools")
    assert "llvm-22" in Toolchain({"llvm": "22"}).llvm_check("llvm-cov").fix


def test_the_sandbox_is_not_shown_the_token_in_cargos_home(tmp_path, monkeypatch):
    (tmp_path / "registry").mkdir()
    (tmp_path / "credentials.toml").write_text("")
    monkeypatch.setenv("CARGO_HOME", str(tmp_path))

    readable = plugin.covergen_environment(PROJECT).readable

    assert [path for path in readable if path.is_relative_to(tmp_path)] == [tmp_path / "registry"]


def test_modules_that_are_built_only_for_tests_are_specs_and_not_sources(tmp_path):
    files = {
        "Cargo.toml": '[package]\nname = "it"\n',
        "src/lib.rs": "mod cut;\n#[cfg(test)]\npub(crate) mod fakes;\n",
        "src/fakes.rs": "",
        "src/cut/mod.rs": "#[cfg(test)]\nmod checks;\n#[cfg(not(test))]\nmod real;\n"
        '#[cfg(test)]\n#[path = "../fakes.rs"]\nmod real;\n',
        "src/cut/real.rs": "",
        "src/cut/checks/mod.rs": "mod ranges;",
        "src/cut/checks/ranges.rs": "#[test]\nfn reversed() {}\n",
    }
    write_files(tmp_path, files)
    entry = RepoConfig.model_validate({"name": "it", "root": tmp_path, "runner": "cargo"})

    crate = Codebase(Config(repos=[entry]), entry, Plugins())

    assert crate.project.sources == ("src/cut/mod.rs", "src/cut/real.rs", "src/lib.rs")
    assert crate.specs == ("src/cut/checks/mod.rs", "src/cut/checks/ranges.rs", "src/fakes.rs")
