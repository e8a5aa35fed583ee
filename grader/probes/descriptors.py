"""A program's standard streams, on the real descriptors, with word sent of each read."""

import builtins
import contextlib
import functools
import io
import os
import sys
from collections.abc import Callable
from os import fstat  # bound now, so that a suite's patches do not reach it
from typing import Any

NAMES_OF_INPUT = (0, "/dev/stdin", "/dev/fd/0")


class Reads:
    """Lines that are typed are asked for before each read. Other input only reports its end."""

    def __init__(self, tell: Callable[..., Any], typed: bool) -> None:
        self._tell, self._typed = tell, typed
        self._pipe = fstat(0).st_ino

    def through(self, read: Callable[..., Any], *arguments: Any, everything: bool = False) -> Any:
        is_ours = fstat(0).st_ino == self._pipe  # the program may have put a file there
        if self._typed and is_ours:
            for stream in (sys.stdout, sys.__stdout__):
                with contextlib.suppress(Exception):  # closed, or replaced by something odd
                    stream.flush()  # type: ignore[union-attr]
            self._tell("input", everything)
        result = read(*arguments)
        if not result and not self._typed and is_ours:
            self._tell("input", everything)
        return result


class RawInput(io.FileIO):
    def __init__(self, reads: Reads, closefd: bool) -> None:
        super().__init__(0, closefd=closefd)
        self._reads = reads

    def readinto(self, buffer: Any, /) -> Any:
        return self._reads.through(super().readinto, buffer)

    def readall(self) -> Any:
        return self._reads.through(super().readall, everything=True)

    def read(self, size: int | None = -1, /) -> Any:
        if size is None or size < 0:
            return self.readall()
        return self._reads.through(super().read, size) if size else b""


def open_streams(tell: Callable[..., Any], *, typed: bool, unbuffered: bool) -> None:
    """As Python opens them: for a terminal if the input is `typed`, and otherwise for pipes."""
    unbuffered |= bool(os.environ.get("PYTHONUNBUFFERED"))
    chosen, _, handler = os.environ.get("PYTHONIOENCODING", "").partition(":")
    encoding, errors = chosen or "utf-8", handler or ("strict" if chosen else "surrogateescape")

    def install(name: str, raw: Any, buffer: Any, errors: str, by_line: bool) -> None:
        raw.name = f"<{name}>"
        stream = io.TextIOWrapper(buffer, encoding, errors, "\n", by_line, unbuffered)
        stream.mode = raw.mode[0]  # type: ignore[misc]
        vars(sys).update({name: stream, f"__{name}__": stream})

    reads = Reads(tell, typed)
    raw: io.FileIO = RawInput(reads, closefd=False)
    install("stdin", raw, io.BufferedReader(raw), errors, False)
    for number, name, handling in ((1, "stdout", errors), (2, "stderr", "backslashreplace")):
        raw = io.FileIO(number, "w", closefd=False)
        buffer = raw if unbuffered else io.BufferedWriter(raw)
        install(name, raw, buffer, handling, not unbuffered and (typed or number == 2))
    notice_other_readers(reads)


def make_input_a_file() -> None:
    """Put a copy of all that the pipe brings in its place."""
    import shutil
    import tempfile

    with tempfile.TemporaryFile() as copy, io.FileIO(0, closefd=False) as pipe:
        shutil.copyfileobj(pipe, copy)
        copy.seek(0)
        os.dup2(copy.fileno(), 0)


def notice_other_readers(reads: Reads) -> None:
    """`open(0)` and `os.read(0, n)` ask for their lines too."""
    real_open, real_read = io.open, os.read

    def open_input(
        file: object,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: object = None,
    ) -> Any:
        raw = RawInput(reads, closefd and file == 0)
        if "b" in mode:
            return io.BufferedReader(raw) if buffering else raw
        return io.TextIOWrapper(io.BufferedReader(raw), encoding, errors, newline)

    def open_any(file: Any, *arguments: Any, **options: Any) -> Any:
        is_input = type(file) in (int, str) and file in NAMES_OF_INPUT
        return (open_input if is_input else real_open)(file, *arguments, **options)

    def read_any(descriptor: int, size: int, /) -> Any:
        if descriptor == 0 and size > 0:
            return reads.through(real_read, 0, size)
        return real_read(descriptor, size)

    # Bound methods, like built-in functions, take no `self` when a class keeps one.
    def bound(function: Callable[..., Any], real: Callable[..., Any]) -> Any:
        return functools.wraps(real)(lambda _, /, *a, **k: function(*a, **k)).__get__(real)

    vars(builtins)["open"] = vars(io)["open"] = bound(open_any, real_open)
    vars(os)["read"] = bound(read_any, real_read)
