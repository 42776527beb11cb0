import pytest

from support.projects import covergen, write

MANIFEST = """
    [package]
    name = "fees"
    version = "0.1.0"
    edition = "2021"

    [[test]]
    name = "listed"
"""
SPEC = """
    use std::process::ExitCode;

    #[test]
    fn triples() -> ExitCode {
        if fees::fee(2) == 6 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
"""


@pytest.mark.needs("cargo")
def test_a_spec_that_the_manifest_lists_and_that_checks_by_exit_code_is_accepted(tmp_path):
    source = "pub fn fee(days: u32) -> u32 {\n    days * 3\n}\n"
    write(tmp_path, {"Cargo.toml": MANIFEST, "src/lib.rs": source, "tests/listed.rs": SPEC})

    result = covergen("gate", "tests/listed.rs", "--json", "--root", tmp_path)

    assert result.statuses == ["accepted"], result.err
