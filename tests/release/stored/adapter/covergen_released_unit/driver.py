"""Stands in for a real runner: runs unittest cases, and writes JUnit XML and lcov."""

import argparse
import ast
import importlib
import sys
import unittest
from pathlib import Path
from traceback import format_exc
from xml.etree import ElementTree

TOP = Path.cwd()
report = ElementTree.Element("testsuite")
ran = {}


def record(spec, test=None, kind=None, text=""):
    """With no test, it is the spec that did not load."""
    names = test.id().split(".")[-2:] if test else ("", "")
    case = ElementTree.SubElement(report, "testcase", file=spec, classname=names[0], name=names[1])
    if kind:
        ElementTree.SubElement(case, kind).text = text


def each_test(suite):
    for item in suite:
        yield from each_test(item) if isinstance(item, unittest.TestSuite) else [item]


def run(selector):
    spec, _, name = selector.partition("::")
    try:
        module = importlib.import_module(spec[: -len(".py")].replace("/", "."))
    except Exception:
        return record(spec, kind="error", text=format_exc())
    for test in each_test(unittest.defaultTestLoader.loadTestsFromModule(module)):
        if not name or test.id().endswith(f".{name}"):
            result = unittest.TestResult()
            unittest.TestSuite([test]).run(result)
            kinds = {"error": result.errors, "failure": result.failures, "skipped": result.skipped}
            kind = next((kind for kind in kinds if kinds[kind]), None)
            record(spec, test, kind, kinds[kind][0][1] if kind else "")


def trace(frame, event, argument):
    if frame.f_code.co_filename.startswith(f"{TOP}/"):
        ran.setdefault(frame.f_code.co_filename, set()).add(frame.f_lineno)
        return trace


def lcov():
    for file, lines in ran.items():
        tree = ast.parse(Path(file).read_bytes())
        statements = {node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt)}
        rows = "".join(f"DA:{line},{int(line in lines)}\n" for line in sorted(statements))
        yield f"SF:{file}\n{rows}end_of_record\n"


parser = argparse.ArgumentParser()
parser.add_argument("--junit", required=True)
parser.add_argument("--lcov", type=Path)
parser.add_argument("selectors", nargs="*")
options = parser.parse_args()
sys.path.insert(0, str(TOP))
sys.dont_write_bytecode = True
sys.settrace(trace if options.lcov else None)
for selector in options.selectors or sorted(map(str, Path("tests").rglob("test_*.py"))):
    run(selector)
sys.settrace(None)
ElementTree.ElementTree(report).write(options.junit, encoding="utf-8")
if options.lcov:
    options.lcov.write_text("".join(lcov()), encoding="utf-8")
sys.exit(bool(report.findall("*/error") or report.findall("*/failure")))
