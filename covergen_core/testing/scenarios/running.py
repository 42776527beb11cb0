"""Scenarios that call the hooks with no gate in between, so that each fault has one cause."""

from __future__ import annotations

from dataclasses import replace

from covergen_core.api import CovergenError, Edit, RunResult, Selection
from covergen_core.gate.model import Assembly
from covergen_core.gate.mutation.runner import MutantRunner
from covergen_core.gate.results import case_of, results_by_case
from covergen_core.testing.hook_monitor import summary
from covergen_core.testing.results import Nonconformance, NotOffered, Unproven, expect
from covergen_core.testing.session import KitSession

_RUN, _SELECT, _LCOV = "covergen_run", "covergen_select_tests", "covergen_normalise_lcov"
# The crash comes last, since in some runners it ends the process.
_OUTCOMES = {"good": "passed", "test_failed": "failed", "crash": "crashed"}
_COPIES = ("b", "c", "d")
_SEEDS = 8


def baseline(session: KitSession) -> None:
    """The suite is measured, and its cases are named"""
    repo, kit = session.repo, session.kit
    try:
        measured = session.baseline
    except CovergenError as error:
        ran = session.adapter.last.get("run")
        hook = _LCOV if ran and ran.cases and not ran.timed_out else _RUN
        raise Nonconformance(hook, f"{error.problem}\n{session.last_cold_run()}") from None
    result: RunResult = session.adapter.last["run"]
    expect(
        measured.passed and not measured.failing and not result.exit_code,
        _RUN,
        f"The fixture's suite should pass, with exit code 0.\n{summary(result)}",
    )
    written = repo.language.cases(repo.document(kit.spec))
    reported = {case_of(r.name, r.line, written) for r in result.cases if r.spec == kit.spec}
    for case in written:
        expect(
            case in reported,
            f"{_RUN} and Language.cases",
            f"No result has spec={kit.spec!r} and name={case.name!r}.\n{summary(result)}",
        )
    lcov = session.adapter.last.get("normalise_lcov") or ""
    named = [line[3:] for line in lcov.splitlines() if line.startswith("SF:")]
    file = measured.coverage.get(kit.source)
    expect(
        file and file.covered,
        _LCOV,
        f"No line of {kit.source} is covered. The lcov names {named[:5]}; "
        "a path must be absolute, or relative to the project's cwd.",
    )
    expect(file and file.uncovered, _LCOV, f"Every line of {kit.source} counts as covered.")


def unloaded(session: KitSession) -> None:
    """A source that no test loads is at zero"""
    source = session.kit.unloaded
    file = session.baseline.coverage.get(source)
    if session.repo.runner.reports_unloaded:
        hook, fix = _LCOV, "If the tool cannot list it, set Runner.reports_unloaded to False."
    else:
        hook, fix = "Language.statements (statements.scm)", "It must capture each @statement."
    expect(file and file.lines, hook, f"The baseline has no line of {source}. {fix}")
    expect(not (file and file.covered), _LCOV, f"No test loads {source}, yet it has covered lines.")


def branches(session: KitSession) -> None:
    """Branch coverage"""
    if not any(file.branches for file in session.baseline.coverage.values()):
        raise NotOffered


def selection(session: KitSession) -> None:
    """Only the selected cases run"""
    candidate = session.candidate("good")
    selected = (candidate.selection,)
    result = session.run(candidate.files, selection=selected, cold=True).result
    ran = [each for each in result.cases if each.outcome != "skipped"]
    written = session.repo.language.cases(
        session.repo.parsed(candidate.spec, candidate.files[candidate.spec] or b"")
    )
    own = results_by_case(result, candidate.selection, written)
    wanted = [case.name for case in candidate.cases]
    said = f"It gave {session.adapter.last['select_tests']} for {wanted}.\n{summary(result)}"
    expect(own.keys() == set(wanted), _SELECT, f"A selected case did not run. {said}")
    expect(len(ran) == sum(map(len, own.values())), _SELECT, f"Other cases ran too. {said}")


def none_selected(session: KitSession) -> None:
    """A selection that matches nothing is no pass"""
    spec = session.kit.spec
    case = session.repo.language.cases(session.repo.document(spec))[0]
    titles = (*case.titles[:-1], f"{case.titles[-1]}_nowhere")
    ghost = replace(case, titles=titles, pattern=None, lines=range(9999, 10000), start=0, end=0)
    result = session.run({}, selection=(Selection(spec, (ghost,)),), cold=True).result
    expect(
        not any(each.outcome == "passed" for each in result.cases),
        f"{_SELECT} and {_RUN}",
        f"`{ghost.name}` does not exist, so nothing should pass. Either the selection was too "
        f"wide, or an earlier run's report was read.\n{summary(result)}",
    )


def outcomes(session: KitSession) -> None:
    """A failed assertion is told from a crash"""
    assembly = session.assemble(*_OUTCOMES)
    result = session.run(assembly.files, selection=assembly.by_spec, cold=True).result
    _expect_outcomes(session, assembly, result, _RUN)


