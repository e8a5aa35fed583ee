"""A seccomp filter that refuses every system call that plain computing does not need.

Among the refused: sockets, new processes and programs, signals to others, ptrace, links,
changes of mode or owner, namespaces, io_uring, shared memory and keyrings.
"""

import ctypes
import errno
import functools
import os
import signal
import struct

from grader.sandbox import linux
from grader.sandbox.syscall_numbers import ALWAYS, CHECKED

# The column in the table of numbers, and the kernel's name for the architecture.
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
MODE_FILTER = 2
NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT = 0, 4, 16

CLONE_THREAD = 0x10000
CLONE_NAMESPACES = 0x7E020000
# Duplicating a descriptor and its flags. Not F_SETOWN or leases, which can signal others.
FCNTL_COMMANDS = (0, 1, 2, 3, 4, 1030)
# TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
IOCTL_REQUESTS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
AF_UNIX = SOCK_STREAM = 1

Program = list[bytes]


def instruction(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, value)


def load(offset: int) -> bytes:
    return instruction(0x20, offset)


def when_equal(value: int, then: Program) -> Program:
    return [instruction(0x15, value, 0, len(then)), *then]


def refuse(code: int) -> Program:
    return [instruction(0x06, 0x50000 | code)]


ALLOW = [instruction(0x06, 0x7FFF0000)]
REFUSE = refuse(errno.EPERM)


def argument(position: int, mask: int = 0xFFFFFFFF) -> Program:
    return [load(ARGUMENTS_AT + 8 * position), instruction(0x54, mask)]


def only(values: tuple[int, ...], loaded: Program, then: Program = ALLOW) -> Program:
    return [*loaded, *(step for value in values for step in when_equal(value, then)), *REFUSE]


def no_truncating_read(position: int) -> Program:
    """Landlock before ABI 3 lets O_RDONLY | O_TRUNC empty a file that may only be read."""
    flags = argument(position, os.O_ACCMODE | os.O_TRUNC)
    return [*flags, *when_equal(os.O_TRUNC, REFUSE), *ALLOW]


def not_sigkill(position: int) -> Program:
    """So that a ended by SIGKILL is known not to be the student's doing."""
    return [*argument(position), *when_equal(signal.SIGKILL, REFUSE), *ALLOW]


def argument_rules(pid: int) -> dict[str, Program]:
    return {
        "open": no_truncating_read(1),
        "openat": no_truncating_read(2),
        "clone": only((CLONE_THREAD,), argument(0, CLONE_THREAD | CLONE_NAMESPACES)),
        "clone3": refuse(errno.ENOSYS),  # its flags cannot be read; libc falls back on clone
        "kill": only((pid,), argument(0), not_sigkill(1)),
        "tgkill": only((pid,), argument(0), not_sigkill(2)),
        "prlimit64": only((0,), argument(0)),
        "fcntl": only(FCNTL_COMMANDS, argument(1)),
        "ioctl": only(IOCTL_REQUESTS, argument(1)),
        # asyncio wakes itself through a connected pair, which can reach nothing else.
        "socketpair": only((AF_UNIX,), argument(0), only((SOCK_STREAM,), argument(1, 0xF))),
    }


@functools.cache
def fixed_part() -> bytes:
    column, architecture = ARCHITECTURES[os.uname().machine]
    program = [load(ARCHITECTURE_AT), instruction(0x15, architecture, 1, 0), *REFUSE]
    program.append(load(NUMBER_AT))
    for numbers in ALWAYS.values():
        if (number := numbers[column]) is not None:
            program += when_equal(number, ALLOW)
    return b"".join(program)


def enforce() -> None:
    column, _ = ARCHITECTURES[os.uname().machine]
    program = [fixed_part()]
    for name, rule in argument_rules(os.getpid()).items():
        if (number := CHECKED[name][column]) is not None:
            program += when_equal(number, rule)
    code = b"".join(program + REFUSE)
    buffer = ctypes.create_string_buffer(code)
    description = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    linux.call("prctl", linux.PR_SET_SECCOMP, MODE_FILTER, description, 0, 0)
