"""Times what a user waits for before any test runs: python benchmarks/startup.py PROJECT [CMD...]

CMD is the project's own coverage run, which the baseline is compared with.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

COVERGEN = str(Path(sys.executable).with_name("covergen"))
TIMINGS = 5


def median_seconds(argv: Sequence[str], root: str) -> float:
    def once() -> float:
        started = time.perf_counter()
        subprocess.run(argv, cwd=root, capture_output=True, check=True)
        return time.perf_counter() - started

    once()
    return statistics.median(once() for _ in range(TIMINGS))


def main() -> None:
    root, *own = sys.argv[1:]
    bare = median_seconds([sys.executable, "-c", "pass"], root)
    for arguments in (["--help"], ["preflight"], ["baseline"]):
        seconds = median_seconds([COVERGEN, *arguments], root)
        print(f"{arguments[0]}: {seconds:.2f} s, {seconds / bare:.0f}x a bare interpreter")
    if own:
        theirs = median_seconds(own, root)
        ours = median_seconds([COVERGEN, "baseline", "--refresh-baseline"], root)
        print(f"a fresh baseline: {ours:.2f} s, {ours / theirs:.2f}x the project's own run")


if __name__ == "__main__":
    main()
