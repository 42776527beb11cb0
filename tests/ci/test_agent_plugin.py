"""The plugin's files name commands that work."""

import json
import shlex
import subprocess
from pathlib import Path

from support.history import branched

TOP = Path(__file__).parents[2]


def test_the_plugins_stop_hook_lets_an_agent_stop_where_no_code_changed(tmp_path):
    (entry,) = json.loads((TOP / ".claude-plugin/marketplace.json").read_text())["plugins"]
    plugin = TOP / entry["source"]
    (stop,) = json.loads((plugin / "hooks/hooks.json").read_text())["hooks"]["Stop"]
    root = branched(tmp_path, {"covergen.yaml": "repos: [{runner: pytest}]", "a.py": "A = 1\n"})

    argv = shlex.split(stop["hooks"][0]["command"])
    done = subprocess.run(argv, cwd=root, input="{}", capture_output=True, text=True)

    assert (done.returncode, json.loads(done.stdout), done.stderr) == (0, {}, "")
    assert json.loads((plugin / ".claude-plugin/plugin.json").read_text())["name"] == entry["name"]
