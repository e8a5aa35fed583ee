"""A running sandbox, watched from outside and killed when it passes a limit."""

import os
import threading
from time import monotonic
from typing import Literal, NamedTuple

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
    elapsed_seconds: float
    output_bytes: int


class Exit(NamedTuple):
    breach: Breach | None  # None: it ended by itself, or was ended by the judge
    status: int
    diagnostics: str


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
        self._elapsed_deadline = monotonic() + allowance.elapsed_seconds
        self._output_left = allowance.output_bytes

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
            if self._heard.wait(STACK_WAIT_SECONDS):
                self._ending.wait(TICK_SECONDS)  # for the rest of the stack
            self.process.kill()

    def is_dying(self) -> bool:
        """Whether its standard streams close too, so that it did not merely hang up."""
        self._threads[-1].join(STACK_WAIT_SECONDS)
        return not self._threads[-1].is_alive()

    def end(self) -> Exit:
        if self._ended is None:
            with self._lock:
                self._ending.set()
            status = self.process.end()
            for thread in self._threads:
                thread.join(1)
            os.close(self.process.requests)
            os.close(self.process.replies)
            self._ended = Exit(self._breach, status, self._diagnostics.decode(errors="replace"))
        return self._ended

    def _find_breach(self) -> Breach | None:
        if self._output_left < 0:
            return "output"
        if self.process.processor_seconds() > self._processor_deadline:
            return "processor"
        if monotonic() > self._elapsed_deadline:
            return "elapsed"
        if self.process.unlimited_memory_bytes() > self._memory_bytes:
            return "memory"
        return "disk" if self._workspace.scratch_overflows(self.process.pid) else None

    def _watch(self) -> None:
        while not self._ending.wait(TICK_SECONDS) and self.within_limits():
            pass

    def _listen(self) -> None:
        with open(self.process.diagnostics, "rb", buffering=0) as pipe:  # noqa: PTH123
            while chunk := pipe.read(KEPT_DIAGNOSTICS):
                self._diagnostics = (self._diagnostics + chunk)[-KEPT_DIAGNOSTICS:]
                self._output_left -= len(chunk)
                self._heard.set()
