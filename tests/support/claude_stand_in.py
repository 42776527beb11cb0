"""Stands in for `claude`. It notes each call, and answers from the script.json beside it."""

import json
import os
import sys
import time
from pathlib import Path

folder = Path(sys.argv[0]).parent
script, arguments = json.loads((folder / "script.json").read_text()), sys.argv[1:]
call = {"argv": arguments, "stdin": sys.stdin.read(), "env": dict(os.environ)}
call |= {"cwd": os.getcwd(), "files": os.listdir()}
if "--settings" in arguments:
    call["settings"] = json.loads(Path(arguments[arguments.index("--settings") + 1]).read_text())
with open(folder / "calls.jsonl", "a") as calls:
    print(json.dumps(call), file=calls)

if arguments == ["--version"]:
    print(f"{script['version']} (Claude Code)")
    sys.exit()
if arguments == ["auth", "status"]:
    print(
        json.dumps({"loggedIn": script["login"] != "none", "authMethod": script["login"]}, indent=2)
    )
    sys.exit(script["login"] == "none")

asked = json.loads(call["stdin"])["message"]["content"]
waiting = next((answers for word, answers in script["answers"].items() if word in asked), [{}])
answer = waiting.pop(0) if len(waiting) > 1 else waiting[0]
(folder / "script.json").write_text(json.dumps(script))
time.sleep(answer.get("sleep", 0))
for event in answer.get("events", ()):
    print(json.dumps(event))
print(answer.get("stderr", ""), file=sys.stderr)
sys.exit(answer.get("exit", 0))
