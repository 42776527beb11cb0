from pathlib import Path

import pytest

from covergen_core.api import CovergenError
from covergen_core.config.load import load_config
from support.reports import write_files
from support.toy_runners import toy_plugins

CLEAN = """\
# Café
gate: {k: 5, gain: optional}
repos:
  - name: café
    runner: ape-test
    sources: ["src/**"]
    validate: [[lint, "a b"]]
    gate: {k: 2}
    ape_test: {command: [run, it], race: true}
"""
ENTRY = "repos:\n  - runner: ant\n    "


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"aa.manifest": "ant lint", "src/a.aa": ""}))

    def load_text(text=None, **flags):
        if text is not None:
            write_files(tmp_path, {"covergen.yaml": text})
        given = {"config_file": None, "root": None, "runner": None, "sources": ()} | flags
        return load_config(**given, plugins=toy_plugins())

    return load_text


def test_with_no_file_the_project_is_detected_and_nobody_is_billed(load, tmp_path):
    config = load()
    (repo,) = config.repos
    assert (config.generator, config.file) == ("probe", None)
    assert (repo.name, repo.root, repo.runner) == (tmp_path.name, tmp_path, "ant")
    assert (repo.sources, repo.validate_commands) == (["**/*.aa"], [])


def test_an_empty_file_has_the_defaults_and_the_detected_project(load):
    config = load("# nothing yet\n")
    assert (config.generator, config.repos[0].runner) == ("claude-code", "ant")


def test_a_repo_gets_the_top_level_settings_under_its_own_and_its_runners_block(load):
    (repo,) = load(CLEAN).repos
    assert (repo.gate.k, repo.gate.gain, repo.gate.confirm_runs) == (2, "optional", 10)
    assert repo.runner_options == {"command": ["run", "it"], "race": True}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n"),
        f"---\n{CLEAN}---\n",
        CLEAN.replace('["src/**"]', "src/**"),
        CLEAN.replace('["src/**"]', "src\\**"),
        CLEAN.replace("[run, it]", "run it"),
        CLEAN.replace('[[lint, "a b"]]', "lint 'a b'"),
        CLEAN.replace('[[lint, "a b"]]', "[lint 'a b']"),
        CLEAN.replace("optional", "Optional").replace("ape-test", "Ape-Test"),
        CLEAN.replace("k: 5", "k: '5'") + "    exclude:\nmutation:\n",
        CLEAN.replace("gate: {k: 5", "gate: &all {k: 5").replace("{k: 2}", "{<<: *all, k: 2}"),
    ],
    ids=range(15),
)
def test_a_file_as_people_save_it_loads_like_a_clean_one(load, saved):
    assert load(saved).model_dump() == load(CLEAN).model_dump()


def test_names_may_be_in_any_letter_case(load):
    config = load("generator: Probe\nsandbox: LOCAL")
    assert (config.generator, config.sandbox) == ("probe", "local")


