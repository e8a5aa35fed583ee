"""The few Linux calls that the standard library lacks."""

import ctypes
import os
import signal
from pathlib import Path

PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
CLONE_NEWNS = 0x20000
CLONE_NEWUSER = 0x10000000
MS_NOSUID_NODEV = 0x2 | 0x4
MS_REC_PRIVATE = 0x4000 | 0x40000
CAPABILITY_VERSION = 0x20080522
M_ARENA_MAX = -8

libc = ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call into the C library, and raise OSError if it fails."""
    widened = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(libc, function)(*widened)
    if result == -1:
        code = ctypes.get_errno()
        raise OSError(code, f"{function}: {os.strerror(code)}")
    return result


def die_with_parent(parent: int) -> None:
    """A change of user clears this, so it comes after any."""
    call("prctl", PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def drop_privileges() -> None:
    """Give up every capability, root's too, and any way to gain one."""
    call("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    header = ctypes.create_string_buffer(CAPABILITY_VERSION.to_bytes(4, "little"), 8)
    call("capset", ctypes.addressof(header), bytes(24))


def share_one_heap() -> None:
    """glibc reserves 64 MB for each thread, which would count against the memory limit."""
    if hasattr(libc, "mallopt"):
        libc.mallopt(M_ARENA_MAX, 1)


def enter_private_mounts() -> None:
    """From here on, mounts are seen by this process and its children only, and end with them."""
    user, group = os.geteuid(), os.getegid()
    if user == 0:  # in a user namespace, root could no longer read other users' files
        call("unshare", CLONE_NEWNS)
    else:
        call("unshare", CLONE_NEWUSER | CLONE_NEWNS)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    call("mount", None, b"/", None, MS_REC_PRIVATE, None)


def mount_tmpfs(folder: Path, options: str) -> None:
    call("mount", b"tmpfs", bytes(folder), b"tmpfs", MS_NOSUID_NODEV, options.encode())
