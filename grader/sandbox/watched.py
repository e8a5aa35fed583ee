"""A running sandbox, watched from outside and killed when it passes a limit."""

import contextlib
import os
import threading
from typing import Literal, NamedTuple

from grader.sandbox.clock import clock, has_ended
from grader.sandbox.launchers import Launcher
from grader.sandbox.plan import MEGABYTE
from grader.sandbox.workspace import Workspace

Breach = Literal["processor", "elapsed", "memory", "output", "disk"]

TICK_SECONDS = 0.02
STACK_WAIT_SECONDS = 0.4
KEPT_DIAGNOSTICS = 64 * 1024


class Allowance(NamedTuple):
    """What one test, or the imports, may use."""

    processor_seconds: float
    elapsed_seconds: float  # by the work clock
    output_bytes: int


class Exit(NamedTuple):
    breach: Breach | None  # None: it ended by itself, or was ended by the judge
    status: int
    diagnostics: str
    waited: bool = False  # most of the elapsed time was spent asleep


class Sandbox:
    def __init__(self, launcher: Launcher, workspace: Workspace, allowance: Allowance) -> None:
        self.process = launcher.start()
        self._workspace = workspace
        self._memory_bytes = launcher.plan["memory_mb"] * MEGABYTE
        self._breach: Breach | None = None
        self._ended: Exit | None = None
        self._diagnostics = b""
        self._ending = threading.Event()
        self._heard = threading.Event()
        self._lock = threading.Lock()
        clock.follow(self.process)
        self.allow(allowance)
        self._threads = [
            threading.Thread(target=job, daemon=True) for job in (self._watch, self._listen)
        ]
        for thread in self._threads:
            thread.start()

    def allow(self, allowance: Allowance) -> None:
        """Start the clocks again."""
        self.allowance = allowance
        self._processor_deadline = self.process.processor_seconds() + allowance.processor_seconds
        self._elapsed_deadline = clock.now() + allowance.elapsed_seconds
        self._waited_before = clock.waited
        self._output_left = allowance.output_bytes

    def left(self) -> Allowance:
        return Allowance(
            self._processor_deadline - self.process.processor_seconds(),
            self._elapsed_deadline - clock.now(),
            self._output_left,
        )

    def refund(self, processor_seconds: float) -> None:
        self._processor_deadline += processor_seconds

    def count_output(self, size: int) -> None:
        self._output_left -= size
        if self._output_left < 0:
            self.stop_for("output")

    def within_limits(self) -> bool:
        """Look now, so that no verdict depends on when the watching thread last ran."""
        if breach := self._find_breach():
            self.stop_for(breach)
        return self._breach is None

    def stop_for(self, breach: Breach) -> None:
        with self._lock:
            if self._breach or self._ending.is_set():
                return
            self._breach = breach
            self._heard.clear()
            self.process.ask_where()
            given_up = clock.now() + STACK_WAIT_SECONDS
            while not self._heard.wait(TICK_SECONDS) and clock.now() < given_up:
                clock.look()
            self._ending.wait(TICK_SECONDS)  # for the rest of the stack
            self.process.kill()

    def send_signal(self, number: int) -> None:
        with self._lock, contextlib.suppress(OSError):
            if not self._ending.is_set():  # after that its id may be another's
                os.kill(self.process.pid, number)

    def is_dying(self) -> bool:
        """Whether it is ending by itself, and did not merely close its descriptors."""
        given_up = clock.now() + STACK_WAIT_SECONDS
        while self._threads[-1].is_alive() or not has_ended(self.process.pid):
            if clock.now() > given_up or self._ending.wait(TICK_SECONDS / 10):
                return False
        return True

    def end(self) -> Exit:
        if self._ended is None:
            with self._lock:
                self._ending.set()
            clock.leave(self.process)
            status = self.process.end()
            for thread in self._threads:
                thread.join(1)
            os.close(self.process.requests)
            os.close(self.process.replies)
            waited = clock.waited - self._waited_before > self.allowance.elapsed_seconds / 2
            diagnostics = self._diagnostics.decode(errors="replace")
            self._ended = Exit(self._breach, status, diagnostics, waited)
        return self._ended

    def _find_breach(self) -> Breach | None:
        if self._output_left < 0:
            return "output"
        if self.process.processor_seconds() > self._processor_deadline:
            return "processor"
        if clock.now() > self._elapsed_deadline:
            return "elapsed"
        if self.process.unlimited_memory_bytes() > self._memory_bytes:
            return "memory"
        return "disk" if self._workspace.scratch_overflows(self.process.pid) else None

    def _watch(self) -> None:
        while not self._ending.wait(TICK_SECONDS):
            clock.look()
            if self._breach is None:
                self.within_limits()

    def _listen(self) -> None:
        with open(self.process.diagnostics, "rb", buffering=0) as pipe:  # noqa: PTH123
            while chunk := pipe.read(KEPT_DIAGNOSTICS):
                self._diagnostics = (self._diagnostics + chunk)[-KEPT_DIAGNOSTICS:]
                self._output_left -= len(chunk)
                self._heard.set()
