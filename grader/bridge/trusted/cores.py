"""Keep a busy judge and its sandbox on one core. Waking another costs more than a call does."""

import contextlib
import ctypes
import os

# They are let go for a while in each round, so that the system can move them off a crowded core.
FREE_MESSAGES, ROUND_MESSAGES = 100, 4000


class SharedCore:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()
        self._messages = 0

    def note_message(self) -> None:
        self._messages += 1
        if self._messages == FREE_MESSAGES:
            self._move((0, self._pid), pinned=True)
        elif self._messages == ROUND_MESSAGES:
            self._messages = 0
            self._move((0, self._pid), pinned=False)

    def leave(self) -> None:
        """The sandbox has ended, so its id may be another's."""
        if self._messages >= FREE_MESSAGES:
            self._messages = 0
            self._move((0,), pinned=False)

    def _move(self, processes: tuple[int, ...], *, pinned: bool) -> None:
        if len(self._cores) > 1:
            with contextlib.suppress(OSError, AttributeError, ValueError):
                cores = {ctypes.CDLL(None).sched_getcpu()} if pinned else self._cores
                for process in processes:
                    os.sched_setaffinity(process, cores)
