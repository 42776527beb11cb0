import pytest

from covergen_adapters.languages.rust import LANGUAGE
from covergen_core.syntax.document import parse


@pytest.mark.parametrize(
    ("body", "checks"),
    [
        ('if fee(4) != 50 { return Err("wrong".into()); } Ok(())', 1),
        ('ROWS.iter().try_for_each(|row| match fee(row.0) { 50 => Ok(()), _ => Err("wrong") })', 1),
        ('ROWS.iter().try_for_each(|n| { if fee(n) != 50 { return Err("wrong"); } Ok(()) })', 1),
        ('retry(|n| if n < 2 { Err("down") } else { Ok(()) })', 0),
        ("match fee(4) { Err(error) => Err(error), Ok(_) => Ok(()) }", 0),
    ],
)
def test_an_err_is_a_check_only_where_the_test_fails_with_its_own(body, checks):
    spec = parse(LANGUAGE, "tests/fees.rs", f"#[test]\nfn fees() -> Outcome {{ {body} }}\n")

    assert [each.name for each in LANGUAGE.assertions(spec)] == ["Err"] * checks
