import pytest

from covergen_core.plugins import Plugins
from covergen_core.repo.toolbox import Toolbox

LANGUAGES = Plugins().languages
GO = "package a\nfunc TestA(t *testing.T) {\n%s\n}\n"


def trapped(name, text):
    language = LANGUAGES[name]
    document = Toolbox([language]).parse(f"a{language.extensions[0]}", text)
    result = document.edited(edit for _, edit in language.traps(document))
    assert not document.reparse(result).root.has_error
    return result.count(language.crash)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("python", "for x in f():\n    with g():\n        assert x == 1\n"),
        ("python", "if f(): assert g() == 1\n"),
        ("python", "try:\n    f()\nexcept E as e:\n    assert e.code == 1\n"),
        ("javascript", "f().forEach((x) => expect(x).toBe(1));\n"),
        ("javascript", "try { f() } catch (e) {\n  // why\n  expect(e.code).toBe(1)\n}\n"),
        ("go", GO % "for _, x := range f() {\n\tif x != 1 {\n\t\tt.Error(x)\n\t}\n}"),
        ("go", GO % "if err := f(); err != nil {\n\tif err != E {\n\t\tt.Error(err)\n\t}\n}"),
        ("rust", "fn a() {\n    if let Some(x) = f() {\n        assert_eq!(x, 1);\n    }\n}\n"),
        ("ruby", "f.each { |x| expect(x).to eq 1 }\n"),
        ("ruby", "if f\n  expect(g).to eq 1\nend\n"),
    ],
)
def test_a_body_that_may_never_run_takes_a_trap(name, text):
    assert trapped(name, text) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("python", "if f() != 1:\n    pytest.fail('no')\n"),
        ("javascript", "if (f() !== 1) {\n  throw new Error('no');\n}\n"),
        ("javascript", "expect(() => f().forEach((x) => g(x))).toThrow(E);\n"),
        ("go", GO % "if f() != 1 {\n\tt.Error()\n}"),
        ("go", GO % "for _, e := range f() {\n\tt.Error(e)\n}"),
        ("go", GO % "xs := []int{1}\nfor _, x := range xs {\nif f() != x {\nt.Error()\n}\n}"),
        ("rust", "fn a() {\n    if f() != 1 {\n        panic!();\n    }\n}\n"),
        ("ruby", "expect(f).to eq(g.map { |x| x + 1 })\n"),
    ],
)
def test_a_body_that_is_meant_not_to_run_or_is_a_table_takes_none(name, text):
    assert trapped(name, text) == 0


CONTAINS = "if slices.ContainsFunc(xs, func(x int) bool { return x != 1 }) {\nt.Error()\n}"


@pytest.mark.parametrize(
    ("name", "text", "traps"),
    [
        ("python", "assert all(x == 1 for x in xs)\n", 1),
        ("python", "fine = not any([x > 1 for x in xs])\nassert fine is True\n", 1),
        ("python", "assert not any(errors)\n", 0),
        ("javascript", "expect(xs.every((x) => x === 1)).toBe(true);\n", 1),
        ("javascript", "const bad = xs.some(isBad);\nassert.ok(!bad);\n", 1),
        ("javascript", "expect(xs.length === 2 && xs.every(isGood)).toBe(true);\n", 0),
        ("go", GO % CONTAINS, 1),
        ("go", GO % CONTAINS.replace("if ", "if len(xs) != 2 || "), 0),
        ("rust", "fn a() { assert!(xs.iter().all(|x| *x == 1)); }\n", 1),
        ("rust", "fn a() { assert!(xs.len() == 2 && xs.iter().all(good)); }\n", 0),
        ("ruby", "expect(xs).to all(eq(1))\n", 1),
        ("ruby", "expect(xs.none? { |x| x > 1 }).to be true\n", 1),
        ("ruby", "expect(xs.none?).to be true\n", 0),
    ],
)
def test_a_check_of_every_item_takes_a_trap_unless_it_also_counts_them(name, text, traps):
    assert trapped(name, text) == traps
