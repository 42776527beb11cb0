"""Remembers rejected tests, so that the same one is not run again on the same code."""

from __future__ import annotations

import hashlib
import json
import logging
from functools import cached_property

from covergen_core.gate.model import Verdict
from covergen_core.index.keys import cache_key
from covergen_core.loop.spec_merger import GeneratedTest
from covergen_core.repo.repo import Repo

log = logging.getLogger(__name__)

_FILE = "frozen.json"
_FORMAT = 1
_MOST_KEPT = 5000


class RejectionCache:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._reasons = self._read()
        self._changed = False

    @cached_property
    def code_key(self) -> str:
        """A digest of the code and settings. Other specs are left out: each run changes some."""
        repo = self._repo
        specs = dict.fromkeys(spec for spec in repo.specs if spec not in repo.sources)
        return cache_key(repo, specs, repo.settings.gate, repo.settings.mutation)

    def verdict_for(self, test: GeneratedTest) -> Verdict | None:
        reason = self._reasons.get(self._key(test))
        return Verdict(status="frozen", reason=reason) if reason else None

    def add(self, test: GeneratedTest, verdict: Verdict) -> None:
        if verdict.status not in ("accepted", "error", "frozen"):
            reason = f"the same test was rejected before as {verdict.status}: {verdict.reason}"
            self._reasons[self._key(test)] = reason
            self._changed = True

    def save(self) -> None:
        if self._changed:
            newest = dict(list({**self._read(), **self._reasons}.items())[-_MOST_KEPT:])
            self._repo.state.write(_FILE, json.dumps({"version": _FORMAT, "rejected": newest}))

    def _key(self, test: GeneratedTest) -> str:
        parts = (self.code_key, test.target, self._repo.read(test.target.spec), test.text)
        return hashlib.sha256(repr(parts).encode("utf-8", "replace")).hexdigest()[:24]

    def _read(self) -> dict[str, str]:
        data = self._repo.state.read(_FILE)
        try:
            stored = json.loads(data or b'{"version": null}')
            return dict(stored["rejected"]) if stored["version"] == _FORMAT else {}
        except (ValueError, KeyError, TypeError):
            log.warning("The list of rejected tests is damaged, so it starts afresh.")
            return {}
