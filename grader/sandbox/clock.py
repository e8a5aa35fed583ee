"""Elapsed time as it would be on an idle machine, so that neither load nor a pause costs a point.

It is the processor time of this process and its sandboxes, plus the time in which all of them were
asleep. Time spent waiting for a core, or stopped, does not count.
"""

import contextlib
import os
import threading
from collections.abc import Iterable, Iterator
from io import FileIO  # these are bound now, so that a suite's patches do not reach them
from os import getpid, listdir
from time import monotonic, process_time

from grader.sandbox.launchers import Process

LONGEST_STEP = 0.1  # between two looks; the rest of a longer gap was a pause
BUSY_STATES = (b"R", b"D")  # running or ready to run, and waiting for the disk
HAS_STATES = os.path.isdir("/proc/self/task")  # noqa: PTH112


class WorkClock:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._followed: dict[Process, float] = {}  # the processor time of each at the last look
        self._looked = self._own = 0.0
        self.waited = self.set_aside = 0.0
        self.set(monotonic())
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._renew_lock)

    def _renew_lock(self) -> None:
        """A watching thread that was slow to end may hold it, and a fork has no such thread."""
        self._lock = threading.Lock()

    def now(self) -> float:
        return self._base + process_time()

    def set(self, now: float) -> None:
        """A fork starts its processor time again, so it must be told the time."""
        self._base = now - process_time()

    @contextlib.contextmanager
    def stopped(self) -> Iterator[None]:
        """For the grader's own errands, which take nothing from the submission's time."""
        now = self.now()
        try:
            yield
        finally:
            self.set_aside += self.now() - now
            self.set(now)

    @property
    def counts_waiting(self) -> bool:
        return bool(self._followed)

    def follow(self, process: Process) -> None:
        with self._lock:
            if not self._followed:
                self._looked, self._own = monotonic(), process_time()
            self._followed[process] = 0

    def leave(self, process: Process) -> None:
        with self._lock:
            self._base += self._used_by(process)
            del self._followed[process]

    def look(self) -> None:
        """Called every few milliseconds by the thread that watches a sandbox."""
        with self._lock:
            looked, own = monotonic(), process_time()
            theirs = sum(map(self._used_by, list(self._followed)))
            step = min(looked - self._looked, LONGEST_STEP)
            unused = step - theirs - (own - self._own)
            self._base += theirs
            if unused > step / 2 and not any_busy(process.pid for process in self._followed):
                self._base += unused
                self.waited += unused
            self._looked, self._own = looked, own

    def _used_by(self, process: Process) -> float:
        before = self._followed[process]
        self._followed[process] = max(before, process.processor_seconds())
        return self._followed[process] - before


def any_busy(sandboxes: Iterable[int]) -> bool:
    """Whether this process's main thread, or any thread of these processes, wants a core."""
    if not HAS_STATES:
        return False
    threads = [(getpid(), str(getpid()))]
    for pid in sandboxes:
        with contextlib.suppress(OSError):
            threads += [(pid, thread) for thread in listdir(f"/proc/{pid}/task")]  # noqa: PTH208
    return any(state_of(*thread) in BUSY_STATES for thread in threads)


def has_ended(pid: int) -> bool:
    """Whether a process that is not yet reaped has begun to exit. True where nothing can tell."""
    if not HAS_STATES:
        return True
    fields = status_fields(pid, str(pid))
    return not fields or fields[0] == b"Z" or bool(int(fields[6]) & 0x4)  # PF_EXITING


def state_of(pid: int, thread: str) -> bytes:
    return b"".join(status_fields(pid, thread)[:1])


def status_fields(pid: int, thread: str) -> list[bytes]:
    try:
        with FileIO(f"/proc/{pid}/task/{thread}/stat") as file:
            return file.readall().rpartition(b")")[2].split()
    except OSError:
        return []


clock = WorkClock()
