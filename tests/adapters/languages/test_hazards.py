"""What each language finds that calls for more runs, and the loops that try a check again."""

import pytest

from covergen_core.mutation.enumeration import mutants_of
from covergen_core.plugins import Plugins
from covergen_core.repo.toolbox import Toolbox

LANGUAGES = {"py": "python", "js": "javascript", "rb": "ruby", "go": "go", "rs": "rust"}


def parsed(extension, text):
    language = Plugins().languages[LANGUAGES[extension]]
    return language, Toolbox([language]).parse(f"a.{extension}", text)


def go(body, head=""):
    return f"package a\n{head}\nfunc f(m map[string]int, s []int, n names) {{\n{body}\n}}\n"


@pytest.mark.parametrize(
    ("extension", "text", "kinds"),
    [
        ("py", "a = tempfile.gettempdir()\nb = os.getpid()", {"shared", "pid"}),
        ("py", "a = tempfile.mkdtemp()", set()),
        ("py", "a = uuid.uuid4()", {"identifier"}),
        ("py", "a = secrets.randbelow(9)", set()),
        ("js", "crypto.randomUUID()", {"identifier"}),
        ("rb", "SecureRandom.hex(8)", {"identifier"}),
        ("rs", "fn f() { Uuid::new_v4(); }", {"identifier"}),
        ("go", go("uuid.NewString()"), {"identifier"}),
        ("js", "join(os.tmpdir(), 'a'); process.pid", {"shared", "pid"}),
        ("js", "mkdtempSync(join(tmpdir(), 'a'))", set()),
        ("js", "a.toLocaleString(undefined, {})", {"locale"}),
        ("js", "new Intl.NumberFormat()", {"locale"}),
        ("js", "a.toLocaleString('en'); new Intl.NumberFormat('de')", set()),
        ("rb", "File.join(Dir.tmpdir, Process.pid.to_s)", {"shared", "pid"}),
        ("rs", "fn f() { std::env::temp_dir(); }", {"shared"}),
        ("rs", "fn f() { std::process::id(); }", {"pid"}),
        ("go", go("os.TempDir()\nos.Getpid()"), {"shared", "pid"}),
        ("go", go("for range m {}"), {"unordered"}),
        ("go", go("for range n {}", "type names map[string]bool"), {"unordered"}),
        ("go", go("for range s {}"), set()),
        ("go", go("tests := map[string]int{}\nfor range tests {}"), {"unordered"}),
        ("go", go("// s is no map[string]int\nfor range s {}"), set()),
        ("rs", "fn f() { process(std::env::temp_dir()); }", {"shared"}),
        ("rs", 'fn f() { temp_dir().join(format!("{}", std::process::id())); }', set()),
        ("js", "Date\n  .now(); os // why\n  .tmpdir()", {"shared", "zone"}),
    ],
)
def test_hazards(extension, text, kinds):
    language, document = parsed(extension, text)

    assert {each.kind for each in language.hazards(document)} == kinds


@pytest.mark.parametrize(
    ("extension", "text", "retries"),
    [
        ("py", "for _ in a:\n try:\n  return check()\n except AssertionError:\n  pass", True),
        ("py", "for _ in a:\n try:\n  return parse()\n except ValueError:\n  pass", False),
        ("js", "for (;;) { try { f(() => { return 1; }); } catch {} }", False),
        ("js", "for (;;) { try { return f(); } catch (e) { throw wrap(e); } }", False),
        ("js", "for (;;) { try { return check(); } catch {} }", True),
        ("js", "for (;;) { try { f(); break; } catch (e) { expect(e).toBe(a); } }", False),
        (
            "rb",
            "begin\n check\nrescue RSpec::Expectations::ExpectationNotMetError\n retry\nend",
            True,
        ),
        ("rb", "begin\n parse\nrescue ArgumentError\n retry\nend", False),
    ],
)
def test_trying_a_check_again_is_polling(extension, text, retries):
    language, document = parsed(extension, text)

    assert ("no-deadline-poll" in {each.kind for each in language.violations(document)}) == retries


@pytest.mark.parametrize(
    ("extension", "text", "wired"),
    [
        ("rb", 'def f(a)\n  raise KeyError, "no" unless a\nend', True),
        ("rb", 'def f(a)\n  raise KeyError, "no"\nend', False),
        ("js", 'function f(a) { if (!a) throw new TypeError("no"); }', True),
        ("js", 'function f(a) { throw new TypeError("no"); }', False),
    ],
)
def test_an_error_on_its_guards_line_must_be_shown_to_have_been_raised(extension, text, wired):
    mutants = mutants_of(*parsed(extension, text))

    assert {bool(each.tripwire) for each in mutants if each.role == "error"} == {wired}
