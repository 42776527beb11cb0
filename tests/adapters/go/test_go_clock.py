"""Go's libraries keep the real clock while the project's is moved."""

import pytest

from support.projects import covergen, write

pytestmark = pytest.mark.needs("go")

SOURCE = """
    package it

    import (
        "context"
        "time"
    )

    func State(left time.Duration) string {
        ctx, cancel := context.WithDeadline(context.Background(), time.Now().Add(left))
        defer cancel()
        if ctx.Err() != nil {
            return "late"
        }
        return "open"
    }
"""
SPEC = """
    package it

    import "testing"

    func TestState(t *testing.T) {
        if got := State(-1); got != "late" {
            t.Errorf("got %q", got)
        }
    }
"""


def test_a_deadline_that_a_library_checks_is_no_dependence_on_the_date(tmp_path):
    write(tmp_path, {"go.mod": "module it\n\ngo 1.21\n", "it.go": SOURCE, "it_test.go": SPEC})

    (verdict,) = covergen("gate", tmp_path / "it_test.go", "--root", tmp_path, "--json").candidates

    assert verdict["status"] == "accepted"
    assert any(each.startswith("not tried on a later date") for each in verdict["warnings"])
