import pytest

from covergen_adapters.go import layout, plugin
from covergen_adapters.languages.go.project.constraints import is_built
from covergen_core.api import Project

WORK = plugin.covergen_fixture() / "scenarios/workspace-and-build-tags"


@pytest.mark.parametrize(
    ("path", "constraint", "built"),
    [
        ("a_test.go", "", True),
        ("windows.go", "", True),
        ("a_windows_test.go", "", False),
        ("a_linux_arm64.go", "", False),
        ("testdata/a.go", "", False),
        ("a.go", "!integration && go1.21", True),
        ("a.go", "linux || windows && cgo", True),
        ("a.go", "(linux || windows) && cgo", False),
    ],
)
def test_names_and_constraints_decide_what_is_built(path, constraint, built):
    text = f"//go:build {constraint}\n\npackage a\n" if constraint else "package a\n"
    assert is_built(path, text, {"linux", "amd64"}) == built


def test_a_member_of_a_workspace_needs_the_workspace_as_its_root():
    assert layout.detect(WORK).includes_nested
    assert layout.detect(WORK / "app").root == WORK
    assert layout.detect(WORK / "app/trip") is None


def test_an_external_spec_is_told_the_import_path():
    project = Project(name="w", root=WORK, files=("app/trip/trip_test.go",))
    external = layout.spec_context(project, "app/trip/trip.go", "app/trip/trip_test.go")
    assert external.import_hint == 'package trip_test\n\nimport "example.com/app/trip"'
    new = layout.spec_context(project, "app/idle/idle.go", "app/idle/idle_test.go")
    assert new.import_hint == "package idle"


def test_new_cases_stay_out_of_a_spec_that_is_not_built():
    project = Project(name="w", root=WORK)
    placed = layout.place_spec(project, "units/units.go", "units/imperial_test.go")
    assert placed == "units/units_test.go"