def test_text_stays_as_it_was_typed(load):
    (repo,) = load(ENTRY + "name: no\n    env: {V: 1.10, ON: yes, MODE: 0755}").repos
    assert (repo.name, repo.env) == ("no", {"V": "1.10", "ON": "yes", "MODE": "0755"})


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("gate:\n  confirm_run: 1", 2, "nearest known key is `confirm_runs`"),
        ("Generator: api", 1, "nearest known key is `generator`"),
        ("\nrunner: ant", 2, "belongs in an entry of `repos`"),
        ("folder: /", 1, "unknown key `folder`"),
        ("api: {model: x}", 1, "unknown key `api`"),
        (ENTRY + "runner_options: {}", 3, "unknown key `runner_options`"),
        (ENTRY + "ant: {comand: x}", 3, "nearest known key is `command`"),
        (ENTRY + "runner: bee", 3, "duplicate key `runner`: line 2"),
        ("gate:\n\tk: 1", 2, "tab"),
        ("gate: {k: 0}", 1, "greater than or equal to 1"),
        ("gate: {k: many}", 1, "`gate.k` cannot be 'many'"),
        ("gate: {gain: lines}", 1, "'line', 'line_or_branch' or 'optional'"),
        ("gate: strict", 1, "must be a block"),
        ("generator:", 1, "`generator` is empty"),
        ("generator: claude_code", 1, "Did you mean `claude-code`"),
        ("```yaml\nsandbox: local\n```", 1, "Markdown fence"),
        ("sandbox:\u00a0local\ngate: {}", 1, "no-break space"),
        ("version: 2", 1, "It should be 1"),
        ("price_per_mtok:\n  m: {input: 1}", 2, "output` is missing"),
        ("- a", 1, "the file must be a block"),
        ("repos:\n  name: a", 1, "must be a list"),
        ("repos:\n  - runner: ent", 2, "Did you mean 'ant'"),
        ("repos:\n  - name: a\n  - name: a", 3, "two repos are named"),
        (ENTRY + "sources: [**/*.aa]", 3, "Put globs in quotes"),
        (ENTRY + "sources: ['!a']", 3, "under `exclude`"),
        (ENTRY + "sources: “src”", 3, "curly quotes"),
        (ENTRY + "spec_template: {dir}/x", 3, "Put templates in quotes"),
        (ENTRY + "spec_template: '{name}'", 3, "unknown part {name}"),
        (ENTRY + "validate: [lint, .]", 3, "list of commands"),
        (ENTRY + "validate: a && b", 3, "needs a shell"),
        (ENTRY + "validate: [[]]", 3, "empty command"),
        (ENTRY + "cwd: ../other", 3, "outside `root`"),
        (ENTRY + "disable_rules: [no_sleep]", 3, "Did you mean `no-sleep`"),
        ("sandbox: !!python/name:os.system x", 1, "means nothing here"),
        ("sandbox: a\n---\nsandbox: b", 3, "second YAML document"),
        ("sandbox: a\nstate_dir: \x07", 2, "control character"),
        ("my_oracle: &a {b: *a}", 1, "refers to itself"),
        ("a: " + "[" * 50 + "]" * 50, 1, "nesting is over the limit"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_wrong_file_is_refused_with_its_line_and_cause(load, text, line, said):
    with pytest.raises(CovergenError) as refusal:
        load(text)
    assert f"covergen.yaml, line {line}: " in str(refusal.value)
    assert said in str(refusal.value)


def test_an_alias_bomb_is_refused_unexpanded(load):
    levels = [f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]" for n in range(12)]
    with pytest.raises(CovergenError, match="with aliases expanded"):
        load("\n".join(["a0: &a0 [x]", *levels]))


def test_a_huge_file_is_refused(load):
    with pytest.raises(CovergenError, match="limit for a config is 1 MB"):
        load("#" * 1_000_001)


def test_explore_is_only_a_warning(load, caplog):
    assert load("explore: {enabled: true}\n" + CLEAN).repos[0].name == "café"
    assert "line 1: `explore` is ignored" in caplog.text


def test_a_plugins_generator_has_a_block_of_its_own(load):
    assert load("my_oracle: {depth: 2}").generator_options == {"my-oracle": {"depth": 2}}


def test_paths_start_at_the_file_wherever_it_is(load, tmp_path):
    write_files(tmp_path, {"ci/c.yaml": "repos: [{root: .., env_file: test.env}]"})
    (repo,) = load(config_file=Path("ci/c.yaml")).repos
    assert (repo.root, repo.env_file) == (tmp_path, f"{tmp_path}/ci/test.env")


def test_the_file_is_looked_for_in_the_root_that_was_given(load, tmp_path):
    write_files(tmp_path, {"other/b.bb": ""})
    config = load(CLEAN, root=Path("other"))
    assert (config.generator, config.repos[0].runner) == ("probe", "bee")


def test_flags_override_the_only_entry(load):
    (repo,) = load(CLEAN, runner="bee", sources=["lib"]).repos
    assert (repo.name, repo.runner, repo.sources, repo.runner_options) == (
        "café",
        "bee",
        ["lib"],
        {},
    )


def test_a_runner_chooses_among_several_entries(load):
    repos = load("repos: [{name: a, runner: ant}, {name: b, runner: bee}]", runner="bee").repos
    assert [repo.name for repo in repos] == ["b"]


def test_sources_choose_the_language(load, tmp_path):
    write_files(tmp_path, {"bb.manifest": "", "lib/b.bb": ""})
    assert [repo.runner for repo in load(sources=["lib/**"]).repos] == ["bee"]


def test_a_missing_root_of_one_entry_stops_no_other(load):
    text = "repos: [{name: gone, root: gone, runner: ant}, {name: here}]"
    assert [repo.name for repo in load(text).repos] == ["gone", "here"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ({"config_file": Path("absent.yaml")}, "absent.yaml cannot be read"),
        ({"root": Path("absent")}, "is not a folder"),
        ({"root": Path("empty")}, "No project was found"),
        ({"runner": "bea"}, "Did you mean 'bee'"),
    ],
)
def test_a_wrong_flag_is_named(load, tmp_path, flags, said):
    (tmp_path / "empty").mkdir()
    with pytest.raises(CovergenError, match=said):
        load(**flags)
