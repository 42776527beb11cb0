"""What runs on a cluster's worker: it checks a commit out, and gates candidates on it."""

from __future__ import annotations

import os
import pickle
import shutil
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from covergen_core.api import CovergenError
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.execution.git import git
from covergen_core.execution.process.spawn import run_host
from covergen_core.execution.state import run_folder
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import Verdict
from covergen_core.plugins import Plugins
from covergen_core.publish.branch import asked
from covergen_core.repo.preflight import preflight, require
from covergen_core.repo.repo import Repo

_KEPT_WARM = 2


@dataclass(frozen=True, kw_only=True)
class WorkerSetup:
    """A repo at a commit. This and the candidates are all that a worker is told."""

    sweep: str
    covergen: str
    commit: str
    sources: tuple[str, ...]
    """Where to fetch the commit from, in the order to try."""
    prefix: str
    settings: RepoConfig
    config: Config
    """Without anything about generators."""
    untracked: tuple[str, ...]
    """Installed packages and generated code, to take from the sweep's own tree if it is here."""
    cold: bool
    jobs: int | None


def prepare(packed: bytes) -> str | None:
    """Why this worker cannot take the site's jobs, or None."""
    try:
        site: WorkerSetup = pickle.loads(packed)
        if site.covergen != version("covergen"):
            return f"it has covergen {version('covergen')}, not {site.covergen}"
        with _stock(site).using(site) as repo:
            require(preflight(repo), repo.name)
    except CovergenError as error:
        return " ".join(str(error).split("\n"))
    return None


def judge(packed: bytes) -> Verdict:
    site, baseline, candidate, known = pickle.loads(packed)
    stock = _stock(site)
    with stock.using(site) as repo:
        return stock.gates.setdefault(repo.name, Gate(repo, baseline)).judge(candidate, known)


def release(sweep: str) -> None:
    if stock := _stocks.pop(sweep, None):
        stock.close()


class _Checkouts:
    """One sweep's checkouts and open repos. A dead worker's folder is cleared by the next."""

    def __init__(self) -> None:
        self.gates: dict[str, Gate] = {}
        self._checkouts: dict[Path, Path] = {}
        self._repos: dict[str, Repo] = {}
        self._users: Counter[str] = Counter()
        self._plugins, self._lock, self._cleanup = Plugins(), threading.Lock(), ExitStack()

    @contextmanager
    def using(self, site: WorkerSetup) -> Iterator[Repo]:
        name = site.settings.name
        with self._lock:
            repo = self._repos.pop(name) if name in self._repos else self._open(site)
            self._repos[name] = repo
            self._users[name] += 1
            for other in list(self._repos)[:-_KEPT_WARM]:
                if not self._users[other]:
                    self._repos[other].close_workspaces()
            repo.harnesses  # noqa: B018 (made here, so that threads share one pool)
        try:
            yield repo
        finally:
            with self._lock:
                self._users[name] -= 1

    def close(self) -> None:
        with self._lock, self._cleanup:
            for repo in self._repos.values():
                repo.close_workspaces()

    def _open(self, site: WorkerSetup) -> Repo:
        original = site.settings.root
        if original not in self._checkouts:
            top = self._cleanup.enter_context(run_folder(original)) / (original.name or "root")
            self._checkouts[original] = _check_out(site, top) / site.prefix
        root = self._checkouts[original]
        for argv in site.settings.install:
            seconds = site.settings.gate.baseline_timeout_ms / 1000
            done = run_host(argv, cwd=root / site.settings.cwd, timeout=seconds)
            if not done.ok:
                raise CovergenError(f"`{' '.join(argv)}` failed: {done.output.strip()[-500:]}")
        for path in () if site.settings.install else site.untracked:
            _borrow(original / path, root / path)
        settings = site.settings.model_copy(update={"root": root})
        config = site.config.model_copy(update={"repos": [settings], "folder": root})
        return Repo(config, settings, self._plugins, jobs=site.jobs, cold=site.cold)


_stocks: dict[str, _Checkouts] = {}


def _stock(site: WorkerSetup) -> _Checkouts:
    return _stocks.get(site.sweep) or _stocks.setdefault(site.sweep, _Checkouts())


def _check_out(site: WorkerSetup, top: Path) -> Path:
    top.mkdir()
    git(top, "init", "--quiet")
    for source in site.sources:
        if asked(top, "fetch", "--quiet", "--depth=1", "--", source, site.commit) is not None:
            git(top, "checkout", "--quiet", "--detach", site.commit)
            if (top / ".gitmodules").exists():
                git(top, "remote", "add", "origin", site.sources[-1])
                git(top, "submodule", "--quiet", "update", "--init", "--recursive")
            return top
    raise CovergenError(
        f"it cannot fetch {site.commit[:10]} from {' or '.join(site.sources)}.",
        "Push the commit, and let the workers read the repository.",
    )


def _borrow(original: Path, own: Path) -> None:
    if os.path.lexists(original) and not os.path.lexists(own):
        own.parent.mkdir(parents=True, exist_ok=True)
        if original.is_dir():
            shutil.copytree(original, own, symlinks=True, copy_function=_link_or_copy)
        else:
            shutil.copy2(original, own, follow_symlinks=False)


def _link_or_copy(original: str, own: str) -> None:
    with suppress(OSError):
        return os.link(original, own)
    shutil.copy2(original, own)
    return None
