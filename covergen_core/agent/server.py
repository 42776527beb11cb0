"""The tools, as the official SDK serves them. Their docstrings are what an agent reads."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from importlib.resources import files as resources
from typing import Annotated

from mcp.server.mcpserver import Context, MCPServer
from mcp.types import ToolAnnotations
from pydantic import Field

from covergen_core.agent.worker import Worker
from covergen_core.config.schema import Gain

Ref = Annotated[str | None, Field(description="A git ref, such as HEAD or origin/main.")]


def _about(text: str) -> object:
    return Field(description=text)


def make_server(worker: Worker) -> MCPServer:
    server = MCPServer(
        "covergen",
        version=version("covergen"),
        instructions=(resources(__package__) / "instructions.md").read_text("utf-8"),
        log_level=None,
    )
    session = worker.session
    confined = session.is_read_only()
    hints = ToolAnnotations(read_only_hint=confined, open_world_hint=not confined)

    def tool(function: Callable[..., object]) -> None:
        about = " ".join((function.__doc__ or "").split())
        server.add_tool(function, description=about, annotations=hints, structured_output=False)

    @tool
    async def gaps(
        context: Context,
        paths: Annotated[tuple[str, ...], _about("Only these source files or folders.")] = (),
        changed_since: Ref = None,
        coverage: Annotated[tuple[str, ...], _about("Read these reports; run no test.")] = (),
        branches: Annotated[bool, _about("Also list branches that are not taken.")] = False,
        allow_failing: Annotated[bool, _about("Answer even if tests fail.")] = False,
        full: Annotated[bool, _about("Run the whole suite again.")] = False,
        offset: Annotated[int, Field(ge=0, le=10**9)] = 0,
        limit: Annotated[int, Field(ge=1, le=1000)] = 60,
    ) -> str:
        """List the lines that no test runs, as `path:line: code`, grouped by function.
        With `changed_since`, only the lines changed since then."""
        work = partial(
            session.gaps,
            paths=paths,
            changed_since=changed_since or None,
            coverage=coverage,
            branches=branches,
            allow_failing=allow_failing,
            full=full,
            offset=offset,
            limit=limit,
        )
        return await worker.answer(work, context)

    @tool
    async def gate(
        context: Context,
        files: Annotated[tuple[str, ...], _about("Test files, each judged as a whole.")] = (),
        changed_since: Ref = None,
        gain: Annotated[
            Gain | None, _about("What a test must add to coverage. With `optional`, nothing.")
        ] = None,
    ) -> str:
        """Judge tests that are saved in the project: they must pass repeatedly, add coverage and
        catch planted bugs. Lists the bugs that they missed. Give `files`, or `changed_since` to
        judge each case that was added or changed since then. Only related specs are run."""
        work = partial(session.gate, files=files, changed_since=changed_since, gain=gain)
        return await worker.answer(work, context)

    @tool
    async def check(context: Context, changed_since: Ref = None) -> str:
        """Judge a whole change before you finish: whether its tests fail on the old code, whether
        they notice bugs planted on the changed lines, and whether an old test was weakened. The
        change is all since `changed_since`, by default the default branch. It runs the suite."""
        work = partial(session.check, changed_since=changed_since or None)
        return await worker.answer(work, context)

    @tool
    async def preflight(
        context: Context, deep: Annotated[bool, _about("Also run the suite.")] = False
    ) -> str:
        """Check that the project's tests can be measured, and say what to install if not."""
        return await worker.answer(partial(session.preflight, deep=deep), context)

    return server
