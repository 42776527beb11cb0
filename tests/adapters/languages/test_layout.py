"""Comments, line breaks, names and the order of `==` change nothing that the gate reads."""

from bisect import bisect_right
from pathlib import Path

import pytest
import yaml
from relayout import language_of, relaid

from covergen_core.gate.traits import findings
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.mutation.selection import spread
from covergen_core.syntax.document import parse

GAUNTLETS = Path(__file__).parents[3] / "benchmarks" / "gauntlets"
ONLY_FOR_PROBE = {"database"}


def files_of(gauntlet):
    """Each program's path and text, and whether it is a candidate."""
    data = yaml.load(gauntlet.read_text(), yaml.CSafeLoader)
    sources = dict(data.get("files", {}))
    for candidate in data["candidates"]:
        sources |= candidate.get("files", {})
        yield candidate["spec"], candidate["text"], True
    yield from ((path, text, False) for path, text in sources.items() if language_of(path))


def facts(path, text, is_candidate):
    language = language_of(path)
    document = parse(language, path, text)
    found = {
        "parses": not document.root.has_error,
        "traits": {each.kind for each in findings(language, document)} - ONLY_FOR_PROBE,
    }
    if not is_candidate or language.test_code(document):
        order = spread(mutants_of(language, document))
        found["mutants"] = [(m._place, m.operator, m.role, bool(m.tripwire)) for m in order]
    if is_candidate:
        cases, checks = language.cases(document), language.assertions(document)
        starts = [case.lines.start for case in cases]
        traps = [lines for lines, _ in language.traps(document)]
        found |= {
            "cases": [len(case.titles) for case in cases],
            "assertions": [(bisect_right(starts, c.line), c.shape, c.truth_of) for c in checks],
            "trapped": [any(check.line in lines for lines in traps) for check in checks],
            "violations": sorted(each.kind for each in language.violations(document)),
        }
    return found


@pytest.mark.parametrize("gauntlet", sorted(GAUNTLETS.glob("*.yaml")), ids=lambda file: file.stem)
def test_a_new_layout_changes_no_static_fact(gauntlet):
    changed, rewritten = {}, 0
    for path, text, is_candidate in files_of(gauntlet):
        other = relaid(path, text, seed=1)
        rewritten += other != text
        before, after = facts(path, text, is_candidate), facts(path, other, is_candidate)
        if differing := [name for name in before if before[name] != after.get(name)]:
            changed[path] = differing

    assert rewritten
    assert not changed


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def f(gateway, n):\n    gateway.NAME(n)\n"),
        ("a.js", "export function f(gateway, n) { gateway.NAME(n); }\n"),
        ("a.go", "package a\nfunc F(gateway G, n int) error { return gateway.NAME(n) }\n"),
        ("a.rs", "fn f(gateway: &G, n: u8) { gateway.NAME(n); }\n"),
        ("a.rb", "def f(gateway, n)\n  gateway.NAME(n)\n  nil\nend\n"),
    ],
)
@pytest.mark.parametrize("name", ["charge", "checkout", "Checkout", "verify", "ReadyUp"])
def test_an_argument_to_a_collaborator_is_an_output_whatever_the_method_is_called(path, text, name):
    language = language_of(path)
    mutants = mutants_of(language, parse(language, path, text.replace("NAME", name)))

    assert ("n", "output") in [(m.original, m.role) for m in mutants if m.operator == "argument"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "NAME = setup_logging()\ndef f():\n    NAME.error('x')\n"),
        ("a.py", "def f(NAME):\n    NAME.info('x')\n"),
        ("a.js", "const NAME = pino();\nexport function f() { NAME.error('x'); }\n"),
        ("a.js", "export function f(NAME) { NAME.info('x'); }\n"),
        ("a.go", 'package a\nfunc F(NAME *slog.Logger) { NAME.Error("x") }\n'),
        ("a.rb", "def f(NAME)\n  NAME.info('x')\nend\n"),
    ],
)
@pytest.mark.parametrize("name", ["logger", "out"])
def test_no_bug_is_planted_in_a_log_call_whatever_the_variable_is_called(path, text, name):
    language = language_of(path)

    assert not mutants_of(language, parse(language, path, text.replace("NAME", name)))
