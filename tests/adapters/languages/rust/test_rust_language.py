from textwrap import dedent

import pytest

from covergen_adapters.languages.rust import LANGUAGE
from covergen_core.api import MergeError
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.syntax.document import parse

SOURCE = "pub fn double(n: u8) -> u8 {\n    n * 2\n}\n"
ONE = "#[test]\nfn one() {\n    assert_eq!(double(1), 2);\n}\n"
TWO = "#[test]\nfn two() {\n    assert_eq!(double(2), 4);\n}\n"


def rust(text, path="src/lib.rs"):
    return parse(LANGUAGE, path, dedent(text))


def module(*parts, imports="use super::*;\n"):
    lines = "\n".join([imports, *parts]).splitlines()
    body = "".join(f"    {line}\n" if line else "\n" for line in lines)
    return f"#[cfg(test)]\nmod tests {{\n{body}}}\n"


def merged(spec, reply, path="src/lib.rs"):
    return LANGUAGE.merge(rust(spec, path), rust(reply, path))


def names(text, path="src/lib.rs"):
    return [case.name for case in LANGUAGE.cases(rust(text, path))]


def without(text, *unwanted, path="src/lib.rs"):
    document = rust(text, path)
    cases = [case for case in LANGUAGE.cases(document) if case.titles[-1] in unwanted]
    return LANGUAGE.without_cases(document, cases)


def test_cases_of_every_style_are_found():
    document = rust("""
        mod tests {
            fn helper() {}
            #[tokio::test(flavor = "current_thread")] async fn waits() {}
            #[rstest] #[case(1)] fn table(#[case] n: u8) {}
            mod inner { #[test] #[ignore] fn deep() {} }
            proptest! { #![proptest_config(c())] #[test] fn holds(n in 0..9) {} }
            macro_rules! t { ($n:ident, $v:expr) => { #[test] fn $n() {} } }
            t!(written, 1);
        }
    """)
    cases = {case.name.removeprefix("tests > "): case for case in LANGUAGE.cases(document)}

    assert list(cases) == ["waits", "table", "inner > deep", "holds", "written"]
    assert cases["table"].is_reported_as("tests > table > case_1")
    assert not cases["table"].is_reported_as("tests > tables")


@pytest.mark.parametrize(
    ("outside", "needed"),
    [
        ("", "fn helper() {} mod in_another_file;"),
        ("#[macro_use]", "macro_rules! helper { () => {} }"),
        ("", "use std::io::Write;"),
    ],
)
def test_what_a_kept_case_may_use_unseen_outlives_a_removed_case(outside, needed):
    gone = "#[test] fn gone() { helper(); Write::flush(out); }"
    text = f"#[cfg(test)] {outside} mod tests {{ {needed} {gone} #[test] fn kept() {{}} }}\n"

    assert needed in without(text, "gone")


def test_only_code_for_tests_alone_is_test_code():
    document = rust("""\
        #[cfg(not(test))] fn real() {}
        #[cfg(any(test, feature = "x"))] fn shared() {}
        #[cfg(all(unix, test))] fn helper() {}
        impl A {
            #[cfg(test)] fn fake() {}
            fn new() -> Self { A }
        }
        #[cfg(test)]
        mod tests { fn inner() {} }
    """)

    assert {n for node in LANGUAGE.test_code(document) for n in document.lines_of(node)} == {
        3,
        5,
        8,
        9,
    }
    assert [found.symbol for found in LANGUAGE.definitions(document)] == ["real", "shared", "A.new"]


@pytest.mark.parametrize(
    "reply", [module(TWO), TWO, f"{SOURCE}\n{module(ONE, TWO)}"], ids=["module", "bare", "whole"]
)
def test_any_form_of_reply_joins_the_one_module(reply):
    assert merged(f"{SOURCE}\n{module(ONE)}", reply) == f"{SOURCE}\n{module(ONE, TWO)}"


def test_a_module_is_made_or_an_empty_one_filled():
    assert merged(SOURCE.rstrip(), ONE) == f"{SOURCE}\n{module(ONE)}"
    empty = f"{SOURCE}\n#[cfg(test)]\nmod tests {{}}\n"
    assert merged(merged(empty, module(ONE)), module(TWO)) == f"{SOURCE}\n{module(ONE, TWO)}"


def test_a_file_of_tests_takes_cases_at_its_top_level():
    spec = f"use shop::double;\n\n{ONE}"
    assert merged(spec, module(TWO), "tests/shop.rs") == f"{spec}\n{TWO}"


def test_a_reply_cannot_rewrite_the_source():
    reply = f"{SOURCE.replace('n * 2', '4')}\n{module(TWO)}"
    assert merged(SOURCE, reply) == f"{SOURCE}\n{module(TWO)}"


def test_a_name_never_clashes_with_a_case_or_hides_the_source():
    twice = merged(merged(SOURCE, ONE), ONE)
    hiding = merged(SOURCE, ONE.replace("fn one", "fn double"))

    assert names(twice) == ["tests > one", "tests > one_2"]
    assert "fn double_2() {\n        assert_eq!(double(1), 2);" in hiding


def test_a_helper_is_shared_when_equal_and_renamed_when_not():
    def with_helper(value, case):
        return module(
            f"fn input() -> u8 {{ {value} }}\n",
            f"#[test]\nfn {case}() {{ g(input(), x.input()); }}\n",
        )

    spec = SOURCE + with_helper(1, "a")

    assert merged(spec, with_helper(1, "b")).count("fn input") == 1
    assert "fn b() { g(input_2(), x.input()); }" in merged(spec, with_helper(2, "b"))


