"""The `maven` runner: JUnit 5 through Surefire, measured by JaCoCo."""

import os
import pwd
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from covergen_core.api import (
    Check,
    Detection,
    Environment,
    Language,
    Project,
    Runner,
    RunRequest,
    RunResult,
    Shell,
    SpecContext,
    Tools,
    Workspace,
    hookimpl,
)
from covergen_java.language import Java
from covergen_java.surefire import MAIN, TEST, class_of, read_result

HERE = Path(__file__).parent
JACOCO_VERSION = "0.8.13"
JACOCO = f"org.jacoco:jacoco-maven-plugin:{JACOCO_VERSION}"
# Java takes the home folder from the user's account, whatever $HOME says.
REPOSITORY = Path(pwd.getpwuid(os.getuid()).pw_dir, ".m2", "repository")


@hookimpl
def covergen_languages() -> list[Language]:
    return [Java()]


@hookimpl
def covergen_runner() -> Runner:
    return Runner(
        name="maven",
        language="java",
        sources=(f"{MAIN}/**/*.java",),
        specs=(f"{TEST}/**/{{Test*,*Test,*Tests,*TestCase}}.java",),
        spec_template="{dir}/{base}Test.java",
        not_sources=("**/{module,package}-info.java",),
        caches=("target",),
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> list[str]:
    patterns = []
    for chosen in request.selection:
        name = class_of(workspace.project, chosen.spec)
        nested = ["$".join([name, *c.titles[1:-1]]) + f"#{c.titles[-1]}" for c in chosen.cases]
        patterns += nested or [name, f"{name}$*"]
    only = [f"-Dtest={','.join(patterns)}", "-Dsurefire.failIfNoSpecifiedTests=false"]
    return only if patterns else []


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> RunResult:
    target = workspace.root / workspace.project.cwd / "target"
    for stale in ("surefire-reports", "site/jacoco"):
        shutil.rmtree(target / stale, ignore_errors=True)
    goals = ["test"]
    if request.measure:
        data = request.out / "jacoco.exec"
        goals = [f"{JACOCO}:prepare-agent", "test", f"{JACOCO}:report", "-Djacoco.formats=XML"]
        goals += [f"-Djacoco.destFile={data}", f"-Djacoco.dataFile={data}"]
    if request.variation:
        goals += [
            "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
            f"-Djunit.jupiter.execution.order.random.seed={request.variation}",
        ]
    maven = ["sh", str(workspace.install(HERE / "maven.sh")), *_command(workspace.project)]
    done = workspace.run([*maven, *goals, *selected], env=request.env, timeout=request.timeout)
    return read_result(workspace.project, done, target / "surefire-reports", tools)


@hookimpl
def covergen_normalise_lcov(workspace: Workspace, tools: Tools) -> str | None:
    report = workspace.root / workspace.project.cwd / "target/site/jacoco/jacoco.xml"
    # JaCoCo's paths start at the package.
    return re.sub(r"(?m)^SF:", f"SF:{MAIN}/", tools.to_lcov(report)) if report.exists() else None


@hookimpl
def covergen_idiom_pack() -> str:
    return (HERE / "idioms.md").read_text(encoding="utf-8")


@hookimpl
def covergen_detect(folder: Path) -> Detection | None:
    found = (folder / "pom.xml").is_file() and (folder / MAIN).is_dir()
    return Detection(confidence=3) if found else None


@hookimpl
def covergen_environment() -> Environment:
    return Environment(variables={"MAVEN_REPOSITORY": str(REPOSITORY)}, readable=(REPOSITORY,))


@hookimpl
def covergen_preflight(project: Project, shell: Shell) -> list[Check]:
    done = shell.run([*_command(project), "--batch-mode", "--version"])
    found = re.search(r"Maven (\S+).*Java version: ([^\s,]+)", done.output, re.DOTALL)
    if found is None:
        return [Check("Maven", False, done.output.strip(), "Install Maven and a JDK.")]
    agent = REPOSITORY / "org/jacoco/org.jacoco.agent" / JACOCO_VERSION
    fetch = f"mvn {JACOCO}:prepare-agent test {JACOCO}:report"
    fetched = agent.is_dir()
    return [
        Check("Maven", True, found[1]),
        Check("Java", True, found[2]),
        Check("JaCoCo", fetched, JACOCO_VERSION if fetched else f"{agent} is missing", fetch),
    ]


@hookimpl
def covergen_place_spec(project: Project, source: str) -> str:
    """Always in the source's own package, where it can reach what is package-private."""
    local = project.from_cwd(source).removeprefix(f"{MAIN}/").removesuffix(".java")
    return project.from_root(f"{TEST}/{local}Test.java")


@hookimpl
def covergen_spec_context(project: Project, spec: str) -> SpecContext:
    package = class_of(project, spec).rpartition(".")[0]
    return SpecContext(import_hint=f"package {package};" if package else "")


@hookimpl
def covergen_fixture() -> Path:
    return HERE / "fixture"


def _command(project: Project) -> list[str]:
    return list(project.options.get("command") or ["mvn"])
