"""From a generator's code to a candidate, and from candidates to the specs that hold them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from covergen_core.api import Case, Document, MergeError, Selection, Target
from covergen_core.gate.model import Assembly, Candidate, Rejection
from covergen_core.gate.policy import HARDEN, RUN
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import decode, encode_like, line_map

_Texts = tuple[tuple[str, str], ...]
"""Paths, each with its text."""


@dataclass(frozen=True)
class GeneratedTest:
    """A test file that could stand alone at its target's spec."""

    target: Target
    text: str


class SpecMerger:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._formatted: dict[tuple[str, str], str] = {}
        self._merged = cache(self._merge)
        self.tests: dict[Candidate, GeneratedTest] = {}

    def tidied(self, target: Target, code: str) -> GeneratedTest:
        repo = self._repo
        hint = repo.spec_context(target.source, target.spec).import_hint
        document = repo.parsed(target.spec, code.replace("\r\n", "\n").strip("\n") + "\n")
        return GeneratedTest(
            target, repo.language.tidy(document, repo.document(target.source), hint)
        )

    def without(self, candidate: Candidate, names: Collection[str]) -> GeneratedTest | None:
        """The candidate's text less these cases, if they can be told and some case is left."""
        test, language = self.tests[candidate], self._repo.language
        document = self._repo.parsed(test.target.spec, test.text)
        written = language.cases(document)
        if len(written) != len(candidate.cases):
            return None
        bad = [
            own
            for own, merged in zip(written, _in_order_of(written, candidate.cases), strict=True)
            if merged.name in names
        ]
        if not 0 < len(bad) < len(written):
            return None
        rest = document.reparse(language.without_cases(document, bad))
        return self.tidied(test.target, language.without_orphans(rest, document))

    def candidate(self, test: GeneratedTest) -> Candidate:
        """Each is merged into the user's own spec, so that its verdict hangs on no other."""
        target = test.target
        try:
            files, (cases,) = self.files_with([(target.spec, test.text)])
        except MergeError as error:
            raise Rejection("build_failed", f"it cannot join {target.spec}: {error}") from None
        if not cases:
            if self._repo.parsed(target.spec, test.text).root.has_error:
                raise Rejection("build_failed", "the reply does not parse as a test file")
            raise Rejection("no_coverage_gain", "the reply holds no new test case")
        text = decode(files[target.spec])
        old = line_map(text, decode(self._repo.read(target.spec) or b""))
        added = {line for line in range(1, text.count("\n") + 2) if line not in old}
        candidate = Candidate(
            spec=target.spec,
            files=files,
            cases=cases,
            added_lines=frozenset(added.union(*(case.lines for case in cases))),
            policy=HARDEN if target.survivors else RUN,
            source=target.source,
            symbol=target.symbol,
            missed_bugs=target.survivors,
        )
        self.tests[candidate] = test
        return candidate

    def merges_with(self, accepted: Sequence[Candidate], candidate: Candidate) -> None:
        """Raises `MergeError` if the candidate cannot stand with those before it."""
        repo = self._repo
        near = repo.language.neighbours(candidate.spec, {each.spec for each in accepted})
        texts: dict[str, str] = {}
        for each in sorted((*accepted, candidate), key=lambda each: each.spec):
            if (spec := each.spec) == candidate.spec or spec in near:
                text = texts[spec] if spec in texts else decode(repo.read(spec) or b"")
                others = self._neighbours(spec, texts)
                texts[spec] = self._merged(spec, text, self.tests[each].text, others)

    def joined(self, spec: str, tests: Sequence[str]) -> Document | None:
        """These tests as one file, without the user's own."""
        text = ""
        for test in tests:
            with suppress(MergeError):
                text = self._merged(spec, text, test, ())
        return self._repo.parsed(spec, text) if text else None

    def assemble(self, candidates: Sequence[Candidate]) -> Assembly:
        files, cases = self.files_with([(each.spec, self.tests[each].text) for each in candidates])
        pairs = zip(candidates, cases, strict=True)
        return Assembly(files, tuple(Selection(each.spec, own) for each, own in pairs))

    def files_with(
        self, tests: Sequence[tuple[str, str]]
    ) -> tuple[dict[str, bytes], list[tuple[Case, ...]]]:
        """For pairs of a spec and a test's text: the new files, and each test's cases in them.

        A spec may come to use the new helpers of a neighbour whose path sorts before its own.
        """
        repo = self._repo
        files: dict[str, bytes] = {}
        texts: dict[str, str] = {}
        cases = {}
        for spec in sorted({spec for spec, _ in tests}):
            own = [text for other, text in tests if other == spec]
            files[spec], added = self._spec_with(spec, own, self._neighbours(spec, texts))
            texts[spec], cases[spec] = decode(files[spec]), iter(added)
            for path in repo.language.package_files(spec, repo.project.files):
                if repo.read(path) is None:
                    files[path] = b""
        return files, [next(cases[spec]) for spec, _ in tests]

    def _neighbours(self, spec: str, changed: Mapping[str, str]) -> _Texts:
        repo = self._repo
        paths = repo.language.neighbours(spec, dict.fromkeys((*repo.project.files, *changed)))
        return tuple((path, changed.get(path) or repo.text(path)) for path in paths)

    def _spec_with(
        self, spec: str, tests: Sequence[str], neighbours: _Texts
    ) -> tuple[bytes, list[tuple[Case, ...]]]:
        """The spec's new bytes, and each test's cases in it."""
        repo, language = self._repo, self._repo.language
        original = repo.read(spec)
        text = decode(original or b"")
        # Formatting a file that is not clean already would change lines that are not ours.
        clean = not text.strip() or self._format(spec, text) == text
        names, added = {case.name for case in language.cases(repo.parsed(spec, text))}, []
        for test in tests:
            code = test if clean else self._format(spec, test)
            text = self._merged(spec, text, code, neighbours)
            now = {case.name for case in language.cases(repo.parsed(spec, text))}
            if lost := names - now:
                raise MergeError(f"the existing case `{min(lost)}` would be lost")
            added.append(now - names)
            names = now
        text = self._format(spec, text) if clean else text
        cases = language.cases(repo.parsed(spec, text))
        return encode_like(original, text), [
            tuple(c for c in cases if c.name in own) for own in added
        ]

    def _merge(self, spec: str, text: str, code: str, neighbours: _Texts) -> str:
        parsed = self._repo.parsed
        others = [parsed(*each) for each in neighbours]
        return self._repo.language.merge_among(parsed(spec, text), parsed(spec, code), others)

    def _format(self, spec: str, text: str) -> str:
        if (spec, text) not in self._formatted:
            with self._repo.harnesses.borrow() as harness:
                formatted = harness.call("format", spec=spec, text=text)
            self._formatted[spec, text] = (formatted or text).replace("\r\n", "\n")
        return self._formatted[spec, text]


def _in_order_of(written: Sequence[Case], merged: Sequence[Case]) -> Sequence[Case]:
    """Merging may move cases into other groups, or rename them, but rarely both."""
    if len(written) != len(merged):
        return merged
    paired, left = dict[int, Case](), list(merged)
    for titles in (slice(None), slice(-1, None)):
        for at, case in enumerate(written):
            alike = [each for each in left if each.titles[titles] == case.titles[titles]]
            if at not in paired and len(alike) == 1:
                left.remove(paired.setdefault(at, alike[0]))
    rest = iter(left)
    return [paired.get(at) or next(rest) for at in range(len(written))]
