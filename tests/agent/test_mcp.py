"""The server as an agent meets it: a process of its own, called through the SDK's client."""

import os
import re
import signal
import subprocess
import sys
from contextlib import asynccontextmanager

import anyio
from mcp import Client, StdioServerParameters, stdio_client

from support.projects import GOOD, SOURCE, SPEC, Shop, snapshot, write

# Each run of the whole suite, and only such a run, runs this case.
UNRELATED = {
    "tax.py": "def vat(net):\n    return net * 2\n\n\ndef rate():\n    return 19\n",
    "tests/test_tax.py": "from tax import vat\n\n\ndef test_vat():\n    assert vat(2) == 4\n",
}
WEAK = GOOD.replace("== 15", "is not None")


class Agent:
    def __init__(self, client, log):
        self.client, self._log = client, log

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        return ("ERROR " if result.is_error else "") + result.content[0].text

    def logged(self, text):
        return self._log.read_text().count(text)


def server_arguments(root):
    return ["-m", "covergen_core", "mcp", "--root", str(root), "--log-level", "debug"]


@asynccontextmanager
async def serving(root):
    log = root.parent / "server.log"
    server = StdioServerParameters(
        command=sys.executable, args=server_arguments(root), env=dict(os.environ)
    )
    with log.open("w") as errors:
        async with Client(stdio_client(server, errlog=errors)) as client:
            yield Agent(client, log)


def test_an_agent_finds_a_gap_and_mends_its_test_with_one_run_of_the_suite(tmp_path):
    root = Shop(tmp_path, UNRELATED).root

    async def work():
        async with serving(root) as agent:
            tools = (await agent.client.list_tools()).tools
            assert [tool.name for tool in tools] == ["gaps", "gate", "check", "preflight"]
            assert all(tool.annotations.read_only_hint for tool in tools)
            assert (await agent("preflight")).startswith("shop (pytest): ready")
            first = await agent("gaps", paths=["shop.py"], limit=1)
            assert first.splitlines()[1:] == [
                "# price in shop.py",
                "shop.py:3:         return total - 5",
                "More follow: pass offset=1, or narrow it with `paths`.",
            ]

            write(root, {"tests/test_deal.py": WEAK})
            weak = await agent("gate", files=["tests/test_deal.py"])
            assert re.search(r"^(weak_assertions|tautological) tests/test_deal.py", weak, re.M)
            assert "missed shop.py:3: return total - 5" in weak
            assert "related specs only" in weak

            write(root, {"tests/test_deal.py": GOOD})
            assert (await agent("gate", files=["tests/test_deal.py"])).startswith("1 of 1 accepted")
            later = await agent("gaps")
            assert "return total - 5" not in later
            assert "tax.py:6:     return 19" in later
            assert "brought up to date by 1 affected spec" in later

            write(root, {"shop.py": SOURCE.replace("- 5", "- 7")})
            stale = await agent("gate", files=["tests/test_deal.py"])
            assert "test_failed tests/test_deal.py" in stale
            assert "13" in stale
            assert "test_deal" in await agent("gaps")

            assert agent.logged("measuring the suite") == 1

            write(root, {"tests/test_shop.py": SPEC.partition("def test_currency")[0]})
            (root / "tests/test_deal.py").unlink()
            before = snapshot(root)
            estimated = await agent("gaps")
            assert 'shop.py:17:     return SETTINGS["currency"]' in estimated
            assert agent.logged("Following") == 6
            assert agent.logged("Starting the runners") == 1
            assert estimated.startswith(await agent("gaps", full=True))
            assert snapshot(root) == before

            write(root, {"conftest.py": "raise RuntimeError('no fixtures today')"})
            assert "no fixtures today" in await agent("gate", files=["tests/test_shop.py"])

    anyio.run(work)


def test_no_tool_claims_to_be_read_only_where_mutants_touch_live_files(tmp_path):
    async def work():
        async with serving(Shop(tmp_path, repo={"workspace": "in-place"}).root) as agent:
            tools = (await agent.client.list_tools()).tools
            assert [tool.annotations.read_only_hint for tool in tools] == [False] * 4

    anyio.run(work)


def test_paths_stay_inside_the_root_and_a_bad_call_does_no_harm(tmp_path):
    root = tmp_path / "project"
    record = "SF:{}\nDA:1,0\nend_of_record\n"
    names = ["kept.py", "linked.py", "../private.py", tmp_path / "private.py"]
    write(tmp_path, {"private.py": "SECRET = 1\n", "outside.info": record.format("kept.py")})
    write(root, {"kept.py": "x = 1\n", "lcov.info": "".join(map(record.format, names))})
    (root / "linked.py").symlink_to(tmp_path / "private.py")

    async def work():
        async with serving(root) as agent:
            for path in ("../private.py", str(tmp_path / "private.py"), "linked.py", "../none"):
                assert "outside the root" in await agent("gate", files=[path])
                assert "outside the root" in await agent("gaps", paths=[path])
            assert "outside the root" in await agent("gaps", coverage=["../outside.info"])
            assert "There is no 'none.py'" in await agent("gate", files=["none.py"])
            assert (await agent("gate")).startswith("ERROR")
            assert (await agent("gaps", limit=0)).startswith("ERROR")
            listed = await agent("gaps", coverage=["lcov.info"])
            assert "kept.py:1: x = 1" in listed
            assert "SECRET" not in listed

    anyio.run(work)


def test_a_cancelled_call_ends_its_run_and_the_next_call_works(tmp_path):
    hanging = {"tests/test_slow.py": "import time\n\n\ndef test_slow():\n    time.sleep(600)\n"}
    root = Shop(tmp_path, hanging).root

    async def work():
        async with serving(root) as agent:
            with anyio.CancelScope() as call:

                async def heard(progress, total, message):
                    if "measuring" in message:
                        call.cancel()

                await agent.client.call_tool("gaps", {}, progress_callback=heard)
            assert call.cancelled_caught
            (root / "tests/test_slow.py").unlink()
            assert "shop.py:3:" in await agent("gaps")

    anyio.run(work)


def test_a_signal_ends_the_server_while_its_input_is_open(tmp_path):
    argv = [sys.executable, *server_arguments(tmp_path)]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert b'"id":1' in server.stdout.readline()
        server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 130
