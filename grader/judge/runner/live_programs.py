"""In the judge: a program's sandbox that runs while the test goes on."""

import threading
from collections.abc import Callable
from os import close, read  # bound now, so that a suite's patches do not reach them

from grader.bridge.trusted import endings
from grader.bridge.trusted.activity import Activity
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.program import KILL, ProgramBridge
from grader.probes.crashes import Crash
from grader.probes.tracebacks import StudentFiles
from grader.sandbox.clock import clock
from grader.sandbox.plan import MEGABYTE
from grader.testing.live import CHUNK, News, PipeWriter
from grader.testing.pipes import bytes_in, new_pipe, ready
from grader.testing.terminal import MOST_READS_AT_END

MOST_INPUT_BYTES = 64 * MEGABYTE  # what is not yet read is held by the judge
KEPT_READING = "Your program never ended: it kept asking for input after the last line."


class Pipes:
    """The far ends of its three streams. No descriptor of the suite's enters a sandbox."""

    def __init__(self, merges_errors: bool) -> None:
        their_input, our_input = new_pipe()
        outputs = [new_pipe() for _ in range(1 if merges_errors else 2)]
        self.streams = (their_input, outputs[0][1], outputs[-1][1])
        self.input = PipeWriter(our_input)
        self._ours = [ours for ours, _ in outputs]
        self._reads_at_end = 0

    @property
    def kept_reading(self) -> bool:
        return self._reads_at_end >= MOST_READS_AT_END

    @property
    def is_closed(self) -> bool:
        return not self._ours

    def asked_for_input(self, everything: bool) -> bool:
        self._reads_at_end += 1
        return not self.kept_reading

    def crashed(self, crash: Crash) -> None:
        """The suite reads of it on standard error."""

    def close_theirs(self) -> None:
        for descriptor in set(self.streams):
            close(descriptor)

    def take(self) -> tuple[bytes, bytes]:
        """Some of what has been printed, on each stream."""
        filled = ready(self._ours, [], 0) if self._ours else []
        taken = [
            read(pipe, min(bytes_in(pipe), CHUNK) or 1) if pipe in filled else b""
            for pipe in self._ours
        ]
        output, errors, *_ = *taken, b"", b""
        return output, errors

    def close(self) -> None:
        self.input.close()
        while self._ours:
            close(self._ours.pop())


class SandboxedProgram:
    """A `LiveProgram`. It may outlast its test, as one that `setUpClass` starts does."""

    def __init__(
        self,
        program: ProgramBridge,
        pipes: Pipes,
        test: Bridge,
        charge: Callable[[float, int], None],
    ) -> None:
        """`charge` is given the processor time and the size of the output."""
        self._program, self._pipes, self._test, self._charge = program, pipes, test, charge
        self._started_in = self._allowed_in = test.activity
        self._began, self._used_before = clock.now(), program.sandbox.process.processor_seconds()
        self._typed = self._printed = self._signal = 0
        self._is_settled = False
        self._lock = threading.Lock()
        program.activity = Activity()  # the test's belongs to the test's thread
        self._thread = threading.Thread(target=self._converse, daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    @property
    def is_drained(self) -> bool:
        return self._pipes.is_closed and (self._is_settled or not self.is_this_tests)

    @property
    def is_this_tests(self) -> bool:
        return self._test.activity is self._started_in

    @property
    def _seems_to_run(self) -> bool:
        """One that was ended for reading on and on is, to the suite, still at it."""
        is_awaited = not (self._signal or self._is_settled) and self.is_this_tests
        has_time = self._test.running and self._test.sandbox.left().elapsed_seconds > 0
        return self._pipes.kept_reading and is_awaited and has_time

    def type_in(self, data: bytes) -> None:
        self._typed += len(data)
        if data and self._typed <= MOST_INPUT_BYTES:
            self._pipes.input.write(data)
        elif self._typed - len(data) <= MOST_INPUT_BYTES:
            self._typed = MOST_INPUT_BYTES + 1
            self._pipes.input.close()

    def news(self) -> News:
        with self._lock:
            has_ended, sandbox = not self.is_running, self._program.sandbox
            if self._test.activity is not self._allowed_in and not has_ended:
                self._allowed_in, seconds = (
                    self._test.activity,
                    self._test.sandbox.left().elapsed_seconds,
                )
                sandbox.allow(sandbox.left()._replace(elapsed_seconds=seconds))
            output, errors = self._pipes.take()
            if printed := output + errors:
                self._note(printed)
            elif has_ended and self._seems_to_run:
                return News(b"", b"", clock.now() - self._began, None, is_stuck=True)
            elif has_ended:
                self._pipes.close()
                status = (
                    -(self._signal or KILL) if self._pipes.kept_reading else sandbox.end().status
                )
                return News(b"", b"", clock.now() - self._began, status)
            return News(output, errors, clock.now() - self._began, None)

    def signal(self, number: int) -> None:
        self._signal = number
        self._program.send_signal(number)

    def settle(self) -> None:
        __tracebackhide__ = True
        if self.is_this_tests and not (self.is_running or self._is_settled):
            self._is_settled = True
            self._charge(max(0, self._program.processor_seconds - self._used_before), self._printed)

    def give_up(self) -> None:
        __tracebackhide__ = True
        if self._pipes.kept_reading:
            raise self._test.stop(endings.problem("timeout", KEPT_READING))

    def close(self) -> None:
        self._is_settled = True
        self._program.kill()
        self._thread.join()
        with self._lock:
            self._pipes.close()

    def _note(self, printed: bytes) -> None:
        self._printed += len(printed)
        self._program.sandbox.count_output(len(printed))
        if self.is_this_tests:
            text = StudentFiles(self._test.plan).shorten(printed.decode(errors="replace"))
            self._started_in.transcript.add(text)

    def _converse(self) -> None:
        try:
            self._program.run()
        finally:
            self._program.close()
