"""The Action's own script, run as a runner would run it, and the example workflows."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from covergen_core.execution.git import git
from support.history import commit
from support.projects import GOOD, SOURCE, code

TOP = Path(__file__).parents[2]
ACTION = yaml.safe_load((TOP / "action.yml").read_text())
WORKFLOWS = sorted((TOP / "examples/workflows").glob("*.yml"))
SHOP, DEAL = "packages/shop/shop.py", "packages/shop/tests/test_deal.py"
CHANGED = code(SOURCE).replace("<{name}>", "[{name}]")


def check(origin, runner, /, *, event=None, **inputs):
    """Check out one commit of the branch, as actions/checkout does, and run the last step."""
    runner.mkdir()
    git(runner, "clone", "--quiet", "--depth", "1", origin.as_uri(), "checkout")
    given = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs
    context = {f"inputs.{name}": value for name, value in given.items()}
    context["github.event.repository.default_branch"] = "main"
    step = ACTION["runs"]["steps"][-1]
    variables = {
        name: re.sub(r"\$\{\{ (.*) \}\}", lambda found: context.get(found[1], ""), value)
        for name, value in step["env"].items()
    } | {
        "GITHUB_ACTION_PATH": str(TOP),
        "GITHUB_OUTPUT": str(runner / "output"),
        "GITHUB_STEP_SUMMARY": str(runner / "summary"),
        "RUNNER_TEMP": str(runner),
        **({"GITHUB_BASE_REF": "main"} if event is None else event),
    }
    done = subprocess.run(
        ["bash", "-e", "-c", step["run"]],
        cwd=runner / "checkout",
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    return done, dict(line.split("=", 1) for line in (runner / "output").read_text().splitlines())


@pytest.mark.slow
def test_an_uncovered_line_and_a_weak_case_each_fail_the_package_they_are_in(monorepo, tmp_path):
    commit(monorepo, {SHOP: CHANGED, DEAL: code(GOOD).replace("== 15", "is not None")})
    done, outputs = check(monorepo, tmp_path / "runner")
    assert (done.returncode, outputs["gaps"], outputs["gate"]) == (2, "failed", "failed"), done
    assert outputs.keys() == ACTION["outputs"].keys() - {"check"}
    assert f"::error file={SHOP},line=10," in done.stdout
    summary = (tmp_path / "runner/summary").read_text()
    assert f"{SHOP}:10:" in summary
    assert f"{DEAL} > test_deal" in summary
    assert {"gaps.html", "gate.html"} <= set(os.listdir(outputs["reports"]))
    assert not git(tmp_path / "runner/checkout", "status", "--porcelain")


@pytest.mark.slow
def test_check_takes_the_place_of_both_and_blocks_on_what_it_is_told(monorepo, tmp_path):
    commit(monorepo, {SHOP: CHANGED})
    inputs = {"check": "true", "fail-on": "unproven uncovered"}
    done, outputs = check(monorepo, tmp_path / "runner", **inputs)
    assert (done.returncode, outputs["check"]) == (2, "failed"), done
    assert f"::error file={SHOP},line=10," in done.stdout
    assert {"check.json", "check.html"} == set(os.listdir(outputs["reports"]))


@pytest.mark.parametrize(
    ("pattern", "expected"), [("my reports/*.info\n", (0, "passed")), ("none.info", (1, "error"))]
)
def test_a_first_push_is_checked_against_given_reports(monorepo, tmp_path, pattern, expected):
    report = f"SF:{SHOP}\nDA:10,1\nend_of_record\n"
    commit(monorepo, {SHOP: CHANGED, "my reports/a.info": report})
    push = {"EVENT_BASE": "0" * 40}
    done, outputs = check(monorepo, tmp_path / "runner", event=push, coverage=pattern, gate="false")
    assert (done.returncode, outputs["gaps"]) == expected, done
    assert (outputs["base"], outputs["gate"]) == ("origin/main", "skipped")


@pytest.mark.parametrize(
    ("runner", "asked"), [("github-hosted", ["apt-get", "sysctl"]), ("self-hosted", [])]
)
def test_the_sandbox_is_installed_only_on_githubs_own_runners(tmp_path, runner, asked):
    """bubblewrap works here once both are done."""
    log = tmp_path / "log"
    log.touch()
    for name, script in {"sudo": f"echo $2 >> {log}", "bwrap": f"grep -q sysctl {log}"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (step,) = (each for each in ACTION["runs"]["steps"] if "bubblewrap" in each.get("if", ""))
    variables = {"RUNNER_ENVIRONMENT": runner, "RUNNER_OS": "Linux", "GITHUB_ACTION_PATH": str(TOP)}
    variables["PATH"] = f"{tmp_path}:{os.environ['PATH']}"
    printed = subprocess.check_output(["bash", "-e", "-c", step["run"]], env=variables, text=True)
    assert (log.read_text().split(), "::warning" in printed) == (asked, not asked)


@pytest.mark.needs("actionlint")
def test_the_examples_pass_actionlint_and_fit_the_action(tmp_path):
    """With the Action as a local one, actionlint also checks the names of inputs and outputs."""
    git(tmp_path, "init", "--quiet")
    (tmp_path / "action.yml").write_text((TOP / "action.yml").read_text())
    (folder := tmp_path / ".github/workflows").mkdir(parents=True)
    for file in WORKFLOWS:
        (folder / file.name).write_text(file.read_text().replace("OWNER/covergen@main", "./"))
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("file", WORKFLOWS, ids=lambda file: file.name)
def test_no_example_gives_a_fork_a_secret_or_a_token_that_writes(file):
    workflow = yaml.safe_load(file.read_text())
    by_forks = workflow[True].keys() - {"schedule", "workflow_dispatch"}  # YAML reads `on` as true.
    assert by_forks <= {"pull_request", "merge_group"}
    assert workflow["permissions"] == {"contents": "read"}
    for job in workflow["jobs"].values():
        if "write" in job.get("permissions", {}).values():
            assert not (by_forks or "secrets." in str(job))
        if by_forks and "secrets." in str(job):
            assert "head.repo.full_name == github.repository" in job["if"]


@pytest.mark.needs("actionlint")
def test_our_own_workflow_passes_actionlint():
    workflow = TOP / ".github/workflows/ci.yml"
    done = subprocess.run(["actionlint", workflow], cwd=TOP, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_no_workflow_uses_an_action_that_runs_on_node_20():
    first_on_24 = {"checkout": 5, "cache": 5, "upload-artifact": 6, "download-artifact": 7}
    files = [TOP / "action.yml", TOP / ".github/workflows/ci.yml", *WORKFLOWS]
    used = re.findall(r"uses: actions/([\w-]+)\S*@v(\d+)", "".join(f.read_text() for f in files))
    assert len(used) > 10
    assert [(name, v) for name, v in used if int(v) < first_on_24.get(name, 6)] == []


def test_in_a_container_job_python_is_shown_its_own_library(tmp_path):
    """The stand-in starts only where the loader would find the library beside it."""
    python = tmp_path / "tool cache/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(
        '#!/bin/sh\ncase $LD_LIBRARY_PATH in *"tool cache/bin/../lib") ;; *) exit 127 ;; esac\n'
        'if [ "$2" = venv ]; then\n  mkdir -p "$3/bin"\n'
        '  cp "$0" "$3/bin/python"\n  cp "$0" "$3/bin/covergen"\nfi\necho "ran $1"\n'
    )
    python.chmod(0o755)
    places = {"RUNNER_TEMP": tmp_path, "GITHUB_PATH": tmp_path / "path", "GITHUB_ACTION_PATH": TOP}
    env = {"PATH": os.environ["PATH"], "PYTHON": python, **places}

    subprocess.run(["bash", TOP / "action/install.sh"], env=env, check=True)

    covergen = Path((tmp_path / "path").read_text().strip(), "covergen")
    assert subprocess.check_output([covergen, "gaps"], env=env, text=True) == "ran gaps\n"
