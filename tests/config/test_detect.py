import pytest

from covergen_core.config.discovery import discover
from support.reports import write_files
from support.toy_runners import toy_plugins


def package(folder, manifest="", language="aa", tested=True):
    names = [f"src/x.{language}", *([f"src/x_test.{language}"] if tested else [])]
    files = dict.fromkeys(names, "") | {f"{language}.manifest": manifest}
    return {f"{folder}/{name}": text for name, text in files.items()}


@pytest.fixture
def find(tmp_path):
    def find_in(files, top="."):
        folder = write_files(tmp_path / "mono", files) / top
        return discover(folder.resolve(), toy_plugins()).repos

    return find_in


def places(repos):
    return [(repo.cwd, repo.runner) for repo in repos]


def test_the_surest_runner_of_each_language_has_the_folder(find):
    repos = find(package(".", "ape-test") | package(".", language="bb"))
    assert [repo.name for repo in repos] == ["mono-ape-test", "mono-bee"]


def test_a_manifest_that_only_sets_up_tools_is_no_package(find):
    assert places(find(package(".") | package(".", language="bb", tested=False))) == [(".", "ant")]


def test_a_workspaces_bare_top_gives_way_to_its_packages_tested_or_not(find):
    top = {"aa.manifest": "", "build.aa": "", "tools/script.bb": ""}
    repos = find(top | package("apps/web") | package("libs/new", tested=False))
    assert places(repos) == [("apps/web", "ant"), ("libs/new", "ant")]


def test_a_nested_package_is_left_out_of_its_parent(find):
    outer, inner = find(package(".") | package("plugins/one"))
    assert (outer.exclude, inner.cwd) == (["plugins/one/**"], "plugins/one")


def test_a_suite_that_runs_its_members_is_one_repo_unless_one_has_its_own_runner(find):
    repos = find(package(".", "ant nested") | package("one") | package("two", "ape-test"))
    assert places(repos) == [(".", "ant"), ("two", "ape-test")]


def test_a_member_takes_its_workspace_as_the_root(find, tmp_path):
    (repo,) = find(package("member", "member"), top="member")
    assert (repo.root, repo.cwd) == (tmp_path / "mono", "member")


def test_vendored_generated_example_and_ignored_code_holds_no_package(find):
    files = package(".") | {".gitignore": "/out\nscratch*/\n", ".git/HEAD": "", "sub/.git": ""}
    not_ours = ("vendor/a", "examples/b", "src/generated", "deps/c", "sub", "docs")
    for folder in (*not_ours, ".cache", "out", "x/scratch1"):
        files |= package(folder)
    (repo,) = find(files)
    left_out = ["docs", "examples", "src/generated", "sub", "vendor"]
    assert sorted(repo.exclude) == [f"{folder}/**" for folder in left_out]


def test_code_that_is_only_named_like_an_example_is_kept(find):
    own = {"aa.manifest": "", "demo/a.aa": "", "demo/fixtures/b.aa": "", "a_test.aa": ""}
    (repo,) = find(own | package("example"))
    assert repo.exclude == ["example/**"]


def test_tested_code_needs_no_manifest(find):
    assert places(
        find({"svc/a.aa": "", "svc/t/a_test.aa": ""} | package("web", language="bb"))
    ) == [
        ("svc", "ant"),
        ("web", "bee"),
    ]


def test_packages_with_one_folder_name_get_distinct_names(find):
    repos = find(package("a/api") | package("b/api") | package("web"))
    assert [repo.name for repo in repos] == ["a-api", "b-api", "web"]


def test_each_clone_in_a_folder_of_clones_is_its_own_root(find, tmp_path):
    (repo,) = find(package("clone/pkg") | {"clone/.git/HEAD": ""})
    assert (repo.root, repo.cwd) == (tmp_path / "mono/clone", "pkg")


def test_a_runner_that_trips_over_one_folder_hides_no_other(find, caplog):
    assert places(find(package("bad", "broken", tested=False) | package("good"))) == [
        ("good", "ant")
    ]
    assert "the manifest is broken" in caplog.text


def test_a_link_back_up_is_not_followed(find, tmp_path):
    write_files(tmp_path / "mono", package("a"))
    (tmp_path / "mono/a/loop").symlink_to(tmp_path / "mono")
    assert places(find({})) == [("a", "ant")]
