from textwrap import dedent

import pytest

from covergen_adapters.languages.python import LANGUAGE
from covergen_core.syntax.document import parse


def parsed(text):
    return parse(LANGUAGE, "test_it.py", dedent(text))


def test_cases_are_what_pytest_collects():
    document = parsed("""
        @pytest.fixture
        def test_client(): ...
        async def test_plain():
            def test_inner(): ...
        class TestGroup:
            class TestNested:
                def test_deep(self): ...
        class Prices(unittest.TestCase):
            def test_method(self): ...
        class FakeServer(Server):
            def test_connection(self): ...
        if sys.version_info > (3, 9):
            def test_conditional(): ...
    """)

    assert [case.name for case in LANGUAGE.cases(document)] == [
        "test_plain",
        "TestGroup > TestNested > test_deep",
        "Prices > test_method",
        "test_conditional",
    ]


def test_an_inherited_case_is_reported_under_each_heir_and_row():
    document = parsed("""
        class Contract:
            def test_round_trip(self): ...
        class TestJson(Contract): ...
        class TestYaml(TestJson): ...
    """)

    (case,) = LANGUAGE.cases(document)

    assert case.is_reported_as("TestJson > test_round_trip[a > b]")
    assert case.is_reported_as("TestYaml > test_round_trip")
    assert not case.is_reported_as("TestYaml > test_round_trip_twice")


def test_definitions_include_decorators_and_know_their_class():
    document = parsed("""\
        RATE = 2
        class Cart:
            def __init__(self): ...
            @property
            def total(self):
                def inner(): ...
    """)

    assert [(d.symbol, d.lines, d.constructor) for d in LANGUAGE.definitions(document)] == [
        ("RATE", range(1, 2), False),
        ("Cart", range(2, 7), False),
        ("Cart.__init__", range(3, 4), True),
        ("Cart.total", range(4, 7), False),
    ]


@pytest.mark.parametrize(
    ("code", "shape"),
    [
        ("assert f(1) == 2", "value"),
        ("assert f(1) is None", "value"),
        ("assert r is not None and r.x == 1", "value"),
        ("assert r == 1 or True", "constant"),
        ("assert f(1) == f(1)", "constant"),
        ("assert (f(1) == 2, 'why')", "constant"),
        ("assert result", "vague"),
        ("assert f(1) is not None", "vague"),
        ("assert len(f(1)) > 0", "vague"),
        ("assert isinstance(f(1), str)", "vague"),
        ("assert f(1) == snapshot", "snapshot"),
        ("assert f(1) == snapshot(2)", "value"),
        ("with pytest.raises(Exception): f(1)", "vague"),
        ("with pytest.raises(Exception, match='no'): f(1)", "value"),
        ("self.assertIsNotNone(f(1))", "vague"),
        ("self.assertEqual(1, 1)", "constant"),
        ("fake.assert_called_once_with(1)", "value"),
    ],
)
def test_assertions_have_a_shape(code, shape):
    assert [found.shape for found in LANGUAGE.assertions(parsed(code))] == [shape]


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        ("time.sleep(0.1)", ["no-sleep"]),
        ("await asyncio.sleep(0)", []),
        ("clock.sleep(5)", []),
        ("monkeypatch.setattr(time, 'sleep', fake)\ntime.sleep(1)", []),
        ("while time.time() < end: pass", ["no-deadline-poll", "no-real-clock"]),
        ("datetime.datetime.now()", ["no-real-clock"]),
        ("with freeze_time('2020-01-01'): datetime.now()", []),
        ("if sys.platform == 'linux': pass", ["no-os-specific"]),
        ("monkeypatch.setattr(sys, 'platform', 'win32')", []),
        ("requests.get('https://example.com/a')", ["no-real-network"]),
        ("requests.get('http://127.0.0.1:8000/a')", []),
        ("requests.get(server.url)", []),
        ("client.get('https://example.com/a')", []),
        ("@pytest.mark.xfail\ndef test_a(): ...", ["no-skipped-tests"]),
        ("self.skipTest('later')", ["no-skipped-tests"]),
    ],
)
def test_rules_hit_only_real_violations(code, rules):
    assert sorted(finding.kind for finding in LANGUAGE.violations(parsed(code))) == rules


def test_effects_name_what_a_source_reaches():
    document = parsed("""
        requests.post(url)
        sqlite3.connect(name)
        time.time()
        subprocess.run(argv)
        path.write_text(text)
        random.choice(items)
        text.replace("a", "b")
    """)

    kinds = [finding.kind for finding in LANGUAGE.effects(document)]

    assert kinds == ["network", "database", "clock", "process", "files", "random"]
