"""Turns the counters that test programs wrote into lcov."""

from __future__ import annotations

from collections.abc import Sequence

from covergen_adapters.languages.rust.project.toolchain import DRIVER, toolchain_of
from covergen_core.api import CovergenError, RunRequest, Workspace

REPORT = "lcov.info"
_MANY_SOURCES = 200


def export_lcov(workspace: Workspace, request: RunRequest, programs: Sequence[str]) -> None:
    """This reads the programs too, so it must happen before their slot is built in again."""
    if not programs or not any(file.stat().st_size for file in request.out.glob("*.profraw")):
        return
    toolchain = toolchain_of(workspace)
    few = request.measure if len(request.measure) < _MANY_SOURCES else ()
    export = [toolchain.llvm("llvm-cov"), "export", programs[0]]
    export += [f"-object={program}" for program in programs[1:]]
    export += [str(workspace.root / source) for source in few]
    script = workspace.install(DRIVER / "export.sh")
    argv = ["sh", str(script), str(request.out), toolchain.llvm("llvm-profdata"), *export]
    done = workspace.run(argv, timeout=request.build_timeout)
    if "no coverage data found" in done.stderr:  # All of its code is for another system.
        (request.out / REPORT).write_text("")
    elif not done.ok:
        raise CovergenError(
            f"LLVM cannot read the coverage of this run:\n{done.stderr.strip()[-1000:]}",
            "Run `rustup component add llvm-tools`, so that the tools match rustc.",
        )
