"""What one run has paid for and found in one repo, saved whole after each reply and verdict."""

from __future__ import annotations

import json
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from covergen_core.api import CovergenError, Reply
from covergen_core.execution.files import explained, read_if_present, write_atomically
from covergen_core.gate.model import Verdict
from covergen_core.loop.attempt import Attempt
from covergen_core.repo.codebase import Codebase
from covergen_core.report.model import RepoResult
from covergen_core.sweep.state.codec import dump, key_of, load
from covergen_core.sweep.state.digests import code_digest, digest

log = logging.getLogger(__name__)

VERSION = 1


@dataclass(frozen=True, kw_only=True)
class ProjectFlags:
    """The flags that described the project, so that `pr` needs none."""

    config_file: Path | None = None
    root: Path | None = None
    runner: str | None = None
    sources: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Record:
    repo: str
    base_sha: str | None
    origin: ProjectFlags = field(default_factory=ProjectFlags)
    evidence_key: str = ""
    """A digest of the code, toolchain and settings for which the verdicts hold."""
    replies: tuple[tuple[str, Reply], ...] = ()
    attempts: tuple[Attempt, ...] = ()
    settled: tuple[str, ...] = ()
    """The targets on which the generator has had all its turns."""
    sources: Mapping[str, str] = field(default_factory=dict)
    """The digest of each targeted source's code."""
    specs: Mapping[str, str] = field(default_factory=dict)
    """The digest of each spec with an accepted test, as covergen left it."""
    given_up: tuple[str, ...] = ()
    result: RepoResult | None = None
    """Set once the accepted tests have been verified together."""
    complete: bool = False
    pr_max_lines: int | None = None
    branches: tuple[str, ...] = ()


class Journal:
    def __init__(self, path: Path, record: Record) -> None:
        self.path = path
        self.record = record
        self._document: dict[str, Any] = {"version": VERSION, **dump(record)}
        self._lock = threading.RLock()
        self._has_warned = False

    @classmethod
    def read(cls, path: Path) -> Journal:
        with explained(f"read {path}"):
            data = path.read_bytes()
        try:
            document = json.loads(data)
        except ValueError:
            document = None
        return cls(path, record_from(document, str(path)))

    def update(self, **changes: Any) -> None:
        with self._lock:
            self.record = replace(self.record, **changes)
            self._document.update({key_of(name): dump(value) for name, value in changes.items()})
            self._save()

    def add_reply(self, name: str, reply: Reply) -> None:
        with self._lock:
            self._append("replies", (name, reply))
            self._save()

    def add_attempt(self, repo: Codebase, attempt: Attempt, settled: Sequence[str] = ()) -> None:
        target, record = attempt.target, self.record
        sources, specs = dict(record.sources), dict(record.specs)
        if target.source not in sources:
            sources[target.source] = code_digest(repo, target.source)
        if attempt.verdict and attempt.verdict.accepted:
            specs[target.spec] = digest(repo.read(target.spec))
        with self._lock:
            self._append("attempts", stored(attempt))
            self.update(sources=sources, specs=specs, settled=(*record.settled, *settled))

    def conclude(self, repo: Codebase, result: RepoResult, **changes: Any) -> RepoResult:
        """Save the result, and give it back naming this journal and the commit that was proved."""
        result = replace(result, journal=str(self.path), base_sha=self.record.base_sha)
        candidates = tuple(replace(each, verdict=_slim(each.verdict)) for each in result.candidates)
        specs = {spec: digest(repo.read(spec)) for spec in result.files}
        self.update(result=replace(result, candidates=candidates), specs=specs, **changes)
        return result

    def note_written(self, files: Mapping[str, bytes]) -> None:
        self.update(specs={**self.record.specs, **{s: digest(data) for s, data in files.items()}})

    def edited_specs(self, root: Path) -> list[str]:
        left = self.record.specs.items()
        return [spec for spec, was in left if digest(read_if_present(root / spec)) != was]

    def _append(self, name: str, item: object) -> None:
        longer: dict[str, Any] = {name: (*getattr(self.record, name), item)}
        self.record = replace(self.record, **longer)
        self._document[name].append(dump(item))

    def _save(self) -> None:
        """A journal that cannot be written is no reason to throw the work away."""
        try:
            with explained(f"write the journal {self.path}"):
                write_atomically(self.path, json.dumps(self._document).encode())
        except CovergenError as error:
            if not self._has_warned:
                log.warning("%s", error)
            self._has_warned = True


def stored(attempt: Attempt, final: Callable[[Attempt], Verdict | None] | None = None) -> Attempt:
    """Its candidate is left out, since it can be rebuilt from the text."""
    verdict = final(attempt) if final else attempt.verdict
    return replace(attempt, candidate=None, verdict=verdict and _slim(verdict))


def record_from(document: object, where: str) -> Record:
    fix = "Name a file that the `journal` field of a report gives."
    if not isinstance(document, dict) or not {"version", "repo", "attempts"} <= document.keys():
        raise CovergenError(f"{where} is not a covergen journal.", fix)
    if document["version"] != VERSION:
        raise CovergenError(
            f"{where} is in format {document['version']}, and this covergen reads {VERSION}.",
            "Use the version of covergen that wrote it.",
        )
    try:
        record = load(Record, document)
    except ValueError as error:
        raise CovergenError(f"{where} is damaged: {error}.", fix) from None
    for path in _paths(record):
        if path.is_absolute() or {"..", ".git"}.intersection(path.parts):
            raise CovergenError(f"{where} names {path}, which is not a file of the repo.", fix)
    return record


def _paths(record: Record) -> list[PurePosixPath]:
    paths = [path for each in record.attempts for path in (each.target.source, each.target.spec)]
    if result := record.result:
        paths += [*result.files, *(p for c in result.candidates for p in (c.spec, c.source) if p)]
    return [PurePosixPath(path) for path in (*paths, *record.specs, *record.sources)]


def _slim(verdict: Verdict) -> Verdict:
    """What a test ran matters later only if it was accepted, and only where it ran something."""
    ran = {path: file for path, file in verdict.ran.items() if verdict.accepted and file.covered}
    return replace(verdict, ran=ran)
