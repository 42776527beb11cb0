"""Scenarios that take a command's own route from the user's tree to a verdict."""

from __future__ import annotations

import shutil

from covergen_core.api import CovergenError
from covergen_core.execution.git import git
from covergen_core.gate.existing.gating import BaselineSource, gate_changed_cases, gate_files
from covergen_core.generators.factory import make_generator
from covergen_core.loop.budget import Budget
from covergen_core.loop.job import Job, choose_targets
from covergen_core.loop.repo_run import RepoRun
from covergen_core.testing.results import Nonconformance, NotOffered, expect
from covergen_core.testing.scenarios.gating import expect_accepted, told
from covergen_core.testing.session import KitSession

_COMMITTER = ("-c", "user.name=kit", "-c", "user.email=kit@example.com")


def probe(session: KitSession) -> None:
    """`probe` writes a test that is accepted"""
    if session.repo.language.prober() is None:
        raise NotOffered
    sources = (session.kit.source, session.kit.unloaded)
    repo, coverage = session.repo, session.baseline.coverage
    generator = make_generator("probe", repo.config, repo.plugins, repo.root)
    run = RepoRun(repo, session.baseline, Budget(max_tokens=0, max_minutes=0, prices={}))
    for target in choose_targets(repo, Job(files=sources), coverage, converses=False):
        run.work_on([target], "probe", generator)
        if run.ledger.accepted:
            return
    for attempt in run.attempts:
        if attempt.verdict:
            problem = f"It wrote this:\n{attempt.text}\n{told(attempt.verdict)}"
            raise Nonconformance("covergen_runner (dialect) and covergen_spec_context", problem)
    problem = f"It found nothing to call in {' or '.join(sources)}."
    raise Nonconformance("Language.prober and covergen_spec_context", problem)


def gate_file(session: KitSession) -> None:
    """`gate FILE` accepts a good new spec"""
    candidate = session.candidate("good_new")
    with session.reopened(candidate.files) as repo:
        try:
            ledger = gate_files(repo, [candidate.spec], BaselineSource())
        except CovergenError as error:
            problem = f"{error.problem} A workspace lacks the spec that is being judged."
            raise Nonconformance("covergen_run", f"{problem}\n{session.last_cold_run()}") from None
    (verdict,) = ledger.verdicts.values()
    expect_accepted("good_new", verdict)


def gate_changed(session: KitSession) -> None:
    """`gate --changed-since` judges the new cases, and no others"""
    candidate, root = session.candidate("good"), session.repo.root
    try:
        git(root, "init", "--template=")
        paths = "\0".join(session.repo.project.files)
        git(root, "update-index", "--add", "-z", "--stdin", stdin=f"{paths}\0")
        tree = git(root, "write-tree").strip()
        commit = git(root, *_COMMITTER, "commit-tree", "--no-gpg-sign", "-m", "Start", tree).strip()
        git(root, "update-ref", "HEAD", commit)
        with session.reopened(candidate.files, gain="optional") as repo:
            ledger = gate_changed_cases(repo, commit, BaselineSource())
    finally:
        shutil.rmtree(root / ".git", ignore_errors=True)
    verdicts = ledger.verdicts if ledger else {}
    judged = {case.name for each in verdicts for case in each.cases}
    wanted = {case.name for case in candidate.cases}
    problem = f"The new cases are {sorted(wanted)}, but those judged are {sorted(judged)}."
    expect(judged == wanted, "Language.cases and covergen_find_specs", problem)
    for verdict in verdicts.values():
        expect_accepted("good", verdict)
