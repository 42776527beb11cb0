"""Has an installed release write the files in `stored/`. See README.md."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

from release.interface import DECLARED, JSON_COMMANDS, json_fields
from release.stored_files import PLACEHOLDER, STORED, search_path, set_up_project


@contextmanager
def project():
    with tempfile.TemporaryDirectory() as folder:
        yield set_up_project(Path(folder).resolve())


def covergen(root, *arguments):
    argv = [Path(sys.executable).with_name("covergen"), *arguments]
    return subprocess.run(argv, cwd=root, stdout=subprocess.PIPE, text=True).stdout


def keep(name, text, root):
    (STORED / name).write_text(text.replace(str(root.parent), PLACEHOLDER))


def record_sweeps():
    with project() as root:
        shutil.rmtree(STORED / "recording", ignore_errors=True)
        report = covergen(root, "run", "--json", "--record", STORED / "recording")
        keep("run.json", report, root)
    with project() as root:
        # Only a model's replies cost tokens, so a replay supplies some for the journal to hold.
        recording = shutil.copytree(STORED / "recording", root.parent / "recording")
        usage = {"input": 700, "output": 90, "cache_read": 20, "cache_write": 10}
        for facts in recording.glob("shop.py.*.json"):
            facts.write_text(json.dumps({"usage": usage}))
        flags = ["--generator", "replay", "--config", root / "covergen.yaml", "--json"]
        report = json.loads(covergen(root, "sweep", *flags))
        keep("finished-journal.json", Path(report["repos"][0]["journal"]).read_text(), root)
    with project() as root:
        report = json.loads(covergen(root, "run", "--harden", "--json"))
        keep("hardened-journal.json", Path(report["repos"][0]["journal"]).read_text(), root)
    with project() as root:
        (root.parent / "replies/postage.kill").touch()
        covergen(root, "sweep")
        (journal,) = root.glob(".covergen/runs/*/shop.json")
        keep("interrupted-journal.json", journal.read_text(), root)
    for index in (1, 2):
        with project() as root:
            report = covergen(root, "sweep", "--shard", f"{index}/2", "--json")
            keep(f"shard-{index}.json", report, root)


def record_starting_points():
    with project() as root:
        (root / "covergen.yaml").unlink()
        covergen(root, "init")
        keep("covergen.yaml", (root / "covergen.yaml").read_text(), root)
        shutil.rmtree(STORED / "adapter", ignore_errors=True)
        covergen(root, "new-adapter", "released-unit", "--dir", STORED / "adapter")


def record_interface():
    for part, promises in DECLARED.items():
        keep_lines(f"{part}.txt", promises())
    for command in JSON_COMMANDS:
        with project() as root, chdir(root):
            keep_lines(f"{command}-json.txt", json_fields(command, root))


def keep_lines(name, lines):
    (STORED / "interface").mkdir(exist_ok=True)
    (STORED / "interface" / name).write_text("".join(f"{line}\n" for line in sorted(set(lines))))


if __name__ == "__main__":
    os.environ["PATH"] = search_path()
    record_sweeps()
    record_starting_points()
    record_interface()
