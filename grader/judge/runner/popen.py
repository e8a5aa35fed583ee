"""What a suite gets from `subprocess.Popen` for a student's program. Its pipes are real ones."""

import codecs
import contextlib
import io
import math
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from os import close, dup, read  # bound now, so that a suite's patches do not reach them
from typing import IO, Any

from grader.bridge.trusted import endings
from grader.testing import host
from grader.testing.live import CHUNK, LiveProgram, PipeWriter
from grader.testing.pipes import new_pipe

TEXT_OPTIONS = ("text", "universal_newlines", "encoding", "errors")
SHORTEST_PAUSE, LONGEST_PAUSE = 0.0005, 0.02  # between two looks at a quiet program
POLL_SECONDS = 0.02  # so that a program which is about to end has ended, on a crowded machine too


class Process:
    def __init__(
        self, args: Any, program: LiveProgram, asked: dict[str, Any], options: dict[str, Any]
    ) -> None:
        """`asked` are the suite's own options, and `options` those that its shell would leave."""
        self.args, self._program, self._asked = args, program, asked
        self.returncode: int | None = None
        self._status: int | None = None
        self._seconds, self._is_stuck, self._is_signalled = 0.0, False, False
        self._printed = {"stdout": bytearray(), "stderr": bytearray()}
        self._changed, self._look_now = threading.Condition(), threading.Event()
        self._closers: list[Callable[[], None]] = []
        self._answers: tuple[Any, Any] | None = None
        self.stdin = self._connect_input(options)
        self.stdout, to_output = self._connect_output("stdout", options)
        self.stderr, to_errors = self._connect_output("stderr", options)
        threading.Thread(target=self._follow, args=(to_output, to_errors), daemon=True).start()

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *error: object) -> None:
        __tracebackhide__ = True
        for stream in filter(None, (self.stdout, self.stderr, self.stdin)):
            stream.close()
        if not (error[1] and not isinstance(error[1], Exception)):  # such as the test's time limit
            self.wait()

    def __repr__(self) -> str:
        return f"<Popen: returncode: {self.returncode} args: {self.args!r}>"

    def poll(self) -> int | None:
        __tracebackhide__ = True
        return self._wait(POLL_SECONDS)

    def wait(self, timeout: float | None = None) -> int:
        __tracebackhide__ = True
        if (status := self._wait(math.inf if timeout is None else timeout)) is None:
            raise timed_out(self.args, timeout or 0)
        return status

    def communicate(self, input: Any = None, timeout: float | None = None) -> tuple[Any, Any]:
        __tracebackhide__ = True
        if self.stdin and not self.stdin.closed:
            with self.stdin:
                if input:
                    self.stdin.write(input)
        elif self.stdin and input:
            raise ValueError("Cannot send input after starting communication")
        if self._wait(math.inf if timeout is None else timeout) is None:
            output = bytes(self._printed["stdout"]) if self.stdout else None
            errors = bytes(self._printed["stderr"]) if self.stderr else None
            raise timed_out(self.args, timeout or 0, output, errors)
        self._answers = self._answers or (rest_of(self.stdout), rest_of(self.stderr))
        return self._answers

    def send_signal(self, sig: int) -> None:
        if self._status is None:
            self._program.signal(int(sig))
            with self._changed:
                self._is_signalled, self._is_stuck = True, False
            self._look_now.set()

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)

    def kill(self) -> None:
        self.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))

    def _wait(self, seconds: float) -> int | None:
        __tracebackhide__ = True
        with self._changed:
            if self._status is None:
                self._look_now.set()
                self._changed.wait()  # for the time as it is now
            deadline = self._seconds + seconds

            def is_over() -> bool:
                return self._is_stuck if seconds == math.inf else self._seconds >= deadline

            self._changed.wait_for(lambda: self._status is not None or is_over())
        if self._status is None and seconds == math.inf:
            self._program.give_up()
        if self._status is not None and self.returncode is None:
            self.returncode = self._status
            self._program.settle()
        return self.returncode

    def _connect_input(self, options: dict[str, Any]) -> IO[Any] | None:
        source, stream = options.get("stdin"), None
        if self._asked.get("stdin") == subprocess.PIPE:
            ours, theirs = new_pipe()
            stream = self._opened(theirs, "wb")
            self._start_typing(ours, is_heard=source == subprocess.PIPE)
        if source in (None, subprocess.DEVNULL):
            if typed := options.get("input"):
                self._program.type_in(typed)
            self._program.type_in(b"")
        elif source != subprocess.PIPE:
            self._start_typing(dup(descriptor_of(source)), is_heard=True)
        return stream

    def _start_typing(self, source: int, *, is_heard: bool) -> None:
        program, look_now = self._program, self._look_now

        def type_in() -> None:
            data = b"?"
            while data:
                try:
                    data = read(source, CHUNK)
                except OSError:
                    data = b""
                if is_heard:
                    program.type_in(data)
                    look_now.set()
            close(source)

        threading.Thread(target=type_in, daemon=True).start()

    def _connect_output(
        self, name: str, options: dict[str, Any]
    ) -> tuple[IO[Any] | None, Callable[[bytes], object]]:
        target, stream = options.get(name), None
        if self._asked.get(name) == subprocess.PIPE:
            theirs, ours = new_pipe()
            stream, writer = self._opened(theirs, "rb"), PipeWriter(ours)
            self._closers.append(writer.close)
            if target == subprocess.PIPE:
                return stream, writer.write
        if target is None or target is getattr(sys, name):
            decode = codecs.getincrementaldecoder("utf-8")("replace").decode
            return stream, lambda data: getattr(sys, name).write(decode(data))
        if target in (subprocess.DEVNULL, subprocess.STDOUT):
            return stream, len
        file = io.FileIO(dup(descriptor_of(target)), "w")
        self._closers.append(file.close)
        return stream, file.write

    def _opened(self, pipe: int, mode: str) -> IO[Any]:
        asked, raw = self._asked, io.FileIO(pipe, mode)
        is_text, size = any(map(asked.get, TEXT_OPTIONS)), asked.get("bufsize")
        buffered: Any = io.BufferedReader if mode == "rb" else io.BufferedWriter
        stream: Any = raw if size == 0 else buffered(raw)
        if not is_text:
            return stream  # type: ignore[no-any-return]
        encoding, errors = asked.get("encoding") or "utf-8", asked.get("errors")
        return io.TextIOWrapper(stream, encoding, errors, None, size == 1, write_through=True)

    def _follow(self, *writers: Callable[[bytes], object]) -> None:
        pause, status = SHORTEST_PAUSE, None
        while status is None:
            self._look_now.clear()
            output, errors, seconds, status, is_stuck = self._program.news()
            for name, data, write in zip(self._printed, (output, errors), writers, strict=True):
                if data:
                    self._printed[name] += data
                    with contextlib.suppress(OSError, ValueError):  # the suite has closed it
                        write(data)
            for close_stream in self._closers if status is not None else ():
                close_stream()
            with self._changed:
                self._seconds, self._status = seconds, status
                self._is_stuck = is_stuck and not self._is_signalled
                self._changed.notify_all()
            is_quiet = not (output or errors or self._look_now.wait(pause))
            pause = min(pause * 2, LONGEST_PAUSE) if is_quiet else SHORTEST_PAUSE


def timed_out(
    args: Any,
    seconds: float,
    output: Any = None,
    errors: Any = None,
    places: Any = (),
) -> subprocess.TimeoutExpired:
    late = subprocess.TimeoutExpired(args, seconds, output or None, errors or None)
    message = f"Your program had not finished after {seconds:g} seconds."
    host.current.explain(late, endings.problem("timeout", message, places))
    return late


def rest_of(stream: IO[Any] | None) -> Any:
    if stream is None or stream.closed:
        return None
    with stream:
        return stream.read()


def descriptor_of(file: Any) -> int:
    return file if isinstance(file, int) else int(file.fileno())
