"""Runs `api` and `openai-compatible` against a real llama-server, on a project with one target.

    python benchmarks/local_model.py MODEL.gguf [--server llama-server]

A small model proves the wire and the handling of bad replies, and nothing about yield. Exits 1
unless each run got replies, ended in a verdict, and changed the project only by an accepted test.
"""

from __future__ import annotations

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

KEY = "a-key-for-this-benchmark-only"
PROJECT = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "shop.py": (
        "def price(total, code=None):\n"
        '    if code == "DEAL":\n'
        "        return total - 5\n"
        "    return total\n"
    ),
    "tests/test_shop.py": (
        "from shop import price\n\n\ndef test_full_price():\n    assert price(20) == 20\n"
    ),
}


@contextmanager
def serving(options: argparse.Namespace) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    argv = [options.server, "--model", options.model, "--host", "127.0.0.1", "--port", port]
    argv += ["--threads", 1, "--parallel", 1, "--ctx-size", options.context]
    argv += ["--seed", 1, "--api-key", KEY]
    with tempfile.TemporaryFile("w+") as log:
        server = subprocess.Popen(list(map(str, argv)), stdout=log, stderr=log)
        try:
            if not became_healthy(server, address):
                log.seek(0)
                sys.exit(f"The server did not start:\n{log.read()[-2000:]}")
            yield address
        finally:
            server.kill()
            server.wait()


def became_healthy(server: subprocess.Popen[bytes], address: str) -> bool:
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if httpx2.get(f"{address}/health", trust_env=False).is_success:
                return True
        time.sleep(0.5)
    return False


def run_with(generator: str, address: str, max_tokens: int) -> bool:
    shared = {"api_key_env": "LOCAL_MODEL_KEY", "max_tokens": max_tokens}
    models = {"generator_model": "local", "repair_model": "local"}
    config = {
        "anthropic": {"base_url": address, **models, **shared},
        "openai_compatible": {"base_url": f"{address}/v1", "model": "local", **shared},
        "gate": {"max_repair_rounds": 1},
        "repos": [{"runner": "pytest", "pytest": {"command": [sys.executable, "-m", "pytest"]}}],
    }
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "shop")
        files = {**PROJECT, "covergen.yaml": json.dumps(config)}
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        argv = [sys.executable, "-m", "covergen_core", "run", "--json", "--generator", generator]
        env = {**os.environ, "LOCAL_MODEL_KEY": KEY}
        done = subprocess.run(argv, cwd=root, env=env, stdout=subprocess.PIPE, text=True)
        found = (p for p in root.rglob("*") if p.is_file() and ".covergen" not in p.parts)
        changed = {p.relative_to(root).as_posix(): p.read_text() for p in found} != files
    if done.returncode not in (0, 2):
        print(f"{generator}: exit {done.returncode}")
        return False
    report = json.loads(done.stdout)
    candidates = report["repos"][0]["candidates"]
    for each in candidates:
        print(f"{generator}: {each['status']} after {each['rounds']} replies: {each['reason']}")
    print(f"{generator}: {report['usage']}; project {'changed' if changed else 'unchanged'}")
    return bool(candidates) and report["usage"]["output"] > 0 and changed == (done.returncode == 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("--server", default="llama-server")
    parser.add_argument("--max-tokens", type=int, default=200)
    parser.add_argument("--context", type=int, default=4096, help="1200 makes prompts too long")
    options = parser.parse_args()
    with serving(options) as address:
        sound = [run_with(g, address, options.max_tokens) for g in ("api", "openai-compatible")]
    return 0 if all(sound) else 1


if __name__ == "__main__":
    sys.exit(main())
