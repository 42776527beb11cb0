"""One small measurement, as each coverage format would write it."""

import json

SOURCE = """\
def price(code, amount):
    if code == "DEAL":
        amount -= 1
        return amount
    return amount
"""
LINES = {1: 1, 2: 1, 3: 0, 4: 0, 5: 1}


def lcov(path, lines=LINES, branches=()):
    rows = [f"DA:{line},{hits}" for line, hits in lines.items()] + [f"BRDA:{b}" for b in branches]
    return "\n".join(["TN:", f"SF:{path}", *rows, "end_of_record\n"])


def cobertura(path, sources=()):
    half = ' branch="true" condition-coverage="50% (1/2)"'
    rows = "\n".join(f'<line number="{n}" hits="{h}"{half * (n == 2)}/>' for n, h in LINES.items())
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<coverage><sources>{"".join(f"<source>{source}</source>" for source in sources)}</sources>
<packages><package><classes><class filename="{path}">
<methods><method><lines><line number="1" hits="1"/></lines></method></methods>
<lines>{rows}</lines></class></classes></package></packages></coverage>
"""


def jacoco(path):
    package, _, name = path.rpartition("/")
    rows = "\n".join(
        f'<line nr="{n}" mi="1" ci="{3 * h}" mb="{int(n == 2)}" cb="{int(n == 2)}"/>'
        for n, h in LINES.items()
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd">
<report><group><package name="{package}"><sourcefile name="{name}">
{rows}</sourcefile></package></group></report>
"""


def clover(path):
    half = 'type="cond" truecount="1" falsecount="0"'
    rows = "\n".join(
        f'<line num="{n}" {half}/>' if n == 2 else f'<line num="{n}" count="{h}" type="stmt"/>'
        for n, h in LINES.items()
    )
    return f'<coverage>\n<project><file name="{path}">\n{rows}</file></project></coverage>\n'


def profile(path):
    return f"mode: set\n{path}:1.1,2.9 1 1\n{path}:3.1,4.9 2 0\n{path}:5.1,5.9 1 1\n"


def istanbul(path):
    entry = {
        "statementMap": {str(n): {"start": {"line": n}, "end": {"line": 5}} for n in LINES},
        "s": {str(n): hits for n, hits in LINES.items()},
        "branchMap": {"0": {"loc": {"start": {"line": 2}}}},
        "b": {"0": [0, 1]},
    }
    return json.dumps({path: entry}, indent=1, ensure_ascii=False)


def coverage_py(path):
    entry = {
        "executed_lines": [1, 2, 5],
        "missing_lines": [3, 4],
        "executed_branches": [[2, 5]],
        "missing_branches": [[2, 3]],
    }
    return json.dumps({"meta": {}, "files": {path: entry}}, indent=1, ensure_ascii=False)


def simplecov(path):
    ways = {"[:then, 1, 3, 4, 4, 9]": 0, "[:else, 2, 2, 2, 4, 9]": 1}
    entry = {"lines": [*LINES.values(), None], "branches": {"[:if, 0, 2, 2, 4, 9]": ways}}
    return json.dumps({"RSpec": {"coverage": {path: entry}}}, indent=1, ensure_ascii=False)


def branched_lcov(path):
    return lcov(path, branches=["2,0,0,0", "2,0,1,1"])


WRITERS = (branched_lcov, cobertura, jacoco, clover, profile, istanbul, coverage_py, simplecov)


def write_files(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root
