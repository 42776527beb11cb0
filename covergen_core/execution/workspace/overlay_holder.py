"""A script that mounts an overlay in a namespace of its own, and keeps it until its input ends."""

import ctypes
import json
import os
import sys
from pathlib import Path

_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_RECURSIVE_SLAVE = 0x4000 | 0x80000


def _checked(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _mount(target: str) -> None:
    """The layers are named from the working folder, so that no odd path reaches the options."""
    libc = ctypes.CDLL(None, use_errno=True)
    user, group = os.getuid(), os.getgid()
    _checked(libc.unshare(_NEW_MOUNTS | (_NEW_USERS if user else 0)))
    if user:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    _checked(libc.mount(None, b"/", None, ctypes.c_ulong(_RECURSIVE_SLAVE), None))
    options = b"lowerdir=installed,upperdir=upper,workdir=work,userxattr,volatile"
    _checked(libc.mount(b"overlay", os.fsencode(target), b"overlay", ctypes.c_ulong(0), options))


if __name__ == "__main__":
    _mount(sys.argv[1])
    for _ in sys.stdin:
        print(json.dumps({"pid": os.getpid()}), flush=True)
