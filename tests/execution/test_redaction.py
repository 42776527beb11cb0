"""What git ignores stays out of prompts and reports. Every secret here is a decoy."""

import json
import unittest

import pytest

from covergen_core.execution.environment.ignored_files import IgnoredFiles
from covergen_core.execution.git import git
from support.history import branched
from support.projects import GOOD, Shop, code, write

TOKEN = "dk_Zq81Lm40Xw7RtY2bN6vC9pHs3JfA5uEo0GiK4dWy8TnB1rMx"
PHRASE = 'wobbly\\heron\'s "tea" & caf\N{LATIN SMALL LETTER E WITH ACUTE} kettle'
LOCAL = f"""
    # The night porter is called Quillfeather.
    TOKEN = "{TOKEN}"
    PHRASE = {PHRASE!r}
    COMPANY = "Brambleworth"
    ACCOUNT = 73910458
    DATABASES = {{"default": {{"URL": "postgres://app:marzipan@db7.decoy.invalid/app"}}}}
    CURRENCY = "EURO"


    def sign(text):
        return text + secret_recipe(len(text))
"""
TELLING = [TOKEN[:9], TOKEN[-9:], "wobbly", "kettle", "rambleworth", "73910458", "marzipan"]
TELLING += ["db7.decoy", "Quillfeather", "secret_recipe(len"]


def leaks(text):
    return [each for each in TELLING if each.lower() in text.lower()]


def files_in(folder, ignored):
    write(folder, {**ignored, "shop.py": 'CURRENCY = "EURO"\n'})
    return IgnoredFiles(folder, list(ignored), ["shop.py"], [".py", ".js", ".rb"])


def unittest_message(first, second):
    with pytest.raises(AssertionError) as failure:
        unittest.TestCase().assertEqual(first, second)
    return str(failure.value)


@pytest.mark.parametrize(
    "printed",
    [
        f"assert 15 == '{TOKEN[:12]}...{TOKEN[-13:]}'",
        f"expected '{TOKEN[:30]}\N{HORIZONTAL ELLIPSIS}' to be 15",
        unittest_message([TOKEN * 2], ["x" * 99]),
        unittest_message(PHRASE * 3, "y" * 99),
        f"'{PHRASE[:6]}...{PHRASE[-8:]}'",
        *(json.dumps(PHRASE), repr(PHRASE), repr(PHRASE.encode()), repr(json.dumps(PHRASE))),
        "- BRAMBLEWORTH\n+ 'one\\nBrambleworth'",
        'no host "db7.decoy.invalid" for app with marzipan, 73910458',
        'File "/w/local.py", line 11, in sign\n    return text + secret_recipe(len(text))',
        "local.py:1:80: E501\n1 | # The night porter is called Quillfeather.",
    ],
)
def test_a_value_is_hidden_however_a_runner_prints_it(tmp_path, printed):
    assert leaks(printed)
    assert not leaks(files_in(tmp_path, {"local.py": LOCAL}).redact(printed))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("local.yml", "db:\n  password: marzipan # ours\n  hosts:\n    - Brambleworth\n"),
        (".env", "export A=marzipan\r\nB='Brambleworth'\r\n"),
        ("local.json", '{"a": ["marzipan"], "b": "Bramble\\u0077orth"}'),
        ("local.xml", '<a b="marzipan">Brambleworth</a>'),
        ("master.key", "marzipan\nBrambleworth\n".encode("utf-16")),
        ("local.js", "export const a = `marzipan\n  Brambleworth`;"),
        ("local.rb", "A = <<~TEXT\n  marzipan\n  Brambleworth\nTEXT\n"),
    ],
)
def test_values_are_found_in_any_format(tmp_path, name, text):
    hidden = f"[redacted from {name}]"

    assert files_in(tmp_path, {name: text}).redact("marzipan != Brambleworth") == (
        f"{hidden} != {hidden}"
    )


def test_an_ordinary_failure_reads_as_it_did(tmp_path):
    generated = 'if (typeof x === "undefined") throw named("TypeError", 100000);'
    files = files_in(tmp_path, {"local.py": LOCAL, "bundle.js": generated})
    failure = "TypeError: undefined is no 'EURO' ... local.py has no TOKEN; got 100000 by default"

    assert files.redact(failure) == failure


