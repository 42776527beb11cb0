"""The hooks of the `released-unit` runner. Each names only the arguments that it needs."""

from collections.abc import Sequence
from pathlib import Path

from covergen_core.api import (
    CaseResult,
    Check,
    Detection,
    Outcome,
    Project,
    Runner,
    RunRequest,
    RunResult,
    Shell,
    Tools,
    Workspace,
    hookimpl,
)

HERE = Path(__file__).parent
# Only the test's own check counts as `failed`. Any other error is a crash, and catches no bug.
OUTCOMES: dict[str, Outcome] = {
    "passed": "passed",
    "failure": "failed",
    "error": "crashed",
    "skipped": "skipped",
}


@hookimpl
def covergen_runner() -> Runner:
    return Runner(
        name="released-unit",
        language="python",
        sources=("**/*.py",),
        specs=("tests/**/test_*.py",),
        not_sources=("tests/**",),
        spec_template="tests/test_{base}.py",
        caches=("__pycache__",),
        reports_unloaded=False,
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> list[str]:
    """No selection is the whole suite, and one with no cases is a whole spec."""
    arguments = []
    for chosen in request.selection:
        spec = workspace.project.from_cwd(chosen.spec)
        arguments += [f"{spec}::{'.'.join(case.titles)}" for case in chosen.cases] or [spec]
    return arguments


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    project = workspace.project
    argv = [*_command(project), workspace.install(HERE / "driver.py")]
    argv += ["--junit", request.out / "junit.xml"]
    if request.measure:
        argv += ["--lcov", request.out / "lcov.info"]
    done = workspace.run([*argv, *selected], env=request.env, timeout=request.timeout)
    reported = tools.junit(request.out / "junit.xml")
    return RunResult(
        exit_code=done.exit_code,
        cases=tuple(
            CaseResult(
                spec=project.from_root(case.file),
                name=f"{case.classname} > {case.name}",
                outcome=OUTCOMES[case.status],
                message=case.message,
            )
            for case in reported
            if case.name
        ),
        broken={project.from_root(case.file): case.message for case in reported if not case.name},
        output=done.output,
        timed_out=done.timed_out,
    )


@hookimpl
def covergen_normalise_lcov(request: RunRequest) -> str | None:
    """For Cobertura, Clover, JaCoCo and others, take `tools` and give `tools.to_lcov(report)`."""
    report = request.out / "lcov.info"
    return report.read_text(encoding="utf-8") if report.exists() else None


@hookimpl
def covergen_idiom_pack() -> str:
    return (HERE / "idioms.md").read_text(encoding="utf-8")


@hookimpl
def covergen_detect(folder: Path) -> Detection | None:
    return Detection(confidence=3) if (folder / "released-unit.cfg").is_file() else None


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> list[Check]:
    done = shell.run([*_command(project), "--version"])
    return [Check("Python", done.ok, done.output.strip(), fix="Install Python 3.")]


@hookimpl
def covergen_fixture() -> Path:
    return HERE / "fixture"


def _command(project: Project) -> list[str | Path]:
    return list(project.options.get("command") or ["python3"])
