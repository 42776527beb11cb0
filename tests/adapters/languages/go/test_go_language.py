import subprocess

import pytest

from covergen_adapters.languages.go import LANGUAGE
from covergen_core.api import MergeError
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.syntax.document import parse

SPEC = """package shop

import "testing"

func want() int { return 1 }

// TestTotal covers one item.
func TestTotal(t *testing.T) {
	if Total() != want() {
		t.Fail()
	}
}
"""
EXTERNAL = 'package shop_test\n\nimport (\n\t"testing"\n\n\t"example.com/shop"\n)\n\n'


def go(text):
    return parse(LANGUAGE, "a_test.go", text)


def merged(spec, candidate):
    return LANGUAGE.merge(go(spec), go(candidate))


def names(text):
    return [case.name for case in LANGUAGE.cases(go(text))]


def in_test(body):
    return go(f"package a\nfunc TestA(t *testing.T) {{\n{body}\n}}\n")


def planted(code):
    found = mutants_of(LANGUAGE, go(f"package a\n{code}\n"))
    return {(m.operator, m.original, m.role) for m in found}


def test_cases_are_what_go_test_would_run():
    text = """package a
import "github.com/stretchr/testify/suite"
func TestMain(m *testing.M) {}
func Testing(t *testing.T) {}
func Test_a(t *testing.T) {}
func FuzzA(f *testing.F) {}
func BenchmarkA(b *testing.B) {}
func ExampleA() {}
func ExampleB() {
	// Output: 1
}
func TestS(t *testing.T) { suite.Run(t, new(S)) }
func (s *S) SetupTest() {}
func (s *S) TestIt() {}
"""
    assert names(text) == ["Test_a", "FuzzA", "ExampleB", "S > TestIt"]
    assert LANGUAGE.cases(go(text))[0].is_reported_as("Test_a > row_1")
    assert not LANGUAGE.cases(go(text))[0].is_reported_as("Test_ab")


def test_definitions_name_their_receiver():
    text = "package a\ntype S[T any] struct{}\nfunc NewS() {}\nfunc (s *S[T]) Pop() { var x int }"
    assert [d.symbol for d in LANGUAGE.definitions(go(text))] == ["S", "NewS", "S.Pop"]


@pytest.mark.needs("gofmt")
def test_imports_join_in_one_sorted_block():
    candidate = """package shop

import (
	"errors"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
)

func TestErr(t *testing.T) { assert.NotEqual(t, errors.New(""), unicode.MaxRune) }
"""
    text = merged(SPEC, candidate)
    assert text.startswith(candidate[: candidate.index("func")])
    assert SPEC[SPEC.index("func") :] in text
    assert subprocess.run(["gofmt"], input=text, text=True, capture_output=True).stdout == text


def test_the_same_reply_twice_gives_new_names_and_one_helper():
    text = merged(merged(SPEC, SPEC), SPEC)
    assert names(text) == ["TestTotal", "TestTotal2", "TestTotal3"]
    assert text.count("func want") == 1
    assert "// TestTotal2 covers" in text


def test_a_helper_that_differs_is_renamed_with_its_uses():
    text = merged(SPEC, SPEC.replace("return 1", "return 2"))
    assert text.startswith(SPEC)
    assert "func want2() int { return 2 }" in text and "Total() != want2()" in text


def test_a_fake_with_another_method_becomes_a_type_of_its_own():
    fake = 'package a\n\ntype fake struct{}\n\nfunc (fake) Get() string { return "%s" }\n'
    text = merged(fake % "x", fake % "y")
    assert "type fake2 struct{}" in text and 'func (fake2) Get() string { return "y" }' in text


def test_an_example_is_renamed_as_vet_wants():
    example = "package a\n\nfunc ExampleA() {\n\t// Output:\n}\n"
    assert names(merged(example, example)) == ["ExampleA", "ExampleA_case2"]


def test_two_packages_of_one_name_are_told_apart():
    spec = 'package a\n\nimport "math/rand"\n\nvar x = rand.Int\n'
    text = merged(spec, 'package a\n\nimport "crypto/rand"\n\nvar y = rand.Reader\n')
    assert 'cryptorand "crypto/rand"' in text and "y = cryptorand.Reader" in text


def test_a_candidate_moves_between_a_package_and_its_test_twin():
    outside = "func TestCart(t *testing.T) { _ = shop.Cart{Size: shop.Max}.Total() }\n"
    inside = outside.replace("shop.", "")
    assert merged(SPEC, EXTERNAL + outside) == f"{SPEC}\n{inside}"
    assert merged(EXTERNAL, f'package shop\nimport "testing"\n{inside}') == EXTERNAL + outside


def test_a_second_test_main_is_refused():
    main = "package a\nfunc TestMain(m *testing.M) { %s }\n"
    with pytest.raises(MergeError, match="TestMain"):
        merged(main % "m.Run()", main % "os.Exit(m.Run())")


