"""Turns one repo's verified tests into drafts."""

from __future__ import annotations

import logging
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from covergen_core.api import CovergenError
from covergen_core.coverage.model import raised
from covergen_core.publish.branch import branch_name
from covergen_core.publish.drafts import BODY_LIMIT, Proposal, open_draft
from covergen_core.repo.repo import Repo
from covergen_core.report.markdown import repo_markdown, title
from covergen_core.report.model import CandidateResult, RepoResult, Report
from covergen_core.report.wording import counted
from covergen_core.sweep.deliver.branch_check import what_breaks
from covergen_core.sweep.deliver.open_pull_requests import OpenPullRequests, TestedTarget, footer
from covergen_core.sweep.deliver.parts import Part, assembled, split
from covergen_core.sweep.state.checkout import Checkout
from covergen_core.sweep.state.digests import code_digest
from covergen_core.sweep.state.journal import Journal
from covergen_core.syntax.inert import unlinked

log = logging.getLogger(__name__)

_ROW_LIMITS = (None, 100, 30, 10, 3)


class Delivery:
    """Safe to repeat."""

    def __init__(
        self, repo: Repo, journal: Journal, checkout: Checkout, pull_requests: OpenPullRequests
    ) -> None:
        record = journal.record
        if not (record.result and record.base_sha):
            raise CovergenError(
                "These tests were not proved on a commit, so no branch can be cut for them.",
                "Commit the project, and run covergen again.",
            )
        self._repo, self._journal, self._checkout, self._pull_requests = (
            repo,
            journal,
            checkout,
            pull_requests,
        )
        self._result, self._base = record.result, record.base_sha
        self._finish = shlex.join(["covergen", "pr", "--from", str(journal.path)])
        self._notes: list[str] = []
        self._urls: list[str] = []
        self.opened = 0
        self.failure: str | None = None

    def deliver(self, most_lines: int) -> RepoResult:
        self._pull_requests.fetch()
        if self._journal.record.branches:  # Split as before, or the drafts would open twice.
            most_lines = self._journal.record.pr_max_lines or 0
        is_as_proved = not self._checkout.as_of(self._base, self._repo)
        self._repo = self._repo_at(self._base, self._result.accepted)
        tests = self._wanted()
        is_as_proved &= len(tests) == len(self._result.accepted)
        files = dict(self._result.files) if is_as_proved else assembled(self._repo, tests)
        parts = split(self._repo, Part(tests, files), most_lines)
        branches = [branch_name(self._repo.name, self._base, part.files) for part in parts]
        self._journal.update(
            pr_max_lines=most_lines,
            branches=tuple(dict.fromkeys((*self._journal.record.branches, *branches))),
        )
        for index, branch in enumerate(branches):
            try:
                self._offer(parts, index, branch, proved=is_as_proved and len(parts) == 1)
            except CovergenError as error:
                self.failure = self.failure or " ".join(str(error).split("\n"))
        result = self._result
        result = replace(result, pr_urls=tuple(self._urls), notes=(*result.notes, *self._notes))
        return replace(result, status="failed", reason=self.failure) if self.failure else result

    def _wanted(self) -> tuple[CandidateResult, ...]:
        record, wanted, left_out = self._journal.record, [], Counter[str]()
        for test in self._result.accepted:
            if code_digest(self._repo, test.source or "") != record.sources.get(test.source or ""):
                left_out[f"`{test.source}` had uncommitted changes"] += 1
            elif objection := self._pull_requests.objection(self._claim(test), record.branches):
                left_out[objection] += 1
            else:
                wanted.append(test)
        for reason, count in left_out.items():
            self._say(f"No draft holds {counted(count, 'accepted test')}: {reason}.")
        return tuple(wanted)

    def _offer(self, parts: Sequence[Part], index: int, branch: str, *, proved: bool) -> None:
        repo, part = self._repo, parts[index]
        name = f"Part {index + 1} of {len(parts)}" if len(parts) > 1 else "The draft"
        if earlier := self._pull_requests.on_branch(branch):
            self._record(name, earlier.url, is_new=False)
        elif not self._pull_requests.has_room(repo.name):
            self._say(f"{name} waits: {self._pull_requests.why_full}. Later, run `{self._finish}`.")
        elif broken := not proved and self._broken_at(self._base, repo, part.files):
            self._say(f"{name} is held back, since it fails alone: {'; '.join(broken)}")
        else:
            notes = [*_about_parts(parts, index), *self._about_the_tip(part)]
            proposal = self._proposal(part, notes, index, len(parts))
            finish, obstacle = f"`{self._finish}`", self._pull_requests.why_unknown
            if obstacle:
                self._pull_requests.take_place()
            opened = open_draft(repo.root, repo.state, proposal, finish=finish, obstacle=obstacle)
            self._record(name, opened.url, is_new=opened.is_new)

    def _about_the_tip(self, part: Part) -> list[str]:
        try:
            target = self._checkout.remote.destination(self._base)
        except CovergenError:
            return []  # Opening the draft meets the same fault, once the branch is safe.
        if not target.moved_by:
            return []
        moved = f"`{target.branch}` has moved by {counted(target.moved_by, 'commit')}"
        if 0 < self._repo.config.sweep.reverify_max_commits < target.moved_by:
            return [f"{moved}, over `reverify_max_commits`, so the tests were not run on it."]
        try:
            repo = self._repo_at(target.tip, part.tests)
            broken = self._broken_at(target.tip, repo, assembled(repo, part.tests))
        except CovergenError as error:
            broken = [f"the tests could not be run: {error.problem}"]
        if not broken:
            return [f"{moved}. The tests were run again on `{target.tip[:10]}`, and pass."]
        said = f"{moved}, and on `{target.tip[:10]}` this broke: {'; '.join(broken)}"
        self._say(said)
        return [said]

    def _proposal(self, part: Part, notes: Sequence[str], index: int, total: int) -> Proposal:
        whole, settings = self._result, self._repo.config.sweep
        after = whole.before
        for test in part.tests:
            after = raised(after, test.verdict.ran)
        rejected = [each for each in whole.candidates if not (index or each.verdict.accepted)]
        shown = replace(
            whole,
            reason=None,
            candidates=(*part.tests, *rejected),
            after=whole.after if len(part.tests) == len(whole.accepted) else after,
            file_score=whole.file_score if len(part.tests) == len(whole.accepted) else None,
            notes=(*notes, *whole.notes),
        )
        report, ending = Report(started=datetime.now(UTC), repos=(shown,)), self._footer(part)
        for rows in _ROW_LIMITS:
            body = repo_markdown(report, shown, most_rows=rows)
            if len(f"{body}\n\n{ending}\n".encode(errors="replace")) <= BODY_LIMIT:
                break
        authors = " and ".join(sorted({test.generator or "" for test in part.tests}))
        added = f"Add {counted(len(part.tests), 'test')} to {unlinked(whole.name)}"
        return Proposal(
            base=self._base,
            files=part.files,
            topic=whole.name,
            title=title(shown) + (f" (part {index + 1} of {total})" if total > 1 else ""),
            body=body,
            footer=ending,
            message=settings.commit_message or f"{added}\n\nWritten by covergen with: {authors}.",
            labels=settings.labels,
        )

    def _footer(self, part: Part) -> str:
        return footer(map(self._claim, part.tests))

    def _claim(self, test: CandidateResult) -> TestedTarget:
        prefix, source = self._checkout.prefix, test.source or ""
        code = self._journal.record.sources.get(source, "")
        return TestedTarget(prefix + source, prefix + test.spec, test.symbol or "", code)

    def _repo_at(self, commit: str, tests: Sequence[CandidateResult]) -> Repo:
        paths = {path for test in tests for path in (test.spec, test.source) if path}
        return self._repo.with_files({path: self._checkout.file_at(commit, path) for path in paths})

    def _broken_at(self, commit: str, repo: Repo, specs: dict[str, bytes]) -> list[str]:
        return what_breaks(repo, self._checkout.as_of(commit, repo), specs)

    def _record(self, name: str, url: str, *, is_new: bool) -> None:
        self._urls.append(url)
        if is_new:
            self.opened += 1
            self._pull_requests.take_place()
        self._say(f"{name} {'is open' if is_new else 'was opened before'}: `{url}`")

    def _say(self, note: str) -> None:
        log.info("%s: %s", self._repo.name, note.replace("`", ""))
        self._notes.append(note)


def _about_parts(parts: Sequence[Part], index: int) -> list[str]:
    if len(parts) == 1:
        return []
    notes = [f"This is part {index + 1} of {len(parts)}. Its specs were run without the others."]
    others = {spec for part in parts if part is not parts[index] for spec in part.files}
    shared = sorted(others.intersection(parts[index].files))
    return notes + [f"Another part adds to `{spec}` too, so expect a conflict." for spec in shared]
