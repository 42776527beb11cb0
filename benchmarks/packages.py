"""Shows how covergen's own cost grows with a monorepo: python benchmarks/packages.py [COUNT...]

Each count gets a repository of generated packages, then `init` and `sweep --all` in a process of
its own. Every package goes through the whole gate, and has one test accepted. The figures are of
that process alone, without the test runners and the git that it starts. It needs bun on the PATH,
since no other runner starts so quickly.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

COUNTS = (20, 200)
SOURCE = """export function half(n: number) {
  return n / 2;
}

export function double(n: number) {
  const twice = n * 2;
  return twice;
}
"""
TEST = """import { expect, test } from "bun:test";
import { FUNCTION } from "./NAME";

test("FUNCTION", () => {
  expect(FUNCTION(4)).toBe(RESULT);
});
"""
PACKAGE = {
    "package.json": '{"name": "NAME", "scripts": {"test": "bun test"}}\n',
    "src/NAME.ts": SOURCE,
    "src/NAME.test.ts": TEST.replace("FUNCTION", "half").replace("RESULT", "2"),
}
REPLY = TEST.replace("FUNCTION", "double").replace("RESULT", "8")
# Repeated runs would only bury what grows with the repository under what does not.
SETTINGS = {
    "generator": "replay",
    "replay": {"dir": "../replies"},
    "gate": {"k": 1, "confirm_runs": 0},
    "mutation": {"max_mutants": 1},
}


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def generate(root: Path, count: int) -> None:
    for name in (f"package{number}" for number in range(count)):
        for path, text in PACKAGE.items():
            write(root / "packages" / name / path.replace("NAME", name), text.replace("NAME", name))
        reply = root.parent / f"replies/packages/{name}/src/{name}.ts.double.1.md"
        write(reply, REPLY.replace("NAME", name))
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
    for command in (["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "--message", "start"]):
        subprocess.run(["git", *identity, *command], cwd=root, check=True, capture_output=True)


def measure(root: Path) -> None:
    """Runs in the child."""
    from covergen_core.cli.main import invoke

    file, quiet = root / "covergen.yaml", ["--root", str(root), "--log-level", "error"]
    invoke(["init", *quiet])
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | SETTINGS))
    invoke(["sweep", "--all", "--jobs", "1", "--report", str(root.parent / "report.json"), *quiet])
    own = resource.getrusage(resource.RUSAGE_SELF)
    megabytes = own.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    write(root.parent / "cost.json", json.dumps([own.ru_utime + own.ru_stime, megabytes]))


def cost_of(count: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        generate(folder / "mono", count)
        child = [sys.executable, __file__, "--measure", str(folder / "mono")]
        subprocess.run(child, check=True, stdout=subprocess.DEVNULL)
        repos = json.loads((folder / "report.json").read_text())["repos"]
        if (accepted := sum(repo["accepted"] for repo in repos)) != count:
            sys.exit(f"Only {accepted} of {count} packages had their test accepted.")
        seconds, megabytes = json.loads((folder / "cost.json").read_text())
    each = 1000 * seconds / count
    print(
        f"{count:5} packages {seconds:7.1f} s CPU ({each:.0f} ms each) {megabytes:6.0f} MB",
        flush=True,
    )
    return seconds, megabytes


def main(counts: list[int]) -> int:
    costs = [cost_of(count) for count in counts]
    size = counts[-1] / counts[0]
    time, memory = (last / first for first, last in zip(costs[0], costs[-1], strict=True))
    print(f"{size:g} times the packages: {time:.1f} times the CPU, {memory:.1f} times the memory")
    return int(max(time, memory) > size)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(Path(sys.argv[2]))
    else:
        sys.exit(main([int(count) for count in sys.argv[1:]] or list(COUNTS)))
