"""mutmut's score for the tests that `probe` writes of a whole module.

    python benchmarks/probe_score.py --venv VENV FOLDER:MODULE...

VENV holds pytest, coverage and mutmut 3. FOLDER holds the module's top package, which is copied
with no tests. Every mutant counts, those that change nothing and those on uncovered lines too.
"""

from __future__ import annotations

import argparse
import json
import resource
import sys
import tempfile
from pathlib import Path

from commands import timed
from harden import mutmut_score
from pynguin import Copy


def score(copy: Copy) -> str:
    source, python = copy.source.relative_to(copy.root).as_posix(), copy.venv / "bin/python"
    repo = {"name": "it", "runner": "pytest", "pytest": {"command": [str(python), "-m", "pytest"]}}
    (copy.root / "covergen.yaml").write_text(json.dumps({"generator": "probe", "repos": [repo]}))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = timed([sys.executable, "-m", "covergen_core", "run", "--file", source], copy.root)
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    specs = sorted(copy.root.glob("tests/**/test_*.py"))
    lines = sum(len(spec.read_text().splitlines()) for spec in specs)
    names = [spec.relative_to(copy.root).as_posix() for spec in specs]
    (copy.root / "pytest.ini").unlink()  # It would lead imports past mutmut's copy.
    caught, total = mutmut_score(copy.root, source, names, python)
    return (
        f"{copy.module}: {caught} of {total} ({caught / total:.0%}), with {lines} lines of test, "
        f"in {done.seconds:.0f} s ({used:.0f} s of CPU)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("modules", nargs="+", metavar="FOLDER:MODULE")
    parser.add_argument("--venv", type=Path, required=True)
    given = parser.parse_args()
    for folder, _, module in (each.rpartition(":") for each in given.modules):
        with tempfile.TemporaryDirectory() as root:
            copy = Copy(Path(root), module, given.venv.absolute())
            copy.fill(Path(folder))
            print(score(copy), flush=True)


if __name__ == "__main__":
    main()
