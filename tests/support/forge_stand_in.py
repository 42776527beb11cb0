"""Stands in for `gh` and `glab`. It keeps its pull requests, and each call, in one JSON file."""

import json
import subprocess
import sys
from pathlib import Path

store, program, *arguments = sys.argv[1:]
state = json.loads(Path(store).read_text())
state["calls"].append([program, *arguments])


def value(*flags):
    return next((arguments[arguments.index(flag) + 1] for flag in flags if flag in arguments), None)


def listed(pull):
    if program == "gh":
        known = {"url": pull["url"], "headRefName": pull["head"], "body": pull["body"]}
        return {**known, "state": pull["state"].upper(), "isCrossRepository": pull["fork"]}
    known = {"web_url": pull["url"], "source_branch": pull["head"], "description": pull["body"]}
    return {**known, "state": pull["state"].replace("open", "opened")}


def answer():
    head = value("--source-branch", "--head")
    if set(arguments) & set(state["failing"]):
        sys.exit("HTTP 502: Bad Gateway")
    if arguments[1] == "list":
        rows = [listed(each) for each in state["pulls"] if head in (None, each["head"])]
        size, page = int(value("--limit", "--per-page") or 30), int(value("--page") or 1)
        notice = "DEPRECATION WARNING: glab prints these here.\n" if program == "glab" else ""
        return notice + json.dumps(rows[size * (page - 1) : size * page])
    labels = [arguments[at + 1] for at, word in enumerate(arguments) if word == "--label"]
    if "unknown" in labels:
        sys.exit("could not add label: 'unknown' not found")
    if not subprocess.check_output(["git", "ls-remote", "origin", f"refs/heads/{head}"]):
        sys.exit("Head ref must be a branch")
    body = value("--description") or Path(value("--body-file")).read_text()
    if len(body) > 65536:
        sys.exit("Body is too long")
    pull = {
        "url": f"https://forge.invalid/pull/{len(state['pulls']) + 1}",
        "head": head,
        "base": value("--base", "--target-branch"),
        "title": value("--title"),
        "body": body,
        "labels": labels,
        "draft": "--draft" in arguments,
        "state": "open",
        "fork": False,
    }
    state["pulls"].append(pull)
    return pull["url"]


try:
    print(answer())
finally:
    Path(store).write_text(json.dumps(state))
