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
from grader.sandbox.syscall_numbers import ALWAYS, CHECKED, FIRST_RECENT, IGNORED, UNSUPPORTED

# The column in the table of numbers, and the kernel's name for the architecture.
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
MODE_FILTER = 2
NUMBER_AT, ARCHITECTURE_AT, ARGUMENTS_AT = 0, 4, 16

CLONE_THREAD = 0x10000
CLONE_NAMESPACES = 0x7E020000
# Duplicating a descriptor, its flags, and F_GETLK. Not F_SETOWN or leases, which can signal others.
FCNTL_COMMANDS = (0, 1, 2, 3, 4, 5, 1030)
F_SETLK, F_SETLKW = 6, 7
# TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
IOCTL_REQUESTS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)
FICLONE = 0x40049409
AF_UNIX = SOCK_STREAM = 1
OWN_PID = 0x7EADBEEF  # stands for the sandbox's id, which is not known when the filter is built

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
IGNORE = refuse(0)  # the call is not made, and returns 0


def argument(position: int, mask: int = 0xFFFFFFFF) -> Program:
    return [load(ARGUMENTS_AT + 8 * position), instruction(0x54, mask)]


def choose(loaded: Program, cases: dict[int, Program], otherwise: Program) -> Program:
    steps = (step for value, then in cases.items() for step in when_equal(value, then))
    return [*loaded, *steps, *otherwise]


def only(values: tuple[int, ...], loaded: Program, then: Program = ALLOW) -> Program:
    return choose(loaded, dict.fromkeys(values, then), REFUSE)


def no_truncating_read(position: int) -> Program:
    """Landlock before ABI 3 lets O_TRUNC empty a file that is not opened for writing."""
    neither = os.O_WRONLY | os.O_RDWR  # Linux's mode for neither reading nor writing
    flags = argument(position, neither | os.O_TRUNC)
    return choose(flags, {os.O_TRUNC: REFUSE, os.O_TRUNC | neither: REFUSE}, ALLOW)


def not_sigkill(position: int) -> Program:
    """So that a sandbox ended by SIGKILL is known not to be the student's doing."""
    return [*argument(position), *when_equal(signal.SIGKILL, REFUSE), *ALLOW]


def argument_rules(pid: int) -> dict[str, Program]:
    # A process never waits for its own record locks, and real ones could hold up others.
    commands = dict.fromkeys(FCNTL_COMMANDS, ALLOW) | {F_SETLK: IGNORE, F_SETLKW: IGNORE}
    requests = dict.fromkeys(IOCTL_REQUESTS, ALLOW) | {FICLONE: refuse(errno.ENOTSUP)}
    return {
        "open": no_truncating_read(1),
        "openat": no_truncating_read(2),
        "clone": only((CLONE_THREAD,), argument(0, CLONE_THREAD | CLONE_NAMESPACES)),
        "clone3": refuse(errno.ENOSYS),  # its flags cannot be read; libc falls back on clone
        "kill": only((pid,), argument(0), not_sigkill(1)),
        "tgkill": only((pid,), argument(0), not_sigkill(2)),
        "prlimit64": only((0,), argument(0)),
        "fcntl": choose(argument(1), commands, REFUSE),
        "ioctl": choose(argument(1), requests, refuse(errno.ENOTTY)),
        # asyncio wakes itself through a connected pair, which can reach nothing else.
        "socketpair": only((AF_UNIX,), argument(0), only((SOCK_STREAM,), argument(1, 0xF))),
    }


def when_among(numbers: list[int], then: Program) -> Program:
    """A test for each run of numbers: the kernel takes time over every step that it is given."""
    firsts = [number for number in sorted(numbers) if number - 1 not in numbers]
    lasts = [number for number in sorted(numbers) if number + 1 not in numbers]
    program: Program = []
    for first, last in zip(firsts[::-1], lasts[::-1], strict=True):
        to_then = len(program) + 1
        if first == last:
            program[:0] = [instruction(0x15, first, to_then, 0)]
        else:
            program[:0] = [instruction(0x35, first, 0, 1), instruction(0x25, last, 0, to_then)]
    return [*program, instruction(0x05, len(then)), *then]


@functools.cache
def fixed_part() -> bytes:
    """The whole filter, with `OWN_PID` still to be filled in."""
    column, architecture = ARCHITECTURES[os.uname().machine]
    program = [load(ARCHITECTURE_AT), instruction(0x15, architecture, 1, 0), *REFUSE]
    program.append(load(NUMBER_AT))
    for table, then in ((ALWAYS, ALLOW), (IGNORED, IGNORE), (UNSUPPORTED, refuse(errno.ENOTSUP))):
        numbers = [number for row in table.values() if (number := row[column]) is not None]
        program += when_among(numbers, then)
    for name, rule in argument_rules(OWN_PID).items():
        if (number := CHECKED[name][column]) is not None:
            program += when_equal(number, rule)
    # A library that tries a recent call falls back on an older one only if it is unknown.
    program += [instruction(0x35, FIRST_RECENT, 0, 1), *refuse(errno.ENOSYS), *REFUSE]
    return b"".join(program)


def enforce() -> None:
    code = fixed_part().replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
    buffer = ctypes.create_string_buffer(code)
    description = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    linux.call("prctl", linux.PR_SET_SECCOMP, MODE_FILTER, description, 0, 0)
