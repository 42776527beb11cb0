"""`probe` for Python, through its real driver."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from covergen_adapters.languages.python.probing import drivers
from support.offers import write_offers
from support.projects import write

KINDS = Path(__file__).with_name("probed") / "kinds.py.txt"
SPEC = """
    import kinds


    def test_seat():
        booking = kinds.Ticket("-".join(["lhr", "jfk", "x3", "12c"]))
        assert kinds.seat(booking)
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("python")
    files = {
        "pytest.ini": "[pytest]\npythonpath = .\naddopts = --disable-plugin-autoload\n",
        "kinds.py": KINDS.read_text(),
        "outside.py": "def store(text):\n    open(__file__ + '.txt', 'w').write(text)\n",
        "tests/conftest.py": "import os\n\nos.environ['KINDS_REGION'] = 'north'\n",
        "tests/test_kinds.py": SPEC,
    }
    write(root, files)
    return root


@pytest.fixture(scope="module")
def offers(root):
    return write_offers(root, "pytest", ["kinds.py"], records=True, covered=False)


@pytest.mark.parametrize(
    ("symbol", "pieces"),
    [
        ("Item.postage", ["Size.LARGE", "Size.SMALL", 'Decimal("']),
        ("Stack.pop", ["stack.push(", 'raises(IndexError, match=r"^the stack is empty$")']),
        ("ticket", ["parametrize", '(65, "senior ticket")', '"adult ticket"']),
        ("parse", ['parse("v', "pytest.raises(ValueError"]),
        ("countdown", ["list(countdown("]),
        ("doubled", ["asyncio.run(doubled("]),
        ("greet", ['captured.out == "Hello, ']),
        ("old_sum", ["pytest.warns(DeprecationWarning)"]),
        ("listed", ["def test_listed_without_commas("]),
        ("is_past", ['is_past(None) == "unknown"']),
        ("letters", ['letters("") == ["none"]']),
        ("spin", ["spin(7) == 1"]),
        ("save", ["monkeypatch.chdir(tmp_path)", '(tmp_path / "saved.txt").read_text(']),
        ("first_line", ['(tmp_path / "notes.txt").write_text(', '== "missing"']),
        ("fail", ["raises(SystemExit)", "raised.value.code == 3", 'captured.err == "error: ']),
        ("Alarm.check", ["SimpleNamespace(degrees=31)", 'mock_calls == [call("31 degrees")]']),
        ("twice", [")(1) == "]),
        ("section", ['with section("abc") as result:', "result == 3"]),
        ("postage", ['"express": True', '{"total": 50}']),
        ("refund", ['Ticket("lhr-jfk-x3-12c")', '"refunded"']),
        ("Slug.__init__", [').text == "', "def test_slug_init_sets_text("]),
        ("_quoted", ['== "<abc>"']),
        ("status", ["CliRunner().invoke(", '["--loud"]', "obj=", "result.output == "]),
        ("tally", ['"MM']),
        ("weigh", ["def test_weigh_raises_parcel_is_too_heavy("]),
        ("seat", ["def test_seat_"]),
        ("region", ['region() == "NORTH"']),
    ],
)
def test_arguments_are_built_and_results_pinned(offers, symbol, pieces):
    assert [piece for piece in pieces if piece not in offers[symbol]] == []


def test_what_varies_reaches_outside_or_has_a_public_caller_is_left_alone(offers):
    assert not {"stamp", "save_beside", "save_above", "save_elsewhere", "_band"} & offers.keys()
    assert not {"save_later", "launch"} & offers.keys()
    assert not {"Ticket.__init__", "Label.__init__"} & offers.keys()
    assert "date(" not in offers["is_past"]
    assert offers["letters"].count("assert ") == 1
    assert "parametrize" not in offers["letters"]


def test_an_accidental_crash_is_not_pinned(offers):
    assert "raises" not in offers["shout"]


def test_the_offers_pass_under_plain_pytest(root, offers):
    argv = [sys.executable, "-m", "pytest", "-Werror"]
    done = subprocess.run(argv, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_on_macos_nothing_is_forked_and_the_offers_are_the_same(tmp_path, monkeypatch):
    source = """
        import os

        os.register_at_fork(after_in_child={hook})


        def band(age: int) -> str:
            return "senior" if age >= 65 else "adult"
    """

    def offered(name, hook):
        write(tmp_path / name, {"pytest.ini": "", "ages.py": source.format(hook=hook)})
        return write_offers(tmp_path / name, "pytest", ["ages.py"])["band"]

    on_linux = offered("linux", "int")
    monkeypatch.setattr(drivers, "sys", SimpleNamespace(platform="darwin"))

    assert '"senior"' in on_linux
    assert offered("macos", "lambda: os._exit(1)") == on_linux


def test_a_module_is_probed_where_the_specs_import_it_relatively(tmp_path):
    files = {
        "pytest.ini": "",
        "shop/__init__.py": "",
        "shop/ages.py": "def band(age: int) -> str:\n    return 'old' if age > 64 else 'adult'\n",
        "shop/tests/__init__.py": "",
        "shop/tests/test_ages.py": "from ..ages import band\n\n\ndef test_it():\n    assert band\n",
    }
    write(tmp_path, files)

    assert '"old"' in write_offers(tmp_path, "pytest", ["shop/ages.py"])["band"]
