"""A stand-in for the `claude` program, and the events that it prints."""

import json
import sys
from pathlib import Path

from covergen_core.api import GeneratorSettings
from covergen_core.generators.claude_code import ClaudeCodeGenerator

INIT = {"type": "system", "subtype": "init", "session_id": "s", "tools": []}
USAGE = {"input_tokens": 3, "output_tokens": 20, "cache_read_input_tokens": 900}
REJECTED = {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 7200}}
ON_EXTRA_USAGE = REJECTED | {"rate_limit_info": {"status": "rejected", "isUsingOverage": True}}


def answer(text, *before, error=None, **fields):
    message = {"role": "assistant", "model": "m", "content": [{"type": "text", "text": text}]}
    result = {"type": "result", "subtype": "success", "is_error": False, "result": text}
    result |= {"session_id": "s", "usage": USAGE, "total_cost_usd": 0.25, **fields}
    events = [INIT, *before, {"type": "assistant", "message": message, "error": error}, result]
    return {"events": events, "exit": int(result["is_error"])}


def failed(text, *before, **fields):
    return answer(text, *before, is_error=True, **fields)


class StandIn:
    def __init__(self, folder, answers=None, *, version="2.1.358", login="claude.ai"):
        self.program = folder / "bin/claude"
        self.program.parent.mkdir()
        source = Path(__file__).with_name("claude_stand_in.py").read_text()
        self.program.write_text(f"#!{sys.executable} -S\n{source}")
        self.program.chmod(0o755)
        script = {"version": version, "login": login, "answers": answers}
        self.program.with_name("script.json").write_text(json.dumps(script))

    def generator(self, root=None, **options):
        options = {"binary": "bin/claude", **options}
        return ClaudeCodeGenerator(
            GeneratorSettings(options=options, folder=self.program.parents[1], root=root)
        )

    @property
    def calls(self):
        return [*map(json.loads, self.program.with_name("calls.jsonl").read_text().splitlines())]

    @property
    def requests(self):
        return [call for call in self.calls if "-p" in call["argv"]]
