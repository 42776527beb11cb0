"""Remembers what each spec made of each planted bug, for as long as the code that it ran stays."""

from __future__ import annotations

import json
import logging
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property

from pydantic import TypeAdapter, ValidationError

from covergen_core.api import CovergenError, Selection
from covergen_core.index.edits import imported, sections
from covergen_core.index.keys import code_digests, digest, folder_of, untraced_key
from covergen_core.index.traces import Traces, bits
from covergen_core.repo.codebase import Files
from covergen_core.repo.related import sharing_a_process
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

Outcomes = dict[str, tuple[str, list[str]]]
"""By a mutant's id: its outcome, and the cases that killed it."""

_FORMAT = 1
_MOST_KEPT = 2000
_FILE = TypeAdapter(dict[str, Outcomes])


class OutcomeStore:
    """For the tree with `files` changed, which `repo` reads. `traces` are of the same tree."""

    def __init__(self, repo: Repo, files: Files, traces: Traces | None, *, refresh: bool) -> None:
        self._repo, self._files, self._traces = repo, files, traces
        self._name = f"{folder_of(repo)}/outcomes.json"
        self._digests = code_digests(repo, files)
        self._stored = {} if refresh else self._read()
        self._used: dict[str, Outcomes] = {}

    def of(self, selection: Selection) -> Outcomes:
        """The caller adds to it."""
        spec, traces = selection.spec, self._traces
        ran = traces.specs[spec].lines if traces and spec in traces.specs else self._repo.sources
        files = self._digests_of({*ran, *self._with_helpers(spec)})
        key = digest(self._common, spec, [case.name for case in selection.cases], files)
        return self._used.setdefault(key, self._stored.get(key, {}))

    def save(self) -> None:
        older = {key: own for key, own in self._read().items() if key not in self._used}
        newest = dict([*older.items(), *self._used.items()][-_MOST_KEPT:])
        with suppress(CovergenError):
            self._repo.state.write(self._name, json.dumps({"version": _FORMAT, "specs": newest}))

    @cached_property
    def _common(self) -> str:
        """What every spec may depend on: all but the bodies of functions that only cases run."""
        repo, outlines = self._repo, []
        for path in repo.project.sources if self._traces else ():
            shared = self._traces.shared.get(path, 0) if self._traces else 0
            parts = enumerate(sections(repo.language, repo.parsed(path, repo.peek(path) or b"")))
            kept = [text for index, (lines, text) in parts if not index % 2 or bits(lines) & shared]
            outlines.append(digest(path, kept))
        return digest(untraced_key(repo, self._files), repo.settings.mutation.timeout_ms, outlines)

    def _with_helpers(self, spec: str) -> Collection[str]:
        repo = self._repo
        found = [*(sharing_a_process(repo, [spec]) or [spec])]
        for importer in found:
            found += imported(repo, importer, set(repo.specs).difference(found))
        return found

    def _digests_of(self, paths: Iterable[str]) -> list[tuple[str, str | None]]:
        return [(path, self._digests.get(path)) for path in sorted(paths)]

    def _read(self) -> dict[str, Outcomes]:
        try:
            stored = json.loads(self._repo.state.read(self._name) or b'{"version": null}')
            return _FILE.validate_python(stored["specs"]) if stored["version"] == _FORMAT else {}
        except (ValueError, KeyError, TypeError, ValidationError):
            log.warning("The stored outcomes of planted bugs are damaged, so they start afresh.")
            return {}
