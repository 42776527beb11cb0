"""The `phpunit` runner: PHPUnit 9, measured by pcov."""

import re
from collections.abc import Sequence
from pathlib import Path

from covergen_core import api
from covergen_core.api import Check, Project, RunRequest, Tools, Workspace, hookimpl
from covergen_phpunit.language import Php
from covergen_phpunit.report import class_of, read_result

HERE = Path(__file__).parent


@hookimpl
def covergen_languages() -> list[api.Language]:
    return [Php()]


@hookimpl
def covergen_runner() -> api.Runner:
    return api.Runner(
        name="phpunit",
        language="php",
        sources=("{src,lib,app}/**/*.php",),
        specs=("{test,tests}/**/*Test.php",),
        spec_template="tests/{dir_sans_src}/{base}Test.php",
        not_sources=("**/autoload.php",),
        dependencies=("vendor",),
        caches=(".phpunit.cache", ".phpunit.result.cache"),
        reports_unloaded=False,  # phpunit.xml can turn that off.
    )


@hookimpl
def covergen_select_tests(workspace: Workspace, request: RunRequest) -> list[str]:
    patterns = []
    for chosen in request.selection:
        methods = "|".join(case.titles[-1] for case in chosen.cases) or r"\S+"
        patterns.append(f"{re.escape(class_of(workspace.root / chosen.spec))}::({methods})")
    # A space follows in the name of a row, and is on both sides in that of a broken provider.
    only = ["--filter", f"/(^| )({'|'.join(patterns)})( |$)/"] if patterns else []
    # PHPUnit 9 takes one path at most. Without one, it loads the suite that phpunit.xml names.
    specs = {workspace.project.from_cwd(chosen.spec) for chosen in request.selection}
    return [*only, *specs] if len(specs) == 1 else only


@hookimpl
def covergen_run(
    workspace: Workspace, request: RunRequest, selected: Sequence[str], tools: Tools
) -> api.RunResult:
    project, env, report = workspace.project, dict(request.env), request.out / "junit.xml"
    # The first two turn off only the reports that phpunit.xml asks for.
    argv = [*_command(project), "--no-logging", "--no-coverage", "--do-not-cache-result"]
    argv += ["--colors=never", "--log-junit", str(report)]
    if request.measure:
        argv += ["--coverage-clover", str(request.out / "clover.xml")]
        for folder in sorted({str(Path(project.from_cwd(s)).parent) for s in request.measure}):
            argv += ["--coverage-filter", folder]
        env["PHP_INI_SCAN_DIR"] = f":{workspace.install(HERE / 'ini')}"  # After PHP's own.
    if request.variation:
        argv += ["--order-by=random", f"--random-order-seed={request.variation}"]
    done = workspace.run([*argv, *selected], env=env, timeout=request.timeout)
    return read_result(workspace, done, report, tools)


@hookimpl
def covergen_normalise_lcov(request: RunRequest, tools: Tools) -> str | None:
    report = request.out / "clover.xml"
    if not report.exists():
        return None
    # Clover lists each method's signature as a line, which PHPUnit's own figures leave out.
    report.write_bytes(re.sub(rb'<line [^>]*type="method"[^>]*/>', b"", report.read_bytes()))
    return tools.to_lcov(report)


@hookimpl
def covergen_idiom_pack() -> str:
    return (HERE / "idioms.md").read_text(encoding="utf-8")


@hookimpl
def covergen_detect(folder: Path) -> api.Detection | None:
    found = any((folder / name).is_file() for name in ("phpunit.xml", "phpunit.xml.dist"))
    return api.Detection(confidence=3) if found else None


@hookimpl
def covergen_preflight(project: Project, shell: api.Shell) -> list[Check]:
    done = shell.run([*_command(project), "--version"])
    found = re.search(r"PHPUnit (\d\S+)", done.output)
    pcov = shell.run(["php", "-r", "echo phpversion('pcov');"]).stdout.strip()
    install = "sudo apt-get install phpunit php-pcov"
    return [
        Check("PHPUnit", bool(found), found[1] if found else done.output.strip(), install),
        Check("pcov", bool(pcov), pcov or "PHP does not load it", install),
    ]


@hookimpl
def covergen_spec_context(project: Project, source: str) -> api.SpecContext:
    name = class_of(project.root / source)
    return api.SpecContext(import_hint=f"use {name};" if "\\" in name else "")


@hookimpl
def covergen_fixture() -> Path:
    return HERE / "fixture"


def _command(project: Project) -> list[str]:
    own = (project.folder / "vendor/bin/phpunit").exists()
    return list(project.options.get("command") or ["vendor/bin/phpunit" if own else "phpunit"])
