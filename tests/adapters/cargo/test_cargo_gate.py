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


@pytest.mark.needs("cargo")
def test_a_check_in_a_helper_of_a_module_for_tests_catches_bugs(tmp_path):
    files = {
        "Cargo.toml": MANIFEST.partition("[[test]]")[0],
        "src/lib.rs": "#[cfg(test)]\nmod checks;\npub fn fee(days: u32) -> u32 { days * 3 }\n",
        "src/checks/mod.rs": "mod fees;\nfn costs(days: u32, fee: u32) {\n"
        "    assert_eq!(crate::fee(days), fee);\n}\n",
        "src/checks/fees.rs": "#[test]\nfn triples() {\n    super::costs(2, 6);\n}\n",
    }
    write(tmp_path, files)

    result = covergen("gate", "src/checks/fees.rs", "--json", "--root", tmp_path)

    assert result.statuses == ["accepted"], result.out
