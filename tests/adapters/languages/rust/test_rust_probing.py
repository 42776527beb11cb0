"""`probe` for Rust, against the real toolchain."""

import shutil
import subprocess
from pathlib import Path

import pytest

from support.history import branched
from support.offers import write_offers
from support.projects import covergen, write

pytestmark = pytest.mark.needs("cargo")

PROBED = Path(__file__).with_name("probed")
WITHOUT_STD = """
    #![no_std]
    #![deny(warnings)]

    use core::fmt;

    pub const TEN: Metres = Metres::new(10);

    pub struct Metres(u32);

    impl Metres {
        pub const fn new(count: u32) -> Self {
            Metres(count)
        }
    }

    impl fmt::Display for Metres {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{} m", self.0)
        }
    }
"""


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return shutil.copytree(PROBED, tmp_path_factory.mktemp("rust") / "probed")


@pytest.fixture(scope="module")
def offers(root):
    return write_offers(root, "cargo", ["src/lib.rs"])


@pytest.mark.parametrize(
    ("symbol", "pieces"),
    [
        (
            "Figure.area",
            ["_when_it_is_square()", "_when_it_is_oblong()", "Figure::Oblong { wide: "],
        ),
        ("largest", ["largest(&[]), None", "Some(Figure::"]),
        ("Percent.from_str", [".parse::<Percent>().unwrap().to_string()", '"NoSign"']),
        ("Percent.fmt", ["fn percent_display_", ' percent")']),
        ("double_all", ["let mut numbers = vec![", "double_all(&mut numbers);"]),
        ("lengths", ["HashMap::from([(String::from(", "lengths(Vec::<&str>::new())"]),
        ("repeats", ["None::<i32>"]),
        ("widened", ["_u64), "]),
        ("digits", [".collect::<Vec<_>>(), ["]),
        ("root", [").abs() < 1e-"]),
        ("half", ["Duration::from_"]),
        ("share", ['#[should_panic(expected = "people cannot be negative")]']),
        ("shout", ['assert_eq!(shout(""), "?");']),
        ("steps", ["assert_eq!(steps("]),
    ],
)
def test_arguments_are_built_from_types_and_results_pinned(offers, symbol, pieces):
    assert [piece for piece in pieces if piece not in offers[symbol]] == []


def test_what_varies_reaches_outside_or_has_a_public_caller_is_left_alone(offers):
    assert not {"colours", "ticket", "archive", "described", "marked"} & offers.keys()


def test_an_accidental_panic_is_not_pinned(offers):
    assert "should_panic" not in offers["initial"]
    assert "divide" not in offers["share"]


def test_the_offers_pass_without_a_warning(root, offers):
    script = "RUSTFLAGS=-Dwarnings cargo test --offline --lib"
    done = subprocess.run(["sh", "-c", script], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_run_with_no_config_covers_a_crate_without_std(tmp_path):
    write(tmp_path, {"Cargo.toml": (PROBED / "Cargo.toml").read_text(), "src/lib.rs": WITHOUT_STD})
    outcome = covergen("run", "--root", tmp_path, "--json")
    assert outcome.json["repos"][0]["coverage"]["after"]["sources"]["pct"] == 100, outcome.err
    assert "extern crate std;" in (tmp_path / "src/lib.rs").read_text()


def test_a_changed_boundary_is_pinned_by_the_call_on_which_old_and_new_differ(tmp_path):
    source = "pub fn is_large(total: u32) -> bool {\n    total > 100\n}\n"
    write(tmp_path, {"Cargo.toml": (PROBED / "Cargo.toml").read_text(), "src/lib.rs": source})
    write(branched(tmp_path, {}), {"src/lib.rs": source.replace("l >", "l >=")})
    (found,) = covergen("run", "--root", tmp_path, "--changed-since", "main", "--json").candidates
    assert (found["status"], found["onOldCode"]) == ("accepted", "fails")
    assert "assert!(is_large(100));" in (tmp_path / "src/lib.rs").read_text()
