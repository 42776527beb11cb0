import pytest

from covergen_core.coverage.model import FileCoverage
from covergen_core.coverage.paths import map_paths
from covergen_core.coverage.places import FilesOnDisk
from support.reports import write_files

FILES = {
    "util.py": "",
    "src/x.ts": "",
    "src/y.ts": "",
    "app/models/user.rb": "",
    "lib/tax.rb": "",
    "packages/a/src/x.ts": "",
    "packages/a/src/a1.ts": "",
    "packages/a/src/a2.ts": "",
    "packages/b/src/x.ts": "",
    "api/go.mod": "module example.com/shop/v2\n",
    "api/db/db.go": "",
    "api/tools/go.mod": "module example.com/shop/v2/extra\n",
    "api/tools/db/db.go": "",
    "core/src/main/java/com/shop/Cart.java": "package com.shop;",
    "one/src/main/java/com/shop/Twin.java": "package com.shop;",
    "two/src/main/java/com/shop/Twin.java": "package com.shop;",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("paths") / "shop", FILES)


@pytest.fixture(params=["listed", "on disk"])
def place(root, request):
    def place_paths(*paths, cwd=".", report=None, bases=()):
        """The file that each path maps to, or None."""
        mapped = map_paths(
            dict.fromkeys(paths, FileCoverage({1: 1})),
            root=root,
            cwd=cwd,
            files=tuple(FILES) if request.param == "listed" else FilesOnDisk(root),
            bases=bases,
            report=report and root / report,
        )
        assert all(mapped.names[path] not in FILES for path in mapped.unmatched)
        return [None if path in mapped.unmatched else mapped.names[path] for path in paths]

    return place_paths


@pytest.mark.parametrize(
    "path",
    [
        "src/x.ts",
        "./src/../src//x.ts",
        "src\\x.ts",
        "/home/runner/work/shop/shop/src/x.ts",
        "/app/src/x.ts",
        "C:\\Users\\ci\\build\\src\\x.ts",
        "c:\\BUILD\\SRC\\X.TS",
        "\\\\?\\D:\\a\\src\\x.ts",
        "file:///C:/my%20work/src/x.ts",
        "$PROJECT_PATH/src/x.ts",
        "../shop/src/x.ts",
        "shop/src/x.ts",
    ],
)
def test_a_path_from_anywhere_finds_its_file(place, path):
    assert place(path) == ["src/x.ts"]


def test_an_absolute_path_here_is_found_through_a_link_too(place, root, tmp_path):
    (tmp_path / "link").symlink_to(root)
    assert place(f"{root}/src/x.ts", f"{tmp_path}/link/util.py") == ["src/x.ts", "util.py"]


def test_a_relative_path_starts_at_cwd_though_the_root_has_one_like_it(place):
    assert place("src/x.ts", cwd="packages/a") == ["packages/a/src/x.ts"]
    assert place("/ci/src/x.ts", cwd="packages/b") == ["packages/b/src/x.ts"]


def test_a_report_of_the_whole_root_is_not_read_as_one_package(place):
    paths = ["src/x.ts", "packages/a/src/x.ts"]
    assert place(*paths, cwd="packages/a") == paths
    assert place(*(f"/ci/{path}" for path in paths), cwd="packages/a") == paths


def test_a_report_belongs_to_the_package_that_it_lies_in(place):
    assert place("src/x.ts", report="packages/b/coverage/lcov.info") == ["packages/b/src/x.ts"]
    assert place("src/x.ts", report="coverage/lcov.info") == ["src/x.ts"]


def test_the_longer_path_wins_over_one_that_it_ends_in(place):
    assert place("/ci/packages/b/src/x.ts") == ["packages/b/src/x.ts"]


def test_a_container_folder_may_share_its_name_with_one_here(place):
    found = place("/app/app/models/user.rb", "/app/lib/tax.rb")
    assert found == ["app/models/user.rb", "lib/tax.rb"]


