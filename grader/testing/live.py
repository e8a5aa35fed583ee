"""A program that runs while the test goes on, as one that `subprocess.Popen` starts does."""

import contextlib
import threading
from os import close, write  # bound now, so that a suite's patches do not reach them
from queue import SimpleQueue
from typing import NamedTuple, Protocol

CHUNK = 1 << 16


class News(NamedTuple):
    output: bytes  # since the last news
    errors: bytes
    seconds: float  # since its start, by the work clock
    status: int | None  # once it has ended, and all that it printed has been told
    is_stuck: bool = False  # it reads on and on at the end of its input, and so will never end


class LiveProgram(Protocol):
    """Any thread may call the first three methods, none of which waits."""

    def type_in(self, data: bytes) -> None:
        """No bytes end the input."""

    def news(self) -> News: ...

    def signal(self, number: int) -> None: ...

    def settle(self) -> None:
        """Once it has ended: charge the test for it, and fail that if it passed a limit."""

    def give_up(self) -> None:
        """Fail the test, which waits without a limit for one that is stuck."""


class PipeWriter:
    """Writes to a pipe, which it owns, without making its user wait for the reader."""

    def __init__(self, pipe: int) -> None:
        self._pipe = pipe
        self._pieces: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._write_pieces, daemon=True).start()

    def write(self, data: bytes) -> None:
        if data:
            self._pieces.put(data)

    def close(self) -> None:
        self._pieces.put(b"")

    def _write_pieces(self) -> None:
        with contextlib.suppress(OSError):  # the reader has gone
            for piece in iter(self._pieces.get, b""):
                left = memoryview(piece)
                while left:
                    left = left[write(self._pipe, left[:CHUNK]) :]
        close(self._pipe)
