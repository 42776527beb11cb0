"""A working copy that costs the same for any size of tree: the user's, under a writable layer.

The mount exists only in a holder's namespace. We reach it through /proc, and commands by `nsenter`.
"""

from __future__ import annotations

import bisect
import hashlib
import logging
import os
import shutil
import stat
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from covergen_core.api import Channel, Command, CovergenError, Enclosure
from covergen_core.execution import files
from covergen_core.execution.process.channel import ProcessChannel
from covergen_core.execution.process.limits import Limits
from covergen_core.execution.state import user_cache
from covergen_core.execution.workspace.copy_tree import link_dependencies, link_target
from covergen_core.execution.workspace.file_tree import NameMatcher, Tree
from covergen_core.execution.workspace.working_copy import Stamp, WorkingCopy, stamp

log = logging.getLogger(__name__)

FROM_FILES = 10_000
"""A smaller tree is copied: that is quick, and keeps out edits made during the run."""
_MANY_PACKAGES = 10
"""Each package has its own workspaces, so past this many their total size decides."""


class OverlayCopy(WorkingCopy):
    """Only what is in the writable layer can differ from the tree, so only that is stamped."""

    @classmethod
    def mount(
        cls,
        tree: Tree,
        folder: Path,
        caches: NameMatcher,
        hidden: str,
        limits: Limits,
        packages: int,
    ) -> OverlayCopy | None:
        """None where this machine or tree does not allow it. `hidden` may not exist yet."""
        to_copy = len(tree.files) * (packages if packages >= _MANY_PACKAGES else 1)
        if to_copy < FROM_FILES or not _can_lie_under(tree.root):
            return None
        target, holder = folder / "layered" / tree.root.name, None
        try:
            for made in (target, folder / "upper", folder / "work"):
                made.mkdir(parents=True)
            for path in dict.fromkeys((*tree.left_out, *tree.dependencies, hidden)):
                _white_out(folder / "upper", path)
            argv = (sys.executable, "-I", "-S", str(Path(__file__).with_name("overlay_holder.py")))
            holder = ProcessChannel(
                Command(argv=(*argv, str(target)), env={}, cwd=str(folder)), limits
            )
            if (answer := holder.ask({}, timeout=30)) is None:
                raise OSError(holder.errors)
            return cls(tree, Path(f"/proc/{answer['pid']}/root{target}"), caches, folder, holder)
        except OSError as error:
            log.debug("Copying the tree, since it cannot be overlaid: %s", error)
            if holder:
                holder.close()
            return None

    def __init__(
        self, tree: Tree, root: Path, caches: NameMatcher, folder: Path, holder: Channel
    ) -> None:
        super().__init__(tree, root, caches)
        self._upper, self._holder = folder / "upper", holder
        self._expected: set[str] = set()
        link_dependencies(tree, root, folder / "installed")
        for path in tree.links:
            if (target := link_target(tree.root, path)) != os.readlink(root / path):
                (root / path).unlink()
                (root / path).symlink_to(target)
        # A shared build cache may hold what was built from an earlier run's edits. The original's
        # old time would let that pass for fresh.
        key = hashlib.sha256(os.fsencode(tree.root)).hexdigest()[:24]
        self._ever_edited = user_cache() / f"edited-v1-{key}"
        listed = os.fsdecode(files.read_if_present(self._ever_edited) or b"")
        self._remembered = set(listed.split("\0"))
        for path in self._remembered & self._held:
            with suppress(OSError, CovergenError):
                os.utime(files.inside(root, path))

    def around(self, enclosure: Enclosure) -> Enclosure:
        entered = ("--user", "--preserve-credentials") if os.getuid() else ()
        program = shutil.which("nsenter") or "nsenter"
        return _NamespaceEnclosure(
            enclosure, (program, "--target", self.root.parts[2], "--mount", *entered)
        )

    def close(self) -> None:
        self._holder.close()

    def _replace(self, path: str, current: bytes | None, data: bytes | None) -> None:
        if path not in self._remembered:
            self._remembered.add(path)
            with suppress(OSError), self._ever_edited.open("ab") as listing:
                listing.write(os.fsencode(f"{path}\0"))
        super()._replace(path, current, data)

    def _look(self) -> dict[str, Stamp]:
        layer = dict(self._walk(str(self._upper), ""))
        for path, found in layer.items():
            if path in self._held:
                replaced = bool(found) or _is_opaque(self._upper / path)
                for covered in (path, *(self._held_under(path) if replaced else ())):
                    self._expect(covered)
        now = {}
        for path in layer.keys() | self._stamps.keys():
            with suppress(OSError):
                now[path] = stamp(os.lstat(f"{self.root}/{path}"))
        return now

    def _expect(self, path: str) -> None:
        if path not in self._expected:
            self._expected.add(path)
            with suppress(OSError):
                self._stamps[path] = stamp(os.lstat(self._tree.root / path))

    def _restamp(self, path: str) -> None:
        self._expected.add(path)
        super()._restamp(path)

    def _held_under(self, folder: str) -> list[str]:
        return [
            path
            for paths in (self._tree.folders, self._tree.files)
            # "0" is the character after "/".
            for path in paths[
                bisect.bisect(paths, f"{folder}/") : bisect.bisect(paths, f"{folder}0")
            ]
        ]


@dataclass(frozen=True)
class _NamespaceEnclosure:
    inner: Enclosure
    enter: tuple[str, ...]

    @property
    def root(self) -> str:
        return self.inner.root

    def wrap(self, command: Command) -> Command:
        wrapped = self.inner.wrap(command)
        return replace(wrapped, argv=(*self.enter, "--", *wrapped.argv))

    def reset(self) -> None:
        self.inner.reset()

    def close(self) -> None:
        self.inner.close()


def _can_lie_under(root: Path) -> bool:
    """An overlay shows no mount within its lower layer, and keeps other users' files theirs."""
    if not shutil.which("nsenter") or root.stat().st_uid != os.getuid():
        return False
    within = os.fsencode(f"{root.resolve()}/").replace(b" ", rb"\040")
    mounts = Path("/proc/self/mountinfo").read_bytes().splitlines()
    return not any(line.split()[4].startswith(within) for line in mounts)


def _white_out(upper: Path, path: str) -> None:
    if not path.startswith(".."):
        (upper / path).parent.mkdir(parents=True, exist_ok=True)
        os.mknod(upper / path, stat.S_IFCHR, 0)


def _is_opaque(folder: Path) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(folder, "user.overlay.opaque") == b"y"
    return False
