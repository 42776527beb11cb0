"""Results of compiling and parsing, kept outside the tree and trusted by content alone.

A `.pyc` is trusted by size and time, and so can be stale after an edit within one second.
"""

from __future__ import annotations

import _imp
import os
import sys

from .job import JOB

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_FORMAT = f"1 {sys.version} {sys.flags.optimize}".encode()


def remembered(name: str, inputs: bytes, build: Callable[[], bytes]) -> bytes:
    """What `build` gives for these inputs. Each name holds only its latest result."""
    file = os.path.join(JOB.cache, _digest(name.encode("utf-8", "surrogateescape")).hex())
    stamp = _digest(inputs)
    try:
        with open(file, "rb") as stream:
            if stream.read(len(stamp)) == stamp:
                return stream.read()
    except OSError:
        pass
    result = build()
    partial = f"{file}.{os.urandom(6).hex()}"
    try:
        with open(partial, "wb") as stream:
            stream.write(stamp + result)
        os.replace(partial, file)
    except OSError:
        pass  # A cache that cannot be written only costs time.
    return result


def _digest(data: bytes) -> bytes:
    return _imp.source_hash(0, _FORMAT + data)
