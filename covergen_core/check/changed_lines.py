"""Changed lines that no test runs, and bugs planted on the others that no test notices."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from covergen_core.api import Document, descendants
from covergen_core.coverage.model import Coverage
from covergen_core.gate.existing.survivors import SurvivorSearch
from covergen_core.mutation.covered import sites_that_run
from covergen_core.mutation.selection import Site, as_diff, describe, shows_output, spread
from covergen_core.repo.codebase import Codebase
from covergen_core.repo.diff import PackageDiff
from covergen_core.repo.measuring import renumbered
from covergen_core.report.check_model import CheckFinding, RepoCheck

SILENCER = "covergen: ignore"
_MOST_MUTANTS = 300


def report_uncovered(
    repo: Codebase, diff: PackageDiff, coverage: Coverage, into: RepoCheck
) -> None:
    into.coverage = {
        path: renumbered(coverage[path], {line: line for line in lines})
        for path, lines in diff.lines.items()
        if path in coverage and path in diff.old_code
    }
    for path, file in into.coverage.items():
        rows, silenced = repo.text(path).split("\n"), silenced_lines(repo.document(path))
        into.findings += (
            CheckFinding("uncovered", path, line, f"no test runs `{rows[line - 1].strip()[:200]}`")
            for line in file.uncovered
            if line not in silenced
        )


def report_unchecked(
    repo: Codebase, diff: PackageDiff, coverage: Coverage, search: SurvivorSearch, into: RepoCheck
) -> None:
    ranked = sorted(_ranked_sites(repo, diff, coverage), key=lambda each: each[0])
    sites = [site for _, site in ranked[:_MOST_MUTANTS]]
    if len(ranked) > len(sites):
        into.not_judged.append(f"{len(sites)} of {len(ranked)} bugs were planted on changed lines.")
    trials = search.trials(sites, search.whole_suite({site.mutant.source for site in sites}))
    into.trials = [trials[site] for site in sites if site in trials]
    if search.unusable and len(trials) < len(sites):
        specs = ", ".join(sorted(search.unusable)[:5])
        into.not_judged.append(
            f"Some bugs got no verdict, since these pass only in the suite: {specs}."
        )
    survivors = [trial.mutant for trial in into.trials if trial.outcome == "survived"]
    shown = set()
    # A changed result says more than changed logic, which may make no difference at all.
    for mutant in sorted(survivors, key=lambda each: not shows_output(each)):
        if (place := (mutant.source, mutant.line)) not in shown:
            shown.add(place)
            patch = as_diff(repo.document(mutant.source), mutant)
            message = f"the suite still passes with {describe(mutant)}"
            into.findings.append(
                CheckFinding("unchecked", *place, message, diff=patch, mutant_id=mutant.id)
            )


def silenced_lines(document: Document) -> Collection[int]:
    """A comment on a line of its own silences the next."""
    if SILENCER not in document.text:
        return ()
    rows, found = document.text.split("\n"), set()
    for node in descendants(document.root):
        if node.type.endswith("comment") and SILENCER in (text := document.text_of(node)):
            line = document.line_at(node.start_byte)
            found.add(line + (rows[line - 1].strip() == text.strip()))
    return found


def is_silenced(repo: Codebase, site: Site, lines: Collection[int]) -> bool:
    ignored = site.mutant.id in repo.settings.check.ignore
    return ignored or site.mutant.line in lines or site.statement_line in lines


def _ranked_sites(
    repo: Codebase, diff: PackageDiff, coverage: Coverage
) -> Iterator[tuple[int, Site]]:
    """Each with its place on its line, so that every line gets one bug before any gets two."""
    for path, lines in diff.lines.items():
        silenced, by_line = silenced_lines(repo.document(path)), dict[int, list[Site]]()
        for site in sites_that_run(repo, path, coverage) if path in diff.old_code else ():
            if site.mutant.line in lines and not is_silenced(repo, site, silenced):
                by_line.setdefault(site.mutant.line, []).append(site)
        for sites in by_line.values():
            own = {site.mutant: site for site in sites}
            yield from enumerate(own[m] for m in spread(own)[: repo.settings.mutation.max_mutants])
