"""probe against Pynguin: python benchmarks/pynguin.py --venv VENV FOLDER:MODULE...

VENV holds pynguin, pytest and coverage. FOLDER holds the module's top package, which is copied with
no tests. Pynguin may search for as long as `covergen run` took, gate included, and then adds its
assertions. It calls the code with no guard, so name only modules that touch nothing outside.
"""

from __future__ import annotations

import argparse
import ast
import json
import math
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

_SUITE_SECONDS = 30
_ASSERTING_SECONDS = 120
_PYTEST = ("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests")
_ENV = {
    "PYNGUIN_DANGER_AWARE": "1",
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONHASHSEED": "0",
}
_PAIRS = (
    *((ast.Add, ast.Sub), (ast.Mult, ast.Div), (ast.Mod, ast.FloorDiv), (ast.And, ast.Or)),
    *((ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn)),
    (ast.Is, ast.IsNot),
)
_SWAPS: dict[type, type] = {a: b for pair in _PAIRS for a, b in (pair, pair[::-1])}


@dataclass(frozen=True)
class Copy:
    root: Path
    module: str
    venv: Path

    @property
    def source(self) -> Path:
        path = self.root.joinpath(*self.module.split("."))
        return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")

    def fill(self, folder: Path) -> None:
        top = self.module.partition(".")[0]
        (self.root / "tests").mkdir(parents=True)
        if (folder / top).is_dir():
            unwanted = shutil.ignore_patterns("test*", "__pycache__")
            shutil.copytree(folder / top, self.root / top, ignore=unwanted)
        else:
            shutil.copy(folder / f"{top}.py", self.root)
        (self.root / "pytest.ini").write_text("[pytest]\npythonpath = .\n")

    def run(self, *argv: object, seconds: float = _SUITE_SECONDS) -> tuple[int, str]:
        with subprocess.Popen(
            [str(each) for each in argv],
            cwd=self.root,
            env={**os.environ, **_ENV},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                said = process.communicate(timeout=seconds)[0]
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                said = "out of time"
        return process.returncode, said

    def python(self, *argv: object) -> tuple[int, str]:
        return self.run(self.venv / "bin/python", *argv)


def with_probe(copy: Copy) -> str:
    command = [str(copy.venv / "bin/python"), "-m", "pytest"]
    repo = {"name": "copy", "runner": "pytest", "jobs": 1, "pytest": {"command": command}}
    (copy.root / "covergen.yaml").write_text(json.dumps({"generator": "probe", "repos": [repo]}))
    argv = (sys.executable, "-m", "covergen_core", "run", "--file", copy.source)
    return copy.run(*argv, seconds=900)[1]


def with_pynguin(copy: Copy, seconds: int, seed: int) -> str:
    argv = [copy.venv / "bin/pynguin", "--project-path", ".", "--output-path", "tests"]
    options = ["--module-name", copy.module, "--maximum-search-time", seconds, "--seed", seed]
    # Its default thins the assertions by mutation, which takes minutes and can only catch less.
    options += ["--assertion-generation", "SIMPLE"]
    return copy.run(*argv, *options, seconds=seconds + _ASSERTING_SECONDS)[1]


def mutants(text: str, most: int, seed: int) -> list[str]:
    """Made here, and not by covergen's operators, which probe uses to choose its cases."""
    count = sum(1 for _ in _changeable(ast.parse(text)))
    made = []
    for number in random.Random(seed).sample(range(count), min(most, count)):
        tree = ast.parse(text)
        _change([*_changeable(tree)][number])
        made.append(ast.unparse(tree))
    return made


def _changeable(node: ast.AST, *, inside: bool = False) -> Iterator[ast.AST]:
    """In the bodies of functions, docstrings aside."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if inside and (
        isinstance(node, ast.If | ast.IfExp)
        or (isinstance(node, ast.Constant) and isinstance(node.value, int | float | str))
        or (isinstance(node, ast.Compare) and type(node.ops[0]) in _SWAPS)
        or type(getattr(node, "op", None)) in _SWAPS
    ):
        yield node
    is_function = isinstance(node, ast.FunctionDef)
    for child in node.body if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node):
        yield from _changeable(child, inside=inside or is_function)


def _change(node: ast.AST) -> None:
    match node:
        case ast.If() | ast.IfExp():
            node.test = ast.UnaryOp(ast.Not(), node.test)
        case ast.Constant(value=bool(value)):
            node.value = not value
        case ast.Constant(value=str(text)):
            node.value = f"{text}X"
        case ast.Constant(value=int(number) | float(number)):
            node.value = number + 1
        case ast.Compare():
            node.ops[0] = _SWAPS[type(node.ops[0])]()
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            node.op = _SWAPS[type(node.op)]()


def scores(copy: Copy, planted: Sequence[str]) -> str:
    """Cases that fail on the true source are left out. Any failure under a mutant is a catch."""
    specs = [*copy.root.glob("tests/**/test_*.py")]
    if not specs:
        return "no tests | | "
    lines = sum(bool(line.strip()) for spec in specs for line in spec.read_text().splitlines())
    said = copy.python(*_PYTEST)[1].splitlines()
    failing = [f"--deselect={line.split()[1]}" for line in said if line.startswith("FAILED ")]
    code, problem = copy.python(
        "-m", "coverage", "run", f"--include={copy.source}", *_PYTEST, *failing
    )
    if code:
        print(problem[-1000:], file=sys.stderr)
        return f"tests do not run | | {lines}"
    covered = copy.python("-m", "coverage", "report", "--format=total")[1].strip()
    caught = 0
    for text in planted:
        copy.source.write_text(text)
        caught += copy.python(*_PYTEST, "-x", "--tb=no", "--assert=plain", *failing)[0] != 0
    return f"{covered}% | {caught} of {len(planted)} | {lines}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("modules", nargs="+", metavar="FOLDER:MODULE")
    parser.add_argument("--venv", type=Path, required=True)
    parser.add_argument("--mutants", type=int, default=30, help="a module")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder, for the tests and the logs")
    given = parser.parse_args()
    print("| Module | Tool | Seconds | Lines covered | Bugs caught | Lines of test |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        for folder, module in (each.rsplit(":", 1) for each in given.modules):
            home, seconds = (given.keep or Path(temporary)).absolute() / module, 0
            for tool in ("probe", "Pynguin"):
                copy = Copy(home / tool, module, given.venv.absolute())
                copy.fill(Path(folder))
                planted = mutants(copy.source.read_text(), given.mutants, given.seed)
                started = time.monotonic()
                said = with_pynguin(copy, seconds, given.seed) if seconds else with_probe(copy)
                seconds = math.ceil(time.monotonic() - started)
                (home / f"{tool}.log").write_text(said)
                print(f"| `{module}` | {tool} | {seconds} | {scores(copy, planted)} |", flush=True)


if __name__ == "__main__":
    main()
