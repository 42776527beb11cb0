"""The `docker` sandbox: one long-lived container a workspace, and one exec a command."""

from __future__ import annotations

import json
import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from covergen_core.api import Check, Command, CovergenError, Enclosure, SandboxPlan
from covergen_core.execution.process.limits import Limits
from covergen_core.execution.sandboxes.container_exec import crossed, new_lease

log = logging.getLogger(__name__)

_NOBODY = "65534:65534"
_MOST_CPUS = 4
_THREADS_A_PROCESS = 8
_OWNER, _FOLDER = "covergen.owner", "covergen.folder"
_NO_ENGINE = "Start Docker or set DOCKER_HOST, or choose another sandbox with --sandbox."
# The relay sends a line when it is listening. The mask lets us remove what another user makes.
_PREAMBLE = "read -r _; umask 000\n"


class Docker:
    foreign = True

    def check(self) -> Check:
        try:
            with _engine_errors("reach the Docker engine", _NO_ENGINE), closing(_connect()) as api:
                return Check("sandbox", True, f"docker {api.version()['Version']}")
        except CovergenError as error:
            return Check("sandbox", False, error.problem, error.fix)

    def enclose(self, plan: SandboxPlan) -> Enclosure:
        if plan.image is None:
            raise CovergenError(
                "The docker sandbox needs an image, and this runner suggests none.",
                "Set `docker.image` to one that holds the toolchain and the dependencies.",
            )
        fix = "Check `docker.image`: it must exist, hold `sh`, and work as a user other than root."
        with _engine_errors(f"start a container from {plan.image}", fix):
            return _Container(plan)


def _connect() -> Any:
    import docker

    return docker.from_env().api


@contextmanager
def _engine_errors(action: str, fix: str) -> Iterator[None]:
    from docker.errors import DockerException

    try:
        yield
    except (DockerException, OSError) as error:
        cause = getattr(error, "explanation", None) or error
        raise CovergenError(f"Cannot {action}: {cause}", fix) from error


class _Container:
    def __init__(self, plan: SandboxPlan) -> None:
        self.root = plan.container_root or str(plan.original)
        self._plan = plan
        self._owner = f"{os.getuid()}@{socket.gethostname()}"
        plan.private.chmod(0o755)
        if plan.copy:
            _open_to_all(plan.copy)
        with ExitStack() as cleanup:
            self._api = api = cleanup.enter_context(closing(_connect()))
            self._remove_abandoned()
            self._pull_if_missing()
            self._id = self._create()
            cleanup.callback(self._remove, self._id)
            # Its one process reads this connection, so it ends even if we are killed.
            lifeline = api.attach_socket(self._id, params={"stdin": 1, "stream": 1})
            cleanup.callback(lifeline.close)
            api.start(self._id)
            self._cleanup = cleanup.pop_all()

    def wrap(self, command: Command) -> Command:
        lease = new_lease(self._plan.private)
        variables = {name: value for name, value in command.env.items() if name != "PATH"}
        relay = (sys.executable, "-P", str(Path(__file__).with_name("relay.py")), self._id)
        return Command(
            argv=(*relay, *crossed(command, str(lease), {}, _PREAMBLE)),
            env={
                **os.environ,
                "COVERGEN_ENGINE_API": self._api.api_version,
                "COVERGEN_VARIABLES": json.dumps(variables),
            },
            lease=lease,
        )

    def reset(self) -> None:
        """Commands are given a TMPDIR of ours, and the container's /tmp goes with it."""

    def close(self) -> None:
        self._cleanup.close()

    def _create(self) -> str:
        plan, limits = self._plan, Limits.from_environment()
        engine = self._api.info()
        security = " ".join(engine.get("SecurityOptions") or ())
        # A rootless engine is often not given the CPU controller, and then refuses this limit.
        cpus = min(engine["NCPU"], _MOST_CPUS) if engine.get("CpuCfsQuota", True) else 0
        host_config = self._api.create_host_config(
            auto_remove=True,
            init=True,
            read_only=True,
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            network_mode="host" if plan.network else "none",
            mem_limit=limits.process_memory,
            memswap_limit=limits.process_memory,
            nano_cpus=cpus * 10**9,
            userns_mode="host" if "name=userns" in security else None,
            pids_limit=limits.processes * _THREADS_A_PROCESS,
            tmpfs={"/tmp": "rw,exec,mode=1777"},
            mounts=list({mount["Target"]: mount for mount in self._mounts()}.values()),
        )
        created = self._api.create_container(
            plan.image,
            entrypoint=["sh", "-c", "cat >/dev/null"],
            user=_user(rootless="name=rootless" in security),
            stdin_open=True,
            labels={_OWNER: self._owner, _FOLDER: str(plan.private)},
            host_config=host_config,
            use_config_proxy=False,
        )
        return str(created["Id"])

    def _mounts(self) -> Iterator[dict[str, Any]]:
        plan, root = self._plan, Path(self.root)
        yield from (_bind(path, path) for path in plan.readable if path.exists())
        yield _bind(plan.private, plan.private)
        yield from (_bind(path, path, writable=True) for path in (*plan.writable, *plan.sockets))
        yield _bind(plan.copy or plan.original, root, writable=plan.copy is not None)
        if plan.container_root:
            # The engine fills a new volume with what the image has at that path.
            yield from ({"Type": "volume", "Target": str(root / p)} for p in plan.dependencies)
        elif plan.copy and plan.dependencies:
            yield _bind(plan.copy, plan.installed)
            yield from (_bind(plan.original / p, plan.installed / p) for p in plan.dependencies)
        for secret in plan.secrets if plan.copy is None else ():
            if secret.is_relative_to(plan.original) and secret.is_file():
                yield _bind(Path(os.devnull), root / secret.relative_to(plan.original))

    def _pull_if_missing(self) -> None:
        from docker.errors import DockerException, NotFound

        try:
            self._api.inspect_image(self._plan.image)
        except NotFound:
            log.warning("Pulling %s.", self._plan.image)
            for progress in self._api.pull(self._plan.image, stream=True, decode=True):
                # A pull that fails midway still answers 200. `error` is the deprecated field.
                if cause := progress.get("errorDetail", {}).get("message") or progress.get("error"):
                    raise DockerException(cause) from None

    def _remove_abandoned(self) -> None:
        """A container that was made but never started does not remove itself."""
        for found in self._api.containers(all=True, filters={"label": f"{_OWNER}={self._owner}"}):
            if found["State"] != "running" and not os.path.exists(found["Labels"][_FOLDER]):
                self._remove(found["Id"])

    def _remove(self, container: str) -> None:
        # It may be removing itself already.
        with suppress(CovergenError), _engine_errors("remove the container", ""):
            self._api.remove_container(container, force=True, v=True)


def _user(*, rootless: bool) -> str:
    """One whose files we can remove, even from a folder that a test made private."""
    if rootless:
        return "0:0"  # Such an engine maps its root to us, and every other user to a stranger.
    return f"{os.getuid()}:{os.getgid()}" if os.getuid() else _NOBODY


def _bind(source: Path, target: Path, *, writable: bool = False) -> dict[str, Any]:
    real = os.path.realpath(source)
    return {"Type": "bind", "Source": real, "Target": str(target), "ReadOnly": not writable}


def _open_to_all(copy: Path) -> None:
    """The container's user may not be ours. A private folder above keeps other users out."""
    for folder, _, names in os.walk(copy):
        os.chmod(folder, 0o777)
        for file in (Path(folder, name) for name in names):
            if not file.is_symlink():
                file.chmod(0o777 if file.stat().st_mode & 0o100 else 0o666)
