import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from covergen_adapters.languages.javascript import LANGUAGE
from covergen_core.mutation.enumeration import mutants_of
from covergen_core.syntax.document import parse
from covergen_core.testing.fixtures import copy_fixture
from covergen_fixtures import FIXTURES

HERE = Path(__file__).parent


def planted(text, path="a.js"):
    document = parse(LANGUAGE, path, text)
    return document, mutants_of(LANGUAGE, document)


@pytest.mark.parametrize(
    ("body", "decisive"),
    [
        ("return xs.filter((x) => x > 1);", ["xs.filter((x) => x > 1)"]),
        ("const y = g(a); let z; z = y; this.n = y; count = z;", ["y", "z"]),
        ("await db.save(a, () => {}); ready && send(...b);", ["a", "b"]),
        ("xs.forEach((x) => emit(x));", ["x"]),
        ("console.log(a);", ["a"]),
        ("console.log(a); logger.info(a); return b;", ["b"]),
        ("throw new Error(a);", ["new Error(a)"]),
        ("return null;", []),
    ],
)
def test_only_what_leaves_a_function_is_output(body, decisive):
    _, mutants = planted(f"export async function f(a) {{ {body} }}")
    assert [m.original for m in mutants if m.role != "logic"] == decisive


def test_nothing_is_planted_in_types_imports_or_logs():
    text = """
    "use strict";
    import a from "a";
    const b = require("b");
    type Mode = "on" | 1;
    export function f(mode: "on" | true) { this.logger.debug("at", 1 + 2); }
    """
    assert planted(text, "a.ts")[1] == []


@pytest.mark.needs("node")
def test_a_changed_value_is_wrong_but_of_the_same_kind(tmp_path):
    document, [mutant] = planted("const changed = (value) => value;")
    tripped = f"const tripped = (value) => {mutant.tripwire};"
    text = LANGUAGE.plant(document.reparse(document.text + tripped), mutant)
    (tmp_path / "check.cjs").write_text(text + (HERE / "alterations.cjs").read_text())
    done = subprocess.run(["node", tmp_path / "check.cjs"], capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "9\n")


@pytest.mark.needs("node")
@pytest.mark.parametrize(
    ("operator", "expected"),
    [("error_message", "true true false"), ("error_class", "true false true")],
)
def test_an_altered_error_is_still_an_error(operator, expected):
    document, mutants = planted("function f() { throw new RangeError('no'); }")
    [mutant] = [m for m in mutants if m.operator == operator]
    assert mutant.tripwire is None
    facts = "e instanceof Error, e instanceof RangeError, e.message === 'no'"
    script = (
        LANGUAGE.plant(document, mutant) + f"try {{ f() }} catch (e) {{ console.log({facts}) }}"
    )
    done = subprocess.run(["node", "-e", script], capture_output=True, text=True)
    assert done.stdout.strip() == expected


@pytest.mark.needs("node", "npm")
def test_typescript_mutants_type_check_and_move_no_line(tmp_path):
    project = copy_fixture(FIXTURES / "node_test/scenarios/typescript-through-tsx", tmp_path)
    document, mutants = planted((HERE / "typed.ts").read_text(), "typed.ts")
    assert {m.operator for m in mutants} == {operator.name for operator in LANGUAGE.operators}
    mutants += [replace(m, replacement=m.tripwire) for m in mutants if m.tripwire][:1]
    for number, mutant in enumerate(mutants):
        assert mutant.replacement.count("\n") == mutant.original.count("\n")
        (project / f"m{number}.ts").write_text(LANGUAGE.plant(document, mutant))
    strict = "--strict --noUnusedLocals --noUnusedParameters --noImplicitReturns"
    flags = f"{strict} --noEmit --skipLibCheck --target es2020 --lib es2020".split()
    files = [f"m{number}.ts" for number in range(len(mutants))]
    tsc = ["node", "node_modules/typescript/bin/tsc", *flags, *files]
    done = subprocess.run(tsc, cwd=project, capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("", 0)
