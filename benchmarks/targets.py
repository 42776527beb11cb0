"""Times the choice of targets in large trees: python benchmarks/targets.py [FILES...]

Each size gets generated sources, a coverage report for them, and one `run --show-prompt`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

FUNCTIONS = 10
FILES_A_PACKAGE = 50
FUNCTION = "def step{0}(n):\n    if n > {0}:\n        return n - {0}\n    return n\n\n\n"


def fill(root: Path, count: int) -> None:
    records = []
    for number in range(count):
        path = f"src/app/p{number // FILES_A_PACKAGE}/m{number}.py"
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        functions = "".join(map(FUNCTION.format, range(FUNCTIONS)))
        (root / path).write_text(f"from app.p0 import m{number % FILES_A_PACKAGE}\n{functions}")
        hits = (
            f"DA:{2 + 6 * index + line},{int(line == 0 or index < number % FUNCTIONS)}\n"
            for index in range(FUNCTIONS)
            for line in range(4)
        )
        records.append(f"SF:{path}\n{''.join(hits)}end_of_record\n")
    (root / "lcov.info").write_text("".join(records))
    (root / "pytest.ini").write_text("[pytest]\n")


def main(counts: list[int]) -> None:
    argv = [sys.executable, "-m", "covergen_core", "run", "--show-prompt", "--log-level", "error"]
    argv += ["--coverage", "lcov.info"]
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), count)
            run = subprocess.Popen(argv, cwd=folder, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(run.pid, 0)
        if status:
            raise SystemExit(f"covergen exited {os.waitstatus_to_exitcode(status)}")
        seconds = usage.ru_utime + usage.ru_stime
        print(f"{count} sources: {seconds:.1f} s of CPU, {usage.ru_maxrss // 1024} MB", flush=True)


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [500, 5000])