def test_reports_joined_from_two_machines_are_both_placed(place):
    assert place("/ci/w/src/x.ts", "D:\\w2\\src\\y.ts") == ["src/x.ts", "src/y.ts"]


def test_paths_that_fit_only_one_folder_are_placed_there(place):
    assert place("src/a1.ts", "src/a2.ts") == ["packages/a/src/a1.ts", "packages/a/src/a2.ts"]


@pytest.mark.parametrize(
    "path",
    [
        "x.ts",
        "src/a1.ts",
        "legacy/src/x.ts",
        "/ci/other/x.ts",
        "/ci/mysrc/x.ts",
        "/ci/node_modules/dep/src/x.ts",
        "/usr/lib/site-packages/dep/util.py",
        "/ci/packages/b/src/y.ts",
        "/ci/lib/util.py",
        "SRC/X.TS",
        "example.com/other/db/db.go",
        "shop/Cart.java",
        "com/shop/Twin.java",
    ],
)
def test_a_file_that_merely_ends_alike_is_no_match(place, path):
    assert place(path) == [None]


@pytest.mark.parametrize(
    "stray", ["/ci/w/old/src/y.ts", "/ci/neighbour/src/y.ts", "/opt/dep/util.py", "../dep/src/y.ts"]
)
def test_a_stray_path_beside_the_project_is_no_match(place, stray):
    assert place("/ci/w/src/x.ts", "/ci/w/lib/tax.rb", stray) == ["src/x.ts", "lib/tax.rb", None]


def test_a_deleted_file_of_a_package_is_not_taken_for_the_roots(place):
    found = place("src/x.ts", "src/a1.ts", "src/a2.ts", "src/y.ts", cwd="packages/a")
    assert found[0] == "packages/a/src/x.ts"
    assert found[3] is None


def test_import_paths_go_to_the_module_that_has_the_longest_name(place):
    found = place("example.com/shop/v2/db/db.go", "example.com/shop/v2/extra/db/db.go")
    assert found == ["api/db/db.go", "api/tools/db/db.go"]


def test_a_package_path_finds_its_source_folder(place):
    assert place("com/shop/Cart.java") == ["core/src/main/java/com/shop/Cart.java"]
    twin = place("com/shop/Twin.java", report="two/target/site/jacoco.xml")
    assert twin == ["two/src/main/java/com/shop/Twin.java"]


def test_the_folders_that_a_report_names_are_used_unless_they_leave_a_choice(place):
    assert place("x.ts", bases=["/ci/packages/b/src"]) == ["packages/b/src/x.ts"]
    both = ["/ci/packages/a/src", "/ci/packages/b/src"]
    assert place("a1.ts", "x.ts", bases=both) == ["packages/a/src/a1.ts", None]


def test_another_project_on_this_machine_is_no_match_but_a_copy_is(place, tmp_path):
    write_files(tmp_path, {"other/src/x.ts": "something else", "copy/src/x.ts": ""})
    assert place(f"{tmp_path}/other/src/x.ts") == [None]
    assert place(f"{tmp_path}/copy/src/x.ts") == ["src/x.ts"]


def test_two_spellings_of_one_file_are_summed(root):
    report = {"src/x.ts": FileCoverage({1: 1}), "src\\x.ts": FileCoverage({1: 2})}
    assert map_paths(report, root=root, cwd=".", files=FILES).coverage["src/x.ts"].lines == {1: 3}


def test_no_path_or_link_leads_out_of_the_root(tmp_path):
    write_files(tmp_path, {"private/key": "", "root/a": ""})
    (tmp_path / "root/file").symlink_to(tmp_path / "private/key")
    (tmp_path / "root/folder").symlink_to(tmp_path / "private")
    files = FilesOnDisk(tmp_path / "root")
    assert [path for path in ("a", "file", "folder/key", "../private/key") if path in files] == [
        "a"
    ]