def test_removing_cases_drops_only_the_imports_that_they_alone_used():
    extra = 'package shop\nimport "errors"\nfunc TestErr(t *testing.T) { errors.New("") }\n'
    document = go(merged(SPEC, extra))
    cases = LANGUAGE.cases(document)
    assert LANGUAGE.without_cases(document, cases[1:]) == SPEC.replace(
        '"testing"', '(\n\t"testing"\n)'
    )
    assert (
        LANGUAGE.without_cases(document, cases) == "package shop\n\nfunc want() int { return 1 }\n"
    )


def test_a_local_name_does_not_keep_an_import_alive():
    kept = "func host(url Address) string { return url.Host }\n"
    document = go(
        f'package a\n\nimport "net/url"\n\n{kept}\nfunc TestA(t *T) {{ url.Parse("") }}\n'
    )
    assert LANGUAGE.without_cases(document, LANGUAGE.cases(document)) == f"package a\n\n{kept}"


def test_tidying_mends_the_header_and_the_imports():
    body = "func TestA(t *testing.T) { shop.Total() }\n"
    source = go("//go:build pro\n\npackage shop\n")
    hint = 'package shop_test\n\nimport "example.com/shop"'
    tidied = LANGUAGE.tidy(go(f'import "os"\n\n{body}'), source, hint)
    assert tidied == f"//go:build pro\n\n{EXTERNAL}{body}"


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("time.Sleep(time.Second)", {"no-sleep"}),
        ("<-time.After(d)", {"no-sleep"}),
        ("for time.Now().Before(end) {}", {"no-deadline-poll", "no-real-clock"}),
        ('if runtime.GOOS == "linux" { t.Skip() }', {"no-os-specific", "no-skipped-tests"}),
        ('http.Get("https://example.com")', {"no-real-network"}),
        ("select {\ncase <-done:\ncase <-time.After(d):\n}", set()),
        ('http.Get(server.URL); httptest.NewRequest("GET", "https://example.com", nil)', set()),
        ("synctest.Test(t, func(t *testing.T) { time.Sleep(d); time.Now() })", set()),
        ("time.Sleep(0); reader.Skip(2)", set()),
    ],
)
def test_rules_hit_only_what_is_unreliable(body, rules):
    assert {finding.kind for finding in LANGUAGE.violations(in_test(body))} == rules


@pytest.mark.parametrize(
    ("body", "shape"),
    [
        ("if got != 3 { t.Fail() }", "value"),
        ("if err != nil || got == nil { t.Fatal(err) }", "vague"),
        ("if f(1) != f(1) { t.Error() }", "constant"),
        ("require.NoError(t, err)", "vague"),
        ("assert.Equalf(t, 3, got, `why`)", "value"),
        ("assert.True(t, true)", "constant"),
        ("// Output: 3", "value"),
    ],
)
def test_assertions_have_shapes(body, shape):
    assert [assertion.shape for assertion in LANGUAGE.assertions(in_test(body))] == [shape]


def test_no_bug_is_planted_in_logs_locks_capacities_or_generated_files():
    assert not planted('func f() { s.mu.Lock(); s.logger.Info("a", 1); _ = make([]T, n, 9) }')
    generated = "// Code generated by x. DO NOT EDIT.\npackage a\nfunc f() int { return 1 }"
    assert not mutants_of(LANGUAGE, go(generated))


def test_a_panic_is_removed_only_where_the_function_still_compiles():
    removal = ("removed_statement", "panic(a)", "logic")

    assert removal in planted("func f(a T) T { if bad { panic(a) }; return a }")
    assert removal not in planted("func f(a T) T { if ok { return a } else { panic(a) } }")
    assert removal not in planted("func f(a T) T { panic(a) }")


def test_text_is_never_subtracted():
    assert not planted("func f(a, b string) { x := a + b }")


def test_a_nil_error_is_output_only_when_nothing_else_leaves():
    assert ("return_value", "nil", "output") in planted("func f() error { return nil }")
    assert ("return_value", "nil", "logic") in planted("func f(p *T) error { p.x = y; return nil }")


def test_the_zero_beside_an_error_is_left_alone():
    assert planted("func f() (int, error) { return 0, err }") == {
        ("error_message", "err", "error"),
        ("error_class", "err", "error"),
        ("dropped_error", "err", "logic"),
    }


def test_arguments_of_a_call_whose_result_is_used_are_not_output():
    assert not planted("func f(a T) { b := g(a); err := check(b) }")


def test_planting_moves_no_line():
    document = go("package a // doc\n\nfunc f(a T) T {\n\treturn a\n}\n\nvar last = 0\n")
    text = LANGUAGE.plant(document, mutants_of(LANGUAGE, document)[0])
    assert text.split("\n")[6] == "var last = 0"
    assert not go(text).root.has_error
