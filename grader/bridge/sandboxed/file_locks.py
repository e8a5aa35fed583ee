"""A stand-in for `fcntl.flock`, which the kernel ignores here, so that threads take turns.

A lock belongs to an open file, and goes when that is closed. So does O_NONBLOCK, which means
nothing for a file on disk, and so can mark the holders.
"""

import contextlib
import errno
import fcntl
import functools
import os
import resource
import select
import threading
from typing import Any

RETRY_SECONDS = 0.001

_turn = threading.RLock()
_is_exclusive: dict[tuple[int, int], bool] = {}  # by file, for the lock that was taken last


def keep_locks_inside() -> None:
    real = fcntl.flock

    @functools.wraps(real)
    def flock(file: Any, operation: int, /) -> None:
        real(file, operation)  # checks the arguments
        descriptor = file if isinstance(file, int) else file.fileno()
        os.set_blocking(descriptor, True)
        exclusive = bool(operation & fcntl.LOCK_EX)
        while not operation & fcntl.LOCK_UN and not _take(descriptor, exclusive):
            if operation & fcntl.LOCK_NB:
                raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
            select.select([], [], [], RETRY_SECONDS)

    vars(fcntl).update(flock=flock)


def _take(descriptor: int, exclusive: bool) -> bool:
    file = _file_of(descriptor)
    with _turn:
        if file in _is_exclusive and (exclusive or _is_exclusive[file]) and _is_held(file):
            return False
        _is_exclusive[file] = exclusive
        os.set_blocking(descriptor, False)
        return True


def _is_held(file: tuple[int, int]) -> bool:
    for descriptor in range(resource.getrlimit(resource.RLIMIT_NOFILE)[0]):
        with contextlib.suppress(OSError):
            if not os.get_blocking(descriptor) and _file_of(descriptor) == file:
                return True
    return False


def _file_of(descriptor: int) -> tuple[int, int]:
    status = os.fstat(descriptor)
    return status.st_dev, status.st_ino
