"""Runs the gate on a Dask cluster. The generator stays here, and its keys with it."""

from __future__ import annotations

import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from covergen_core.api import CovergenError
from covergen_core.config.schema import Config
from covergen_core.coverage.model import Coverage
from covergen_core.execution.environment.api_keys import model_keys
from covergen_core.execution.process.spawn import raise_if_stopped
from covergen_core.gate.judge import Gate
from covergen_core.gate.model import Candidate, Verdict
from covergen_core.repo.baseline import Baseline
from covergen_core.repo.repo import Repo
from covergen_core.sweep.distributed import worker
from covergen_core.sweep.state.checkout import Checkout

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
"""How long to wait for a worker to come, or to come back."""
_POLL_SECONDS = 0.5
_SHARED_SETTINGS = ("sandbox", "docker", "gate", "mutation", "segments")


class _NoWorkersLeft(Exception):
    """Dask would wait for ever on a job that only dead workers may take."""


class Cluster:
    def __init__(
        self, address: str, checkout: Callable[[Path], Checkout], jobs: int | None
    ) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise CovergenError("--cluster needs Dask.", "Install covergen[cluster].") from None
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise CovergenError(
                f"No Dask scheduler answers at {address}: {error}",
                "Give the address that `dask scheduler` prints, such as tcp://HOST:8786.",
            ) from None
        self._checkout, self._jobs, self._sweep = checkout, jobs, uuid.uuid4().hex
        self._sites: dict[str, worker.WorkerSetup] = {}
        self._able: dict[str, list[str]] = {}
        self._lost: dict[str, CovergenError] = {}
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with suppress(Exception):
            for address in self._workers():
                with suppress(Exception):
                    self._result(self._submit(worker.release, self._sweep, [address]), [address])
        self._client.close()

    def gate(self, repo: Repo, baseline: Baseline) -> Gate:
        self._sites[repo.name] = self._site(repo)
        return _RemoteGate(repo, baseline, self)

    def require_toolchains(self, repos: Sequence[Repo]) -> None:
        for repo in repos:
            self._able[repo.name] = self._find_able(self._sites[repo.name])

    def jobs(self, repo: str) -> int:
        return sum(count for at, count in self._workers().items() if at in self._able.get(repo, ()))

    def judge(
        self, name: str, baseline: Baseline, candidate: Candidate, known: Coverage
    ) -> Verdict:
        """If the worker dies, Dask gives the job to another."""
        packed = pickle.dumps((self._sites[name], baseline, candidate, known))
        for _ in range(3):
            able = self._able.get(name, [])
            with suppress(_NoWorkersLeft):
                if able:
                    verdict: Verdict = self._result(self._submit(worker.judge, packed, able), able)
                    return verdict
            self._look_again(name, able)
        raise CovergenError("the workers die each time that they take this test")

    def _look_again(self, name: str, gone: list[str]) -> None:
        with self._lock:
            if name not in self._lost and self._able.get(name, []) == gone:
                try:
                    self._able[name] = self._find_able(self._sites[name])
                except CovergenError as error:
                    self._lost[name] = error
            if name in self._lost:
                raise self._lost[name]

    def is_lost(self, name: str) -> bool:
        return name in self._lost

    def _find_able(self, site: worker.WorkerSetup) -> list[str]:
        deadline = time.monotonic() + _WORKER_SECONDS
        while not (workers := self._workers()):
            raise_if_stopped()
            if time.monotonic() > deadline:
                raise CovergenError("The cluster has no worker.", "Start one with `dask worker`.")
            time.sleep(_POLL_SECONDS)
        asked = {at: self._submit(worker.prepare, pickle.dumps(site), [at]) for at in workers}
        faults: dict[str, str | None] = {}
        for address, future in asked.items():
            try:
                faults[address] = self._result(future, [address])
            except Exception as error:
                faults[address] = f"{type(error).__name__}: {error}"
        name, reasons = site.settings.name, [f"{at}: {why}" for at, why in faults.items() if why]
        if len(reasons) == len(faults):
            raise CovergenError(
                f"No worker can run the {site.settings.runner} tests of {name}. {reasons[0]}",
                "Give a worker covergen and the toolchain. `install` can fetch the dependencies.",
            )
        for reason in reasons:
            log.info("%s: not on %s", name, reason)
        return [address for address, why in faults.items() if not why]

    def _workers(self) -> dict[str, int]:
        return dict(self._client.nthreads())

    def _submit(
        self, function: Callable[[Any], object], argument: object, on: Sequence[str]
    ) -> Any:
        return self._client.submit(function, argument, workers=list(on), pure=False)

    def _result(self, future: Any, on: Collection[str]) -> Any:
        try:
            while True:
                with suppress(TimeoutError):
                    return future.result(timeout=_POLL_SECONDS)
                raise_if_stopped()
                if self._workers().keys().isdisjoint(on):
                    raise _NoWorkersLeft("it has gone")
        finally:
            future.release()

    def _site(self, repo: Repo) -> worker.WorkerSetup:
        checkout, config = self._checkout(repo.root), repo.config
        if checkout.head is None or any(
            tracked or path in repo.sources or path in repo.specs
            for path, tracked in checkout.uncommitted.items()
        ):
            raise CovergenError(
                f"Workers check out a commit, and {repo.root} has work that is in none.",
                "Commit it, or sweep without --cluster.",
            )
        sources = [str(repo.root.joinpath(*[".."] * checkout.prefix.count("/")).resolve())]
        with suppress(CovergenError):
            sources.append(checkout.remote.url)
        keys = model_keys(config)
        own = {
            "env": {
                name: text for name, text in repo.settings.env.items() if text not in keys.values()
            },
            "pass_env": [name for name in repo.settings.pass_env if name not in keys],
            "env_file": None,
            "generator": None,
        }
        return worker.WorkerSetup(
            sweep=self._sweep,
            covergen=version("covergen"),
            commit=checkout.head,
            sources=tuple(sources),
            prefix=checkout.prefix,
            settings=repo.settings.model_copy(update=own),
            config=Config(**{name: getattr(config, name) for name in _SHARED_SETTINGS}),
            untracked=(*repo.tree.dependencies, *sorted(repo.tree.ignored)),
            cold=repo.cold,
            jobs=self._jobs,
        )


class _RemoteGate(Gate):
    """Only a candidate's own checks travel. Those of the set run here, as after shards."""

    def __init__(self, repo: Repo, baseline: Baseline, cluster: Cluster) -> None:
        super().__init__(repo, baseline)
        self._cluster = cluster

    @property
    def jobs(self) -> int:
        if self._cluster.is_lost(self.repo.name):
            raise CovergenError("The cluster has lost every worker that could run these tests.")
        return self._cluster.jobs(self.repo.name)

    def judge(self, candidate: Candidate, known: Coverage) -> Verdict:
        try:
            return self._cluster.judge(self.repo.name, self.baseline, candidate, known)
        except Exception as error:
            return Verdict(status="error", reason=f"on the cluster: {' '.join(str(error).split())}")
