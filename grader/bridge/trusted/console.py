"""Pass the student's printing and reading on to whatever streams the suite has set up."""

import io
import sys
from typing import Any

from grader.probes.streams import Output

KEPT_HEAD, KEPT_TAIL = 2000, 2000


class Discard(io.TextIOBase):
    """The judge's standard output while no suite captures it."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.buffer = Output("stdout", lambda name, text: None).buffer

    def write(self, text: str) -> int:
        return len(text)

    def writable(self) -> bool:
        return True

    def reconfigure(self, **options: Any) -> None:
        """Accepted and ignored: any text can pass."""


class NoKeyboard(io.TextIOBase):
    """The judge's standard input while no suite supplies one."""

    encoding = "utf-8"

    def read(self, size: int | None = -1) -> str:
        raise OSError(NO_KEYBOARD)

    readline = read  # type: ignore[assignment]


NO_KEYBOARD = "nobody is typing during this check"


class Transcript:
    """The start and the end of what the student printed during one test."""

    def __init__(self) -> None:
        self._head = self._tail = ""
        self._size = 0

    def add(self, text: str) -> None:
        room = KEPT_HEAD - len(self._head)
        self._head += text[:room]
        self._tail = (self._tail + text[room:])[-KEPT_TAIL:]
        self._size += len(text)

    def __str__(self) -> str:
        left_out = self._size - len(self._head) - len(self._tail)
        gap = f"\n[{left_out:,} characters are left out here]\n" if left_out else ""
        return self._head + gap + self._tail


def relay(printed: Any) -> str:
    """Write each piece as the student wrote it, since a suite may count the writes."""
    text = "".join([piece for _, piece in printed])
    if type(sys.stdout) is Discard and type(sys.stderr) is Discard:
        return text
    for name, piece in printed:
        stream = sys.stderr if name == "stderr" else sys.stdout
        try:
            stream.write(piece)
        except UnicodeEncodeError:
            stream.write(piece.encode("ascii", "backslashreplace").decode())
    return text
