import pytest

from covergen_core.api import CovergenError
from covergen_core.config.globs import matches


@pytest.mark.parametrize(
    ("glob", "matched", "unmatched"),
    [
        ("**/*.py", ["a.py", "a/b/.c.py"], ["a.pyc", "a.py/b"]),
        ("*.py", ["a.py"], ["a/b.py"]),
        ("src/**/*.{ts,tsx}", ["src/a.ts", "src/b/c.tsx"], ["src/a.js", "mysrc/a.ts"]),
        ("{a,b/{c,d}}/?.x", ["a/1.x", "b/d/1.x"], ["b/1.x", "a/12.x"]),
        ("*.{ts}", ["a.ts", "a.{ts}"], ["a.js"]),
        ("app/[id].ts", ["app/[id].ts"], ["app/i.ts"]),
        ("src", ["src/a", "src/b/c"], ["srcs/a", "a/src/b"]),
        ("./gen*/", ["gen1/a"], ["a/gen1/b"]),
        ("**/gen/**", ["gen/a", "a/gen/b/c"], ["agen/b"]),
        ("a*b*c", ["abc", "axbxbxc"], ["ac", "acb", "a/b/c"]),
        ("a*b*c*d", ["abcd"], ["acbd"]),
        ("**/!(*.e2e).test.ts", ["a.test.ts", "b/c.test.ts"], ["b/c.e2e.test.ts"]),
        ("app/(shop)/@modal/*.ts", ["app/(shop)/@modal/a.ts"], ["app/shop/@modal/a.ts"]),
        (".", ["a/b"], []),
        ("", [], ["a"]),
    ],
)
def test_a_glob_matches_whole_paths(glob, matched, unmatched):
    assert [path for path in matched + unmatched if matches(path, [glob])] == matched


def test_no_globs_match_nothing():
    assert not matches("a", [])


def test_a_glob_with_too_many_stars_to_end_is_refused():
    with pytest.raises(CovergenError, match="more than 8 stars"):
        matches("a" * 200, ["*a" * 40 + "b"])


def test_braces_cannot_multiply_without_limit():
    with pytest.raises(CovergenError, match="more than 1000 patterns"):
        matches("a", ["{a,b}" * 40])
