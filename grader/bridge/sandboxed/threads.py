"""Make threads and thread pools work within a sandbox's limits."""

import _multiprocessing  # type: ignore[import-not-found]
import functools
import threading
from typing import Any

from grader.sandbox.plan import MEGABYTE

USUAL_STACK_BYTES = 8 * MEGABYTE
MANY_THREADS = 32
RECURSIVE_MUTEX = 0


def ration_stacks(memory_bytes: int, least_bytes: int) -> None:
    """A stack counts against the memory limit whether or not it is used.

    So the first thread may have a quarter of the limit, and each further one that runs beside it
    half as much. One thread can recurse deeply, and a large pool still fits. Threads that were
    given a size keep it, up to that quarter, while they fill at most three quarters together.
    """
    set_size, start = threading.stack_size, threading.Thread.start
    wanted = 0

    @functools.wraps(set_size)
    def stack_size(size: int = 0, /) -> int:
        nonlocal wanted
        set_size(set_size(size))  # raises for a size that is not valid
        before, wanted = wanted, size
        return before

    @functools.wraps(start)
    def start_rationed(self: threading.Thread) -> None:
        share = (memory_bytes >> threading.active_count() + 1) // MEGABYTE * MEGABYTE
        least = least_bytes if threading.active_count() <= MANY_THREADS else least_bytes // 4
        asked = min(wanted, memory_bytes // 4)
        fits = asked * threading.active_count() <= memory_bytes * 3 // 4
        set_size(asked if asked and fits else min(wanted or USUAL_STACK_BYTES, max(share, least)))
        start(self)

    set_size(least_bytes)
    vars(threading).update(stack_size=stack_size)
    threading.Thread.start = start_rationed  # type: ignore[method-assign]


class SemLock:
    """The semaphore under `multiprocessing`'s locks and queues, and so under its `ThreadPool`.

    The real one is a file in /dev/shm, which the whole machine shares. A sandbox is one process,
    so one that works between threads does as well.
    """

    SEM_VALUE_MAX = 2**31 - 1
    name = None  # nothing for multiprocessing's tracking process to remove
    handle = 0

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self.kind, self.maxvalue = kind, maxvalue
        self._value = value
        self._held = 0
        self._holder = 0
        self._changed = threading.Condition()

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self._changed:
            if not (self.kind == RECURSIVE_MUTEX and self._is_mine()):
                if not self._changed.wait_for(self._get_value, timeout if block else 0):
                    return False
                self._value -= 1
                self._holder = threading.get_ident()
            self._held += 1
            return True

    def release(self) -> None:
        with self._changed:
            if self.kind == RECURSIVE_MUTEX and not self._is_mine():
                raise AssertionError("attempt to release recursive lock not owned by thread")
            if self._value >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self._held -= 1
            if self.kind != RECURSIVE_MUTEX or not self._held:
                self._value += 1
                self._changed.notify()

    __enter__ = acquire

    def __exit__(self, *error: Any) -> None:
        self.release()

    def _count(self) -> int:
        return self._held

    def _is_mine(self) -> bool:
        return self._held > 0 and self._holder == threading.get_ident()

    def _get_value(self) -> int:
        return self._value

    def _is_zero(self) -> bool:
        return self._value == 0


def keep_semaphores_private() -> None:
    _multiprocessing.SemLock = SemLock