def warm(session: KitSession) -> None:
    """A warm harness, which agrees with cold runs"""
    if not session.adapter.has("warm_harness"):
        raise NotOffered
    candidate = session.candidate("good")
    # A harness may answer only once it has seen a cold run of the same cases.
    runs = [session.run(candidate.files, selection=(candidate.selection,)) for _ in range(2)]
    if not session.adapter.last.get("warm_harness"):
        raise NotOffered
    hook = "covergen_warm_harness"
    expect(runs[-1].warm, hook, "It left two plain runs of kit/good.txt to the cold harness.")
    assembly = session.assemble(*_OUTCOMES)
    result = session.run(assembly.files, selection=assembly.by_spec).result
    _expect_outcomes(session, assembly, result, hook)


def canary(session: KitSession) -> None:
    """The canary: tests load the workspace's copy"""
    candidate, source = session.candidate("good"), session.kit.source
    with session.repo.harnesses.borrow() as harness:
        harness.stage(candidate.files)
        harness.proven_sources.discard(source)
        runner = MutantRunner(harness, (candidate.selection,), session.baseline.seconds, warm=False)
        try:
            runner.prove_loaded(source)
        except CovergenError as error:
            fix = (
                "With plants_mutants, it must load request.mutated in the source's place."
                if session.repo.runner.plants_mutants
                else "It must build from workspace.root, and read no report of an earlier run."
            )
            raise Nonconformance(_RUN, f"{error.problem} {fix}") from None
    result = session.run(candidate.files, selection=(candidate.selection,)).result
    expect(
        result.cases and not result.exit_code,
        _RUN,
        f"The source was put back, but a stale build still fails.\n{summary(result)}",
    )


def order(session: KitSession) -> None:
    """Cases are shuffled, so that one which depends on their order is found"""
    # Of several copies of a case that passes only once, the one that passes ran first.
    document = session.repo.parsed(session.kit.spec, session.fixture.text("flaky"))
    case = session.repo.language.cases(document)[0]
    text, title = document.data[case.start : case.end].decode(), case.titles[-1]
    expect(title in text, "kit/flaky.txt", f"Its case must spell out its title, `{title}`.")
    for copy in _COPIES:
        renamed = Edit(case.start, case.end, text.replace(title, f"{title}_{copy}", 1))
        session.candidate(f"flaky_{copy}", document.edited([renamed]))
    assembly = session.assemble("flaky", *(f"flaky_{copy}" for copy in _COPIES))
    firsts = set()
    for seed in range(1, _SEEDS + 1):
        plan = {"selection": assembly.by_spec, "variation": seed, "cold": True}
        result = session.run(assembly.files, **plan).result
        firsts |= {each.name for each in result.cases if each.outcome == "passed"}
        if len(firsts) > 1:
            return
    rule = "Shuffle the cases of a spec, with request.variation as the seed."
    problem = f"With {_SEEDS} seeds, the same case always ran first. {rule}\n{summary(result)}"
    raise Nonconformance(_RUN, problem)


def retries(session: KitSession) -> None:
    """A case that passes only when the runner retries it has failed"""
    rule = "Turn retries off, or report a case that needed one as `failed`."
    _expect_outcome(session, "retries", ("failed", "crashed"), rule)


def wrong_error(session: KitSession) -> None:
    """An error other than the expected one is told from a failure and a crash"""
    rule = "It catches a planted bug only where that bug changed the error."
    _expect_outcome(session, "wrong_error", ("wrong_error",), rule)


def _expect_outcome(session: KitSession, name: str, wanted: tuple[str, ...], rule: str) -> None:
    """In a cold run, and then in a warm one if the adapter has those."""
    if name in session.kit.lacks:
        raise NotOffered
    if not session.fixture.has(name):
        raise Unproven(f"Write kit/{name}.txt, or list `{name}` under `lacks` in kit.yaml.")
    candidate = session.candidate(name)
    for cold in (True, False) if session.adapter.has("warm_harness") else (True,):
        run = session.run(candidate.files, selection=(candidate.selection,), cold=cold)
        if run.result.broken:  # It may need a plugin of the runner's that is not installed.
            raise Unproven(f"kit/{name}.txt does not load. {summary(run.result)}")
        expect(
            any(each.outcome in wanted for each in run.result.cases),
            "covergen_warm_harness" if run.warm else _RUN,
            f"The outcome of kit/{name}.txt should be `{wanted[0]}`. {rule}\n{summary(run.result)}",
        )


def _expect_outcomes(session: KitSession, assembly: Assembly, result: RunResult, hook: str) -> None:
    spec = session.kit.spec
    written = session.repo.language.cases(session.repo.parsed(spec, assembly.files[spec] or b""))
    for (name, wanted), chosen in zip(_OUTCOMES.items(), assembly.selections, strict=True):
        by_case = results_by_case(result, chosen, written)
        seen = {each.outcome for results in by_case.values() for each in results}
        expect(
            seen == {wanted} or (wanted != "passed" and seen == {wanted, "passed"}),
            hook,
            f"The outcome of kit/{name}.txt should be `{wanted}`, "
            f"but is {' and '.join(sorted(seen)) or 'not reported'}.\n{summary(result)}",
        )
