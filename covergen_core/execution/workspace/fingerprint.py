"""One hash for a tree's content, which can be asked cheaply what a few changes would make it."""

from __future__ import annotations

import hashlib
import json
import os
import stat
import time
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from covergen_core.execution.files import write_atomically
from covergen_core.execution.state import user_cache

_REMEMBER_FROM = 1000
"""With fewer files, reading them all costs less than keeping their hashes."""
_SETTLED_NS = 2 * 10**9
"""A file younger than this could change again and keep its time stamps."""
_WIDEST_LEVEL = 200
_DEEPEST_LEVEL = 5


class TreeDigest:
    def __init__(
        self, root: Path, files: Sequence[str], dependencies: Sequence[str], caches: Container[str]
    ) -> None:
        self._hashes, self._programs = _hashes(root, files)
        self._terms = {path: _term(path, digest) for path, digest in self._hashes.items()}
        self._sum = sum(self._terms.values())
        for folder in dependencies:
            listing = "\0".join(sorted(_outline(f"{root}/{folder}", caches)))
            self._sum += _term(folder, _digest(os.fsencode(listing)))

    def digest(self, path: str, overrides: Mapping[str, bytes | None]) -> str | None:
        if path not in overrides:
            return self._hashes.get(path)
        return None if (data := overrides[path]) is None else _digest(data)

    def with_overrides(self, overrides: Mapping[str, bytes | None]) -> str:
        total = self._sum
        for path, data in overrides.items():
            total -= self._terms.get(path, 0)
            total += 0 if data is None else _term(path, _digest(data))
        total += sum(_term(p, "runs") for p in self._programs if overrides.get(p, b"") is not None)
        return _digest(str(total).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _term(path: str, digest: str) -> int:
    return int.from_bytes(hashlib.sha256(os.fsencode(f"{digest}{path}")).digest())


def _hashes(root: Path, files: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """With the files that may be run."""
    store = None
    if len(files) >= _REMEMBER_FROM:
        store = user_cache() / "hashes" / f"{_digest(os.fsencode(root))[:24]}.json"
    known = _load(store) if store else {}
    settled_before = time.time_ns() - _SETTLED_NS
    hashes, settled, programs = {}, {}, []
    for path in files:
        with suppress(OSError):
            file = f"{root}/{path}"
            found = os.lstat(file)
            stamp = f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"
            hashes[path] = known.get(stamp) or _hash_file(file, found)
            programs += [path] if found.st_mode & stat.S_IXUSR else []
            if found.st_ctime_ns < settled_before and not stat.S_ISLNK(found.st_mode):
                settled[stamp] = hashes[path]
    if store and settled != known:
        with suppress(OSError):
            text = json.dumps({"version": 1, "hashes": settled})
            write_atomically(store, text.encode(), durable=False)
    return hashes, programs


def _hash_file(file: str, found: os.stat_result) -> str:
    if stat.S_ISLNK(found.st_mode) and not os.path.isfile(file):
        return _digest(os.fsencode(os.readlink(file)))
    digest = hashlib.sha256()
    with open(file, "rb", buffering=0) as stream:
        while chunk := stream.read(1 << 16):
            digest.update(chunk)
    return digest.hexdigest()


def _load(store: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads(store.read_bytes())
        if stored["version"] == 1:
            return dict(stored["hashes"])
    return {}


def _outline(folder: str, caches: Container[str]) -> Iterator[str]:
    """The top levels of a dependency folder, where every installer leaves a trace."""
    level = [folder]
    for _ in range(_DEEPEST_LEVEL):
        below = []
        for parent in level:
            with suppress(OSError):
                for entry in list(os.scandir(parent)):
                    name = entry.path[len(folder) :]
                    if entry.name in caches:
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        if not entry.name.startswith("."):  # tools make those as they run
                            below.append(entry.path)
                            yield name
                    else:
                        found = entry.stat(follow_symlinks=False)
                        yield f"{name} {found.st_size} {found.st_mtime_ns}"
        level = below
        if len(level) > _WIDEST_LEVEL:
            return
