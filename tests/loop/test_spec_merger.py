import pytest

from covergen_core.api import MergeError, Target
from covergen_core.config.load import load_config
from covergen_core.gate.model import Verdict
from covergen_core.loop.spec_merger import GeneratedTest, SpecMerger
from covergen_core.loop.write_tests import write_tests
from covergen_core.plugins import Plugins
from covergen_core.repo.repo import Repo
from covergen_core.report.model import CandidateResult, RepoResult
from covergen_core.sweep.deliver.parts import Part, split
from support.projects import write

FAILING = """\
package shop

import (
	"errors"
	"testing"
)

type failingDB struct{}

func (failingDB) Get() error { return errors.New("down") }

func TestFails(t *testing.T) { use(failingDB{}) }
"""
BORROWING = FAILING.replace('\t"errors"\n', "").partition("type")[0]
BORROWING += "func TestFails2(t *testing.T) { use(failingDB{}) }\n"


@pytest.fixture(autouse=True)
def no_formatter(monkeypatch):
    monkeypatch.setattr(SpecMerger, "_format", lambda self, spec, text: text)


def repo_of(root, runner, files):
    write(root, files)
    plugins = Plugins()
    config = load_config(
        config_file=None, root=root, runner=runner, sources=["**/*"], plugins=plugins
    )
    return Repo(config, config.repos[0], plugins)


def go_repo(root, files=()):
    return repo_of(root, "go", {"go.mod": "module shop\n", "a.go": "package shop\n", **dict(files)})


def assembled(repo, tests):
    merger, accepted = SpecMerger(repo), []
    for spec, text in tests.items():
        target = Target(source="a", symbol="a", spec=spec, lines=range(1, 2), uncovered=(1,))
        candidate = merger.candidate(GeneratedTest(target, text))
        merger.merges_with(accepted, candidate)
        accepted.append(candidate)
    return merger.assemble(accepted)


def results(tests):
    verdict = Verdict(status="accepted")
    return tuple(CandidateResult(spec=s, verdict=verdict, text=text) for s, text in tests.items())


def test_two_new_specs_of_a_package_share_an_equal_helper(tmp_path):
    assembly = assembled(go_repo(tmp_path), {"b_test.go": FAILING, "a_test.go": FAILING})

    assert assembly.files == {"a_test.go": FAILING.encode(), "b_test.go": BORROWING.encode()}
    assert [each.cases[0].name for each in assembly.selections] == ["TestFails2", "TestFails"]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("z_test.go", FAILING, BORROWING),
        ("z_test.go", FAILING.replace("down", "up"), None),
        ("z_test.go", FAILING.replace('"errors"', '"example.com/errors"'), None),
        ("z_test.go", f"//go:build integration\n\n{FAILING}", None),
        ("z_linux_test.go", FAILING, None),
        ("z_test.go", FAILING.replace("shop", "shop_test"), FAILING),
        ("other/z_test.go", FAILING, FAILING),
    ],
    ids=["equal", "other code", "other import", "tag", "platform", "other package", "other folder"],
)
def test_a_helper_of_a_neighbour_is_used_or_avoided(tmp_path, name, text, expected):
    apart = FAILING.replace("failingDB", "failingDB2").replace("TestFails", "TestFails2")

    assembly = assembled(go_repo(tmp_path, {name: text}), {"a_test.go": FAILING})

    assert assembly.files == {"a_test.go": (expected or apart).encode()}


def test_a_package_gets_no_second_main(tmp_path):
    main = FAILING + "\nfunc TestMain(m *testing.M) { %s() }\n"

    with pytest.raises(MergeError, match="TestMain"):
        assembled(go_repo(tmp_path), {"a_test.go": main % "up", "b_test.go": main % "down"})


def test_no_draft_leans_on_a_helper_in_another(tmp_path):
    repo, tests = go_repo(tmp_path), {"a_test.go": FAILING, "b_test.go": FAILING}
    whole = Part(results(tests), dict(assembled(repo, tests).files))

    parts = split(repo, whole, most_lines=15)

    assert [part.files for part in parts] == [{spec: FAILING.encode()} for spec in tests]


def test_a_spec_is_not_written_without_the_helpers_that_it_borrows(tmp_path):
    repo, tests = go_repo(tmp_path), {"a_test.go": FAILING, "b_test.go": FAILING}
    files = dict(assembled(repo, tests).files)
    (tmp_path / "a_test.go").write_text("package shop\n")
    run = RepoResult(name="a", runner="go", root=tmp_path, candidates=results(tests), files=files)

    result = write_tests(repo, run)

    assert (result.status, result.files) == ("failed", {})
    assert not (tmp_path / "b_test.go").exists()


@pytest.mark.parametrize(
    ("present", "added"),
    [(["tests/x/__init__.py"], ["tests/y/z/__init__.py", "tests/y/__init__.py"]), ([], [])],
)
def test_new_folders_become_packages_where_the_others_are(tmp_path, present, added):
    repo = repo_of(tmp_path, "pytest", dict.fromkeys(["a.py", "tests/x/test_b.py", *present], ""))
    tests = {"tests/y/z/test_a.py": "def test_a(): ...\n"}

    files = dict(assembled(repo, tests).files)

    assert list(files) == [*tests, *added]
    assert [part.files for part in split(repo, Part(results(tests), files), 1)] == [files]
