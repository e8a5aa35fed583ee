"""Landlock: the kernel refuses all access to files but what these rules grant."""

import contextlib
import fcntl
import os
import resource
import stat
import struct
from collections.abc import Iterable

from grader.sandbox import linux

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every architecture
ASK_VERSION = PATH_BENEATH = 1

WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_REG, REFER, TRUNCATE = (1 << bit for bit in (7, 8, 13, 14))
FOR_FILES = READ_FILE | WRITE_FILE | TRUNCATE
READ = READ_FILE | READ_DIR
WRITE = READ | FOR_FILES | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | REFER


def version() -> int:
    """The kernel's Landlock ABI; raises OSError where there is none."""
    return linux.call("syscall", CREATE_RULESET, None, 0, ASK_VERSION)


def build(*, read: Iterable[str], list_only: Iterable[str], write: Iterable[str]) -> int:
    """Return the descriptor of a ruleset. It is built once and enforced by every sandbox."""
    known = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    ruleset = linux.call("syscall", CREATE_RULESET, struct.pack("Q", known), 8, 0)
    for paths, rights in ((read, READ), (list_only, READ_DIR), (write, WRITE)):
        for path in paths:
            grant(ruleset, path, rights & known)
    return ruleset


def hold_open(paths: Iterable[str], lowest: int) -> list[int]:
    """Keep the rules for these paths alive, with descriptors from `lowest` up. Call before `build`.

    A rule belongs to an inode. 9p and its like (WSL's /mnt/c, a Docker Desktop mount) make a new
    inode whenever a path is used that nobody has open.
    """
    ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    with contextlib.suppress(ValueError):  # above what the kernel now allows
        resource.setrlimit(resource.RLIMIT_NOFILE, (ceiling, ceiling))
    system = os.stat("/").st_dev  # noqa: PTH116
    held = {}
    for path in paths:
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            descriptor = os.open(path, os.O_PATH)
            stack.callback(os.close, descriptor)
            details = os.fstat(descriptor)
            # The system's own libraries may be thousands, and every fork would copy them.
            needed = stat.S_ISDIR(details.st_mode) or details.st_dev != system
            if needed and (identity := (details.st_dev, details.st_ino)) not in held:
                held[identity] = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, lowest)
    return list(held.values())


def grant(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:  # such as a dangling link among the system's libraries
        return
    try:
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= FOR_FILES
        rule = struct.pack("=Qi", rights, descriptor)
        linux.call("syscall", ADD_RULE, ruleset, PATH_BENEATH, rule, 0)
    finally:
        os.close(descriptor)


def enforce(ruleset: int) -> None:
    linux.call("syscall", RESTRICT_SELF, ruleset, 0)
