"""Coverage by the project's own nyc or c8. What neither measures is read from V8's counts."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path

from covergen_adapters.mocha.options import parsed_flags
from covergen_adapters.node.api import Launch, command_of, read_json, v8_lcov
from covergen_core.api import Project, RunRequest, Workspace

_TOOLS = ("nyc", "c8")
_COUNTS = "v8"
_MOST_NAMED_SOURCES = 200
_RECORD = re.compile(r"^SF:(.*)\n(?:.*\n)*?end_of_record\n?", re.M)


def tool_of(project: Project, launch: Launch) -> str | None:
    """The installed tool that the test script uses, or else another script, or else none does."""
    manifest = read_json(project.folder / "package.json")
    in_scripts = re.findall(r"[\w-]+", str(manifest.get("scripts", "")))
    named = (*launch.wrapper, *in_scripts, *manifest.get("devDependencies", ()))
    return next((word for word in named if word in _TOOLS and command_of(project, word)), None)


def required_by_nyc(project: Project, launch: Launch) -> list[str]:
    """The modules that nyc loads for the test script, which a run without nyc needs too."""
    if "nyc" not in launch.wrapper:
        return []
    words = launch.wrapper[launch.wrapper.index("nyc") + 1 :]
    # To nyc, `-r` names a reporter.
    renamed = [{"-r": "--reporter", "-i": "--require"}.get(word, word) for word in words]
    found = parsed_flags(renamed).get("require", [])
    tables = [read_json(project.folder / name) for name in (".nycrc", ".nycrc.json")]
    for table in (read_json(project.folder / "package.json").get("nyc", {}), *tables):
        listed = table.get("require", [])
        found += [listed] if isinstance(listed, str) else listed
    return found


def measuring(
    workspace: Workspace, request: RunRequest, launch: Launch
) -> tuple[list[str], dict[str, str]]:
    """The words that go before mocha's command, and the variables."""
    project = workspace.project
    tool, counts = tool_of(project, launch), request.out / _COUNTS
    if tool is None:
        return [], {"NODE_V8_COVERAGE": str(counts)}
    argv = [
        *(command_of(project, tool) or ()),
        *(f"--include={glob}" for glob in _globs(project, request)),
        "--exclude=**/node_modules/**",
        "--reporter=lcovonly",
        "--check-coverage=false",
        *(["--all=false"] if request.selection else []),
    ]
    if tool == "c8":
        return [*argv, f"--reports-dir={request.out}", f"--temp-directory={counts}"], {}
    argv += [f"--report-dir={request.out}", f"--temp-dir={request.out / 'nyc'}", "--silent=false"]
    argv.append(f"--cache-dir={workspace.scratch / 'nyc'}")
    # nyc cannot instrument ES modules.
    return [*argv, "env", f"NODE_V8_COVERAGE={counts}"], {}


def lcov_of(workspace: Workspace, request: RunRequest, launch: Launch) -> str:
    report = request.out / "lcov.info"
    own = report.read_text(encoding="utf-8") if report.is_file() else ""
    if own and tool_of(workspace.project, launch) == "c8":
        return own
    counted = v8_lcov(workspace, request, request.out / _COUNTS)
    records = {found[1]: found[0] for found in _RECORD.finditer(own + counted)}
    return "".join(records.values())


def _globs(project: Project, request: RunRequest) -> list[str]:
    """Globs for at least the measured sources. nyc hands them on in a variable of limited size."""
    paths = [re.sub(r"[][(){}!+@]", "?", project.from_cwd(path)) for path in request.measure]
    if len(paths) <= _MOST_NAMED_SOURCES:
        return paths
    folders = (posixpath.join(posixpath.dirname(path), f"*{Path(path).suffix}") for path in paths)
    return list(dict.fromkeys(folders))
