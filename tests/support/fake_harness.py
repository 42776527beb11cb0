"""A harness that starts no process, for quick tests of the gate's checks.

The files, the language and the mutants are real. Only what a run shows is scripted.
"""

from functools import cache
from types import SimpleNamespace

from covergen_core.api import CaseResult, Completed, RunResult
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.coverage.model import FileCoverage
from covergen_core.gate.controls import Controls
from covergen_core.gate.evidence import Evidence
from covergen_core.gate.judge import run_checks
from covergen_core.gate.model import Candidate
from covergen_core.gate.policy import GATE
from covergen_core.plugins import Plugins
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.harness import CANARY, Harness, Run
from covergen_core.repo.run_lock import RunLock
from support.projects import GOOD, SOURCE, write

SPEC = "tests/test_new.py"
plugins = cache(Plugins)


def catching_all(plan, case):
    return "failed" if plan.mutant else "passed"


class FakeHarness(Harness):
    """`outcome(plan, case_name)` says how each case ends. None leaves the case unreported.

    `ran` gives the lines of shop.py that a measured run covers, and `known` those of the suite.
    `result` holds fields for every `RunResult`.
    """

    def __init__(
        self,
        root,
        spec=GOOD,
        outcome=catching_all,
        *,
        source=SOURCE,
        ran=(1, 2, 3),
        known=(1, 2),
        files=None,
        result=None,
        **settings,
    ):
        write(root, {"shop.py": source, SPEC: spec, **(files or {})})
        entry = RepoConfig(name="shop", root=root, runner="pytest", sources=["shop.py"], **settings)
        self.repo = Codebase(Config(repos=[entry]), entry, plugins())
        self.outcome, self.ran, self.known, self.result = outcome, ran, known, result or {}
        self.staged, self.proven_sources, self.run_lock = {}, set(), RunLock()
        self.plans, self.litter, self.home, self.resets = [], (), [], 0
        self.workspaces = SimpleNamespace(
            given_environment={}, looks_like_outage=lambda output: False, redact=str
        )
        self.workspace = SimpleNamespace(
            scratch=root / "scratch",
            reset_home=self._reset_home,
            in_home=lambda: self.home,
            litter=list,
            install=str,
            run=lambda argv, **_: Completed(exit_code=0),
        )

    def judge(self, policy=GATE, suite_seconds=0, **more):
        """Runs every check. The default policy is for a user's test; a generated one gets `RUN`."""
        cases = tuple(self.written_cases(SPEC))
        candidate = Candidate(spec=SPEC, policy=policy, files={}, cases=cases, **more)
        known = self._coverage(self.known)
        passed = frozenset([("tests/test_old.py", "test_old")] if suite_seconds else [])
        baseline = Baseline(coverage=known, passed=passed, seconds=suite_seconds)
        controls = Controls(baseline, {SPEC: None})
        return run_checks(Evidence(candidate, self, controls, known))

    def stage(self, files):
        self.staged = dict(files)

    def run(self, plan):
        self.plans.append(plan)
        (selection,) = plan.selection
        names = [case.name for case in selection.cases or self.written_cases(selection.spec)]
        canary = plan.mutant and plan.mutant.operator == CANARY
        outcomes = {name: "crashed" if canary else self.outcome(plan, name) for name in names}
        cases = tuple(
            CaseResult(spec=selection.spec, name=name, outcome=outcome, message="AssertionError")
            for name, outcome in outcomes.items()
            if outcome
        )
        failed = any(case.outcome not in ("passed", "skipped") for case in cases)
        result = RunResult(**{"exit_code": int(failed), "cases": cases, **self.result})
        return Run(result, self._coverage(self.ran) if plan.measure else None, self.litter, 0, True)

    @property
    def plain_runs(self):
        return [plan for plan in self.plans if plan.mutant is None]

    def _reset_home(self):
        self.resets += 1

    def _coverage(self, lines):
        rows = range(1, self.repo.text("shop.py").count("\n") + 1)
        return {"shop.py": FileCoverage({line: int(line in lines) for line in rows})}