def test_only_new_imports_are_added_each_in_its_place():
    spec = SOURCE + module(ONE, imports="use super::*;\nuse std::fmt::Write;\n")
    reply = module(TWO, imports="use std::{fmt::Write, cell::Cell};\nuse std::io::Write;\n")
    imports = (
        "use super::*;\nuse std::cell::Cell;\nuse std::fmt::Write;\nuse std::io::Write as _;\n"
    )

    assert merged(spec, reply) == SOURCE + module(ONE, TWO, imports=imports)
    with pytest.raises(MergeError, match="already means"):
        merged(spec, "use std::io::Write;\n#[test]\nfn t() { Write::flush(w); }\n")


def test_indenting_leaves_the_inside_of_a_string_alone():
    assert 'g("a\n  b");' in merged(SOURCE, '#[test]\nfn t() {\n    g("a\n  b");\n}\n')


def test_removing_cases_takes_what_only_they_used():
    fake = "struct Fake(Cell<u8>);\n\nimpl Clock for Fake {}\n"
    user = "/// Why.\n#[test]\nfn fakes() {\n    g(Fake(1.into()));\n}\n"
    imports = "use super::*;\nuse std::cell::Cell;\n"
    text = f"{SOURCE}\n{module(fake, user, ONE, imports=imports)}"

    assert without(text, "fakes") == f"{SOURCE}\n{module(ONE)}"
    assert without(text, "fakes", "one") == SOURCE
    assert without(f"use super::*;\n\n{ONE}", "one", path="src/tests.rs") == ""


def test_tidy_adds_and_drops_imports_but_keeps_possible_traits():
    case = "#[test]\nfn t() {\n    assert!(double(HashMap::new()));\n}\n"
    reply = rust(f"use std::io::Write;\nuse std::rc::Rc;\n\n{case}", "tests/shop.rs")

    assert LANGUAGE.tidy(reply, rust(SOURCE), "use shop::*;") == (
        f"use std::collections::HashMap;\nuse shop::*;\nuse std::io::Write;\n\n{case}"
    )


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        ("thread::sleep(Duration::from_millis(5));", ["no-sleep"]),
        ("thread::sleep(Duration::ZERO); clock.sleep(5);", []),
        ("tokio::time::pause(); sleep(day).await;", []),
        ("while start.elapsed() < limit {}", ["no-deadline-poll"]),
        ("assert!(SystemTime::now() > then);", ["no-real-clock"]),
        ("let origin = Instant::now();", []),
        ('TcpStream::connect("example.com:80");', ["no-real-network"]),
        ('TcpStream::connect("127.0.0.1:80"); TcpStream::connect(address);', []),
        ("if cfg!(windows) {}", ["no-os-specific"]),
        ('#[test] #[ignore = "slow"] fn inner() {}', ["no-skipped-tests"]),
    ],
)
def test_rules_apply_to_tests_and_not_to_the_source_around_them(code, rules):
    document = rust(f"fn real() {{ thread::sleep(t); }}\n#[test]\nfn t() {{ {code} }}\n")
    assert [finding.kind for finding in LANGUAGE.violations(document)] == rules


@pytest.mark.parametrize(
    ("check", "shape"),
    [
        ("assert_eq!(f(), Ok(1))", "value"),
        ("assert!(f().is_none())", "value"),
        ("assert!(matches!(f(), Err(Error::Full)))", "value"),
        ('assert!(f().is_ok(), "why")', "vague"),
        ("assert!(!f().is_empty())", "vague"),
        ("assert!(matches!(f(), Err(_)))", "vague"),
        ("assert_eq!(f(1), f(1))", "constant"),
        ("assert!(1 + 1 == 2)", "constant"),
        ("insta::assert_debug_snapshot!(f())", "snapshot"),
    ],
)
def test_assertions_have_shapes(check, shape):
    (found,) = LANGUAGE.assertions(rust(f"#[test]\nfn t() {{ {check}; }}\n"))
    assert found.shape == shape


def test_outputs_are_the_ends_of_branches_and_not_of_closures():
    document = rust("""
        fn f(n: u8) -> Result<u8, E> {
            let g = |x| { return inner; };
            if n > 9 { return Err(Box::new(E::Big)); }
            match n { 0 => Ok(zero), 1 => unreachable!(), _ => loop { break found; } }
        }
    """)
    planted = [(m.original, m.role) for m in mutants_of(LANGUAGE, document) if m.role != "logic"]

    assert planted == [("E::Big", "error"), ("Ok(zero)", "output"), ("found", "output")]


def test_nothing_is_planted_where_no_test_should_look():
    document = rust("""
        #[doc = "text"]
        fn f(a: [u8; 4]) {
            log::debug!("{}", 1);
            debug_assert!(a.0 > 1, "small");
            let v = Vec::with_capacity(a.0 * 2);
        }
        #[cfg(test)]
        mod tests { fn g() -> u8 { 1 + 2 } }
    """)
    assert mutants_of(LANGUAGE, document) == []


@pytest.mark.parametrize("operator", LANGUAGE.operators, ids=lambda operator: operator.name)
def test_an_operator_plants_its_examples(operator):
    for before, after in operator.examples:
        assert after in [
            before[: m.start] + (m.shown or m.replacement) + before[m.end :]
            for m in mutants_of(LANGUAGE, rust(before))
            if m.operator == operator.name
        ]


def test_the_parent_is_not_imported_for_a_name_that_is_written_with_its_path():
    def tests(name):
        case = f"#[test]\nfn {name}() {{\n    assert_eq!(parse::choice(), 1);\n}}"
        return module(case, imports="use crate::parse;\n")

    spec = f"pub fn choice() -> u8 {{ 1 }}\n\n{tests('old')}"

    assert "super" not in merged(spec, tests("new"), "src/parse.rs")
