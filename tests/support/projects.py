"""Small Python projects, and the command line run on them in this process."""

import contextlib
import io
import json
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import yaml

from covergen_core.cli.main import invoke

SOURCE = """
    def price(total, code=None):
        if code == "DEAL":
            return total - 5
        return total


    def label(name):
        if not name:
            raise ValueError("a label needs a name")
        return f"<{name}>"


    SETTINGS = {"currency": "EUR"}


    def currency():
        return SETTINGS["currency"]
"""
SPEC = """
    from shop import currency, price


    def test_full_price():
        assert price(20) == 20


    def test_currency():
        assert currency() == "EUR"
"""
GOOD = """
    from shop import price


    def test_deal():
        assert price(20, "DEAL") == 15
"""

_REPLIER = """
import os, pathlib, sys
folder = pathlib.Path(sys.argv[1])
symbol = os.environ["COVERGEN_SYMBOL"]
turn = len(list(folder.glob(f"{symbol}.*.prompt")))
(folder / f"{symbol}.{turn}.prompt").write_text(sys.stdin.read())
reply = folder / f"{symbol}.{turn}.reply"
print(reply.read_text() if reply.exists() else "")
"""


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def candidates(self):
        return [each for repo in self.json["repos"] for each in repo["candidates"]]

    @property
    def statuses(self):
        return [each["status"] for each in self.candidates]


def covergen(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = invoke([str(each) for each in arguments])
    return Outcome(code, out.getvalue(), err.getvalue())


def code(text):
    return textwrap.dedent(text).lstrip("\n")


def write(root, files):
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else code(text).encode())


def snapshot(root):
    skipped = {".git", ".covergen"}
    files = (p for p in root.rglob("*") if p.is_file() and not skipped & set(p.parts))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


class Shop:
    """A pytest project whose generator answers from a script of replies."""

    def __init__(self, folder: Path, files=None, *, repo=None, **config):
        self.root, self.replies = folder / "shop", folder / "replies"
        self.replies.mkdir(parents=True)
        defaults = {
            # Leaving the installed plugins out makes each start of pytest far cheaper.
            "pytest.ini": "[pytest]\npythonpath = .\naddopts = --disable-plugin-autoload\n",
            "shop.py": SOURCE,
            "tests/test_shop.py": SPEC,
        }
        write(
            self.root,
            {
                name: text
                for name, text in {**defaults, **(files or {})}.items()
                if text is not None
            },
        )
        entry = {
            "name": "shop",
            "runner": "pytest",
            "pytest": {"command": [sys.executable, "-m", "pytest"]},
        }
        settings = {
            "generator": "command",
            "command": {"argv": [sys.executable, "-S", "-c", _REPLIER, str(self.replies)]},
            "gate": {"confirm_runs": 1},
            "repos": [{**entry, "jobs": 1, **(repo or {})}],
            **config,
        }
        (self.root / "covergen.yaml").write_text(yaml.safe_dump(settings))

    def script(self, symbol, *replies):
        for prompt in self.replies.glob(f"{symbol}.*"):
            prompt.unlink()
        write(self.replies, {f"{symbol}.{turn}.reply": text for turn, text in enumerate(replies)})

    def prompt(self, symbol, turn=0):
        return (self.replies / f"{symbol}.{turn}.prompt").read_text()

    def __call__(self, *arguments):
        return covergen(*arguments, "--root", self.root)

    def gate(self, specs, *arguments):
        write(self.root, specs)
        return self("gate", *specs, "--json", *arguments)

    def text(self, path):
        return (self.root / path).read_text()
