"""Finds the arguments that the suite really passes, by running it on a source that notes them."""

from __future__ import annotations

import logging
import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from weakref import WeakKeyDictionary

from covergen_core.api import Document, Selection, Target
from covergen_core.repo.harness import Harness, Plan
from covergen_core.repo.repo import Repo
from covergen_core.syntax.text import encode_like

log = logging.getLogger(__name__)

_MOST_READ = 300
_MOST_SPECS = 6
_SECONDS = 30
_SHORTEST_SECRET = 8
_LOCAL_PATH = re.compile(r"""["'`](file://)?/(tmp|var|private|home|Users|root)/""")

_known: WeakKeyDictionary[Repo, dict[Document, list[str]]] = WeakKeyDictionary()


def recorded_calls(
    repo: Repo, target: Target, harness: Harness, recording: Callable[[Document, str], str]
) -> list[str]:
    source, known = repo.document(target.source), _known.setdefault(repo, {})
    if source not in known:
        workspace, names = harness.workspace, {d.name for d in repo.language.definitions(source)}
        specs = specs_about(target, names, repo.specs, repo.text)[:_MOST_SPECS]
        out = workspace.scratch / "recorded-calls.txt"
        out.write_bytes(b"")
        if specs and not repo.project.uses_services:
            text = encode_like(repo.read(target.source), recording(source, workspace.visible(out)))
            with harness.staging({target.source: text}):
                harness.run(Plan(selection=(*map(Selection, specs),), timeout=_SECONDS, cold=True))
        places = [*map(workspace.visible, (workspace.root, workspace.scratch))]
        calls = sorted({*out.read_text(encoding="utf-8", errors="replace").split("\n")[:-1]})
        portable = (call for call in calls if not any(each in call for each in places))
        known[source] = [call for call in portable if not _is_private(repo, call)]
        log.debug("probe recorded %d calls of %s in %s", len(known[source]), target.source, specs)
    return known[source]


def _is_private(repo: Repo, code: str) -> bool:
    """Neither a secret nor a path of this machine may end up in a test."""
    variables = (each for each in os.environ.values() if len(each) >= _SHORTEST_SECRET)
    has_variable = any(each in code for each in variables)
    return has_variable or bool(_LOCAL_PATH.search(code)) or repo.workspaces.redact(code) != code


def specs_about(
    target: Target, names: Collection[str], paths: Iterable[str], read: Callable[[str], str]
) -> list[str]:
    """Of these paths, its own spec, and then those that have most of the names."""
    specs = sorted(paths, key=lambda path: (path != target.spec, _stem(target) not in path, path))
    texts = {path: read(path) for path in specs[:_MOST_READ]}
    named = {path: sum(mentions(text, name) for name in names) for path, text in texts.items()}
    about = (spec for spec in named if named[spec] or spec == target.spec)
    return sorted(about, key=lambda spec: (spec != target.spec, -named[spec]))


def mentions(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))


def _stem(target: Target) -> str:
    return posixpath.splitext(posixpath.basename(target.source))[0]