def test_a_reply_keeps_a_word_that_it_shares_with_an_ignored_file_but_no_credential(tmp_path):
    files = files_in(tmp_path, {"local.py": LOCAL})

    assert files.redact_credentials(f'buy("Brambleworth", "{TOKEN}")') == (
        'buy("Brambleworth", "[redacted from local.py]")'
    )


def test_no_road_carries_an_ignored_file_to_the_generator_or_a_report(tmp_path):
    files = {"local.py": LOCAL, ".gitignore": "local.py\n"}
    shop = Shop(tmp_path, files, repo={"validate": [["sh", "-c", LINTER]]})
    (shop.root / "linked.py").symlink_to("local.py")
    branched(shop.root, {})
    shop.script("price", "NEED: TOKEN, sign", code(GOOD), PRYING)
    shop.script("label", PRYING.replace("price", "label"))
    out = tmp_path / "out"

    result = shop(
        *("run", "--log-level", "debug", "--record", out / "recording"),
        *("--report", out / "report.json", "--html", out / "report.html"),
    )

    assert "Not found in this project's own files: TOKEN, sign" in shop.prompt("price", 1)
    assert "local.py:2: bad" in shop.prompt("price", 2)
    assert "NameError" in shop.prompt("price", 3)
    assert "assert 15 == '[redacted from local.py]" in shop.prompt("price", 3)
    assert "test_failed" in result.out
    kept = [*out.rglob("*"), *shop.replies.glob("*.prompt"), *shop.root.glob(".covergen/**/*")]
    texts = {str(f): f.read_text(errors="replace") for f in kept if f.is_file()}
    texts |= {"out": result.out, "err": result.err}
    assert {name: leaks(text) for name, text in texts.items() if leaks(text)} == {}


LINTER = "! grep -q test_deal tests/*.py || { sed -n '1,2s/^/local.py:2: bad /p' local.py; false; }"
PRYING = code("""
    import pytest

    import local
    from shop import price


    @pytest.mark.parametrize("value", [local.COMPANY])
    def test_named(value):
        assert price(20, "DEAL") == value


    def test_token():
        assert price(20, "DEAL") == local.TOKEN


    def test_all():
        assert [local.PHRASE, local.ACCOUNT, local.DATABASES] == [price(20, "DEAL")]


    def test_signed():
        assert local.sign("a") == price(20, "DEAL")
""")


def test_probe_pins_no_value_of_an_ignored_file(tmp_path):
    source = "import local\n\n\ndef owner(short):\n    return 'us' if short else local.COMPANY\n"
    files = {"local.py": LOCAL, ".gitignore": "local.py\n", "owner.py": source}
    shop = Shop(tmp_path, files, generator="probe")
    branched(shop.root, {})

    result = shop("run", "--file", "owner.py")

    assert '"us"' in shop.text("tests/test_owner.py")
    assert not leaks(shop.text("tests/test_owner.py") + result.out + result.err)


@pytest.mark.parametrize(
    ("variable", "value", "fix"),
    [("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1", "safe.directory"), ("PATH", "", "Install git")],
)
def test_a_repository_that_git_cannot_read_stops_the_run(
    tmp_path, monkeypatch, variable, value, fix
):
    shop = Shop(tmp_path, {"local.py": LOCAL, ".gitignore": "local.py\n"})
    branched(shop.root, {})
    # A CI machine may trust every folder.
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv(variable, value)

    result = shop("run", "--show-prompt")

    assert (result.code, result.out) == (1, "")
    assert fix in result.err


def test_a_listing_of_ignored_files_that_fails_stops_the_run(tmp_path):
    shop = Shop(tmp_path, {"local.py": LOCAL})
    branched(shop.root, {})
    git(shop.root, "config", "core.excludesFile", str(tmp_path))

    result = shop("run", "--show-prompt")

    assert (result.code, result.out) == (1, "")
    assert "exclude file" in result.err


@pytest.mark.parametrize("outer_ignores_all", [False, True])
def test_a_gitignore_counts_in_a_copy_with_no_repository(tmp_path, outer_ignores_all):
    source = "from conf.local import TOKEN\n\n\ndef owner():\n    return TOKEN\n"
    files = {"conf/local.py": LOCAL, "conf/.gitignore": "local.py\n", "owner.py": source}
    shop = Shop(tmp_path, files)
    if outer_ignores_all:
        branched(tmp_path, {".gitignore": "shop/\n"})

    result = shop("run", "--show-prompt")

    assert "return TOKEN" in result.out
    assert not leaks(result.out)
