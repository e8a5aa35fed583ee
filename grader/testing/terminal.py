"""The far ends of a program's three pipes: type its input, and keep what it prints."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Sequence
from os import close, read, write  # bound now, so that a suite's patches do not reach them

from grader.probes.crashes import Crash
from grader.sandbox.clock import any_busy
from grader.testing.jobs import Finished, Job
from grader.testing.pipes import bytes_in, new_pipe, ready

# For typed input. Windows cannot look into a pipe while the program waits to read from it.
HAS_PROCESSES = sys.platform != "win32"

MOST_READS_AT_END = 1000
CHUNK = 1 << 16
QUIET_SECONDS = 0.02
GATHER_SECONDS = 0.002  # waking for every printed line would cost more than the program does
MOST_UNASKED_LINES = 25


class Keys:
    """A program's standard input. A line goes into the pipe only when the program asks for it.

    Code that reads the descriptor in a way that asks for nothing would wait for ever, so an idle
    program is offered its next line. That counts as read once it has left the pipe.
    """

    def __init__(self, lines: Sequence[bytes]) -> None:
        self.theirs, self._ours = new_pipe()
        self._lines = lines
        self._waiting = bytearray()  # typed, but not yet in the pipe
        self._is_open = True
        self._is_all_typed = False
        self._offered = self._unasked = 0  # the size of the line on offer, and how many were taken
        self.marks: list[int] = []  # for each line that was read, how much had been printed
        self._begin()

    def _begin(self) -> None:
        os.set_blocking(self._ours, False)

    def ask(self, printed: int, *, everything: bool) -> bool:
        """The program is about to read. Return whether there is anything for it."""
        self.follow_offer(printed)
        self._offered = 0
        has_some = bool(self._waiting or self._in_pipe())
        left = len(self._lines) - len(self.marks)
        if everything or not has_some:
            self._type(left if everything else 1, printed)
            self._is_all_typed |= everything or not left
            self.send()
        return has_some or left > 0

    def offer(self, printed: int) -> None:
        if self._waiting or self._in_pipe():
            return
        if len(self.marks) == len(self._lines) or self._unasked >= MOST_UNASKED_LINES:
            self.ask(printed, everything=True)
        else:
            self._offered = len(self._lines[len(self.marks)])
            self._type(1, printed)
            self.send()

    def follow_offer(self, printed: int) -> None:
        if self._is_offer_untouched():
            self.marks[-1] = printed
        elif self._offered:
            self._offered, self._unasked = 0, self._unasked + 1

    def take_back(self) -> bytes:
        """What has been typed and not yet read."""
        size = self._in_pipe()
        typed = (read(self.theirs, size) if size else b"") + self._waiting
        self._waiting.clear()
        return typed

    def send(self) -> None:
        if self._waiting and ready([], self.to_write, 0):
            del self._waiting[: write(self._ours, self._waiting[:CHUNK])]
        if self._is_all_typed and self._is_open and not self._waiting:
            self._is_open = False
            close(self._ours)

    @property
    def to_write(self) -> list[int]:
        return [self._ours] if self._waiting else []

    def close(self) -> None:
        if self._is_offer_untouched():
            self.marks.pop()
        for descriptor in (self.theirs, self._ours) if self._is_open else (self.theirs,):
            close(descriptor)

    def _type(self, count: int, printed: int) -> None:
        lines = self._lines[len(self.marks) : len(self.marks) + count]
        self._waiting += b"".join(lines)
        self.marks += [printed] * len(lines)

    def _is_offer_untouched(self) -> bool:
        return bool(self._offered) and self._offered == self._in_pipe() + len(self._waiting)

    def _in_pipe(self) -> int:
        return bytes_in(self.theirs)


class KeysByThread(Keys):
    """For Windows, and input that is not typed: a thread writes it all, waiting as it must."""

    def _begin(self) -> None:
        self.marks = [0] * len(self._lines)
        threading.Thread(target=self._write_all, daemon=True).start()

    def _write_all(self) -> None:
        left = memoryview(b"".join(self._lines))
        with contextlib.suppress(OSError):  # the program ended without reading it all
            while left:
                left = left[write(self._ours, left[:CHUNK]) :]
        close(self._ours)

    def send(self) -> None:
        """The thread does that."""

    def close(self) -> None:
        close(self.theirs)

    def _in_pipe(self) -> int:
        return 0  # such a program is heard from only once it has read to the end


class Terminal:
    """Start the program on `streams`, then call `start`. Whatever happens, call `finish`."""

    def __init__(self, job: Job) -> None:
        self._keys = (Keys if HAS_PROCESSES else KeysByThread)(job.lines)
        self._output, self._errors = bytearray(), bytearray()
        self._pipes: dict[int, bytearray] = {}  # those that the program still has open
        self._theirs: list[int] = []
        for kept in (self._output,) if job.merges_errors else (self._output, self._errors):
            ours, theirs = new_pipe()
            self._pipes[ours] = kept
            self._theirs.append(theirs)
        self._ours = list(self._pipes)
        self.streams = (self._keys.theirs, self._theirs[0], self._theirs[-1])
        self._lock, self._over = threading.RLock(), threading.Event()
        self._thread = threading.Thread(target=self._attend, daemon=True)
        self._count: Callable[[int], None] = lambda size: None
        self._has_asked = self._wanted_more = False
        self.size = 0  # of all that was printed
        self._reads_at_end = 0
        self._sizes_at_end = (0, 0)
        self._crash: Crash | None = None
        self._traceback_at = 0
        if not job.program.typed:
            self._keys.ask(0, everything=True)

    def start(self, pid: int, count: Callable[[int], None] = lambda size: None) -> None:
        """`count` is told the size of all that the program prints."""
        self._pid, self._count = pid, count
        self._close_theirs()
        self._thread.start()

    def asked_for_input(self, everything: bool) -> bool:
        """Return whether the program may go on. One that never stops asking is to be ended."""
        with self._lock:
            self._collect()
            self._has_asked = True
            if not self._keys.ask(len(self._output), everything=everything):
                if not self._reads_at_end:
                    self._sizes_at_end = len(self._output), len(self._errors)
                self._reads_at_end += 1
                self._wanted_more |= not everything
            return self._reads_at_end < MOST_READS_AT_END

    def crashed(self, crash: Crash) -> None:
        with self._lock:
            self._collect()
            self._crash, self._traceback_at = crash, len(self._errors)

    def print_for_program(self, data: bytes, *, is_error: bool) -> None:
        """For a suite's own function, which the program has called."""
        with self._lock:
            self._collect()
            (self._errors if is_error else self._output).extend(data)
            self._printed(len(data))

    def read_for_program(self, *, everything: bool) -> bytes:
        with self._lock:
            self.asked_for_input(everything)
            return self._keys.take_back()

    def finish(self, status: int) -> Finished:
        """Once the process has gone."""
        self._over.set()
        self._close_theirs()
        if self._thread.ident:
            self._thread.join()
        self._collect()
        self._keys.close()
        for descriptor in self._ours:
            close(descriptor)
        if kept_reading := self._reads_at_end >= MOST_READS_AT_END:
            del self._output[self._sizes_at_end[0] :], self._errors[self._sizes_at_end[1] :]
            status, self._wanted_more = 1, True
        return Finished(
            status,
            bytes(self._output),
            bytes(self._errors),
            tuple(self._keys.marks),
            self._wanted_more,
            self._crash,
            self._traceback_at if self._crash else len(self._errors),
            kept_reading=kept_reading,
            wanted_more_at=self._sizes_at_end[0],
        )

    def _close_theirs(self) -> None:
        while self._theirs:
            close(self._theirs.pop())

    def _attend(self) -> None:
        while not self._over.is_set():
            with self._lock:
                reading, writing = list(self._pipes), self._keys.to_write
            try:
                is_quiet = not ready(reading, writing, QUIET_SECONDS)
            except OSError:  # the input was closed just now
                continue
            is_quiet = is_quiet and not any_busy([self._pid])
            with self._lock:
                size = self._collect()
                self._keys.follow_offer(len(self._output))
                self._keys.send()
                if is_quiet and not (size or self._has_asked or self._over.is_set()):
                    self._keys.offer(len(self._output))
                self._has_asked = False
            if size < CHUNK // 4 and not writing:
                self._over.wait(GATHER_SECONDS)

    def _collect(self) -> int:
        """Take in all that has been written so far."""
        size = 0
        for descriptor in ready(list(self._pipes), [], 0):
            data = read(descriptor, bytes_in(descriptor) or 1)
            self._pipes[descriptor] += data
            size += len(data)
            if not data:
                del self._pipes[descriptor]
        self._printed(size)
        return size

    def _printed(self, size: int) -> None:
        self.size += size
        if size:
            self._count(size)
