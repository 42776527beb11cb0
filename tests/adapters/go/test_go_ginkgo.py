"""Ginkgo's specs are cases of their own."""

import subprocess

import pytest

from covergen_adapters.languages.go import LANGUAGE
from covergen_core.api import Selection
from covergen_core.syntax.document import parse
from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES
from support.harnesses import cases_of, opened_scenario, run
from support.projects import covergen, write

needs_go = pytest.mark.needs("go")

SPEC = "rent_test.go"
OPENING = """package locker

import (
\t. "github.com/onsi/ginkgo/v2"
\t. "github.com/onsi/gomega"
)
"""
SHAPES = f"""{OPENING}
var tries int

var _ = Describe("Rent", func() {{
    It("passes", func() {{ Expect(Rent(1)).To(Equal(120)) }})
    It("passes too", func() {{ Expect(Rent(2)).To(Equal(240)) }})
    It("fails", func() {{ Expect(Rent(1)).To(Equal(1)) }})
    It("panics", func() {{ panic("no") }})
    It("gets another error", func() {{
        _, err := Rent(31)
        Expect(err).To(MatchError("too short"))
    }})
    It("retries", FlakeAttempts(5), func() {{ tries++; Expect(tries).To(Equal(2)) }})
    DescribeTable("by days",
        func(days, cents int) {{ Expect(Rent(days)).To(Equal(cents)) }},
        Entry("one", 1, 120),
        Entry("two", 2, 240),
    )
    When("extended", Ordered, func() {{
        days := 1
        It("starts", func() {{ days++ }})
        It("goes on", func() {{ Expect(days).To(Equal(2)) }})
    }})
}})
"""
OFFER = f"""{OPENING}
var _ = Describe("Rent", func() {{
\tvar limit int

\tBeforeEach(func() {{ limit = 30 }})

\tIt("is by the day", func() {{
\t\tExpect(Rent(2)).To(Equal(240))
\t}})

\tIt("has a limit", func() {{
\t\t_, err := Rent(limit + 1)
\t\tExpect(err).To(HaveOccurred())
\t}})
}})
"""


def go(text):
    return parse(LANGUAGE, SPEC, text)


def ends(done):
    return {case.name.removeprefix("Rent > "): case.outcome for case in done.result.cases}


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    with opened_scenario("go", tmp_path_factory.mktemp("ginkgo"), "ginkgo-suite") as opened:
        opened.stage({SPEC: SHAPES.encode()})
        yield opened


@needs_go
@pytest.mark.parametrize("cold", [True, False], ids=["cold", "warm"])
def test_each_spec_has_its_own_outcome(harness, cold):
    done = run(harness, SPEC, cold=cold)

    assert done.warm is not cold
    assert ends(done) == {
        "passes": "passed",
        "passes too": "passed",
        "fails": "failed",
        "panics": "crashed",
        "gets another error": "wrong_error",
        "retries": "failed",
        "by days > one": "passed",
        "by days > two": "passed",
        "extended > starts": "passed",
        "extended > goes on": "passed",
    }


@needs_go
def test_a_case_selects_just_its_own_specs(harness):
    first, *_, table, ordered = cases_of(harness, SPEC)

    assert [[*ends(run(harness, SPEC, case))] for case in (first, table, ordered)] == [
        ["passes"],
        ["by days > one", "by days > two"],
        ["extended > starts", "extended > goes on"],
    ]


@needs_go
def test_first_cases_run_ahead_of_the_rest(harness):
    titles = ("a", "b", "c")
    specs = "".join(
        f'var _ = It("{each}", func() {{ Expect(1).To(Equal(1)) }})\n' for each in titles
    )

    with harness.staging({SPEC: f"{OPENING}{specs}".encode()}):
        cases = cases_of(harness, SPEC)
        runs = [run(harness, SPEC, first=(Selection(SPEC, (case,)),)) for case in cases[1:]]

    assert [next(iter(ends(done))) for done in runs] == ["b", "c"]


@needs_go
def test_changed_specs_are_judged_one_by_one_though_one_file_also_starts_them(tmp_path):
    root = copy_fixture(FIXTURES / "go" / "scenarios" / "ginkgo-suite", tmp_path / "locker")
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "start"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    idle = '\nvar _ = It("only calls", func() { Rent(40) })\n'
    write(root, {SPEC: OFFER, "suite_test.go": (root / "suite_test.go").read_text() + idle})

    result = covergen("gate", "--changed-since", "HEAD", "--json", "--root", root)

    assert {each["case"]: each["status"] for each in result.candidates} == {
        "Rent > is by the day": "accepted",
        "Rent > has a limit": "weak_assertions",
        "only calls": "tautological",
    }, result.err
    assert result.code == 2


def test_a_removed_case_leaves_no_unread_variable_and_the_last_takes_its_container():
    document = go(OFFER)
    cases = LANGUAGE.cases(document)

    assert "\tvar limit int\n\t_ = limit\n" in LANGUAGE.without_cases(document, cases[1:])
    assert LANGUAGE.without_cases(document, cases).strip() == "package locker"


def test_a_merged_spec_takes_no_title_that_is_in_use():
    merged = LANGUAGE.merge(go(OFFER), go(OFFER.replace("240", "120 * 2")))

    assert [case.titles[-1] for case in LANGUAGE.cases(go(merged))] == [
        *("is by the day", "has a limit"),
        *("is by the day (2)", "has a limit (2)"),
    ]


@pytest.mark.parametrize(
    ("check", "shape"),
    [
        ("Expect(Deposit()).To(Equal(500))", "value"),
        ("Eventually(Deposit).WithTimeout(limit).Should(Equal(500))", "value"),
        ("Expect(Deposit()).To(Not(BeZero()))", "vague"),
        ("Expect(true).To(BeTrue())", "constant"),
    ],
)
def test_gomega_checks_have_shapes(check, shape):
    document = go(f'{OPENING}var _ = It("a", func() {{ {check} }})')

    assert [each.shape for each in LANGUAGE.assertions(document)] == [shape]
